//! What the inspector asks of a world, and the little that it gets back.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::course::GroupSample;
use super::row::CreatureRow;
use super::selection::SelectedCreature;
use crate::battle::CreatureId;
use crate::survey::{Histogram, Population, SurveyQuestion, ValueSummary, WorldStorage};

#[derive(Clone, Default, PartialEq)]
pub struct InspectorQuestion {
    pub survey: SurveyQuestion,
    /// The table rows in view.
    pub visible: Range<usize>,
    pub selected: Option<CreatureId>,
    pub wants_storage: bool,
    /// Asks for the whole table, as it is sorted and filtered.
    pub export_to: Option<PathBuf>,
}

/// When a world was read.
#[derive(Clone, Copy)]
pub struct WorldMoment {
    /// It changes whenever the world has.
    pub revision: u64,
    /// The turn, or the tick.
    pub time: u64,
}

pub struct InspectorAnswer {
    pub population: Arc<Population>,
    /// What is answered below, which may not yet be what was last asked.
    pub survey: Option<SurveyQuestion>,
    /// The turn, or the tick.
    pub time: u64,
    pub matches: u64,
    pub rows: Vec<CreatureRow>,
    pub histogram: Option<Histogram>,
    pub groups: Vec<ValueSummary>,
    pub course: Vec<GroupSample>,
    /// Of a war that has a branch, the course that it is not on.
    pub other_course: Vec<GroupSample>,
    pub storage: Option<Arc<WorldStorage>>,
    pub selected: Option<SelectedCreature>,
    pub export: Option<TableExport>,
    /// Whether another reading of the same world would bring more.
    pub is_behind: bool,
}

impl InspectorAnswer {
    pub fn time_unit(&self) -> &'static str {
        if self.population.is_war {
            "tick"
        } else {
            "turn"
        }
    }
}

/// The whole table, and where it is to go.
pub struct TableExport {
    pub path: PathBuf,
    /// The turn, or the tick.
    pub time: u64,
    pub rows: Vec<CreatureRow>,
}
