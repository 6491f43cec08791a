//! SIGINT, SIGTERM and SIGHUP.

use std::io::{self, IsTerminal};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use nix::sys::signal::{SigSet, Signal};
use nix::sys::termios::{SetArg, Termios, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::ctrl_c::{CtrlC, Urgency};
use crate::platform::files::abandon_unfinished_files;
use crate::progress::Progress;

struct SignalState {
    /// SIGTERM or SIGHUP, once one has come. Unlike Ctrl-C, it can't be forgotten.
    ending: Option<i32>,
    /// How the terminal was set, while the prompt has it in raw mode.
    terminal_before_prompt: Option<Termios>,
}

fn state() -> MutexGuard<'static, SignalState> {
    static STATE: Mutex<SignalState> = Mutex::new(SignalState {
        ending: None,
        terminal_before_prompt: None,
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Has each signal cancel `progress`. After SIGTERM or SIGHUP, a command that is stuck, say on a
/// full pipe, is ended once `patience` has passed.
pub fn listen(progress: Progress, patience: Duration) -> io::Result<()> {
    let endings = [SIGTERM, SIGHUP].into_iter();
    let heeded = endings.filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new(heeded.chain([SIGINT]))?;

    let listener = move || {
        leave_ctrl_c_to_others();
        let mut ctrl_c = CtrlC::new(progress.clone());
        for signal in signals.forever() {
            if signal != SIGINT {
                begin_ending(signal, &progress, patience);
            } else if ctrl_c.press() == Urgency::Insists {
                die_of(SIGINT);
            }
        }
    };
    std::thread::Builder::new()
        .name("signals".into())
        .spawn(listener)?;
    Ok(())
}

/// `nohup` has a signal ignored, and a handler would undo that.
fn is_ignored(signal: i32) -> bool {
    let Ok(status) = std::fs::read_to_string("/proc/self/status") else {
        // Only Linux tells without `unsafe`. Elsewhere, `nohup` shows by leaving no output on a terminal.
        let has_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
        return signal == SIGHUP && !has_terminal;
    };
    status
        .lines()
        .filter_map(|line| line.strip_prefix("SigIgn:"))
        .filter_map(|mask| u64::from_str_radix(mask.trim(), 16).ok())
        .any(|mask| mask & (1 << (signal - 1)) != 0)
}

fn begin_ending(signal: i32, progress: &Progress, patience: Duration) {
    let mut state = state();
    if state.ending.is_some() {
        return;
    }
    state.ending = Some(signal);
    progress.cancel();

    // No cancellation wakes the prompt, but all was saved before it was shown.
    if let Some(settings) = &state.terminal_before_prompt {
        restore_terminal(settings);
        die_of(signal);
    }
    let countdown = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(patience);
        die_of(signal);
    });
    if countdown.is_err() {
        die_of(signal);
    }
}

fn restore_terminal(settings: &Termios) {
    const STOP_MARKING_PASTES: &[u8] = b"\x1b[?2004l\n";

    // After a hang-up there is no terminal to restore.
    let _ = tcsetattr(io::stdin(), SetArg::TCSANOW, settings);
    let _ = nix::unistd::write(io::stdout(), STOP_MARKING_PASTES);
}

/// Withdraws a cancellation that has been acted on, unless the process has been told to end.
pub fn forget_ctrl_c(progress: &Progress) {
    let state = state();
    if state.ending.is_none() {
        progress.resume();
    }
}

/// For a thread that only waits. The prompt hears of SIGINT only if its own thread is interrupted.
pub fn leave_ctrl_c_to_others() {
    SigSet::from(Signal::SIGINT)
        .thread_block()
        .expect("SIGINT can be blocked");
}

/// Waits at the prompt, with everything saved, so that SIGTERM or SIGHUP may end the process at once.
pub fn at_prompt<T>(read: impl FnOnce() -> T) -> T {
    // Without a terminal's settings the prompt fails too, and says why.
    state().terminal_before_prompt = tcgetattr(io::stdin()).ok();
    die_if_signalled(false);

    let typed = read();
    state().terminal_before_prompt = None;
    typed
}

/// Ends the process as its signal would have, if one has come.
pub fn die_if_signalled(was_interrupted: bool) {
    let ending = state().ending;
    if let Some(signal) = ending {
        die_of(signal);
    }
    if was_interrupted {
        die_of(SIGINT);
    }
}

fn die_of(signal: i32) -> ! {
    abandon_unfinished_files();
    // The first process of a container can't be killed by its own signal.
    if std::process::id() != 1 {
        // If this fails, the status below says the same to a shell.
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}
