//! What localisation tells the other modules, and how they tell it where the robot is.

use darwin_body::frame::Odometry;
use darwin_body::{Point, Vector};
use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use nalgebra::Matrix3;
use nuclear_ros::{Message, Time, record};
use serde::{Deserialize, Serialize};

/// The field that poses are on. It comes at the start, and when `field.yaml` changes.
#[derive(Clone, Copy, Debug, Message)]
pub struct KnownField(pub Dimensions);

/// Where the robot is on the field. It comes 30 times a second.
#[derive(Clone, Copy, Debug, Default, Message)]
#[message(stamp = self.time)]
pub struct RobotPose {
    /// The moment that it is of.
    pub time: Time,
    /// The robot's place at that moment.
    pub ground_to_field: Pose<Ground, Field>,
    /// Puts anything in the odometry frame on the field. For the robot's place now, multiply it by
    /// [`Sensors::place`](crate::sensing::Sensors::place).
    pub odometry_to_field: Pose<Odometry, Field>,
    /// Of x, y and the heading, in the field's axes.
    pub covariance: Matrix3<f32>,
    /// Whether what the robot has seen singles out this pose. Until it does, the pose is the best of
    /// several guesses: look around, and do not shoot.
    pub is_certain: bool,
}

/// Where the ball is. One comes for each frame, once the ball has been seen.
#[derive(Clone, Copy, Debug, Default, Message)]
#[message(stamp = self.time)]
pub struct BallEstimate {
    /// The moment that it is of.
    pub time: Time,
    /// When the ball was last seen. How long to believe in it after that is for behaviour to say.
    pub seen_at: Time,
    /// The point on the ground under it.
    pub position: Point<Odometry>,
    /// In metres a second. Zero unless it is clearly rolling.
    pub velocity: Vector<Odometry>,
    /// Where it will have stopped rolling.
    pub resting_place: Point<Odometry>,
    /// The root mean square of the error that `position` is expected to have.
    pub deviation: f32,
}

/// The obstacles that were seen in the last few seconds. One comes for each frame.
#[derive(Clone, Debug, Default, Message)]
#[message(stamp = self.time)]
pub struct ObstacleMap {
    /// The moment that it is of.
    pub time: Time,
    /// In no order.
    pub obstacles: Vec<KnownObstacle>,
}

/// Something that stands on the field, such as another robot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownObstacle {
    /// Its middle.
    pub position: Point<Odometry>,
    /// Half its width.
    pub radius: f32,
    /// When it was last seen.
    pub seen_at: Time,
}

/// Tells localisation to forget its pose: the robot is now at one of these places.
#[derive(Clone, Debug, Message, Serialize, Deserialize)]
#[message(codec = record::msgpack())]
pub struct Relocate {
    /// With none, the robot is anywhere in its own half.
    pub places: Vec<Place>,
}

/// Roughly where the robot may be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The likeliest pose.
    pub pose: Pose<Ground, Field>,
    /// The standard deviation of x and of y.
    pub position_deviation: f32,
    /// The standard deviation of the heading.
    pub heading_deviation: f32,
}

impl Relocate {
    /// To one of these poses, as nearly as a person puts a robot down.
    pub fn to_any_of(poses: impl IntoIterator<Item = Pose<Ground, Field>>) -> Self {
        let place = |pose| Place {
            pose,
            position_deviation: 0.2,
            heading_deviation: 0.2,
        };
        Self {
            places: poses.into_iter().map(place).collect(),
        }
    }
}
