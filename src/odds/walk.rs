//! The ways from one position to the next, in a fight with rules of its own.
//!
//! Within most actions, what becomes of the hero's life is independent of what becomes of the foe,
//! so each is worked out alone. `tangled` has the others.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::course::FightCourse;
use super::position::{FightPosition, PositionPhase};
use super::tangled::TangledWays;
use super::way::{BYTES_PER_ENTRY, BYTES_PER_OUTCOME, HeroLifeChange, Way};
use crate::rules::action::{bite, is_dead};
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, Side, TooMany, Vitals};
use crate::scenario::Lineup;

/// The hero as an action may leave it, but for its life, and what then becomes of that.
type HeroOutcome = (Vitals<i32>, Arc<[HeroLifeChange]>);

/// The foe as an action may leave it, or `None` if dead, and the chance of that.
type FoeOutcome = (Option<Vitals<i32>>, f64);

/// One side's move, made at some position.
#[derive(Clone, Copy)]
struct MoveMade<'a> {
    from: &'a FightPosition,
    side: Side,
    choice: Move,
}

/// A move, and its position without the foe's life.
type CacheKey = (FightPosition, Move);

impl MoveMade<'_> {
    fn cache_key(self) -> CacheKey {
        let mut position = *self.from;
        position.foe.life = 0;
        (position, self.choice)
    }
}

/// Works out the ways from any position, and remembers what many positions share.
pub(super) struct Walker {
    pub course: FightCourse,
    /// The hero's lives for which ways are worked out.
    pub lives: RangeInclusive<i32>,
    hero_cache: HashMap<CacheKey, Arc<[HeroOutcome]>>,
    foe_cache: HashMap<CacheKey, Arc<Outcomes>>,
    tangled: TangledWays,
    cached_bytes: usize,
}

impl Walker {
    /// It can leave any position of the first `stages`.
    pub fn new(lineup: &Lineup, stages: usize, lives: RangeInclusive<i32>) -> Self {
        Self {
            course: FightCourse::new(lineup, stages),
            lives,
            hero_cache: HashMap::new(),
            foe_cache: HashMap::new(),
            tangled: TangledWays::default(),
            cached_bytes: 0,
        }
    }

    /// About what the caches and the ways so far hold.
    pub fn bytes(&self) -> usize {
        self.cached_bytes + self.tangled.bytes
    }

    /// `hero_choice` counts only in the phase in which the hero acts.
    pub fn ways(
        &mut self,
        from: &FightPosition,
        hero_choice: Move,
        effort: &mut Effort,
    ) -> Result<Vec<Way>, TooMany> {
        let course = &self.course;
        if course.is_tangled(from, hero_choice) {
            return self
                .tangled
                .ways(course, from, hero_choice, &self.lives, effort);
        }
        if let Some((side, choice)) = course.action_at(from, hero_choice) {
            return self.ways_of_move(MoveMade { from, side, choice }, effort);
        }

        // A position's hero has no life, so what it has after the loot is the gain, and what it
        // lacks after a bite is the loss.
        let FightPosition {
            mut hero, mut foe, ..
        } = *from;
        let way = match from.phase {
            PositionPhase::Loot(cause) => {
                hero = hero.boosted(course.encounters[from.stage].foe_group.loot);
                Way::certain(hero.life, 0, Some(course.with_next_foe(from, cause, hero)))
            }
            PositionPhase::HeroPoison => {
                bite(&mut hero);
                Way::certain(
                    0,
                    -hero.life,
                    course.settle(from, Cause::HeroPoison, hero, Some(foe)),
                )
            }
            PositionPhase::FoePoison => {
                bite(&mut foe);
                let foe = (!is_dead(foe.life)).then_some(foe);
                Way::certain(0, 0, course.settle(from, Cause::Poison, hero, foe))
            }
            phase => unreachable!("{phase:?} is an action, or is tangled"),
        };
        Ok(vec![way])
    }

    fn ways_of_move(&mut self, made: MoveMade, effort: &mut Effort) -> Result<Vec<Way>, TooMany> {
        const OUTCOMES_PER_POSITION: usize = size_of::<FightPosition>() / BYTES_PER_OUTCOME;

        let heroes = self.heroes_after(made, effort)?;
        let foes = self.foes_after(made, effort)?;
        let positions = heroes.len().saturating_mul(foes.len());
        effort.spend(positions.saturating_mul(OUTCOMES_PER_POSITION))?;

        let settled = match made.side {
            Side::Hero => self.course.cause_at(made.from, made.choice),
            // The foe has been bitten too.
            Side::Array => Cause::Poison,
        };
        let ways = heroes.iter().map(|(hero, changes)| {
            let nexts = foes
                .iter()
                .map(|&(foe, chance)| (self.course.settle(made.from, settled, *hero, foe), chance));
            Way {
                changes: changes.clone(),
                nexts: nexts.collect(),
            }
        });
        Ok(ways.collect())
    }

    /// The move, with `hero` in place of the position's.
    fn attempt<'a>(&'a self, made: MoveMade<'a>, hero: &'a Vitals<i32>) -> Attempt<'a> {
        let MoveMade { from, side, choice } = made;
        let opponents = self.course.opponents(from.stage);
        opponents.attempt(side, choice, [hero, &from.foe])
    }

    fn foes_after(
        &mut self,
        made: MoveMade,
        effort: &mut Effort,
    ) -> Result<Vec<FoeOutcome>, TooMany> {
        let outcomes = self.outcomes_for_foe(made, effort)?;
        let mut foes = Vec::new();
        for branch in &outcomes.branches {
            for (life, chance) in outcomes.lives(branch, made.from.foe.life, effort)?.iter() {
                let mut foe = Vitals {
                    life,
                    ..branch.vitals
                };
                if made.side == Side::Array {
                    bite(&mut foe);
                }

                if !is_dead(foe.life) {
                    foes.push((Some(foe), chance));
                } else if let Some((None, chance_of_death)) = foes.last_mut() {
                    *chance_of_death += chance;
                } else {
                    foes.push((None, chance));
                }
            }
        }
        Ok(foes)
    }

    fn outcomes_for_foe(
        &mut self,
        made: MoveMade,
        effort: &mut Effort,
    ) -> Result<Arc<Outcomes>, TooMany> {
        let key = made.cache_key();
        if let Some(known) = self.foe_cache.get(&key) {
            return Ok(known.clone());
        }

        let attempt = self.attempt(made, &made.from.hero);
        let outcomes = Arc::new(attempt.on(Side::Array, effort)?);
        if !attempt.reads_life_of(Side::Array) {
            for branch in &outcomes.branches {
                self.cached_bytes += BYTES_PER_ENTRY
                    + BYTES_PER_OUTCOME * (2 * branch.loss.len() + outcomes.gain.len());
            }
            self.foe_cache.insert(key, outcomes.clone());
        }
        Ok(outcomes)
    }

    fn heroes_after(
        &mut self,
        made: MoveMade,
        effort: &mut Effort,
    ) -> Result<Arc<[HeroOutcome]>, TooMany> {
        let key = made.cache_key();
        if let Some(known) = self.hero_cache.get(&key) {
            return Ok(known.clone());
        }

        let heroes = self.work_out_heroes_after(made, effort)?;
        self.cached_bytes += BYTES_PER_ENTRY;
        self.hero_cache.insert(key, heroes.clone());
        Ok(heroes)
    }

    fn work_out_heroes_after(
        &mut self,
        made: MoveMade,
        effort: &mut Effort,
    ) -> Result<Arc<[HeroOutcome]>, TooMany> {
        // Unless a formula reads the hero's life, the first life speaks for all.
        let reads_life = self
            .attempt(made, &made.from.hero)
            .reads_life_of(Side::Hero);
        let lives_to_try = if reads_life { usize::MAX } else { 1 };

        let mut heroes: Vec<(Vitals<i32>, Vec<HeroLifeChange>)> = Vec::new();
        let mut index_in_heroes: HashMap<_, usize> = HashMap::new();
        for life in self.lives.clone().take(lives_to_try) {
            let last_life = if reads_life { life } else { i32::MAX };
            let hero_before = Vitals {
                life,
                ..made.from.hero
            };
            let outcomes = self.attempt(made, &hero_before).on(Side::Hero, effort)?;

            for (order, branch) in outcomes.branches.into_iter().enumerate() {
                let hero = Vitals {
                    life: 0,
                    ..branch.vitals
                };
                // Two branches may leave the same hero, and each needs a way.
                let index = *index_in_heroes.entry((hero, order)).or_insert_with(|| {
                    heroes.push((hero, Vec::new()));
                    heroes.len() - 1
                });
                let change = HeroLifeChange {
                    lives: life..=last_life,
                    gain: if branch.gains {
                        outcomes.gain.clone()
                    } else {
                        Chances::certain(0)
                    },
                    loss: branch.loss,
                };
                self.cached_bytes += change.append_to(&mut heroes[index].1);
            }
        }

        let heroes = heroes.into_iter();
        Ok(heroes
            .map(|(hero, changes)| (hero, changes.into()))
            .collect())
    }
}
