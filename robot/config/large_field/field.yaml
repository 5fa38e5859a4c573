# RoboCup's kid-size field of 2014, as a layer: `darwin --config robot/config/large_field`.

length: 9
width: 6
circle_diameter: 1.5
goal_area_width: 3.45
goal_width: 2.25
goal_height: 1.1
