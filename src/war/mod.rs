//! One battle of many heroes and many arrays, on a field of cells.
//!
//! ```
//! use dwemthy::war::{Plan, War};
//! use dwemthy::{Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let mut war = War::muster(&Plan::new(scuba, bomb, 300, 100, 1))?;
//! while !war.is_over() {
//!     war.tick();
//! }
//! assert_eq!(war.census().arrays, 0);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

mod advance;
pub(crate) mod balance;
mod bury;
mod census;
#[cfg(feature = "gui")]
pub(crate) mod chronicle;
mod coarse_map;
mod engage;
mod field;
mod fight;
mod ledger;
mod muster;
#[cfg(test)]
mod naive;
mod orders;
mod plan;
mod routes;
pub(crate) mod runs;
mod scout;
mod shared;
#[cfg(feature = "gui")]
mod watch;

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;
pub(crate) use census::RegimentCensus;
pub use census::{Census, Winner};
use census::{Islands, Regiments};
use field::Field;
pub use field::Position;
pub(crate) use ledger::{Ledger, Toll};
pub use plan::{Formation, Plan};

use crate::battle::{Cast, Gauge, Identity, PatternPlace, Roster, read_stats, ready};
use crate::input::InputError;
use crate::rules::Stat;
use crate::scenario::terrain::Terrain;

/// Which creature of its array a head is, from 1.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayPlace(pub u32);

/// A war in a [`World`] of its own. Each hero, and the head of each array, is an entity with a
/// duel's components and a [`Position`]. Its systems don't mark components as changed.
pub struct War {
    world: World,
    systems: Vec<(&'static str, BoxedSystem, Duration)>,
    pool: Arc<rayon::ThreadPool>,
}

impl War {
    /// Puts both sides on the field, or refuses a plan that is past the limits or whose sides can't meet.
    pub fn muster(plan: &Plan) -> Result<Self, InputError> {
        let war = Self::however_it_falls(plan)?;
        if war.is_over() {
            return Err(InputError::new(
                "with this seed the war starts cut off: no hero stands where it can walk to an array",
            ));
        }
        Ok(war)
    }

    /// A rectangle may straddle a wall, so the dice can leave a sound plan's sides apart.
    fn however_it_falls(plan: &Plan) -> Result<Self, InputError> {
        let armies = plan.armies()?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(plan.threads.max(1))
            .build();
        let pool = pool.map_err(|error| {
            InputError::new(format!("can't start {} threads: {error}", plan.threads))
        })?;
        let mut world = muster::muster(plan, armies);
        let systems = [
            ("plan_steps", ready(&mut world, advance::plan_steps)),
            ("march", ready(&mut world, advance::march)),
            ("engage", ready(&mut world, engage::engage)),
            ("fight", ready(&mut world, fight::fight)),
            (
                "bury",
                ready(
                    &mut world,
                    bury::count_fallen.pipe(bury::promote).pipe(bury::despawn),
                ),
            ),
        ];
        Ok(Self {
            systems: systems
                .map(|(name, system)| (name, system, Duration::ZERO))
                .into(),
            world,
            pool: pool.into(),
        })
    }

    /// Plays one tick, unless the war is over.
    pub fn tick(&mut self) {
        if self.is_over() {
            return;
        }
        let Self {
            world,
            systems,
            pool,
        } = self;
        pool.install(|| {
            for (_, system, spent) in systems {
                let started = Instant::now();
                system
                    .run((), world)
                    .expect("only a war's own systems change its world");
                *spent += started.elapsed();
            }
        });
        world.resource_mut::<Census>().tick += 1;
    }

    /// Ticks until the war is over or `goes_on` says no. It spares a change of thread for each tick.
    pub(crate) fn tick_while(&mut self, mut goes_on: impl FnMut(Census) -> bool + Send) {
        self.pool.clone().install(|| {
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
        self.winner().is_some()
            || self
                .world
                .get_resource::<Islands>()
                .is_some_and(Islands::keep_sides_apart)
    }

    /// The heroes' first.
    pub(crate) fn regiments(&self) -> impl Iterator<Item = &RegimentCensus> {
        self.world.resource::<Regiments>().0.iter().flatten()
    }

    /// Who has harmed whom, if the plan asked for detail.
    pub(crate) fn tolls(&self) -> Option<Vec<Toll>> {
        Some(
            self.world
                .get_resource::<Ledger>()?
                .tolls(self.world.resource()),
        )
    }

    pub(crate) fn terrain(&self) -> &Terrain {
        &self.world.resource::<Field>().terrain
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
        let (mut hasher, cast) = (
            xxhash_rust::xxh3::Xxh3::new(),
            self.world.resource::<Cast>(),
        );
        for creature in self
            .world
            .resource::<Roster>()
            .0
            .iter()
            .filter_map(|&entity| self.world.get_entity(entity).ok())
        {
            let Ok((who, at, place)) =
                creature.get_components::<(&Identity, &Position, Option<&ArrayPlace>)>()
            else {
                continue;
            };
            let stats = read_stats(creature);
            let whereabouts = [
                who.id.0,
                at.x.into(),
                at.y.into(),
                place.map_or(0, |place| place.0),
            ];
            hasher.update(whereabouts.map(u32::to_le_bytes).as_flattened());
            hasher.update(
                Stat::ALL
                    .map(|stat| stats[stat].to_le_bytes())
                    .as_flattened(),
            );
            let own = Gauge::of(cast, *who).filter_map(|gauge| gauge.read(creature));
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
