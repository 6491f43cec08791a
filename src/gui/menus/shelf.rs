use std::sync::Arc;

use egui::{ComboBox, Ui};

use crate::gui::action::{Action, Kit};
use crate::gui::files::Errand;
use crate::scenario::{Scenario, example_names, level_names};
use crate::text::shortened;

pub struct BuiltIn {
    pub name: &'static str,
    pub scenario: Arc<Scenario>,
}

/// The scenarios that the window knows.
pub struct Shelf {
    pub levels: Vec<BuiltIn>,
    pub examples: Vec<BuiltIn>,
    /// The user's, as last opened.
    own: Option<Arc<Scenario>>,
}

impl Shelf {
    pub fn new() -> Self {
        let open = |names: Vec<&'static str>| {
            names
                .into_iter()
                .filter_map(|name| Some(BuiltIn { name, scenario: Scenario::built_in(name)?.into() }))
                .collect()
        };
        Self { levels: open(level_names()), examples: open(example_names()), own: None }
    }

    fn built_ins(&self) -> impl Iterator<Item = &BuiltIn> {
        self.examples.iter().chain(&self.levels)
    }

    pub fn example(&self, name: &str) -> &Arc<Scenario> {
        &self.examples.iter().find(|example| example.name == name).unwrap_or(&self.examples[0]).scenario
    }

    /// The built-in that a scenario is, even where it came back from a save.
    pub fn name_of(&self, scenario: &Scenario) -> Option<&'static str> {
        self.built_ins()
            .find(|built_in| built_in.scenario.blueprint == scenario.blueprint)
            .map(|built_in| built_in.name)
    }

    pub fn level_after(&self, scenario: &Scenario) -> Option<&Arc<Scenario>> {
        let name = self.name_of(scenario)?;
        self.levels.iter().skip_while(|level| level.name != name).nth(1).map(|level| &level.scenario)
    }

    pub fn adopt(&mut self, scenario: &Arc<Scenario>) {
        if self.name_of(scenario).is_none() {
            self.own = Some(scenario.clone());
        }
    }

    pub fn newest(&self) -> &Arc<Scenario> {
        self.own.as_ref().unwrap_or(&self.examples[0].scenario)
    }

    /// Lets the user change `chosen`, and tells whether they did. A file that was reloaded is followed.
    pub fn pick(&self, ui: &mut Ui, kit: &mut Kit, chosen: &mut Arc<Scenario>) -> bool {
        if let Some(own) =
            self.own.as_ref().filter(|own| !own.files.is_empty() && own.files.first() == chosen.files.first())
        {
            *chosen = own.clone();
        }
        let label = ui.weak("Scenario");
        let (mut has_changed, shown) = (false, shortened(chosen.name(), 24));
        let list = |ui: &mut Ui| {
            for scenario in self.own.iter().chain(self.built_ins().map(|built_in| &built_in.scenario)) {
                if ui.selectable_label(Arc::ptr_eq(scenario, chosen), shortened(scenario.name(), 30)).clicked() {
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
                kit.act(Action::Ask(Errand::Open));
            }
        });
        has_changed
    }
}
