//! The lines, marks and posts.

use darwin_body::Point;

use crate::Dimensions;
use crate::frame::Field;

/// One end of the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// The one that this team defends, where x is negative.
    Own,
    /// The one that it attacks.
    Opponents,
}

impl End {
    /// Own, then the opponents'.
    pub const BOTH: [Self; 2] = [Self::Own, Self::Opponents];

    /// The sign of x there.
    pub const fn sign(self) -> f32 {
        match self {
            Self::Own => -1.0,
            Self::Opponents => 1.0,
        }
    }
}

/// The middle of a straight line on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// The end with the lesser coordinates.
    pub from: Point<Field>,
    /// The other end.
    pub to: Point<Field>,
}

impl Segment {
    fn along_x(from: f32, to: f32, y: f32) -> Self {
        Self {
            from: Point::new(from.min(to), y, 0.0),
            to: Point::new(from.max(to), y, 0.0),
        }
    }

    fn along_y(x: f32, length: f32) -> Self {
        Self {
            from: Point::new(x, -length / 2.0, 0.0),
            to: Point::new(x, length / 2.0, 0.0),
        }
    }

    /// Its point that is nearest to `point`.
    pub fn nearest(&self, point: Point<Field>) -> Point<Field> {
        let along = self.to - self.from;
        let share = (point - self.from).dot(&along) / along.norm_squared();
        self.from + along * share.clamp(0.0, 1.0)
    }
}

impl Dimensions {
    /// Every straight marking, the strokes of the three marks included. Each runs along x or y.
    /// The only other marking is the centre circle.
    pub fn lines(&self) -> Vec<Segment> {
        let (end_x, side_y) = (self.length / 2.0, self.width / 2.0);
        let mut lines = vec![
            Segment::along_x(-end_x, end_x, -side_y),
            Segment::along_x(-end_x, end_x, side_y),
            Segment::along_y(0.0, self.width),
            Segment::along_x(-self.mark_size / 2.0, self.mark_size / 2.0, 0.0),
        ];
        for end in End::BOTH {
            let goal = end.sign() * end_x;
            let area = end.sign() * (end_x - self.goal_area_length);
            let mark = self.penalty_mark(end).x;
            let stroke = self.mark_size / 2.0;
            lines.extend([
                Segment::along_y(goal, self.width),
                Segment::along_y(area, self.goal_area_width),
                Segment::along_x(goal, area, -self.goal_area_width / 2.0),
                Segment::along_x(goal, area, self.goal_area_width / 2.0),
                Segment::along_y(mark, self.mark_size),
                Segment::along_x(mark - stroke, mark + stroke, 0.0),
            ]);
        }
        lines
    }

    /// Of the centre circle.
    pub fn circle_radius(&self) -> f32 {
        self.circle_diameter / 2.0
    }

    /// The middle of a penalty mark.
    pub(crate) fn penalty_mark(&self, end: End) -> Point<Field> {
        let x = self.length / 2.0 - self.penalty_mark_distance;
        Point::new(end.sign() * x, 0.0, 0.0)
    }

    /// The middle of a goal line.
    pub fn goal(&self, end: End) -> Point<Field> {
        Point::new(end.sign() * self.length / 2.0, 0.0, 0.0)
    }

    /// Where the axes of a goal's posts meet the ground. The one at negative y comes first.
    pub fn posts(&self, end: End) -> [Point<Field>; 2] {
        let y = (self.goal_width + self.post_diameter) / 2.0;
        [-y, y].map(|y| Point::new(self.goal(end).x, y, 0.0))
    }

    /// Whether a point is within the outer lines, or at most `margin` beyond them.
    pub fn contains(&self, point: Point<Field>, margin: f32) -> bool {
        point.x.abs() <= self.length / 2.0 + margin && point.y.abs() <= self.width / 2.0 + margin
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_markings_are_where_the_rules_put_them_at_both_ends() {
        let field = Dimensions::default();
        let gap = |x, y| {
            let point = Point::new(x, y, 0.0);
            let gaps = field.lines().into_iter();
            gaps.map(|line| (line.nearest(point) - point).norm())
                .fold(f32::INFINITY, f32::min)
        };
        let expected = [
            (3.0, 2.0, 0.0),
            (0.0, 1.0, 0.0),
            (2.4, 1.1, 0.0),
            (2.7, -1.1, 0.0),
            (1.2, 0.0, 0.0),
            (2.4, 1.4, 0.3),
            (3.3, 2.4, 0.5),
        ];
        for (x, y, distance) in expected {
            assert!((gap(x, y) - distance).abs() < 1e-5, "{x} {y}");
            assert!((gap(-x, -y) - distance).abs() < 1e-5, "{x} {y}");
        }
        assert_eq!(field.posts(End::Own)[0], Point::new(-3.0, -0.8, 0.0));
    }
}
