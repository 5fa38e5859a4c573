std_msgs/Header header
MapMetaData info
int8[] data
