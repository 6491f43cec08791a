//! Where there are no signals but Ctrl-C, which ends in a status of 130.

use std::io;
use std::time::Duration;

use super::ctrl_c::{CtrlC, Urgency};
use crate::platform::files::abandon_unfinished_files;
use crate::progress::Progress;

pub fn listen(progress: Progress, _patience: Duration) -> io::Result<()> {
    let mut ctrl_c = CtrlC::new(progress);
    let handler = move || {
        if ctrl_c.press() == Urgency::Insists {
            abandon_unfinished_files();
            std::process::exit(130);
        }
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

pub fn forget_ctrl_c(progress: &Progress) {
    progress.resume();
}

pub fn leave_ctrl_c_to_others() {}

pub fn at_prompt<T>(read: impl FnOnce() -> T) -> T {
    read()
}

pub fn die_if_signalled(_was_interrupted: bool) {}
