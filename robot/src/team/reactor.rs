//! The reactor that talks to team-mates.

use std::collections::BTreeMap;
use std::time::Duration;

use darwin_body::Point;
use nuclear_ros::network::{Network, NetworkEmit, SendError};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, With, config};
use serde::{Deserialize, Serialize};

use super::report::{Claim, SharedBall, TeamReport};
use super::{Duty, TeamBall, choice};
use crate::game::{GameState, Phase, Player};
use crate::localisation::{BallEstimate, RobotPose};
use crate::motion::Stability;

const REPORT_PERIOD: Duration = Duration::from_millis(200);

/// What `team.yaml` holds. That file explains each value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct TeamSettings {
    #[serde(deserialize_with = "config::non_negative")]
    detour: f32,
    #[serde(deserialize_with = "config::non_negative")]
    hysteresis: f32,
    #[serde(deserialize_with = "config::positive")]
    ball_memory: f32,
    #[serde(deserialize_with = "config::positive")]
    silence: f32,
}

struct Mate {
    report: TeamReport,
    heard_at: Time,
}

/// Reports to team-mates, and emits this robot's [`Duty`] and the [`TeamBall`].
#[derive(Default)]
pub struct TeamPlay {
    keeps_goal: bool,
    settings: Configuration<TeamSettings>,
    player: Player,
    /// By their numbers.
    mates: BTreeMap<u8, Mate>,
    duty: Duty,
    has_met_twin: bool,
}

impl Reactor for TeamPlay {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration("team.yaml")
            .defaults(include_str!("../../config/team.yaml"));
        reactions.on(Self::identify).configuration_of::<Player>();
        reactions.on(Self::hear);
        reactions.on(Self::confer).every(REPORT_PERIOD);
    }
}

impl TeamPlay {
    /// A goalkeeper shares the ball and never claims it, so that no mate waits for it to attack.
    #[must_use]
    pub fn keeping_goal(self, keeps_goal: bool) -> Self {
        Self { keeps_goal, ..self }
    }

    fn configure(&mut self, settings: Configuration<TeamSettings>) {
        self.settings = settings;
    }

    fn identify(&mut self, player: Configuration<Player>) {
        self.player = *player;
        self.mates.clear();
    }

    fn hear(&mut self, report: Network<TeamReport>, heard_at: Time) {
        let (Player { team, number }, sender) = (report.player, report.sender());
        if report.player == self.player {
            if !std::mem::replace(&mut self.has_met_twin, true) {
                tracing::warn!(
                    "ignoring {sender}, which is also player {number} of team {team}: \
                     give each robot its own `number` in player.yaml"
                );
            }
        } else if team == self.player.team {
            let report = report.finite();
            let known = self.mates.insert(number, Mate { report, heard_at });
            if known.is_none() {
                tracing::info!("playing with player {number}");
            }
        }
    }

    fn confer(
        &mut self,
        now: Time,
        pose: Option<With<RobotPose>>,
        ball: Option<With<BallEstimate>>,
        game: Option<With<GameState>>,
        stability: Option<With<Stability>>,
        team: NetworkEmit<TeamReport>,
    ) -> (Option<Duty>, Option<TeamBall>, Result<(), SendError>) {
        self.forget_the_silent(now);

        let game = game.map_or_else(GameState::default, |game| *game);
        let pose = pose.filter(|_| !game.penalised);
        let ball = ball.filter(|ball| self.is_recent(now - ball.seen_at));
        let is_down = stability.is_some_and(|stability| *stability <= Stability::Down);
        let mut own = TeamReport {
            player: self.player,
            claim: (pose.as_deref())
                .filter(|_| !is_down && !self.keeps_goal)
                .and_then(|pose| self.claim(pose, ball.as_deref(), game.phase)),
            ball: (pose.zip(ball)).and_then(|(pose, ball)| SharedBall::new(&pose, &ball, now)),
        }
        .finite();

        let reports = self.mates.values().map(|mate| &mate.report);
        let duty = choice::duty(&own, reports, self.settings.hysteresis);
        let changed = (std::mem::replace(&mut self.duty, duty) != duty).then_some(duty);
        if let Some(claim) = &mut own.claim {
            claim.is_attacking = duty == Duty::Attack;
        }
        (changed, self.best_ball(now), team.send(&own))
    }

    fn claim(&self, pose: &RobotPose, ball: Option<&BallEstimate>, phase: Phase) -> Option<Claim> {
        let target = match phase {
            // The ball is off the field, and only one robot may walk to the kick-off.
            Phase::Ready => Point::default(),
            _ => pose.odometry_to_field * ball?.position,
        };
        let to_ball = target - pose.ground_to_field.position();
        Some(Claim {
            effort: choice::effort(to_ball, self.settings.detour),
            is_attacking: self.duty == Duty::Attack,
        })
    }

    fn forget_the_silent(&mut self, now: Time) {
        let silence = self.settings.silence;
        let is_silent = |_: &u8, mate: &mut Mate| (now - mate.heard_at).as_secs_f32() > silence;
        for (number, _) in self.mates.extract_if(.., is_silent) {
            tracing::warn!("carrying on without player {number}, silent for {silence} s");
        }
    }

    /// Of the mates' balls, the one that is known most exactly.
    fn best_ball(&self, now: Time) -> Option<TeamBall> {
        let (ball, seen_at) = (self.mates.values())
            .filter_map(|mate| (mate.report.ball).map(|ball| (ball, mate.heard_at - ball.age)))
            .filter(|(_, seen_at)| self.is_recent(now - *seen_at))
            .min_by(|a, b| a.0.deviation.total_cmp(&b.0.deviation))?;
        let position = Point::new(ball.x, ball.y, 0.0);
        Some(TeamBall { position, seen_at })
    }

    fn is_recent(&self, age: Duration) -> bool {
        age.as_secs_f32() <= self.settings.ball_memory
    }
}
