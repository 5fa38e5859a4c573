//! Poses and velocities on the floor, in metres, radians and seconds.

/// How fast the base moves, in its own frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// Along x.
    pub forward: f64,
    /// Anticlockwise.
    pub turn: f64,
}

/// Where the base is, from where it started.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    /// Ahead of the start.
    pub x: f64,
    /// To the left of the start.
    pub y: f64,
    /// Anticlockwise from x.
    pub heading: f64,
}

impl Pose {
    /// The pose after a step that is short enough for its arc to pass for a chord.
    pub fn after(self, velocity: Velocity, seconds: f64) -> Self {
        let (distance, turned) = (velocity.forward * seconds, velocity.turn * seconds);
        let (sin, cos) = (self.heading + turned / 2.0).sin_cos();
        Self {
            x: self.x + distance * cos,
            y: self.y + distance * sin,
            heading: self.heading + turned,
        }
    }
}
