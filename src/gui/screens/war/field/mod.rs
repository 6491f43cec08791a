//! The field on the screen: the camera, the ground, the war upon it, and the minimap.

mod animation;
mod camera;
mod effects;
mod figures;
mod frame;
mod ground;
mod landscape;
mod minimap;
mod neighbours;
mod own_ground;
mod shots;
mod sprites;
mod trees;
mod view;

pub use animation::{FieldAnimation, UnheardFighting};
pub use camera::{APPROACH_ZOOM, CameraInput};
pub use frame::FieldMotion;
pub use minimap::Minimap;
pub use view::FieldView;
