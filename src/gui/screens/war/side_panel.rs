//! The panel beside the field: the choice of a war and its regiments, or the sandbox's tools.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use egui::{Panel, ScrollArea, Ui};

use super::command::WarCommand;
use super::experiments::Experiments;
use super::field::FieldView;
use super::form::WarForm;
use super::inspection::WarInspector;
use super::regiments;
use super::running::{CurrentWar, RunningWar};
use super::sandbox::Sandbox;
use crate::gui::look::art::Art;
use crate::gui::look::widgets;
use crate::gui::pass::RootUi;
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::scenarios::Scenarios;

const WIDTH: f32 = 312.0;

pub fn show(mut ui: ResMut<RootUi>, mut panel: WarSidePanel, current: Res<CurrentWar>) {
    let war = current.0.as_ref();
    let is_short = panel.inspector.takes_dock();
    // The ending takes this panel's place.
    if war.is_some_and(RunningWar::shows_ending) && !is_short {
        return;
    }

    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 5.0;
        match war {
            Some(war) if is_short && !panel.sandbox.is_open => {
                panel.show_regiments(ui, war);
            }
            _ => panel.show_plan(ui, war),
        }
    };
    Panel::left("war plan")
        .frame(widgets::panel())
        .exact_size(WIDTH)
        .resizable(false)
        .show_inside(&mut ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        });
}

/// What a war is planned with.
#[derive(SystemParam)]
pub struct WarSidePanel<'w> {
    form: ResMut<'w, WarForm>,
    sandbox: ResMut<'w, Sandbox>,
    experiments: ResMut<'w, Experiments>,
    inspector: ResMut<'w, WarInspector>,
    field: ResMut<'w, FieldView>,
    scenarios: Res<'w, Scenarios>,
    art: ResMut<'w, Art>,
    ask_for_file: MessageWriter<'w, AskForFile>,
    war_commands: MessageWriter<'w, WarCommand>,
}

impl WarSidePanel<'_> {
    fn show_regiments(&mut self, ui: &mut Ui, war: &RunningWar) {
        let [pointed, clicked] = regiments::show_list(ui, &mut self.art, war);
        self.field.pointed_regiment = pointed;
        if let Some(regiment) = clicked {
            self.inspector.edit_regiment(regiment);
        }
    }

    fn show_plan(&mut self, ui: &mut Ui, war: Option<&RunningWar>) {
        if self.sandbox.is_open {
            self.sandbox.show_panel(ui, &self.scenarios, &mut self.art);
        } else {
            self.form
                .show_scenario(ui, &self.scenarios, &mut self.ask_for_file);
            if let Some(war) = war {
                self.show_regiments(ui, war);
            }
            ui.separator();
            self.form.show_sizes(ui);
        }
        let form = &mut *self.form;
        form.show_seed(ui);
        form.show_warnings(ui);

        ui.separator();
        let plan = war.map(|war| &war.plan);
        let was_resized = self.experiments.show(ui, plan, form);

        let has_unsound_draft = self.sandbox.is_open && self.sandbox.error.is_some();
        if !form.has_finished_change(ui) || has_unsound_draft {
            return;
        }
        if self.sandbox.is_open && was_resized {
            self.war_commands.write(WarCommand::Edit);
        } else {
            self.war_commands.write(WarCommand::Apply);
        }
    }
}
