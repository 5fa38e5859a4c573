//! `max_futures` and `on_runtime`: how a reaction's futures run.

use crate::quota::Quota;
use crate::runtime::OwnRuntime;
use nuclear_ros_core::Binding;
use nuclear_ros_core::extend::Declaration;
use std::sync::{Arc, OnceLock};
use tokio::runtime::Handle;

/// How many futures of one reaction may be in flight, unless it says otherwise.
const DEFAULT_LIMIT: usize = 1024;

/// The words for a reaction that returns an [`Async`](crate::Async).
pub trait TokioWords: crate::sealed::Sealed {
    /// Lets at most `futures` of the reaction be in flight. A newcomer is then dropped unpolled,
    /// and counted. The default is 1,024.
    ///
    /// `single` and `buffer` do not do this: they count tasks, which end when the future is returned.
    fn max_futures(self, futures: usize) -> Self;

    /// Runs the reaction's futures on your runtime. Otherwise they run on the plant's own, which
    /// has one thread.
    fn on_runtime(self, runtime: Handle) -> Self;
}

impl TokioWords for Binding<'_> {
    fn max_futures(self, futures: usize) -> Self {
        self.declare(|declaration| {
            if futures == 0 {
                declaration.refuse("it must allow at least one future");
            }
            Choices::for_word(declaration, "max_futures").limit = Some(futures);
        })
    }

    fn on_runtime(self, runtime: Handle) -> Self {
        self.declare(|it| Choices::for_word(it, "on_runtime").runtime = Some(runtime))
    }
}

/// How one reaction's futures run.
pub(crate) struct Settings {
    pub(crate) runtime: Handle,
    pub(crate) quota: Arc<Quota>,
}

/// What the words of one binding have said.
#[derive(Default)]
struct Choices {
    runtime: Option<Handle>,
    limit: Option<usize>,
    /// There if the reaction returns a future.
    settings: Option<Arc<OnceLock<Settings>>>,
}

impl Choices {
    fn for_word<'a>(declaration: &'a mut Declaration, word: &str) -> &'a mut Self {
        if declaration.shared::<Self>().settings.is_none() {
            declaration.refuse(format_args!("it has `{word}`, but returns no `Async`"));
        }
        declaration.shared()
    }
}

impl Settings {
    /// The reaction's settings, which are there once all its words have been applied.
    pub(crate) fn of(declaration: &mut Declaration) -> Arc<OnceLock<Self>> {
        let choices = declaration.shared::<Choices>();
        let settings = choices.settings.get_or_insert_default().clone();
        let chosen = settings.clone();
        declaration.finally(move |declaration| match Self::choose(declaration) {
            Ok(settings) => _ = chosen.set(settings),
            Err(cause) => declaration.refuse(cause),
        });
        settings
    }

    fn choose(declaration: &mut Declaration) -> Result<Self, String> {
        let own = declaration.plant().service::<OwnRuntime>();
        let choices = declaration.shared::<Choices>();
        let runtime = choices.runtime.clone().map_or_else(|| own.handle(), Ok);
        Ok(Self {
            runtime: runtime.map_err(|error| format!("cannot start tokio: {error}"))?,
            quota: Quota::new(choices.limit.unwrap_or(DEFAULT_LIMIT), declaration.name()),
        })
    }
}
