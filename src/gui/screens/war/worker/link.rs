//! What the window and a war's thread tell each other. Neither holds the lock for longer than a copy takes.

use std::sync::atomic::AtomicU64;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use egui::{ColorImage, Pos2};

use super::super::lens::Lens;
use super::painter::Painting;
use super::report::Report;
use crate::battle::CreatureId;
use crate::gui::inspector::{Answer, Question};
use crate::survey::Filter;

#[derive(Clone, Default, PartialEq)]
pub struct Wishes {
    pub is_playing: bool,
    /// The single ticks that have been asked for, in all.
    pub steps: u64,
    /// From one tick to the next.
    pub period: Duration,
    pub lens: Option<Lens>,
    /// Its matches are lit on the field.
    pub lit: Option<Filter>,
    pub selected: Option<CreatureId>,
    pub question: Option<Question>,
    /// The clicks so far, the last one's point, and its reach in cells.
    pub click: (u64, Pos2, f32),
}

/// Nothing is made again until the window has taken the last, so a war that nobody watches makes none.
#[derive(Default)]
pub struct Delivery {
    pub painting: Option<Painting>,
    /// With the minimap.
    pub report: Option<(Report, ColorImage)>,
    pub answer: Option<Answer>,
    pub picked: Option<CreatureId>,
}

#[derive(Default)]
pub struct Mail {
    pub wishes: Wishes,
    pub delivery: Delivery,
    /// Whether the window has done anything since the thread last looked.
    pub has_news: bool,
}

#[derive(Default)]
pub struct Shared {
    pub mail: Mutex<Mail>,
    pub news: Condvar,
    pub tick: AtomicU64,
}
