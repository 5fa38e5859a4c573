std_msgs/Header header
Polygon polygon
