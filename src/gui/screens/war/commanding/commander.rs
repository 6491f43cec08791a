//! What the player has in hand while commanding, and what they ask for.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::{Message, Resource};
use egui::{Pos2, Vec2};

use super::super::running::RunningWar;
use super::lesson::{ControlsLesson, Deed};
use crate::rules::Side;
use crate::war::Ending;

pub const SELECT_FIRST: &str = "Select a regiment first: click it, or press its number.";

/// It exists while the war on the screen is a battle. A regiment goes by its place among both sides'.
#[derive(Resource, Default)]
pub struct Commander {
    /// The name under which a win is kept.
    pub built_in: Option<&'static str>,
    pub is_from_sandbox: bool,
    pub is_briefing_open: bool,
    pub is_placing: bool,
    pub is_rewound: bool,
    /// Whether the player has let a stalemate stand, which an order would else end.
    pub has_called_it_off: bool,
    pub selected: BTreeSet<usize>,
    pub aim: Option<OrderAim>,
    pub drag: Option<FieldDrag>,
    /// The regiment under the pointer, on the field or in the panel.
    pub pointed: Option<usize>,
    /// Why the last thing asked for wasn't done.
    pub refusal: Option<String>,
    pub lesson: Option<ControlsLesson>,
    /// Those that wait for the war's thread, each with who was selected for it.
    pub waiting: VecDeque<(BattleCommand, Vec<usize>)>,
}

impl Commander {
    pub fn is_decided(&self, war: &RunningWar) -> bool {
        let end = war.report.as_ref().and_then(|report| report.end.as_ref());
        end.is_some_and(|end| end.ending != Ending::Stalemate || self.has_called_it_off)
    }

    /// With `adds` they join those already selected.
    pub fn select(&mut self, regiments: impl IntoIterator<Item = usize>, adds: bool) {
        if !adds {
            self.selected.clear();
        }
        self.selected.extend(regiments);
        self.aim = None;
        self.refusal = None;
        if !self.selected.is_empty() {
            self.note(Deed::Select);
        }
    }

    /// As a click does: with `adds`, one that is selected is let go.
    pub fn pick(&mut self, regiment: usize, adds: bool) {
        if !(adds && self.selected.remove(&regiment)) {
            self.select([regiment], adds);
        }
    }

    /// Whether any regiment is selected. If none is, the player is told.
    pub fn check_selection(&mut self) -> bool {
        if self.selected.is_empty() {
            self.refusal = Some(SELECT_FIRST.into());
        }
        !self.selected.is_empty()
    }

    pub fn begin_another_try(&mut self) {
        self.is_placing = true;
        self.is_rewound = false;
        self.has_called_it_off = false;
        self.select([], false);
    }

    /// A regiment that is in hand as the battle starts stays where it was.
    pub fn let_go_of_placing(&mut self) {
        self.aim
            .take_if(|aim| matches!(aim.purpose, AimPurpose::Place(_)));
        self.drag
            .take_if(|drag| matches!(drag, FieldDrag::Regiment { .. }));
    }

    pub fn note(&mut self, deed: Deed) {
        if let Some(lesson) = &mut self.lesson {
            lesson.note(deed);
        }
    }
}

/// The player's regiments are the first so many.
pub fn own_count(war: &RunningWar) -> usize {
    war.armies.regiments[Side::Hero as usize].len()
}

/// Whether the timeline has been taken back from the latest tick played.
pub fn is_in_the_past(war: &RunningWar) -> bool {
    let report = war.report.as_ref();
    report.is_some_and(|report| war.intended_tick() < report.timeline.last_tick)
}

/// An order that waits to be told where.
#[derive(Clone, Copy)]
pub struct OrderAim {
    pub purpose: AimPurpose,
    /// In cells. The arrows move it, and so does the pointer.
    pub point: Pos2,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AimPurpose {
    Place(usize),
    March,
    Attack,
}

/// Lengths are in cells.
#[derive(Clone, Copy)]
pub enum FieldDrag {
    Box { from: Pos2 },
    Regiment { regiment: usize, to_middle: Vec2 },
}

#[derive(Message, Clone, Copy)]
pub enum BattleCommand {
    /// Puts a regiment's north-west corner on a cell.
    Place {
        regiment: usize,
        corner: [u32; 2],
    },
    /// Turns the selected regiments a quarter to their right.
    Turn,
    Order {
        order: PlayerOrder,
        is_queued: bool,
    },
    PlayOrPause,
    TryAgain,
    Leave,
}

impl BattleCommand {
    pub fn musters_anew(self) -> bool {
        matches!(self, Self::Place { .. } | Self::Turn | Self::TryAgain)
    }
}

/// For the selected regiments.
#[derive(Clone, Copy)]
pub enum PlayerOrder {
    /// To a point, in cells.
    March(Pos2),
    Attack(usize),
    /// At the nearest enemy.
    Charge,
    Hold,
}
