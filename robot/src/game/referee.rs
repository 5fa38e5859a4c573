//! Follows the game from one packet to the next.

use std::time::Duration;

use darwin_field::frame::{Field, Ground};
use darwin_field::{Dimensions, Pose};
use nuclear_ros::{ConfigWords, Configuration, Reactions, Reactor, Time, Trigger, With};

use super::packet::{Ruling, Version};
use super::settings::{GameSettings, WhenSilent};
use super::{GameState, Phase};
use crate::localisation::{Relocate, RobotPose};

/// How often it looks whether the controller has fallen silent.
const WATCH_PERIOD: Duration = Duration::from_millis(500);

/// Emits the [`GameState`] when a [`Ruling`] or the controller's silence changes it, and
/// [`Relocate`] when the rules have had the robot carried.
#[derive(Default)]
pub struct Referee {
    settings: GameSettings,
    field: Dimensions,
    state: GameState,
    /// When the last packet came, unless the controller is silent.
    heard_at: Option<Time>,
    /// Whether the robot was last on the field in the first half.
    played_first_half: Option<bool>,
    penalised_at: Option<Pose<Ground, Field>>,
}

impl Reactor for Referee {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions
            .on(Self::configure)
            .configuration_of::<GameSettings>();
        reactions.on(Self::measure).configuration_of::<Dimensions>();
        reactions.on(Self::obey);
        reactions.on(Self::notice_silence).every(WATCH_PERIOD);
    }
}

impl Referee {
    fn configure(&mut self, settings: Configuration<GameSettings>) {
        self.settings = *settings;
    }

    fn measure(&mut self, field: Configuration<Dimensions>) {
        self.field = *field;
    }

    fn obey(
        &mut self,
        ruling: Trigger<Ruling>,
        now: Time,
        pose: Option<With<RobotPose>>,
    ) -> (Option<Relocate>, Option<GameState>) {
        if self.heard_at.replace(now).is_none() {
            let version = ruling.version as u8;
            tracing::info!("obeying a GameController of version {version}");
        }
        let state = follow(self.state, &ruling);
        if state.penalised && !self.state.penalised {
            let pose = pose.filter(|pose| pose.is_certain);
            self.penalised_at = pose.map(|pose| pose.ground_to_field);
        }
        let new_half = self.start_half(&ruling);
        (new_half.or(self.end_penalty(state)), self.enter(state))
    }

    fn notice_silence(&mut self, now: Time) -> (Option<Relocate>, Option<GameState>) {
        let silence = self.settings.silence;
        let is_long_ago = |heard_at: &mut Time| (now - *heard_at).as_secs_f32() >= silence;
        if self.heard_at.take_if(is_long_ago).is_none() {
            return (None, None);
        }
        let state = match self.settings.when_silent {
            // The rules free the ball after some seconds, whether or not the robot hears of it.
            WhenSilent::Hold => GameState {
                kick_off: None,
                set_play: None,
                lining_up: false,
                ..self.state
            },
            WhenSilent::Play => GameState {
                score: self.state.score,
                ..GameState::default()
            },
        };
        tracing::warn!(
            "the GameController has been silent for {silence} s: the robot {} until it is heard \
             again (see `when_silent` in game.yaml)",
            state.instruction()
        );
        (self.end_penalty(state), self.enter(state))
    }

    /// The teams change ends between halves, which turns the field's frame round.
    fn start_half(&mut self, ruling: &Ruling) -> Option<Relocate> {
        if matches!(ruling.state.phase, Phase::Initial | Phase::Finished) {
            return None;
        }
        let before = self.played_first_half.replace(ruling.is_first_half)?;
        (before != ruling.is_first_half).then(|| {
            self.penalised_at = None;
            Relocate { places: Vec::new() }
        })
    }

    /// The robot may also be where it was: some penalties are served there, and some are undone.
    fn end_penalty(&self, state: GameState) -> Option<Relocate> {
        let places = self.field.re_entries().into_iter().chain(self.penalised_at);
        (self.state.penalised && !state.penalised).then(|| Relocate::to_any_of(places))
    }

    fn enter(&mut self, state: GameState) -> Option<GameState> {
        if std::mem::replace(&mut self.state, state) == state {
            return None;
        }
        let GameState { phase, score, .. } = state;
        let penalised = if state.penalised { ", penalised" } else { "" };
        let (ours, theirs, instruction) = (score.ours, score.theirs, state.instruction());
        tracing::info!("{phase:?} at {ours}:{theirs}{penalised}: the robot {instruction}");
        Some(state)
    }
}

/// When a set play is to be taken, version 12 stops saying whose it is, and runs the clock as for a
/// kick-off. So its side is kept until that clock runs out.
fn follow(before: GameState, ruling: &Ruling) -> GameState {
    let state = ruling.state;
    let is_running = ruling.version == Version::V12
        && ruling.ball_is_reserved
        && state.phase == Phase::Playing
        && state.set_play.is_none();
    match before.set_play {
        Some(side) if is_running => GameState {
            kick_off: None,
            set_play: Some(side),
            ..state
        },
        _ => state,
    }
}
