//! The plan of a war, as it is typed.

use std::sync::Arc;

use bevy::prelude::{FromWorld, MessageWriter, Resource, World};
use egui::{Button, RichText, Ui};

use crate::gui::look::{theme, widgets};
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::scenarios::Scenarios;
use crate::input::InputError;
use crate::rules::dice::fresh_seed;
use crate::scenario::{Armies, Scenario};
use crate::strategy;
use crate::text::{grouped, printable};
use crate::war::{Formation, Plan};
use crate::warnings::Warnings;

/// Of each side, in a scenario that has no regiments.
const USUAL_COPIES: u64 = 5_000;
/// A seed is drawn from so few that it can be told to somebody.
const DRAWN_SEEDS: u64 = 100_000;

#[derive(Resource)]
pub struct WarForm {
    pub scenario: Arc<Scenario>,
    pub typed: TypedPlan,
    /// What was typed when a plan was last made of this scenario.
    planned: Option<TypedPlan>,
    pub error: Option<String>,
    warnings: Warnings,
}

#[derive(Clone, PartialEq)]
pub struct TypedPlan {
    heroes: String,
    arrays: String,
    pub formation: Formation,
    pub strategy: String,
    seed: String,
}

impl FromWorld for WarForm {
    fn from_world(world: &mut World) -> Self {
        let scenario = world.resource::<Scenarios>().example("ford").clone();
        let [heroes, arrays] = usual_counts(&scenario).map(grouped);
        Self {
            scenario,
            typed: TypedPlan {
                heroes,
                arrays,
                formation: Formation::Lines,
                strategy: strategy::DEFAULT.into(),
                seed: "1".into(),
            },
            planned: None,
            error: None,
            warnings: Warnings::default(),
        }
    }
}

impl WarForm {
    pub fn choose(&mut self, scenario: Arc<Scenario>) {
        self.set_counts(usual_counts(&scenario));
        self.typed.strategy = strategy::DEFAULT.into();
        self.scenario = scenario;
        self.planned = None;
    }

    /// Fills it in with what a saved war began as.
    pub fn take_up(&mut self, plan: &Plan) {
        self.choose(plan.scenario.clone());
        self.set_counts([plan.heroes, plan.arrays]);
        self.set_seed(plan.seed);
        self.typed.formation = plan.formation;
        if !plan.has_regiments() {
            self.typed.strategy = plan.strategy.to_string();
        }
    }

    /// The heroes, and the arrays.
    pub fn counts(&self) -> Result<[u64; 2], String> {
        let heroes = widgets::whole("heroes", &self.typed.heroes)?;
        let arrays = widgets::whole("arrays", &self.typed.arrays)?;
        Ok([heroes, arrays])
    }

    pub fn set_counts(&mut self, counts: [u64; 2]) {
        let [heroes, arrays] = counts;
        self.typed.heroes = grouped(heroes);
        self.typed.arrays = grouped(arrays);
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.typed.seed = seed.to_string();
    }

    pub fn draw_seed(&mut self) {
        self.set_seed(fresh_seed() % DRAWN_SEEDS);
    }

    /// Unless it is the default.
    pub fn strategy(&self) -> Option<&str> {
        match self.typed.strategy.trim() {
            "" | strategy::DEFAULT => None,
            text => Some(text),
        }
    }

    pub fn has_changed(&self) -> bool {
        self.planned.as_ref() != Some(&self.typed)
    }

    /// Whether it has changed, and the typing is done.
    pub fn has_finished_change(&self, ui: &Ui) -> bool {
        self.has_changed() && !ui.ctx().text_edit_focused()
    }

    /// Whether its war is that of this scenario's file, with nothing typed over it.
    pub fn is_just(&self, scenario: &Arc<Scenario>) -> bool {
        Arc::ptr_eq(&self.scenario, scenario)
            && self.counts() == Ok(usual_counts(scenario))
            && self.strategy().is_none()
    }

    /// The plan and its armies. Without them, `error` says what is wrong.
    pub fn plan(&mut self) -> Option<(Plan, Armies)> {
        if self.typed.seed.trim().is_empty() {
            self.draw_seed();
        }
        self.planned = Some(self.typed.clone());
        self.warnings = Warnings::default();
        self.error = None;

        match self.try_plan() {
            Ok(planned) => Some(planned),
            Err(error) => {
                self.error = Some(error);
                None
            }
        }
    }

    fn try_plan(&self) -> Result<(Plan, Armies), String> {
        self.warnings.extend(self.scenario.warnings());
        let seed = widgets::whole("the seed", &self.typed.seed)?;
        let [heroes, arrays] = self.counts()?;

        let plan = Plan::of_scenario(self.scenario.clone(), self.strategy(), seed, &self.warnings);
        let mut plan = plan.map_err(|error| self.explain(&error))?;
        plan.heroes = heroes;
        plan.arrays = arrays;
        plan.formation = self.typed.formation;

        let armies = plan.armies().map_err(|error| self.explain(&error))?;
        plan.warn_of_slow_engine(&self.warnings);
        Ok((plan, armies))
    }

    /// A scenario from the sandbox has lines that nobody has seen, so its errors name none.
    fn explain(&self, error: &InputError) -> String {
        if self.scenario.files.is_empty() && self.scenario.armies.is_some() {
            error.cause().into()
        } else {
            error.to_string()
        }
    }

    pub fn show_scenario(
        &mut self,
        ui: &mut Ui,
        scenarios: &Scenarios,
        ask_for_file: &mut MessageWriter<AskForFile>,
    ) {
        let mut chosen = self.scenario.clone();
        ui.horizontal_wrapped(|ui| show_built_in_wars(ui, scenarios, &mut chosen));
        scenarios.pick(ui, &mut chosen, ask_for_file);
        if !Arc::ptr_eq(&chosen, &self.scenario) {
            self.choose(chosen);
        }

        if let Some(story) = &self.scenario.blueprint.story {
            let story = RichText::new(printable(story));
            ui.label(story.size(12.5).italics().color(theme::MIST));
        }
    }

    pub fn show_sizes(&mut self, ui: &mut Ui) {
        let typed = &mut self.typed;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::field(ui, "Heroes", &mut typed.heroes, "", 82.0);
            widgets::field(ui, "Arrays", &mut typed.arrays, "", 82.0);
        });
        ui.horizontal(|ui| {
            let width = ui.available_width() - 84.0;
            let hint = strategy::DEFAULT;
            widgets::field(ui, "Strategy", &mut typed.strategy, hint, width);
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            self.show_million_button(ui);
            if self.scenario.armies.is_none() {
                ui.selectable_value(&mut self.typed.formation, Formation::Lines, "Lines");
                ui.selectable_value(&mut self.typed.formation, Formation::Melee, "Melee");
            }
        });
    }

    /// Scales both sides up in proportion, or back again.
    fn show_million_button(&mut self, ui: &mut Ui) {
        const MILLION: u64 = 1_000_000;

        let usual = usual_counts(&self.scenario);
        let [usual_heroes, usual_arrays] = usual;
        let heroes = MILLION * usual_heroes / (usual_heroes + usual_arrays);
        let heroes = heroes.clamp(1, MILLION - 1);
        let scaled = [heroes, MILLION - heroes];
        let is_scaled = self.counts() == Ok(scaled);

        let button = ui.add(Button::new("A million").selected(is_scaled));
        if button.on_hover_text("Scale it up").clicked() {
            self.set_counts(if is_scaled { usual } else { scaled });
        }
    }

    pub fn show_seed(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            widgets::field(ui, "Seed", &mut self.typed.seed, "fresh", 100.0);
            if ui.button("New dice").clicked() {
                self.draw_seed();
            }
        });
    }

    pub fn show_warnings(&self, ui: &mut Ui) {
        widgets::warnings(ui, &self.warnings.all());
    }
}

fn usual_counts(scenario: &Scenario) -> [u64; 2] {
    match &scenario.armies {
        Some(armies) => armies.counts(),
        None => [USUAL_COPIES; 2],
    }
}

fn show_built_in_wars(ui: &mut Ui, scenarios: &Scenarios, chosen: &mut Arc<Scenario>) {
    ui.spacing_mut().item_spacing.x = 3.0;
    for example in &scenarios.examples {
        let scenario = &example.scenario;
        if scenario.armies.is_none() {
            continue;
        }
        let name = scenario.name().trim_start_matches("The ");
        let button = Button::new(name).selected(Arc::ptr_eq(scenario, chosen));
        if ui.add(button).clicked() {
            *chosen = scenario.clone();
        }
    }
}
