//! Gives the interface Bevy's window and renderer.

mod diagnosis;
mod screenshot;
mod sprites;
mod window;

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;

use super::interface;
use super::platform::files;
use super::shared::data_folder::DataFolder;
use super::shared::exit::{ExitError, Interrupt};
use super::shared::navigation::StartFight;
use super::shared::opening::OpenWar;
use super::shared::runs::OfferExpedition;
use super::shared::writing::FileWriter;
use crate::output::Output;
use crate::progress::Progress;

pub struct Launch {
    pub fight: Option<StartFight>,
    pub expedition: Option<OfferExpedition>,
    pub war: Option<OpenWar>,
    /// What was read to make the fight, and so must not be written over.
    pub files_read: Vec<PathBuf>,
    pub screenshot: Option<Output>,
    /// Cancelling it closes the window.
    pub interrupt: Progress,
}

pub enum WindowError {
    /// Why, and how to mend it.
    NoWindow(String),
    Other(String),
}

/// The files that the window reads whatever it is launched on.
pub fn own_files() -> Vec<PathBuf> {
    let folder = DataFolder {
        path: files::data_folder(),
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
        build_app(launch, has_started.clone(), exit_error.clone()).run()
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

fn build_app(launch: Launch, has_started: Arc<AtomicBool>, exit_error: ExitError) -> App {
    let is_interactive = launch.screenshot.is_none();
    let folder = DataFolder {
        path: files::data_folder(),
        may_write: is_interactive,
    };

    let mut app = App::new();
    app.insert_resource(folder)
        .insert_resource(Interrupt(launch.interrupt))
        .insert_resource(exit_error)
        .add_plugins((
            window::plugin,
            interface::plugin,
            sprites::plugin,
            screenshot::plugin,
        ))
        .add_systems(Update, move || has_started.store(true, Relaxed));
    #[cfg(has_sound)]
    if is_interactive {
        app.add_plugins(super::sound::output::plugin);
    }

    let world = app.world_mut();
    let mut writer = world.resource_mut::<FileWriter>();
    writer.protect(launch.files_read);
    world.write_message_batch(launch.fight);
    world.write_message_batch(launch.expedition);
    world.write_message_batch(launch.war);
    if let Some(output) = launch.screenshot {
        world.insert_resource(screenshot::ScreenshotFile(output));
    }
    app
}
