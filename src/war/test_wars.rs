//! Random small wars, for the tests.

use proptest::test_runner::{Config, RngSeed};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::formation::Formation;
use super::plan::Plan;
use crate::rules::Side;
use crate::scenario::{Direction, Melee, Scenario};
use crate::warnings::Warnings;

pub(super) fn seeded(cases: u32) -> Config {
    Config {
        // `PROPTEST_CASES` asks for a longer search.
        cases: if std::env::var_os("PROPTEST_CASES").is_some() {
            Config::default().cases
        } else {
            cases
        },
        max_global_rejects: u32::MAX,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

/// Rules, and creatures of them that can fight on each side.
struct Sample {
    text: &'static str,
    heroes: &'static [&'static str],
    foes: &'static [&'static str],
    /// Whether it has the trait `ac`, for the ground to raise.
    has_armour: bool,
}

/// Every effect and every way in which a move can depend on where its two stand.
const RANGED_RULES: &str = r#"
hero = "Lancer"
array = ["Lancer"]
traits = { ac = 8, blow = "d4" }
counters = { mark = 3, rage = 4 }
items = { Shield = { ac = 1, life = 3 }, Oil = { strength = 1, charisma = 9, bombs = 1 } }

[moves]
lance = { check = "d20", hits = "check + 4 * flank >= target.ac", damage = "blow + flank + target.mark" }
bow = { range = 14, hits = "d12 + ac > target.ac", damage = "if(distance > 6, d2, d4)" }
sling = { range = 4, damage = "d3 + rage", set = { rage = "rage + 1" }, inflict = { mark = "d3" } }
fire = { range = 9, blast = 2, hits = "d3 > 1", damage = "d4 + distance / 4", poison = 1, uses = 2 }
quake = { blast = 4, stun = "d8 == 1", inflict = { mark = 0 } }
dart = { range = 30, poison = "d2", uses = 3 }
mend = { heal = "d6 + target.mark", guard = 2, uses = 2 }
duck = { guard = "d3 + flank" }

[creatures]
Lancer = { life = 30, charisma = 20, blow = "d6", moves = ["lance", "mend"], cargo = ["Shield"] }
Archer = { life = 14, charisma = 9, moves = ["bow"] }
Ranger = { life = 20, charisma = 5, max_life = 24, moves = ["duck", "lance", "sling", "bow"], cargo = ["Oil"] }
Mage = { life = 18, charisma = 5, ac = 5, moves = ["fire", "quake", "duck"] }
Hunter = { life = 12, charisma = 5, moves = ["duck", "dart"] }
Drummer = { life = 25, charisma = 5, moves = ["duck"] }
Ogre = { life = 40, charisma = 5, strength = 4, weapon = 3, moves = ["retaliate", "retaliate", "dart"] }
Hare = { life = 40, strength = 2, charisma = 9, bombs = 1, moves = ["bomb", "sword", "sling"] }
"#;

/// Every kind of rule that reacts.
const REACTING_RULES: &str = r#"
hero = "Bat"
array = ["Briar"]
traits = { ac = 8 }
counters = { mark = 3, rage = 4 }
items = { Prickle = { triggers = ["riposte", "regrow"] }, Fang = { life = 2, triggers = ["leech"] } }

[moves]
bite = { hits = "d12 > target.ac / 2", damage = "d4! + rage", set = { rage = 0 } }
flurry = { hits = "d4 > 1", damage = "2d3kh + target.mark", times = 3, cooldown = 2, inflict = { mark = "d2" } }
fold = { guard = 3, heal = 2, quick = true, cooldown = 1 }
roar = { set = { rage = "rage + 2" }, heal = "(max_life - life) / 4", uses = 2, cooldown = 3 }
spit = { poison = "d2", stun = "d6 == 1" }
hail = { range = 7, blast = 1, damage = "d2", times = 2, cooldown = 1 }

[triggers]
leech = { on = "hit", heal = "dealt / 2" }
riposte = { on = "hurt", when = "blocked > 0", damage = "blocked + flank" }
burst = { on = "hurt", when = "life == 0", damage = "4d6", poison = 1 }
cling = { on = "hurt", when = "life == 0 and d3 == 1", heal = 4, guard = 1 }
fume = { on = "hurt", set = { rage = "rage + d2" }, hits = "d2 == 1", inflict = { mark = "d3 - 1" } }
regrow = { on = "turn", when = "life * 2 < max_life", heal = 1, set = { rage = "rage + 1" } }
smoulder = { on = "turn", when = "target.ac > 3 and d3 == 1", damage = "d3", stun = "d8 == 1" }

[creatures]
Bat = { life = 25, max_life = 30, charisma = 20, moves = ["bite", "fold", "flurry"], triggers = ["leech"] }
Puffball = { life = 8, charisma = 5, moves = ["spit", "bite"], triggers = ["burst", "smoulder"] }
Briar = { life = 25, max_life = 25, charisma = 9, moves = ["bite", "fold"], triggers = ["riposte", "cling", "fume", "regrow"] }
Ogre = { life = 30, max_life = 32, charisma = 5, moves = ["bite", "spit"], strategy = "roar if life < 50%; flurry if foe_life > 9 and chance < 40%" }
Cloud = { life = 14, charisma = 5, moves = ["bite", "hail"], triggers = ["fume"] }
Storm = { extends = "Ogre", strategy = "fold if distance == 3; hail if chance < 50%" }
"#;
const REACTING_HEROES: &[&str] = &[
    "hero = 'Bat'\nstrategy = 'fold if intent == flurry; flurry'",
    "hero = { creature = 'Bat', moves = ['bite', 'roar'], triggers = [] }",
    "hero = 'Puffball'",
    "hero = 'Briar'",
    "hero = 'Cloud'",
];
const REACTING_FOES: &[&str] = &[
    "'Puffball'",
    "'Briar'",
    "'Ogre'",
    "{ creature = 'Puffball', cargo = ['Prickle', 'Fang'] }",
    "'Cloud'",
    "'Storm'",
];

/// The last two can be fought only together.
const SAMPLES: [Sample; 7] = [
    Sample {
        text: include_str!("../../assets/scenarios/skirmish.toml"),
        heroes: &[
            "hero = 'Rabbit'",
            "hero = { creature = 'Volunteer', life = 90 }",
        ],
        foes: &[
            "{ creature = 'ScubaArgentine', life = 40 }",
            "{ creature = 'Fighter', life = 30, count = 2 }",
            "{ creature = 'IndustrialRaverMonkey', life = 20 }",
        ],
        has_armour: false,
    },
    Sample {
        text: include_str!("../../assets/scenarios/crypt.toml"),
        heroes: &["hero = 'Knight'", "hero = 'Ghoul'"],
        foes: &["'Skeleton'", "'Ghoul'", "'Wight'"],
        has_armour: true,
    },
    Sample {
        text: include_str!("../../assets/scenarios/marsh.toml"),
        heroes: &["hero = 'Ranger'", "hero = 'Viper'"],
        foes: &[
            "'Viper'",
            "'Troll'",
            "{ creature = 'Viper', life = 3, count = 3 }",
        ],
        has_armour: false,
    },
    Sample {
        text: RANGED_RULES,
        heroes: &["hero = 'Lancer'", "hero = 'Drummer'"],
        foes: &["'Lancer'", "'Drummer'"],
        has_armour: true,
    },
    Sample {
        text: REACTING_RULES,
        heroes: REACTING_HEROES.split_at(4).0,
        foes: REACTING_FOES.split_at(4).0,
        has_armour: true,
    },
    Sample {
        text: REACTING_RULES,
        heroes: REACTING_HEROES,
        foes: REACTING_FOES,
        has_armour: true,
    },
    Sample {
        text: RANGED_RULES,
        heroes: &[
            "hero = 'Lancer'",
            "hero = 'Archer'",
            "hero = 'Ranger'",
            "hero = 'Ranger'\nstrategy = 'duck if distance == 7; duck if intent == fire; lance; sling if foe_life > 50%'",
            "hero = 'Mage'\nstrategy = 'fire if distance > 2; quake'",
            "hero = 'Hunter'\nstrategy = 'dart if foe_poison == 0'",
            "hero = 'Drummer'",
            "hero = 'Hare'\nstrategy = 'bomb; sword'",
        ],
        foes: &[
            "'Lancer'",
            "'Archer'",
            "'Ranger'",
            "'Mage'",
            "'Hunter'",
            "'Drummer'",
            "'Ogre'",
        ],
        has_armour: true,
    },
];

/// Copies of a built-in scenario's creatures, with foes weak enough to die within a test's ticks.
pub(super) fn plan_of_copies(sample: usize, seed: u64) -> Plan {
    const CLASSIC_STRATEGIES: [&str; 2] =
        ["careful", "bomb if foe_life < 50% and foe_index > 1; sword"];

    let text = SAMPLES[sample]
        .text
        .replace("life = 1688", "life = 60")
        .replace("life = 360", "life = 40")
        .replace("life = 440", "life = 20");
    let scenario = Scenario::from_toml(&text).unwrap();
    let strategy = (sample == 0).then_some(CLASSIC_STRATEGIES[seed as usize / 2 % 2]);

    let plan = Plan::of_scenario(scenario.into(), strategy, seed, &Warnings::default());
    let mut plan = plan.unwrap();
    if seed.is_multiple_of(2) {
        plan.formation = Formation::Melee;
    }
    plan
}

/// Random ground, regiments and orders. `None` where the regiments don't fit, or can't get anywhere.
pub(super) fn plan_of_random_armies(melee: Melee, seed: u64) -> Option<Plan> {
    let text = RandomWar::new(melee, seed).text();
    let plan = Scenario::from_toml(&text).and_then(|scenario| Plan::of_regiments(scenario, seed));
    let is_bad_luck = |cause: &str| {
        ["open cell", "cut off", "wall", "water"]
            .iter()
            .any(|words| cause.contains(words))
    };
    match plan.and_then(|plan| plan.armies().map(|_| plan)) {
        Ok(plan) => Some(plan),
        Err(error) if is_bad_luck(error.cause()) => None,
        Err(error) => panic!("{error}\n{text}"),
    }
}

struct RandomWar {
    dice: Xoshiro256Plus,
    melee: Melee,
    sample: &'static Sample,
    size: [i32; 2],
    /// By [`Side`].
    regiments: [usize; 2],
}

impl RandomWar {
    fn new(melee: Melee, seed: u64) -> Self {
        // Square, wide and flat, or narrow and tall, to cross the edges of blocks and of chunks.
        const SHAPES: [[i32; 2]; 4] = [[20, 20], [36, 36], [110, 12], [10, 100]];

        let mut dice = Xoshiro256Plus::seed_from_u64(seed);
        let sample = match melee {
            Melee::Together if dice.random_bool(0.7) => {
                dice.random_range(SAMPLES.len() - 2..SAMPLES.len())
            }
            _ => dice.random_range(0..SAMPLES.len() - 2),
        };
        let shape = SHAPES[dice.random_range(0..SHAPES.len())];
        Self {
            melee,
            sample: &SAMPLES[sample],
            size: shape.map(|length| dice.random_range(length * 2 / 3..length)),
            regiments: Side::BOTH.map(|_| dice.random_range(1..4)),
            dice,
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.dice.random_range(0..choices.len())]
    }

    /// The text, one time in `times`.
    fn at_times(&mut self, times: u32, text: impl FnOnce(&mut Self) -> String) -> String {
        if self.dice.random_ratio(1, times) {
            text(self)
        } else {
            String::new()
        }
    }

    fn text(mut self) -> String {
        let mut text = format!(
            "{}\n[war]\nsize = {:?}\nmingle = true\nmelee = '{}'\n",
            self.sample.text,
            self.size,
            self.melee.name()
        );
        text += &self.terrain();
        text += &self.at_times(6, |war| {
            format!(
                "limit = {{ ticks = 50, winner = '{}' }}\n",
                war.pick(&Side::BOTH).army()
            )
        });
        text += &self.at_times(6, |war| {
            let side = war.pick(&Side::BOTH).army();
            format!(
                "goal = {{ side = '{side}', at = {:?}, count = 4 }}\n",
                war.rectangle()
            )
        });
        for side in Side::BOTH {
            for index in 0..self.regiments[side as usize] {
                text += &self.regiment(side, index);
            }
        }
        text
    }

    fn terrain(&mut self) -> String {
        const TILES: [char; 12] = ['.', '.', '.', '.', '.', '.', '.', '=', '^', '%', '#', '~'];

        let [columns, rows] = self
            .size
            .map(|length| self.dice.random_range(1..length.min(16)));
        let mut tiles = String::new();
        for _ in 0..rows {
            tiles.extend((0..columns).map(|_| self.pick(&TILES)));
            tiles.push('\n');
        }
        let has_traits = self.sample.has_armour && self.dice.random_bool(0.5);
        let traits = if has_traits {
            ", traits = { ac = 3 }"
        } else {
            ""
        };
        format!(
            "terrain = '''\n{tiles}'''\ntiles.'^' = {{ slow = 2{traits} }}\ntiles.'%' = {{ slow = 3 }}\n"
        )
    }

    fn rectangle(&mut self) -> [i32; 4] {
        let [x, y] = self
            .size
            .map(|length| self.dice.random_range(0..length - 4));
        let width = self.dice.random_range(4..=self.size[0] - x);
        let height = self.dice.random_range(4..=self.size[1] - y);
        [x, y, width, height]
    }

    fn regiment(&mut self, side: Side, index: usize) -> String {
        let at = self.rectangle();
        let count = self.dice.random_range(4..=(at[2] * at[3] / 3).min(70));
        let mut text = format!(
            "[[war.{0}]]\nname = '{0}{index}'\ncount = {count}\nat = {at:?}\n",
            side.army()
        );
        text += &match side {
            Side::Hero => format!("{}\n", self.pick(self.sample.heroes)),
            Side::Array => format!(
                "array = [{}, {}]\n",
                self.pick(self.sample.foes),
                self.pick(self.sample.foes)
            ),
        };
        text += &self.at_times(5, |war| {
            format!("speed = {}\n", war.pick(&[0.3, 0.5, 1.5, 4.0]))
        });
        text += &self.at_times(3, |war| {
            format!("facing = '{}'\n", war.pick(&Direction::ALL).name())
        });
        text += &self.at_times(4, |war| {
            format!("morale = {}\n", war.dice.random_range(1..120))
        });
        text += &self.at_times(6, |war| {
            format!("arrives = {}\n", war.dice.random_range(1..30))
        });
        text += &self.at_times(10, |_| "vital = true\n".into());
        text += &self.at_times(2, |war| {
            format!("orders = '{}; {}'\n", war.order(side), war.order(side))
        });
        text
    }

    fn name_on(&mut self, side: Side) -> String {
        format!(
            "{}{}",
            side.army(),
            self.dice.random_range(0..self.regiments[side as usize])
        )
    }

    fn order(&mut self, side: Side) -> String {
        let [x, y] = self.size.map(|length| self.dice.random_range(0..length));
        let task = match self.dice.random_range(0..4) {
            0 => "attack".into(),
            1 => format!("attack {}", self.name_on(side.other())),
            2 => format!("go {x},{y}"),
            _ => "hold".into(),
        };
        let number = self.dice.random_range(1..40);
        let either_side = self.pick(&Side::BOTH);
        match self.dice.random_range(0..6) {
            0 => format!("{task} until tick {number}"),
            1 => format!("{task} until enemy within {}", 1 + number / 3),
            2 => format!("{task} until lost {number}%"),
            3 => format!("{task} until {} engaged", self.name_on(either_side)),
            _ => task,
        }
    }
}
