//! All that differs between why's game and a scenario with rules of its own.

use super::dice::DiceScheme;

/// Chosen once, where a scenario is resolved. Other code reads the one field that it means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RuleSet {
    pub dice: DiceScheme,
    /// A quirk of why's game: the hero's `weapon` stat keeps what its last move hit with.
    pub moves_set_weapon: bool,
    /// Whether creatures have a maximum life, guard, poison and stun, with their components
    /// and the steps of a turn that serve them.
    pub has_conditions: bool,
    /// Whether creatures can differ in their moves, so that tables and messages must name them.
    pub has_move_lists: bool,
    pub kernel: KernelKind,
    pub save_format: SaveFormat,
}

/// What plays many turns at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum KernelKind {
    /// Vector code for the built-in moves alone.
    HandWritten,
    /// A program traced from the rules.
    Compiled,
}

/// What a save holds, and its fingerprint covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveFormat {
    /// Format 1: stats alone, and moves by their symbols.
    Symbols,
    /// Format 2: the file's rules too, and moves by their keys.
    Keys,
}

impl RuleSet {
    /// For a file that adds nothing to why's game.
    pub const CLASSIC: Self = Self {
        dice: DiceScheme::Sequential,
        moves_set_weapon: true,
        has_conditions: false,
        has_move_lists: false,
        kernel: KernelKind::HandWritten,
        save_format: SaveFormat::Symbols,
    };

    /// For a file with any move, trait, counter or rule of its own.
    pub const OWN: Self = Self {
        dice: DiceScheme::Keyed,
        moves_set_weapon: false,
        has_conditions: true,
        has_move_lists: true,
        kernel: KernelKind::Compiled,
        save_format: SaveFormat::Keys,
    };
}
