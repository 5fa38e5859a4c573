# The goalkeeper. Lengths are in metres.

# It stands this far before its goal line, and at least this far inside the posts.
advance: 0.3
post_margin: 0.3

# It goes out to clear a ball that comes this near to the goal area, and goes back if the ball leaves by this much.
clear_within: 0.3
give_up_beyond: 0.7
