//! How everything looks: theme, fonts, art and shared widgets.

pub mod art;
pub mod chart;
pub mod choices;
pub mod fonts;
pub mod names;
pub mod paragraphs;
mod portrait;
mod raster;
pub mod scenery;
pub mod sides;
pub mod theme;
pub mod widgets;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins(fonts::plugin)
        .init_resource::<art::Art>()
        .init_resource::<scenery::Scenery>();
}
