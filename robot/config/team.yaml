# How team-mates choose who attacks. Give every robot of a team the same values.

# A robot's effort is its distance to the ball, plus this many metres for each radian that it must
# then walk round the ball to face the opponents' end.
detour: 0.3
# The attacker gives way only to a mate whose effort is less by this many metres.
hysteresis: 0.4

# How many seconds after last seeing the ball a robot still shares it, and claims it.
ball_memory: 4
# After this many seconds without a word, a mate has dropped out. Mates speak five times a second.
silence: 1.5
