# The field, in metres: RoboCup's kid-size field of 2013. Lengths run between the middles of lines.
# `--config robot/config/large_field` gives the 9 x 6 m one.

# From goal line to goal line, and from touch line to touch line.
length: 6
width: 4
# The carpet beyond the outer lines.
border: 0.7
line_width: 0.05
circle_diameter: 1.2

# The box before each goal: how far it reaches into the field, and its size along the goal line.
goal_area_length: 0.6
goal_area_width: 2.2

# From the goal line to the penalty mark. The marks are crosses of this size.
penalty_mark_distance: 1.8
mark_size: 0.1

# Between the posts, under the crossbar, and from the goal line to the back of the net.
goal_width: 1.5
goal_height: 0.8
goal_depth: 0.5
post_diameter: 0.1

ball_diameter: 0.1
