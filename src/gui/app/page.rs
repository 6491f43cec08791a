//! The game's start in a browser, and what only a page sends it.

use std::convert::Infallible;
use std::path::PathBuf;

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use super::build::{Launch, build_app};
use crate::gui::platform::host;
use crate::gui::platform::threads::{Task, Waker};
use crate::gui::shared::exit::ExitError;
use crate::gui::shared::file_dialog::{FileChosen, FilePurpose};
use crate::gui::shared::links::FollowLink;

/// The first few frames have no pictures yet.
const FIRST_SHOWN_FRAME: u32 = 4;

/// Starts the game on the page's canvas.
pub fn run_in_browser() {
    std::panic::set_hook(Box::new(|panic| host::show_crash(&panic.to_string())));

    let mut app = build_app(Launch::default(), ExitError::default());
    let fragment = host::take_fragment();
    if !fragment.is_empty() {
        app.world_mut().write_message(FollowLink(fragment));
    }
    app.add_systems(PreUpdate, open_dropped_file)
        .add_systems(Last, (lift_curtain, tell_of_failure))
        .run();
}

fn lift_curtain(frames: Res<FrameCount>) {
    if frames.0 == FIRST_SHOWN_FRAME {
        host::show_game();
    }
}

fn tell_of_failure(error: Res<ExitError>) {
    if let Some(cause) = error.get() {
        host::show_crash(&cause);
    }
}

fn open_dropped_file(
    mut waiting: Local<Task<Option<PathBuf>>>,
    waker: Res<Waker>,
    mut chosen: MessageWriter<FileChosen>,
) {
    if let Some(Ok(Some(path))) = waiting.poll() {
        chosen.write(FileChosen(FilePurpose::Open, path));
    }
    if !waiting.is_busy() {
        let waker = waker.clone();
        *waiting = Task::start(move |_| {
            let dropped = host::wait_for_drop();
            waker.wake();
            Ok::<_, Infallible>(dropped)
        });
    }
}
