//! The same war played many times, and the search for its balance.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{Button, ProgressBar, RichText, Ui};

use super::form::WarForm;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::platform::threads::Task;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Side;
use crate::scenario::Scenario;
use crate::text::{grouped, plural};
use crate::war::Ending;
use crate::war::balance::{Balance, Finding};
use crate::war::runs::WarRuns;
use crate::war::{Census, Formation, Plan, Winner};

const RUNS: u64 = 100;
/// About so many wars go into a search.
const WARS_A_SEARCH: u64 = 260;
/// Each as it reads after a count of wars.
const ENDINGS: [(Ending, &str); 8] = [
    (Ending::Won, "by slaughter"),
    (Ending::Routed, "by a rout"),
    (Ending::Goal, "by the goal"),
    (Ending::Limit, "by the time limit"),
    (Ending::Draw, "drawn"),
    (Ending::Stalemate, "in stalemate"),
    (Ending::CutOff, "cut off"),
    (Ending::TickLimit, "given up undecided"),
];

pub fn poll(mut experiments: ResMut<Experiments>, mut pace: ResMut<Pace>) {
    pace.poll_if(experiments.task.is_busy());
    if let Some(outcome) = experiments.task.poll() {
        experiments.outcome = Some(outcome);
    }
}

#[derive(Resource, Default)]
pub struct Experiments {
    task: Task<ExperimentOutcome>,
    outcome: Option<Result<ExperimentOutcome, String>>,
    subject: Option<ExperimentSubject>,
    balances_arrays: bool,
}

/// What an outcome is true of. It names its own sizes and seeds.
struct ExperimentSubject {
    scenario: Arc<Scenario>,
    strategy: String,
    formation: Formation,
}

impl ExperimentSubject {
    fn of(form: &WarForm) -> Self {
        Self {
            scenario: form.scenario.clone(),
            strategy: form.typed.strategy.clone(),
            formation: form.typed.formation,
        }
    }

    fn is_that_of(&self, form: &WarForm) -> bool {
        Arc::ptr_eq(&self.scenario, &form.scenario)
            && self.strategy == form.typed.strategy
            && self.formation == form.typed.formation
    }
}

impl Experiments {
    pub fn cancel(&self) {
        self.task.progress.cancel();
    }

    /// `plan` is the form's, if that is sound. Returns whether the form was given new sizes.
    pub fn show(&mut self, ui: &mut Ui, plan: Option<&Plan>, form: &mut WarForm) -> bool {
        let subject = self.subject.as_ref();
        if !subject.is_some_and(|subject| subject.is_that_of(form)) {
            self.subject = Some(ExperimentSubject::of(form));
            self.task = Task::default();
            self.outcome = None;
        }
        if self.task.is_busy() {
            self.show_progress(ui);
            return false;
        }

        let current_plan = if form.has_changed() { None } else { plan };
        ui.horizontal(|ui| self.show_buttons(ui, current_plan));

        let counts_before = form.counts();
        match &self.outcome {
            Some(Ok(outcome)) => outcome.show(ui, form),
            Some(Err(error)) => widgets::error(ui, error),
            None => {}
        }

        let label = RichText::new("Balance the arrays, not the heroes").size(12.5);
        ui.checkbox(&mut self.balances_arrays, label);
        form.counts() != counts_before
    }

    fn show_buttons(&mut self, ui: &mut Ui, plan: Option<&Plan>) {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 8.0;
        let run = ui.add_enabled(plan.is_some(), Button::new("Run 100 times"));
        let balance = ui.add_enabled(plan.is_some(), Button::new("Find the balance"));
        let balance = balance.on_hover_text("The size at which the heroes win half the time");

        let Some(plan) = plan else { return };
        if run.clicked() {
            self.start(plan.clone(), None);
        } else if balance.clicked() && self.balances_arrays {
            self.start(plan.clone(), Some(Side::Array));
        } else if balance.clicked() {
            self.start(plan.clone(), Some(Side::Hero));
        }
    }

    fn start(&mut self, plan: Plan, side_to_balance: Option<Side>) {
        self.outcome = None;
        self.task = Task::start(move |progress| {
            ExperimentOutcome::measure(plan, side_to_balance, progress)
        });
    }

    fn show_progress(&self, ui: &mut Ui) {
        let done = self.task.progress.done();
        let total = self.task.progress.total();
        // A search doesn't know its total.
        let bar = if total == 0 {
            let share = done.min(WARS_A_SEARCH - 1) as f32 / WARS_A_SEARCH as f32;
            ProgressBar::new(share).text(format!("Searching: {}", plural(done, "war")))
        } else {
            ProgressBar::new(done as f32 / total as f32).text(format!("{done} of {total} wars"))
        };

        ui.horizontal(|ui| {
            ui.add(bar.desired_width(ui.available_width() - 86.0));
            if ui.button("Cancel").clicked() {
                self.cancel();
            }
        });
    }
}

struct ExperimentOutcome {
    /// The heroes, and the arrays.
    counts: [u64; 2],
    /// The side whose balance was sought, and what came of it.
    search: Option<(Side, Finding)>,
    runs: WarRuns,
}

impl ExperimentOutcome {
    fn measure(
        mut plan: Plan,
        side_to_balance: Option<Side>,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let mut search = None;
        if let Some(side) = side_to_balance {
            let balance = Balance::find(&plan, side, plan.default_max_ticks(), progress)?;
            search = Some((side, balance.finding));
            plan = balance.plan;
        }

        progress.restart(RUNS);
        let runs = match search {
            None | Some((_, Finding::Balanced)) => {
                WarRuns::play(&plan, RUNS, plan.default_max_ticks(), progress)?
            }
            Some(_) => WarRuns::default(),
        };
        Ok(Self {
            counts: [plan.heroes, plan.arrays],
            search,
            runs,
        })
    }

    fn show(&self, ui: &mut Ui, form: &mut WarForm) {
        if let Some((side, finding)) = self.search {
            ui.colored_label(theme::GOLD, self.describe_finding(side, finding));
        }
        let Some((rate, interval)) = self.runs.win_rate() else {
            if self.search.is_none() {
                ui.weak("Cancelled before any war had ended.");
            }
            return;
        };

        let wins = self.runs.wins();
        let wars = plural(self.runs.len(), "war");
        let rate = widgets::brief_percent(rate);
        ui.label(format!("The heroes win {wins} of {wars}: {rate}"));
        let details = RichText::new(self.describe_runs(interval));
        ui.label(details.size(12.0).color(theme::MIST));

        ui.horizontal_wrapped(|ui| self.show_links(ui, form));
    }

    /// Buttons that put these wars in the form.
    fn show_links(&self, ui: &mut Ui, form: &mut WarForm) {
        if self.search.is_some() && ui.button("Use these sizes").clicked() {
            form.set_counts(self.counts);
        }
        for (winner, text) in [
            (Some(Winner::Heroes), "See a win"),
            (Some(Winner::Arrays), "See a loss"),
            (None, "See a draw"),
        ] {
            if let Some(run) = self.runs.0.iter().find(|run| run.winner == winner)
                && ui.button(text).clicked()
            {
                form.set_counts(self.counts);
                form.set_seed(run.seed);
            }
        }
    }

    fn describe_sizes(&self) -> String {
        let [heroes, arrays] = self.counts.map(grouped);
        format!("{heroes} against {arrays}")
    }

    fn describe_finding(&self, side: Side, finding: Finding) -> String {
        let sizes = self.describe_sizes();
        let army = side.army();
        match finding {
            Finding::Balanced => format!("The balance is at {sizes}."),
            Finding::Interrupted => format!("Cancelled, with the search at {sizes}."),
            Finding::TooStrong => format!("No balance: the {army} are too strong even at {sizes}."),
            Finding::TooWeak => format!("No balance: the {army} are too weak even at {sizes}."),
            Finding::Undecided => format!("No balance: at {sizes}, no war had a winner."),
        }
    }

    fn describe_endings(&self) -> String {
        let mut parts = Vec::new();
        for (ending, words) in ENDINGS {
            let count = self.runs.ended(ending);
            if count > 0 {
                parts.push(format!("{count} {words}"));
            }
        }
        parts.join(", ")
    }

    fn describe_runs(&self, interval: [f64; 2]) -> String {
        let median = |measure: fn(&Census) -> u64| {
            let quartiles = self.runs.spread(measure);
            grouped(quartiles.expect("wars that have a win rate").median)
        };
        let heroes = median(|census| census.heroes);
        let arrays = median(|census| census.arrays);
        let ticks = median(|census| census.tick);
        let [low, high] = interval.map(widgets::brief_percent);
        let sizes = self.describe_sizes();

        let mut text = format!(
            "95% interval {low} to {high}, at {sizes}. \
             Medians: heroes left {heroes}, arrays left {arrays}, ticks {ticks}."
        );
        text += &format!(" Endings: {}.", self.describe_endings());
        if self.runs.len() < RUNS {
            text += " The rest were cancelled.";
        }
        text
    }
}
