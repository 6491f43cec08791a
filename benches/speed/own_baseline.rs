//! Hard-coded loops, as in [`crate::baseline`], for three scenarios with rules of their own.
//!
//! Each is one function with its state in locals, since that is what keeps it in registers.

use crate::baseline::{FightEnd, Rng};

#[inline(always)]
fn dice(rng: &mut Rng, count: i32, sides: i32) -> i32 {
    (0..count).map(|_| rng.roll(sides) + 1).sum()
}

pub const CRYPT: &str = "potion if life < 50%; smite if foe == Wight; attack";

#[derive(Clone, Copy)]
struct Undead {
    life: i32,
    armour: i32,
    dice_count: i32,
    dice_sides: i32,
}

const fn undead(life: i32, armour: i32, dice_count: i32, dice_sides: i32) -> Undead {
    Undead {
        life,
        armour,
        dice_count,
        dice_sides,
    }
}

#[inline(always)]
pub fn crypt(rng: &mut Rng) -> FightEnd {
    const FOES: [Undead; 4] = [
        undead(13, 13, 1, 6),
        undead(13, 13, 1, 6),
        undead(22, 12, 2, 4),
        undead(45, 14, 2, 6),
    ];
    const SHIELD_BEARER: usize = 2;
    const WIGHT: usize = 3;
    const MAX_LIFE: i32 = 38;

    let mut life = MAX_LIFE;
    let mut armour = 15;
    let mut potions = 2;
    let mut smites = 2;
    let mut index = 0;
    let mut foe = FOES[0];
    let mut turns = 0;
    loop {
        turns += 1;
        if life < MAX_LIFE / 2 && potions > 0 {
            potions -= 1;
            life = (life + dice(rng, 4, 4) + 4).min(MAX_LIFE);
        } else if index == WIGHT && smites > 0 {
            smites -= 1;
            if dice(rng, 1, 20).max(dice(rng, 1, 20)) + 5 >= foe.armour {
                foe.life -= dice(rng, 4, 8) + 3;
            }
        } else {
            match dice(rng, 1, 20) {
                20 => foe.life -= dice(rng, 2, 8) + 6,
                check if check + 5 >= foe.armour => foe.life -= dice(rng, 1, 8) + 3,
                _ => {}
            }
        }

        if foe.life <= 0 {
            armour += if index == SHIELD_BEARER { 2 } else { 0 };
            index += 1;
            let Some(&next) = FOES.get(index) else {
                return FightEnd::new(turns, true);
            };
            foe = next;
        }

        match dice(rng, 1, 20) {
            20 => life -= dice(rng, 2 * foe.dice_count, foe.dice_sides) + 4,
            check if check + 4 >= armour => life -= dice(rng, foe.dice_count, foe.dice_sides) + 2,
            _ => {}
        }
        if life <= 0 {
            return FightEnd::new(turns, false);
        }
    }
}

pub const MARSH: &str = "bash if intent == club; brace if intent == club; dart if foe == Troll and foe_poison == 0; slash";

#[inline(always)]
pub fn marsh(rng: &mut Rng) -> FightEnd {
    const MAX_LIFE: i32 = 24;
    const VIPER_LIFE: i32 = 14;
    const TROLL_LIFE: i32 = 30;
    /// The club's place in the Troll's pattern.
    const CLUB: i32 = 1;

    let mut life = MAX_LIFE;
    let mut poison = 0;
    let mut is_stunned = false;
    let mut has_dart = true;
    let mut has_bash = true;

    let mut is_troll = false;
    let mut place = 0;
    let mut foe_life = VIPER_LIFE;
    let mut foe_guard = 0;
    let mut foe_poison = 0;

    let mut turns = 0;
    loop {
        turns += 1;
        let mut guard = 0;
        let mut is_foe_stunned = false;
        if is_stunned {
            is_stunned = false;
        } else if is_troll && place == CLUB && has_bash {
            has_bash = false;
            is_foe_stunned = rng.roll(4) > 0;
            foe_life -= if is_foe_stunned { dice(rng, 1, 3) } else { 0 };
        } else if is_troll && place == CLUB {
            guard = 9;
            foe_life -= 1;
        } else if is_troll && foe_poison == 0 && has_dart {
            has_dart = false;
            foe_poison = 4;
            foe_life -= 1;
        } else {
            // Only the Viper guards, and only a slash is played on it.
            foe_life -= (dice(rng, 2, 4) - foe_guard).max(0);
        }

        if foe_life <= 0 {
            if is_troll {
                return FightEnd::new(turns, true);
            }
            is_troll = true;
            place = 0;
            foe_life = TROLL_LIFE;
            life = (life + 6).min(MAX_LIFE);
        }

        foe_guard = 0;
        match (is_troll, place) {
            _ if is_foe_stunned => {}
            (false, 0) => {
                life -= dice(rng, 1, 3);
                poison += 2 * rng.roll(2);
            }
            (false, _) => foe_guard = 4,
            (true, 0) => foe_life = (foe_life + 2).min(TROLL_LIFE),
            (true, CLUB) => {
                life -= (dice(rng, 3, 4) + 3 - guard).max(0);
                is_stunned = rng.roll(3) == 0;
            }
            (true, _) => life -= dice(rng, 2, 4),
        }
        let last_place = 1 + i32::from(is_troll);
        place = if place == last_place { 0 } else { place + 1 };
        if life <= 0 {
            return FightEnd::new(turns, false);
        }

        foe_life -= foe_poison;
        foe_poison = (foe_poison - 1).max(0);
        life -= poison;
        poison = (poison - 1).max(0);
        if foe_life <= 0 || life <= 0 {
            return FightEnd::new(turns, foe_life <= 0);
        }
    }
}

pub const BRIAR: &str = "fold if intent == lash; bite";

#[inline(always)]
pub fn briar(rng: &mut Rng) -> FightEnd {
    const MAX_LIFE: i32 = 13;
    const PUFFBALL_LIFE: i32 = 8;
    const BRIAR_LIFE: i32 = 15;
    /// The sway's place in the Briar's pattern. The others are lashes.
    const SWAY: i32 = 2;

    let mut life = MAX_LIFE;
    let mut poison = 0;
    let mut is_fold_cooling = false;

    let mut is_briar = false;
    let mut place = 0;
    let mut foe_life = PUFFBALL_LIFE;
    let mut foe_guard = 0;

    let mut turns = 0;
    loop {
        turns += 1;
        let folds = is_briar && place != SWAY && !is_fold_cooling;
        is_fold_cooling = folds;
        if !folds {
            let dealt = dice(rng, 1, 6) - foe_guard;
            foe_life -= dealt;
            life = (life + dealt / 2).min(MAX_LIFE);
            if is_briar {
                life -= 2 * rng.roll(2);
            } else if foe_life <= 0 {
                life -= dice(rng, 1, 4);
            }

            if life <= 0 || (is_briar && foe_life <= 0) {
                return FightEnd::new(turns, life > 0);
            }
            if foe_life <= 0 {
                is_briar = true;
                foe_life = BRIAR_LIFE;
            }
        }

        foe_guard = 0;
        if !is_briar {
            life -= dice(rng, 1, 3);
            poison += rng.roll(2);
        } else if place == SWAY {
            foe_guard = 1;
            place = 0;
        } else {
            let damage = dice(rng, 1, 4) + 1;
            let blocked = if folds { damage.min(4) } else { 0 };
            life -= damage - blocked;
            foe_life -= blocked;
            place += 1;
        }
        if life <= 0 || foe_life <= 0 {
            return FightEnd::new(turns, life > 0);
        }

        life -= poison;
        poison = (poison - 1).max(0);
        if life <= 0 {
            return FightEnd::new(turns, false);
        }
        foe_life += i32::from(is_briar && 2 * foe_life < BRIAR_LIFE);
    }
}
