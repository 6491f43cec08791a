//! The sandbox's panel: its tools, the figures of the field and of the selected regiment, and the other drafts.

use egui::{Button, Slider, Ui};

use super::super::notes::describe_ground;
use super::fields::{hint, number, number_within, wide_field};
use super::state::Sandbox;
use super::tools::{DrawnArea, SandboxTool};
use super::{battle_fields, creature_fields, tactics};
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::shared::scenarios::Scenarios;
use crate::rules::{MAX_TRAIT, Side};
use crate::scenario::draft::{RegimentPlace, WarDraft};
use crate::scenario::limits::{MAX_CREATURES, MAX_FIELD_SIDE, MAX_SLOW};
use crate::scenario::terrain::Tile;
use crate::scenario::{Armies, Key};
use crate::strategy;
use crate::text::{grouped, quoted, shortened};

const REGIMENT_TOOLS: &[(SandboxTool, &str)] = &[
    (SandboxTool::Select, "Select"),
    (
        SandboxTool::Draw(DrawnArea::Regiment(Side::Hero)),
        "+ Heroes",
    ),
    (
        SandboxTool::Draw(DrawnArea::Regiment(Side::Array)),
        "+ Arrays",
    ),
];
const PLACE_TOOLS: &[(SandboxTool, &str)] = &[
    (SandboxTool::Draw(DrawnArea::Goal), "Goal"),
    (SandboxTool::Draw(DrawnArea::Zone), "Zone"),
];
const TERRAIN_TOOLS: &[(SandboxTool, &str)] = &[
    (SandboxTool::Paint(Tile::Wall), "Wall"),
    (SandboxTool::Paint(Tile::Water), "Water"),
    (SandboxTool::Paint(Tile::Crossing), "Bridge"),
    (SandboxTool::Paint(Tile::Ground), "Grass"),
];
const LARGEST_BRUSH: u8 = 7;

impl Sandbox {
    pub fn show_panel(&mut self, ui: &mut Ui, scenarios: &Scenarios, art: &mut Art) {
        let library = self.open_draft().library.clone();
        self.picker.list_for(&library, scenarios);

        self.show_fresh_starts(ui, scenarios);
        wide_field(ui, "Title", &mut self.open_draft_mut().name, "", 56.0);
        self.show_tools(ui, REGIMENT_TOOLS);
        self.show_tools(ui, &[TERRAIN_TOOLS, PLACE_TOOLS].concat());
        self.show_own_ground_tools(ui);
        self.show_tool_options(ui, art);
        if let Some(refusal) = &self.refusal {
            widgets::error(ui, refusal);
        }
        ui.separator();

        if let Some(place) = self.selected {
            self.show_regiment(ui, art, place);
            ui.separator();
        } else {
            self.typed_orders.show_errors(ui, self.open_draft());
        }
        self.show_field(ui);
        ui.separator();
        battle_fields::show_battle(ui, self.open_draft_mut());
        ui.separator();
        self.show_drafts_set_aside(ui);
    }

    fn show_own_ground_tools(&mut self, ui: &mut Ui) {
        let kinds = self.open_draft().ground_on_offer().into_iter();
        let tools = kinds.map(|kind| {
            (
                SandboxTool::PaintOwn(kind.symbol),
                shortened(&kind.name, 14),
            )
        });
        let tools: Vec<_> = tools.collect();

        // The kind in hand may have been another draft's.
        let is_on_offer = tools.iter().any(|&(tool, _)| tool == self.tool);
        if matches!(self.tool, SandboxTool::PaintOwn(_)) && !is_on_offer {
            self.tool = SandboxTool::Select;
        }
        self.show_tools(ui, &tools);
    }

    fn show_tools(&mut self, ui: &mut Ui, tools: &[(SandboxTool, impl AsRef<str>)]) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for &(tool, ref name) in tools {
                let button = Button::new(name.as_ref()).selected(self.tool == tool);
                if ui.add(button).clicked() {
                    self.tool = tool;
                    if tool != SandboxTool::Select {
                        self.selected = None;
                    }
                }
            }
        });
    }

    fn show_tool_options(&mut self, ui: &mut Ui, art: &mut Art) {
        match (self.tool, self.selected) {
            (SandboxTool::Paint(_), _) => {
                self.show_brush(ui);
                let text =
                    "Paint on the field. Nobody enters walls or water. The right button pans.";
                hint(ui, text);
            }
            (SandboxTool::PaintOwn(symbol), _) => {
                self.show_brush(ui);
                self.show_ground(ui, symbol);
            }
            (SandboxTool::Draw(DrawnArea::Goal), _) => {
                hint(
                    ui,
                    "Drag out a place. A side wins once enough of it stand there.",
                );
            }
            (SandboxTool::Draw(DrawnArea::Zone), _) => {
                hint(
                    ui,
                    "Drag out where a player may place the heroes before a battle.",
                );
            }
            (SandboxTool::Draw(DrawnArea::Regiment(side)), _) => {
                hint(ui, "Pick a creature, and drag out its regiment.");
                if let Some(recruit) = self.picker.show(ui, art, side, true) {
                    self.picker.choose(side, recruit);
                }
            }
            (SandboxTool::Select, Some(_)) => {
                hint(ui, "A right click sends it to a cell, or at an enemy.");
            }
            (SandboxTool::Select, None) => {
                let text =
                    "Click a regiment to change it. Drag it to move it, or a corner to resize it.";
                hint(ui, text);
            }
        }
    }

    fn show_brush(&mut self, ui: &mut Ui) {
        let slider = Slider::new(&mut self.brush, 0..=LARGEST_BRUSH);
        ui.add(slider.show_value(false).text("Brush"));
    }

    fn show_ground(&mut self, ui: &mut Ui, symbol: char) {
        let draft = self.open_draft_mut();
        let mut kinds = draft.ground_on_offer().into_iter();
        let Some(mut kind) = kinds.find(|kind| kind.symbol == symbol) else {
            return;
        };
        hint(ui, &describe_ground(&kind, draft.library.rulebook()));
        let before = kind.clone();
        ui.horizontal(|ui| number(ui, "Slows by", &mut kind.slow, MAX_SLOW as u64));
        for (place, key) in draft.library.rulebook().traits.iter().enumerate() {
            let label = format!("Adds to {}", shortened(key, 16));
            let mut added = kind.added_to(place);
            let allowed = i64::from(-MAX_TRAIT)..=i64::from(MAX_TRAIT);
            if ui
                .horizontal(|ui| number_within(ui, &label, &mut added, allowed))
                .inner
            {
                kind.set_added_to(place, added);
            }
        }
        if kind != before
            && let Some(Tile::Own(place)) = draft.adopt_ground(symbol)
        {
            draft.armies.terrain.kinds[usize::from(place)] = kind;
        }
        self.show_new_trait(ui);
    }

    fn show_new_trait(&mut self, ui: &mut Ui) {
        let row = ui.horizontal(|ui| {
            widgets::field(
                ui,
                "New trait",
                &mut self.new_trait,
                "cover, then Enter",
                140.0,
            )
        });
        if row.inner && !self.new_trait.trim().is_empty() {
            let key = self.new_trait.trim().to_owned();
            let added = self.open_draft_mut().add_trait(&key);
            self.refusal = added.err().map(|error| error.cause().into());
            if self.refusal.is_none() {
                self.new_trait.clear();
            }
        }
    }

    fn show_recruits(&mut self, ui: &mut Ui, art: &mut Art, place: RegimentPlace) {
        match place.side {
            Side::Hero => hint(ui, "Pick another hero for it:"),
            Side::Array => hint(ui, "Pick a creature for the end of its array:"),
        }
        if let Some(recruit) = self.picker.show(ui, art, place.side, false) {
            let draft = self.open_draft_mut();
            match recruit.join(draft) {
                Ok(key) => draft.recruit(place, key),
                Err(refusal) => self.notice = Some(refusal),
            }
        }
    }

    fn show_regiment(&mut self, ui: &mut Ui, art: &mut Art, place: RegimentPlace) {
        let draft = self.open_draft_mut();
        let room = draft.room(&draft.regiment(place).area);
        let regiment = draft.regiment_mut(place);

        wide_field(ui, "Name", &mut regiment.name.text, "", 66.0);
        ui.horizontal(|ui| {
            number(ui, "Count", &mut regiment.count, MAX_CREATURES);
            hint(ui, &format!("room for {}", grouped(room)));
        });
        if let Some(refusal) = creature_fields::show_creatures(ui, draft, place) {
            self.notice = Some(format!("Nothing was changed: {}.", refusal.cause()));
        }
        let regiment = self.open_draft_mut().regiment_mut(place);
        if place.side == Side::Hero {
            show_strategy(ui, &mut regiment.strategy);
        }
        tactics::show_conduct(ui, regiment);
        let draft = self.draft.as_ref().expect("an open sandbox has a draft");
        self.typed_orders.show_field(ui, draft, place);
        self.typed_orders.show_errors(ui, draft);
        if self.tool == SandboxTool::Select {
            self.show_recruits(ui, art, place);
        }

        let remove = ui.button("Remove the regiment").on_hover_text("Delete");
        let is_typing = ui.ctx().text_edit_focused();
        let is_deleted = !is_typing && ui.input(|input| input.key_pressed(egui::Key::Delete));
        if remove.clicked() || is_deleted {
            self.remove_regiment(place);
        }
    }

    fn remove_regiment(&mut self, place: RegimentPlace) {
        let draft = self.open_draft();
        let name_of = |place| quoted(&draft.regiment(place).name.text);
        let naming: Vec<String> = draft
            .regiments_naming(place)
            .into_iter()
            .map(name_of)
            .collect();
        if !naming.is_empty() {
            self.notice = Some(format!(
                "What named {} is gone from the orders of {}. Undo brings it back.",
                name_of(place),
                shortened(&naming.join(", "), 120)
            ));
        }

        self.open_draft_mut().remove(place);
        self.typed_orders.note_removal(place);
        self.deselect();
    }

    fn show_field(&mut self, ui: &mut Ui) {
        let [mut width, mut height] = self.open_draft().armies.terrain.size();
        let mut is_resized = false;
        ui.horizontal(|ui| {
            is_resized |= number(ui, "Width", &mut width, MAX_FIELD_SIDE);
            is_resized |= number(ui, "Height", &mut height, MAX_FIELD_SIDE);
        });
        if is_resized {
            // It is stretched from the last step, so that a drag adds up no rounding.
            let last_step = self.history.present().expect("a draft starts with a step");
            let armies = last_step.armies.clone();
            let draft = self.open_draft_mut();
            draft.armies = armies;
            draft.stretch([width, height]);
        }

        let draft = self.open_draft_mut();
        ui.checkbox(&mut draft.armies.mingle, "Regiments may overlap");
        tactics::show_terms(ui, &mut draft.armies);
        battle_fields::show_goal(ui, &mut draft.armies);
    }

    fn show_fresh_starts(&mut self, ui: &mut Ui, scenarios: &Scenarios) {
        ui.horizontal(|ui| {
            if ui.button("Clear the field").clicked() {
                self.open_draft_mut().clear();
                self.forget_regiments();
            }
            ui.menu_button("Copy a battle…", |ui| {
                for battle in scenarios.battles.iter().map(|battle| &battle.scenario) {
                    if ui.button(battle.name()).clicked() {
                        let counts = battle.armies.as_ref().map(Armies::counts);
                        let copy = WarDraft::new(battle, counts.expect("a battle is a war"), None);
                        self.start_on(copy.expect("a built-in battle is valid"));
                    }
                }
            });
        });
    }

    fn show_drafts_set_aside(&mut self, ui: &mut Ui) {
        let drafts = self.history.set_aside();
        let names: Vec<String> = drafts.map(|draft| shortened(&draft.name, 14)).collect();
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
        ui.separator();

        if let Some(place) = reopened {
            self.go_back_to(place);
        } else if let Some(place) = discarded {
            self.history.discard(place);
        }
    }
}

fn show_strategy(ui: &mut Ui, strategy: &mut Option<Key>) {
    // Its text stays as it is typed: `Key::new` would tidy it under the cursor.
    let mut typed = strategy.take().unwrap_or_else(|| Key::new(""));
    wide_field(ui, "Strategy", &mut typed.text, strategy::DEFAULT, 84.0);
    if !typed.text.trim().is_empty() {
        *strategy = Some(typed);
    }
}
