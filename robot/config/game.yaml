# The link to the GameController.

# The UDP port that the robot listens on, and the port of the controller's machine that it replies to.
port: 3838
reply_port: 3939

# After this many seconds without a packet, a controller that was heard counts as silent.
silence: 5
# What the robot does then: `hold` keeps to the last phase and penalty, and `play` plays on.
when_silent: hold
