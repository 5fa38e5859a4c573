//! Reactors, and how they bind their reactions.

mod binder;
mod binding;
mod reactions;

pub use binder::Binder;
pub use binding::Binding;
pub(crate) use reactions::Batch;
pub use reactions::Reactions;

use crate::Source;
use crate::extend::ReactorId;
use crate::scheduler::ReactorSlot;
use std::sync::Arc;

/// A module of the robot: some state, and the reactions that work on it.
///
/// A reaction is a method. Its signature says what it reads and what it emits, and the line that
/// binds it says when and how it runs.
///
/// ```
/// use nuclear_ros::{Message, Priority, Reactions, Reactor, Trigger, With};
///
/// # #[derive(Message)] struct Image;
/// # #[derive(Message)] struct Sensors;
/// # #[derive(Message)] struct Ball;
/// struct BallDetector {
///     frames: u64,
/// }
///
/// impl Reactor for BallDetector {
///     fn install(&mut self, reactions: &mut Reactions<Self>) {
///         reactions.on(Self::detect).single().priority(Priority::Low);
///     }
/// }
///
/// impl BallDetector {
///     fn detect(&mut self, image: Trigger<Image>, sensors: With<Sensors>) -> Option<Ball> {
///         self.frames += 1;
///         None
///     }
/// }
/// ```
///
/// A reactor needs no locks. A `&mut self` reaction runs alone, and `&self` reactions run in
/// parallel, so their outputs may change order. A waiting `&mut self` task holds back later tasks
/// of its reactor that are no more urgent.
///
/// Reactors are installed in the order given, and dropped in the reverse.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a reactor",
    note = "implement `Reactor` for it, and bind its reactions in `install`"
)]
pub trait Reactor: Sized + Send + 'static {
    /// Binds the reactions. Called once, when the plant is built.
    fn install(&mut self, reactions: &mut Reactions<Self>);
}

/// An installed reactor, apart from its state.
pub(crate) struct Instance {
    pub(crate) id: ReactorId,
    /// As in `Camera`, `left/Camera`, or `Camera#2` for a second one.
    pub(crate) name: Arc<str>,
    pub(crate) source: Source,
    pub(crate) slot: Arc<ReactorSlot>,
}
