//! Being asked to stop: by Ctrl-C, or by the system.
//!
//! A signal cancels the command's [`Progress`](crate::Progress). The command reports and saves what
//! it has, and the process then dies of that signal, so that a shell's loop stops too.

mod ctrl_c;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "other.rs")]
mod system;

pub(super) use system::{
    at_prompt, die_if_signalled, forget_ctrl_c, leave_ctrl_c_to_others, listen,
};
