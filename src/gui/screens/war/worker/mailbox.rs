//! What the window and a war's thread tell each other. Neither holds the lock for longer than a copy takes.

use std::sync::atomic::AtomicU64;
use std::sync::mpsc::Sender;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use egui::{ColorImage, Pos2};

use super::super::lens::Lens;
use super::life_report::LifeReport;
use super::overlays::FieldOverlay;
use super::painter::FieldPainting;
use super::pausing::{PauseConditions, WarPause};
use super::report::WarReport;
use crate::battle::CreatureId;
use crate::gui::inspector::{InspectorAnswer, InspectorQuestion};
use crate::progress::Progress;
use crate::survey::Filter;
use crate::war::WarEdit;
use crate::war::stored::SavedWar;
use crate::war::timeline::WarCourse;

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

/// Something for the thread to do once. It does them in order, between two ticks.
pub enum WarRequest {
    Seek(u64, Progress),
    SwitchTo(WarCourse, Progress),
    /// It starts the branch, or goes on with it.
    Edit(WarEdit),
    /// It stays on this course, and takes the place of its future.
    Command(WarEdit),
    Save(Sender<SavedWar>),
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
    pub overlay: FieldOverlay,
    /// Whether to tell the selected creature's story.
    pub wants_story: bool,
    pub pause_when: PauseConditions,
    /// A war that has paused itself stays so until the window has heard.
    pub pauses_heard: u64,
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
    pub story: Option<LifeReport>,
    pub clicked: Option<ClickedCreature>,
    pub pause: Option<WarPause>,
    /// The cause of each.
    pub refused_commands: Vec<String>,
    /// Why other requests came to nothing.
    pub errors: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct ClickedCreature {
    pub id: CreatureId,
    pub is_dead: bool,
}

impl WarUpdate {
    pub fn is_empty(&self) -> bool {
        self.painting.is_none()
            && self.report.is_none()
            && self.answer.is_none()
            && self.story.is_none()
            && self.clicked.is_none()
            && self.pause.is_none()
            && self.refused_commands.is_empty()
            && self.errors.is_empty()
    }

    /// With the parts of an older one that it lacks.
    pub fn or(self, mut older: Self) -> Self {
        older.refused_commands.extend(self.refused_commands);
        older.errors.extend(self.errors);
        Self {
            painting: self.painting.or(older.painting),
            report: self.report.or(older.report),
            answer: self.answer.or(older.answer),
            story: self.story.or(older.story),
            clicked: self.clicked.or(older.clicked),
            pause: self.pause.or(older.pause),
            refused_commands: older.refused_commands,
            errors: older.errors,
        }
    }
}
