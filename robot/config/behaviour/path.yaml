# Walking to a pose. Lengths are in metres and angles in radians.

# How far the robot's middle stays from the edge of each thing.
clearance: {ball: 0.22, goal: 0.17, obstacle: 0.25}

steering:
  # It heads for the point this far along its path.
  look_ahead: 0.2
  # In metres a second. It slows as it faces away from that point, and only turns when it is off by `off_course`.
  top_speed: 0.3
  off_course: 0.9
  # Each speed is what is left to go times this, per second.
  gain: {forward: 0.9, sideways: 1.3, turn: 1.5}
  # Stepping on the spot, the walk drifts forward by this many metres a second.
  creep: 0.015

# It takes up its final heading, and steps sideways or backwards, from within the first distance until beyond the second.
shuffle_within: 0.16
shuffle_until: 0.4

# It stands within these of a place, and sets off again at twice as much.
arrival: {distance: 0.08, angle: 0.12}
