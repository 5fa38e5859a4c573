# Meeting the ground. Angles are in degrees; docs/scripts.md has the format.
# Each starts with a leap of the goals, since about a quarter of a second is left. The arms are
# springs until they have landed. Then the body sinks, and last the motors go off.

front:
  frames:
    # Onto the hands and knees, with the face lifted.
    - seconds: 0
      angles: {shoulder_pitch: -80, shoulder_roll: 10, elbow: -30, hip_pitch: -10, knee: 60, head_tilt: -15}
      stiffness: {arms: 0.5}
      pause: 0.45
    - &sink {seconds: 0.3, stiffness: {arms: 0.1, legs: 0.1}}
    - &relax {seconds: 0, stiffness: {all: 0}}

back:
  frames:
    # Sit down, with the hands behind and the chin tucked in.
    - seconds: 0
      angles: {shoulder_pitch: 70, elbow: -30, hip_pitch: -95, knee: 50, ankle_pitch: -30, head_tilt: 60}
      stiffness: {arms: 0.5}
      pause: 0.5
    - *sink
    - *relax

right:
  frames:
    # The elbow goes out behind, which turns the fall forward onto the other hand.
    - seconds: 0
      angles:
        right_shoulder_pitch: 45
        right_shoulder_roll: -50
        right_elbow: -110
        left_shoulder_pitch: -70
        left_shoulder_roll: 0
        left_elbow: -30
        head_tilt: -15
      stiffness: {arms: 0.5}
      pause: 0.7
    - *sink
    - *relax

left: mirror
