//! "Run 100 times from here": how often the heroes win on each course, with other dice.

use egui::{Align2, Key, ProgressBar, Rect, RichText, Sense, Ui, pos2, vec2};

use super::wording::course_name;
use super::worker::{TimelineReport, WarReport};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::platform::threads::Task;
use crate::input::InputError;
use crate::text::{grouped, plural};
use crate::war::Plan;
use crate::war::runs::WarRuns;
use crate::war::timeline::WarCourse;

const RUNS: u64 = 100;

type RunsByCourse = Vec<(WarCourse, WarRuns)>;

#[derive(Default)]
pub struct CourseOdds {
    task: Task<RunsByCourse>,
    outcome: Option<Result<RunsByCourse, String>>,
    /// That from which the wars are played.
    tick: u64,
    /// Those that had been made by then.
    edits_made: u64,
}

impl CourseOdds {
    pub fn cancel(&self) {
        self.task.progress.cancel();
    }

    /// Returns whether wars are still being played.
    pub fn poll(&mut self) -> bool {
        if let Some(outcome) = self.task.poll() {
            self.outcome = Some(outcome);
        }
        self.task.is_busy()
    }

    /// After an edit, they are of a course that is no more.
    pub fn forget_if_stale(&mut self, timeline: &TimelineReport) {
        if timeline.edits_made != self.edits_made {
            *self = Self::default();
            self.edits_made = timeline.edits_made;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, keys: &Hotkeys, plan: &Plan, report: &WarReport) {
        if self.task.is_busy() {
            self.show_progress(ui);
            return;
        }
        if widgets::keyed(ui, keys, "Run 100 times from here", Key::N, false) {
            self.start(plan.clone(), report);
        }
        match &self.outcome {
            Some(Ok(outcome)) => show_outcome(ui, self.tick, outcome),
            Some(Err(error)) => widgets::error(ui, error),
            None => {
                let about = "Plays on from this tick with other dice, on each course.";
                ui.label(RichText::new(about).small().color(theme::MIST));
            }
        }
    }

    fn start(&mut self, plan: Plan, report: &WarReport) {
        let moments = report.timeline.moments.clone();
        self.tick = report.census.tick;
        self.outcome = None;
        self.task = Task::start(move |progress| {
            progress.restart(RUNS * moments.len() as u64);
            let mut outcome = Vec::new();
            for (course, moment) in moments {
                let runs = if progress.is_cancelled() {
                    WarRuns::default()
                } else {
                    moment.play_on(RUNS, plan.default_max_ticks(), progress)?
                };
                outcome.push((course, runs));
            }
            Ok::<_, InputError>(outcome)
        });
    }

    fn show_progress(&self, ui: &mut Ui) {
        let done = self.task.progress.done();
        let total = self.task.progress.total().max(RUNS);
        let bar =
            ProgressBar::new(done as f32 / total as f32).text(format!("{done} of {total} wars"));
        ui.horizontal(|ui| {
            ui.add(bar.desired_width(ui.available_width() - 86.0));
            if ui.button("Cancel").clicked() {
                self.cancel();
            }
        });
    }
}

fn show_outcome(ui: &mut Ui, tick: u64, outcome: &RunsByCourse) {
    let heading = format!(
        "The heroes' wins from tick {}, with 95% intervals",
        grouped(tick)
    );
    ui.label(RichText::new(heading).small().color(theme::MIST));
    for (course, runs) in outcome {
        let name = course_name(*course);
        let Some((rate, interval)) = runs.win_rate() else {
            ui.weak(format!("{name}: cancelled before any war had ended"));
            continue;
        };
        let [low, high] = interval.map(widgets::brief_percent);
        let wins = runs.wins();
        let wars = plural(runs.len(), "war");
        let text = format!("{name}: {wins} of {wars}, {low} to {high}");
        ui.label(RichText::new(text).size(13.5));
        paint_interval(ui, *course, rate, interval);
    }
}

/// On a scale from no wins to all.
fn paint_interval(ui: &mut Ui, course: WarCourse, rate: f64, interval: [f64; 2]) {
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 9.0), Sense::hover());
    let scale = bar.shrink2(vec2(4.0, 0.0));
    let x_of = |chance: f64| scale.left() + scale.width() * chance as f32;
    let colour = match course {
        WarCourse::First => theme::MIST,
        WarCourse::Branch => theme::GOLD,
    };

    let painter = ui.painter();
    painter.rect_filled(bar, 4, theme::DUSK);
    let span = Rect::from_x_y_ranges(x_of(interval[0])..=x_of(interval[1]), bar.y_range());
    painter.rect_filled(span, 4, colour.gamma_multiply(0.5));
    let point =
        Align2::CENTER_CENTER.anchor_size(pos2(x_of(rate), bar.center().y), vec2(3.0, 13.0));
    painter.rect_filled(point, 1, colour);
}
