//! The name, life and stats of the hero and of the foe, read live from their components.

mod chips;
mod explanations;
mod lag;
mod life_bar;
mod plate;
mod plugin;

pub use explanations::stat_matters;
pub use lag::{AnimationLag, LifeLag};
pub use plugin::{PLATE_WIDTH, StatusPanelArea, StatusPanelPlugin, StatusPanelSystems};
