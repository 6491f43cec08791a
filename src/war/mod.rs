//! One battle of many heroes and many arrays, on a field of cells.
//!
//! ```
//! use dwemthy::war::{Plan, War};
//! use dwemthy::{Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let mut war = War::muster(&Plan::new(scuba, bomb, 300, 100, 1))?;
//! while war.winner().is_none() {
//!     war.tick();
//! }
//! assert_eq!(war.census().arrays, 0);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

mod advance;
mod bury;
mod by_book;
mod engage;
mod field;
mod fight;
mod muster;
mod scout;
mod shared;
mod turns;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;
use field::Field;
pub use field::Position;
use serde::Serialize;

use crate::battle::{
    Cargo, Cast, CreatureId, Gauge, Identity, PatternPlace, Roster, read_stats, ready, register_components,
};
use crate::input::InputError;
use crate::memory;
use crate::rules::lanes::VectorKind;
use crate::rules::{Side, Stat};
use crate::scenario::{Creature, Rank, Scenario};
use crate::sim::all_cores;
use crate::strategy::{Pilot, Strategy};
use crate::text::grouped;
use crate::warnings::Warnings;

/// Heroes and arrays together.
pub(crate) const MAX_CREATURES: u64 = 20_000_000;
/// The arrays that one task fights for.
const CHUNK: usize = 2048;

/// How the two sides start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Formation {
    /// Two armies face each other.
    #[default]
    Lines,
    /// The sides are mixed.
    Melee,
}

/// The side that is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// Every array is empty.
    Heroes,
    /// Every hero is dead.
    Arrays,
}

/// Which creature of its array a head is, from 1.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayPlace(pub u32);

/// A war's numbers so far.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The ticks played.
    pub tick: u64,
    /// The heroes still standing.
    pub heroes: u64,
    /// The arrays still standing.
    pub arrays: u64,
    /// The creatures left in those arrays.
    pub foes: u64,
    /// The turns fought.
    pub turns: u64,
}

/// What a war is to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Gives the hero and the array.
    pub scenario: Arc<Scenario>,
    /// How every hero plays.
    pub strategy: Strategy,
    /// Copies of the hero.
    pub heroes: u64,
    /// Copies of the array.
    pub arrays: u64,
    /// With the rest of the plan, this fixes the whole war.
    pub seed: u64,
    /// Lines by default.
    pub formation: Formation,
    /// All cores by default. They never change the result.
    pub threads: usize,
    /// The fastest that the CPU has by default. It never changes the result.
    pub vectors: VectorKind,
}

impl Plan {
    /// A plan with the default formation and threads.
    pub fn new(scenario: impl Into<Arc<Scenario>>, strategy: Strategy, heroes: u64, arrays: u64, seed: u64) -> Self {
        let (formation, threads, vectors) = (Formation::default(), all_cores(), VectorKind::best());
        Self { scenario: scenario.into(), strategy, heroes, arrays, seed, formation, threads, vectors }
    }

    pub(crate) fn check(&self) -> Result<(), InputError> {
        if self.heroes == 0 || self.arrays == 0 {
            Err(InputError::new("a war needs at least 1 hero and 1 array"))
        } else if self.heroes.saturating_add(self.arrays) > MAX_CREATURES {
            Err(InputError::new(format!("heroes and arrays together are limited to {}", grouped(MAX_CREATURES))))
        } else if !memory::is_available(self.memory()) {
            Err(InputError::new(format!(
                "a war of {} creatures needs about {} MiB of memory, which this process can't have; use fewer",
                grouped(self.heroes + self.arrays),
                grouped(self.memory() >> 20)
            )))
        } else {
            Ok(())
        }
    }

    /// The address space that the war takes at its peak, as measured.
    fn memory(&self) -> u64 {
        const BYTES_A_CREATURE: u64 = 330;
        const MORE_WITH_OWN_RULES: u64 = 330;
        const BYTES_A_BLOCK: u64 = 32;
        let scenario = &self.scenario;
        let words = |count: usize| if count > Cargo::INLINE { BYTES_A_BLOCK + 4 * count as u64 } else { 0 };
        let own =
            if scenario.book().is_classic { 0 } else { MORE_WITH_OWN_RULES + words(scenario.book().traits.len()) };
        let bytes = |creature: &Creature| BYTES_A_CREATURE + own + words(creature.cargo.len());
        let largest_foe = scenario.array.iter().map(|squad| bytes(&squad.creature)).max().unwrap_or(0);
        self.heroes * bytes(&scenario.hero) + self.arrays * largest_foe
    }
}

/// Reads what `--strategy` takes, for a war.
pub(crate) fn strategy(argument: &str, scenario: &Scenario, warnings: &Warnings) -> Result<Strategy, InputError> {
    if Pilot::names_best(argument) {
        return Err(InputError::new(
            "best play is solved for a duel, where loot and foes aren't shared; give a war a list of rules",
        ));
    }
    let strategy = Strategy::from_argument(argument, scenario, warnings)?;
    warnings.extend(strategy.dead_rules(scenario, &scenario.lineup()));
    Ok(strategy)
}

/// What the systems need of the plan.
#[derive(Resource)]
struct Orders {
    seed: u64,
    strategy: Strategy,
    vectors: VectorKind,
    /// The role, and the template id, at each place of an array.
    roles: Vec<u32>,
    kinds: Vec<i32>,
    /// By role, less the hero's.
    ranks: Vec<Rank>,
}

impl Orders {
    fn new(plan: &Plan, cast: &Cast) -> Self {
        let roles: Vec<u32> = cast.array_roles().collect();
        Self {
            seed: plan.seed,
            strategy: plan.strategy.clone(),
            vectors: plan.vectors,
            kinds: roles.iter().map(|&role| cast.role(role).template.0 as i32).collect(),
            ranks: plan.scenario.array.iter().map(|squad| plan.scenario.rank(&squad.creature, squad.count)).collect(),
            roles,
        }
    }

    fn rank(&self, place: u32) -> Option<&Rank> {
        self.roles.get(place as usize - 1).map(|&role| &self.ranks[role as usize - 1])
    }
}

/// A war in a [`World`] of its own. Each hero, and the head of each array, is an entity with a
/// duel's components and a [`Position`]. Its systems don't mark components as changed.
pub struct War {
    world: World,
    systems: Vec<(&'static str, BoxedSystem, Duration)>,
    pool: rayon::ThreadPool,
}

impl War {
    /// Puts both sides on the field, or refuses a plan that is past the limits.
    pub fn muster(plan: &Plan) -> Result<Self, InputError> {
        plan.check()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.threads.max(1)).build();
        let pool = pool.map_err(|error| InputError::new(format!("can't start {} threads: {error}", plan.threads)))?;
        let mut world = World::new();
        register_components(&mut world);
        world.resource::<AppTypeRegistry>().write().register::<(Position, ArrayPlace)>();

        let (grid, [heroes, arrays]) =
            muster::deploy(plan.formation, [plan.heroes as usize, plan.arrays as usize], plan.seed);
        let (mut field, cast) = (Field::new(grid), Cast::new(plan.scenario.clone()));
        heroes.iter().for_each(|&at| field.toggle(Side::Hero, at));
        arrays.iter().for_each(|&at| field.toggle(Side::Array, at));
        let orders = Orders::new(plan, &cast);
        let who = |index: usize, role| Identity { id: CreatureId(index as u32), role };
        let hero = |(index, &at): (usize, &Position)| (who(index, Identity::HERO_ROLE), at);
        let head = |(index, &at): (usize, &Position)| (who(heroes.len() + index, orders.roles[0]), (at, ArrayPlace(1)));
        let mut roster = Vec::with_capacity(heroes.len() + arrays.len());
        cast.spawn(&mut world, Side::Hero, heroes.iter().enumerate().map(hero), &mut roster);
        cast.spawn(&mut world, Side::Array, arrays.iter().enumerate().map(head), &mut roster);

        let foes = plan.arrays * orders.roles.len() as u64;
        world.insert_resource(Census { tick: 0, heroes: plan.heroes, arrays: plan.arrays, foes, turns: 0 });
        world.insert_resource(Roster(roster));
        world.insert_resource(cast);
        world.insert_resource(orders);
        world.insert_resource(field);
        world.insert_resource(advance::Steps::new(grid));
        world.insert_resource(engage::Contacts::new(grid));
        world.init_resource::<fight::Casualties>();
        let priorities = plan.strategy.against_any_foe(plan.scenario.hero.stats.life);
        let fight = match priorities.filter(|_| plan.scenario.book().is_classic) {
            Some(priorities) => {
                world.insert_resource(fight::LanePriorities(priorities));
                ready(&mut world, fight::fight)
            }
            None => ready(&mut world, by_book::fight),
        };
        let systems = [
            ("plan_steps", ready(&mut world, advance::plan_steps)),
            ("march", ready(&mut world, advance::march)),
            ("engage", ready(&mut world, engage::engage)),
            ("fight", fight),
            ("bury", ready(&mut world, bury::bury)),
        ];
        Ok(Self { systems: systems.map(|(name, system)| (name, system, Duration::ZERO)).into(), world, pool })
    }

    /// Plays one tick, unless the war is over.
    pub fn tick(&mut self) {
        if self.winner().is_some() {
            return;
        }
        let Self { world, systems, pool } = self;
        pool.install(|| {
            for (_, system, spent) in systems {
                let started = Instant::now();
                system.run((), world).expect("only a war's own systems change its world");
                *spent += started.elapsed();
            }
        });
        world.resource_mut::<Census>().tick += 1;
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

    /// The creatures, to look at between ticks.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The field's width and height in cells.
    pub fn field_size(&self) -> [usize; 2] {
        let grid = self.world.resource::<Field>().grid;
        [grid.width, grid.height]
    }

    /// A hash of every standing creature's id, cell, stats and conditions.
    pub fn checksum(&self) -> u64 {
        let (mut hasher, cast) = (xxhash_rust::xxh3::Xxh3::new(), self.world.resource::<Cast>());
        let gauges = [Side::Hero, Side::Array].map(|side| Gauge::all(cast, side).collect::<Vec<_>>());
        for creature in
            self.world.resource::<Roster>().0.iter().filter_map(|&entity| self.world.get_entity(entity).ok())
        {
            let Ok((who, at, place)) = creature.get_components::<(&Identity, &Position, Option<&ArrayPlace>)>() else {
                continue;
            };
            let stats = read_stats(creature);
            let whereabouts = [who.id.0, at.x.into(), at.y.into(), place.map_or(0, |place| place.0)];
            hasher.update(whereabouts.map(u32::to_le_bytes).as_flattened());
            hasher.update(Stat::ALL.map(|stat| stats[stat].to_le_bytes()).as_flattened());
            let own = gauges[who.side() as usize].iter().filter_map(|gauge| gauge.read(creature));
            for number in own.chain(creature.get::<PatternPlace>().map(|place| place.0 as i32)) {
                hasher.update(&number.to_le_bytes());
            }
        }
        hasher.digest()
    }

    /// The time that each system has taken so far.
    pub(crate) fn system_times(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.systems.iter().map(|&(name, _, spent)| (name, spent))
    }
}
