//! The whole inspector, as a widget: its views, its filter and its exports.

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, ResMut};
use egui::{Button, ComboBox, Panel, Ui};

use super::detail::{DetailView, TypedEdit};
use super::groups::{self, Statistic};
use super::histogram::{self, HistogramView};
use super::history::History;
use super::kills::Tolls;
use super::reader::{Answer, Question};
use super::table::{Flash, TableView};
use super::timings::Timings;
use super::{ecs, row};
use crate::battle::{Cast, CreatureId};
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::{sides, widgets};
use crate::gui::platform::clock::Clock;
use crate::gui::shared::writing::FileWriter;
use crate::profile::Profile;
use crate::rules::Side;
use crate::survey::{Ask, Filter, Grouping, Measure, Query};
use crate::text::{plural, shortened};

/// What the user asked for in the inspector.
pub enum Request {
    Edit(TypedEdit),
    ExportScenario,
    /// A path is wanted, for [`Inspector::export`].
    ExportTable,
    /// A row was clicked.
    Locate,
}

/// The resources behind the last arguments of [`Inspector::show`].
#[derive(SystemParam)]
pub struct InspectorView<'w> {
    keys: Res<'w, Hotkeys>,
    art: ResMut<'w, Art>,
    clock: Res<'w, Clock>,
    profile: Res<'w, Profile>,
}

impl InspectorView<'_> {
    pub fn parts(&mut self) -> (&Hotkeys, &mut Art, Flash) {
        (
            &self.keys,
            &mut self.art,
            Flash {
                now: self.clock.now,
                fades: !self.profile.settings.reduce_motion,
            },
        )
    }
}

/// What is being inspected, and what comes with it.
pub enum Subject<'a> {
    Duel {
        history: &'a History,
        systems: &'a mut dyn FnMut(&mut Ui),
    },
    /// Read-only.
    War {
        tolls: &'a Tolls,
        timings: &'a Timings,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Table,
    Histogram,
    Groups,
    Kills,
    Ecs,
}

impl View {
    pub const ALL: [(Self, &str); 5] = [
        (Self::Table, "Table"),
        (Self::Histogram, "Histogram"),
        (Self::Groups, "Groups"),
        (Self::Kills, "Kills"),
        (Self::Ecs, "ECS"),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find_map(|(view, own)| (own == name).then_some(view))
    }
}

pub struct Inspector {
    pub view: View,
    pub selected: Option<CreatureId>,
    answer: Option<Answer>,
    filter_text: String,
    filter: Result<Filter, String>,
    measure: Measure,
    grouping: Grouping,
    statistic: Statistic,
    table: TableView,
    histogram: HistogramView,
    detail: DetailView,
    /// What was showing when an export was asked for. The table is read afterwards, since it may be vast.
    csv: Option<String>,
    export_to: Option<PathBuf>,
}

impl Default for Inspector {
    fn default() -> Self {
        Self {
            view: View::Table,
            selected: None,
            answer: None,
            filter_text: String::new(),
            filter: Ok(Filter::default()),
            measure: Measure::LIFE,
            grouping: Grouping::Regiment,
            statistic: Statistic::Count,
            table: TableView::default(),
            histogram: HistogramView::default(),
            detail: DetailView::default(),
            csv: None,
            export_to: None,
        }
    }
}

impl Inspector {
    pub fn select(&mut self, creature: CreatureId) {
        (self.view, self.selected) = (View::Table, Some(creature));
    }

    pub fn set_filter(&mut self, text: String, cast: &Cast) {
        (self.filter, self.filter_text) = (Filter::parse(&text, cast), text);
    }

    /// The filter, if it is sound and leaves anyone out.
    pub fn filter(&self) -> Option<&Filter> {
        self.filter
            .as_ref()
            .ok()
            .filter(|filter| !filter.is_empty())
    }

    pub fn question(&self) -> Question {
        let ask = match self.view {
            _ if self.export_to.is_some() => self.table.ask(),
            View::Table => self.table.ask(),
            View::Histogram => Ask::Histogram(self.measure),
            View::Groups => Ask::Groups(self.grouping, self.measure),
            View::Kills | View::Ecs => Ask::Count,
        };
        Question {
            query: Query {
                filter: self.filter.clone().unwrap_or_default(),
                ask,
            },
            visible: self.table.visible.clone(),
            selected: self.selected,
            wants_storage: self.view == View::Ecs,
            export_to: self.export_to.clone(),
        }
    }

    pub fn take_in(&mut self, mut answer: Answer) {
        let (before, population) = (self.answer.take(), answer.population.clone());
        if before
            .as_ref()
            .is_none_or(|before| !std::sync::Arc::ptr_eq(&before.population, &population))
        {
            // Another cast may lack a trait, or number it otherwise.
            self.filter = Filter::parse(&self.filter_text, &population.cast);
            self.measure = Measure::charted(&population.cast)
                .find(|&known| known == self.measure)
                .unwrap_or(Measure::LIFE);
            if !population.is_war && self.grouping == Grouping::Regiment {
                self.grouping = Grouping::Kind;
            }
        }
        answer.export = before
            .and_then(|before| before.export)
            .or(answer.export.take());
        self.answer = Some(answer);
    }

    /// Takes the `path` that was asked for, and hands on any table that has been read since.
    pub fn export(&mut self, path: Option<PathBuf>, writer: &mut FileWriter) {
        match path.map(|path| (path, self.csv.take())) {
            Some((path, Some(csv))) => {
                writer.export(path, move || Ok::<_, std::convert::Infallible>(csv))
            }
            Some((path, None)) => self.export_to = Some(path),
            None => {}
        }
        let Some(Answer {
            export, population, ..
        }) = &mut self.answer
        else {
            return;
        };
        if let Some((path, rows)) = export.take().filter(|_| self.export_to.take().is_some()) {
            let population = population.clone();
            writer.export(path, move || {
                Ok::<_, std::convert::Infallible>(row::to_csv(&rows, &population))
            });
        }
    }

    /// Whether it has more to show without any input.
    pub fn is_busy(&self) -> bool {
        self.export_to.is_some() || self.answer.as_ref().is_none_or(|answer| answer.is_behind)
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut subject: Subject,
        keys: &Hotkeys,
        art: &mut Art,
        flash: Flash,
    ) -> Option<Request> {
        let (answer, asked) = (self.answer.take()?, self.question());
        let mut request = None;
        if self.view == View::Table {
            let frame = egui::Frame::NONE.inner_margin(egui::Margin {
                left: 12,
                ..egui::Margin::ZERO
            });
            let share = if answer.population.is_war { 0.26 } else { 0.37 };
            let panel = Panel::right("detail")
                .frame(frame)
                .exact_size((ui.available_width() * share).min(620.0));
            let duel = match &mut subject {
                Subject::Duel { history, systems } => {
                    Some((*history, &mut **systems as &mut dyn FnMut(&mut Ui)))
                }
                Subject::War { .. } => None,
            };
            request = panel
                .resizable(false)
                .show_inside(ui, |ui| self.detail.show(ui, &answer, art, duel))
                .inner
                .map(Request::Edit);
        }
        let duel_tolls;
        let (tolls, timings) = match subject {
            Subject::War { tolls, timings } => (tolls, timings),
            Subject::Duel { history, .. } => {
                let rows = if self.view == View::Kills {
                    history.ledger.totals(&answer.population.cast)
                } else {
                    Vec::new()
                };
                duel_tolls = Tolls {
                    rows,
                    ..Tolls::default()
                };
                (&duel_tolls, &history.timings)
            }
        };
        ui.horizontal(|ui| self.show_views(ui, &answer));
        request = ui
            .horizontal(|ui| self.show_options(ui, &answer, tolls, timings))
            .inner
            .or(request);
        let answered = answer.query.as_ref().map(|query| query.ask);
        match (
            self.view,
            &self.filter,
            answered,
            &answer.histogram,
            &answer.storage,
        ) {
            (View::Kills, ..) => tolls.show(ui),
            (View::Ecs, .., Some(storage)) => ecs::show(ui, storage, timings, answer.time_unit()),
            (View::Ecs, ..) => {}
            (_, Err(error), ..) => widgets::error(ui, error),
            (View::Table, ..) => {
                if let Some(creature) = self.table.show(ui, &answer, self.selected, keys, flash) {
                    (self.selected, request) = (Some(creature), Some(Request::Locate));
                }
            }
            (View::Histogram, Ok(filter), Some(Ask::Histogram(measure)), Some(bins), _) => {
                if let Some(range) = self.histogram.show(ui, bins, measure, filter) {
                    self.set_filter(
                        filter.within(measure, range).text(&answer.population.cast),
                        &answer.population.cast,
                    );
                }
            }
            (View::Groups, _, Some(Ask::Groups(grouping, _)), ..) => {
                groups::show(ui, &answer, grouping, self.statistic)
            }
            (View::Histogram | View::Groups, ..) => {}
        }
        // A duel's reader works a little in each frame. A war's wakes the window.
        if self.question() != asked
            || (!answer.population.is_war && answer.query.as_ref() != Some(&asked.query))
        {
            ui.ctx().request_repaint();
        }
        self.answer = Some(answer);
        request
    }

    fn show_views(&mut self, ui: &mut Ui, answer: &Answer) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            View::ALL
                .into_iter()
                .for_each(|(view, name)| _ = ui.selectable_value(&mut self.view, view, name));
        });
        ui.separator();
        let mut text = self.filter_text.clone();
        widgets::field(
            ui,
            "Filter",
            &mut text,
            "a name, or life < 20",
            (ui.available_width() - 130.0).min(300.0),
        );
        if !text.is_empty() && ui.button("Clear").clicked() {
            text.clear();
        }
        if text != self.filter_text {
            self.set_filter(text, &answer.population.cast);
        }
    }

    fn show_options(
        &mut self,
        ui: &mut Ui,
        answer: &Answer,
        tolls: &Tolls,
        timings: &Timings,
    ) -> Option<Request> {
        let is_answered = self.filter.is_ok()
            && answer.query.as_ref() == Some(&self.question().query)
            && answer.storage.is_some() == (self.view == View::Ecs);
        let cast = &answer.population.cast;
        if matches!(self.view, View::Histogram | View::Groups) {
            let label = ui.weak("Measure");
            let combo = ComboBox::from_id_salt("measure")
                .selected_text(shortened(&self.measure.name(cast), 14));
            let list = |ui: &mut Ui| {
                for measure in Measure::charted(cast) {
                    ui.selectable_value(
                        &mut self.measure,
                        measure,
                        shortened(&measure.name(cast), 24),
                    );
                }
            };
            combo.show_ui(ui, list).response.labelled_by(label.id);
        }
        match self.view {
            View::Histogram => {
                ui.checkbox(&mut self.histogram.is_logarithmic, "Log scale");
                for side in Side::BOTH {
                    let (key, _) =
                        ui.allocate_exact_size(egui::vec2(10.0, 10.0), egui::Sense::hover());
                    sides::paint_key(
                        ui.painter(),
                        key.right_center(),
                        5.0,
                        side,
                        sides::colour(side, 0),
                    );
                    ui.label(side.army());
                }
                ui.weak("Drag over the bars to filter.");
            }
            View::Groups => {
                ui.weak("By");
                for grouping in Grouping::ALL
                    .into_iter()
                    .filter(|&it| answer.population.is_war || it != Grouping::Regiment)
                {
                    ui.selectable_value(&mut self.grouping, grouping, grouping.name());
                }
                ui.weak("Chart");
                Statistic::ALL
                    .into_iter()
                    .for_each(|(it, name)| _ = ui.selectable_value(&mut self.statistic, it, name));
            }
            View::Kills => tolls.show_totals(ui),
            View::Table | View::Ecs => {}
        }
        if self.view != View::Kills && self.filter.is_ok() {
            ui.weak(if is_answered {
                plural(answer.matches, "creature")
            } else {
                "counting…".into()
            });
        }
        let exports = |ui: &mut Ui| self.show_exports(ui, answer, is_answered, (tolls, timings));
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), exports)
            .inner
    }

    fn show_exports(
        &mut self,
        ui: &mut Ui,
        answer: &Answer,
        is_answered: bool,
        (tolls, timings): (&Tolls, &Timings),
    ) -> Option<Request> {
        ui.add_space(10.0);
        let can_export = match self.view {
            View::Table => self.filter.is_ok(),
            View::Histogram | View::Groups => is_answered,
            View::Kills => tolls.lag.is_none() && tolls.error.is_none(),
            View::Ecs => answer.storage.is_some(),
        };
        let mut button = |text: &str| ui.add_enabled(can_export, Button::new(text)).clicked();
        let is_main = button("Export CSV");
        self.csv = match self.view {
            View::Table if !answer.population.is_war && button("Export scenario") => {
                return Some(Request::ExportScenario);
            }
            View::Groups if button("Export the course") => {
                Some(groups::course_to_csv(answer, self.grouping))
            }
            View::Ecs if button("Export the times") => {
                Some(ecs::times_to_csv(timings, answer.time_unit()))
            }
            _ if !is_main => return None,
            View::Table => None,
            View::Histogram => answer.histogram.as_ref().map(histogram::to_csv),
            View::Groups => Some(groups::to_csv(answer, self.grouping)),
            View::Kills => Some(tolls.to_csv()),
            View::Ecs => answer.storage.as_deref().map(ecs::to_csv),
        };
        Some(Request::ExportTable)
    }
}
