//! What stays of the field from one war to the next.

use bevy::prelude::Resource;

use super::super::lens::Lens;
use super::super::worker::FieldOverlay;
use super::camera::FieldCamera;
use super::ground::Ground;

#[derive(Resource, Default)]
pub struct FieldView {
    pub camera: FieldCamera,
    pub ground: Ground,
    pub overlay: FieldOverlay,
    /// As of the last frame.
    pub lens: Option<Lens>,
    /// The regiment whose row the pointer is over, in this frame.
    pub pointed_regiment: Option<usize>,
}
