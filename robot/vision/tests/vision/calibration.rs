//! Calibration files, and the lens that they describe.

use darwin_body::Vector;
use darwin_vision::{CameraInfo, Lens, Vec2};
use nuclear_ros::{ConfigFile, Configuration};

/// In the layout of `camera_calibration`'s `ost.yaml`.
const SAVED: &str = "\
image_width: 640
image_height: 480
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: [530.5    ,   0.     , 322.25,
           0.     , 528.     , 236.5,
           0.     ,   0.     ,   1.     ]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.250000, 0.100000, 0.002000, -3e-03, 0.000000]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1., 0., 0., 0., 1., 0., 0., 0., 1.]
projection_matrix:
  rows: 3
  cols: 4
  data: [490., 0., 321., 0., 0., 505., 236., 0., 0., 0., 1., 0.]
";

/// What `camera_calibration_parsers` writes besides.
const BINNING_AND_ROI: &str = "\
binning_x: 0
binning_y: 0
roi: {x_offset: 0, y_offset: 0, height: 0, width: 0, do_rectify: false}
";

fn lens(yaml: &str) -> Result<Lens, String> {
    let info: Configuration<CameraInfo> = yaml.parse().map_err(|it| format!("{it}"))?;
    info.check().map(|()| info.lens())
}

#[test]
fn the_compiled_in_file_is_the_default_lens() {
    assert_eq!(lens(CameraInfo::DEFAULTS), Ok(Lens::default()));
}

#[test]
fn a_direction_appears_where_the_plumb_bob_model_puts_it() {
    // x = 0.5 and y = -0.25 give r² = 0.3125 and a radial factor of 0.931640625,
    // so x' = 0.4628828 and y' = -0.2312852.
    let expected = Vec2::new(530.5 * 0.462_882_8 + 322.75, 528.0 * -0.231_285_2 + 237.0);
    for yaml in [SAVED.to_owned(), SAVED.to_owned() + BINNING_AND_ROI] {
        let pixel = lens(&yaml).unwrap().pixel(Vector::new(2.0, -1.0, 0.5));
        assert!(pixel.unwrap().distance(expected) < 0.01, "{pixel:?}");
    }
}

#[test]
fn each_pixels_ray_leads_back_to_it_at_any_frame_size() {
    let full = lens(SAVED).unwrap();
    let half = full.scaled_to(Vec2::new(320.0, 240.0));
    for (x, y) in [(0.0, 0.0), (640.0, 480.0), (640.0, 0.0), (100.0, 300.0)] {
        let pixel = Vec2::new(x, y);
        let back = half.pixel(full.ray(pixel)).unwrap();
        assert!(back.distance(pixel / 2.0) < 0.05, "{pixel} {back}");
    }
}

#[test]
fn what_cannot_be_used_is_refused_by_name() {
    for (from, to, cause) in [
        ("plumb_bob", "equidistant", "distortion_model must be"),
        ("530.5", "0", "camera_matrix.data must be"),
        (
            "image_width: 640",
            "image_width: 320",
            "camera_matrix.data must be",
        ),
        ("0.000000]", "0, 0, 0, 0]", "distortion_coefficients.data"),
        ("x_offset: 0", "x_offset: 8", "roi must be"),
    ] {
        let error = lens(&(SAVED.to_owned() + BINNING_AND_ROI).replace(from, to)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
