//! What a careful programmer would write for one fight alone: a scalar loop with every stat and the
//! strategy compiled in, a fast generator that runs on from fight to fight, and no roll wasted.

/// xoshiro256++, with a roll by one multiplication.
pub struct Rng([u64; 4]);

impl Rng {
    fn new() -> Self {
        Self([
            0x9E37_79B9_7F4A_7C15,
            0xBF58_476D_1CE4_E5B9,
            0x94D0_49BB_1331_11EB,
            0x2545_F491_4F6C_DD1D,
        ])
    }

    /// From 0 to `sides - 1`.
    #[inline(always)]
    pub fn roll(&mut self, sides: i32) -> i32 {
        let [a, b, c, d] = self.0;
        self.0 = [
            a ^ d ^ b,
            b ^ c ^ a,
            c ^ a ^ (b << 17),
            (d ^ b).rotate_left(45),
        ];
        let word = a.wrapping_add(d).rotate_left(23).wrapping_add(a) >> 32;
        ((word * u64::from(sides as u32)) >> 32) as i32
    }
}

/// How one fight went.
pub struct FightEnd {
    pub turns: u64,
    pub is_won: bool,
}

impl FightEnd {
    #[inline(always)]
    pub fn new(turns: u64, is_won: bool) -> Self {
        Self { turns, is_won }
    }
}

#[derive(Default)]
pub struct Totals {
    pub turns: u64,
    pub wins: u64,
}

#[inline(always)]
pub fn play(runs: u64, fight: impl Fn(&mut Rng) -> FightEnd) -> Totals {
    let mut rng = std::hint::black_box(Rng::new());
    let mut totals = Totals::default();
    for _ in 0..runs {
        let end = fight(&mut rng);
        totals.turns += end.turns;
        totals.wins += u64::from(end.is_won);
    }
    totals
}

enum Move {
    Boomerang,
    Sword,
    Lettuce,
    Bomb,
}

/// The hero's stats, or what loot adds to them.
#[derive(Clone, Copy)]
struct HeroStats {
    life: i32,
    strength: i32,
    charisma: i32,
    bombs: i32,
}

const fn stats(life: i32, strength: i32, charisma: i32, bombs: i32) -> HeroStats {
    HeroStats {
        life,
        strength,
        charisma,
        bombs,
    }
}

#[derive(Clone, Copy)]
struct Foe {
    life: i32,
    charisma: i32,
    /// Its strength and weapon together.
    reach: i32,
    loot: HeroStats,
}

const fn foe(life: i32, charisma: i32, reach: i32, loot: HeroStats) -> Foe {
    Foe {
        life,
        charisma,
        reach,
        loot,
    }
}

/// `choose` is given the foe's index, the hero, and the foe's life.
#[inline(always)]
fn fight(
    rng: &mut Rng,
    mut hero: HeroStats,
    foes: &[Foe],
    choose: impl Fn(usize, HeroStats, i32) -> Move,
) -> FightEnd {
    let mut index = 0;
    let mut foe = foes[0];
    let mut turns = 0;
    loop {
        turns += 1;
        let weapon = match choose(index, hero, foe.life) {
            Move::Boomerang => 13,
            Move::Sword => rng.roll(4 + last_digit(foe.life) * last_digit(foe.life)),
            Move::Lettuce => {
                hero.life += rng.roll(hero.charisma);
                0
            }
            Move::Bomb => {
                hero.bombs -= 1;
                86
            }
        };

        foe.life = life_after_hit(rng, weapon + hero.strength, foe.life, foe.charisma);
        if foe.life <= 0 {
            let loot = foes[index].loot;
            hero.life += loot.life;
            hero.strength += loot.strength;
            hero.charisma += loot.charisma;
            hero.bombs += loot.bombs;
            index += 1;
            let Some(&next) = foes.get(index) else {
                return FightEnd::new(turns, true);
            };
            foe = next;
        }

        hero.life = life_after_hit(rng, foe.reach, hero.life, hero.charisma);
        if hero.life <= 0 {
            return FightEnd::new(turns, false);
        }
    }
}

#[inline(always)]
fn life_after_hit(rng: &mut Rng, reach: i32, life: i32, charisma: i32) -> i32 {
    let damage = rng.roll(reach);
    let power = rng.roll(charisma) as u32;
    let magick = if power % 9 == 7 { power / 4 } else { 0 };
    life + magick as i32 - damage
}

#[inline(always)]
fn last_digit(life: i32) -> i32 {
    (life as u32 % 10) as i32
}

const RABBIT: HeroStats = stats(10, 2, 44, 3);
const NO_LOOT: HeroStats = stats(0, 0, 0, 0);

#[inline(always)]
pub fn farmer_on_classic(rng: &mut Rng) -> FightEnd {
    const FOES: [Foe; 6] = [
        foe(46, 91, 37, NO_LOOT),
        foe(540, 144, 56, NO_LOOT),
        foe(320, 144, 56, NO_LOOT),
        foe(655, 19, 301, NO_LOOT),
        foe(901, 422, 665, NO_LOOT),
        foe(1340, 1020, 1390, NO_LOOT),
    ];
    fight(rng, RABBIT, &FOES, |index, hero, foe_life| {
        if index == 0 && hero.life < 500_000 {
            Move::Lettuce
        } else if last_digit(foe_life) >= 5 {
            Move::Sword
        } else if index == 5 && hero.bombs > 0 {
            Move::Bomb
        } else {
            Move::Boomerang
        }
    })
}

#[inline(always)]
pub fn bomb_on_scuba(rng: &mut Rng) -> FightEnd {
    const FOES: [Foe; 1] = [foe(46, 91, 37, NO_LOOT)];
    fight(rng, RABBIT, &FOES, |_, hero, _| {
        if hero.bombs > 0 {
            Move::Bomb
        } else {
            Move::Boomerang
        }
    })
}

pub const FIVE_RULES: &str = "lettuce if life < 45; bomb if foe == Chief and foe_life > 30; sword if foe_digit >= 5; bomb if foe_life > 80; boomerang";

#[inline(always)]
pub fn five_rules_on_caravan(rng: &mut Rng) -> FightEnd {
    const HERO: HeroStats = stats(90, 3, 40, 2);
    const FOES: [Foe; 6] = [
        foe(30, 20, 12, stats(20, 0, 0, 0)),
        foe(55, 30, 18, stats(20, 0, 0, 1)),
        foe(70, 25, 24, stats(0, 4, 0, 0)),
        foe(45, 60, 28, stats(0, 0, 10, 0)),
        foe(90, 35, 40, stats(0, 0, 0, 1)),
        foe(150, 80, 55, NO_LOOT),
    ];
    fight(rng, HERO, &FOES, |index, hero, foe_life| {
        if hero.life < 45 {
            Move::Lettuce
        } else if index == 5 && foe_life > 30 && hero.bombs > 0 {
            Move::Bomb
        } else if last_digit(foe_life) >= 5 {
            Move::Sword
        } else if foe_life > 80 && hero.bombs > 0 {
            Move::Bomb
        } else {
            Move::Boomerang
        }
    })
}
