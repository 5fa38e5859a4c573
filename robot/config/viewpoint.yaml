# How well the camera's pose is known, which decides how sure a sighting is.

# The standard deviation of its direction about any axis while the robot walks, in radians.
angle_deviation: 0.012
