# A ball in a camera image. Pixels count from the image's top left corner.

# The centre, in pixels to the right.
float32 x
# The centre, in pixels down.
float32 y
# In pixels.
float32 radius
# From 0 (a guess) to 1 (certain).
float32 confidence
