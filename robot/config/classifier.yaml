# The colours of the game, from which the look-up table is made. `darwin table` writes this file for a venue.
# Hues are in degrees: red is 0, yellow 60 and green 120.

version: 1

# Where the ball's colour begins, becomes full, starts to fade, and ends. This spans orange and yellow.
ball_hue: [0, 40, 70, 120]

# The carpet's hues, and its least saturation from 0 to 1.
field_hue:
  start: 90
  end: 175
field_saturation: 0.2

# The carpet's red, green and blue in the light for which these hues hold. null means the first light that is seen.
carpet: null
