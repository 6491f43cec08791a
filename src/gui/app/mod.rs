//! Gives the interface Bevy's window and renderer.

mod build;
mod diagnosis;
#[cfg(target_family = "wasm")]
pub mod page;
mod screenshot;
mod sprites;
mod window;

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

pub use self::build::Launch;
use self::build::build_app;
use super::platform::host;
use super::shared::data_folder::DataFolder;
use super::shared::exit::ExitError;

pub enum WindowError {
    /// Why, and how to mend it.
    NoWindow(String),
    Other(String),
}

/// The files that the window reads whatever it is launched on.
pub fn own_files() -> Vec<PathBuf> {
    let folder = DataFolder {
        path: host::data_folder(),
        may_write: false,
    };
    folder.files().collect()
}

/// Bevy panics where it can't open a window, so its start is guarded and the panic made a message.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    // Once a frame has run, a panic is a bug and not a missing display.
    let has_started = Arc::new(AtomicBool::new(false));
    let early_panic = hide_panics_until(has_started.clone());
    let exit_error = ExitError::default();

    let exit = std::panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = build_app(launch, exit_error.clone());
        let has_started = has_started.clone();
        app.add_systems(Update, move || has_started.store(true, Relaxed))
            .run()
    }));
    // From here on, panics are printed whatever happened.
    let had_started = has_started.swap(true, Relaxed);

    match (exit, exit_error.get()) {
        (Ok(AppExit::Success), None) => Ok(()),
        (Ok(AppExit::Success), Some(error)) => Err(WindowError::Other(error)),
        (_, error) if had_started => {
            let error = error.unwrap_or_else(|| "the window stopped unexpectedly".into());
            Err(WindowError::Other(error))
        }
        _ => {
            let panic = early_panic.get().map_or("", String::as_str);
            let advice = diagnosis::diagnose(panic, std::env::consts::OS);
            Err(WindowError::NoWindow(advice))
        }
    }
}

/// Returns where the first hidden panic's message will be.
fn hide_panics_until(has_started: Arc<AtomicBool>) -> Arc<OnceLock<String>> {
    let message = Arc::new(OnceLock::new());
    let hook_message = message.clone();
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if has_started.load(Relaxed) {
            usual_hook(panic);
        } else if let Some(text) = panic.payload_as_str() {
            hook_message.get_or_init(|| text.to_owned());
        }
    }));
    message
}
