//! The buttons on the robot's back.

use nuclear_ros::{Last, Message, Reactions, Reactor, Trigger};

use super::{Buttons, POOL, Readings};

/// A button has gone down, and stayed down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Message)]
pub enum Pressed {
    /// The left one.
    Mode,
    /// The middle one.
    Start,
}

/// The readings that must agree before a button counts as up or down.
const STEADY: usize = 5;

/// Turns the buttons' bouncing contacts into one [`Pressed`] for each press.
#[derive(Debug, Default)]
pub struct Debouncer {
    down: Buttons,
}

impl Reactor for Debouncer {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        reactions.on(Self::debounce).pool(POOL);
    }
}

impl Debouncer {
    fn debounce(
        &mut self,
        readings: Last<STEADY, Trigger<Readings>>,
    ) -> (Option<Pressed>, Option<Pressed>) {
        let goes_down = |down: &mut bool, button: fn(Buttons) -> bool| {
            let changed = readings.is_full()
                && (readings.iter()).all(|readings| readings.buttons.map(button) == Some(!*down));
            *down ^= changed;
            changed && *down
        };
        (
            goes_down(&mut self.down.mode, |buttons| buttons.mode).then_some(Pressed::Mode),
            goes_down(&mut self.down.start, |buttons| buttons.start).then_some(Pressed::Start),
        )
    }
}
