//! The ways from a position at which what becomes of the two creatures is tied together.
//!
//! Each life of the hero is worked out by itself. But far from death and from its ceiling one life
//! speaks for many, and so does one of the foe's.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::course::FightCourse;
use super::position::FightPosition;
use super::way::{BYTES_PER_ENTRY, HeroLifeChange, Way};
use crate::rules::action::is_dead;
use crate::rules::exchange::ExchangeState;
use crate::rules::{Chances, Effort, Move, Side, TooMany, Vitals};

/// How both are left, but for the hero's life.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "nearly all are the large one")]
enum Aftermath {
    HeroDead,
    /// The hero, and the foe if it lives. The foe's life is what it has gained.
    HeroLives(Vitals<i32>, Option<Vitals<i32>>),
}

struct GrowingWay {
    aftermath: Aftermath,
    changes: Vec<HeroLifeChange>,
    /// The lives that the hero may be left with from the present one, with their chances.
    lives_after: Vec<(i32, f64)>,
}

impl Aftermath {
    fn of(state: &ExchangeState, from: &FightPosition) -> Self {
        let [hero, foe] = state.vitals;
        if is_dead(hero.life) {
            return Self::HeroDead;
        }
        let gained = foe.life - from.foe.life;
        let foe = (!is_dead(foe.life)).then_some(Vitals {
            life: gained,
            ..foe
        });
        Self::HeroLives(Vitals { life: 0, ..hero }, foe)
    }
}

#[derive(Clone)]
struct SharedWays {
    /// Those for which they hold.
    foe_lives: RangeInclusive<i32>,
    ways: Arc<[(Aftermath, Arc<[HeroLifeChange]>)]>,
}

#[derive(Default)]
pub(super) struct TangledWays {
    /// By a position without the foe's life, and the hero's move.
    cache: HashMap<(FightPosition, Move), Vec<SharedWays>>,
    /// About what the cache and the ways so far hold.
    pub bytes: usize,
}

impl TangledWays {
    pub fn ways(
        &mut self,
        course: &FightCourse,
        from: &FightPosition,
        hero_choice: Move,
        lives: &RangeInclusive<i32>,
        effort: &mut Effort,
    ) -> Result<Vec<Way>, TooMany> {
        let mut key = (*from, hero_choice);
        key.0.foe.life = 0;
        let mut cached = self.cache.get(&key).into_iter().flatten();
        let shared = match cached.find(|shared| shared.foe_lives.contains(&from.foe.life)) {
            Some(shared) => shared.clone(),
            None => {
                let shared = self.work_out(course, from, hero_choice, lives, effort)?;
                if shared.foe_lives.start() < shared.foe_lives.end() {
                    self.bytes += BYTES_PER_ENTRY + size_of_val(&*shared.ways);
                    self.cache.entry(key).or_default().push(shared.clone());
                }
                shared
            }
        };

        let settled = course.cause_at(from, hero_choice);
        let way = |(aftermath, changes): &(Aftermath, Arc<[HeroLifeChange]>)| {
            let mut nexts = Vec::new();
            if let Aftermath::HeroLives(hero, mut foe) = *aftermath {
                if let Some(foe) = &mut foe {
                    foe.life += from.foe.life;
                }
                nexts.push((course.settle(from, settled, hero, foe), 1.0));
            }
            let changes = changes.clone();
            Way { changes, nexts }
        };
        Ok(shared.ways.iter().map(way).collect())
    }

    fn work_out(
        &mut self,
        course: &FightCourse,
        from: &FightPosition,
        hero_choice: Move,
        lives: &RangeInclusive<i32>,
        effort: &mut Effort,
    ) -> Result<SharedWays, TooMany> {
        let mut foe_lives = 1..=i32::MAX;
        let mut ways: Vec<GrowingWay> = Vec::new();
        let mut index_in_ways = HashMap::new();

        let mut next_life = Some(*lives.start());
        while let Some(life) = next_life.filter(|life| lives.contains(life)) {
            let exchange = course.exchange(from, hero_choice, life, false, effort)?;
            let alike = exchange.alike_lives(Side::Array, from.foe.life);
            foe_lives = *foe_lives.start().max(alike.start())..=*foe_lives.end().min(alike.end());
            let last_life = *exchange.alike_lives(Side::Hero, life).end();
            next_life = last_life.checked_add(1);

            for (state, chance) in &exchange.states {
                let aftermath = Aftermath::of(state, from);
                let index = *index_in_ways.entry(aftermath).or_insert_with(|| {
                    ways.push(GrowingWay {
                        aftermath,
                        changes: Vec::new(),
                        lives_after: Vec::new(),
                    });
                    ways.len() - 1
                });
                let lives_after = &mut ways[index].lives_after;
                lives_after.push((state.vitals[Side::Hero as usize].life, *chance));
            }
            effort.spend(ways.len())?;
            for GrowingWay {
                changes,
                lives_after,
                ..
            } in &mut ways
            {
                if !lives_after.is_empty() {
                    let lives_after = lives_after.drain(..).collect();
                    self.bytes += change_to(life..=last_life, &lives_after).append_to(changes);
                }
            }
        }

        let ways = ways.into_iter();
        let ways = ways.map(|way| (way.aftermath, way.changes.into()));
        Ok(SharedWays {
            foe_lives,
            ways: ways.collect(),
        })
    }
}

/// The change that leads from the first of `lives` to `lives_after`.
fn change_to(lives: RangeInclusive<i32>, lives_after: &Chances) -> HeroLifeChange {
    // The highest is within the ceiling, so a gain up to there is never cut short.
    let highest = lives_after.most().max(*lives.start());
    HeroLifeChange {
        gain: Chances::certain(highest - lives.start()),
        loss: lives_after.map(|life| highest - life),
        lives,
    }
}
