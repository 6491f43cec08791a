//! The app, made of the interface and a window.

use std::path::PathBuf;

use bevy::prelude::*;

use super::{screenshot, sprites, window};
use crate::gui::interface;
use crate::gui::platform::host;
use crate::gui::shared::data_folder::DataFolder;
use crate::gui::shared::exit::{ExitError, Interrupt};
use crate::gui::shared::navigation::StartFight;
use crate::gui::shared::opening::OpenWar;
use crate::gui::shared::runs::OfferExpedition;
use crate::gui::shared::writing::FileWriter;
use crate::output::Output;
use crate::progress::Progress;

#[derive(Default)]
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

pub fn build_app(launch: Launch, exit_error: ExitError) -> App {
    let is_interactive = launch.screenshot.is_none();
    let folder = DataFolder {
        path: host::data_folder(),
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
        ));
    #[cfg(has_sound)]
    if is_interactive {
        app.add_plugins(crate::gui::sound::output::plugin);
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
