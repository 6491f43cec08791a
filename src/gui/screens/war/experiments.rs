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
use crate::war::balance::{Balance, Finding};
use crate::war::runs::{DEFAULT_TICKS, Ending, Runs};
use crate::war::{Formation, Plan, Winner};

const RUNS: u64 = 100;
/// About so many wars go into a search.
const SEARCH: u64 = 260;

struct Outcome {
    /// By side.
    counts: [u64; 2],
    search: Option<(Side, Finding)>,
    runs: Runs,
}

#[derive(Resource, Default)]
pub struct Experiments {
    task: Task<Outcome>,
    outcome: Option<Result<Outcome, String>>,
    /// What they are about. An outcome names its own sizes and seeds.
    subject: Option<(Arc<Scenario>, String, Formation)>,
    balances_arrays: bool,
}

pub fn poll(mut experiments: ResMut<Experiments>, mut pace: ResMut<Pace>) {
    pace.poll_if(experiments.task.is_busy());
    if let Some(outcome) = experiments.task.poll() {
        experiments.outcome = Some(outcome);
    }
}

fn run(mut plan: Plan, side: Option<Side>, progress: &Progress) -> Result<Outcome, InputError> {
    let mut search = None;
    if let Some(side) = side {
        let balance = Balance::find(&plan, side, DEFAULT_TICKS, progress)?;
        (plan, search) = (balance.plan, Some((side, balance.finding)));
    }
    progress.restart(RUNS);
    let is_measured = search.is_none_or(|(_, finding)| finding == Finding::Balanced);
    let runs = if is_measured {
        Runs::play(&plan, RUNS, DEFAULT_TICKS, progress)?
    } else {
        Runs::default()
    };
    Ok(Outcome {
        counts: [plan.heroes, plan.arrays],
        search,
        runs,
    })
}

impl Experiments {
    pub fn cancel(&self) {
        self.task.progress.cancel();
    }

    /// `plan` is the form's, if that is sound. Returns whether the form was given new sizes.
    pub fn show(&mut self, ui: &mut Ui, plan: Option<&Plan>, form: &mut WarForm) -> bool {
        let (scenario, strategy, formation) =
            (&form.scenario, &form.typed.strategy, form.typed.formation);
        if !self.subject.as_ref().is_some_and(|own| {
            Arc::ptr_eq(&own.0, scenario) && (&own.1, own.2) == (strategy, formation)
        }) {
            *self = Self {
                subject: Some((scenario.clone(), strategy.clone(), formation)),
                balances_arrays: self.balances_arrays,
                ..default()
            };
        }
        if self.task.is_busy() {
            self.show_progress(ui);
            return false;
        }
        let plan = plan.filter(|_| !form.has_changed());
        let mut asked = None;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 8.0;
            if ui
                .add_enabled(plan.is_some(), Button::new("Run 100 times"))
                .clicked()
            {
                asked = Some(None);
            }
            let balance = ui.add_enabled(plan.is_some(), Button::new("Find the balance"));
            if balance
                .on_hover_text("The size at which the heroes win half the time")
                .clicked()
            {
                asked = Some(Some(Side::BOTH[usize::from(self.balances_arrays)]));
            }
        });
        if let Some((plan, side)) = plan.cloned().zip(asked) {
            (self.task, self.outcome) =
                (Task::start(move |progress| run(plan, side, progress)), None);
        }
        let is_resized = match &self.outcome {
            Some(Ok(outcome)) => outcome.show(ui, form),
            Some(Err(error)) => {
                widgets::error(ui, error);
                false
            }
            None => false,
        };
        ui.checkbox(
            &mut self.balances_arrays,
            RichText::new("Balance the arrays, not the heroes").size(12.5),
        );
        is_resized
    }

    fn show_progress(&self, ui: &mut Ui) {
        let (done, total) = (self.task.progress.done(), self.task.progress.total());
        let (share, text) = match total {
            0 => (
                done.min(SEARCH - 1) as f32 / SEARCH as f32,
                format!("Searching: {}", plural(done, "war")),
            ),
            _ => (
                done as f32 / total as f32,
                format!("{done} of {total} wars"),
            ),
        };
        ui.horizontal(|ui| {
            ui.add(
                ProgressBar::new(share)
                    .desired_width(ui.available_width() - 86.0)
                    .text(text),
            );
            if ui.button("Cancel").clicked() {
                self.cancel();
            }
        });
    }
}

impl Outcome {
    /// Returns whether the form was given its sizes.
    fn show(&self, ui: &mut Ui, form: &mut WarForm) -> bool {
        let sizes = format!(
            "{} against {}",
            grouped(self.counts[0]),
            grouped(self.counts[1])
        );
        let found = self.search.map(|(side, finding)| match finding {
            Finding::Balanced => format!("The balance is at {sizes}."),
            Finding::Interrupted => format!("Cancelled, with the search at {sizes}."),
            Finding::TooStrong => format!(
                "No balance: the {} are too strong even at {sizes}.",
                side.army()
            ),
            Finding::TooWeak => format!(
                "No balance: the {} are too weak even at {sizes}.",
                side.army()
            ),
            Finding::Undecided => format!("No balance: at {sizes}, no war had a winner."),
        });
        found
            .iter()
            .for_each(|found| _ = ui.colored_label(theme::GOLD, found));
        let Some((rate, interval)) = self.runs.win_rate() else {
            if found.is_none() {
                ui.weak("Cancelled before any war had ended.");
            }
            return false;
        };
        let (runs, [low, high]) = (&self.runs, interval.map(widgets::brief_percent));
        ui.label(format!(
            "The heroes win {} of {}: {}",
            runs.wins(),
            plural(runs.len(), "war"),
            widgets::brief_percent(rate)
        ));
        let median = |of: fn(&crate::war::Census) -> u64| {
            grouped(runs.spread(of).map_or(0, |spread| spread.median))
        };
        let (heroes, arrays, ticks) = (
            median(|it| it.heroes),
            median(|it| it.arrays),
            median(|it| it.tick),
        );
        let mut notes = format!(
            "95% interval {low} to {high}, at {sizes}. Medians: heroes left {heroes}, arrays left {arrays}, ticks {ticks}."
        );
        let undecided = runs.len() - runs.ended(Ending::Won);
        notes.extend((undecided > 0).then(|| format!(" {undecided} had no winner.")));
        notes.extend((runs.len() < RUNS).then_some(" The rest were cancelled."));
        ui.label(RichText::new(notes).size(12.0).color(theme::MIST));

        let before = form.counts();
        ui.horizontal_wrapped(|ui| {
            if self.search.is_some() && ui.button("Use these sizes").clicked() {
                form.set_counts(self.counts);
            }
            for (winner, text) in [
                (Winner::Heroes, "See a win"),
                (Winner::Arrays, "See a loss"),
            ] {
                if let Some(run) = runs
                    .won_by(winner)
                    .next()
                    .filter(|_| ui.button(text).clicked())
                {
                    form.set_counts(self.counts);
                    form.set_seed(run.seed);
                }
            }
        });
        form.counts() != before
    }
}
