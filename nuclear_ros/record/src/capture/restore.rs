//! Makes each built-in word again from what it saved.

use super::Saved;
use nuclear_ros_config::Configuration;
use nuclear_ros_core::extend::short_type_name;
use nuclear_ros_core::{BoxError, BySource, Emit, Interpolated, Last, MaxAge, Message, Nearest};
use nuclear_ros_core::{Source, StopSignal, Store, Time, Trigger, With};
use serde::de::DeserializeOwned;

/// A parameter that can be made again from its [values](nuclear_ros_core::extend::Input::values).
#[diagnostic::on_unimplemented(
    message = "a parameter of type `{Self}` cannot be made from a capture",
    note = "implement `Restore` for a word of your own",
    note = "or pass a closure that takes `()` in its place, and calls the reaction with one of yours"
)]
pub trait Restore: Sized {
    /// Takes all the values that the parameter gave, in the same order.
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError>;
}

/// Stands for any parameter, and ignores what it saved.
impl Restore for () {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        saved.discard();
        Ok(())
    }
}

impl<T: Message> Restore for Trigger<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        saved.message().map(Self::new)
    }
}

impl<T: Message> Restore for With<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        saved.message().map(Self::new)
    }
}

impl<I: Restore> Restore for Option<I> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        (!saved.absent()).then(|| I::restore(saved)).transpose()
    }
}

impl<const N: usize, W: Restore> Restore for Last<N, W> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        let mut window = vec![W::restore(saved)?];
        while window.len() < N && !saved.is_empty() {
            window.push(W::restore(saved)?);
        }
        Ok(Self::new(window))
    }
}

impl<T: Message, const HISTORY: usize> Restore for Nearest<T, HISTORY> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        Ok(Self::new(saved.message()?).with_gap(saved.duration()?))
    }
}

impl<T: Message, const HISTORY: usize> Restore for Interpolated<T, HISTORY> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        Ok(Self::new(saved.message()?).with_gap(saved.duration()?))
    }
}

impl<const MILLISECONDS: u64, I: Restore> Restore for MaxAge<MILLISECONDS, I> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        I::restore(saved).map(Self::new)
    }
}

impl<T: Message> Restore for BySource<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        let mut messages = Vec::new();
        while !saved.is_empty() {
            messages.push((saved.source()?, saved.message()?));
        }
        Ok(Self::new(messages))
    }
}

/// It holds what was newest when the task started.
impl<T: Message> Restore for Store<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        let newest = (!saved.is_empty()).then(|| saved.message());
        newest.transpose().map(Self::new)
    }
}

impl<T: DeserializeOwned> Restore for Configuration<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        let yaml = saved.encoded(&short_type_name(std::any::type_name::<T>()))?;
        Ok(str::from_utf8(yaml.bytes())?.parse()?)
    }
}

impl Restore for Source {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        saved.source()
    }
}

impl Restore for Time {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        saved.time()
    }
}

impl<T: Message> Restore for Emit<T> {
    fn restore(saved: &mut Saved<'_>) -> Result<Self, BoxError> {
        Ok(saved.emitter())
    }
}

/// It is never raised.
impl Restore for StopSignal {
    fn restore(_: &mut Saved<'_>) -> Result<Self, BoxError> {
        Ok(Self::default())
    }
}
