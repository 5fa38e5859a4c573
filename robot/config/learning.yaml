# How `darwin learn` tunes the walk. An edit takes effect in the next run.

# The rounds of exploring, each of six trials.
rounds: 6

# A trial scores its speed, less this many m/s for each degree by which the torso wobbles.
wobble_cost: 0.02

# A gait is written only if it is faster than the first by this share.
least_gain: 0.03

# The numbers of walk.yaml that are tuned: how far a trial moves each, and between which limits.
knobs:
  # These two limits keep a step within 8 cm. Longer ones pass the trials, which have no pushes, and fall when nudged.
  - {name: top_speed.forward, step: 0.02, least: 0.1, most: 0.32}
  - {name: step_time, step: 0.008, least: 0.18, most: 0.25}
  - {name: foot_lift, step: 0.002, least: 0.025, most: 0.05}
  - {name: sway.forward, step: 0.02, least: 0.0, most: 0.35}
  - {name: sway.sideways, step: 0.001, least: 0.005, most: 0.025}
  - {name: balance.ankle_pitch, step: 0.006, least: 0.04, most: 0.13}
