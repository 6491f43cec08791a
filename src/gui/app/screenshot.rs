//! `--screenshot`: saves a picture of the window, and ends.

use std::error::Error;
use std::io::Cursor;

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
    if let Err(error) = write_png(&shot.image, &file.0) {
        exit_error.set(error);
    }
    exit.write(AppExit::Success);
}

fn write_png(shot: &Image, output: &Output) -> Result<(), Box<dyn Error>> {
    let pixels = shot.clone().try_into_dynamic()?.to_rgb8();
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, image::ImageFormat::Png)?;
    output.write(png.get_ref())?;
    Ok(())
}
