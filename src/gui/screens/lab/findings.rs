//! What a study has found so far, and what can be done with it.

use std::sync::{Arc, Mutex};

use crate::gui::shared::file_dialog::FilePurpose;
use crate::gui::shared::navigation::StartFight;
use crate::lab::{Matchups, Paired, Point, Sweep, Tuned, Vary, Verdict, Weight};
use crate::optimize::Optimized;
use crate::scenario::Setting;
use crate::sim::{Explanation, Job, Tally};
use crate::strategy::Strategy;

/// The seed, and what has been found with it. The study's thread writes it, and the screen reads it.
pub type SharedFindings = Arc<Mutex<Option<(u64, LabFindings)>>>;

pub enum LabFindings {
    Simulation {
        job: Job,
        tally: Box<Tally>,
        estimates: Vec<RunningEstimate>,
    },
    Comparison {
        names: Vec<String>,
        paired: Paired,
    },
    Sweep {
        sweep: Sweep,
        points: Vec<Point>,
    },
    Tuning(TuningSoFar),
    Weights(Vec<Weight>),
    Why {
        job: Job,
        explanation: Box<Explanation>,
    },
    Matchups(Matchups),
    Search {
        job: Job,
        search: SearchSoFar,
    },
    Verdicts(Vec<Verdict>),
}

/// The win rate after so many runs.
#[derive(Clone, Copy)]
pub struct RunningEstimate {
    pub runs: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
}

pub struct TuningSoFar {
    pub vary: Vary,
    pub target: f64,
    /// In the order of their values.
    pub points: Vec<Point>,
    pub tuned: Option<Tuned>,
}

pub enum SearchSoFar {
    Going { best: Strategy, win_rate: f64 },
    Ended(Box<Optimized>),
}

impl SearchSoFar {
    pub fn strategy(&self) -> &Strategy {
        match self {
            Self::Going { best, .. } => best,
            Self::Ended(found) => &found.strategy,
        }
    }
}

/// What a click on a finding asks for.
pub enum FindingAction {
    Start(StartFight),
    Apply(Setting),
    Use(Strategy),
    Export(FilePurpose),
}
