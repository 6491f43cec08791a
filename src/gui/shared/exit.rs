//! Leaving. Nothing here saves: whatever holds unwritten work writes it as it is dropped, since the
//! world's end is all that the close button, a signal, Cmd-Q, a lost GPU and a panic have in common.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use crate::gui::pace::Pace;
use crate::gui::platform::threads::{Ticker, Waker};
use crate::progress::Progress;

pub fn plugin(app: &mut App) {
    app.init_resource::<Interrupt>()
        .init_resource::<ExitError>()
        .init_resource::<Waker>()
        .add_systems(First, wake_on_interrupt.run_if(run_once))
        .add_systems(Last, exit_on_interrupt.in_set(ExitSystems));
}

const SIGNAL_POLL_WAIT: Duration = Duration::from_millis(100);

/// Cancelled by SIGINT, SIGTERM or SIGHUP.
#[derive(Resource, Default)]
pub struct Interrupt(pub Progress);

/// The first thing to go wrong too late for a notice. It outlives the app, to be reported in the terminal.
#[derive(Resource, Clone, Default)]
pub struct ExitError(Arc<OnceLock<String>>);

impl ExitError {
    pub fn set(&self, error: impl ToString) {
        self.0.get_or_init(|| error.to_string());
    }

    pub fn get(&self) -> Option<String> {
        self.0.get().cloned()
    }
}

fn wake_on_interrupt(
    interrupt: Res<Interrupt>,
    waker: Res<Waker>,
    mut ticker: Local<Option<Ticker>>,
) {
    let interrupt = interrupt.0.clone();
    let waker = waker.clone();
    *ticker = Some(Ticker::start(SIGNAL_POLL_WAIT, move || {
        if interrupt.is_cancelled() {
            waker.wake();
        }
    }));
}

/// It waits one frame, in which keys pressed just before the signal are played.
fn exit_on_interrupt(
    interrupt: Res<Interrupt>,
    mut has_waited: Local<bool>,
    mut pace: ResMut<Pace>,
    mut exit: MessageWriter<AppExit>,
) {
    if !interrupt.0.is_cancelled() {
        return;
    }
    if *has_waited {
        exit.write(AppExit::Success);
    }
    *has_waited = true;
    pace.at_once();
}
