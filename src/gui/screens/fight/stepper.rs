//! A turn, one system at a time, with what each changed.

use bevy::prelude::{Resource, World};
use egui::{ComboBox, Key, RichText, Ui};

use super::duel::Duel;
use crate::battle::{Battle, BattleInternals, Gauge, Identity, Refusal, Roster, read_stats};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::rules::{Move, Stat};
use crate::scenario::Scenario;
use crate::text::shortened;

#[derive(Resource, Default)]
pub struct Stepper {
    /// The chosen move's place in the hero's list.
    place: usize,
    /// Each system that has run, with its changes.
    steps: Vec<(&'static str, Vec<String>)>,
}

/// Each of a creature's numbers, by name.
fn numbers(world: &World, who: Identity) -> Vec<(String, i32)> {
    let Some(creature) = Roster::find(world, who.id) else {
        return Vec::new();
    };
    let (stats, cast) = (read_stats(creature), world.cast());
    let gauges = Gauge::all(cast, who.side())
        .filter_map(|gauge| Some((gauge.name(cast), gauge.read(creature)?)));
    Stat::ALL
        .into_iter()
        .map(|stat| (stat.name().into(), stats[stat]))
        .chain(gauges)
        .collect()
}

impl Stepper {
    /// Opens a turn, and runs its first system.
    pub fn begin(
        &mut self,
        world: &mut World,
        duel: &mut Duel,
        choice: Move,
    ) -> Result<(), Refusal> {
        self.steps.clear();
        duel.open_turn(world, choice)?;
        self.step(world, duel)
    }

    pub fn step(&mut self, world: &mut World, duel: &mut Duel) -> Result<(), Refusal> {
        let (status, said) = (world.status(), world.happenings().len());
        let before = [status.hero, status.foe].map(|who| (who, numbers(world, who)));
        let Some(system) = duel.step_system(world)? else {
            return Ok(());
        };
        let mut changes = Vec::new();
        for (who, old) in before {
            let name = shortened(world.cast().name(who), 24);
            let changed = old
                .into_iter()
                .zip(numbers(world, who))
                .filter(|(old, new)| old != new);
            changes.extend(
                changed.map(|((what, old), (_, new))| format!("{name} {what}: {old} → {new}")),
            );
        }
        changes.extend(
            world.happenings()[said..]
                .iter()
                .take(6)
                .map(|happening| shortened(&happening.line(world.cast()), 80)),
        );
        self.steps.push((system, changes));
        Ok(())
    }

    /// Returns the move, if a step is asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        keys: &Hotkeys,
        scenario: &Scenario,
        is_mid_turn: bool,
    ) -> Option<Move> {
        let moves = scenario.hero_moves();
        let name = |place: usize| shortened(&scenario.rulebook().rule(moves[place]).name, 20);
        self.place = self.place.min(moves.len() - 1);
        let mut is_asked = false;
        ui.horizontal(|ui| {
            ui.add_enabled_ui(!is_mid_turn, |ui| {
                ComboBox::from_id_salt("stepped move")
                    .selected_text(name(self.place))
                    .show_ui(ui, |ui| {
                        (0..moves.len()).for_each(|place| {
                            drop(ui.selectable_value(&mut self.place, place, name(place)))
                        });
                    });
            });
            is_asked = widgets::keyed(ui, keys, "Run the next system", Key::N, false);
            if !is_mid_turn && !self.steps.is_empty() {
                ui.weak("The turn is done.");
            }
        });
        if self.steps.is_empty() {
            ui.weak(
                "A turn is a row of ECS systems. Run them one at a time to see what each changes.",
            );
        }
        egui::Grid::new("systems")
            .num_columns(2)
            .striped(true)
            .min_row_height(18.0)
            .show(ui, |ui| {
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
        is_asked.then_some(moves[self.place])
    }
}
