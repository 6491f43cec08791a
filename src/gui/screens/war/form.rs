//! The plan of a war, as it is typed.

use std::sync::Arc;

use bevy::prelude::{FromWorld, MessageWriter, Resource, World};
use egui::{RichText, Ui};

use crate::gui::look::{theme, widgets};
use crate::gui::shared::file_dialog::AskForFile;
use crate::gui::shared::scenarios::Scenarios;
use crate::rules::dice::fresh_seed;
use crate::scenario::{Armies, Scenario};
use crate::strategy;
use crate::text::{grouped, printable};
use crate::war::{Formation, Plan};
use crate::warnings::Warnings;

/// Of each side, in a scenario that has no regiments.
const COPIES: u64 = 5_000;
/// Short, so that it can be told to somebody.
const SEEDS: u64 = 100_000;

#[derive(Clone, PartialEq)]
pub struct Typed {
    /// By side.
    counts: [String; 2],
    pub formation: Formation,
    pub strategy: String,
    seed: String,
}

#[derive(Resource)]
pub struct WarForm {
    pub scenario: Arc<Scenario>,
    pub typed: Typed,
    /// What was typed when a plan was last made of this scenario.
    planned: Option<Typed>,
    pub error: Option<String>,
    warnings: Warnings,
}

fn usual_counts(scenario: &Scenario) -> [u64; 2] {
    scenario.armies.as_ref().map_or([COPIES; 2], Armies::counts)
}

impl FromWorld for WarForm {
    fn from_world(world: &mut World) -> Self {
        let scenario = world.resource::<Scenarios>().example("ford").clone();
        let counts = usual_counts(&scenario).map(grouped);
        let typed = Typed {
            counts,
            formation: Formation::Lines,
            strategy: strategy::DEFAULT.into(),
            seed: "1".into(),
        };
        Self {
            scenario,
            typed,
            planned: None,
            error: None,
            warnings: Warnings::default(),
        }
    }
}

impl WarForm {
    pub fn choose(&mut self, scenario: Arc<Scenario>) {
        self.set_counts(usual_counts(&scenario));
        (self.scenario, self.planned, self.typed.strategy) =
            (scenario, None, strategy::DEFAULT.into());
    }

    pub fn set_counts(&mut self, counts: [u64; 2]) {
        self.typed.counts = counts.map(grouped);
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.typed.seed = seed.to_string();
    }

    pub fn draw_seed(&mut self) {
        self.set_seed(fresh_seed() % SEEDS);
    }

    pub fn has_changed(&self) -> bool {
        self.planned.as_ref() != Some(&self.typed)
    }

    pub fn counts(&self) -> Result<[u64; 2], String> {
        Ok([
            widgets::whole("heroes", &self.typed.counts[0])?,
            widgets::whole("arrays", &self.typed.counts[1])?,
        ])
    }

    /// Unless it is the default.
    pub fn strategy(&self) -> Option<&str> {
        Some(self.typed.strategy.trim()).filter(|&text| !["", strategy::DEFAULT].contains(&text))
    }

    /// Whether its war is that of this scenario's file, with nothing typed over it.
    pub fn is_just(&self, scenario: &Arc<Scenario>) -> bool {
        Arc::ptr_eq(&self.scenario, scenario)
            && self.counts() == Ok(usual_counts(scenario))
            && self.strategy().is_none()
    }

    /// The plan and those who will muster for it. What is wrong is left to be shown.
    pub fn plan(&mut self) -> Option<(Plan, Armies)> {
        if self.typed.seed.trim().is_empty() {
            self.draw_seed();
        }
        (self.planned, self.warnings) = (Some(self.typed.clone()), Warnings::default());
        let planned = self.try_plan();
        self.error = planned.as_ref().err().cloned();
        planned.ok()
    }

    fn try_plan(&self) -> Result<(Plan, Armies), String> {
        self.warnings.extend(self.scenario.warnings());
        let (seed, counts) = (
            widgets::whole("the seed", &self.typed.seed)?,
            self.counts()?,
        );
        let plan = Plan::of_scenario(self.scenario.clone(), self.strategy(), seed, &self.warnings);
        // A scenario from the sandbox has lines that nobody has seen.
        let explain = |error: crate::InputError| {
            if self.scenario.files.is_empty() && self.scenario.armies.is_some() {
                error.cause().into()
            } else {
                error.to_string()
            }
        };
        let mut plan = plan.map_err(explain)?;
        ([plan.heroes, plan.arrays], plan.formation) = (counts, self.typed.formation);
        plan.armies().map(|armies| (plan, armies)).map_err(explain)
    }

    /// Whether a change is complete, and should be mustered.
    pub fn is_settled(&self, ui: &Ui) -> bool {
        self.has_changed() && !ui.ctx().text_edit_focused()
    }

    pub fn show_scenario(
        &mut self,
        ui: &mut Ui,
        scenarios: &Scenarios,
        ask: &mut MessageWriter<AskForFile>,
    ) {
        let mut chosen = self.scenario.clone();
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            for war in scenarios
                .examples
                .iter()
                .filter(|example| example.scenario.armies.is_some())
            {
                let name = war.scenario.name().trim_start_matches("The ");
                if ui
                    .add(egui::Button::new(name).selected(Arc::ptr_eq(&war.scenario, &chosen)))
                    .clicked()
                {
                    chosen = war.scenario.clone();
                }
            }
        });
        scenarios.pick(ui, &mut chosen, ask);
        if !Arc::ptr_eq(&chosen, &self.scenario) {
            self.choose(chosen);
        }
        if let Some(story) = &self.scenario.blueprint.story {
            ui.label(
                RichText::new(printable(story))
                    .size(12.5)
                    .italics()
                    .color(theme::MIST),
            );
        }
    }

    pub fn show_sizes(&mut self, ui: &mut Ui) {
        let Typed {
            counts: [heroes, arrays],
            strategy,
            ..
        } = &mut self.typed;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            widgets::field(ui, "Heroes", heroes, "", 82.0);
            widgets::field(ui, "Arrays", arrays, "", 82.0);
        });
        ui.horizontal(|ui| {
            widgets::field(
                ui,
                "Strategy",
                strategy,
                strategy::DEFAULT,
                ui.available_width() - 84.0,
            )
        });
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let usual @ [heroes, arrays] = usual_counts(&self.scenario);
            let share = (1_000_000 * heroes / (heroes + arrays)).clamp(1, 999_999);
            let is_vast = self.counts() == Ok([share, 1_000_000 - share]);
            if ui
                .add(egui::Button::new("A million").selected(is_vast))
                .on_hover_text("Scale it up")
                .clicked()
            {
                self.set_counts(if is_vast {
                    usual
                } else {
                    [share, 1_000_000 - share]
                });
            }
            if self.scenario.armies.is_none() {
                ui.selectable_value(&mut self.typed.formation, Formation::Lines, "Lines");
                ui.selectable_value(&mut self.typed.formation, Formation::Melee, "Melee");
            }
        });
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
