# Getting up. Angles are in degrees; docs/scripts.md has the format.
# The robot is in balance all through each of these, so they can be played more slowly.

# After this many scripts without standing, it gives up and is parked until START is pressed.
most_tries: 8

# From sitting, or any other pose on the feet.
upright:
  frames:
    - {seconds: 0.3, speed: 70, pose: stance}

# From the knees, or with the feet down and the body folded forward.
kneeling:
  frames:
    # Squat on the hands and feet.
    - seconds: 0.8
      speed: 110
      angles:
        all: 0
        shoulder_pitch: -42
        shoulder_roll: 10
        elbow: -5
        hip_pitch: -92
        knee: 128
        ankle_pitch: -78
    # Take the weight off the hands.
    - &lean_back
      seconds: 0.8
      angles: {shoulder_pitch: -25, hip_pitch: -72, ankle_pitch: -69}
      pause: 0.1
    - {seconds: 1.0, pose: stance}

front:
  frames:
    # Draw the elbows back, so that the hands come under the shoulders and not under the belly.
    - seconds: 0.7
      speed: 220
      angles:
        all: 0
        shoulder_pitch: 90
        shoulder_roll: 10
        elbow: -150
        hip_pitch: 5
        knee: 20
        ankle_pitch: -15
    # Lift the chest, with the thighs still down.
    - seconds: 0.5
      angles: {shoulder_pitch: 45, elbow: -115, hip_pitch: 20, knee: 35}
    # Push back into a squat, until the heels are down.
    - seconds: 1.1
      angles: {shoulder_pitch: -42, elbow: -5, hip_pitch: -92, knee: 128, ankle_pitch: -78}
    - *lean_back
    - {seconds: 1.0, pose: stance}

back:
  frames:
    # Plant the feet, and the hands behind the shoulders.
    - seconds: 0.9
      speed: 220
      angles:
        all: 0
        shoulder_pitch: 155
        shoulder_roll: 10
        elbow: -155
        hip_pitch: -5
        knee: 50
        ankle_pitch: 40
    # Draw the feet in.
    - seconds: 0.6
      angles: {shoulder_pitch: 150, elbow: -120, hip_pitch: -58, knee: 122, ankle_pitch: 7}
    # Make a bridge, and push the knees out past the toes until the feet have all the weight.
    - seconds: 1.1
      angles: {shoulder_pitch: 90, elbow: -38, hip_pitch: 25, knee: 110, ankle_pitch: -78}
      pause: 0.1
    - {seconds: 1.1, pose: stance}

# From the right side it only rolls over. The script for the back or the front follows.
right:
  frames:
    # The lower limbs go forward, and the upper ones back.
    - seconds: 0.6
      speed: 220
      angles:
        all: 0
        right_shoulder_pitch: -80
        left_shoulder_pitch: 30
        elbow: -10
        right_hip_pitch: -40
        left_hip_pitch: 25
        knee: 20
    # Press on the floor in front of the chest.
    - seconds: 0.6
      angles: {right_shoulder_roll: -60, left_shoulder_pitch: 0}
    - seconds: 0.5
      angles: {shoulder_pitch: 0, shoulder_roll: 10, hip_pitch: 0, knee: 10}

left: mirror
