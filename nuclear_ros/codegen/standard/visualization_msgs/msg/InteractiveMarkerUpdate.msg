string server_id
uint64 seq_num
uint8 KEEP_ALIVE=0
uint8 UPDATE=1
uint8 type
InteractiveMarker[] markers
InteractiveMarkerPose[] poses
string[] erases
