//! Autoplay's controls: the strategy, the buttons, the speed and when to pause.

use bevy::ecs::system::SystemParam;
use bevy::prelude::{Commands, Res, ResMut};
use egui::{ComboBox, Key, Label, Slider, Ui};

use super::autoplay::{Autoplay, FULL_SPEED};
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::look::widgets;
use crate::gui::screens::fight::state::{AutoplayMode, FightCommand, FightSummary};
use crate::scenario::Scenario;
use crate::strategy::{BUILT_IN, DEFAULT};
use crate::text::{grouped, shortened};

/// In turns a second.
const SLOWEST_SPEED: f64 = 0.5;
/// What each field leaves for the controls that follow it.
const ROOM_AFTER_STRATEGY: f32 = 880.0;
const ROOM_FOR_PAUSE_LABEL: f32 = 110.0;

#[derive(SystemParam)]
pub struct AutoplayBar<'w, 's> {
    commands: Commands<'w, 's>,
    autoplay: ResMut<'w, Autoplay>,
    keys: Res<'w, Hotkeys>,
    cast: Res<'w, Cast>,
    summary: Res<'w, FightSummary>,
}

impl AutoplayBar<'_, '_> {
    pub fn show(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let was_running = self.autoplay.is_running();
            self.show_strategy_picker(ui);
            let is_entered = self.show_strategy_field(ui);
            if let Some(mode) = self.show_buttons(ui, was_running, is_entered) {
                self.commands.write_message(FightCommand::Autoplay(mode));
            }
            self.show_speed(ui);

            let width = ui.available_width() - ROOM_FOR_PAUSE_LABEL;
            let pause_when = &mut self.autoplay.pause_when;
            widgets::field(ui, "Pause when", pause_when, "e.g. life < 20", width);
        });

        if let Some(error) = &self.autoplay.error {
            widgets::error(ui, &shortened(error, 400));
        } else if self.autoplay.is_running() && self.autoplay.is_solving() {
            ui.weak("Solving for best play…");
        }
        widgets::warnings(ui, &self.autoplay.warnings.all());
    }

    fn show_strategy_picker(&mut self, ui: &mut Ui) {
        let picker = ComboBox::from_id_salt("strategies")
            .selected_text("Pick")
            .width(60.0);
        picker.show_ui(ui, |ui| {
            for (name, text) in suggested_strategies(&self.cast.scenario) {
                let entry = ui.selectable_label(self.autoplay.strategy_text == text, name);
                if entry.on_hover_text(text).clicked() {
                    self.autoplay.strategy_text = text.into();
                }
            }
        });
    }

    /// Returns whether Enter was pressed in it.
    fn show_strategy_field(&mut self, ui: &mut Ui) -> bool {
        let move_keys = move_keys(&self.cast.scenario);
        let first_move = move_keys.first().expect("a hero has a move");
        let last_move = move_keys.last().expect("a hero has a move");
        let example = format!("e.g. {last_move} if life < 20; {first_move}");

        let width = ui.available_width() - ROOM_AFTER_STRATEGY;
        let text = &mut self.autoplay.strategy_text;
        let text_before = text.clone();
        let is_entered = widgets::field(ui, "Strategy", text, &example, width);
        if *text != text_before {
            self.autoplay.pause();
        }
        is_entered
    }

    /// Returns the mode that is asked for.
    fn show_buttons(
        &self,
        ui: &mut Ui,
        is_running: bool,
        is_strategy_entered: bool,
    ) -> Option<AutoplayMode> {
        let toggle_label = if is_running { "Pause" } else { "Play" };
        let is_toggled = widgets::keyed(ui, &self.keys, toggle_label, Key::P, is_running);
        let is_stepped = widgets::keyed(ui, &self.keys, "Step", Key::T, false);
        let is_skipped = widgets::keyed(ui, &self.keys, "Next foe", Key::F, false);

        if is_skipped {
            Some(AutoplayMode::UntilFallen(self.summary.status.fallen + 1))
        } else if is_stepped {
            Some(AutoplayMode::OneTurn)
        } else if is_strategy_entered || (is_toggled && !is_running) {
            Some(AutoplayMode::Running)
        } else if is_toggled {
            Some(AutoplayMode::Paused)
        } else {
            None
        }
    }

    fn show_speed(&mut self, ui: &mut Ui) {
        let autoplay = &mut *self.autoplay;
        let slider = Slider::new(&mut autoplay.turns_a_second, SLOWEST_SPEED..=FULL_SPEED)
            .logarithmic(true)
            .show_value(false);
        let slider = ui.add(slider);
        if slider.changed() && autoplay.mode == AutoplayMode::Demo {
            autoplay.mode = AutoplayMode::Running;
        }

        let label = ui.add_sized([104.0, 24.0], Label::new(describe_speed(autoplay)));
        slider.labelled_by(label.id);
    }
}

fn describe_speed(autoplay: &Autoplay) -> String {
    if autoplay.mode == AutoplayMode::Demo {
        return "showtime".into();
    }
    match autoplay.turns_a_second {
        FULL_SPEED.. => "flat out".into(),
        speed @ ..10.0 => format!("{speed:.1} turns/s"),
        speed => format!("{} turns/s", grouped(speed as u64)),
    }
}

/// Each one's name and text.
fn suggested_strategies(scenario: &Scenario) -> Vec<(&str, &str)> {
    let mut strategies = vec![("best", "best")];
    if scenario.hero.profile.has_usual_moves() {
        strategies.extend(BUILT_IN);
    } else {
        strategies.push((DEFAULT, DEFAULT));
    }
    strategies.extend(move_keys(scenario).into_iter().map(|key| (key, key)));
    strategies
}

fn move_keys(scenario: &Scenario) -> Vec<&str> {
    let rulebook = scenario.rulebook();
    scenario
        .hero_moves()
        .iter()
        .map(|&choice| &*rulebook.rule(choice).key)
        .collect()
}
