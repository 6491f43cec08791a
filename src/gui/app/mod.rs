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
use super::shared::runs::OfferExpedition;
use super::shared::writing::FileWriter;
use crate::output::Output;
use crate::progress::Progress;

pub struct Launch {
    pub fight: Option<StartFight>,
    pub expedition: Option<OfferExpedition>,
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
    DataFolder {
        path: files::data_folder(),
        may_write: false,
    }
    .files()
    .collect()
}

fn app(launch: Launch, has_started: Arc<AtomicBool>, exit_error: ExitError) -> App {
    let mut app = App::new();
    app.insert_resource(DataFolder {
        path: files::data_folder(),
        may_write: launch.screenshot.is_none(),
    })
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
    if launch.screenshot.is_none() {
        app.add_plugins(super::sound::output::plugin);
    }
    let world = app.world_mut();
    world
        .resource_mut::<FileWriter>()
        .protect(launch.files_read);
    world.write_message_batch(launch.fight);
    world.write_message_batch(launch.expedition);
    if let Some(output) = launch.screenshot {
        world.insert_resource(screenshot::ScreenshotFile(output));
    }
    app
}

/// Bevy panics where it can't open a window, so its start is guarded and the panic made a message.
pub fn run(launch: Launch) -> Result<(), WindowError> {
    // Once a frame has run, a panic is a bug and not a missing display.
    let (has_started, exit_error) = (Arc::new(AtomicBool::new(false)), ExitError::default());
    let (cause, usual_hook) = (Arc::new(OnceLock::new()), std::panic::take_hook());
    let (hook_started, hook_cause) = (has_started.clone(), cause.clone());
    std::panic::set_hook(Box::new(move |panic| {
        if hook_started.load(Relaxed) {
            usual_hook(panic);
        } else {
            hook_cause.get_or_init(|| panic.payload_as_str().unwrap_or_default().to_owned());
        }
    }));
    let exit = std::panic::catch_unwind(AssertUnwindSafe(|| {
        app(launch, has_started.clone(), exit_error.clone()).run()
    }));
    match (exit, has_started.swap(true, Relaxed)) {
        (Ok(AppExit::Success), _) => exit_error
            .get()
            .map_or(Ok(()), |error| Err(WindowError::Other(error))),
        (_, true) => Err(WindowError::Other(
            exit_error
                .get()
                .unwrap_or("the window stopped unexpectedly".into()),
        )),
        (_, false) => Err(WindowError::NoWindow(diagnosis::diagnose(
            cause.get().map_or("", String::as_str),
            std::env::consts::OS,
        ))),
    }
}
