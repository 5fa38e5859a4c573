//! Calls a reaction on the arguments of a capture.

use super::read::Contents;
use super::{Restore, Saved};
use crate::Error;
use nuclear_ros_core::extend::short_type_name;
use nuclear_ros_core::{Message, Probe};
use std::any::{Any, type_name};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A file that [`CrashCapture`](super::CrashCapture) wrote.
pub struct Capture {
    path: PathBuf,
    pub(super) contents: Contents,
    /// One `Probe` for each type that has been emitted or asked for.
    probes: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl Capture {
    /// Reads the whole file.
    ///
    /// # Errors
    /// If it is missing, damaged, no capture, or of a later format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let contents = Contents::read(path);
        Ok(Self {
            path: path.to_owned(),
            contents: contents.map_err(|cause| Error::new("open the capture", path, cause))?,
            probes: Mutex::default(),
        })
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
    ///
    /// # Errors
    /// If what was saved does not fit the function's parameters.
    pub fn rerun<R, Signature, F: Rerun<R, Signature>>(
        &self,
        reactor: &mut R,
        reaction: F,
    ) -> Result<F::Output, Error> {
        let (manifest, parameters) = (&self.contents.manifest, F::parameters(Sealed));
        let mismatch = |cause| {
            let (saved, wanted) = (
                manifest.signature(),
                short_type_name(&parameters.join(", ")),
            );
            let cause = format_args!("{saved} does not fit fn({wanted}): {cause}");
            Error::new("rerun", &self.path, cause)
        };
        let (saved, wanted) = (manifest.parameters.len(), parameters.len());
        if saved != wanted {
            return Err(mismatch(format!(
                "its count of parameters was {saved}, and is now {wanted}"
            )));
        }
        reaction.call(reactor, self, Sealed).map_err(mismatch)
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
/// It cannot be implemented elsewhere.
#[diagnostic::on_unimplemented(
    message = "this function cannot be run on a capture",
    note = "it must take `&{R}` or `&mut {R}`, and then at most 12 parameters that implement `Restore`",
    note = "for any other parameter, pass a closure that takes `()` in its place and calls the reaction"
)]
pub trait Rerun<R, Signature> {
    /// What it returns.
    type Output;

    #[doc(hidden)]
    fn parameters(_: Sealed) -> Vec<&'static str>;

    #[doc(hidden)]
    fn call(self, reactor: &mut R, capture: &Capture, _: Sealed) -> Result<Self::Output, String>;
}

/// No other crate can name it, so none can implement or call the methods that take it.
#[allow(unreachable_pub)]
pub struct Sealed;

/// Implements `Rerun` for each prefix of the list, and for both receivers.
macro_rules! rerun {
    (@for $receiver:ty, $reactor:ty; $($input:ident $index:tt)*) => {
        #[allow(unused_variables)]
        impl<F, R, O, $($input: Restore),*> Rerun<R, ($receiver, $($input),*)> for F
        where
            F: FnOnce($reactor, $($input),*) -> O,
        {
            type Output = O;

            fn parameters(_: Sealed) -> Vec<&'static str> {
                vec![$(type_name::<$input>()),*]
            }

            fn call(self, reactor: &mut R, capture: &Capture, _: Sealed) -> Result<O, String> {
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
