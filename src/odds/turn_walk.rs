//! Follows every way through one turn of a fight with rules of its own, phase by phase.

use bevy::platform::collections::HashMap;

use super::position::{FightPosition, PositionPhase};
use super::walk::Walker;
use super::way::Way;
use crate::rules::action::is_dead;
use crate::rules::foe_strategy::PickTime;
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, Side, TooMany};
use crate::scenario::{Lineup, State};

const PHASES: [PositionPhase; 10] = [
    PositionPhase::FoePicks(PickTime::BeforeHeroChooses),
    PositionPhase::HeroActs,
    PositionPhase::Loot(Cause::Hit),
    PositionPhase::FoePicks(PickTime::BeforeItActs),
    PositionPhase::FoeActs,
    PositionPhase::Loot(Cause::Answer),
    PositionPhase::FoePoison,
    PositionPhase::Loot(Cause::Poison),
    PositionPhase::HeroPoison,
    PositionPhase::Close,
];
/// The foe that fights, and one more for each loot among the phases.
const FOES_FOLLOWED: usize = 4;

/// A position, and the damage that the hero's own action has cost it, until the foe has acted.
type Stop = (FightPosition, i32);

/// The sums over all the ways through a turn.
#[derive(Default)]
pub(super) struct TurnWalk {
    /// The chance that the first foe dies.
    pub kill: f64,
    /// The chance that the hero does.
    pub die: f64,
    /// Damage to the hero in the two actions, and its chance. A value may come many times.
    pub taken: Vec<(i32, f64)>,
    /// Each stop, with the hero's lives there and their chances. They are kept in the order
    /// of their finding, so that every run sums alike.
    reached: Vec<(Stop, Vec<(i32, f64)>)>,
    index_in_reached: HashMap<Stop, usize>,
    phases_ahead: &'static [PositionPhase],
}

impl TurnWalk {
    pub fn through(
        lineup: &Lineup,
        start: &State,
        choice: Move,
        effort: &mut Effort,
    ) -> Result<Self, TooMany> {
        let life = start.hero.life;
        let mut walker = Walker::new(lineup, FOES_FOLLOWED, life..=life);
        let mut walk = Self::default();
        let first = walker.course.start(start);
        walk.lives_at((first, 0)).push((life, 1.0));

        for (index, phase) in PHASES.into_iter().enumerate() {
            walk.phases_ahead = &PHASES[index + 1..];
            let due = walk.take_stops_in(phase);
            let minimum = due.iter().map(|(_, lives)| lives.least()).min();
            let maximum = due.iter().map(|(_, lives)| lives.most()).max();
            let (Some(minimum), Some(maximum)) = (minimum, maximum) else {
                continue;
            };
            walker.lives = minimum..=maximum;

            for (stop, lives) in &due {
                let (from, _) = stop;
                // A way doesn't tell damage from healing.
                let is_action = walker.course.action_at(from, choice).is_some();
                if is_action && walker.course.is_tangled(from, choice) {
                    walk.follow_exchanges(&walker, stop, choice, lives, effort)?;
                    continue;
                }
                for way in walker.ways(from, choice, effort)? {
                    walk.follow_way(stop, lives, &way, effort)?;
                }
            }
        }
        Ok(walk)
    }

    fn lives_at(&mut self, stop: Stop) -> &mut Vec<(i32, f64)> {
        let index = *self.index_in_reached.entry(stop).or_insert_with(|| {
            self.reached.push((stop, Vec::new()));
            self.reached.len() - 1
        });
        &mut self.reached[index].1
    }

    fn take_stops_in(&mut self, phase: PositionPhase) -> Vec<(Stop, Chances)> {
        self.reached
            .iter_mut()
            .filter(|((position, _), _)| position.phase == phase)
            .map(|(stop, lives)| (*stop, lives.drain(..).collect::<Chances>()))
            .filter(|(_, lives)| lives.len() > 0)
            .collect()
    }

    fn follow_way(
        &mut self,
        &(from, taken): &Stop,
        lives: &Chances,
        way: &Way,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        let mut lives_after = Vec::new();
        for change in &*way.changes {
            for (life, chance) in lives.iter().filter(|(life, _)| change.lives.contains(life)) {
                let after = change.applied_to(life, from.hero.max_life, effort)?;
                lives_after.extend(after.scaled(chance));
                if from.phase == PositionPhase::FoeActs {
                    let in_all = change.loss.map(|loss| loss.saturating_add(taken));
                    self.taken.extend(in_all.scaled(chance));
                }
            }
        }

        let lives_after = Chances::from_iter(lives_after);
        self.die += lives_after.chance_that(is_dead);
        for &(next, chance) in &way.nexts {
            effort.spend(lives_after.len())?;
            let living = lives_after.scaled(chance);
            self.move_on(
                &from,
                next,
                taken,
                living.filter(|&(life, _)| !is_dead(life)),
            );
        }
        Ok(())
    }

    fn follow_exchanges(
        &mut self,
        walker: &Walker,
        &(from, taken_before): &Stop,
        choice: Move,
        lives: &Chances,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        let settled = walker.course.cause_at(&from, choice);
        for (life, life_chance) in lives.iter() {
            let exchange = walker.course.exchange(&from, choice, life, true, effort)?;
            for (state, chance) in exchange.states {
                let chance = chance * life_chance;
                let [hero, foe] = state.vitals;
                let taken = taken_before.saturating_add(state.damage_taken[Side::Hero as usize]);
                if is_dead(hero.life) || from.phase == PositionPhase::FoeActs {
                    self.taken.push((taken, chance));
                }
                if is_dead(hero.life) {
                    self.die += chance;
                    continue;
                }
                let foe = (!is_dead(foe.life)).then_some(foe);
                let next = walker.course.settle(&from, settled, hero, foe);
                self.move_on(&from, next, taken, [(hero.life, chance)].into_iter());
            }
        }
        Ok(())
    }

    /// Carries a living hero to the position that follows, if that is within the turn.
    fn move_on(
        &mut self,
        from: &FightPosition,
        next: Option<FightPosition>,
        taken: i32,
        lives: impl Iterator<Item = (i32, f64)>,
    ) {
        let lives: Vec<(i32, f64)> = lives.collect();
        let chance: f64 = lives.iter().map(|(_, chance)| chance).sum();
        let is_kill = next.is_none_or(|next| matches!(next.phase, PositionPhase::Loot(_)));
        if is_kill && from.stage == 0 {
            self.kill += chance;
        }

        let has_foe_acted = !self.phases_ahead.contains(&PositionPhase::FoeActs);
        match next.filter(|next| self.phases_ahead.contains(&next.phase)) {
            Some(next) if has_foe_acted => self.lives_at((next, 0)).extend(lives),
            Some(next) => self.lives_at((next, taken)).extend(lives),
            None if has_foe_acted => {}
            None => self.taken.push((taken, chance)),
        }
    }
}
