# What counts as a ball. docs/vision.md shows what other values do to the scores.

# The confidence, from 0 to 1, that the best ball of a frame needs, and that any other needs.
least_confidence: 0.4
least_confidence_of_others: 0.65

# The most balls reported for a frame.
most_balls: 8

# The largest radius, as a share of the frame's shorter side.
largest_radius: 0.3

# The most that the camera can be above the ground, in ball radii.
camera_height_in_radii: 24

# How far above the field's boundary a flying ball is sought, as a share of the frame's height.
flight_height: 0.2
