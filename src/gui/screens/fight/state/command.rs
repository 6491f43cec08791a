//! What the fight screen's parts tell each other.

use bevy::prelude::*;

use crate::battle::Edit;
use crate::odds::Pilot;
use crate::rules::Move;

/// What the player can ask of a fight. Each takes over from whatever was driving it.
#[derive(Message, Clone)]
pub enum FightCommand {
    Play(Move),
    Edit(Box<Edit>),
    /// Goes to just after so many commands.
    Seek(u64),
    /// Goes to just before the move that follows so many turns.
    SeekTurn(u64),
    Retry,
    /// Goes back to the fight that the last retry put aside.
    UndoRetry,
    Autoplay(AutoplayMode),
    Script(String),
    /// Runs one system, opening a turn with this move if none is open.
    StepSystem(Move),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AutoplayMode {
    Paused,
    OneTurn,
    Running,
    /// At full speed, until so many foes have fallen.
    UntilFallen(usize),
    /// Hurries through the farming of the first foe, and lingers on the rest.
    Demo,
}

/// A fight has been opened, and the tools start afresh. A retry keeps them as they are.
#[derive(Event)]
pub struct FightOpened {
    pub pilot: Option<Pilot>,
    pub is_demo: bool,
}

/// An observer that puts a resource back to its default.
pub fn reset_on_opening<R: Resource + Default>(_: On<FightOpened>, mut commands: Commands) {
    commands.insert_resource(R::default());
}
