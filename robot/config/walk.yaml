# The walk. Lengths are in metres, angles in radians and times in seconds.
# These values were tuned in the simulator, starting from the maker's gait.

# A faster command is slowed to these. Going two ways at once slows both.
top_speed: {forward: 0.3, backward: 0.1, sideways: 0.06, turn: 1.2}
# The most that each speed changes in a second. With these, any walk stands within 1.3 s.
acceleration: {forward: 0.2, backward: 0.45, sideways: 0.1, turn: 1.8}

# From one footfall to the next, and the share of it with both feet down.
step_time: 0.25
double_support: 0.1
# How long the robot rests after its last step before it counts as standing.
settling_time: 0.25

foot_lift: 0.038
sway:
  # How far the torso leads and lags within a step, as a share of the step's length.
  forward: 0.18
  # How far it moves over the supporting foot, and how far it rises there.
  sideways: 0.014
  up: 0.005
# The supporting hip rolls this far in mid-step, against the sag of its servo.
hip_lift: 0.05

# The shoulders' turn for each metre that the opposite foot is ahead.
arm_swing: 10.0
# Soft arms shake the torso less. 1 is the maker's gain.
arm_stiffness: 0.25

# Each of these joints turns by the torso's angular rate times this many seconds.
balance: {hip_roll: 0.049, knee: 0.029, ankle_pitch: 0.088, ankle_roll: 0.098}
