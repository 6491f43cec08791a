//! The ways from one position to the next, in a fight with rules of its own.
//!
//! Within one action, what becomes of the hero's life is independent of what becomes of the foe.
//! A way gives each apart, so that one way serves every life that the hero may have.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::position::{FightPosition, PositionPhase};
use crate::rules::action::{bite, is_dead};
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, Rulebook, Side, TooMany, Vitals};
use crate::scenario::{Encounter, Lineup};

/// What an entry of a cache takes beside its outcomes, and what each of those takes.
const BYTES_PER_ENTRY: usize = 700;
const BYTES_PER_OUTCOME: usize = 16;

/// The outcomes of one phase that leave the hero with the same conditions.
pub(super) struct Way {
    /// Each for different lives. From any other life, this way isn't taken.
    pub changes: Arc<[HeroLifeChange]>,
    /// The positions that follow, with their chances. `None` is the win.
    pub nexts: Vec<(Option<FightPosition>, f64)>,
}

impl Way {
    /// One on which nothing is rolled.
    fn certain(gain: i32, loss: i32, next: FightPosition) -> Self {
        let change = HeroLifeChange {
            lives: 1..=i32::MAX,
            gain: Chances::certain(gain),
            loss: Chances::certain(loss),
        };
        Self {
            changes: [change].into(),
            nexts: vec![(Some(next.normalised()), 1.0)],
        }
    }
}

/// What becomes of the hero's life: a gain, up to its ceiling, and then a loss.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct HeroLifeChange {
    /// The lives from which it happens.
    pub lives: RangeInclusive<i32>,
    pub gain: Chances,
    /// These chances sum to the way's.
    pub loss: Chances,
}

impl HeroLifeChange {
    /// The lives that follow one, those at which the hero is dead included.
    pub fn applied_to(
        &self,
        life: i32,
        max_life: i32,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        let healed = self
            .gain
            .map(|gain| life.saturating_add(gain).min(max_life));
        healed.with(&self.loss, effort, i32::saturating_sub)
    }

    /// Whether `next` is the same change, for the lives just above this one's.
    fn is_continued_by(&self, next: &Self) -> bool {
        *self.lives.end() == next.lives.start() - 1
            && self.gain == next.gain
            && self.loss == next.loss
    }
}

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
    rulebook: Arc<Rulebook>,
    pub encounters: Vec<Encounter>,
    foe_count: usize,
    /// The hero's lives for which ways are worked out.
    pub lives: RangeInclusive<i32>,
    hero_cache: HashMap<CacheKey, Arc<[HeroOutcome]>>,
    foe_cache: HashMap<CacheKey, Arc<Outcomes>>,
    /// About what the caches hold.
    pub cached_bytes: usize,
}

impl Walker {
    /// It can leave any position of the first `stages`.
    pub fn new(lineup: &Lineup, stages: usize, lives: RangeInclusive<i32>) -> Self {
        Self {
            rulebook: lineup.rulebook.clone(),
            encounters: lineup.encounters().take(stages.saturating_add(1)).collect(),
            foe_count: lineup.len(),
            lives,
            hero_cache: HashMap::new(),
            foe_cache: HashMap::new(),
            cached_bytes: 0,
        }
    }

    /// `hero_choice` counts only in the phase in which the hero acts.
    pub fn ways(
        &mut self,
        from: &FightPosition,
        hero_choice: Move,
        effort: &mut Effort,
    ) -> Result<Vec<Way>, TooMany> {
        let (side, choice) = match from.phase {
            PositionPhase::Loot(cause) => return Ok(vec![self.way_of_loot(from, cause)]),
            PositionPhase::HeroPoison => return Ok(vec![way_of_hero_poison(from)]),
            PositionPhase::HeroActs => (Side::Hero, hero_choice),
            PositionPhase::FoeActs => {
                let foe = &self.encounters[from.stage].foe_group.foe;
                (Side::Array, foe.profile.intent(from.pattern_place))
            }
        };
        self.ways_of_move(MoveMade { from, side, choice }, effort)
    }

    fn way_of_loot(&self, from: &FightPosition, cause: Cause) -> Way {
        // A position's hero has no life, so what it has after the loot is the gain.
        let loot = self.encounters[from.stage].foe_group.loot;
        let hero = from.hero.boosted(loot);

        let stage = from.stage + 1;
        let next_foe = &self.encounters[stage].foe_group.foe;
        let next = FightPosition {
            stage,
            phase: match cause {
                Cause::Hit => PositionPhase::FoeActs,
                _ => PositionPhase::HeroPoison,
            },
            hero,
            foe: next_foe.vitals,
            pattern_place: next_foe.place,
        };
        Way::certain(hero.life, 0, next)
    }

    fn ways_of_move(&mut self, made: MoveMade, effort: &mut Effort) -> Result<Vec<Way>, TooMany> {
        const OUTCOMES_PER_POSITION: usize = size_of::<FightPosition>() / BYTES_PER_OUTCOME;

        let heroes = self.heroes_after(made, effort)?;
        let foes = self.foes_after(made, effort)?;
        let positions = heroes.len().saturating_mul(foes.len());
        effort.spend(positions.saturating_mul(OUTCOMES_PER_POSITION))?;

        let ways = heroes.iter().map(|(hero, changes)| {
            let nexts = foes
                .iter()
                .map(|&(foe, chance)| (self.position_after(made, *hero, foe), chance));
            Way {
                changes: changes.clone(),
                nexts: nexts.collect(),
            }
        });
        Ok(ways.collect())
    }

    /// `foe` is `None` if it has died, and the result is `None` if that wins the fight.
    fn position_after(
        &self,
        made: MoveMade,
        hero: Vitals<i32>,
        foe: Option<Vitals<i32>>,
    ) -> Option<FightPosition> {
        let from = made.from;
        let fresh_foe = &self.encounters[from.stage].foe_group.foe;
        let mut next = FightPosition { hero, ..*from };

        match (foe, made.side) {
            (Some(foe), Side::Hero) => {
                next.phase = PositionPhase::FoeActs;
                next.foe = foe;
            }
            (Some(foe), Side::Array) => {
                next.phase = PositionPhase::HeroPoison;
                next.foe = foe;
                next.pattern_place = fresh_foe.profile.next_place(from.pattern_place);
            }
            (None, _) if from.stage + 1 == self.foe_count => return None,
            (None, side) => {
                next.phase = PositionPhase::Loot(match side {
                    Side::Hero => Cause::Hit,
                    Side::Array => Cause::Poison,
                });
                // All dead foes are alike.
                next.foe = fresh_foe.vitals;
                next.pattern_place = 0;
            }
        }
        Some(next.normalised())
    }

    /// The move, with `hero` in place of the position's.
    fn attempt<'a>(&'a self, made: MoveMade<'a>, hero: &'a Vitals<i32>) -> Attempt<'a> {
        let MoveMade { from, side, choice } = made;
        let user_and_target = match side {
            Side::Hero => [hero, &from.foe],
            Side::Array => [&from.foe, hero],
        };
        self.encounters[from.stage].attempt(&self.rulebook, side, choice, user_and_target)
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
                self.cached_bytes += entry_bytes(2 * branch.loss.len() + outcomes.gain.len());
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
                self.append_change(&mut heroes[index].1, change);
            }
        }

        let heroes = heroes.into_iter();
        Ok(heroes
            .map(|(hero, changes)| (hero, changes.into()))
            .collect())
    }

    fn append_change(&mut self, changes: &mut Vec<HeroLifeChange>, change: HeroLifeChange) {
        if let Some(last) = changes.last_mut()
            && last.is_continued_by(&change)
        {
            last.lives = *last.lives.start()..=*change.lives.end();
        } else {
            self.cached_bytes += entry_bytes(change.gain.len() + change.loss.len());
            changes.push(change);
        }
    }
}

fn way_of_hero_poison(from: &FightPosition) -> Way {
    // A position's hero has no life, so what it lacks after the bite is the loss.
    let mut hero = from.hero;
    bite(&mut hero);

    let next = FightPosition {
        phase: PositionPhase::HeroActs,
        hero,
        ..*from
    };
    Way::certain(0, -hero.life, next)
}

fn entry_bytes(outcomes: usize) -> usize {
    BYTES_PER_ENTRY + BYTES_PER_OUTCOME * outcomes
}
