# Kicking. Angles are in degrees; docs/scripts.md has the format. The head is not moved.

right:
  frames:
    # Shift the weight over the left foot. Stiffer legs sag less on one foot.
    - seconds: 0.5
      pose: stance
      angles: {left_hip_roll: -17, right_hip_roll: -17, left_ankle_roll: 20, right_ankle_roll: 20}
      stiffness: {legs: 2}
    # Fold the right leg up behind, and lean back a little against the swing to come.
    - seconds: 0.4
      angles:
        right_hip_yaw: -4
        right_hip_pitch: -25
        right_knee: 105
        right_ankle_pitch: -60
        left_hip_roll: -15
        left_ankle_pitch: -28
      pause: 0.1
    # Strike. The servos cannot keep up, so hip and knee both meet the ball at full speed.
    - seconds: 0.08
      angles: {right_hip_pitch: -80, right_knee: 40, right_ankle_pitch: 0}
      pause: 0.1
    # Bring the foot back under the hip.
    - seconds: 0.45
      angles:
        right_hip_yaw: 0
        right_hip_pitch: -51
        right_knee: 84
        right_ankle_pitch: -46
        left_ankle_pitch: -30
    # Lower it while the weight comes back. Put down first, it would push the robot over.
    - seconds: 0.3
      angles:
        right_hip_pitch: -40
        right_knee: 61
        right_ankle_pitch: -34
        left_hip_roll: -12
        right_hip_roll: -12
        left_ankle_roll: 12
        right_ankle_roll: 12
    - {seconds: 0.4, pose: stance, stiffness: {legs: 1}, pause: 0.15}

left: mirror
