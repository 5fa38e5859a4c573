# How the robot's pose is found. Lengths are in metres, angles in radians and times in seconds.

# Standard deviations of what odometry gets wrong. They grow with the square root of the amount.
drift:
  # After a metre of walking, and after a radian of turning.
  walking: 0.08
  turning: 0.03
  # After a second of anything.
  position: 0.015
  heading: 0.01
  # After a second of lying, getting up or being carried.
  off_feet_position: 0.12
  off_feet_heading: 0.08

# Line points that are further away say too little to be worth their time.
line_range: 3.0
# The pose is doubted if the carpet is seen to end inside the lines, nearer than this. 0 turns that off.
carpet_range: 2.5
# The errors of successive frames are alike. Each frame counts as this share of an independent one.
frame_weight: 0.15

# How long landmarks are remembered. It should cover a sweep of the head.
memory: 4.0
# A pose is doubted when it fails to explain this share of them, and others are then sought.
doubt: 0.25
# How many poses are tried each frame in that search. Each takes some microseconds.
tries: 12
# A pose is certain once it explains this many more line points than any other does.
lead: 4.0
