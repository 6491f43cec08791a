//! A war's world, and the systems that make a tick of it.

use std::time::{Duration, Instant};

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::census::{Census, Islands, RegimentCensus, Regiments, Winner};
use super::components::{ArrayPlace, Position};
use super::field::Battlefield;
use super::ledger::{DamageLedger, DamageTotal};
use super::plan::Plan;
use super::{advance, deaths, engage, fight, march, setup};
use crate::battle::{Cast, Gauge, Identity, PatternPlace, Roster, read_stats, ready};
use crate::input::InputError;
use crate::parallel::Threads;
use crate::rules::Stat;
use crate::scenario::terrain::Terrain;

/// A war in a [`World`] of its own. Each hero, and the head of each array, is an entity with a
/// duel's components and a [`Position`]. Its systems don't mark components as changed.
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
    let handle_deaths = deaths::count_deaths
        .pipe(deaths::replace_heads)
        .pipe(deaths::despawn_removed);

    vec![
        timed("plan_steps", ready(world, advance::plan_steps)),
        timed("march", ready(world, march::march)),
        timed("engage", ready(world, engage::engage)),
        timed("fight", ready(world, fight::fight)),
        timed("bury", ready(world, handle_deaths)),
    ]
}

impl War {
    /// Puts both sides on the field. It refuses a plan that is past the limits, whose sides can't
    /// meet, or that gives a regiment a strategy which its hero can't play.
    pub fn muster(plan: &Plan) -> Result<Self, InputError> {
        let war = Self::start_even_if_cut_off(plan)?;
        if war.is_over() {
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

    /// Plays one tick, unless the war is over.
    pub fn tick(&mut self) {
        if self.is_over() {
            return;
        }

        self.threads.install(|| {
            for timed in &mut self.systems {
                let started = Instant::now();
                let result = timed.system.run((), &mut self.world);
                result.expect("only a war's own systems change its world");
                timed.time_spent += started.elapsed();
            }
        });
        self.world.resource_mut::<Census>().tick += 1;
    }

    /// Ticks until the war is over or `goes_on` says no. It spares a change of thread for each tick.
    pub(crate) fn tick_while(&mut self, mut goes_on: impl FnMut(Census) -> bool + Send) {
        self.threads.clone().install(|| {
            while !self.is_over() && goes_on(self.census()) {
                self.tick();
            }
        });
    }

    /// The numbers so far.
    pub fn census(&self) -> Census {
        *self.world.resource()
    }

    /// The side that is left, once the other is gone.
    pub fn winner(&self) -> Option<Winner> {
        match self.census() {
            Census { arrays: 0, .. } => Some(Winner::Heroes),
            Census { heroes: 0, .. } => Some(Winner::Arrays),
            _ => None,
        }
    }

    /// Whether a side has won, or terrain keeps all who are left from each other.
    pub fn is_over(&self) -> bool {
        let islands = self.world.get_resource::<Islands>();
        self.winner().is_some() || islands.is_some_and(Islands::keep_sides_apart)
    }

    /// Every regiment's numbers, the heroes' first.
    pub(crate) fn regiments(&self) -> impl Iterator<Item = &RegimentCensus> {
        self.world.resource::<Regiments>().0.iter().flatten()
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
        [grid.width, grid.height]
    }

    /// A hash of every standing creature's id, cell, stats and conditions.
    pub fn checksum(&self) -> u64 {
        let cast = self.world.resource::<Cast>();
        let mut hasher = Xxh3::new();
        for &entity in &self.world.resource::<Roster>().0 {
            // The roster also lists those who have been despawned.
            if let Ok(creature) = self.world.get_entity(entity) {
                hash_creature(&mut hasher, cast, creature);
            }
        }
        hasher.digest()
    }

    /// The time that each system has taken so far.
    pub(crate) fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        let systems = self.systems.iter();
        systems.map(|timed| (timed.name, timed.time_spent))
    }
}

/// Users keep checksums, so the order and width of these numbers are fixed.
fn hash_creature(hasher: &mut Xxh3, cast: &Cast, creature: EntityRef) {
    let (identity, position, array_place) = creature
        .get_components::<(&Identity, &Position, Option<&ArrayPlace>)>()
        .expect("every creature of a war has an identity and a position");

    let whereabouts = [
        identity.id.0,
        position.x.into(),
        position.y.into(),
        array_place.map_or(0, |place| place.0),
    ];
    hasher.update(whereabouts.map(u32::to_le_bytes).as_flattened());

    let stats = read_stats(creature);
    let stat_bytes = Stat::ALL.map(|stat| stats[stat].to_le_bytes());
    hasher.update(stat_bytes.as_flattened());

    for gauge in Gauge::of(cast, *identity) {
        if let Some(number) = gauge.read(creature) {
            hasher.update(&number.to_le_bytes());
        }
    }
    if let Some(pattern_place) = creature.get::<PatternPlace>() {
        hasher.update(&pattern_place.0.to_le_bytes());
    }
}
