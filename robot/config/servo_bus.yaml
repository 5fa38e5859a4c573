# The servo bus. docs/servo-bus.md says how to measure the doubtful figures on a robot.

# The CM-730's serial port. It is read once, at the start.
device: /dev/ttyUSB0

# How long replies are awaited beyond their time on the line, in seconds.
reply_margin: 0.0015

# Degrees a second for each count of the gyro. Doubtful: sources give from 0.448 to 3.584.
gyro_scale: 3.584

# How far the camera looks down with its servo at the centre, in degrees. Doubtful: 33 or 40.
head_tilt_zero: 40

# For each joint, its true angle less the one that it reports, in degrees. Every robot has its own.
offsets:
  right_shoulder_pitch: 0
  left_shoulder_pitch: 0
  right_shoulder_roll: 0
  left_shoulder_roll: 0
  right_elbow: 0
  left_elbow: 0
  right_hip_yaw: 0
  left_hip_yaw: 0
  right_hip_roll: 0
  left_hip_roll: 0
  right_hip_pitch: 0
  left_hip_pitch: 0
  right_knee: 0
  left_knee: 0
  right_ankle_pitch: 0
  left_ankle_pitch: 0
  right_ankle_roll: 0
  left_ankle_roll: 0
  head_pan: 0
  head_tilt: 0

# What is reported, each smoothed over about a second.
thresholds:
  # In degrees Celsius. A servo switches itself off at 80.
  hot: 70
  # As a share of a servo's full output.
  overload: 0.8
  # In volts: 3.5 for each cell.
  low_battery: 10.5
