//! What the inspector remembers from frame to frame, and the question that follows from it.

use std::path::PathBuf;
use std::sync::Arc;

use super::detail::DetailView;
use super::export::PendingExport;
use super::groups::GroupStatistic;
use super::histogram::HistogramView;
use super::question::{InspectorAnswer, InspectorQuestion};
use super::table::TableView;
use crate::battle::{Cast, CreatureId};
use crate::gui::shared::writing::FileWriter;
use crate::survey::{CreatureMeasure, Filter, Grouping, Population, SurveyKind, SurveyQuestion};

pub struct Inspector {
    pub view: View,
    pub selected: Option<CreatureId>,
    pub(super) answer: Option<InspectorAnswer>,
    /// That which the filter was read for.
    population: Option<Arc<Population>>,
    pub(super) filter_text: String,
    pub(super) filter: Result<Filter, String>,
    pub(super) measure: CreatureMeasure,
    pub(super) grouping: Grouping,
    pub(super) kill_grouping: Grouping,
    pub(super) statistic: GroupStatistic,
    pub(super) table: TableView,
    pub(super) histogram: HistogramView,
    pub(super) detail: DetailView,
    pub(super) pending_export: PendingExport,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Table,
    Histogram,
    Groups,
    Kills,
    Ecs,
    /// Of the selected creature, in a war.
    Story,
}

impl View {
    /// Those that a duel has too.
    pub const ALL: [Self; 5] = [
        Self::Table,
        Self::Histogram,
        Self::Groups,
        Self::Kills,
        Self::Ecs,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Table => "Table",
            Self::Histogram => "Histogram",
            Self::Groups => "Groups",
            Self::Kills => "Kills",
            Self::Ecs => "ECS",
            Self::Story => "Story",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        let mut views = Self::ALL.into_iter().chain([Self::Story]);
        views.find(|view| view.name() == name)
    }
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            view: View::Table,
            selected: None,
            answer: None,
            population: None,
            filter_text: String::new(),
            filter: Ok(Filter::default()),
            measure: CreatureMeasure::LIFE,
            grouping: Grouping::Regiment,
            kill_grouping: Grouping::Kind,
            statistic: GroupStatistic::Count,
            table: TableView::default(),
            histogram: HistogramView::default(),
            detail: DetailView::default(),
            pending_export: PendingExport::default(),
        }
    }
}

impl Inspector {
    pub fn select(&mut self, creature: CreatureId) {
        if self.view != View::Story {
            self.view = View::Table;
        }
        self.selected = Some(creature);
    }

    pub fn set_filter(&mut self, text: String, cast: &Cast) {
        self.filter = Filter::parse(&text, cast);
        self.filter_text = text;
    }

    pub fn filter_error(&self) -> Option<&str> {
        self.filter.as_ref().err().map(String::as_str)
    }

    /// The filter, if it is sound and leaves anyone out.
    pub fn filter(&self) -> Option<&Filter> {
        match &self.filter {
            Ok(filter) if !filter.is_empty() => Some(filter),
            _ => None,
        }
    }

    pub fn question(&self) -> InspectorQuestion {
        let export_to = self.pending_export.table_path.clone();
        let kind = match self.view {
            _ if export_to.is_some() => SurveyKind::Order(self.table.sorting),
            View::Table => SurveyKind::Order(self.table.sorting),
            View::Histogram => SurveyKind::Histogram(self.measure),
            View::Groups => SurveyKind::Groups(self.grouping, self.measure),
            View::Kills | View::Ecs | View::Story => SurveyKind::Count,
        };
        // In place of the view, an unsound filter shows what is wrong with it.
        let filter = self.filter.clone().unwrap_or_default();

        InspectorQuestion {
            survey: SurveyQuestion { filter, kind },
            visible: self.table.visible.clone(),
            selected: self.selected,
            wants_storage: self.view == View::Ecs,
            export_to,
        }
    }

    pub fn take_in(&mut self, mut answer: InspectorAnswer) {
        self.adapt_to(&answer.population);
        if let Some(table) = answer.export.take() {
            self.pending_export.take_table(table, &answer.population);
        }
        self.answer = Some(answer);
    }

    /// Another cast may lack a trait, or number it otherwise.
    pub fn adapt_to(&mut self, population: &Arc<Population>) {
        let earlier = self.population.replace(population.clone());
        if earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier, population)) {
            return;
        }
        self.answer = None;
        self.filter = Filter::parse(&self.filter_text, &population.cast);
        if !CreatureMeasure::charted(&population.cast).any(|known| known == self.measure) {
            self.measure = CreatureMeasure::LIFE;
        }
        if !population.is_war && self.grouping == Grouping::Regiment {
            self.grouping = Grouping::Kind;
        }
    }

    /// The file name to suggest for the export that was last asked for.
    pub fn export_name(&self) -> &'static str {
        self.pending_export.file_name()
    }

    /// Takes the `path` that was chosen for an export, if there is one, and writes what is ready.
    pub fn export(&mut self, path: Option<PathBuf>, writer: &mut FileWriter) {
        if let Some(path) = path {
            self.pending_export.send_to(path, writer);
        }
        self.pending_export.write_table(writer);
    }

    /// Whether it has more to show without any input.
    pub fn is_busy(&self) -> bool {
        let is_behind = self.answer.as_ref().is_none_or(|answer| answer.is_behind);
        is_behind || self.pending_export.is_busy()
    }
}
