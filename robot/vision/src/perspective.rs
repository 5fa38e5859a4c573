//! Between a frame's pixels and the space round the robot.

use darwin_body::Vector;
use glam::{Mat3, Quat, Vec2, Vec3};

use crate::{Lens, Sighting, Viewpoint};

/// How far off the camera's place may be, from the robot's place on the ground, in metres.
const PLACE_DEVIATION: f32 = 0.005;

/// A measurement and its standard deviation.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Estimate {
    pub(crate) value: f32,
    pub(crate) deviation: f32,
}

impl Estimate {
    /// The best guess from two independent measurements of one thing.
    pub(crate) fn and(self, other: Self) -> Self {
        let [own, others] = [self, other].map(|it| it.deviation.powi(-2));
        Self {
            value: (own * self.value + others * other.value) / (own + others),
            deviation: (own + others).sqrt().recip(),
        }
    }
}

/// A [`Viewpoint`], made ready for many pixels.
///
/// Its points are in metres from the robot's place on the ground: x ahead, y to the left and z up.
pub(crate) struct Perspective {
    pub(crate) eye: Vec3,
    camera_to_ground: Mat3,
    lens: Lens,
    angle_deviation: f32,
}

impl Perspective {
    pub(crate) fn new(viewpoint: &Viewpoint) -> Self {
        let camera = viewpoint.camera_to_odometry;
        let odometry_to_ground = Quat::from_rotation_z(-viewpoint.heading);
        let offset: [f32; 3] = (camera.position() - viewpoint.position).raw().into();
        let turn = Quat::from_array(camera.rotation.coords.into());
        Self {
            eye: odometry_to_ground * Vec3::from(offset),
            camera_to_ground: Mat3::from_quat(odometry_to_ground * turn),
            lens: viewpoint.lens,
            angle_deviation: viewpoint.angle_deviation,
        }
    }

    /// How many pixels span a radian, near the middle of the frame.
    pub(crate) fn focal_length(&self) -> f32 {
        self.lens.focal_length.x
    }

    /// The unit vector towards what `pixel` shows.
    pub(crate) fn ray(&self, pixel: Vec2) -> Vec3 {
        let ray = self.lens.ray(pixel);
        self.camera_to_ground * Vec3::new(ray.x, ray.y, ray.z)
    }

    /// Where a point appears, which may be outside the frame.
    pub(crate) fn pixel(&self, point: Vec3) -> Option<Vec2> {
        let Vec3 { x, y, z } = self.camera_to_ground.transpose() * (point - self.eye);
        self.lens.pixel(Vector::new(x, y, z))
    }

    /// The unit vector along which something upright rises from `pixel`. Towards the frame's sides it leans.
    pub(crate) fn upwards(&self, pixel: Vec2) -> Option<Vec2> {
        let higher = self.eye + self.ray(pixel) + 0.01 * Vec3::Z;
        (self.pixel(higher)? - pixel).try_normalize()
    }

    /// The point of the ground that `pixel` shows, unless it is above the horizon.
    pub(crate) fn ground(&self, pixel: Vec2) -> Option<Vec3> {
        let ray = self.ray(pixel);
        (ray.z < 0.0 && self.eye.z > 0.0).then(|| self.eye - ray * (self.eye.z / ray.z))
    }

    /// How far off a ray may be, in radians, if its pixel may be off by `pixels`.
    pub(crate) fn ray_deviation(&self, pixels: f32) -> f32 {
        self.angle_deviation.hypot(pixels / self.focal_length())
    }

    /// How far from the eye, along the ground, a ray comes down to `height`.
    pub(crate) fn reach(&self, ray: Vec3, height: f32, pixels: f32) -> Option<Estimate> {
        let drop = self.eye.z - height;
        let slope = ray.truncate().length() / -ray.z;
        let by_angle = drop / (ray.z * ray.z) * self.ray_deviation(pixels);
        (ray.z < 0.0 && drop > 0.0).then(|| Estimate {
            value: drop * slope,
            deviation: by_angle.hypot(slope * PLACE_DEVIATION),
        })
    }

    /// What is `reach` from the eye in the direction of `ray`, whose pixel may be off by `pixels`.
    pub(crate) fn sighting(&self, ray: Vec3, reach: Estimate, pixels: f32) -> Sighting {
        let direction = ray.truncate().normalize_or(Vec2::X);
        let place = self.eye.truncate() + direction * reach.value;
        let sideways = reach.value.hypot(self.eye.z) * self.ray_deviation(pixels);
        Sighting {
            bearing: place.to_angle(),
            distance: place.length(),
            bearing_deviation: sideways.hypot(PLACE_DEVIATION).atan2(place.length()),
            distance_deviation: reach.deviation.hypot(PLACE_DEVIATION),
        }
    }
}
