# How far the orientation filter trusts each sensor. All are standard deviations of one 8 ms cycle's error.

# The gyro's noise with its rounding, in radians a second.
gyro_noise: 0.035
# Its error of scale and timing, as a share of the rate.
gyro_scale_error: 0.05
# Its bias before anything is known, in radians a second, and how far that wanders in a second.
gyro_bias: 0.05
gyro_bias_drift: 0.0001

# The accelerometer's noise, in m/s².
accelerometer_noise: 0.3
# What it misses of a jolt, as a share of the change since the last reading.
accelerometer_jolt_error: 0.3

# The error of the velocity that the legs give, in metres a second: on the feet, and off them.
leg_velocity_error: 0.15
fallen_velocity_error: 1.0
# How fast the supporting foot twists on the ground, in radians a second.
foot_turn_error: 0.08
