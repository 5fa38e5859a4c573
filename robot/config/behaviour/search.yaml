# Looking for the ball, or for landmarks. Times are in seconds.

# The robot stands and looks around, then turns on the spot at this many radians a second, then walks on.
stand_for: 3.2
turn_for: 6
turn_rate: 0.8
walk_for: 15

# Where it walks to, in turn. [1, 1] is the corner to the left of the opponents' goal, and [0, 0] the centre spot.
lookouts: [[0.15, 0], [0.6, 0.5], [0.6, -0.5], [-0.5, -0.5], [-0.5, 0.5]]
