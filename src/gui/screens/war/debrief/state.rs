//! Notices that a battle is decided, keeps its win, and works out its debrief.

use std::sync::{Arc, Mutex};

use bevy::prelude::*;

use super::super::commanding::Commander;
use super::super::running::{CurrentWar, RunningWar};
use super::super::worker::RegimentReport;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::{Task, lock};
use crate::war::generalship::{BattleWin, BestResults, Debrief, PlanTrial};
use crate::war::{Plan, Winner};

/// That of the battle that was last decided. It outlasts a look back along the timeline.
#[derive(Resource, Default)]
pub struct Debriefing(pub Option<FoughtBattle>);

pub struct FoughtBattle {
    /// With the player's orders.
    pub plan: Plan,
    pub win: Option<BattleWin>,
    pub is_new_best: bool,
    pub replay: Task<Debrief>,
    pub debrief: Option<Result<Debrief, String>>,
    pub trial_task: Task<PlanTrial>,
    /// As far as it has got.
    pub trial: Arc<Mutex<PlanTrial>>,
    pub trial_error: Option<String>,
}

pub fn follow_battle(
    mut debriefing: ResMut<Debriefing>,
    mut results: ResMut<BestResults>,
    mut pace: ResMut<Pace>,
    commander: Option<Res<Commander>>,
    current: Res<CurrentWar>,
) {
    let (Some(commander), Some(war)) = (commander, &current.0) else {
        debriefing.0 = None;
        return;
    };
    debriefing.0.take_if(|fought| !fought.is_that_of(war));
    if commander.is_decided(war) && debriefing.0.is_none() {
        let mut fought = FoughtBattle::new(war, commander.is_rewound);
        if let (Some(name), Some(win)) = (commander.built_in, fought.win) {
            fought.is_new_best = results.record(name, win);
        }
        debriefing.0 = Some(fought);
        pace.at_once();
    }

    if let Some(fought) = &mut debriefing.0 {
        pace.poll_if(fought.replay.is_busy() || fought.trial_task.is_busy());
        if let Some(debrief) = fought.replay.poll() {
            fought.debrief = Some(debrief);
        }
        if let Some(trial) = fought.trial_task.poll() {
            fought.trial_error = trial.err();
        }
    }
}

impl FoughtBattle {
    fn new(war: &RunningWar, is_rewound: bool) -> Self {
        let report = war.report.as_ref().expect("it is decided");
        let ticks = report.census.tick;
        let winner = report.end.as_ref().and_then(|end| end.winner);
        let censuses = report.regiments.iter().map(RegimentReport::census);
        let plan = war.plan_so_far();
        let replayed = plan.clone();
        Self {
            win: (winner == Some(Winner::Heroes))
                .then(|| BattleWin::new(censuses, ticks, is_rewound)),
            is_new_best: false,
            replay: Task::start(move |progress| Debrief::of(&replayed, ticks, progress)),
            debrief: None,
            trial_task: Task::default(),
            trial: Arc::default(),
            trial_error: None,
            plan,
        }
    }

    fn is_that_of(&self, war: &RunningWar) -> bool {
        let edits = war.report.as_ref().map(|report| &report.timeline.edits);
        Arc::ptr_eq(&self.plan.scenario, &war.plan.scenario)
            && self.plan.seed == war.plan.seed
            && edits == Some(&self.plan.edits)
    }

    pub fn start_trial(&mut self) {
        self.trial = Arc::default();
        self.trial_error = None;
        let shared = self.trial.clone();
        let plan = self.plan.clone();
        self.trial_task = Task::start(move |progress| {
            PlanTrial::play(&plan, progress, |so_far| *lock(&shared) = so_far.clone())
        });
    }
}
