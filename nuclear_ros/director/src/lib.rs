//! The Director: behaviour as a tree of tasks that compete for the robot's parts.
//!
//! A *task* is any value that says what is wanted, such as `Walk { speed }`. A *provider* is a
//! reaction that takes [`Provide<Walk>`](Provide), and returns the [`Pack`] of subtasks that it wants
//! in turn. A task type serves one task at a time, so it is a resource, and the Director gives it to
//! the branch with the highest priority. [`Root`] starts a tree.
//!
//! ```
//! use nuclear_ros::director::{Pack, Provide, Providers, Root};
//! use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor};
//!
//! struct Walk { speed: f32 }
//! struct Legs { stride: f32 }
//!
//! #[derive(Message)]
//! struct ServoGoal(f32);
//!
//! struct Motion;
//!
//! impl Reactor for Motion {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         reactions.on(|_: &Self| Root::request(Walk { speed: 0.5 })).startup();
//!         reactions.provide(Self::walk).needs::<Legs>();
//!         reactions.provide(Self::legs);
//!     }
//! }
//!
//! impl Motion {
//!     fn walk(&mut self, walk: Provide<Walk>) -> Pack<(Legs,)> {
//!         Pack::new().task(Legs { stride: walk.speed / 2.0 })
//!     }
//!
//!     fn legs(&mut self, legs: Provide<Legs>) -> ServoGoal {
//!         ServoGoal(legs.stride)
//!     }
//! }
//!
//! let goals = Probe::<ServoGoal>::new();
//! PowerPlant::builder().install(Motion).install(goals.clone()).stepped()?.settle();
//! assert_eq!(goals.take()[0].0, 0.25);
//! # Ok::<(), nuclear_ros::BuildError>(())
//! ```
//!
//! The design is that of Sims and Houliston, *The Director: A Composable Behaviour System with Soft
//! Transitions* (2023). `machine` holds the rules, as a state machine that knows no threads.
//! `runtime` runs it in a plant, and `words` is what providers see.

#![forbid(unsafe_code)]

mod machine;
mod runtime;
mod state;
mod words;

pub use state::{DirectorState, TaskState};
pub use words::*;
