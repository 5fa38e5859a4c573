# Who this robot is. Give each robot its own number in host/NAME/player.yaml.

# The team's number in the GameController, from 0 to 254.
team: 1
# The number on the robot's shirt, from 1 to 20. Version 12 of the GameController knows only 1 to 11.
number: 1
