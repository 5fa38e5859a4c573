//! The camera's topics.

use nuclear_ros::msg::sensor_msgs;

use super::conversions::camera_header;
use crate::vision::Image;

/// Always `rgb8`. Jazzy's rviz takes `yuv422_yuy2` too, but gets its green wrong.
pub(super) fn raw_image(image: &Image) -> sensor_msgs::Image {
    sensor_msgs::Image {
        header: camera_header(&image.frame),
        height: count(image.height()),
        width: count(image.width()),
        encoding: "rgb8".to_owned(),
        is_bigendian: 0,
        step: count(3 * image.width()),
        data: image.pixels().into_owned().into_flattened(),
    }
}

fn count(value: usize) -> u32 {
    u32::try_from(value).expect("an image is smaller than 4 GB")
}
