# The simulated robot, in SI units and radians. The field is in field.yaml, and the camera in simulated_camera.yaml.
# docs/simulator.md says which figures are guesses.
# An edit takes effect in the next run.

# The origin is the centre spot, with x towards the opponents' goal. This is on the touch line, so that a walk
# straight ahead meets nothing.
start:
  # sitting, standing, on_front, on_back, on_left or on_right
  posture: sitting
  x: 0
  y: -2
  heading: 0

# In a game the seed chooses a legal start for the robot, and a place for the ball. To choose them yourself, write
# `robot: {x: -0.8, y: 0, heading: 0}` or `ball: [1, 0.5]`. The posture is the one above.
game:
  robot: null
  ball: null

# Robots that stand still and cannot be moved, as in `[{x: 1, y: 0, heading: 3.14}]`.
obstacles: []

floor:
  friction: 0.9

ball:
  mass: 0.055
  # Its restitution. A contact has the mean of the two parts', and a robot's and the floor's are 0.
  bounce: 0.5
  # The damping of its spin, per second.
  rolling_drag: 1.5

# Their torque and speed are in the URDF.
servos:
  # At 12 V and a P gain of 32.
  stiffness: 12.6
  rotor_inertia: 0.005
  # What resists turning a servo that is off.
  relaxed_friction: 0.2
  relaxed_damping: 0.05
  # How far past its limits a joint meets its end stops.
  end_stop_margin: 0.07
  # In °C, J/°C and W/°C.
  ambient: 35
  heat_capacity: 60
  cooling: 0.15

# Noise is a standard deviation. A bias is the most that the seed adds to an axis.
imu:
  # One count, which is 3.584 °/s.
  gyro_step: 0.06255
  gyro_noise: 0.03
  gyro_bias: 0.05
  accelerometer_noise: 0.1
  accelerometer_bias: 0.1

# Whether the feet have force sensors.
foot_sensors: true

battery:
  # In ampere-hours. This lasts about half an hour.
  capacity: 1
  charge: 0.85
  resistance: 0.05
  idle_current: 1.2

# Level shoves on the torso, in N·s, from directions that the seed chooses. 0 means none.
pushes:
  impulse: 0
  # The mean time between them.
  interval: 10

# The most by which the seed changes the friction, the start and the joints' first angles.
variation:
  friction: 0.1
  position: 0.005
  heading: 0.02
  angles: 0.005
