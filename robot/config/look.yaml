# How the head is aimed.

# Whether the head turns against the torso's sway, as the eye does in the vestibulo-ocular reflex.
stabilise: true

# These make up for the servos' lag, and were tuned in the simulator. The goal is ahead by the torso's
# angular rate times `lead`, in seconds, and by its angular acceleration times `inertia`, in s².
lead: 0.04
inertia: 0.0005

# The time constant of the torso's mean orientation, in seconds. It should span a step or more.
smoothing: 0.5
