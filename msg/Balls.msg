# The balls found in one camera image, which may be none.

# The header of that image.
std_msgs/Header header
Ball[] balls
