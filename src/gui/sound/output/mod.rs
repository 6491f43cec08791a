//! Makes the sound, on a thread of its own, so that no frame waits for a device or for synthesis.

mod connection;
#[cfg_attr(target_family = "wasm", path = "browser_device.rs")]
mod device;
mod effects;
mod mixer;
mod music;
mod player;
mod synth;
#[cfg(test)]
mod tests;
mod tunes;

use std::convert::Infallible;

use bevy::prelude::*;

use self::device::SystemDevice;
use super::order::Speaker;
use crate::gui::platform::threads::Task;

pub fn plugin(app: &mut App) {
    let (sender, orders) = std::sync::mpsc::channel();
    // The thread outlives its `Task`, and ends when the `Speaker` is dropped.
    Task::start(move |_| {
        player::play(&orders, SystemDevice::open);
        Ok::<_, Infallible>(())
    });
    app.insert_resource(Speaker(sender));
}
