# In metres.
wheel_radius: 0.05
# From one wheel to the other.
track: 0.3
# From the middle of the axle forward to the laser.
laser_ahead: 0.1
