//! Calls a reaction on the arguments of a capture.

use super::format::without_paths;
use super::read::Contents;
use super::{CaptureError, Restore, Saved};
use nuclear_ros_core::{Message, Probe};
use std::any::{Any, type_name};
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

/// A file that [`CrashCapture`](super::CrashCapture) wrote.
pub struct Capture {
    pub(super) contents: Contents,
    /// One `Probe` for each type that has been emitted or asked for.
    probes: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl Capture {
    /// Reads the whole file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, CaptureError> {
        let path = path.as_ref();
        let contents = Contents::read(path).map_err(|cause| CaptureError::Open {
            path: path.to_owned(),
            cause: cause.to_string(),
        })?;
        let probes = Mutex::default();
        Ok(Self { contents, probes })
    }

    /// The reaction that failed, as in `BallDetector::detect`.
    pub fn reaction(&self) -> &str {
        &self.contents.manifest.reaction
    }

    /// The message of its panic or error.
    pub fn cause(&self) -> &str {
        &self.contents.manifest.cause
    }

    /// Calls `reaction` on this thread with the saved arguments, and returns its result. A panic is
    /// not caught, so a test fails and a debugger stops where the robot did.
    ///
    /// The reactor's own state is not in a capture: set `reactor` up as the failure needs it.
    pub fn rerun<R, Signature, F: Rerun<R, Signature>>(
        &self,
        reactor: &mut R,
        reaction: F,
    ) -> Result<F::Output, CaptureError> {
        let mismatch = |cause| CaptureError::Mismatch {
            saved: self.contents.manifest.signature(),
            wanted: without_paths(&F::parameters().join(", ")),
            cause,
        };
        let (saved, wanted) = (
            self.contents.manifest.parameters.len(),
            F::parameters().len(),
        );
        if saved != wanted {
            return Err(mismatch(format!(
                "its count of parameters was {saved}, and is now {wanted}"
            )));
        }
        reaction.call(reactor, self).map_err(mismatch)
    }

    /// Removes and returns what has been sent through `Emit<T>` parameters, oldest first.
    pub fn emitted<T: Message>(&self) -> Vec<Arc<T>> {
        self.probe().take()
    }

    pub(super) fn probe<T: Message>(&self) -> Probe<T> {
        let mut probes = self.probes.lock().unwrap_or_else(PoisonError::into_inner);
        let known = probes.iter().find_map(|probe| probe.downcast_ref());
        known.cloned().unwrap_or_else(|| {
            let probe = Probe::new();
            probes.push(Box::new(probe.clone()));
            probe
        })
    }

    fn argument<I: Restore>(&self, index: usize) -> Result<I, String> {
        let mut saved = Saved::new(self, &self.contents.manifest.parameters[index].values);
        let argument = I::restore(&mut saved).and_then(|it| saved.finish().map(|()| it));
        argument.map_err(|cause| format!("parameter {}: {cause}", index + 1))
    }
}

impl fmt::Debug for Capture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signature = self.contents.manifest.signature();
        f.debug_tuple("Capture").field(&signature).finish()
    }
}

/// A function that takes the reactor `R` by reference, and then parameters that are [`Restore`].
#[diagnostic::on_unimplemented(
    message = "this function cannot be run on a capture",
    note = "it must take `&{R}` or `&mut {R}`, and then at most 12 parameters that implement `Restore`",
    note = "for any other parameter, pass a closure that takes `()` in its place and calls the reaction"
)]
pub trait Rerun<R, Signature> {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn parameters() -> Vec<&'static str>;

    #[doc(hidden)]
    fn call(self, reactor: &mut R, capture: &Capture) -> Result<Self::Output, String>;
}

/// Implements `Rerun` for each prefix of the list, and for both receivers.
macro_rules! rerun {
    (@for $receiver:ty, $reactor:ty; $($input:ident $index:tt)*) => {
        #[allow(unused_variables)]
        impl<F, R, O, $($input: Restore),*> Rerun<R, ($receiver, $($input),*)> for F
        where
            F: FnOnce($reactor, $($input),*) -> O,
        {
            type Output = O;

            fn parameters() -> Vec<&'static str> {
                vec![$(type_name::<$input>()),*]
            }

            fn call(self, reactor: &mut R, capture: &Capture) -> Result<O, String> {
                Ok(self(reactor, $(capture.argument::<$input>($index)?),*))
            }
        }
    };
    ([$($done:tt)*] $($rest:tt)*) => {
        rerun!(@for &'static (), &R; $($done)*);
        rerun!(@for &'static mut (), &mut R; $($done)*);
        rerun!(@next [$($done)*] $($rest)*);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        rerun!([$($done)* $next $index] $($rest)*);
    };
}

rerun!([] I0 0 I1 1 I2 2 I3 3 I4 4 I5 5 I6 6 I7 7 I8 8 I9 9 I10 10 I11 11);
