//! Who is put where on the simulated field.

use std::f32::consts::PI;

use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use darwin_simulator::{Placement, Posture, Settings, World};

/// A side in a match. Each has a field frame of its own, with x towards the goal that it attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Team {
    /// Its field frame is the simulator's.
    Blue,
    /// Its field frame is the simulator's, turned round.
    Red,
}

impl Team {
    /// In lower case.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Blue => "blue",
            Self::Red => "red",
        }
    }

    fn to_simulator(self) -> Pose<Field, Field> {
        match self {
            Self::Blue => Pose::default(),
            Self::Red => Pose::new(0.0, 0.0, PI),
        }
    }
}

/// A robot in a match.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrant {
    /// Whose side it is on.
    pub(crate) team: Team,
    /// Where it begins, in its team's frame, such as [`Dimensions::keeper_place`].
    pub(crate) start: fn(&Dimensions) -> Pose<Ground, Field>,
}

pub(super) enum LineUp {
    /// One robot at the configured start, and no referee.
    Exercise,
    /// One robot and the ball, placed by the seed.
    Game,
    /// Several robots, and the ball on the centre spot.
    Match(Vec<Entrant>),
}

impl LineUp {
    pub(super) fn world(&self, field: &Dimensions, settings: &Settings, seed: u64) -> World {
        let mut world = World::on(field, settings, seed);
        let configured = Placement::from(&settings.start);
        let (placements, ball) = match self {
            Self::Exercise => (vec![configured], None),
            Self::Game => {
                let (start, ball) = world.draw_lots();
                let start = settings.game.robot.unwrap_or(start);
                (vec![configured.on(start)], Some(ball))
            }
            Self::Match(entrants) => {
                let starts = (entrants.iter()).map(|it| it.team.to_simulator() * (it.start)(field));
                let placements = starts.map(|start| configured.clone().on(start.into()));
                (placements.collect(), Some([0.0; 2].into()))
            }
        };
        for placement in placements {
            let robot = world.add_robot(&placement);
            // A robot is switched on sitting. Any other pose is held until the bus takes over.
            if settings.start.posture == Posture::Sitting {
                world.relax(robot);
            }
        }
        if let Some(ball) = ball {
            world.begin_game(settings.game.ball.map_or(ball, Into::into));
        }
        world
    }
}
