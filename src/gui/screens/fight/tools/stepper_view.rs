//! The inspector's view of a turn as a row of systems.

use egui::{ComboBox, Grid, Key, Label, RichText, Ui};

use crate::gui::keys::Hotkeys;
use crate::gui::look::{theme, widgets};
use crate::gui::screens::fight::control::Stepper;
use crate::rules::Move;
use crate::scenario::Scenario;
use crate::text::shortened;

#[derive(Default)]
pub struct StepperView {
    /// The place in the hero's list of the move with which to open a turn.
    chosen_place: usize,
}

impl StepperView {
    /// Returns the chosen move, if a step is asked for.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        keys: &Hotkeys,
        scenario: &Scenario,
        stepper: &Stepper,
        is_mid_turn: bool,
    ) -> Option<Move> {
        let moves = scenario.hero_moves();
        // A scenario that is reloaded may have fewer moves.
        self.chosen_place = self.chosen_place.min(moves.len() - 1);

        let mut is_asked = false;
        ui.horizontal(|ui| {
            ui.add_enabled_ui(!is_mid_turn, |ui| self.show_move_picker(ui, scenario));
            is_asked = widgets::keyed(ui, keys, "Run the next system", Key::N, false);
            if !is_mid_turn && !stepper.systems.is_empty() {
                ui.weak("The turn is done.");
            }
        });
        show_systems(ui, stepper);

        is_asked.then_some(moves[self.chosen_place])
    }

    fn show_move_picker(&mut self, ui: &mut Ui, scenario: &Scenario) {
        let moves = scenario.hero_moves();
        let name = |choice: Move| shortened(&scenario.rulebook().rule(choice).name, 20);
        let picker =
            ComboBox::from_id_salt("stepped move").selected_text(name(moves[self.chosen_place]));
        picker.show_ui(ui, |ui| {
            for (place, &choice) in moves.iter().enumerate() {
                ui.selectable_value(&mut self.chosen_place, place, name(choice));
            }
        });
    }
}

fn show_systems(ui: &mut Ui, stepper: &Stepper) {
    if stepper.systems.is_empty() {
        ui.weak("A turn is a row of ECS systems. Run them one at a time to see what each changes.");
    }

    let grid = Grid::new("systems")
        .num_columns(2)
        .striped(true)
        .min_row_height(18.0);
    grid.show(ui, |ui| {
        for system in &stepper.systems {
            let changes = if system.changes.is_empty() {
                RichText::new("no change").color(theme::MIST)
            } else {
                RichText::new(system.changes.join("\n")).color(theme::PARCHMENT)
            };
            ui.label(RichText::new(system.name).monospace().color(theme::GOLD));
            ui.add(Label::new(changes.size(12.5)).wrap());
            ui.end_row();
        }
    });
}
