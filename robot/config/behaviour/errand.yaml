# Walking to a goal_pose.

# The robot plays on once it stands within this many metres and radians of the pose,
distance: 0.2
angle: 0.3
# or after this many seconds, since something may be standing there.
patience: 90
