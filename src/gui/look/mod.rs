//! How everything looks: theme, fonts, art and shared widgets.

pub mod art;
pub mod chart;
pub mod fonts;
mod portrait;
pub mod scenery;
pub mod theme;
pub mod widgets;
