use bevy::prelude::Message;

/// What the screen's panels ask for.
#[derive(Message, Clone, Copy, PartialEq, Eq)]
pub enum WarCommand {
    /// Puts the form's war on the field, waiting at its start.
    Muster,
    /// Likewise, unless it is there already.
    Apply,
    /// Leaves the sandbox and plays, from the start if the war has ended or the form has changed.
    Start,
    /// Opens the form's war in the sandbox.
    Edit,
    /// Musters what the sandbox now holds.
    TakeDraft,
}
