# When the robot sits down by itself, and when it gets up again. All are in seconds.

# How long the IMU, or most of the servos, may go unread.
stale_after: 0.1

# How long driven legs may go without new goals.
stalled_after: 0.25

# The same before the first goals, after a resume, and while the legs are relaxed.
idle_after: 5

# How long all must be well again before the robot resumes.
resume_after: 1
