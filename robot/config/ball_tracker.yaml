# How the ball is followed from frame to frame. Lengths are in metres and times in seconds.

# The rate at which a rolling ball loses speed, per second. One at 1 m/s rolls 1 / drag metres.
drag: 0.6
# How far a resting ball seems to wander in a second, as odometry drifts.
wander: 0.04
# How much a rolling ball's speed changes unforeseen in a second, in metres a second.
jolt: 0.5
# How many sightings in quick succession make a ball in a new place believed.
sightings: 3
# How long after its last sighting a ball that the camera is turned away from still outranks any other.
trust: 1.5
