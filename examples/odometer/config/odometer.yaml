# The distance that the robot really covers for each metre that it is told to.
scale: 1.0
