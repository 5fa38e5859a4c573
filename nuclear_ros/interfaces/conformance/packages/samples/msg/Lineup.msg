std_msgs/Header header
team/Player[<=4] players
geometry_msgs/Pose[] poses
