//! The camera's topics. Each message is made only while someone subscribes, on the bridge's niced threads.

use nuclear_ros::With;
use nuclear_ros::bridge::{Bridge, Qos, Topic};
use nuclear_ros::msg::sensor_msgs;

use super::FramePrefix;
use super::conversions::camera_header;
use crate::vision::{Image, Lens, encode_jpeg};

/// Reliable, since rviz by default hears nothing else. Shallow, since an old image is of no use.
const QOS: Qos = Qos::reliable(2);

pub(super) fn export(node: Bridge, prefix: &FramePrefix) -> Bridge {
    let topic = |name| Topic::new(name).qos(QOS);
    let own = prefix.clone();
    let info = move |image: &Image, lens: With<Lens>| camera_info(image, &lens, &own);
    node.export_with(topic("camera/image_raw"), prefix.given_to(raw_image))
        .export_with(
            topic("camera/image_raw/compressed"),
            prefix.given_to(compressed_image),
        )
        .export_with(topic("camera/camera_info"), info)
}

/// Always `rgb8`. Jazzy's rviz takes `yuv422_yuy2` too, but gets its green wrong.
fn raw_image(image: &Image, prefix: &FramePrefix) -> sensor_msgs::Image {
    sensor_msgs::Image {
        header: camera_header(&image.frame, prefix),
        height: count(image.height()),
        width: count(image.width()),
        encoding: "rgb8".to_owned(),
        is_bigendian: 0,
        step: count(3 * image.width()),
        data: image.pixels().into_owned().into_flattened(),
    }
}

fn compressed_image(image: &Image, prefix: &FramePrefix) -> sensor_msgs::CompressedImage {
    sensor_msgs::CompressedImage {
        header: camera_header(&image.frame, prefix),
        // As compressed_image_transport words it: the original, and what OpenCV decodes this to.
        format: "rgb8; jpeg compressed bgr8".to_owned(),
        data: encode_jpeg(image),
    }
}

/// One for each image, under the same header, which is how subscribers pair them.
fn camera_info(image: &Image, lens: &Lens, prefix: &FramePrefix) -> sensor_msgs::CameraInfo {
    let lens = lens.scaled_to(image.size());
    let [fx, fy] = lens.focal_length.to_array().map(f64::from);
    let [cx, cy] = (lens.centre - 0.5).to_array().map(f64::from);
    sensor_msgs::CameraInfo {
        header: camera_header(&image.frame, prefix),
        height: count(image.height()),
        width: count(image.width()),
        distortion_model: "plumb_bob".to_owned(),
        d: lens.distortion.map(f64::from).to_vec(),
        k: [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        r: [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        p: [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
        ..Default::default()
    }
}

fn count(value: usize) -> u32 {
    u32::try_from(value).expect("an image is smaller than 4 GB")
}
