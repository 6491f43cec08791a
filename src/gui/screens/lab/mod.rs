//! The lab screen.

mod plots;
mod study;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{CentralPanel, Key, Panel, ProgressBar, ScrollArea, TextEdit, Ui};
use study::{Form, Question, SharedFindings};

use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::pace::Pace;
use crate::gui::pass::{DrawStage, RootUi};
use crate::gui::platform::threads::{Task, lock};
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::gui::shared::opening::ScenarioChosen;
use crate::gui::shared::scenarios::Scenarios;
use crate::gui::shared::writing::FileWriter;
use crate::rules::Stat;
use crate::scenario::Scenario;
use crate::strategy::DEFAULT;
use crate::text::plural;

pub fn plugin(app: &mut App) {
    app.init_resource::<Lab>()
        .add_systems(Update, (take_chosen_scenario, follow_study.run_if(in_state(Screen::Lab))))
        .add_systems(
            EguiPrimaryContextPass,
            (show_questions, show_form, show_findings).chain().in_set(DrawStage::Screen).run_if(in_state(Screen::Lab)),
        );
}

const QUESTIONS: [(Question, &str, &str); 5] = [
    (Question::Simulate, "Simulate", "How often does this strategy win, and where does it die?"),
    (Question::Compare, "Compare", "Which strategy is better, and by how much?"),
    (Question::Sweep, "Sweep", "How does the chance change with one stat, or two?"),
    (Question::Tune, "Tune", "What should this number be?"),
    (Question::Weights, "Weights", "What is one more point of each hero stat worth?"),
];

#[derive(Resource, Default)]
struct Lab {
    scenario: Option<Arc<Scenario>>,
    form: Form,
    findings: SharedFindings,
    study: Task<()>,
    error: Option<String>,
}

fn take_chosen_scenario(mut chosen: MessageReader<ScenarioChosen>, mut lab: ResMut<Lab>) {
    chosen.read().for_each(|chosen| lab.choose(&chosen.0));
}

fn follow_study(mut lab: ResMut<Lab>, mut pace: ResMut<Pace>) {
    pace.poll_if(lab.study.is_busy());
    if let Some(result) = lab.study.poll() {
        lab.error = result.err().filter(|_| !lab.study.progress.is_cancelled());
    }
}

fn show_questions(
    mut ui: ResMut<RootUi>,
    keys: Res<Hotkeys>,
    mut lab: ResMut<Lab>,
    mut next: ResMut<NextState<Screen>>,
) {
    let questions = |ui: &mut Ui| {
        for (question, name, about) in QUESTIONS.into_iter().rev() {
            if ui.selectable_value(&mut lab.form.question, question, name).on_hover_text(about).changed() {
                (lab.findings, lab.study, lab.error) = default();
            }
        }
    };
    if widgets::top_bar(&mut ui, "Lab", questions) || keys.pressed(&ui, Key::Escape) {
        next.set(Screen::Title);
    }
}

fn show_form(
    mut ui: ResMut<RootUi>,
    mut lab: ResMut<Lab>,
    scenarios: Res<Scenarios>,
    screen: Res<State<Screen>>,
    mut ask: MessageWriter<AskForFile>,
    mut writer: ResMut<FileWriter>,
) {
    Panel::left("lab form").frame(widgets::panel()).exact_size(330.0).resizable(false).show_inside(&mut ui, |ui| {
        let mut scenario = lab.scenario.clone().unwrap_or_else(|| scenarios.example("scuba").clone());
        if scenarios.pick(ui, &mut scenario, &mut ask) || lab.scenario.replace(scenario.clone()).is_none() {
            lab.choose(&scenario);
        }
        if lab.show_fields(ui, screen.is_changed()) {
            lab.form.rivals.lines().chain([&*lab.form.strategy]).for_each(|text| writer.protect_strategy(text));
            (lab.findings, lab.error) = default();
            let (form, findings) = (lab.form.clone(), lab.findings.clone());
            lab.study = Task::start(move |progress| study::answer(&form, scenario, &findings, progress));
        }
        lab.show_progress(ui);
    });
}

fn show_findings(mut ui: ResMut<RootUi>, lab: Res<Lab>, mut fights: MessageWriter<StartFight>) {
    CentralPanel::default().frame(widgets::panel().fill(theme::PLUM).inner_margin(16)).show_inside(&mut ui, |ui| {
        match &*lock(&lab.findings) {
            Some((_, findings)) => plots::show(ui, findings, &mut fights),
            None => drop(ui.centered_and_justified(|ui| {
                ui.label(widgets::title(QUESTIONS[lab.form.question as usize].2, 22.0).color(theme::MIST))
            })),
        }
    });
}

fn rivals_for(scenario: &Scenario) -> String {
    if scenario.hero.profile.has_usual_moves() {
        return Form::default().rivals;
    }
    let keys = scenario.hero_moves().iter().take(2).map(|&id| &*scenario.book().rule(id).key);
    [DEFAULT].into_iter().chain(keys).collect::<Vec<_>>().join("\n")
}

impl Lab {
    /// Takes a scenario, and suggests strategies that its hero can play, and its last foe's life as the stat to vary.
    fn choose(&mut self, scenario: &Arc<Scenario>) {
        if self.form.rivals == self.scenario.as_deref().map_or_else(|| Form::default().rivals, rivals_for) {
            self.form.rivals = rivals_for(scenario);
        }
        self.scenario = Some(scenario.clone());
        if let Some(last) = scenario.array.last() {
            let (key, life) = (&scenario.catalogue.template(last.creature.template).key, last.creature.stats.life);
            // A ceiling that equals the life is taken to follow it.
            let ceiling = Some(last.creature.profile.max_life).filter(|&ceiling| ceiling > life).unwrap_or(i32::MAX);
            let (most, step) =
                (life.saturating_mul(2).min(ceiling).min(*Stat::Life.limits().end()), life / 1000 * 10 + 1);
            self.form.vary = [
                format!("{key}.life=1..{most}{}", if step > 1 { format!(":{step}") } else { String::new() }),
                String::new(),
            ];
        }
    }

    /// Returns whether the study is to run.
    fn show_fields(&mut self, ui: &mut Ui, takes_focus: bool) -> bool {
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
            if takes_focus {
                run.request_focus();
            }
            entered |= run.clicked();
            if ui.add_enabled(self.study.is_busy(), egui::Button::new("Cancel")).clicked() {
                self.study.progress.cancel();
            }
        });
        entered
    }

    fn show_progress(&self, ui: &mut Ui) {
        let progress = &self.study.progress;
        if self.study.is_busy() {
            let text = if progress.total() == 0 { "preparing…".into() } else { plural(progress.done(), "run") };
            ui.add(ProgressBar::new(progress.done() as f32 / progress.total().max(1) as f32).text(text));
        } else if progress.is_cancelled() {
            ui.weak("Cancelled. This is what was found by then.");
        }
        lock(&self.findings).iter().for_each(|(seed, _)| {
            drop(
                ui.add(
                    egui::Label::new(egui::RichText::new(format!("Played with seed {seed}")).weak()).selectable(true),
                ),
            )
        });
        self.error.iter().for_each(|error| widgets::error(ui, error));
        ScrollArea::vertical().show(ui, |ui| widgets::warnings(ui, &progress.warnings().all()));
    }
}
