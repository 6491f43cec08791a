//! The lab screen.

mod plots;
mod study;

use std::sync::Arc;

use egui::{CentralPanel, Panel, ProgressBar, TextEdit, Ui};
use study::{Board, Form, Question};

use super::action::{Kit, Screen};
use super::look::{theme, widgets};
use super::menus::Shelf;
use super::task::{Task, lock};
use crate::rules::Stat;
use crate::scenario::Scenario;
use crate::text::plural;

const QUESTIONS: [(Question, &str, &str); 5] = [
    (Question::Simulate, "Simulate", "How often does this strategy win, and where does it die?"),
    (Question::Compare, "Compare", "Which strategy is better, and by how much?"),
    (Question::Sweep, "Sweep", "How does the chance change with one stat, or two?"),
    (Question::Tune, "Tune", "What should this number be?"),
    (Question::Weights, "Weights", "What is one more point of each hero stat worth?"),
];

#[derive(Default)]
pub(super) struct Lab {
    scenario: Option<Arc<Scenario>>,
    form: Form,
    board: Board,
    study: Task<()>,
    error: Option<String>,
}

impl Lab {
    /// Takes a scenario, and suggests its last foe's life as the stat to vary.
    pub fn choose(&mut self, scenario: &Arc<Scenario>) {
        self.scenario = Some(scenario.clone());
        if let Some(last) = scenario.array.last() {
            let (key, life) = (&scenario.catalogue.template(last.creature.template).key, last.creature.stats.life);
            let (most, step) = (life.saturating_mul(2).min(*Stat::Life.limits().end()), life / 1000 * 10 + 1);
            self.form.vary = [
                format!("{key}.life=1..{most}{}", if step > 1 { format!(":{step}") } else { String::new() }),
                String::new(),
            ];
        }
    }

    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit, shelf: &Shelf) {
        if let Some(result) = self.study.poll() {
            self.error = result.err().filter(|_| !self.study.progress.is_cancelled());
        }
        kit.pace.poll_if(self.study.is_busy());
        widgets::top_bar(ui, kit, Screen::Title, "Lab", true, |ui, _| {
            for (question, name, about) in QUESTIONS.into_iter().rev() {
                if ui.selectable_value(&mut self.form.question, question, name).on_hover_text(about).changed() {
                    (self.board, self.study, self.error) = Default::default();
                }
            }
        });
        Panel::left("lab form")
            .frame(widgets::panel())
            .exact_size(330.0)
            .resizable(false)
            .show_inside(ui, |ui| self.show_form(ui, kit, shelf));
        CentralPanel::default().frame(widgets::panel().fill(theme::PLUM).inner_margin(16)).show_inside(ui, |ui| {
            match &*lock(&self.board) {
                Some((_, findings)) => plots::show(ui, findings, kit),
                None => drop(ui.centered_and_justified(|ui| {
                    ui.label(widgets::title(QUESTIONS[self.form.question as usize].2, 22.0).color(theme::MIST))
                })),
            }
        });
    }

    fn show_form(&mut self, ui: &mut Ui, kit: &mut Kit, shelf: &Shelf) {
        let mut scenario = self.scenario.clone().unwrap_or_else(|| shelf.example("scuba").clone());
        if shelf.pick(ui, kit, &mut scenario) || self.scenario.replace(scenario.clone()).is_none() {
            self.choose(&scenario);
        }
        let Form { question, strategy, rivals, runs, seed, vary: [first, second], target } = &mut self.form;
        let (label, text, rows) = if *question == Question::Compare {
            ("Strategies, one to a line", rivals, 6)
        } else {
            ("Strategy: rules, or a name such as best", strategy, 3)
        };
        let label = ui.weak(label);
        ui.add(TextEdit::multiline(text).desired_rows(rows).desired_width(f32::INFINITY).margin(6))
            .labelled_by(label.id);
        let mut fields = match question {
            Question::Sweep => vec![
                ("Vary", first, "e.g. Dragon.life=1..2000:50"),
                ("And vary, for a heat map", second, "e.g. Rabbit.bombs=0..5"),
            ],
            Question::Tune => vec![("Vary", first, "e.g. Dragon.life=1..2000"), ("Target chance", target, "e.g. 60%")],
            _ => Vec::new(),
        };
        fields.extend([("Runs", runs, ""), ("Seed", seed, "fresh")]);
        let mut entered = false;
        for (label, text, hint) in fields {
            entered |= widgets::field(ui, label, text, hint, f32::INFINITY);
        }

        ui.add_space(6.0);
        ui.horizontal(|ui| {
            let run = ui.add(widgets::primary("Run"));
            if kit.is_new_screen {
                run.request_focus();
            }
            if run.clicked() || entered {
                (self.board, self.error) = Default::default();
                let (form, board) = (self.form.clone(), self.board.clone());
                self.study = Task::start(move |progress| study::answer(&form, scenario, &board, progress));
                kit.pace.at_once();
            }
            if ui.add_enabled(self.study.is_busy(), egui::Button::new("Cancel")).clicked() {
                self.study.progress.cancel();
            }
        });
        let progress = &self.study.progress;
        if self.study.is_busy() {
            let text = if progress.total() == 0 { "preparing…".into() } else { plural(progress.done(), "run") };
            ui.add(ProgressBar::new(progress.done() as f32 / progress.total().max(1) as f32).text(text));
        } else if progress.is_cancelled() {
            ui.weak("Cancelled. This is what was found by then.");
        }
        lock(&self.board).iter().for_each(|(seed, _)| {
            drop(
                ui.add(
                    egui::Label::new(egui::RichText::new(format!("Played with seed {seed}")).weak()).selectable(true),
                ),
            )
        });
        self.error.iter().for_each(|error| widgets::error(ui, error));
    }
}
