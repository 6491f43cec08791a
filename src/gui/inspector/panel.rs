//! The whole inspector, as a widget: its tabs, its filter, its options and the open view.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Res, ResMut};
use egui::{Align, Button, ComboBox, Frame, Layout, Margin, Panel, Sense, Ui, Vec2};

use super::detail::DuelDetail;
use super::editor::TypedEdit;
use super::export::ExportContent;
use super::groups::{self, GroupStatistic};
use super::history::DuelHistory;
use super::kills::KillReport;
use super::question::InspectorAnswer;
use super::state::{Inspector, View};
use super::table::Flash;
use super::timings::Timings;
use super::{ecs, histogram};
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::art::Art;
use crate::gui::look::{sides, widgets};
use crate::gui::platform::clock::Clock;
use crate::profile::PlayerProfile;
use crate::rules::Side;
use crate::survey::{CreatureMeasure, Filter, Grouping, SurveyKind};
use crate::text::{grouped, plural, shortened};
use crate::war::DamageLedger;

/// What is being inspected, and what comes with it.
pub enum InspectorSubject<'a> {
    Duel {
        history: &'a DuelHistory,
        /// Draws the stepper of a turn's systems.
        systems: &'a mut dyn FnMut(&mut Ui),
    },
    War {
        ledger: &'a DamageLedger,
        timings: &'a Timings,
        /// Draws the selected creature's story.
        story: &'a mut dyn FnMut(&mut Ui, &mut Art),
    },
}

/// What the user asked for in the inspector.
pub enum InspectorRequest {
    Edit(TypedEdit),
    ExportScenario,
    /// A path is wanted for [`Inspector::export`]. [`Inspector::export_name`] suggests one.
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
    profile: Res<'w, PlayerProfile>,
}

impl InspectorView<'_> {
    pub fn parts(&mut self) -> (&Hotkeys, &mut Art, Flash) {
        let flash = Flash {
            now: self.clock.now,
            fades: !self.profile.settings.reduce_motion,
        };
        (&self.keys, &mut self.art, flash)
    }
}

/// All that the views show in one frame.
struct ViewData<'a> {
    answer: &'a InspectorAnswer,
    /// Only while they are in view, and the filter is sound.
    kills: Option<KillReport>,
    timings: &'a Timings,
}

impl Inspector {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        mut subject: InspectorSubject,
        keys: &Hotkeys,
        art: &mut Art,
        flash: Flash,
    ) -> Option<InspectorRequest> {
        // It is lent to the views while they change the rest of the inspector.
        let answer = self.answer.take()?;
        let asked = self.question();

        let mut edit = None;
        if self.view == View::Table {
            edit = self.show_detail(ui, &answer, &mut subject, art);
        }

        ui.horizontal(|ui| {
            self.show_tabs(ui, answer.population.is_war);
            if self.view != View::Story {
                ui.separator();
                self.show_filter(ui, &answer.population.cast);
            }
        });
        if self.view == View::Story
            && let InspectorSubject::War { story, .. } = subject
        {
            story(ui, art);
            self.answer = Some(answer);
            return None;
        }

        let (ledger, timings) = match subject {
            InspectorSubject::War {
                ledger, timings, ..
            } => (ledger, timings),
            InspectorSubject::Duel { history, .. } => (&history.ledger, &history.timings),
        };
        let kills = match (self.view, &self.filter) {
            (View::Kills, Ok(filter)) => {
                let grouping = self.kill_grouping;
                Some(KillReport::new(
                    ledger,
                    &answer.population,
                    filter,
                    grouping,
                ))
            }
            _ => None,
        };
        let data = ViewData {
            answer: &answer,
            kills,
            timings,
        };
        let export = ui.horizontal(|ui| self.show_options(ui, &data)).inner;
        let locate = self.show_view(ui, &data, keys, flash);

        // A duel's reader works a little in each frame. A war's wakes the window.
        let is_duel_being_read =
            !answer.population.is_war && answer.survey.as_ref() != Some(&asked.survey);
        if self.question() != asked || is_duel_being_read {
            ui.ctx().request_repaint();
        }

        self.answer = Some(answer);
        locate.or(export).or(edit.map(InspectorRequest::Edit))
    }

    fn show_detail(
        &mut self,
        ui: &mut Ui,
        answer: &InspectorAnswer,
        subject: &mut InspectorSubject,
        art: &mut Art,
    ) -> Option<TypedEdit> {
        const MAX_WIDTH: f32 = 620.0;

        let duel = match subject {
            InspectorSubject::Duel { history, systems } => Some(DuelDetail {
                history,
                systems: &mut **systems,
            }),
            InspectorSubject::War { .. } => None,
        };
        // A war's table has more columns.
        let share_of_width = if answer.population.is_war { 0.29 } else { 0.37 };
        let margin = Margin {
            left: 12,
            ..Margin::ZERO
        };

        Panel::right("detail")
            .frame(Frame::NONE.inner_margin(margin))
            .exact_size((ui.available_width() * share_of_width).min(MAX_WIDTH))
            .resizable(false)
            .show_inside(ui, |ui| self.detail.show(ui, answer, art, duel))
            .inner
    }

    fn show_tabs(&mut self, ui: &mut Ui, is_war: bool) {
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for view in View::ALL.into_iter().chain(is_war.then_some(View::Story)) {
                ui.selectable_value(&mut self.view, view, view.name());
            }
        });
    }

    pub fn show_filter(&mut self, ui: &mut Ui, cast: &Cast) {
        let mut text = self.filter_text.clone();
        let width = (ui.available_width() - 130.0).min(300.0);
        widgets::field(ui, "Filter", &mut text, "a name, or life < 20", width);
        if !text.is_empty() && ui.button("Clear").clicked() {
            text.clear();
        }
        if text != self.filter_text {
            self.set_filter(text, cast);
        }
    }

    fn show_view(
        &mut self,
        ui: &mut Ui,
        data: &ViewData,
        keys: &Hotkeys,
        flash: Flash,
    ) -> Option<InspectorRequest> {
        let answer = data.answer;
        // A view stays blank while the answer is still to an earlier question.
        let answered = answer.survey.as_ref().map(|survey| survey.kind);

        match (self.view, &self.filter) {
            (View::Ecs, _) => {
                if let Some(storage) = &answer.storage {
                    ecs::show(ui, storage, data.timings, answer.time_unit());
                }
            }
            (View::Story, _) => unreachable!("its war draws it"),
            (_, Err(error)) => widgets::error(ui, error),
            (View::Kills, Ok(_)) => {
                if let Some(kills) = &data.kills {
                    kills.show(ui);
                }
            }
            (View::Table, Ok(_)) => {
                if let Some(clicked) = self.table.show(ui, answer, self.selected, keys, flash) {
                    self.selected = Some(clicked);
                    return Some(InspectorRequest::Locate);
                }
            }
            (View::Histogram, Ok(filter)) => {
                if let Some(SurveyKind::Histogram(measure)) = answered
                    && let Some(histogram) = &answer.histogram
                    && let Some(range) = self.histogram.show(ui, histogram, measure, filter)
                {
                    let cast = &answer.population.cast;
                    self.set_filter(filter.within(measure, range).text(cast), cast);
                }
            }
            (View::Groups, Ok(_)) => {
                if let Some(SurveyKind::Groups(grouping, _)) = answered {
                    groups::show(ui, answer, grouping, self.statistic);
                }
            }
        }
        None
    }

    /// The line under the tabs.
    fn show_options(&mut self, ui: &mut Ui, data: &ViewData) -> Option<InspectorRequest> {
        let answer = data.answer;
        match self.view {
            View::Histogram => {
                self.show_measure_choice(ui, &answer.population.cast);
                self.show_histogram_options(ui);
            }
            View::Groups => {
                self.show_measure_choice(ui, &answer.population.cast);
                self.show_group_options(ui, answer.population.is_war);
            }
            View::Kills => self.show_kill_options(ui, data),
            View::Table | View::Ecs | View::Story => {}
        }

        if self.view != View::Kills && self.filter.is_ok() {
            if self.is_answered_by(answer) {
                let creatures = plural(answer.matches, "creature");
                let time = grouped(answer.time);
                ui.weak(format!("{creatures} at {} {time}", answer.time_unit()));
            } else {
                ui.weak("counting…");
            }
        }

        let from_the_right = Layout::right_to_left(Align::Center);
        let buttons = ui.with_layout(from_the_right, |ui| self.show_export_buttons(ui, data));
        buttons.inner
    }

    fn is_answered_by(&self, answer: &InspectorAnswer) -> bool {
        let question = self.question();
        self.filter.is_ok()
            && answer.survey.as_ref() == Some(&question.survey)
            && answer.storage.is_some() == question.wants_storage
    }

    fn show_measure_choice(&mut self, ui: &mut Ui, cast: &Cast) {
        let label = ui.weak("Measure");
        let choice = ComboBox::from_id_salt("measure")
            .selected_text(shortened(&self.measure.name(cast), 14))
            .show_ui(ui, |ui| {
                for measure in CreatureMeasure::charted(cast) {
                    let name = shortened(&measure.name(cast), 24);
                    ui.selectable_value(&mut self.measure, measure, name);
                }
            });
        choice.response.labelled_by(label.id);
    }

    fn show_histogram_options(&mut self, ui: &mut Ui) {
        ui.checkbox(&mut self.histogram.is_logarithmic, "Log scale");
        for side in Side::BOTH {
            let (key, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
            let colour = sides::colour(side, 0);
            sides::paint_key(ui.painter(), key.right_center(), 5.0, side, colour);
            ui.label(side.army());
        }
        ui.weak("Drag over the bars to filter.");
    }

    fn show_kill_options(&mut self, ui: &mut Ui, data: &ViewData) {
        show_groupings(ui, &mut self.kill_grouping, data.answer.population.is_war);
        if let Some(kills) = &data.kills {
            kills.show_totals(ui);
        }
        if self.filter().is_some_and(Filter::has_tests) {
            ui.weak("The dead have no numbers to test, so only names count.");
        }
    }

    fn show_group_options(&mut self, ui: &mut Ui, is_war: bool) {
        show_groupings(ui, &mut self.grouping, is_war);

        ui.weak("Chart");
        for statistic in GroupStatistic::ALL {
            ui.selectable_value(&mut self.statistic, statistic, statistic.name());
        }
    }

    fn show_export_buttons(&mut self, ui: &mut Ui, data: &ViewData) -> Option<InspectorRequest> {
        let answer = data.answer;
        let can_export = match self.view {
            View::Table => self.filter.is_ok(),
            // While the table is being read for an export, the answer is not this view's.
            View::Histogram | View::Groups => {
                self.is_answered_by(answer) && !self.pending_export.is_busy()
            }
            View::Kills => data.kills.is_some(),
            View::Ecs => answer.storage.is_some(),
            View::Story => false,
        };

        ui.add_space(10.0);
        let mut button = |text: &str| ui.add_enabled(can_export, Button::new(text)).clicked();
        let exports_view = button("Export CSV");
        let sheet = |file_name, csv| ExportContent::Sheet { file_name, csv };

        self.pending_export.content = match self.view {
            View::Table if !answer.population.is_war && button("Export scenario") => {
                return Some(InspectorRequest::ExportScenario);
            }
            View::Groups if button("Export the course") => {
                sheet("course.csv", groups::course_to_csv(answer, self.grouping))
            }
            View::Ecs if button("Export the times") => {
                let csv = ecs::times_to_csv(data.timings, answer.time_unit());
                sheet("times.csv", csv)
            }
            _ if !exports_view => return None,
            View::Story => return None,
            View::Table => ExportContent::Table,
            View::Histogram => {
                let bins = answer.histogram.as_ref().expect("the view is answered");
                sheet("histogram.csv", histogram::to_csv(bins))
            }
            View::Groups => sheet("groups.csv", groups::to_csv(answer, self.grouping)),
            View::Kills => {
                let kills = data.kills.as_ref().expect("the view is answered");
                sheet("kills.csv", kills.to_csv())
            }
            View::Ecs => {
                let storage = answer.storage.as_ref().expect("the view is answered");
                sheet("ecs.csv", ecs::to_csv(storage))
            }
        };
        Some(InspectorRequest::ExportTable)
    }
}

fn show_groupings(ui: &mut Ui, chosen: &mut Grouping, is_war: bool) {
    ui.weak("By");
    for grouping in Grouping::ALL {
        if is_war || grouping != Grouping::Regiment {
            ui.selectable_value(chosen, grouping, grouping.name());
        }
    }
}
