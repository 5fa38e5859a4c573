use nuclear_ros::extend::{Cause, Declaration, Input, Precondition, TriggerHandle, Verdict};
use nuclear_ros::graph::Node;
use nuclear_ros::{Binding, BuildError, Clock, DropReason, PowerPlant, Reactions, Reactor, Time};
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone, Default)]
struct Button {
    listener: Arc<Mutex<Option<TriggerHandle>>>,
}

impl Button {
    /// What the driver calls when the button is let go.
    fn report(&self, held: Duration) {
        let listener = self.listener.lock().unwrap().clone();
        if let Some(reaction) = listener {
            reaction.fire_with(Press { held });
        }
    }

    fn connect(&self, listener: Option<TriggerHandle>) {
        *self.listener.lock().unwrap() = listener;
    }
}

struct Press {
    held: Duration,
}

impl Input for Press {
    type State = ();

    fn bind(_: &mut Declaration) {}

    fn fetch((): &(), cause: &mut Cause) -> Result<Self, DropReason> {
        cause.take().ok_or(DropReason::Missing("Press"))
    }
}

struct Debounce {
    clock: Clock,
    gap: Duration,
    last: Mutex<Option<Time>>,
}

impl Precondition for Debounce {
    fn admit(&self, cause: &mut Cause) -> Verdict {
        if cause.data::<Press>().is_none() {
            return Verdict::Admit;
        }
        let now = self.clock.timer_time();
        match self.last.lock().unwrap().replace(now) {
            Some(last) if now - last < self.gap => Verdict::Drop(DropReason::Refused("bounce")),
            _ => Verdict::Admit,
        }
    }
}

trait OnPress {
    fn on_press(self, button: &Button, gap: Duration) -> Self;
}

impl OnPress for Binding<'_> {
    fn on_press(self, button: &Button, gap: Duration) -> Self {
        self.declare(|declaration| {
            let trigger = declaration.trigger_handle(Node::new("device", "button"));
            let (starting, ending) = (button.clone(), button.clone());
            declaration.on_start(move || starting.connect(Some(trigger)));
            declaration.on_unbind(move || ending.connect(None));

            let clock = declaration.plant().clock().clone();
            let last = Mutex::default();
            declaration.precondition(Debounce { clock, gap, last });
        })
    }
}

struct Panel {
    button: Button,
}

impl Reactor for Panel {
    fn install(&mut self, reactions: &mut Reactions<Self>) {
        let gap = Duration::from_millis(20);
        let binding = reactions.on(Self::pressed);
        binding.on_press(&self.button, gap).single();
    }
}

impl Panel {
    fn pressed(&self, press: Press) {
        println!("held for {:?}", press.held);
    }
}

fn main() -> Result<(), BuildError> {
    let button = Button::default();
    let panel = Panel {
        button: button.clone(),
    };
    let mut plant = PowerPlant::builder().install(panel).stepped()?;

    for (held, pause) in [(120, 3), (1, 2), (1, 2000), (900, 0)] {
        button.report(Duration::from_millis(held));
        plant.advance(Duration::from_millis(pause));
    }
    for reaction in plant.handle().statistics() {
        for (reason, count) in &reaction.drops {
            println!("{} dropped {count}: {reason}", reaction.name);
        }
    }
    Ok(())
}
