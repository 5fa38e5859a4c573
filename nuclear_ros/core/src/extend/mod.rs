//! The hooks that words are made of: the built-in ones, and yours.
//!
//! | To add | Implement or call |
//! |---|---|
//! | a parameter | [`Input`] |
//! | a return type | [`Output`] |
//! | a word on the binding line | [`Binding::declare`](crate::Binding::declare), from an extension trait |
//! | a condition for running | [`Precondition`] |
//! | a reason to run | [`Declaration::trigger_handle`] |
//! | something after each task | [`Declaration::on_end`] |
//! | a message that is made only if it is read | [`Declaration::deferral`] |

mod any_message;
mod argument;
mod cause;
mod commit;
mod declaration;
mod deferral;
mod history;
mod hooks;
mod input;
mod outbox;
mod output;
mod sequel;
mod trigger_handle;

pub use crate::names::short_type_name;
pub use crate::plant::Tap;
pub use crate::reaction::{Callback, Inputs};
pub use any_message::AnyMessage;
pub(crate) use any_message::{Shared, typed};
pub(crate) use argument::Kept;
pub use argument::{Argument, Value};
pub use cause::{Cause, MessageType, ReactorId};
pub(crate) use cause::{Memo, Sender};
pub(crate) use commit::{Committed, Draft};
pub use declaration::{Declaration, Stage};
pub use deferral::Deferral;
pub use history::{History, Retained, RetainedMessage};
pub(crate) use hooks::Hooks;
pub use hooks::{Outcome, Precondition, Verdict};
pub use input::Input;
pub use outbox::Outbox;
pub use output::{Outlet, Output};
pub use sequel::Sequel;
pub use trigger_handle::TriggerHandle;
