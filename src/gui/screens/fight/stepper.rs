//! A turn, one system at a time, with what each changed.

use bevy::prelude::{Resource, World};
use egui::{ComboBox, Key, RichText, Ui};

use super::duel::Duel;
use crate::battle::{Battle, BattleInternals, Refusal, Roster, read_stats};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::rules::{Move, Stat};
use crate::text::shortened;

#[derive(Resource)]
pub struct Stepper {
    choice: Move,
    /// Each system that has run, with its changes.
    steps: Vec<(&'static str, Vec<String>)>,
}

impl Default for Stepper {
    fn default() -> Self {
        Self { choice: Move::Boomerang, steps: Vec::new() }
    }
}

impl Stepper {
    /// Opens a turn, and runs its first system.
    pub fn begin(&mut self, world: &mut World, duel: &mut Duel, choice: Move) -> Result<(), Refusal> {
        self.steps.clear();
        duel.open_turn(world, choice)?;
        self.step(world, duel)
    }

    pub fn step(&mut self, world: &mut World, duel: &mut Duel) -> Result<(), Refusal> {
        let (before, said) = (world.status(), world.happenings().len());
        let Some(system) = duel.step_system(world)? else { return Ok(()) };
        let mut changes = Vec::new();
        for (who, old) in [(before.hero, before.hero_stats), (before.foe, before.foe_stats)] {
            let (new, name) =
                (Roster::find(world, who.id).map_or(old, read_stats), shortened(world.cast().name(who), 24));
            changes.extend(
                Stat::ALL
                    .into_iter()
                    .filter(|&stat| old[stat] != new[stat])
                    .map(|stat| format!("{name} {stat}: {} → {}", old[stat], new[stat])),
            );
        }
        changes.extend(
            world.happenings()[said..].iter().take(6).map(|happening| shortened(&happening.line(world.cast()), 80)),
        );
        self.steps.push((system, changes));
        Ok(())
    }

    /// Returns the move, if a step is asked for.
    pub fn show(&mut self, ui: &mut Ui, keys: &Hotkeys, is_mid_turn: bool) -> Option<Move> {
        let mut is_asked = false;
        ui.horizontal(|ui| {
            ui.add_enabled_ui(!is_mid_turn, |ui| {
                ComboBox::from_id_salt("stepped move").selected_text(self.choice.name()).show_ui(ui, |ui| {
                    Move::ALL
                        .into_iter()
                        .for_each(|choice| drop(ui.selectable_value(&mut self.choice, choice, choice.name())));
                });
            });
            is_asked = widgets::keyed(ui, keys, "Run the next system", Key::N, false);
            if !is_mid_turn && !self.steps.is_empty() {
                ui.weak("The turn is done.");
            }
        });
        if self.steps.is_empty() {
            ui.weak("A turn is a row of ECS systems. Run them one at a time to see what each changes.");
        }
        egui::Grid::new("systems").num_columns(2).striped(true).min_row_height(18.0).show(ui, |ui| {
            for (system, changes) in &self.steps {
                ui.label(RichText::new(*system).monospace().color(theme::GOLD));
                let (text, colour) = if changes.is_empty() {
                    ("no change".into(), theme::MIST)
                } else {
                    (changes.join("\n"), theme::PARCHMENT)
                };
                ui.add(egui::Label::new(RichText::new(text).size(12.5).color(colour)).wrap());
                ui.end_row();
            }
        });
        is_asked.then_some(self.choice)
    }
}
