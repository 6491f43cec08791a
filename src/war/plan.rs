//! What a war is to be, and whether it can be.

use std::borrow::Cow;
use std::sync::Arc;

use super::edit::TimedEdit;
use super::formation::Formation;
use super::strategies;
use crate::battle::{Cargo, Cast};
use crate::input::InputError;
use crate::memory;
use crate::parallel::all_cores;
use crate::rules::lanes::VectorKind;
use crate::rules::{Rulebook, Side};
use crate::scenario::limits::MAX_CREATURES;
use crate::scenario::terrain::{Area, Terrain};
use crate::scenario::{Armies, CreatureGroup, Key, Melee, Regiment, Scenario};
use crate::strategy::{self, Strategy};
use crate::text::{grouped, quoted};
use crate::warnings::Warnings;

/// The heroes, and the arrays, of a war that neither the user nor a `[war]` table gives a size.
const DEFAULT_SIDE_SIZE: u64 = 1_000;
const DEFAULT_TICKS: u64 = 100_000;

/// What a war is to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Gives the regiments and the terrain in its `[war]` table, or else the hero and the array.
    pub scenario: Arc<Scenario>,
    /// How the heroes play, unless their regiment names a strategy of its own.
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
    /// Whether to keep count of who harms whom, at up to a tenth of the speed. It is off by
    /// default, and [`Fell`](super::Fell) then names no killer.
    pub detail: bool,
    /// Whether to note every arrival and every death.
    pub(crate) lives: bool,
    /// What is changed as it goes, in the order of the ticks.
    pub(crate) edits: Vec<TimedEdit>,
    /// Clear for a war that another engine began, which this one would play differently.
    pub(crate) is_replayable: bool,
    /// Whether to keep each tick's blows, to be drawn.
    pub(crate) is_watched: bool,
    /// One for each regiment of heroes in the `[war]` table, once they have been parsed.
    regiment_strategies: Option<Vec<Strategy>>,
}

impl Plan {
    /// A war of so many heroes and arrays, with the default formation and threads.
    ///
    /// If the scenario has a `[war]` table, the war is fought on its terrain, and each side's
    /// number is shared among that side's regiments in proportion.
    pub fn new(
        scenario: impl Into<Arc<Scenario>>,
        strategy: Strategy,
        heroes: u64,
        arrays: u64,
        seed: u64,
    ) -> Self {
        Self {
            scenario: scenario.into(),
            strategy,
            heroes,
            arrays,
            seed,
            formation: Formation::default(),
            threads: all_cores(),
            vectors: VectorKind::best(),
            detail: false,
            lives: false,
            edits: Vec::new(),
            is_replayable: true,
            is_watched: false,
            regiment_strategies: None,
        }
    }

    /// The war of the scenario's `[war]` table, at the table's own size and with the default
    /// strategy. It refuses a scenario that has no such table.
    pub fn of_regiments(scenario: impl Into<Arc<Scenario>>, seed: u64) -> Result<Self, InputError> {
        let scenario = scenario.into();
        let Some(armies) = &scenario.armies else {
            let name = quoted(scenario.name());
            return Err(InputError::new(format!("{name} has no [war] table")));
        };

        strategies::parse_for_regiments(&scenario, armies, strategy::DEFAULT)?;
        let strategy = Strategy::parse(strategy::DEFAULT, &scenario)?;
        let [heroes, arrays] = armies.counts();
        Ok(Self::new(scenario, strategy, heroes, arrays, seed))
    }

    /// The war that a user gets by naming a scenario. `strategy` is what `--strategy` takes.
    pub(crate) fn of_scenario(
        scenario: Arc<Scenario>,
        strategy: Option<&str>,
        seed: u64,
        warnings: &Warnings,
    ) -> Result<Self, InputError> {
        let argument = strategy.unwrap_or(strategy::DEFAULT);
        strategies::refuse_best(argument)?;

        let Some(armies) = &scenario.armies else {
            let strategy = Strategy::from_argument(argument, &scenario, warnings)?;
            warnings.extend(strategy.dead_rules(&scenario, &scenario.lineup()));
            let size = DEFAULT_SIDE_SIZE;
            return Ok(Self::new(scenario, strategy, size, size, seed));
        };

        let (text, file) = Strategy::text_of(argument, warnings)?;
        let mut hero_regiments = armies.regiments[Side::Hero as usize].iter();
        if strategy.is_some() && hero_regiments.all(|regiment| regiment.strategy.is_some()) {
            warnings.add("the strategy given is not used, since every regiment names its own");
        }
        let regiment_strategies = strategies::parse_for_regiments(&scenario, armies, &text)?;
        strategies::warn_of_dead_rules(&scenario, armies, &regiment_strategies, warnings);
        warnings.extend(scenario.war_warnings());

        // The text need not suit the scenario's own hero, so reports show the first regiment's.
        let mut reported_strategy = regiment_strategies[0].clone();
        reported_strategy.file = file;
        let [heroes, arrays] = armies.counts();
        Ok(Self {
            regiment_strategies: Some(regiment_strategies),
            ..Self::new(scenario, reported_strategy, heroes, arrays, seed)
        })
    }

    /// When to give up on it undecided, unless the user says otherwise. Its own `limit` always comes first.
    pub(crate) fn default_max_ticks(&self) -> u64 {
        // Starting the war reports an error.
        let limit = self.armies().ok().and_then(|armies| armies.limit);
        limit.map_or(DEFAULT_TICKS, |limit| limit.ticks.max(DEFAULT_TICKS))
    }

    pub(crate) fn has_regiments(&self) -> bool {
        self.scenario.armies.is_some()
    }

    /// This plan, ready for [`Self::strategies`].
    pub(super) fn with_regiment_strategies(&self) -> Result<Self, InputError> {
        let mut plan = self.clone();
        if let Some(armies) = &self.scenario.armies
            && self.regiment_strategies.is_none()
        {
            let text = strategies::text_for_any_hero(&self.strategy, &self.scenario);
            let parsed = strategies::parse_for_regiments(&self.scenario, armies, &text)?;
            plan.regiment_strategies = Some(parsed);
        }
        Ok(plan)
    }

    /// With the strategies that have these texts, one for each regiment of heroes.
    pub(super) fn of_strategy_texts(
        scenario: Scenario,
        texts: &[String],
        [heroes, arrays]: [u64; 2],
        seed: u64,
    ) -> Result<Self, InputError> {
        let parsed = strategies::parse_each(&scenario, texts)?;
        let strategy = parsed[0].clone();
        Ok(Self {
            regiment_strategies: Some(parsed),
            ..Self::new(scenario, strategy, heroes, arrays, seed)
        })
    }

    /// One for each regiment of heroes.
    pub(super) fn strategies(&self) -> &[Strategy] {
        if !self.has_regiments() {
            return std::slice::from_ref(&self.strategy);
        }
        let strategies = self.regiment_strategies.as_deref();
        strategies.expect("a war starts from `with_regiment_strategies`")
    }

    /// Every kind of creature that will fight.
    pub(crate) fn cast(&self) -> Cast {
        let armies = match &self.scenario.armies {
            Some(armies) => Cow::Borrowed(armies),
            None => Cow::Owned(self.armies_of_copies()),
        };
        let creatures = armies.regiments.each_ref().map(|regiments| {
            let groups = regiments.iter().flat_map(|regiment| &regiment.groups);
            groups.map(|group| group.creature.clone()).collect()
        });
        Cast::of_war(self.scenario.clone(), creatures)
    }

    pub(crate) fn count_mut(&mut self, side: Side) -> &mut u64 {
        match side {
            Side::Hero => &mut self.heroes,
            Side::Array => &mut self.arrays,
        }
    }

    /// The regiments that will fight and their ground, or why there can be no such war.
    pub(crate) fn armies(&self) -> Result<Armies, InputError> {
        if self.heroes == 0 || self.arrays == 0 {
            return Err(InputError::new("a war needs at least 1 hero and 1 array"));
        }
        if self.heroes.saturating_add(self.arrays) > MAX_CREATURES {
            return Err(InputError::new(format!(
                "heroes and arrays together are limited to {}",
                grouped(MAX_CREATURES)
            )));
        }

        let armies = match &self.scenario.armies {
            Some(armies) => armies.with_counts([self.heroes, self.arrays])?,
            None => {
                self.scenario.check_fit_for_turns()?;
                self.armies_of_copies()
            }
        };
        if armies.is_hopeless(self.scenario.rulebook()) {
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

    /// Without a `[war]` table each side is one regiment, on bare ground.
    fn armies_of_copies(&self) -> Armies {
        let counts = [self.heroes as usize, self.arrays as usize];
        let size = self.formation.field_size(counts);
        let size = size.map(|length| length as u32);
        let regiment = |name, count, groups| {
            let area = Area(size.map(|length| 0..length));
            Regiment::new(Key::new(name), count, area, groups)
        };

        let hero = CreatureGroup {
            creature: self.scenario.hero.clone(),
            count: 1,
        };
        let heroes = regiment("Heroes", self.heroes, vec![hero]);
        let arrays = regiment("Arrays", self.arrays, self.scenario.array.clone());
        Armies {
            mingle: true,
            melee: Melee::Turns,
            ..Armies::new(Terrain::bare(size), [vec![heroes], vec![arrays]])
        }
    }

    /// The bytes of address space that the war takes at its peak, as measured.
    pub(super) fn memory(&self, armies: &Armies) -> u64 {
        const BYTES_A_CREATURE: u64 = 272;
        const BYTES_OF_CONDITIONS: u64 = 360;
        const BYTES_OF_REACTIONS: u64 = 500;
        const BYTES_A_BLOW: u64 = 32;
        const BYTES_A_CELL: u64 = 8;
        const BYTES_A_LIFE: u64 = 64;
        /// Few wars get to the end of a longer array.
        const MOST_LIVES_EXPECTED: u64 = 8;

        let rulebook = self.scenario.rulebook();
        let mut creature_bytes = BYTES_A_CREATURE;
        if rulebook.rule_set.has_conditions {
            creature_bytes += BYTES_OF_CONDITIONS + heap_bytes(rulebook.traits.len());
        }
        if self.scenario.has_reactions {
            creature_bytes += BYTES_OF_REACTIONS;
        }

        let cells: u64 = armies.terrain.size().map(u64::from).iter().product();
        let mut bytes = BYTES_A_CELL * cells;
        for (_, regiment) in armies.all() {
            let groups = regiment.groups.iter();
            let largest_cargo = groups.map(|group| group.creature.cargo.len()).max();
            let largest_cargo = largest_cargo.expect("a regiment has a creature");
            let blows = match armies.melee {
                Melee::Together => most_blows(rulebook, regiment),
                Melee::Turns => 0,
            };
            bytes += regiment.count
                * (creature_bytes + heap_bytes(largest_cargo) + blows * BYTES_A_BLOW);
            if self.lives {
                let lives = regiment.groups.iter().map(|group| u64::from(group.count));
                bytes +=
                    regiment.count * lives.sum::<u64>().min(MOST_LIVES_EXPECTED) * BYTES_A_LIFE;
            }
        }
        bytes
    }
}

/// Of one action. A blast catches the enemies in about half of its square.
fn most_blows(rulebook: &Rulebook, regiment: &Regiment) -> u64 {
    let moves = regiment
        .groups
        .iter()
        .flat_map(|group| group.creature.profile.all_moves());
    let blows = moves.map(|played| {
        let rule = rulebook.rule(played);
        rule.times as u64 * u64::from(2 * rule.blast + 1).pow(2).div_ceil(2)
    });
    blows.max().unwrap_or(1)
}

/// What a component's list of so many words takes on the heap. A short one is held inline.
fn heap_bytes(words: usize) -> u64 {
    const BYTES_AN_ALLOCATION: u64 = 32;

    if words > Cargo::INLINE {
        BYTES_AN_ALLOCATION + (words * size_of::<i32>()) as u64
    } else {
        0
    }
}
