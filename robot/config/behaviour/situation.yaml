# What behaviour believes. Lengths are in metres, angles in radians and times in seconds.

# How long a ball that is out of sight is taken to be where it was.
ball_memory: 5
# A ball this far beyond the outer lines is left for the referee. It allows for an error in the pose.
out_of_play: 0.35

# The robot is unsure of its pose while either standard deviation is greater. It then looks around, and does not kick.
most_position_deviation: 0.5
most_heading_deviation: 0.3
