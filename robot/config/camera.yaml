# The USB camera. An edit while running opens it afresh.

device: /dev/video0

# yuyv is cheaper to decode, and mjpg fits larger frames through USB.
format: yuyv
# The camera takes the nearest size and rate that it has.
width: 640
height: 480
frame_rate: 30

# The stock camera is mounted so.
upside_down: true

# From a frame's exposure to its arrival, in seconds. This is a guess of one frame: measure your camera's.
latency: 0.033

# null leaves these to the camera. Fixed values keep colours steady. `v4l2-ctl --list-ctrls` gives their ranges.
exposure: null # in units of 100 µs
gain: null
white_balance: null # in kelvin
