//! What providers take, return and are bound with.

mod conditions;
mod pack;
mod provide;
mod provider;
mod role;
mod root;
mod run_reason;
mod task;
mod uses;

pub(crate) use conditions::Conditions;
pub use conditions::Is;
pub use pack::Pack;
pub use provide::{Provide, Start, Stop};
pub use provider::{Provider, Providers};
pub use root::Root;
pub use run_reason::RunReason;
pub use task::Task;
pub use uses::{RunState, Uses};
