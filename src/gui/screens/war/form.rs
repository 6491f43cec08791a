//! The plan of a war, as it is typed.

use std::sync::Arc;

use bevy::prelude::{MessageWriter, Resource};
use egui::Ui;

use crate::gui::look::widgets;
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::scenarios::Scenarios;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;
use crate::strategy;
use crate::text::grouped;
use crate::war::{Formation, Plan};
use crate::warnings::Warnings;

#[derive(Resource)]
pub struct WarForm {
    pub scenario: Option<Arc<Scenario>>,
    /// The scenario that the counts were last set for.
    counted: Option<Arc<Scenario>>,
    heroes: String,
    arrays: String,
    formation: Formation,
    pub strategy: String,
    seed: String,
    pub error: Option<String>,
    warnings: Warnings,
}

impl Default for WarForm {
    fn default() -> Self {
        Self {
            scenario: None,
            counted: None,
            heroes: "5,000".into(),
            arrays: "5,000".into(),
            formation: Formation::Lines,
            strategy: "default".into(),
            seed: String::new(),
            error: None,
            warnings: Warnings::default(),
        }
    }
}

impl WarForm {
    /// Returns the plan, once a sound one is started.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scenarios: &Scenarios,
        takes_focus: bool,
        ask: &mut MessageWriter<AskForFile>,
    ) -> Option<Plan> {
        let scenario = self.scenario.get_or_insert_with(|| scenarios.example("skirmish").clone());
        scenarios.pick(ui, scenario, ask);
        let (scenario, mut entered) = (scenario.clone(), false);
        let is_new = !self.counted.replace(scenario.clone()).is_some_and(|counted| Arc::ptr_eq(&counted, &scenario));
        if let Some(armies) = scenario.armies.as_ref().filter(|_| is_new) {
            [self.heroes, self.arrays] = armies.counts().map(grouped);
        }
        egui::Grid::new("plan").min_col_width(70.0).num_columns(2).show(ui, |ui| {
            for (label, text, hint) in [
                ("Heroes", &mut self.heroes, ""),
                ("Arrays", &mut self.arrays, ""),
                ("Strategy", &mut self.strategy, ""),
                ("Seed", &mut self.seed, "fresh"),
            ] {
                entered |= widgets::field(ui, label, text, hint, 170.0);
                ui.end_row();
            }
        });
        ui.horizontal(|ui| {
            if scenario.armies.is_none() {
                ui.selectable_value(&mut self.formation, Formation::Lines, "Lines");
                ui.selectable_value(&mut self.formation, Formation::Melee, "Melee");
            }
            let start = ui.add(widgets::primary("Start the war"));
            if takes_focus {
                start.request_focus();
            }
            entered |= start.clicked();
        });
        if entered {
            (self.error, self.warnings) = Default::default();
        }
        let plan = entered.then(|| self.plan(scenario).map_err(|error| self.error = Some(error)).ok()).flatten();
        self.error.iter().for_each(|error| widgets::error(ui, error));
        widgets::warnings(ui, &self.warnings.all());
        plan
    }

    fn plan(&self, scenario: Arc<Scenario>) -> Result<Plan, String> {
        self.warnings.extend(scenario.warnings());
        let seed = if self.seed.trim().is_empty() { fresh_seed() } else { widgets::whole("the seed", &self.seed)? };
        let (heroes, arrays) = (widgets::whole("heroes", &self.heroes)?, widgets::whole("arrays", &self.arrays)?);
        let strategy = Some(&*self.strategy).filter(|&text| text != strategy::DEFAULT);
        let mut plan =
            Plan::of_scenario(scenario, strategy, seed, &self.warnings).map_err(|error| error.to_string())?;
        (plan.heroes, plan.arrays, plan.formation) = (heroes, arrays, self.formation);
        plan.armies().map(|_| plan).map_err(|error| error.to_string())
    }
}
