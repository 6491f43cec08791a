//! The sandbox's tools, and what they hold on to.

use egui::Pos2;

use crate::rules::Side;
use crate::scenario::terrain::{Area, Tile};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SandboxTool {
    Select,
    Draw(DrawnArea),
    Paint(Tile),
    /// By the symbol of a kind of ground on offer, which outlasts any step of Undo.
    PaintOwn(char),
}

/// What a rectangle that is dragged out becomes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DrawnArea {
    Regiment(Side),
    Goal,
    Zone,
}

/// What the button is down for. Points are in cells.
pub enum ToolDrag {
    /// Of the selected regiment.
    Move {
        grabbed_at: Pos2,
        from: Area,
    },
    /// Of the selected regiment, which stays as dense as it was.
    Resize {
        fixed_corner: Pos2,
        count_before: u64,
        room_before: u64,
    },
    Draw {
        drawn: DrawnArea,
        first_corner: Pos2,
    },
    Paint {
        tile: Tile,
        last_dab: Pos2,
    },
}
