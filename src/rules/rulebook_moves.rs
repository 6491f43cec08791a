//! The moves of any fight, read from its rulebook.

use super::action::{Action, Moves};
use super::dice::{Purpose, Rolls, Slot};
use super::formula::{Arithmetic, Evaluator, Formula, Operator, Scope};
use super::{Move, MoveCounters, Rulebook, Side, TraitValue, Vitals};

pub(crate) struct RulebookMoves<'a, N: Arithmetic, R> {
    pub rulebook: &'a Rulebook,
    /// The hero's list, by whose places its uses are kept.
    pub hero_moves: &'a [Move],
    /// By [`Side`]: each move that it may be playing, and the lanes in which it does.
    pub playing: [&'a [(Move, N::Mask)]; 2],
    /// By [`Side`].
    pub traits: [&'a [TraitValue<N>]; 2],
    pub rolls: R,
}

impl<N: Arithmetic, R: Rolls<N>> RulebookMoves<'_, N, R> {
    fn lanes_playing(&self, lanes: N, side: Side, is_wanted: impl Fn(Move) -> bool) -> N::Mask {
        let wanted = self.playing[side as usize]
            .iter()
            .filter(|&&(id, _)| is_wanted(id));
        wanted.fold(lanes.everywhere(false), |any, &(_, mask)| any | mask)
    }

    fn evaluator<'s>(
        &'s mut self,
        action: &'s Action<N, MoveCounters<N>>,
        check: N,
        purpose: Purpose,
    ) -> Evaluator<'s, N, R> {
        let traits = [action.side, action.side.other()].map(|side| self.traits[side as usize]);
        let scope = Scope {
            fighters: [&action.user, &action.target],
            traits,
            check,
        };
        Evaluator::new(scope, Slot::first(action.side, purpose), &mut self.rolls)
    }

    /// The formula's value in the lanes of `when`, if there is one, and `otherwise` elsewhere.
    fn value(
        &mut self,
        (action, check, when): (&Action<N, MoveCounters<N>>, N, N::Mask),
        purpose: Purpose,
        formula: &Option<Formula>,
        otherwise: N,
    ) -> N {
        let Some(formula) = formula else {
            return otherwise;
        };
        N::select(
            when,
            self.evaluator(action, check, purpose).value(formula, when),
            otherwise,
        )
    }
}

impl<N: Arithmetic, R: Rolls<N>> Moves<N> for RulebookMoves<'_, N, R> {
    type MoveCounters = MoveCounters<N>;

    fn plays(&self, lanes: N, choice: Move) -> N::Mask {
        self.lanes_playing(lanes, Side::Hero, |id| id == choice)
    }

    fn plays_built_in(&self, lanes: N, side: Side) -> N::Mask {
        self.lanes_playing(lanes, side, |id| !id.is_own())
    }

    fn has_magick(&self) -> bool {
        self.rulebook.magick
    }

    fn sets_weapon(&self) -> bool {
        self.rulebook.rule_set.moves_set_weapon
    }

    fn roll(&mut self, slot: Slot, sides: N, when: N::Mask) -> N {
        self.rolls.roll(slot, sides, when)
    }

    fn prepare_own(&mut self, action: &mut Action<N, MoveCounters<N>>, user: &mut Vitals<N>) {
        let lanes = user.life;
        for &(id, mask) in self.playing[action.side as usize]
            .iter()
            .filter(|(id, _)| id.is_own())
        {
            let (rule, when) = (self.rulebook.rule(id), mask & action.acts);
            if let (Side::Hero, Some(_), Some(place)) = (
                action.side,
                rule.uses,
                self.hero_moves.iter().position(|&known| known == id),
            ) {
                user.counters.uses[place] =
                    user.counters.uses[place].minus(lanes.splat(1).only(when));
            }
            let (effects, place) = (&rule.effects, (&*action, lanes.splat(0), when));
            let heal = self.value(place, Purpose::Heal, &effects.heal, action.heal);
            user.guard = self.value(place, Purpose::Guard, &effects.guard, user.guard);
            for (index, (counter, formula)) in user
                .counters
                .values
                .iter_mut()
                .zip(&effects.set)
                .enumerate()
            {
                *counter = self.value(place, Purpose::Set(index), formula, *counter);
            }
            action.heal = heal;
        }
        // No more than a life can hold, so that the sum can't wrap.
        action.heal = action
            .heal
            .minimum(lanes.splat(i32::MAX).apply(Operator::Subtract, user.life));
    }

    fn attack_own(&mut self, action: &mut Action<N, MoveCounters<N>>) {
        let none = action.heal.splat(0);
        for &(id, mask) in self.playing[action.side as usize]
            .iter()
            .filter(|(id, _)| id.is_own())
        {
            let (effects, tries, began) =
                (&self.rulebook.rule(id).effects, mask & action.acts, *action);
            let check = (effects.check.as_ref()).map_or(none, |formula| {
                self.evaluator(&began, none, Purpose::Check)
                    .value(formula, tries)
            });
            let hits = (effects.hits.as_ref()).map_or(tries, |formula| {
                tries
                    & self
                        .evaluator(&began, check, Purpose::Hits)
                        .truth(formula, tries)
            });
            let place = (&began, check, hits);
            action.misses = action.misses | (tries & none.not(hits));
            action.wounds = action.wounds | (hits & none.everywhere(effects.damage.is_some()));
            action.damage = self.value(place, Purpose::Damage, &effects.damage, action.damage);
            action.poison = self.value(place, Purpose::Poison, &effects.poison, action.poison);
            action.stun = self.value(place, Purpose::Stun, &effects.stun, action.stun);
            for (index, (counter, formula)) in action
                .counters
                .values
                .iter_mut()
                .zip(&effects.inflict)
                .enumerate()
            {
                *counter = self.value(place, Purpose::Inflict(index), formula, *counter);
            }
        }
    }
}
