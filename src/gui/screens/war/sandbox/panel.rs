//! The sandbox's tools, and the figures of the field and of the selected regiment.

use egui::{Button, DragValue, Key as Keyboard, RichText, Slider, Ui};

use super::state::{Sandbox, Tool};
use crate::gui::look::art::Art;
use crate::gui::look::{theme, widgets};
use crate::gui::shared::scenarios::Scenarios;
use crate::input::whole_number;
use crate::rules::Side;
use crate::scenario::Key;
use crate::scenario::draft::Draft;
use crate::scenario::limits::{MAX_ARRAY, MAX_CREATURES, MAX_FIELD_SIDE};
use crate::scenario::terrain::Tile;
use crate::strategy;
use crate::text::{grouped, shortened};

const TOOLS: [&[(Tool, &str)]; 2] = [
    &[
        (Tool::Select, "Select"),
        (Tool::Enlist(Side::Hero), "+ Heroes"),
        (Tool::Enlist(Side::Array), "+ Arrays"),
    ],
    &[
        (Tool::Paint(Tile::Wall), "Wall"),
        (Tool::Paint(Tile::Water), "Water"),
        (Tool::Paint(Tile::Crossing), "Bridge"),
        (Tool::Paint(Tile::Ground), "Grass"),
    ],
];

fn hint(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(12.0).color(theme::MIST));
}

/// A whole number to drag, or to type as any count is typed.
fn number<N: egui::emath::Numeric>(ui: &mut Ui, label: &str, value: &mut N, most: u64) -> bool {
    let label = ui.weak(label);
    let speed = (value.to_f64() / 200.0).max(0.1);
    let field = DragValue::new(value)
        .range(1..=most)
        .speed(speed)
        .update_while_editing(false);
    let field = field.custom_formatter(|value, _| grouped(value as u64));
    ui.add(field.custom_parser(|text| whole_number::<u64>(text).map(|value| value as f64)))
        .labelled_by(label.id)
        .changed()
}

impl Sandbox {
    pub fn show_panel(&mut self, ui: &mut Ui, scenarios: &Scenarios, art: &mut Art) {
        let Some(draft) = &mut self.draft else { return };
        ui.horizontal(|ui| {
            widgets::field(
                ui,
                "Title",
                &mut draft.name,
                "",
                ui.available_width() - 56.0,
            )
        });
        for tools in TOOLS {
            ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                for &(tool, name) in tools {
                    if ui
                        .add(Button::new(name).selected(self.tool == tool))
                        .clicked()
                    {
                        (self.tool, self.selected) =
                            (tool, self.selected.filter(|_| tool == Tool::Select));
                    }
                }
            });
        }
        match (self.tool, self.selected) {
            (Tool::Paint(_), _) => {
                ui.add(
                    Slider::new(&mut self.brush, 0..=7)
                        .show_value(false)
                        .text("Brush"),
                );
                hint(
                    ui,
                    "Paint on the field. Nobody enters walls or water. The right button pans.",
                );
            }
            (Tool::Enlist(side), _) => {
                hint(ui, "Pick a creature, and drag out its regiment.");
                if let Some(recruit) =
                    self.picker
                        .show(ui, art, (&draft.library, scenarios), side, true)
                {
                    self.picker.choose(side, recruit);
                }
            }
            (Tool::Select, Some((side, place))) => {
                hint(
                    ui,
                    [
                        "A click changes its hero.",
                        "A click adds to the end of its array.",
                    ][side as usize],
                );
                match self
                    .picker
                    .show(ui, art, (&draft.library, scenarios), side, false)
                    .as_ref()
                    .map(|it| it.join(draft))
                {
                    Some(Ok(key)) => draft.recruit(side, place, key),
                    Some(Err(refusal)) => self.refusal = Some(refusal),
                    None => {}
                }
            }
            (Tool::Select, None) => hint(
                ui,
                "Click a regiment to change it. Drag it to move it, or a corner to resize it.",
            ),
        }
        self.refusal
            .iter()
            .for_each(|refusal| widgets::error(ui, refusal));
        ui.separator();
        if let Some((side, place)) = self.selected {
            if show_regiment(ui, draft, side, place) {
                draft.armies.regiments[side as usize].remove(place);
                (self.selected, self.drag) = (None, None);
            }
            ui.separator();
        }
        let last = self.history.present().expect("a draft starts with a step");
        show_field(ui, draft, last);
        ui.separator();
        self.show_drafts_set_aside(ui);
    }

    fn show_drafts_set_aside(&mut self, ui: &mut Ui) {
        let names: Vec<String> = (self.history.set_aside())
            .map(|draft| shortened(&draft.name, 18))
            .collect();
        if names.is_empty() {
            return;
        }
        ui.weak("Your other drafts");
        let mut reopened = None;
        let mut discarded = None;
        for (place, name) in names.iter().enumerate().rev() {
            ui.horizontal(|ui| {
                if ui.button(format!("Go back to {name}")).clicked() {
                    reopened = Some(place);
                }
                ui.menu_button("Discard…", |ui| {
                    if ui.button(format!("Discard {name} for good")).clicked() {
                        discarded = Some(place);
                    }
                });
            });
        }
        if let Some(place) = reopened {
            self.go_back_to(place);
        } else if let Some(place) = discarded {
            self.history.discard(place);
        }
        ui.separator();
    }
}

/// `last` is the draft as of the last step, from which it is stretched, so that a drag adds up no rounding.
fn show_field(ui: &mut Ui, draft: &mut Draft, last: &Draft) {
    let [mut width, mut height] = draft.armies.terrain.size();
    ui.horizontal(|ui| {
        if number(ui, "Width", &mut width, MAX_FIELD_SIDE)
            | number(ui, "Height", &mut height, MAX_FIELD_SIDE)
        {
            draft.armies.clone_from(&last.armies);
            draft.stretch([width, height]);
        }
    });
    ui.checkbox(&mut draft.armies.mingle, "Regiments may overlap");
    if ui.button("Clear the field").clicked() {
        draft.clear();
    }
}

/// Returns whether it is to be removed.
fn show_regiment(ui: &mut Ui, draft: &mut Draft, side: Side, place: usize) -> bool {
    let room = draft.room(&draft.armies.regiments[side as usize][place].area);
    let regiment = &mut draft.armies.regiments[side as usize][place];
    ui.horizontal(|ui| {
        widgets::field(
            ui,
            "Name",
            &mut regiment.name.text,
            "",
            ui.available_width() - 66.0,
        )
    });
    ui.horizontal(|ui| {
        number(ui, "Count", &mut regiment.count, MAX_CREATURES);
        hint(ui, &format!("room for {}", grouped(room)));
    });
    if side == Side::Hero {
        let mut text = regiment
            .strategy
            .take()
            .map(|key| key.text)
            .unwrap_or_default();
        ui.horizontal(|ui| {
            widgets::field(
                ui,
                "Strategy",
                &mut text,
                strategy::DEFAULT,
                ui.available_width() - 84.0,
            )
        });
        // As it is typed: a key would be tidied under the cursor.
        regiment.strategy = (!text.trim().is_empty()).then(|| Key {
            text,
            ..Key::new("")
        });
    } else {
        let (mut removed, has_several) = (None, regiment.groups.len() > 1);
        for (index, entry) in regiment.groups.iter_mut().enumerate().take(20) {
            ui.horizontal(|ui| {
                number(
                    ui,
                    &format!("{}. {} ×", index + 1, shortened(&entry.creature.text, 14)),
                    &mut entry.count,
                    MAX_ARRAY.into(),
                );
                removed =
                    removed.or((has_several && ui.small_button("Drop").clicked()).then_some(index));
            });
        }
        removed
            .into_iter()
            .for_each(|index| _ = regiment.groups.remove(index));
    }
    ui.button("Remove the regiment")
        .on_hover_text("Delete")
        .clicked()
        || (!ui.ctx().text_edit_focused() && ui.input(|input| input.key_pressed(Keyboard::Delete)))
}
