# The simulator's camera, which takes 30 frames a second and sees 60° across. An edit takes effect in the next frame.

width: 640
height: 480

# From a frame's exposure to its arrival, in seconds.
latency: 0.033
# The standard deviation of a pixel's luma, in levels of 255. That of U and V is 0.7 of it.
noise: 3
# The share of their brightness that the corners lose.
vignette: 0.2

light:
  # Relative to what the exposure is set for. The camera's gamma is 2, so 4 doubles the pixels' values.
  level: 1
  # The most by which the level wanders either way, in doublings, and about how long it takes, in seconds.
  drift: 0.3
  drift_period: 60

# Red, green and blue, as the camera sees them in full light at a level of 1.
colours:
  carpet: [62, 122, 72]
  ball: [236, 112, 48]
  goals: [226, 200, 62]
