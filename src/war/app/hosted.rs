//! Ticks a war in an app's world, and takes in what the app has done between ticks.

use bevy::ecs::change_detection::Tick;
use bevy::prelude::*;

use super::layout::CreatureLayout;
use super::messages::{Fell, Fled, Routed, WarEnded, WarOutcome};
use super::understudy;
use crate::battle::{AppRng, Cast, Dice, Roster};
use crate::input::InputError;
use crate::war::census::Census;
use crate::war::checksum::checksum;
use crate::war::command::{self, WarVerdict};
use crate::war::lives::{CreatureDeparture, Leaving, Lives};
use crate::war::plan::Plan;
use crate::war::regiments::{Activity, Regiments};
use crate::war::runner::{WarRunner, refuse_if_cut_off};
use crate::war::setup;
use crate::war::war_tables::WarTables;

#[derive(Resource)]
pub(super) struct HostedWar {
    runner: WarRunner,
    /// The world in which it is played, once that can't be the app's.
    understudy: Option<World>,
    layout: CreatureLayout,
    /// The app's change tick when its writes were last taken in. Any system that runs moves it on.
    heeded_at: Tick,
    /// The checksum before a phase, if the war is coming to rest.
    resting_checksum: Option<u64>,
    /// By regiment.
    are_routs_told: Vec<bool>,
}

impl HostedWar {
    pub fn start(app: &mut World, plan: &Plan) -> Result<Self, InputError> {
        // First, so that an app's observers of the new creatures find it.
        app.insert_resource(AppRng::new(&Dice::Seeded {
            seed: plan.seed,
            run: 0,
        }));
        let mut plan = plan.clone();
        plan.lives = true;
        let mut runner = WarRunner::prepare(app, &plan)?;
        runner.muster(app);
        refuse_if_cut_off(app)?;

        // A bare world has had no plugin.
        app.init_resource::<Messages<Fell>>();
        app.init_resource::<Messages<Fled>>();
        app.init_resource::<Messages<Routed>>();
        app.init_resource::<Messages<WarEnded>>();
        app.insert_resource(WarOutcome::default());
        let mut hosted = Self {
            runner,
            understudy: None,
            layout: CreatureLayout::new(app),
            heeded_at: app.change_tick(),
            resting_checksum: None,
            are_routs_told: vec![false; app.resource::<Regiments>().len()],
        };
        // An observer may have written to a creature as it was spawned.
        hosted.heed_app(app);
        hosted.finish_tick(app);
        Ok(hosted)
    }

    /// Takes a war's creatures and resources out of a world.
    pub fn clear(app: &mut World) {
        for entity in app.remove_resource::<Roster>().unwrap_or_default().0 {
            // The roster also lists the dead.
            let _ = app.try_despawn(entity);
        }
        setup::remove_engine(app);
        app.remove_resource::<WarTables>();
        app.remove_resource::<Cast>();
        app.remove_resource::<Census>();
        app.remove_resource::<WarOutcome>();
    }

    pub fn checksum(&self, app: &World) -> u64 {
        let war = self.understudy.as_ref().unwrap_or(app);
        self.runner.threads.install(|| checksum(war))
    }

    pub fn begin_phase(&mut self, app: &mut World) {
        let war = self.understudy.as_ref().unwrap_or(app);
        let activity = war.resource::<Activity>();
        let is_resting = activity.quiet_ticks > 0 || activity.is_harmless;
        self.resting_checksum = is_resting.then(|| self.checksum(app));
    }

    pub fn end_phase(&mut self, app: &mut World) {
        self.heed_app(app);
        // A war in which the app still changes anything is no stalemate.
        let before = self.resting_checksum.take();
        if before.is_some_and(|before| before != self.checksum(app)) {
            command::judge_after_change(self.understudy.as_mut().unwrap_or(app));
        }
    }

    /// A war with phases passes over no tick, since the app may act in any.
    pub fn tick(&mut self, app: &mut World, has_phases: bool) {
        let has_system_run = app.change_tick() != self.heeded_at;
        if has_system_run || self.understudy.is_some() || !self.layout.seems_untouched(app) {
            self.heed_app(app);
        }
        if self.understudy.is_none() && app.resource::<WarVerdict>().ending.is_none() {
            // An observer may move newcomers to other tables, which must not happen within a tick.
            let ids_before = app.resource::<Roster>().0.len();
            command::arrive(app);
            if app.resource::<Roster>().0.len() > ids_before {
                self.heed_app(app);
            }
        }

        let war = self.understudy.as_mut().unwrap_or(app);
        let next_tick = war.resource::<Census>().tick + 1;
        let max_ticks = if has_phases { next_tick } else { u64::MAX };
        self.runner.tick(war, max_ticks, |_, _| {});
        self.tell_app(app);
    }

    /// Only now is the war said to be over, since the last phase can end a stalemate.
    pub fn finish_tick(&mut self, app: &mut World) {
        let verdict = *self
            .understudy
            .as_ref()
            .unwrap_or(app)
            .resource::<WarVerdict>();
        if verdict.ending.is_some() {
            let winner = verdict.winner;
            app.insert_resource(WarOutcome {
                is_over: true,
                winner,
            });
            app.write_message(WarEnded { winner });
        }
        self.heeded_at = app.change_tick();
    }

    fn heed_app(&mut self, app: &mut World) {
        if self.understudy.is_none() && !self.layout.is_one_table_a_side(app) {
            let war = understudy::take_over(app, &self.runner);
            self.runner = war.runner;
            self.understudy = Some(war.world);
        }
        if let Some(war) = &mut self.understudy {
            understudy::copy_in(app, war);
        }
        self.runner
            .heed_writes(self.understudy.as_mut().unwrap_or(app));
        self.tell_app(app);
    }

    /// Brings the app's creatures up to date, and sends what has happened since the last time.
    fn tell_app(&mut self, app: &mut World) {
        if let Some(war) = &mut self.understudy {
            understudy::copy_out(war, app);
            war.clear_trackers();
        }

        let war = self.understudy.as_mut().unwrap_or(app);
        let departures = std::mem::take(&mut war.resource_mut::<Lives>().departures);
        let mut routs = Vec::new();
        for (regiment, is_told) in war
            .resource::<Regiments>()
            .iter()
            .zip(&mut self.are_routs_told)
        {
            if regiment.census.is_routed() && !std::mem::replace(is_told, true) {
                let regiment = regiment.census.name.clone();
                routs.push(Routed { regiment });
            }
        }

        tell_of_departures(app, &departures);
        app.write_message_batch(routs);
        self.heeded_at = app.change_tick();
    }
}

fn tell_of_departures(app: &mut World, departures: &[CreatureDeparture]) {
    let roster = &app.resource::<Roster>().0;
    let mut fallen = Vec::with_capacity(departures.len());
    let mut fled = Vec::new();
    for &CreatureDeparture {
        tick,
        who,
        position,
        cause,
    } in departures
    {
        let entity = roster[who.id.0 as usize];
        match cause {
            Leaving::Killed(killer) => fallen.push(Fell {
                entity,
                who,
                position,
                tick,
                killer,
            }),
            Leaving::Fled => fled.push(Fled {
                entity,
                who,
                position,
                tick,
            }),
        }
    }
    app.write_message_batch(fallen);
    app.write_message_batch(fled);
}
