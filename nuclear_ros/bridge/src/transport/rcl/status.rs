//! rcl's return codes, as errors.

use std::fmt::Display;

use r2r_rcl::{RCL_RET_OK, rcl_ret_t, rcutils_get_error_string, rcutils_reset_error};

use crate::Error;

/// Whether a call returned `code`, which the bindings give another integer type.
pub(super) fn is(status: rcl_ret_t, code: u32) -> bool {
    u32::try_from(status) == Ok(code)
}

/// Turns a failure into "cannot `action`: cause". Call it on the thread that failed, before the
/// next rcl call: the cause is thread-local.
pub(super) fn check(status: rcl_ret_t, action: impl Display) -> Result<(), Error> {
    if is(status, RCL_RET_OK) {
        return Ok(());
    }
    // SAFETY: both touch only this thread's error state, and the first returns a copy of it.
    let message = unsafe {
        let message = rcutils_get_error_string().str_;
        rcutils_reset_error();
        message
    };
    let bytes = message.map(|character| character.to_ne_bytes()[0]);
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    Err(Error::Transport {
        action: action.to_string(),
        cause: format!("{} (rcl error {status})", String::from_utf8_lossy(text)),
    })
}

/// Logs a failure that has no caller to return to.
pub(super) fn log(status: rcl_ret_t, action: impl Display) {
    if let Err(error) = check(status, action) {
        tracing::warn!("{error}");
    }
}
