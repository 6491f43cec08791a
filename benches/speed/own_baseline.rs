//! Hard-coded loops, as in [`crate::baseline`], for two scenarios with rules of their own.

use crate::baseline::Rng;

#[inline(always)]
fn dice(rng: &mut Rng, count: i32, sides: i32) -> i32 {
    (0..count).map(|_| rng.roll(sides) + 1).sum()
}

pub const CRYPT: &str = "potion if life < 50%; smite if foe == Wight; attack";

#[inline(always)]
pub fn crypt(rng: &mut Rng) -> (u64, bool) {
    /// Life, armour, and the count and the sides of its dice.
    const FOES: [(i32, i32, i32, i32); 4] = [
        (13, 13, 1, 6),
        (13, 13, 1, 6),
        (22, 12, 2, 4),
        (45, 14, 2, 6),
    ];
    let (mut life, mut armour, mut potions, mut smites) = (38, 15, 2, 2);
    let (mut index, mut turns) = (0, 0);
    let (mut foe_life, mut foe_armour, mut count, mut sides) = FOES[0];
    loop {
        turns += 1;
        if life < 19 && potions > 0 {
            potions -= 1;
            life = (life + dice(rng, 4, 4) + 4).min(38);
        } else if index == 3 && smites > 0 {
            smites -= 1;
            if dice(rng, 1, 20).max(dice(rng, 1, 20)) + 5 >= foe_armour {
                foe_life -= dice(rng, 4, 8) + 3;
            }
        } else {
            match dice(rng, 1, 20) {
                20 => foe_life -= dice(rng, 2, 8) + 6,
                check if check + 5 >= foe_armour => foe_life -= dice(rng, 1, 8) + 3,
                _ => {}
            }
        }
        if foe_life <= 0 {
            armour += if index == 2 { 2 } else { 0 };
            index += 1;
            let Some(&next) = FOES.get(index) else {
                return (turns, true);
            };
            (foe_life, foe_armour, count, sides) = next;
        }
        match dice(rng, 1, 20) {
            20 => life -= dice(rng, 2 * count, sides) + 4,
            check if check + 4 >= armour => life -= dice(rng, count, sides) + 2,
            _ => {}
        }
        if life <= 0 {
            return (turns, false);
        }
    }
}

pub const MARSH: &str = "bash if intent == club; brace if intent == club; dart if foe == Troll and foe_poison == 0; slash";

#[inline(always)]
pub fn marsh(rng: &mut Rng) -> (u64, bool) {
    let (mut life, mut poison, mut is_stunned, mut has_dart, mut has_bash) =
        (24, 0, false, true, true);
    let (mut is_troll, mut place, mut foe_life, mut foe_guard, mut foe_poison) =
        (false, 0, 14, 0, 0);
    let mut turns = 0;
    loop {
        turns += 1;
        let (mut guard, mut is_foe_stunned) = (0, false);
        // Only the Viper guards, and only a slash is played on it.
        if std::mem::take(&mut is_stunned) {
        } else if is_troll && place == 1 && has_bash {
            has_bash = false;
            is_foe_stunned = rng.roll(4) > 0;
            foe_life -= if is_foe_stunned { dice(rng, 1, 3) } else { 0 };
        } else if is_troll && place == 1 {
            (guard, foe_life) = (9, foe_life - 1);
        } else if is_troll && foe_poison == 0 && has_dart {
            (has_dart, foe_poison, foe_life) = (false, 4, foe_life - 1);
        } else {
            foe_life -= (dice(rng, 2, 4) - foe_guard).max(0);
        }
        if foe_life <= 0 {
            if is_troll {
                return (turns, true);
            }
            (is_troll, place, foe_life, life) = (true, 0, 30, (life + 6).min(24));
        }
        foe_guard = 0;
        match (is_troll, place) {
            _ if is_foe_stunned => {}
            (false, 0) => (life, poison) = (life - dice(rng, 1, 3), poison + 2 * rng.roll(2)),
            (false, _) => foe_guard = 4,
            (true, 0) => foe_life = (foe_life + 2).min(30),
            (true, 1) => {
                (life, is_stunned) = (
                    life - (dice(rng, 3, 4) + 3 - guard).max(0),
                    rng.roll(3) == 0,
                )
            }
            (true, _) => life -= dice(rng, 2, 4),
        }
        place = if place == 1 + i32::from(is_troll) {
            0
        } else {
            place + 1
        };
        if life <= 0 {
            return (turns, false);
        }
        (foe_life, foe_poison) = (foe_life - foe_poison, (foe_poison - 1).max(0));
        (life, poison) = (life - poison, (poison - 1).max(0));
        if foe_life <= 0 || life <= 0 {
            return (turns, foe_life <= 0);
        }
    }
}
