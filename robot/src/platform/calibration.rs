//! From the bus's counts to the robot's units, and back.

use darwin_body::{Body, GRAVITY, Joint, Joints, Mounting, Side};
use darwin_bus::{Command, Snapshot, board, foot, servo};
use nalgebra::{Vector2, Vector3};
use nuclear_ros::Time;

use super::{BusSettings, Buttons, FootLoad, Goal, Imu, JointReading, Readings};

/// What differs from one robot to the next.
#[derive(Clone, Debug)]
pub(super) struct Calibration {
    mounting: Mounting,
    /// In radians a second for each count.
    gyro_scale: f32,
    body: &'static Body,
}

impl Calibration {
    pub(super) fn new(settings: &BusSettings) -> Self {
        let offset = |joint| {
            settings
                .offsets
                .get(&joint)
                .map_or(0.0, |it| it.to_radians())
        };
        let head_tilt_zero = settings.head_tilt_zero.to_radians();
        Self {
            mounting: Mounting::new(&Joints::from_fn(offset), head_tilt_zero),
            gyro_scale: settings.gyro_scale.to_radians(),
            body: Body::darwin(),
        }
    }

    pub(super) fn readings(&self, read_at: Time, snapshot: &Snapshot) -> Readings {
        let (servos, board) = (Joints(snapshot.servos), snapshot.board);
        Readings {
            read_at,
            joints: Joints::from_fn(|joint| Some(self.joint(joint, &servos[joint]?))),
            imu: board.map(|board| self.imu(&board)),
            feet: Side::BOTH.map(|side| Some(foot_load(side, &snapshot.feet[side as usize]?))),
            buttons: board.map(|board::Reading { mode, start, .. }| Buttons { mode, start }),
            battery: board.map(|board| f32::from(board.voltage) / 10.0),
        }
    }

    /// The command for a goal, within the joint's limits. `None` if the goal is not a number.
    pub(super) fn command(&self, joint: Joint, goal: Goal) -> Option<Command> {
        let Goal::Reach { angle, stiffness } = goal else {
            return Some(Command::Relax);
        };
        goal.is_finite().then(|| Command::Reach {
            goal: (self.mounting).count(joint, self.body.hinges[joint].clamp(angle)),
            // The cast saturates.
            gain: (stiffness * f32::from(servo::DEFAULT_GAIN)).round() as u8,
        })
    }

    pub(super) fn angle(&self, joint: Joint, position: u16) -> f32 {
        self.mounting.angle(joint, position)
    }

    fn joint(&self, joint: Joint, servo: &servo::Reading) -> JointReading {
        let sign = Mounting::sign(joint);
        JointReading {
            angle: self.angle(joint, servo.position),
            speed: sign * f32::from(servo.speed) * servo::SPEED_UNIT,
            load: sign * f32::from(servo.load) / f32::from(servo::FULL_OUTPUT),
            temperature: servo.temperature.into(),
        }
    }

    fn imu(&self, board: &board::Reading) -> Imu {
        let centred = |count| f32::from(count) - f32::from(board::ZERO);
        let [gyro, force] =
            [board.gyro, board.accelerometer].map(|it| Vector3::from(it.map(centred)));
        Imu {
            angular_rate: Vector3::new(-gyro.x, -gyro.y, gyro.z) * self.gyro_scale,
            specific_force: Vector3::new(force.y, -force.x, force.z) * GRAVITY
                / board::COUNTS_PER_G,
        }
    }
}

fn foot_load(side: Side, foot: &foot::Reading) -> FootLoad {
    let share = |count| side.sign() * (2.0 * f32::from(count) / f32::from(foot::MOST_CENTRE) - 1.0);
    FootLoad {
        force: foot.cells.into_iter().map(f32::from).sum::<f32>() / 1000.0,
        centre: (foot.centre).map(|[across, along]| Vector2::new(share(along), share(across))),
    }
}
