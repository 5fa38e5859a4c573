# What counts as an obstacle, in metres.

least_height: 0.12
least_width: 0.06

# The farthest that is reported.
range: 3
