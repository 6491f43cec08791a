//! Follows every way through one turn of a fight with rules of its own, phase by phase.

use bevy::platform::collections::HashMap;

use super::position::{FightPosition, PositionPhase};
use super::walk::{Walker, Way};
use crate::rules::action::is_dead;
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, TooMany};
use crate::scenario::{Lineup, State};

const PHASES: [PositionPhase; 5] = [
    PositionPhase::HeroActs,
    PositionPhase::Loot(Cause::Hit),
    PositionPhase::FoeActs,
    PositionPhase::Loot(Cause::Poison),
    PositionPhase::HeroPoison,
];
/// The foe that fights, and the next, which may step in and act.
const FOES_FOLLOWED: usize = 2;

/// The sums over all the ways through a turn.
#[derive(Default)]
pub(super) struct TurnWalk {
    /// The chance that the first foe dies.
    pub kill: f64,
    /// The chance that the hero does.
    pub die: f64,
    /// Damage to the hero, and its chance. A value may come many times.
    pub taken: Vec<(i32, f64)>,
    /// Each position, with the hero's lives there and their chances. They are kept in the order
    /// of their finding, so that every run sums alike.
    reached: Vec<(FightPosition, Vec<(i32, f64)>)>,
    index_in_reached: HashMap<FightPosition, usize>,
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
        let first = FightPosition::at_start_of_turn(0, start);
        walk.lives_at(first).push((life, 1.0));

        for phase in PHASES {
            let due = walk.take_positions_in(phase);
            let minimum = due.iter().map(|(_, lives)| lives.least()).min();
            let maximum = due.iter().map(|(_, lives)| lives.most()).max();
            let (Some(minimum), Some(maximum)) = (minimum, maximum) else {
                continue;
            };
            walker.lives = minimum..=maximum;

            for (from, lives) in &due {
                for way in walker.ways(from, choice, effort)? {
                    let lives_after = walk.change_lives(from, lives, &way, effort)?;
                    walk.move_on(from, &lives_after, &way, effort)?;
                }
            }
        }
        Ok(walk)
    }

    fn lives_at(&mut self, position: FightPosition) -> &mut Vec<(i32, f64)> {
        let index = *self.index_in_reached.entry(position).or_insert_with(|| {
            self.reached.push((position, Vec::new()));
            self.reached.len() - 1
        });
        &mut self.reached[index].1
    }

    fn take_positions_in(&mut self, phase: PositionPhase) -> Vec<(FightPosition, Chances)> {
        self.reached
            .iter_mut()
            .filter(|(position, _)| position.phase == phase)
            .map(|(position, lives)| (*position, lives.drain(..).collect()))
            .collect()
    }

    /// The hero's lives after a way, those at which it is dead included.
    fn change_lives(
        &mut self,
        from: &FightPosition,
        lives: &Chances,
        way: &Way,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        let mut lives_after = Vec::new();
        for change in &*way.changes {
            for (life, chance) in lives.iter().filter(|(life, _)| change.lives.contains(life)) {
                let after = change.applied_to(life, from.hero.max_life, effort)?;
                lives_after.extend(after.scaled(chance));
                if from.phase == PositionPhase::FoeActs {
                    self.taken.extend(change.loss.scaled(chance));
                }
            }
        }
        Ok(lives_after.into_iter().collect())
    }

    /// Counts the deaths of a way, and carries the surviving hero to each position that follows.
    fn move_on(
        &mut self,
        from: &FightPosition,
        lives: &Chances,
        way: &Way,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        let survives = lives.chance_that(|life| !is_dead(life));
        self.die += lives.chance_that(is_dead);

        for &(next, chance) in &way.nexts {
            let is_kill = next.is_none_or(|next| matches!(next.phase, PositionPhase::Loot(_)));
            if is_kill && from.stage == 0 {
                self.kill += survives * chance;
            }

            let is_won_unanswered = next.is_none() && from.phase == PositionPhase::HeroActs;
            if is_won_unanswered {
                self.taken.push((0, survives * chance));
            }

            if let Some(next) = next
                && next.phase != PositionPhase::HeroActs
                && next.stage < FOES_FOLLOWED
            {
                effort.spend(lives.len())?;
                let living = lives.scaled(chance).filter(|&(life, _)| !is_dead(life));
                self.lives_at(next).extend(living);
            }
        }
        Ok(())
    }
}
