//! What a war is to be, and whether it can.

use std::borrow::Cow;
use std::sync::Arc;

use super::muster;
use crate::battle::{Cargo, Cast};
use crate::input::InputError;
use crate::memory;
use crate::rules::Side;
use crate::rules::lanes::VectorKind;
use crate::scenario::limits::MAX_CREATURES;
use crate::scenario::terrain::{Area, Terrain};
use crate::scenario::{Armies, CreatureGroup, Key, Regiment, Scenario};
use crate::sim::all_cores;
use crate::strategy::{self, Pilot, Strategy};
use crate::text::{grouped, quoted};
use crate::warnings::Warnings;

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

/// What a war is to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Gives the hero and the array.
    pub scenario: Arc<Scenario>,
    /// How every hero plays, in a war without regiments.
    pub strategy: Strategy,
    /// Copies of the hero, or the sum of their regiments.
    pub heroes: u64,
    /// Copies of the array, or the sum of their regiments.
    pub arrays: u64,
    /// With the rest of the plan, this fixes the whole war.
    pub seed: u64,
    /// Lines by default. Regiments have rectangles instead.
    pub formation: Formation,
    /// All cores by default. They never change the result.
    pub threads: usize,
    /// The fastest that the CPU has by default. It never changes the result.
    pub vectors: VectorKind,
    /// Whether to keep count of who harms whom.
    pub(crate) detail: bool,
    /// If the war is the scenario's `[war]` table: one for each regiment of heroes.
    regiment_strategies: Option<Vec<Strategy>>,
}

impl Plan {
    /// A plan with the default formation and threads. It passes over the scenario's `[war]` table.
    pub fn new(
        scenario: impl Into<Arc<Scenario>>,
        strategy: Strategy,
        heroes: u64,
        arrays: u64,
        seed: u64,
    ) -> Self {
        let (scenario, formation, threads, vectors) = (
            scenario.into(),
            Formation::default(),
            all_cores(),
            VectorKind::best(),
        );
        Self {
            scenario,
            strategy,
            heroes,
            arrays,
            seed,
            formation,
            threads,
            vectors,
            detail: false,
            regiment_strategies: None,
        }
    }

    /// The war of the scenario's `[war]` table. A change to `heroes` or `arrays` scales that side's regiments.
    pub fn of_regiments(scenario: impl Into<Arc<Scenario>>, seed: u64) -> Result<Self, InputError> {
        let scenario = scenario.into();
        if scenario.armies.is_none() {
            return Err(InputError::new(format!(
                "{} has no [war] table",
                quoted(scenario.name())
            )));
        }
        Self::of_scenario(scenario, None, seed, &Warnings::default())
    }

    /// The scenario's regiments if it has any, or else 1,000 a side. `strategy` is what `--strategy` takes.
    pub(crate) fn of_scenario(
        scenario: Arc<Scenario>,
        strategy: Option<&str>,
        seed: u64,
        warnings: &Warnings,
    ) -> Result<Self, InputError> {
        let argument = strategy.unwrap_or(strategy::DEFAULT);
        refuse_best(argument)?;
        let Some(armies) = &scenario.armies else {
            let strategy = Strategy::from_argument(argument, &scenario, warnings)?;
            warnings.extend(strategy.dead_rules(&scenario, &scenario.lineup()));
            return Ok(Self::new(scenario, strategy, 1_000, 1_000, seed));
        };
        let (text, file) = Strategy::text_of(argument, warnings)?;
        let [heroes, arrays] = &armies.regiments;
        if strategy.is_some() && heroes.iter().all(|regiment| regiment.strategy.is_some()) {
            warnings.add("the strategy given is not used, since every regiment names its own");
        }
        let read = |Regiment {
                        name,
                        groups,
                        strategy: own,
                        ..
                    }: &Regiment| {
            let (hero, text) = (
                &groups[0].creature,
                own.as_ref().map_or(&text, |own| &own.text),
            );
            let lineup =
                scenario.lineup_against(hero, arrays.iter().flat_map(|regiment| &regiment.groups));
            let read = refuse_best(text).and_then(|()| {
                Strategy::parse_for(text, &scenario, &hero.profile, || lineup.clone())
            });
            let read = read.map_err(|error| {
                let cause = format!(
                    "in the strategy of {}, {}",
                    quoted(&name.text),
                    error.cause()
                );
                own.as_ref().map_or_else(
                    || InputError::new(&cause),
                    |own| scenario.fault(own, &cause),
                )
            })?;
            // The lineup runs all arrays together, so only with one are its places true.
            if arrays.len() == 1 {
                warnings.extend(
                    read.dead_rules(&scenario, &lineup)
                        .iter()
                        .map(|why| format!("for {}, {why}", quoted(&name.text))),
                );
            }
            Ok(read)
        };
        let strategies: Vec<Strategy> =
            heroes.iter().map(read).collect::<Result<_, InputError>>()?;
        let stranded: Vec<_> = armies.stranded().collect();
        if stranded.len() < armies.all().count() {
            warnings.extend(stranded.iter().map(|regiment| {
                format!(
                    "the regiment {} can't walk to any enemy",
                    quoted(&regiment.name.text)
                )
            }));
        }
        let ([heroes, arrays], mut first) = (armies.counts(), strategies[0].clone());
        first.file = file;
        Ok(Self {
            regiment_strategies: Some(strategies),
            ..Self::new(scenario, first, heroes, arrays, seed)
        })
    }

    pub(crate) fn has_regiments(&self) -> bool {
        self.table().is_some()
    }

    fn table(&self) -> Option<(&Armies, &[Strategy])> {
        let (armies, strategies) = self
            .scenario
            .armies
            .as_ref()
            .zip(self.regiment_strategies.as_deref())?;
        (armies.regiments[Side::Hero as usize].len() == strategies.len())
            .then_some((armies, strategies))
    }

    /// One for each regiment of heroes.
    pub(super) fn strategies(&self) -> &[Strategy] {
        self.table()
            .map_or(std::slice::from_ref(&self.strategy), |(_, strategies)| {
                strategies
            })
    }

    pub(crate) fn cast(&self) -> Cast {
        let armies = self.table().map_or_else(
            || Cow::Owned(self.copies()),
            |(armies, _)| Cow::Borrowed(armies),
        );
        let groups = armies
            .regiments
            .each_ref()
            .map(|side| side.iter().flat_map(|regiment| &regiment.groups));
        Cast::of_war(
            self.scenario.clone(),
            groups.map(|groups| groups.map(|group| group.creature.clone()).collect()),
        )
    }

    pub(crate) fn count_mut(&mut self, side: Side) -> &mut u64 {
        if side == Side::Hero {
            &mut self.heroes
        } else {
            &mut self.arrays
        }
    }

    /// Those who will muster, or why they can't. A war without regiments has one on each side.
    pub(crate) fn armies(&self) -> Result<Armies, InputError> {
        if self.heroes == 0 || self.arrays == 0 {
            return Err(InputError::new("a war needs at least 1 hero and 1 array"));
        } else if self.heroes.saturating_add(self.arrays) > MAX_CREATURES {
            return Err(InputError::new(format!(
                "heroes and arrays together are limited to {}",
                grouped(MAX_CREATURES)
            )));
        }
        let counts = [self.heroes, self.arrays];
        let armies = self.table().map_or_else(
            || Ok(self.copies()),
            |(armies, _)| armies.with_counts(counts),
        )?;
        if armies.stranded().count()
            == armies
                .all()
                .filter(|(_, regiment)| regiment.count > 0)
                .count()
        {
            let cause = "the war starts cut off: walls or water keep every hero from every array; \
                open a way in the terrain (nobody steps diagonally)";
            return Err(self.scenario.fault(&Key::new(""), cause));
        }
        if !memory::is_available(self.memory(&armies)) {
            return Err(InputError::new(format!(
                "a war of {} creatures needs about {} MiB of memory, which this process can't have; use fewer",
                grouped(self.heroes + self.arrays),
                grouped(self.memory(&armies) >> 20)
            )));
        }
        Ok(armies)
    }

    fn copies(&self) -> Armies {
        let size = muster::field_size(self.formation, [self.heroes as usize, self.arrays as usize])
            .map(|length| length as u32);
        let regiment = |name, count, groups| {
            vec![Regiment {
                name: Key::new(name),
                count,
                area: Area(size.map(|length| 0..length)),
                groups,
                strategy: None,
            }]
        };
        let heroes = regiment(
            "Heroes",
            self.heroes,
            vec![CreatureGroup {
                creature: self.scenario.hero.clone(),
                count: 1,
            }],
        );
        let arrays = regiment("Arrays", self.arrays, self.scenario.array.clone());
        Armies {
            terrain: Terrain::bare(size),
            mingle: true,
            regiments: [heroes, arrays],
        }
    }

    /// The address space that the war takes at its peak, as measured.
    pub(super) fn memory(&self, armies: &Armies) -> u64 {
        const BYTES_A_CREATURE: u64 = 272;
        const MORE_WITH_OWN_RULES: u64 = 330;
        const BYTES_A_BLOCK: u64 = 32;
        const BYTES_A_CELL: u64 = 6;
        let rulebook = self.scenario.rulebook();
        let words = |count: usize| {
            if count > Cargo::INLINE {
                BYTES_A_BLOCK + 4 * count as u64
            } else {
                0
            }
        };
        let own = if !rulebook.rule_set.has_conditions {
            0
        } else {
            MORE_WITH_OWN_RULES + words(rulebook.traits.len())
        };
        let bytes =
            |group: &CreatureGroup| BYTES_A_CREATURE + own + words(group.creature.cargo.len());
        let creatures = armies.all().map(|(_, regiment)| {
            regiment.count * regiment.groups.iter().map(bytes).max().unwrap_or(0)
        });
        creatures.sum::<u64>()
            + BYTES_A_CELL * armies.terrain.size().map(u64::from).iter().product::<u64>()
    }
}

fn refuse_best(strategy: &str) -> Result<(), InputError> {
    if Pilot::names_best(strategy) {
        return Err(InputError::new(
            "best play is solved for a duel, where loot and foes aren't shared; give a war a list of rules",
        ));
    }
    Ok(())
}
