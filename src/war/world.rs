//! A war's world, and the systems that make a tick of it.

use std::time::{Duration, Instant};

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::census::{Census, RegimentCensus};
use super::checksum::checksum;
use super::command::{self, Ending, WarVerdict, Winner};
use super::field::Battlefield;
use super::ledger::{DamageLedger, DamageTotal};
use super::plan::Plan;
use super::regiments::Regiments;
use super::war_tables::WarTables;
use super::{advance, deaths, fight, setup, together};
use crate::battle::ready;
use crate::input::InputError;
use crate::parallel::Threads;
use crate::scenario::Melee;
use crate::scenario::terrain::Terrain;

/// A war in a [`World`] of its own. Each hero, and the head of each array, is an entity with a
/// duel's components and a [`Position`](super::Position). Its systems don't mark components as changed.
pub struct War {
    world: World,
    systems: Vec<TimedSystem>,
    threads: Threads,
}

struct TimedSystem {
    /// As the inspector and the JSON report show it.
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
    let bury = command::flee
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
        Melee::Together => systems.extend([
            timed("choose", ready(world, together::choose)),
            timed("strike", ready(world, together::strike)),
            timed(
                "settle",
                ready(
                    world,
                    together::settle.pipe(together::notice_harmless_fight),
                ),
            ),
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

impl War {
    /// Puts both sides on the field. It refuses a plan that is past the limits, whose sides can't
    /// meet, or that gives a regiment a strategy which its hero can't play.
    pub fn muster(plan: &Plan) -> Result<Self, InputError> {
        let war = Self::start_even_if_cut_off(plan)?;
        if war.ending() == Some(Ending::CutOff) {
            return Err(InputError::new(
                "with this seed the war starts cut off: no hero stands where it can walk to an array",
            ));
        }
        Ok(war)
    }

    /// A rectangle may straddle a wall, so the dice can leave a sound plan's sides apart.
    pub(super) fn start_even_if_cut_off(plan: &Plan) -> Result<Self, InputError> {
        let plan = plan.with_regiment_strategies()?;
        let armies = plan.armies()?;
        let threads = Threads::start(plan.threads)?;

        let mut world = setup::create_world(&plan, &armies);
        let systems = tick_systems(&mut world);
        Ok(Self {
            world,
            systems,
            threads,
        })
    }

    /// Plays one tick, unless the war is over. If nothing can change before the scenario's `limit`,
    /// that is the last tick before it.
    pub fn tick(&mut self) {
        self.tick_within(u64::MAX);
    }

    /// Likewise, but it passes over no more than would make `max_ticks` in all.
    pub(crate) fn tick_within(&mut self, max_ticks: u64) {
        if self.is_over() {
            return;
        }
        if self.world.resource::<WarVerdict>().awaits_limit
            && let Some(limit) = self.world.resource::<WarTables>().limit
        {
            let mut census = self.world.resource_mut::<Census>();
            census.tick = census
                .tick
                .max(limit.ticks.min(max_ticks).saturating_sub(1));
        }

        self.run_systems(|_, _| {});
    }

    /// Runs each system of a tick, and after each shows its name and the world to `watch`.
    pub(super) fn run_systems(&mut self, mut watch: impl FnMut(&str, &World) + Send) {
        self.threads.install(|| {
            for timed in &mut self.systems {
                let started = Instant::now();
                let result = timed.system.run((), &mut self.world);
                result.expect("only a war's own systems change its world");
                timed.time_spent += started.elapsed();
                watch(timed.name, &self.world);
            }
        });
    }

    /// Ticks until the war is over, has had `max_ticks`, or `goes_on` says no. It spares a change of
    /// thread for each tick.
    pub(crate) fn tick_while(
        &mut self,
        max_ticks: u64,
        mut goes_on: impl FnMut(Census) -> bool + Send,
    ) {
        self.threads.clone().install(|| {
            while !self.is_over() && self.census().tick < max_ticks && goes_on(self.census()) {
                self.tick_within(max_ticks);
            }
        });
    }

    /// The numbers so far.
    pub fn census(&self) -> Census {
        *self.world.resource()
    }

    /// The side that has won, if either has.
    pub fn winner(&self) -> Option<Winner> {
        self.world.resource::<WarVerdict>().winner
    }

    /// Whether a side has won, it is a draw, or nothing can change any more.
    pub fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// How it has ended, if it is over.
    pub(crate) fn ending(&self) -> Option<Ending> {
        self.world.resource::<WarVerdict>().ending
    }

    /// How it stands, once its play has stopped.
    pub(crate) fn ending_within(&self, max_ticks: u64) -> Ending {
        match self.ending() {
            Some(ending) => ending,
            None if self.census().tick >= max_ticks => Ending::TickLimit,
            None => Ending::Interrupted,
        }
    }

    /// Every regiment's numbers, the heroes' first.
    pub(crate) fn regiments(&self) -> impl Iterator<Item = &RegimentCensus> {
        let regiments = self.world.resource::<Regiments>().iter();
        regiments.map(|regiment| &regiment.census)
    }

    /// A vital regiment of the loser's that is wiped out or routed, if there is one.
    pub(crate) fn beaten_vital_regiment(&self) -> Option<&RegimentCensus> {
        let plans = &self.world.resource::<WarTables>().regiments;
        let vital = self
            .regiments()
            .zip(plans)
            .filter(|(_, plan)| plan.is_vital && plan.count > 0);
        vital
            .map(|(census, _)| census)
            .find(|census| census.is_beaten())
    }

    /// Who has harmed whom, if the plan asked for detail.
    pub(crate) fn damage_totals(&self) -> Option<Vec<DamageTotal>> {
        let ledger = self.world.get_resource::<DamageLedger>()?;
        Some(ledger.totals(self.world.resource()))
    }

    pub(crate) fn terrain(&self) -> &Terrain {
        &self.world.resource::<Battlefield>().terrain
    }

    /// The creatures, to look at between ticks.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The field's width and height in cells.
    pub fn field_size(&self) -> [usize; 2] {
        let grid = self.world.resource::<Battlefield>().grid;
        grid.size.to_array().map(|length| length as usize)
    }

    /// A hash of every standing creature's id, cell, stats and conditions.
    pub fn checksum(&self) -> u64 {
        self.threads.install(|| checksum(&self.world))
    }

    /// The time that each system has taken so far.
    pub(crate) fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let systems = self.systems.iter();
        systems.map(|timed| (timed.name, timed.time_spent))
    }
}
