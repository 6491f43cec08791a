//! The steps of a turn, for one fight or for a vector of them.

use super::dice::{Stream, roll};
use super::lanes::Lanes;
use super::{LIFE_CAP, Move};

/// A charisma roll powers up when it leaves [`MAGICK_REMAINDER`] after division by this.
pub(crate) const MAGICK_MODULUS: i32 = 9;
pub(crate) const MAGICK_REMAINDER: i32 = 7;

/// The last digit of a living foe's life.
#[inline(always)]
pub(crate) fn last_digit<L: Lanes>(life: L) -> L {
    let tens = life.mul_high(life.splat(0xCCCC_CCCD_u32.cast_signed())).shift_right(3);
    life.minus(tens.shift_left(3).plus(tens.plus(tens)))
}

/// The bound of the roll that sets the sword's weapon.
#[inline(always)]
pub(crate) fn sword_sides<L: Lanes>(digit: L) -> L {
    digit.mul_small(digit).plus(digit.splat(4))
}

/// Life after a gain of at most one roll.
#[inline(always)]
pub(crate) fn heal<L: Lanes>(life: L, gain: L) -> L {
    life.plus(gain).least(life.splat(LIFE_CAP))
}

/// Whether a charisma roll is magick.
#[inline(always)]
pub(crate) fn powers_up<L: Lanes>(power: L) -> L::Mask {
    // Vectors can't divide. Times the inverse of 9, the multiples of 9 are the smallest words.
    const INVERSE: i32 = 0x38E3_8E39;
    const OFFSET: i32 = (MAGICK_MODULUS - MAGICK_REMAINDER).wrapping_mul(INVERSE).wrapping_add(i32::MIN);
    const BOUND: i32 = i32::MIN + (u32::MAX / MAGICK_MODULUS as u32) as i32 + 1;
    power.mul_low(power.splat(INVERSE)).plus(power.splat(OFFSET)).below(power.splat(BOUND))
}

/// The life that a magick roll gives.
#[inline(always)]
pub(crate) fn magick_gain<L: Lanes>(power: L) -> L {
    power.shift_right(2)
}

#[inline(always)]
pub(crate) fn wound<L: Lanes>(life: L, damage: L) -> L {
    life.minus(damage)
}

#[inline(always)]
pub(crate) fn is_dead<L: Lanes>(life: L) -> L::Mask {
    life.below(life.splat(1))
}

/// Rolls damage below `reach`, then the victim's magick, and returns the victim's life.
#[inline(always)]
pub(crate) fn strike<L: Lanes>(reach: L, life: L, charisma: L, dice: &mut Stream<L>) -> L {
    let damage = dice.roll(reach);
    let power = dice.roll(charisma);
    wound(heal(life, magick_gain(power).only(powers_up(power))), damage)
}

/// What the hero's move reads and changes.
#[derive(Clone, Copy)]
pub(crate) struct Hero<L> {
    pub life: L,
    pub charisma: L,
    pub bombs: L,
}

/// Makes the move whose [`Move::code`] is `choice`, and returns the weapon that it sets.
/// The hero is alive, and has a bomb if it throws one.
#[inline(always)]
pub(crate) fn arm<L: Lanes>(choice: L, hero: &mut Hero<L>, foe_digit: L, dice: &mut Stream<L>) -> L {
    let sword = choice.equals(choice.splat(Move::Sword.code()));
    let lettuce = choice.equals(choice.splat(Move::Lettuce.code()));
    let bomb = choice.equals(choice.splat(Move::Bomb.code()));
    let rolled = dice.roll(L::select(sword, sword_sides(foe_digit), hero.charisma));
    hero.life = heal(hero.life, rolled.only(lettuce));
    hero.bombs = hero.bombs.minus(choice.splat(1).only(bomb));
    L::select(sword, rolled, choice)
}

/// [`arm`] where every lane makes the same move, which spares the work of the other three.
#[inline(always)]
pub(crate) fn arm_alike<L: Lanes>(choice: Move, hero: &mut Hero<L>, foe_life: L, dice: &mut Stream<L>) -> L {
    let word = dice.word();
    match choice {
        Move::Boomerang => {}
        Move::Sword => return roll(word, sword_sides(last_digit(foe_life))),
        Move::Lettuce => hero.life = heal(hero.life, roll(word, hero.charisma)),
        Move::Bomb => hero.bombs = hero.bombs.minus(word.splat(1)),
    }
    word.splat(choice.code())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_multiplications_divide_exactly() {
        for n in (0..=1_000_000).chain(LIFE_CAP - 100_000..=LIFE_CAP) {
            assert_eq!(last_digit(n), n % 10);
            assert_eq!(powers_up(n), n % 9 == 7);
        }
    }
}
