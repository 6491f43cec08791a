//! The tabs beside the table: the selected creature, and in a duel the spawner and the stepper.

use egui::{ComboBox, Grid, Label, RichText, ScrollArea, Ui};

use super::editor::{StatEditor, TypedEdit};
use super::history::DuelHistory;
use super::plots;
use super::question::InspectorAnswer;
use super::selection::SelectedCreature;
use crate::battle::{Cast, Edit};
use crate::gui::look::art::{Art, Picture};
use crate::gui::look::{theme, widgets};
use crate::scenario::{Key, REPLACED};
use crate::text::{printable, shortened};

#[derive(Default)]
pub struct DetailView {
    tab: DetailTab,
    editor: StatEditor,
    spawn_form: SpawnForm,
}

/// What only a duel has.
pub struct DuelDetail<'a> {
    pub history: &'a DuelHistory,
    /// Draws the stepper of a turn's systems.
    pub systems: &'a mut dyn FnMut(&mut Ui),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum DetailTab {
    #[default]
    Stats,
    Components,
    Plots,
    Spawn,
    Systems,
}

impl DetailView {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        answer: &InspectorAnswer,
        art: &mut Art,
        duel: Option<DuelDetail>,
    ) -> Option<TypedEdit> {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.selectable_value(&mut self.tab, DetailTab::Stats, "Stats");
            ui.selectable_value(&mut self.tab, DetailTab::Components, "Components");
            ui.selectable_value(&mut self.tab, DetailTab::Plots, "Plots");
            if duel.is_some() {
                ui.selectable_value(&mut self.tab, DetailTab::Spawn, "Spawn");
                ui.selectable_value(&mut self.tab, DetailTab::Systems, "Systems");
            }
        });

        ScrollArea::vertical()
            .auto_shrink(false)
            .stick_to_bottom(self.tab == DetailTab::Systems)
            .show(ui, |ui| match (self.tab, duel) {
                (DetailTab::Spawn, _) => self.spawn_form.show(ui, &answer.population.cast),
                (DetailTab::Systems, Some(duel)) => {
                    (duel.systems)(ui);
                    None
                }
                (_, duel) => self.show_selected(ui, answer, art, duel.map(|duel| duel.history)),
            })
            .inner
    }

    fn show_selected(
        &mut self,
        ui: &mut Ui,
        answer: &InspectorAnswer,
        art: &mut Art,
        duel_history: Option<&DuelHistory>,
    ) -> Option<TypedEdit> {
        let Some(selected) = &answer.selected else {
            ui.weak("Select a row, or click a creature.");
            if answer.population.is_war {
                ui.weak("One that is not on the field has its Story.");
            }
            return None;
        };
        let cast = &answer.population.cast;
        show_heading(ui, selected, cast, art);

        match (self.tab, duel_history) {
            (DetailTab::Plots, Some(history)) => plots::show_for_duel(ui, selected, history, cast),
            (DetailTab::Plots, None) => plots::show_for_war(ui, selected, cast),
            (DetailTab::Components, _) => show_components(ui, selected),
            _ => return self.editor.show(ui, selected, &answer.population),
        }
        None
    }
}

fn show_heading(ui: &mut Ui, selected: &SelectedCreature, cast: &Cast, art: &mut Art) {
    let creature = cast.creature(selected.row.identity.cast_id);
    ui.horizontal(|ui| {
        ui.add(art.image(ui, &Picture::of_creature(&cast.scenario, creature), 30.0));
        if selected.is_gone {
            ui.colored_label(theme::CORAL, "gone; as last seen");
        } else if selected.row.stats.life < 1 {
            ui.colored_label(theme::CORAL, "dead");
        }
        ui.add(Label::new(widgets::title(&creature.name, 16.0)).truncate());
    });
}

fn show_components(ui: &mut Ui, selected: &SelectedCreature) {
    Grid::new("components")
        .num_columns(2)
        .striped(true)
        .min_row_height(18.0)
        .show(ui, |ui| {
            for (name, value) in &selected.components {
                ui.label(RichText::new(*name).monospace().color(theme::GOLD));
                ui.add(Label::new(RichText::new(printable(value)).monospace()).truncate());
                ui.end_row();
            }
        });
}

/// As they are typed.
#[derive(Default)]
struct SpawnForm {
    template: String,
    place: String,
}

impl SpawnForm {
    fn show(&mut self, ui: &mut Ui, cast: &Cast) -> Option<TypedEdit> {
        ui.horizontal(|ui| {
            widgets::field(ui, "Template", &mut self.template, "e.g. Dragon", 220.0);
            ComboBox::from_id_salt("templates")
                .selected_text("Pick")
                .width(60.0)
                .show_ui(ui, |ui| self.list_templates(ui, cast));
        });
        ui.horizontal(|ui| {
            let hint = "1, the head";
            widgets::field(ui, "Place in the queue", &mut self.place, hint, 110.0);
        });

        let button = ui.add_enabled(!self.template.is_empty(), widgets::primary("Spawn it"));
        if !button.clicked() {
            return None;
        }
        Some(self.edit())
    }

    fn list_templates(&mut self, ui: &mut Ui, cast: &Cast) {
        /// A bestiary may have thousands. The others can be typed.
        const MAX_LISTED: usize = 300;

        let templates = cast.scenario.catalogue.templates.iter();
        let keys = templates.map(|template| &template.key);
        let usable = keys.filter(|key| !key.starts_with(REPLACED));
        for key in usable.take(MAX_LISTED) {
            ui.selectable_value(&mut self.template, key.clone(), shortened(key, 40));
        }
    }

    fn edit(&self) -> TypedEdit {
        let place = if self.place.is_empty() {
            1
        } else {
            widgets::whole("the place", &self.place)?
        };
        Ok(Edit::Summon {
            template: Key::new(self.template.trim()),
            traits: Box::default(),
            place,
        })
    }
}
