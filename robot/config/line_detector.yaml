# What counts as a point on a field line. The lines' width is in field.yaml.

# How much brighter than the carpet a line must be, as a share of the carpet's brightness.
least_contrast: 0.35

# The farthest point that is reported, in metres. A distance's error grows with its square.
range: 4

# The most points reported for a frame.
most_points: 48
