//! The moves and triggers of any fight, read from its rulebook: here each effect's formula is rolled.

use super::action::{Action, Moves, heal, one_less};
use super::approach::Approach;
use super::dice::{Purpose, Rolls, Slot};
use super::effects::Effects;
use super::formula::{Arithmetic, BlowAmounts, Evaluator, Formula, Operator, Scope, TraitValue};
use super::moves::Move;
use super::rulebook::Rulebook;
use super::stats::Side;
use super::trigger::DueTrigger;
use super::vitals::{MAX_CONDITION, MoveCounters, Vitals};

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
    blow: BlowAmounts<N>,
    check: N,
    when: N::Mask,
}

/// What has come of a trigger that was due.
pub(crate) struct TriggerPlay<N: Arithmetic> {
    /// It `acts` where the trigger has fired, and holds both creatures as they were before.
    pub action: Action<N, MoveCounters<N>>,
    /// The opponent's roll where it is magick, and 0 elsewhere.
    pub power: N,
    /// What it has taken from the opponent, even past its life.
    pub loss: N,
}

/// As the `turn` triggers begin, the hero's guard drops for the coming turn.
pub(crate) fn drop_guard_early<N: Arithmetic>(hero: &mut Vitals<N>) {
    hero.guard = hero.guard.splat(0);
    hero.counters.holds_guard = hero.guard.splat(1);
}

/// The hero spends a use, and the move starts to cool.
pub(super) fn pay_for<N: Arithmetic>(
    rulebook: &Rulebook,
    hero_moves: &[Move],
    choice: Move,
    hero: &mut Vitals<N>,
    when: N::Mask,
) {
    let rule = rulebook.rule(choice);
    if rulebook.is_free(choice) {
        return;
    }
    let place = hero_moves.iter().position(|&known| known == choice);
    // Where blows land together a foe plays by these rules too, but keeps only its uses.
    let Some(place) = place else {
        debug_assert!(
            rule.uses.is_none(),
            "a hero plays only the moves of its list"
        );
        return;
    };
    if rule.uses.is_some() {
        let left = &mut hero.counters.uses[place];
        *left = left.minus(left.splat(1).only(when));
    }
    if rule.cools() {
        let left = &mut hero.counters.cooldowns[place];
        *left = N::select(when, left.splat(rule.cooldown + 1), *left);
    }
}

/// The lanes in which a wanted one of these moves is played.
pub(crate) fn lanes_playing<N: Arithmetic>(
    lanes: N,
    playing: &[(Move, N::Mask)],
    is_wanted: impl Fn(Move) -> bool,
) -> N::Mask {
    let mut wanted = lanes.everywhere(false);
    for &(choice, mask) in playing {
        if is_wanted(choice) {
            wanted = wanted | mask;
        }
    }
    wanted
}

/// What is left of a creature's guard as it begins to act.
pub(crate) fn guard_held<N: Arithmetic>(user: &Vitals<N>) -> N {
    let is_held = user.guard.splat(0).below(user.counters.holds_guard);
    user.guard.only(is_held)
}

/// Counts a whole turn off each of the hero's cooldowns.
pub(crate) fn cool<N: Arithmetic>(hero: &mut Vitals<N>) {
    for left in &mut hero.counters.cooldowns {
        *left = one_less(*left);
    }
}

impl<'a, N: Arithmetic, R: Rolls<N>> RulebookMoves<'a, N, R> {
    fn lanes_playing(&self, lanes: N, side: Side, is_wanted: impl Fn(Move) -> bool) -> N::Mask {
        lanes_playing(lanes, self.playing[side as usize], is_wanted)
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
            blow: context.blow,
        };
        let slot = Slot::first(side, purpose).on(context.action.occasion);
        Evaluator::new(scope, slot, &mut self.rolls)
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

    /// Rolls `heal` into `healing`, and applies `guard` and `set`.
    fn change_user(
        &mut self,
        effects: &Effects,
        context: FormulaContext<N>,
        healing: &mut N,
        user: &mut Vitals<N>,
    ) {
        self.assign(healing, context, Purpose::Heal, &effects.heal);
        if let Some(guard) = &effects.guard {
            let more = self
                .evaluator(context, Purpose::Guard)
                .value(guard, context.when);
            let guard = user.guard.plus(more.only(context.when));
            user.guard = guard.minimum(guard.splat(MAX_CONDITION));
        }
        for (index, counter) in user.counters.values.iter_mut().enumerate() {
            self.assign(counter, context, Purpose::Set(index), &effects.set[index]);
        }
    }

    /// Rolls `check`, tests `hits`, and works out what will be done to the target, where it `tries`.
    fn aim(
        &mut self,
        effects: &Effects,
        blow: BlowAmounts<N>,
        tries: N::Mask,
        action: &mut Action<N, MoveCounters<N>>,
    ) {
        let zero = action.heal.splat(0);
        let mut context = FormulaContext {
            action,
            blow,
            check: zero,
            when: tries,
        };
        if let Some(check) = &effects.check {
            context.check = self.evaluator(context, Purpose::Check).value(check, tries);
        }
        if let Some(hits) = &effects.hits {
            context.when = tries & self.evaluator(context, Purpose::Hits).truth(hits, tries);
        }

        let Action {
            mut damage,
            mut poison,
            mut stun,
            ..
        } = *action;
        let mut counters = action.counters.values;
        self.assign(&mut damage, context, Purpose::Damage, &effects.damage);
        self.assign(&mut poison, context, Purpose::Poison, &effects.poison);
        self.assign(&mut stun, context, Purpose::Stun, &effects.stun);
        for (index, counter) in counters.iter_mut().enumerate() {
            self.assign(
                counter,
                context,
                Purpose::Inflict(index),
                &effects.inflict[index],
            );
        }

        let hits = context.when;
        action.misses = action.misses | (tries & zero.not(hits));
        action.wounds = action.wounds | (hits & zero.everywhere(effects.damage.is_some()));
        action.damage = damage;
        action.poison = poison;
        action.stun = stun;
        action.counters.values = counters;
    }

    /// Plays a trigger in the lanes in which its event has come, whether or not its owner lives.
    /// A life below 0 counts as 0, and is left so.
    pub fn play_trigger(
        &mut self,
        due: DueTrigger,
        blow: BlowAmounts<N>,
        has_come: N::Mask,
        [hero, foe]: [&mut Vitals<N>; 2],
    ) -> TriggerPlay<N> {
        let rule = self.rulebook.trigger(due.id);
        let (owner, opponent) = match due.owner {
            Side::Hero => (hero, foe),
            Side::Array => (foe, hero),
        };
        let zero = owner.life.splat(0);
        owner.life = owner.life.maximum(zero);
        opponent.life = opponent.life.maximum(zero);

        let mut action = Action::new(due.owner, owner, opponent);
        action.occasion = due.occasion;
        let mut context = FormulaContext {
            action: &action,
            blow,
            check: zero,
            when: has_come,
        };
        if let Some(when) = &rule.when {
            context.when = has_come & self.evaluator(context, Purpose::When).truth(when, has_come);
        }
        let fires = context.when;
        let mut healing = zero;
        self.change_user(&rule.effects, context, &mut healing, owner);
        action.acts = fires;
        action.heal = within_room(healing, owner.life);
        owner.life = heal(owner.life, action.heal, owner.max_life);

        self.aim(&rule.effects, blow, fires, &mut action);
        let power = action.power_up(opponent, self);
        let loss = action.wound(opponent);
        action.afflict(opponent);
        opponent.life = opponent.life.maximum(zero);
        TriggerPlay {
            action,
            power,
            loss,
        }
    }
}

/// No more than a life can hold, so that the sum can't wrap.
fn within_room<N: Arithmetic>(healing: N, life: N) -> N {
    healing.minimum(life.splat(i32::MAX).apply(Operator::Subtract, life))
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

    fn guard_held(&self, user: &Vitals<N>) -> N {
        guard_held(user)
    }

    fn has_later_blow(&self, lanes: N, side: Side, blow: usize) -> N::Mask {
        self.lanes_playing(lanes, side, |choice| {
            self.rulebook.rule(choice).times > blow
        })
    }

    fn cool(&self, hero: &mut Vitals<N>) {
        cool(hero);
    }

    fn prepare_own(&mut self, action: &mut Action<N, MoveCounters<N>>, user: &mut Vitals<N>) {
        let lanes = user.life;
        let mut healing = action.heal;
        for (choice, mask) in self.own_moves(action.side) {
            let context = FormulaContext {
                action,
                blow: BlowAmounts::none(lanes),
                check: lanes.splat(0),
                when: mask & action.acts,
            };
            if action.side == Side::Hero {
                pay_for(self.rulebook, self.hero_moves, choice, user, context.when);
            }
            self.change_user(
                &self.rulebook.rule(choice).effects,
                context,
                &mut healing,
                user,
            );
        }
        action.heal = within_room(healing, user.life);

        if action.side == Side::Hero {
            let is_quick = |choice| self.rulebook.rule(choice).is_quick;
            action.is_quick = action.acts & self.lanes_playing(lanes, Side::Hero, is_quick);
            user.counters.holds_guard = lanes.splat(1).only(action.is_quick);
        }
    }

    fn attack_own(&mut self, action: &mut Action<N, MoveCounters<N>>) {
        let none = BlowAmounts::none(action.heal);
        for (choice, mask) in self.own_moves(action.side) {
            let rule = self.rulebook.rule(choice);
            if action.blow < rule.times {
                self.aim(&rule.effects, none, mask & action.strikes, action);
            }
        }
    }
}
