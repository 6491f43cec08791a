//! The scenarios that the window knows.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{ComboBox, Ui};

use super::file_dialog::{AskForFile, FilePurpose};
use super::notices::Notices;
use super::writing::FileWriter;
use crate::gui::look::fonts::SystemFonts;
use crate::scenario::{Scenario, example_names, level_names};
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    app.insert_resource(Scenarios::built_in())
        .add_observer(take_in);
}

/// Makes a scenario known to the whole window.
#[derive(Event)]
pub struct ScenarioLoaded(pub Arc<Scenario>);

fn take_in(
    loaded: On<ScenarioLoaded>,
    mut scenarios: ResMut<Scenarios>,
    mut notices: ResMut<Notices>,
    mut writer: ResMut<FileWriter>,
    mut fonts: ResMut<SystemFonts>,
) {
    let scenario = &loaded.0;
    scenario
        .warnings()
        .iter()
        .for_each(|warning| notices.info(warning));
    writer.protect(scenario.inputs());
    if scenarios.name_of(scenario).is_none() {
        scenarios.own = Some(scenario.clone());
        fonts.search_for(scenario.clone());
    }
}

pub struct BuiltIn {
    pub name: &'static str,
    pub scenario: Arc<Scenario>,
}

#[derive(Resource)]
pub struct Scenarios {
    pub levels: Vec<BuiltIn>,
    pub examples: Vec<BuiltIn>,
    /// The user's, as last opened.
    own: Option<Arc<Scenario>>,
}

impl Scenarios {
    fn built_in() -> Self {
        let open = |names: Vec<&'static str>| {
            names
                .into_iter()
                .filter_map(|name| {
                    Some(BuiltIn {
                        name,
                        scenario: Scenario::built_in(name)?.into(),
                    })
                })
                .collect()
        };
        let mut examples: Vec<BuiltIn> = open(example_names());
        examples.sort_by_key(|example| example.scenario.rulebook().rule_set.has_move_lists);
        Self {
            levels: open(level_names()),
            examples,
            own: None,
        }
    }

    fn built_ins(&self) -> impl Iterator<Item = &BuiltIn> {
        self.examples.iter().chain(&self.levels)
    }

    pub fn example(&self, name: &str) -> &Arc<Scenario> {
        &self
            .examples
            .iter()
            .find(|example| example.name == name)
            .unwrap_or(&self.examples[0])
            .scenario
    }

    /// The built-in that a scenario is, even where it came back from a save.
    pub fn name_of(&self, scenario: &Scenario) -> Option<&'static str> {
        self.built_ins()
            .find(|built_in| built_in.scenario.blueprint == scenario.blueprint)
            .map(|built_in| built_in.name)
    }

    pub fn level_after(&self, scenario: &Scenario) -> Option<&Arc<Scenario>> {
        let name = self.name_of(scenario)?;
        self.levels
            .iter()
            .skip_while(|level| level.name != name)
            .nth(1)
            .map(|level| &level.scenario)
    }

    /// Lets the user change `chosen`, and tells whether they did. A file that was reloaded is followed.
    pub fn pick(
        &self,
        ui: &mut Ui,
        chosen: &mut Arc<Scenario>,
        ask: &mut MessageWriter<AskForFile>,
    ) -> bool {
        if let Some(own) = self
            .own
            .as_ref()
            .filter(|own| !own.files.is_empty() && own.files.first() == chosen.files.first())
        {
            *chosen = own.clone();
        }
        let label = ui.weak("Scenario");
        let (mut has_changed, shown) = (false, shortened(chosen.name(), 24));
        let list = |ui: &mut Ui| {
            for scenario in self
                .own
                .iter()
                .chain(self.built_ins().map(|built_in| &built_in.scenario))
            {
                if ui
                    .selectable_label(
                        Arc::ptr_eq(scenario, chosen),
                        shortened(scenario.name(), 30),
                    )
                    .clicked()
                {
                    (*chosen, has_changed) = (scenario.clone(), true);
                }
            }
        };
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("scenario")
                .selected_text(shown)
                .width(ui.available_width() - 84.0)
                .truncate()
                .show_ui(ui, list)
                .response
                .labelled_by(label.id);
            if ui.button("Open…").clicked() {
                ask.write(AskForFile(FilePurpose::Open));
            }
        });
        has_changed
    }
}
