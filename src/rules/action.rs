//! What a move does, step by step, for one fight or for many side by side.

use super::dice::{Occasion, Purpose, Slot};
use super::formula::BlowAmounts;
use super::moves::Move;
use super::number::Number;
use super::stats::Side;
use super::vitals::{MAX_CONDITION, Vitals};

/// A charisma roll powers up when it leaves [`MAGICK_REMAINDER`] after division by this.
pub(crate) const MAGICK_MODULUS: i32 = 9;
pub(crate) const MAGICK_REMAINDER: i32 = 7;

/// What an engine brings to an action: the move in each lane, the dice, and any moves of a file's own.
pub(crate) trait Moves<N: Number> {
    type MoveCounters: Copy;

    /// The lanes in which the hero plays this built-in move.
    fn plays(&self, lanes: N, choice: Move) -> N::Mask;
    /// The lanes in which a side plays any built-in move.
    fn plays_built_in(&self, lanes: N, side: Side) -> N::Mask;
    fn has_magick(&self) -> bool;
    /// See [`RuleSet::moves_set_weapon`](super::RuleSet::moves_set_weapon).
    fn sets_weapon(&self) -> bool;
    /// From 0 to `sides - 1`. Outside `when` the roll isn't made, and its value means nothing.
    fn roll(&mut self, slot: Slot, sides: N, when: N::Mask) -> N;

    /// What is left of a creature's guard as it begins to act.
    #[inline(always)]
    fn guard_held(&self, user: &Vitals<N, Self::MoveCounters>) -> N {
        user.guard.splat(0)
    }

    /// The lanes in which a side's move has a blow of this number, from 1.
    #[inline(always)]
    fn has_later_blow(&self, lanes: N, _side: Side, _blow: usize) -> N::Mask {
        lanes.everywhere(false)
    }

    /// Counts a whole turn off each of the hero's cooldowns.
    #[inline(always)]
    fn cool(&self, _hero: &mut Vitals<N, Self::MoveCounters>) {}

    /// Spends a use, starts a cooldown, and applies `heal`, `guard` and `set`.
    #[inline(always)]
    fn prepare_own(
        &mut self,
        _action: &mut Action<N, Self::MoveCounters>,
        _user: &mut Vitals<N, Self::MoveCounters>,
    ) {
    }

    /// Rolls `check`, tests `hits`, and works out the rest.
    #[inline(always)]
    fn attack_own(&mut self, _action: &mut Action<N, Self::MoveCounters>) {}
}

/// One creature's action, as its steps hand it on.
#[derive(Clone, Copy)]
pub(crate) struct Action<N: Number, T> {
    pub side: Side,
    /// Both as the action began, which is what every formula reads.
    pub user: Vitals<N, T>,
    pub target: Vitals<N, T>,
    /// Clear where the user is stunned.
    pub acts: N::Mask,
    /// Set where the hero's move ends the turn.
    pub is_quick: N::Mask,
    /// The present one, from 0. All that follows `heal` is of that blow.
    pub blow: usize,
    /// Where there is such a blow.
    pub strikes: N::Mask,
    pub occasion: Occasion,
    /// What a built-in move hits with.
    pub weapon: N,
    pub heal: N,
    /// Set where the move has damage, and didn't miss.
    pub wounds: N::Mask,
    pub misses: N::Mask,
    /// Before guard.
    pub damage: N,
    pub poison: N,
    pub stun: N,
    /// The target's, after `inflict`.
    pub counters: T,
}

impl<N: Number, T: Copy> Action<N, T> {
    /// An action that has done nothing yet.
    #[inline(always)]
    pub fn new(side: Side, user: &Vitals<N, T>, target: &Vitals<N, T>) -> Self {
        let zero = user.life.splat(0);
        let acts = user.stun.below(zero.splat(1));
        Self {
            side,
            user: *user,
            target: *target,
            acts,
            is_quick: zero.everywhere(false),
            blow: 0,
            strikes: acts,
            occasion: Occasion::of_blow(0),
            weapon: user.weapon,
            heal: zero,
            wounds: zero.everywhere(false),
            misses: zero.everywhere(false),
            damage: zero,
            poison: zero,
            stun: zero,
            counters: target.counters,
        }
    }

    /// Does all that the move does to its user.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        user: &mut Vitals<N, T>,
        moves: &mut impl Moves<N, MoveCounters = T>,
    ) {
        let guard = moves.guard_held(user);
        begin_action(user);
        user.guard = guard;
        self.user.guard = guard;
        if self.side == Side::Hero {
            self.prepare_built_in(user, moves);
        }
        moves.prepare_own(self, user);
        user.life = heal(user.life, self.heal, user.max_life);
    }

    /// Sets the weapon of the hero's built-in move, and rolls its lettuce or spends its bomb.
    #[inline(always)]
    fn prepare_built_in(
        &mut self,
        user: &mut Vitals<N, T>,
        moves: &mut impl Moves<N, MoveCounters = T>,
    ) {
        let lanes = user.life;
        let boomerang = moves.plays(lanes, Move::Boomerang);
        let sword = moves.plays(lanes, Move::Sword) & self.acts;
        let lettuce = moves.plays(lanes, Move::Lettuce) & self.acts;
        let bomb = moves.plays(lanes, Move::Bomb) & self.acts;

        // The sword and the lettuce share one roll, since no lane plays both.
        let sides = N::select(
            sword,
            sword_sides(last_digit(self.target.life)),
            user.charisma,
        );
        let rolled = moves.roll(
            Slot::first(self.side, Purpose::Heal),
            sides,
            sword | lettuce,
        );

        self.heal = rolled.only(lettuce);
        user.bombs = user.bombs.minus(lanes.splat(1).only(bomb));
        self.weapon = N::select(bomb, fixed_weapon(lanes, Move::Bomb), rolled.only(sword));
        self.weapon = N::select(boomerang, fixed_weapon(lanes, Move::Boomerang), self.weapon);
        // A deliberate quirk of why's game. No later roll reads the stat, but players see it.
        if moves.sets_weapon() {
            user.weapon = self.weapon;
        }
    }

    /// Works out what the move will do to its target.
    #[inline(always)]
    pub fn attack(&mut self, moves: &mut impl Moves<N, MoveCounters = T>) {
        self.wounds = moves.plays_built_in(self.weapon, self.side) & self.strikes;
        let reach = self.weapon.plus(self.user.strength);
        self.damage = moves
            .roll(Slot::first(self.side, Purpose::Damage), reach, self.wounds)
            .only(self.wounds);
        moves.attack_own(self);
    }

    /// Rolls the victim's magick. Returns the roll where it is magick, and 0 elsewhere.
    #[inline(always)]
    pub fn power_up(
        &self,
        victim: &mut Vitals<N, T>,
        moves: &mut impl Moves<N, MoveCounters = T>,
    ) -> N {
        if !moves.has_magick() {
            return victim.life.splat(0);
        }
        let power = moves.roll(
            Slot::first(self.side, Purpose::Magick).on(self.occasion),
            victim.charisma,
            self.wounds,
        );
        let power = power.only(powers_up(power) & self.wounds);
        victim.life = heal(victim.life, magick_gain(power), victim.max_life);
        power
    }

    /// Returns the life that the victim loses.
    #[inline(always)]
    pub fn wound(&self, victim: &mut Vitals<N, T>) -> N {
        let loss = past_guard(self.damage, victim.guard);
        victim.life = victim.life.minus(loss);
        loss
    }

    /// Applies what a hit leaves behind, however little of it got through.
    #[inline(always)]
    pub fn afflict(&self, target: &mut Vitals<N, T>) {
        target.poison = poisoned(target.poison, self.poison);
        target.stun = stunned(target.stun, self.stun);
        target.counters = self.counters;
    }

    /// What triggers read of the blow. `victim` is as the blow has left it.
    #[inline(always)]
    pub fn amounts(&self, victim: &Vitals<N, T>) -> BlowAmounts<N> {
        blow_amounts(self.damage, victim.guard)
    }

    /// Goes on to the move's next blow, and returns where there is one: where both still live.
    #[inline(always)]
    pub fn next_blow(
        &mut self,
        user: &Vitals<N, T>,
        target: &Vitals<N, T>,
        moves: &impl Moves<N, MoveCounters = T>,
    ) -> N::Mask {
        let zero = user.life.splat(0);
        let both_live = zero.below(user.life) & zero.below(target.life);
        self.blow += 1;
        self.occasion = Occasion::of_blow(self.blow);
        self.strikes = self.strikes & moves.has_later_blow(zero, self.side, self.blow) & both_live;
        self.wounds = zero.everywhere(false);
        self.misses = zero.everywhere(false);
        self.damage = zero;
        self.poison = zero;
        self.stun = zero;
        self.counters = target.counters;
        self.strikes
    }
}

/// Poison adds up.
#[inline(always)]
pub(crate) fn poisoned<N: Number>(had: N, more: N) -> N {
    had.plus(more).minimum(had.splat(MAX_CONDITION))
}

/// Of two stuns, the longer stands.
#[inline(always)]
pub(crate) fn stunned<N: Number>(had: N, more: N) -> N {
    had.maximum(more)
}

/// Guard drops, and stun wears off, whether or not the creature goes on to act.
#[inline(always)]
pub(crate) fn begin_action<N: Number, T>(user: &mut Vitals<N, T>) {
    user.guard = user.guard.splat(0);
    user.stun = one_less(user.stun);
}

/// Poison takes life past any guard, and fades.
#[inline(always)]
pub(crate) fn bite<N: Number, T>(victim: &mut Vitals<N, T>) {
    victim.life = victim.life.minus(victim.poison);
    victim.poison = one_less(victim.poison);
}

#[inline(always)]
pub(super) fn one_less<N: Number>(count: N) -> N {
    count.minus(count.splat(1)).maximum(count.splat(0))
}

#[inline(always)]
fn fixed_weapon<N: Number>(lanes: N, choice: Move) -> N {
    lanes.splat(choice.weapon().expect("only the sword's is rolled"))
}

/// The last digit of a living foe's life.
#[inline(always)]
pub(crate) fn last_digit<N: Number>(life: N) -> N {
    let tens = life
        .mul_high(life.splat(0xCCCC_CCCD_u32.cast_signed()))
        .shift_right(3);
    life.minus(tens.shift_left(3).plus(tens.plus(tens)))
}

/// The bound of the roll that sets the sword's weapon.
#[inline(always)]
pub(crate) fn sword_sides<N: Number>(digit: N) -> N {
    digit.mul_small(digit).plus(digit.splat(4))
}

/// Life after a gain, which must be small enough to add.
#[inline(always)]
pub(crate) fn heal<N: Number>(life: N, gain: N, max_life: N) -> N {
    life.plus(gain).minimum(max_life)
}

/// Whether a charisma roll is magick.
#[inline(always)]
pub(crate) fn powers_up<N: Number>(power: N) -> N::Mask {
    // Vectors can't divide. Times the inverse of 9, the multiples of 9 are the smallest words.
    const INVERSE: i32 = 0x38E3_8E39;
    const OFFSET: i32 = (MAGICK_MODULUS - MAGICK_REMAINDER)
        .wrapping_mul(INVERSE)
        .wrapping_add(i32::MIN);
    const BOUND: i32 = i32::MIN + (u32::MAX / MAGICK_MODULUS as u32) as i32 + 1;
    power
        .mul_low(power.splat(INVERSE))
        .plus(power.splat(OFFSET))
        .below(power.splat(BOUND))
}

/// The life that a magick roll gives.
#[inline(always)]
pub(crate) fn magick_gain<N: Number>(power: N) -> N {
    power.shift_right(2)
}

#[inline(always)]
pub(crate) fn blow_amounts<N: Number>(damage: N, guard: N) -> BlowAmounts<N> {
    BlowAmounts {
        dealt: past_guard(damage, guard),
        blocked: damage.minimum(guard),
    }
}

/// The life that a hit takes.
#[inline(always)]
pub(crate) fn past_guard<N: Number>(damage: N, guard: N) -> N {
    damage.maximum(guard).minus(guard)
}

#[inline(always)]
pub(crate) fn is_dead<N: Number>(life: N) -> N::Mask {
    life.below(life.splat(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::LIFE_CAP;

    #[test]
    fn the_multiplications_divide_exactly() {
        for n in (0..=1_000_000).chain(LIFE_CAP - 100_000..=LIFE_CAP) {
            assert_eq!(last_digit(n), n % 10);
            assert_eq!(powers_up(n), n % 9 == 7);
        }
    }
}
