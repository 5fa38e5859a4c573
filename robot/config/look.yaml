# How the head is aimed.

# Whether the head turns against the torso's sway, as the eye does in the vestibulo-ocular reflex.
stabilise: true

# How far ahead the torso's turning is foreseen, in seconds. It makes up for the servos' lag.
lead: 0.045

# The time constant of the torso's mean orientation, in seconds. It should span a few steps.
smoothing: 0.5

# How hard the neck's servos pull, where 1 is the maker's gain.
stiffness: 1.0
