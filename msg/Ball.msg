# The circle around what a camera image shows of a ball. Pixels count from the top left corner.

# The centre, in pixels to the right.
float32 x
# The centre, in pixels down.
float32 y
# In pixels.
float32 radius
# How much it looks like a ball, from 0 to 1: a score, not a probability.
float32 confidence
