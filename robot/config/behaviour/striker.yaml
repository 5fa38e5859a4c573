# The striker, while the ball is a team-mate's or the opponents'. Lengths are in metres.

# How far from the ball it waits, on the side of its own goal.
support_distance: 1.2
# How far from the ball it stays on the way there. The rules ask for 0.75 at the opponents' free kick.
support_berth: 0.8
