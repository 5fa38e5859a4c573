std_msgs/Header header
GoalStatus[] status_list
