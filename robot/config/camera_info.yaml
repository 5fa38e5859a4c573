# The camera's calibration, as ROS's camera_calibration saves it. This is the Darwin-OP's as its maker describes it,
# 60° across and without distortion: calibrate yours, on upright frames. Frames of another size are scaled to.

image_width: 640
image_height: 480
camera_name: darwin
camera_matrix:
  rows: 3
  cols: 3
  data: [554.256, 0, 319.5, 0, 554.256, 239.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0, 0, 0, 0, 0]
