# When the robot counts as falling. A lean is the torso's, in degrees beyond that of the stance.

# It leans by at least this much now,
least_lean: 20
# and at its present rate, this many seconds later,
look_ahead: 0.1
# it would lean by this much.
lost_lean: 38

# The seconds that it must lie still before it gets up.
rest: 0.3
