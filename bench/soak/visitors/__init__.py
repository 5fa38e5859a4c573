"""Programs that use darwin for a while. Each takes a seed, and leaves when its input is closed."""

import random
import select
import sys

# Each of these has a message every second or more often.
TOPICS = {
    "balls": "nuclear_ros/msg/Balls",
    "camera/camera_info": "sensor_msgs/msg/CameraInfo",
    "camera/image_raw": "sensor_msgs/msg/Image",
    "camera/image_raw/compressed": "sensor_msgs/msg/CompressedImage",
    "diagnostics": "diagnostic_msgs/msg/DiagnosticArray",
    "imu": "sensor_msgs/msg/Imu",
    "joint_states": "sensor_msgs/msg/JointState",
    "markers": "visualization_msgs/msg/MarkerArray",
    "odom": "nav_msgs/msg/Odometry",
}


def chance() -> random.Random:
    return random.Random(int(sys.argv[1]))


def must_leave(within_s: float) -> bool:
    return bool(select.select([sys.stdin], [], [], within_s)[0])


class Wishes:
    """Two of the topics. The visitor is served once it has heard both."""

    def __init__(self) -> None:
        self.topics = chance().sample(sorted(TOPICS), 2)
        self.unheard = set(self.topics)

    def hear(self, topic: str) -> None:
        if topic in self.unheard:
            self.unheard.remove(topic)
            if not self.unheard:
                print("served", flush=True)
