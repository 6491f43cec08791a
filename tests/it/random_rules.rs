//! Random scenarios with rules of their own, and strategies for them.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A scenario's text, and a strategy for its hero.
pub fn rules(seed: u64, size: Size) -> (String, String) {
    let mut writer = Writer {
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        size,
    };
    let (text, moves) = writer.scenario();
    (text, writer.strategy(&moves))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// Few enough states to solve at once.
    Small,
    /// Numbers up to every limit.
    Wild,
}

struct Writer {
    rng: Xoshiro256PlusPlus,
    size: Size,
}

const OWN: [&str; 5] = ["jab", "hex", "ward", "maul", "howl"];
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

impl Writer {
    fn one_of<'a>(&mut self, words: &[&'a str]) -> &'a str {
        words.choose(&mut self.rng).unwrap()
    }

    fn sometimes(
        &mut self,
        chance: f64,
        write: impl FnOnce(&mut Self) -> String,
    ) -> Option<String> {
        self.rng.random_bool(chance).then(|| write(self))
    }

    fn number(&mut self, least: i32, small: i32, limit: i32) -> i32 {
        match self
            .rng
            .random_range(0..if self.size == Size::Wild { 12 } else { 1 })
        {
            1 => limit,
            2 => self.rng.random_range(least..=limit),
            _ => self.rng.random_range(least..=small),
        }
    }

    fn formula(&mut self, depth: u32, names: &[&str]) -> String {
        let part = |writer: &mut Self| writer.formula(depth - 1, names);
        match self.rng.random_range(0..if depth == 0 { 4 } else { 14 }) {
            0 => self.number(0, 5, 1_000).to_string(),
            1 => format!("{}d{}", self.number(1, 2, 9), self.number(1, 4, 70_000)),
            2 => self.one_of(names).into(),
            3 => {
                let name = self.one_of(&["strength", "weapon", "ac", "bite", "rage", "mark"]);
                format!("{}{name}", self.one_of(&["", "target."]))
            }
            4..=7 => format!(
                "({} {} {})",
                part(self),
                self.one_of(&["+", "+", "+", "-", "/", "%"]),
                part(self)
            ),
            8 => format!(
                "({} * {})",
                part(self),
                self.one_of(&["2", "-1", "d2", "rage"])
            ),
            9 => format!(
                "({} {} {})",
                part(self),
                self.one_of(&COMPARISONS),
                part(self)
            ),
            10 => {
                format!(
                    "({}{} {} {})",
                    self.one_of(&["", "not "]),
                    part(self),
                    self.one_of(&["and", "or"]),
                    part(self)
                )
            }
            11 => format!(
                "{}({}, {})",
                self.one_of(&["min", "max"]),
                part(self),
                part(self)
            ),
            12 => format!("if({}, {}, {})", part(self), part(self), part(self)),
            _ => format!("roll({})", part(self)),
        }
    }

    fn effect(
        &mut self,
        key: &str,
        chance: f64,
        small_limit: i32,
        names: &[&str],
    ) -> Option<String> {
        self.sometimes(chance, |writer| {
            let depth = writer
                .rng
                .random_range(0..if writer.size == Size::Wild { 4 } else { 3 });
            let formula = writer.formula(depth, names);
            match writer.size {
                Size::Small => format!("{key} = 'min({formula}, {small_limit})'"),
                Size::Wild => format!("{key} = '{formula}'"),
            }
        })
    }

    fn own_move(&mut self, key: &str) -> String {
        let check = self.effect("check", 0.3, 9, &["target.life"]);
        let aimed: &[&str] = if check.is_some() {
            &["target.life", "check", "check"]
        } else {
            &["target.life"]
        };
        let is_plain = key == OWN[0];
        let parts = [
            check,
            if is_plain {
                Some("damage = 'd4 + 1'".into())
            } else {
                self.effect("damage", 0.8, 9, aimed)
            },
            self.effect("heal", 0.2, 3, &["life"]),
            self.effect("guard", 0.25, 3, &["life"]),
            self.effect("set.rage", 0.2, 9, &["life"]),
            self.effect("hits", 0.3, 1, aimed),
            self.effect("poison", 0.2, 2, aimed),
            self.effect("stun", 0.15, 1, aimed),
            self.effect("inflict.mark", 0.2, 9, aimed),
            self.sometimes(if is_plain { 0.0 } else { 0.3 }, |writer| {
                format!("uses = {}", writer.number(1, 2, 255))
            }),
        ];
        format!(
            "moves.{key} = {{ {} }}",
            parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
        )
    }

    fn creature(&mut self, key: &str, most_life: i32, moves: &[&str]) -> String {
        let life = self.number(1, most_life, 999_999_990);
        let ceiling = self.sometimes(0.3, |writer| {
            format!(", max_life = {}", life + writer.number(0, 5, 10))
        });
        let [strength, charisma] = [4, 18].map(|small| self.number(1, small, 1_000_000));
        let [weapon, bombs, ac] = [4, 1, 3].map(|small| self.number(0, small, 1_000_000));
        let bite = self.one_of(&["1", "'d2'", "'2d2 - 1'"]);
        format!(
            "creatures.{key} = {{ life = {life}, strength = {strength}, charisma = {charisma}, weapon = {weapon}, \
             bombs = {bombs}, ac = {ac}, bite = {bite}, moves = {moves:?}{} }}",
            ceiling.unwrap_or_default()
        )
    }

    fn scenario(&mut self) -> (String, Vec<&'static str>) {
        let mut moves = [&OWN[1..], &["boomerang", "sword", "lettuce", "bomb"]].concat();
        moves.shuffle(&mut self.rng);
        moves.truncate(
            self.rng
                .random_range(0..if self.size == Size::Wild { 8 } else { 4 }),
        );
        moves.insert(self.rng.random_range(0..=moves.len()), OWN[0]);
        let mut lines = vec![
            "hero = 'Hero'\ntraits = { ac = 0, bite = 0 }\ncounters = { rage = 2, mark = 1 }"
                .into(),
            format!(
                "rules = {{ magick = {}, overheal = {} }}",
                self.rng.random_bool(0.4),
                self.rng.random_bool(0.2)
            ),
            format!(
                "array = [{{ creature = 'A', count = {}, cargo = ['Loot'] }}, 'B']",
                self.rng.random_range(1..3)
            ),
            format!(
                "items.Loot = {{ life = {}, bombs = {}, ac = {}, bite = {} }}",
                self.number(0, 5, 1_000_000_000),
                self.number(0, 1, 9),
                self.number(-2, 2, 1_000_000),
                self.number(-1, 1, 1_000)
            ),
            self.creature("Hero", 24, &moves),
        ];
        for key in ["A", "B"] {
            let known = [&OWN[..], &["retaliate"]].concat();
            let pattern: Vec<&str> = (0..self.rng.random_range(1..4))
                .map(|_| self.one_of(&known))
                .collect();
            lines.push(self.creature(key, 12, &pattern));
        }
        lines.extend(OWN.map(|key| self.own_move(key)));
        (lines.join("\n"), moves)
    }

    fn condition(&mut self) -> String {
        let (comparison, is) = (self.one_of(&COMPARISONS), self.one_of(&["==", "!="]));
        let counts = [
            "poison",
            "foe_poison",
            "foe_guard",
            "foe_stun",
            "rage",
            "foe_rage",
            "mark",
            "foe_index",
            "bombs",
        ];
        let life = self.one_of(&["life", "foe_life"]);
        match self.rng.random_range(0..7) {
            0 => format!("{life} {comparison} {}", self.rng.random_range(0..20)),
            1 => format!("{life} {comparison} {}%", self.rng.random_range(0..=100)),
            2 => format!("intent {is} {}", self.one_of(&OWN)),
            3 => format!("foe {is} {}", self.one_of(&["A", "B"])),
            4 => format!("foe_digit {comparison} {}", self.rng.random_range(0..10)),
            _ => format!(
                "{} {comparison} {}",
                self.one_of(&counts),
                self.rng.random_range(0..3)
            ),
        }
    }

    fn strategy(&mut self, moves: &[&str]) -> String {
        let count = self.rng.random_range(1..5);
        let rule = |_| {
            let conditions: Vec<String> = (0..self.rng.random_range(1..3))
                .map(|_| self.condition())
                .collect();
            format!("{} if {}", self.one_of(moves), conditions.join(" and "))
        };
        (0..count).map(rule).collect::<Vec<_>>().join("; ")
    }
}
