//! An rcl context with its one node. Bridges share nothing, so many can live in one process.

use std::ffi::{CStr, c_char, c_int};
use std::time::Instant;

use parking_lot::Mutex;
use r2r_rcl::*;

use super::c_string;
use super::handle::Handle;
use super::status::{check, log};
use crate::Error;

/// rcl marks `rcl_init`, `rcl_node_init` and their opposites as unsafe to call at the same time
/// as each other, even on different contexts.
static LIFE_CYCLE: Mutex<()> = Mutex::new(());

pub(super) struct Context {
    context: Handle<rcl_context_t>,
    node: Mutex<Handle<rcl_node_t>>,
    /// When a closing publisher last waited in vain. A frozen reader of many topics would otherwise
    /// delay a shutdown once for each.
    pub(super) gave_up_lingering: Mutex<Option<Instant>>,
}

impl Context {
    pub(super) fn new(namespace: &str, name: &str, arguments: &[&str]) -> Result<Self, Error> {
        // SAFETY: these only return zeroed structs.
        let (context, node) = unsafe {
            (
                rcl_get_zero_initialized_context(),
                rcl_get_zero_initialized_node(),
            )
        };
        // From here `drop` undoes whichever steps succeeded.
        let this = Self {
            context: Handle::new(context),
            node: Mutex::new(Handle::new(node)),
            gave_up_lingering: Mutex::new(None),
        };
        this.init_context(arguments)?;
        this.init_node(&c_string(namespace)?, &c_string(name)?)?;
        Ok(this)
    }

    fn init_context(&self, arguments: &[&str]) -> Result<(), Error> {
        let arguments = arguments.iter().copied().map(c_string);
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let argv: Vec<*const c_char> = arguments.iter().map(|word| word.as_ptr()).collect();
        let argc = c_int::try_from(argv.len()).expect("the bridge passes rcl only a few words");
        // rcl wants null, not an empty list.
        let argv = argv.first().map_or(std::ptr::null(), |_| argv.as_ptr());

        let _alone = LIFE_CYCLE.lock();
        // SAFETY: `argv` is `argc` C strings that outlive the call, the context is zeroed, and
        // rcl copies the options, which are finalised only if they were initialised.
        unsafe {
            let mut options = rcl_get_zero_initialized_init_options();
            let status = rcl_init_options_init(&mut options, rcutils_get_default_allocator());
            check(status, "start rcl")?;
            let started = check(rcl_init(argc, argv, &options, self.as_ptr()), "start rcl");
            log(rcl_init_options_fini(&mut options), "free rcl's options");
            started
        }
    }

    fn init_node(&self, namespace: &CStr, name: &CStr) -> Result<(), Error> {
        let _alone = LIFE_CYCLE.lock();
        // SAFETY: the context is initialised and the node zeroed. rcl copies the names and the
        // options, which own no memory.
        let status = self.with_node(|node| unsafe {
            let mut options = rcl_node_get_default_options();
            // It would publish only rcl's own log, which we do not use.
            options.enable_rosout = false;
            rcl_node_init(
                node,
                name.as_ptr(),
                namespace.as_ptr(),
                self.as_ptr(),
                &options,
            )
        });
        check(status, format_args!("create the node {name:?}"))
    }

    pub(super) fn as_ptr(&self) -> *mut rcl_context_t {
        self.context.as_ptr()
    }

    /// Lends out the node to one thread at a time, as most rcl calls that take it require.
    pub(super) fn with_node<R>(&self, call: impl FnOnce(*mut rcl_node_t) -> R) -> R {
        call(self.node.lock().as_ptr())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let _alone = LIFE_CYCLE.lock();
        // SAFETY: everything made from the node held an `Arc` of `self`, so it has gone. Both
        // `fini` calls accept an object that is still zeroed.
        unsafe {
            log(self.with_node(|node| rcl_node_fini(node)), "close the node");
            if rcl_context_is_valid(self.as_ptr()) {
                log(rcl_shutdown(self.as_ptr()), "stop rcl");
            }
            log(rcl_context_fini(self.as_ptr()), "free rcl's context");
        }
    }
}
