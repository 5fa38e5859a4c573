# Which way to kick. Each direction costs as many metres as it leaves the ball from the middle of the goal, plus the
# penalties below. Lengths and costs are in metres, and angles in radians.

# How far a kick rolls, and by what angle it may stray to either side.
reach: 1.9
spread: 0.12

# The ball should pass this far inside the posts.
post_margin: 0.25

penalty:
  # For ending wide of the goal near its line, where there is no angle for the next shot.
  wide: 1.5
  # For leaving the field.
  out: 1
  # For hitting a post or a robot, or needing the robot to stand in one.
  blocked: 1
  # For each radian of walking round the ball.
  detour: 0.15

# A direction that costs no more than this above the best is good enough,
slack: 0.15
# within these limits to either side.
least_tolerance: 0.08
most_tolerance: 0.25
