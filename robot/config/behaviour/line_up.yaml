# Lining up for a kick. Lengths are in metres, angles in radians and times in seconds.

# While the robot is out of line it keeps back from the ball: by this much for each metre sideways and each radian of
# heading beyond the play that is allowed, and at most by the run-up.
run_up: 0.14
back_per_metre: 2
back_per_radian: 0.3
sideways_play: 0.015
heading_play: 0.1

# It changes feet when the other's place is nearer by this much.
foot_loyalty: 0.04

# It stops to kick when the ball is this far inside the kick's window, and goes on to kick unless the ball leaves the window.
window_margin: 0.008
# The ball must have been seen this lately, and be slower than this in metres a second.
seen_within: 0.5
most_ball_speed: 0.05
