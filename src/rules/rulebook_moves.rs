//! The moves of any fight, read from its rulebook: here each effect's formula is rolled.

use super::action::{Action, Moves};
use super::approach::Approach;
use super::dice::{Purpose, Rolls, Slot};
use super::formula::{Arithmetic, Evaluator, Formula, Operator, Scope, TraitValue};
use super::moves::Move;
use super::rulebook::Rulebook;
use super::stats::Side;
use super::vitals::{MoveCounters, Vitals};

pub(crate) struct RulebookMoves<'a, N: Arithmetic, R> {
    pub rulebook: &'a Rulebook,
    /// The hero's list, by whose places its uses are kept.
    pub hero_moves: &'a [Move],
    /// By [`Side`]: each move that it may be playing, and the lanes in which it does.
    pub playing: [&'a [(Move, N::Mask)]; 2],
    /// By [`Side`].
    pub traits: [&'a [TraitValue<N>]; 2],
    /// By the [`Side`] that acts.
    pub approaches: [Approach<N>; 2],
    pub rolls: R,
}

/// What one move's formulas read, and the lanes in which they count.
#[derive(Clone, Copy)]
struct FormulaContext<'a, N: Arithmetic> {
    action: &'a Action<N, MoveCounters<N>>,
    check: N,
    when: N::Mask,
}

impl<'a, N: Arithmetic, R: Rolls<N>> RulebookMoves<'a, N, R> {
    fn lanes_playing(&self, lanes: N, side: Side, is_wanted: impl Fn(Move) -> bool) -> N::Mask {
        let mut wanted = lanes.everywhere(false);
        for &(choice, mask) in self.playing[side as usize] {
            if is_wanted(choice) {
                wanted = wanted | mask;
            }
        }
        wanted
    }

    /// Each move of the file's own that a side may be playing, and the lanes in which it does.
    fn own_moves(&self, side: Side) -> impl Iterator<Item = (Move, N::Mask)> + use<'a, N, R> {
        let playing = self.playing[side as usize];
        playing
            .iter()
            .copied()
            .filter(|(choice, _)| choice.is_own())
    }

    fn evaluator<'s>(
        &'s mut self,
        context: FormulaContext<'s, N>,
        purpose: Purpose,
    ) -> Evaluator<'s, N, R> {
        let side = context.action.side;
        let scope = Scope {
            vitals: [&context.action.user, &context.action.target],
            traits: [
                self.traits[side as usize],
                self.traits[side.other() as usize],
            ],
            check: context.check,
            approach: self.approaches[side as usize],
        };
        Evaluator::new(scope, Slot::first(side, purpose), &mut self.rolls)
    }

    /// Replaces `number` with the formula's value, if there is one, in the lanes that count.
    fn assign(
        &mut self,
        number: &mut N,
        context: FormulaContext<N>,
        purpose: Purpose,
        formula: &Option<Formula>,
    ) {
        if let Some(formula) = formula {
            let value = self
                .evaluator(context, purpose)
                .value(formula, context.when);
            *number = N::select(context.when, value, *number);
        }
    }

    fn spend_use(&self, choice: Move, hero: &mut Vitals<N>, when: N::Mask) {
        if self.rulebook.rule(choice).uses.is_none() {
            return;
        }
        let place = self.hero_moves.iter().position(|&known| known == choice);
        debug_assert!(place.is_some(), "a hero plays only the moves of its list");
        if let Some(place) = place {
            let left = &mut hero.counters.uses[place];
            *left = left.minus(left.splat(1).only(when));
        }
    }
}

impl<N: Arithmetic, R: Rolls<N>> Moves<N> for RulebookMoves<'_, N, R> {
    type MoveCounters = MoveCounters<N>;

    fn plays(&self, lanes: N, wanted: Move) -> N::Mask {
        self.lanes_playing(lanes, Side::Hero, |choice| choice == wanted)
    }

    fn plays_built_in(&self, lanes: N, side: Side) -> N::Mask {
        self.lanes_playing(lanes, side, |choice| !choice.is_own())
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
        let mut heal = action.heal;
        for (choice, mask) in self.own_moves(action.side) {
            let effects = &self.rulebook.rule(choice).effects;
            let context = FormulaContext {
                action,
                check: lanes.splat(0),
                when: mask & action.acts,
            };
            if action.side == Side::Hero {
                self.spend_use(choice, user, context.when);
            }
            self.assign(&mut heal, context, Purpose::Heal, &effects.heal);
            self.assign(&mut user.guard, context, Purpose::Guard, &effects.guard);
            for (index, counter) in user.counters.values.iter_mut().enumerate() {
                self.assign(counter, context, Purpose::Set(index), &effects.set[index]);
            }
        }
        // No more than a life can hold, so that the sum can't wrap.
        let room = lanes.splat(i32::MAX).apply(Operator::Subtract, user.life);
        action.heal = heal.minimum(room);
    }

    fn attack_own(&mut self, action: &mut Action<N, MoveCounters<N>>) {
        let zero = action.heal.splat(0);
        for (choice, mask) in self.own_moves(action.side) {
            let effects = &self.rulebook.rule(choice).effects;
            let tries = mask & action.acts;
            let began = *action;
            let mut context = FormulaContext {
                action: &began,
                check: zero,
                when: tries,
            };

            if let Some(check) = &effects.check {
                context.check = self.evaluator(context, Purpose::Check).value(check, tries);
            }
            if let Some(hits) = &effects.hits {
                context.when = tries & self.evaluator(context, Purpose::Hits).truth(hits, tries);
            }
            let has_damage = zero.everywhere(effects.damage.is_some());
            action.misses = action.misses | (tries & zero.not(context.when));
            action.wounds = action.wounds | (context.when & has_damage);

            self.assign(
                &mut action.damage,
                context,
                Purpose::Damage,
                &effects.damage,
            );
            self.assign(
                &mut action.poison,
                context,
                Purpose::Poison,
                &effects.poison,
            );
            self.assign(&mut action.stun, context, Purpose::Stun, &effects.stun);
            for (index, counter) in action.counters.values.iter_mut().enumerate() {
                let formula = &effects.inflict[index];
                self.assign(counter, context, Purpose::Inflict(index), formula);
            }
        }
    }
}
