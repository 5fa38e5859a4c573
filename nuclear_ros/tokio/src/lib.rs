//! Lets a reaction hand a future to tokio. Use it as `nuclear_ros::tokio`, with the feature `tokio`.
//!
//! The reaction returns an [`Async`], and is then over: its reactor and its worker are free. What
//! the future gives is emitted as if the reaction had returned it.
//!
//! ```
//! use nuclear_ros::tokio::{Async, SettleFutures};
//! use nuclear_ros::{Message, PowerPlant, Probe, Reactions, Reactor, Trigger};
//! use std::time::Duration;
//!
//! #[derive(Message)]
//! struct Question(String);
//!
//! #[derive(Message)]
//! struct Answer(usize);
//!
//! # async fn ask_server(question: &str) -> std::io::Result<usize> { Ok(question.len()) }
//! struct Oracle;
//!
//! impl Reactor for Oracle {
//!     fn install(&mut self, reactions: &mut Reactions<Self>) {
//!         reactions.on(Self::ask);
//!     }
//! }
//!
//! impl Oracle {
//!     fn ask(&self, question: Trigger<Question>) -> Async<std::io::Result<Answer>> {
//!         Async::new(async move { ask_server(&question.0).await.map(Answer) })
//!     }
//! }
//!
//! let answers = Probe::<Answer>::new();
//! let builder = PowerPlant::builder().install(Oracle).install(answers.clone());
//! let questions = builder.emitter();
//! let mut plant = builder.stepped()?;
//! questions.send(Question("why".into()));
//! assert!(plant.settle_futures(Duration::from_secs(10)));
//! assert_eq!(answers.take()[0].0, 3);
//! # Ok::<(), nuclear_ros::BuildError>(())
//! ```

#![forbid(unsafe_code)]

mod flights;
mod output;
mod quota;
mod runtime;
mod words;

pub use flights::SettleFutures;
pub use output::Async;
pub use words::TokioWords;

/// Lets the extension traits grow.
mod sealed {
    pub trait Sealed {}

    impl Sealed for nuclear_ros_core::Binding<'_> {}
    impl Sealed for nuclear_ros_core::SteppedPlant {}
}
