//! The camera's frames in a recording: once, as they came, and in a form that ROS's tools show.

use nuclear_ros::record::Track;
use nuclear_ros::{BoxError, Time, msg::sensor_msgs};

use super::FramePrefix;
use super::conversions::camera_header;
use crate::vision::{Encoding, Image};

const RGB: &str = "rgb8";
const YUYV: &str = "yuv422_yuy2";

pub(crate) fn frame_track(prefix: &FramePrefix) -> Track<Image> {
    Track::on_topic("camera/image_raw", prefix.given_to(store), restore)
}

/// Whether a topic is worth recording beside [`frame_track`].
pub(crate) fn is_no_copy_of_frames(topic: &str) -> bool {
    !topic.ends_with("/compressed")
}

fn store(image: &Image, prefix: &FramePrefix) -> sensor_msgs::Image {
    let encoding = match image.encoding() {
        Encoding::Rgb => RGB,
        Encoding::Yuyv => YUYV,
    };
    sensor_msgs::Image {
        header: camera_header(&image.frame, prefix),
        height: image.height() as u32,
        width: image.width() as u32,
        encoding: encoding.to_owned(),
        is_bigendian: 0,
        step: (image.bytes().len() / image.height()) as u32,
        data: image.bytes().to_vec(),
    }
}

fn restore(stored: sensor_msgs::Image) -> Result<Image, BoxError> {
    let (width, height, bytes) = (stored.width as usize, stored.height as usize, stored.data);
    let length = |per_pixel: usize| width.checked_mul(height)?.checked_mul(per_pixel);
    let fits = |per_pixel| !bytes.is_empty() && length(per_pixel) == Some(bytes.len());
    let image = match &*stored.encoding {
        RGB if fits(3) => Image::from_rgb(width, height, bytes),
        YUYV if fits(2) && width.is_multiple_of(2) => Image::from_yuyv(width, height, bytes),
        _ => Err(format!(
            "it is not {width} x {height} pixels of {RGB} or {YUYV}"
        ))?,
    };
    let taken = Time::from(stored.header.stamp);
    Ok(image.stamped(format!("frame-at-{taken}"), taken))
}
