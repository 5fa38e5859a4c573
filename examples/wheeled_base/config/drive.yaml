# In metres a second, and radians a second.
top_speed: 0.5
top_turn_rate: 1.5
# The base slows when an obstacle in its lane is this many metres from its middle, and has stopped by the second.
slow_at: 1.0
stop_at: 0.35
# The width of that lane.
lane_width: 0.4
