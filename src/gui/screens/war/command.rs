//! What the screen's panels ask for.

use bevy::prelude::Message;

use crate::gui::shared::opening::OpenWar;

/// A war that has been opened, and is no battle.
#[derive(Message)]
pub struct WatchWar(pub OpenWar);

#[derive(Message, Clone, Copy, PartialEq, Eq)]
pub enum WarCommand {
    /// Puts the form's war on the field, waiting at its start.
    Reset,
    /// Likewise, unless it is there already.
    Apply,
    /// Leaves the sandbox and plays, from the start if the form has changed, and again if the war has ended.
    Start,
    /// Opens the form's war in the sandbox.
    Edit,
    /// Puts what the sandbox holds on the field.
    TakeDraft,
}
