//! The Lab's scenario, form and findings, and the systems that keep them up to date.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::findings::SharedFindings;
use super::study;
use super::work::{LabWork, ScenarioOrigin};
use crate::gui::pace::Pace;
use crate::gui::pass::DrawStage;
use crate::gui::platform::threads::Task;
use crate::gui::shared::kept_work::KeptWork;
use crate::gui::shared::navigation::Screen;
use crate::gui::shared::notices::Notices;
use crate::gui::shared::opening::ScenarioChosen;
use crate::gui::shared::scenarios::{ScenarioLoaded, Scenarios};
use crate::scenario::Scenario;
use crate::text::shortened;

pub fn plugin(app: &mut App) {
    app.init_resource::<Lab>()
        .add_systems(
            Update,
            (
                take_chosen_scenario,
                (open_first_scenario, follow_study).run_if(in_state(Screen::Lab)),
            )
                .chain(),
        )
        .add_systems(EguiPrimaryContextPass, keep_work.after(DrawStage::Screen));
}

/// What a newcomer's Lab opens on.
const FIRST_SCENARIO: &str = "scuba";

#[derive(Resource)]
pub struct Lab {
    /// As its file has it: the form holds the changes. There is none until the screen is first shown.
    pub scenario: Option<Arc<Scenario>>,
    pub work: LabWork,
    /// The work as it was last handed over to be kept.
    kept_work: LabWork,
    /// Opens the scenario that the last start left.
    reopening: Task<Scenario>,
    pub findings: SharedFindings,
    pub study: Task<()>,
    pub error: Option<String>,
}

impl FromWorld for Lab {
    fn from_world(world: &mut World) -> Self {
        let stored: Option<LabWork> = world.resource_mut::<KeptWork>().lab.read();
        let work = stored.unwrap_or_default();
        Self {
            scenario: None,
            kept_work: work.clone(),
            work,
            reopening: Task::default(),
            findings: SharedFindings::default(),
            study: Task::default(),
            error: None,
        }
    }
}

impl Lab {
    /// The findings go. The changes stay with the scenario that they were made to.
    pub fn choose(&mut self, scenario: &Arc<Scenario>, scenarios: &Scenarios) {
        self.forget_findings();
        let origin = ScenarioOrigin::of(scenario, scenarios);
        if self.work.scenario.as_ref() != Some(&origin) {
            self.work
                .form
                .suggest_for(scenario, self.scenario.as_deref());
            self.work.switch_to(origin);
        }
        self.scenario = Some(scenario.clone());
    }

    /// Starts to answer the form's question.
    pub fn start_study(&mut self, scenario: Arc<Scenario>) {
        self.forget_findings();
        let form = self.work.form.clone();
        let findings = self.findings.clone();
        self.study =
            Task::start(move |progress| study::answer(&form, &scenario, &findings, progress));
    }

    pub fn forget_findings(&mut self) {
        self.findings = SharedFindings::default();
        self.study = Task::default();
        self.error = None;
    }

    /// The user has done nothing yet, so what is stored stays as it is.
    fn start_afresh(&mut self, scenarios: &Scenarios) {
        self.choose(scenarios.example(FIRST_SCENARIO), scenarios);
        self.kept_work = self.work.clone();
    }
}

fn take_chosen_scenario(
    mut chosen: MessageReader<ScenarioChosen>,
    mut lab: ResMut<Lab>,
    scenarios: Res<Scenarios>,
) {
    for ScenarioChosen(scenario) in chosen.read() {
        lab.choose(scenario, &scenarios);
    }
}

fn open_first_scenario(
    mut commands: Commands,
    mut lab: ResMut<Lab>,
    scenarios: Res<Scenarios>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if lab.scenario.is_some() {
        return;
    }
    let Some(origin) = lab.work.scenario.clone() else {
        lab.start_afresh(&scenarios);
        return;
    };
    if !lab.reopening.is_busy() {
        lab.reopening = Task::start(move |_| origin.open());
    }

    let Some(opened) = lab.reopening.poll() else {
        pace.poll_if(true);
        return;
    };
    pace.at_once();
    match opened {
        Ok(scenario) => {
            let scenario = Arc::new(scenario);
            commands.trigger(ScenarioLoaded(scenario.clone()));
            lab.scenario = Some(scenario);
        }
        Err(error) => {
            let mut notice = format!("The lab's last scenario can't be opened: {error}");
            let changes = lab.work.form.changes.trim().replace('\n', ", ");
            if !changes.is_empty() {
                let changes = shortened(&changes, 300);
                notice += &format!("\nIts changes are kept for when it opens again: {changes}");
            }
            notices.error(notice);
            lab.start_afresh(&scenarios);
        }
    }
}

fn follow_study(mut lab: ResMut<Lab>, mut pace: ResMut<Pace>) {
    pace.poll_if(lab.study.is_busy());
    if let Some(Err(error)) = lab.study.poll()
        && !lab.study.progress.is_cancelled()
    {
        lab.error = Some(error);
    }
}

/// It runs in the pass that takes the typing, so that no frame need follow the last key.
fn keep_work(mut lab: ResMut<Lab>, mut kept: ResMut<KeptWork>, mut pace: ResMut<Pace>) {
    if lab.work != lab.kept_work {
        lab.kept_work = lab.work.clone();
        kept.lab.keep(lab.work.clone());
        pace.at_once();
    }
}
