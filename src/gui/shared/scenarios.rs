//! The scenarios that the window knows.

use std::sync::Arc;

use bevy::prelude::*;
use egui::{ComboBox, Ui};

use super::file_dialog::{AskForFile, FilePurpose};
use super::notices::Notices;
use super::writing::FileWriter;
use crate::gui::look::fonts::SystemFonts;
use crate::scenario::{Scenario, battle_names, example_names, level_names};
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    app.insert_resource(Scenarios::built_in())
        .add_observer(take_in_scenario);
}

const OPEN_BUTTON_WIDTH: f32 = 84.0;

/// Makes a scenario known to the whole window.
#[derive(Event)]
pub struct ScenarioLoaded(pub Arc<Scenario>);

fn take_in_scenario(
    loaded: On<ScenarioLoaded>,
    mut scenarios: ResMut<Scenarios>,
    mut notices: ResMut<Notices>,
    mut writer: ResMut<FileWriter>,
    mut fonts: ResMut<SystemFonts>,
) {
    let scenario = &loaded.0;
    for warning in scenario.warnings() {
        notices.info(warning);
    }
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

impl BuiltIn {
    fn open(name: &'static str) -> Self {
        let scenario = Scenario::built_in(name).expect("every built-in scenario is valid");
        Self {
            name,
            scenario: scenario.into(),
        }
    }
}

#[derive(Resource)]
pub struct Scenarios {
    pub levels: Vec<BuiltIn>,
    /// Those with the classic moves are first.
    pub examples: Vec<BuiltIn>,
    /// In order of play.
    pub battles: Vec<BuiltIn>,
    /// The user's, as last opened.
    own: Option<Arc<Scenario>>,
}

impl Scenarios {
    fn built_in() -> Self {
        let mut examples: Vec<BuiltIn> = example_names().into_iter().map(BuiltIn::open).collect();
        examples.sort_by_key(|example| example.scenario.rulebook().rule_set.has_move_lists);
        Self {
            levels: level_names().into_iter().map(BuiltIn::open).collect(),
            examples,
            battles: battle_names().into_iter().map(BuiltIn::open).collect(),
            own: None,
        }
    }

    /// All but the battles, which aren't made to be duels.
    pub fn built_ins(&self) -> impl Iterator<Item = &BuiltIn> {
        self.examples.iter().chain(&self.levels)
    }

    pub fn example(&self, name: &'static str) -> &Arc<Scenario> {
        let example = self.examples.iter().find(|example| example.name == name);
        &example.expect("the code names a built-in example").scenario
    }

    /// The built-in that a scenario is, even where it came back from a save.
    pub fn name_of(&self, scenario: &Scenario) -> Option<&'static str> {
        self.built_ins()
            .chain(&self.battles)
            .find(|built_in| built_in.scenario.blueprint == scenario.blueprint)
            .map(|built_in| built_in.name)
    }

    pub fn level_after(&self, scenario: &Scenario) -> Option<&Arc<Scenario>> {
        let name = self.name_of(scenario)?;
        let place = self.levels.iter().position(|level| level.name == name)?;
        Some(&self.levels.get(place + 1)?.scenario)
    }

    /// Lets the user change `chosen`, and tells whether they did. A file that was reloaded is followed.
    pub fn pick(
        &self,
        ui: &mut Ui,
        chosen: &mut Arc<Scenario>,
        ask: &mut MessageWriter<AskForFile>,
    ) -> bool {
        if let Some(own) = &self.own
            && !own.files.is_empty()
            && own.files.first() == chosen.files.first()
        {
            *chosen = own.clone();
        }

        let label = ui.weak("Scenario");
        let mut has_changed = false;
        ui.horizontal(|ui| {
            let list = ComboBox::from_id_salt("scenario")
                .selected_text(shortened(chosen.name(), 24))
                .width(ui.available_width() - OPEN_BUTTON_WIDTH)
                .truncate()
                .show_ui(ui, |ui| has_changed = self.show_list(ui, chosen));
            list.response.labelled_by(label.id);
            if ui.button("Open…").clicked() {
                ask.write(AskForFile(FilePurpose::Open));
            }
        });
        has_changed
    }

    /// Returns whether one was clicked.
    fn show_list(&self, ui: &mut Ui, chosen: &mut Arc<Scenario>) -> bool {
        let built_ins = self.built_ins().map(|built_in| &built_in.scenario);
        let mut is_clicked = false;
        for scenario in self.own.iter().chain(built_ins) {
            let is_chosen = Arc::ptr_eq(scenario, chosen);
            let name = shortened(scenario.name(), 30);
            if ui.selectable_label(is_chosen, name).clicked() {
                *chosen = scenario.clone();
                is_clicked = true;
            }
        }
        is_clicked
    }
}
