# Where to look. Angles are in radians to the left and below the horizon, lengths in metres and times in seconds.

# Looking around: each of these in turn, for `dwell`.
sweep:
  - {left: 0, down: 0.33}
  - {left: 0.8, down: 0.33}
  - {left: 1.5, down: 0.33}
  - {left: 1, down: 0.95}
  - {left: 0, down: 1.05}
  - {left: -1, down: 0.95}
  - {left: -1.5, down: 0.33}
  - {left: -0.8, down: 0.33}
dwell: 0.4

# The camera points this far above the ball, to see more of the field, and never higher than `least_down`.
above_ball: 0.12
least_down: 0.3
# It looks around when it has not seen the ball for this long.
ball_patience: 1.6

# Glances keep localisation fed: in turn at the goal that is most nearly ahead, to the left and to the right.
glance:
  every: 2.5
  lasts: 0.6
  aside: 1
  # It does not look away from a ball that is nearer than this, or faster than this in metres a second.
  least_ball_distance: 0.25
  most_ball_speed: 0.3
