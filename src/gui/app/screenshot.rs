//! `--screenshot`: saves a picture of the window, and ends.

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};

use crate::gui::pace::Pace;
use crate::gui::shared::exit::ExitError;
use crate::output::Output;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        capture_once_settled.run_if(resource_exists::<ScreenshotFile>),
    );
}

const SETTLING_FRAMES: u32 = 10;

#[derive(Resource)]
pub struct ScreenshotFile(pub Output);

fn capture_once_settled(mut commands: Commands, mut frames: Local<u32>, mut pace: ResMut<Pace>) {
    pace.at_once();
    *frames += 1;
    if *frames == SETTLING_FRAMES {
        commands
            .spawn(Screenshot::primary_window())
            .observe(write_and_exit);
    }
}

fn write_and_exit(
    shot: On<ScreenshotCaptured>,
    file: Res<ScreenshotFile>,
    exit_error: Res<ExitError>,
    mut exit: MessageWriter<AppExit>,
) {
    let write = || -> Result<(), Box<dyn std::error::Error>> {
        let mut png = std::io::Cursor::new(Vec::new());
        shot.image
            .clone()
            .try_into_dynamic()?
            .to_rgb8()
            .write_to(&mut png, image::ImageFormat::Png)?;
        Ok(file.0.write(png.get_ref())?)
    };
    if let Err(error) = write() {
        exit_error.set(error);
    }
    exit.write(AppExit::Success);
}
