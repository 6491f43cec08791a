//! The field on the screen: the camera, the ground, the war upon it, and the minimap.

mod camera;
mod ground;
mod landscape;
mod minimap;
mod scene;
mod sprites;

use bevy::prelude::Resource;
pub use camera::APPROACH;
pub use minimap::Minimap;
pub use scene::{Motion, Scene};

use super::lens::Lens;

#[derive(Resource, Default)]
pub struct Field {
    pub camera: camera::Camera,
    pub ground: ground::Ground,
    /// As of the last frame.
    pub lens: Option<Lens>,
}
