//! What a careful programmer would write for one fight alone: a scalar loop with every stat and the
//! strategy compiled in, a fast generator that runs on from fight to fight, and no roll wasted.

/// xoshiro256++, with a roll by one multiplication.
pub struct Rng([u64; 4]);

impl Rng {
    pub fn new() -> Self {
        Self([
            0x9E37_79B9_7F4A_7C15,
            0xBF58_476D_1CE4_E5B9,
            0x94D0_49BB_1331_11EB,
            0x2545_F491_4F6C_DD1D,
        ])
    }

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

    #[inline(always)]
    fn hit(&mut self, reach: i32, life: i32, charisma: i32) -> i32 {
        let damage = self.roll(reach);
        let power = self.roll(charisma) as u32;
        life + if power % 9 == 7 {
            (power / 4) as i32
        } else {
            0
        } - damage
    }
}

enum Move {
    Boomerang,
    Sword,
    Lettuce,
    Bomb,
}

/// Life, charisma, strength + weapon, and the loot's life, strength, charisma and bombs.
type Foe = (i32, i32, i32, [i32; 4]);

/// Plays one fight, and returns its turns and whether it was won.
#[inline(always)]
fn fight(
    rng: &mut Rng,
    hero: [i32; 4],
    foes: &[Foe],
    choose: impl Fn(usize, i32, i32, i32) -> Move,
) -> (u64, bool) {
    let [mut life, mut strength, mut charisma, mut bombs] = hero;
    let (mut index, mut turns) = (0, 0);
    let (mut foe_life, mut foe_charisma, mut foe_reach, _) = foes[0];
    loop {
        turns += 1;
        let weapon = match choose(index, life, bombs, foe_life) {
            Move::Boomerang => 13,
            Move::Sword => rng.roll(4 + digit(foe_life) * digit(foe_life)),
            Move::Lettuce => {
                life += rng.roll(charisma);
                0
            }
            Move::Bomb => {
                bombs -= 1;
                86
            }
        };
        foe_life = rng.hit(weapon + strength, foe_life, foe_charisma);
        if foe_life <= 0 {
            let loot = foes[index].3;
            (life, strength, charisma, bombs) = (
                life + loot[0],
                strength + loot[1],
                charisma + loot[2],
                bombs + loot[3],
            );
            index += 1;
            let Some(&next) = foes.get(index) else {
                return (turns, true);
            };
            (foe_life, foe_charisma, foe_reach, _) = next;
        }
        life = rng.hit(foe_reach, life, charisma);
        if life <= 0 {
            return (turns, false);
        }
    }
}

#[inline(always)]
fn digit(life: i32) -> i32 {
    (life as u32 % 10) as i32
}

const RABBIT: [i32; 4] = [10, 2, 44, 3];
const NONE: [i32; 4] = [0; 4];

#[inline(always)]
pub fn farmer_on_classic(rng: &mut Rng) -> (u64, bool) {
    const FOES: [Foe; 6] = [
        (46, 91, 37, NONE),
        (540, 144, 56, NONE),
        (320, 144, 56, NONE),
        (655, 19, 301, NONE),
        (901, 422, 665, NONE),
        (1340, 1020, 1390, NONE),
    ];
    fight(rng, RABBIT, &FOES, |index, life, bombs, foe_life| {
        match () {
            () if index == 0 && life < 500_000 => Move::Lettuce,
            () if digit(foe_life) >= 5 => Move::Sword,
            () if index == 5 && bombs > 0 => Move::Bomb,
            () => Move::Boomerang,
        }
    })
}

#[inline(always)]
pub fn bomb_on_scuba(rng: &mut Rng) -> (u64, bool) {
    fight(rng, RABBIT, &[(46, 91, 37, NONE)], |_, _, bombs, _| {
        if bombs > 0 {
            Move::Bomb
        } else {
            Move::Boomerang
        }
    })
}

pub const FIVE_RULES: &str = "lettuce if life < 45; bomb if foe == Chief and foe_life > 30; sword if foe_digit >= 5; bomb if foe_life > 80; boomerang";

#[inline(always)]
pub fn five_rules_on_caravan(rng: &mut Rng) -> (u64, bool) {
    const FOES: [Foe; 6] = [
        (30, 20, 12, [20, 0, 0, 0]),
        (55, 30, 18, [20, 0, 0, 1]),
        (70, 25, 24, [0, 4, 0, 0]),
        (45, 60, 28, [0, 0, 10, 0]),
        (90, 35, 40, [0, 0, 0, 1]),
        (150, 80, 55, NONE),
    ];
    fight(
        rng,
        [90, 3, 40, 2],
        &FOES,
        |index, life, bombs, foe_life| match () {
            () if life < 45 => Move::Lettuce,
            () if index == 5 && foe_life > 30 && bombs > 0 => Move::Bomb,
            () if digit(foe_life) >= 5 => Move::Sword,
            () if foe_life > 80 && bombs > 0 => Move::Bomb,
            () => Move::Boomerang,
        },
    )
}

/// The turns and the wins of so many fights.
#[inline(always)]
pub fn play(runs: u64, fight: impl Fn(&mut Rng) -> (u64, bool)) -> (u64, u64) {
    let mut rng = std::hint::black_box(Rng::new());
    (0..runs).fold((0, 0), |(turns, wins), _| {
        let (length, won) = fight(&mut rng);
        (turns + length, wins + u64::from(won))
    })
}
