//! What the window and a war's thread tell each other. Neither holds the lock for longer than a copy takes.

use std::sync::atomic::AtomicU64;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use egui::{ColorImage, Pos2};

use super::super::lens::Lens;
use super::painter::FieldPainting;
use super::report::WarReport;
use crate::battle::CreatureId;
use crate::gui::inspector::{InspectorAnswer, InspectorQuestion};
use crate::survey::Filter;

#[derive(Default)]
pub struct WarMailbox {
    pub mail: Mutex<WarMail>,
    /// Wakes the thread when the window has been.
    pub news: Condvar,
    /// The ticks played.
    pub tick: AtomicU64,
}

#[derive(Default)]
pub struct WarMail {
    pub controls: WarControls,
    pub update: WarUpdate,
    /// Whether the window has been since the thread last looked.
    pub has_news: bool,
}

/// From the window to the thread.
#[derive(Clone, Default, PartialEq)]
pub struct WarControls {
    pub is_playing: bool,
    /// The single ticks that have been asked for, in all.
    pub steps: u64,
    /// From one tick to the next.
    pub period: Duration,
    pub lens: Option<Lens>,
    /// Those whom it leaves out are dimmed on the field.
    pub filter: Option<Filter>,
    pub selected: Option<CreatureId>,
    pub question: Option<InspectorQuestion>,
    pub(super) last_click: FieldClick,
}

/// Lengths are in cells.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FieldClick {
    /// It counts the clicks, so that the thread can tell a new one.
    pub number: u64,
    pub point: Pos2,
    pub reach: f32,
}

impl WarControls {
    /// Asks for the creature nearest a point of the screen.
    pub fn click_at(&mut self, point: Pos2, lens: Lens) {
        const REACH_IN_POINTS: f32 = 14.0;
        const MIN_REACH_IN_CELLS: f32 = 0.75;

        self.last_click = FieldClick {
            number: self.last_click.number + 1,
            point: lens.to_cell(point),
            reach: (REACH_IN_POINTS / lens.zoom).max(MIN_REACH_IN_CELLS),
        };
    }
}

/// From the thread to the window.
///
/// No part is made again until the window has taken the last, so a war that nobody watches makes none.
#[derive(Default)]
pub struct WarUpdate {
    pub painting: Option<FieldPainting>,
    /// With the minimap.
    pub report: Option<(WarReport, ColorImage)>,
    pub answer: Option<InspectorAnswer>,
    pub clicked: Option<CreatureId>,
}

impl WarUpdate {
    pub fn is_empty(&self) -> bool {
        self.painting.is_none()
            && self.report.is_none()
            && self.answer.is_none()
            && self.clicked.is_none()
    }

    /// With the parts of an older one that it lacks.
    pub fn or(self, older: Self) -> Self {
        Self {
            painting: self.painting.or(older.painting),
            report: self.report.or(older.report),
            answer: self.answer.or(older.answer),
            clicked: self.clicked.or(older.clicked),
        }
    }
}
