# How far a robot has been told to drive.

builtin_interfaces/Time stamp
float64 distance  # In metres
float64 speed     # In metres a second
