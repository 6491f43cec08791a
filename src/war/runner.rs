//! The systems that make a tick, and what is done between ticks. They run on any world.

use std::time::Duration;

use bevy::ecs::system::BoxedSystem;
use bevy::log::info_span;
use bevy::prelude::*;
use web_time::Instant;

use super::census::Census;
use super::command::{self, Ending, WarVerdict};
use super::edit::WarEdit;
use super::plan::Plan;
use super::war_tables::WarTables;
use super::writes::WriteCheck;
use super::{advance, deaths, editing, fight, lives, setup, together};
use crate::battle::ready;
use crate::input::InputError;
use crate::parallel::Threads;
use crate::scenario::{Armies, Melee};

pub(super) struct WarRunner {
    pub plan: Plan,
    /// As they were mustered.
    pub armies: Armies,
    /// How many of the plan's edits are behind it.
    pub edits_made: usize,
    pub threads: Threads,
    systems: Vec<TimedSystem>,
    /// Most wars never need it.
    write_check: Option<WriteCheck>,
}

struct TimedSystem {
    /// As the inspector, the JSON report and a trace show it.
    name: &'static str,
    system: BoxedSystem,
    time_spent: Duration,
}

/// The systems of a tick, in order.
fn tick_systems(world: &mut World) -> Vec<TimedSystem> {
    let timed = |name, system| TimedSystem {
        name,
        system,
        time_spent: Duration::ZERO,
    };
    let orders = command::arrive.pipe(command::follow_orders);
    let settle = together::settle.pipe(together::notice_harmless_fight);
    let bury = command::flee
        .pipe(lives::note_departures::<true>)
        .pipe(deaths::count_deaths)
        .pipe(deaths::replace_heads)
        .pipe(deaths::despawn_removed);
    let judge = command::end_tick
        .pipe(command::rout)
        .pipe(command::turn_regiments)
        .pipe(command::judge);

    let mut systems = vec![
        timed("orders", ready(world, orders)),
        timed("advance", ready(world, advance::advance)),
    ];
    match world.resource::<WarTables>().melee {
        Melee::Together if world.resource::<WarTables>().has_reactions => {
            let choose = together::pick_intents.pipe(together::choose);
            let strike = together::begin_actions
                .pipe(together::turn_triggers)
                .pipe(together::strike)
                .pipe(together::blow_triggers)
                .pipe(together::end_intents_and_cool);
            systems.extend([
                timed("choose", ready(world, choose)),
                timed("strike", ready(world, strike)),
                timed("settle", ready(world, settle)),
            ]);
        }
        Melee::Together => systems.extend([
            timed("choose", ready(world, together::choose)),
            timed(
                "strike",
                ready(world, together::begin_actions.pipe(together::strike)),
            ),
            timed("settle", ready(world, settle)),
        ]),
        Melee::Turns => systems.extend([
            timed("engage", ready(world, fight::engage)),
            timed("fight", ready(world, fight::fight)),
        ]),
    }
    systems.push(timed("bury", ready(world, bury)));
    systems.push(timed("judge", ready(world, judge)));
    systems
}

impl WarRunner {
    /// Makes a world ready for a war, with nobody on the field. An error leaves it untouched.
    pub fn prepare(world: &mut World, plan: &Plan) -> Result<Self, InputError> {
        let plan = plan.with_regiment_strategies()?;
        let armies = plan.armies()?;
        let threads = Threads::start(plan.threads)?;
        Ok(Self::of_checked(world, plan, armies, threads))
    }

    /// Makes another world ready for the same war.
    pub fn prepare_again(&self, world: &mut World) -> Self {
        Self::of_checked(
            world,
            self.plan.clone(),
            self.armies.clone(),
            self.threads.clone(),
        )
    }

    fn of_checked(world: &mut World, plan: Plan, armies: Armies, threads: Threads) -> Self {
        setup::prepare_world(world, &plan, &armies);
        Self {
            plan,
            armies,
            edits_made: 0,
            threads,
            systems: tick_systems(world),
            write_check: None,
        }
    }

    pub fn muster(&mut self, world: &mut World) {
        setup::muster(world, &self.plan, &self.armies);
        self.make_due_edits(world);
    }

    /// Plays a tick, unless the war is over. It first passes over those in which nothing can
    /// change, and if that brings it to `max_ticks` or to an edit, it stops there.
    pub fn tick(
        &mut self,
        world: &mut World,
        max_ticks: u64,
        watch: impl FnMut(&str, &World) + Send,
    ) {
        let verdict = *world.resource::<WarVerdict>();
        if verdict.ending.is_some() {
            return;
        }

        if verdict.is_still {
            let limit = world.resource::<WarTables>().limit;
            let last_still_tick = limit.map(|limit| limit.ticks.saturating_sub(1));
            let awaited = last_still_tick
                .into_iter()
                .chain(self.next_edit_tick())
                .min();
            let mut census = world.resource_mut::<Census>();
            let stop = awaited.unwrap_or(0).min(max_ticks);
            if stop > census.tick {
                census.tick = stop;
                if stop == max_ticks || Some(stop) == self.next_edit_tick() {
                    return self.make_due_edits(world);
                }
            }
        }
        self.run_systems(world, watch);
        self.make_due_edits(world);
    }

    /// Runs each system of a tick, and after each shows its name and the world to `watch`.
    pub fn run_systems(&mut self, world: &mut World, mut watch: impl FnMut(&str, &World) + Send) {
        self.threads.install(|| {
            let _span = info_span!("tick", tick = world.resource::<Census>().tick + 1).entered();
            for timed in &mut self.systems {
                let span = info_span!("system", name = timed.name);
                let started = Instant::now();
                let result = span.in_scope(|| timed.system.run((), world));
                result.expect("the world has every resource of a war");
                timed.time_spent += started.elapsed();
                watch(timed.name, world);
            }
        });
    }

    /// The time that each system has taken so far.
    pub fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let systems = self.systems.iter();
        systems.map(|timed| (timed.name, timed.time_spent))
    }

    /// Takes in whatever has been written to the creatures' components since the last tick.
    pub fn heed_writes(&mut self, world: &mut World) {
        let check = self
            .write_check
            .get_or_insert_with(|| WriteCheck::new(world));
        self.threads.install(|| check.run(world));
    }

    /// Makes an edit without recording it, or leaves the war as it was and says why not.
    pub fn make_edit(&mut self, world: &mut World, edit: &WarEdit) -> Result<(), String> {
        editing::apply(world, &self.armies, edit)?;
        self.heed_writes(world);
        command::judge_after_change(world);
        Ok(())
    }

    pub fn make_due_edits(&mut self, world: &mut World) {
        let tick = world.resource::<Census>().tick;
        while self.next_edit_tick().is_some_and(|due| due <= tick) {
            let edit = self.plan.edits[self.edits_made].edit.clone();
            self.edits_made += 1;
            // With other dice, whoever it was meant for may be gone.
            if let Err(cause) = self.make_edit(world, &edit) {
                debug!("an edit at tick {tick} is passed over: {cause}");
            }
        }

        let mut verdict = world.resource_mut::<WarVerdict>();
        if verdict.ending == Some(Ending::Stalemate) && self.next_edit_tick().is_some() {
            verdict.ending = None;
        }
    }

    fn next_edit_tick(&self) -> Option<u64> {
        Some(self.plan.edits.get(self.edits_made)?.tick)
    }
}

pub(super) fn refuse_if_cut_off(world: &World) -> Result<(), InputError> {
    if world.resource::<WarVerdict>().ending == Some(Ending::CutOff) {
        return Err(InputError::new(
            "with this seed the war starts cut off: no hero stands where it can walk to an array",
        ));
    }
    Ok(())
}
