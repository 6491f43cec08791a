//! Random scenarios with rules of their own, and strategies for them.
//!
//! The order of the draws decides which scenario a seed gives.

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// A scenario's text, and a strategy for its hero.
pub fn rules(seed: u64, size: Size) -> (String, String) {
    let mut writer = RulesWriter {
        rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        size,
        reacts: seed % 5 < 3,
    };
    let moves = writer.hero_moves();
    let scenario = writer.scenario(&moves);
    let strategy = writer.strategy(&moves);
    (scenario, strategy)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// Few enough states to solve at once.
    Small,
    /// Numbers up to every limit.
    Wild,
}

struct RulesWriter {
    rng: Xoshiro256PlusPlus,
    size: Size,
    /// Whether it also writes triggers, cooldowns, blows, foes' strategies and pools of dice.
    reacts: bool,
}

/// Every hero has it. It always does damage, and never runs out.
const PLAIN_MOVE: &str = "jab";
const OWN_MOVES: [&str; 5] = [PLAIN_MOVE, "hex", "ward", "maul", "howl"];
const TRIGGERS: [&str; 4] = ["barb", "echo", "leech", "mend"];
const VITALS: [&str; 10] = [
    "life",
    "max_life",
    "guard",
    "poison",
    "stun",
    "target.life",
    "target.max_life",
    "target.guard",
    "target.poison",
    "target.stun",
];
const STAT_LIMIT: i32 = 1_000_000;
const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

impl RulesWriter {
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

    fn if_reacting(
        &mut self,
        chance: f64,
        write: impl FnOnce(&mut Self) -> String,
    ) -> Option<String> {
        self.sometimes(if self.reacts { chance } else { 0.0 }, write)
    }

    fn is_wild(&self) -> bool {
        self.size == Size::Wild
    }

    /// Mostly up to `small`, and in wild rules at times as large as `limit`.
    fn number(&mut self, minimum: i32, small: i32, limit: i32) -> i32 {
        let kinds = if self.is_wild() { 12 } else { 1 };
        match self.rng.random_range(0..kinds) {
            1 => limit,
            2 => self.rng.random_range(minimum..=limit),
            _ => self.rng.random_range(minimum..=small),
        }
    }

    fn formula(&mut self, depth: u32, names: &[&str]) -> String {
        let operand = |writer: &mut Self| writer.formula(depth - 1, names);
        // The first four kinds have no operands.
        let kinds = if depth == 0 { 4 } else { 14 };
        match self.rng.random_range(0..kinds) {
            0 => self.number(0, 5, 1_000).to_string(),
            1 => {
                let dice = self.number(1, 2, 9);
                let faces = self.number(1, 4, 70_000);
                let pool = self.if_reacting(0.3, |writer| writer.pool(dice, faces));
                pool.unwrap_or_else(|| format!("{dice}d{faces}"))
            }
            2 if self.reacts && self.rng.random_bool(0.4) => self.one_of(&VITALS).into(),
            2 => self.one_of(names).into(),
            3 => {
                let name = self.one_of(&["strength", "weapon", "ac", "bite", "rage", "mark"]);
                let owner = self.one_of(&["", "target."]);
                format!("{owner}{name}")
            }
            4..=7 => {
                let left = operand(self);
                let operator = self.one_of(&["+", "+", "+", "-", "/", "%"]);
                let right = operand(self);
                format!("({left} {operator} {right})")
            }
            8 => {
                let left = operand(self);
                let factor = self.one_of(&["2", "-1", "d2", "rage"]);
                format!("({left} * {factor})")
            }
            9 => {
                let left = operand(self);
                let comparison = self.one_of(&COMPARISONS);
                let right = operand(self);
                format!("({left} {comparison} {right})")
            }
            10 => {
                let negation = self.one_of(&["", "not "]);
                let left = operand(self);
                let operator = self.one_of(&["and", "or"]);
                let right = operand(self);
                format!("({negation}{left} {operator} {right})")
            }
            11 => {
                let function = self.one_of(&["min", "max"]);
                format!("{function}({}, {})", operand(self), operand(self))
            }
            12 => format!(
                "if({}, {}, {})",
                operand(self),
                operand(self),
                operand(self)
            ),
            _ => format!("roll({})", operand(self)),
        }
    }

    fn pool(&mut self, dice: i32, faces: i32) -> String {
        let kept = self.rng.random_range(1..=dice);
        match self.rng.random_range(0..5) {
            0 => format!("{}d{faces}kh{kept}", dice + 1),
            1 => format!("{}d{faces}kl{kept}", dice + 1),
            2 => format!("(d{faces}!)"),
            3 => format!("2d{faces}!kh"),
            _ => format!("max(d{faces}, d% / 30, 2)"),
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
            let depths = if writer.is_wild() { 0..4 } else { 0..3 };
            let depth = writer.rng.random_range(depths);
            let formula = writer.formula(depth, names);
            match writer.size {
                Size::Small => format!("{key} = 'min({formula}, {small_limit})'"),
                Size::Wild => format!("{key} = '{formula}'"),
            }
        })
    }

    /// Those of a move or a trigger, whose formulas can all read `names`.
    fn effects(&mut self, is_plain: bool, names: &[&str]) -> Vec<Option<String>> {
        let user_names = [&["life"], names].concat();
        let mut target_names = [&["target.life"], names].concat();
        let check = self.effect("check", 0.3, 9, &target_names);
        if check.is_some() {
            target_names.extend(["check", "check"]);
        }
        let damage = if is_plain {
            Some("damage = 'd4 + 1'".into())
        } else {
            self.effect("damage", 0.8, 9, &target_names)
        };

        vec![
            check,
            damage,
            self.effect("heal", 0.2, 3, &user_names),
            self.effect("guard", 0.25, 3, &user_names),
            self.effect("set.rage", 0.2, 9, &user_names),
            self.effect("hits", 0.3, 1, &target_names),
            self.effect("poison", 0.2, 2, &target_names),
            self.effect("stun", 0.15, 1, &target_names),
            self.effect("inflict.mark", 0.2, 9, &target_names),
        ]
    }

    fn own_move(&mut self, key: &str) -> String {
        let is_plain = key == PLAIN_MOVE;
        let mut fields = self.effects(is_plain, &[]);
        fields.push(self.if_reacting(0.25, |writer| format!("times = {}", writer.number(2, 2, 8))));
        if !is_plain {
            fields.extend([
                self.sometimes(0.3, |writer| format!("uses = {}", writer.number(1, 2, 255))),
                self.if_reacting(0.3, |writer| {
                    format!("cooldown = {}", writer.number(1, 2, 15))
                }),
                self.if_reacting(0.25, |_| "quick = true".into()),
            ]);
        }
        format!("moves.{key} = {}", inline_table(fields))
    }

    fn trigger(&mut self, key: &str) -> String {
        let event = self.one_of(&["hit", "hurt", "turn"]);
        let names: &[&str] = match event {
            "turn" => &[],
            _ => &["dealt", "blocked"],
        };
        let mut fields = self.effects(false, names);
        fields.push(self.effect("when", 0.5, 1, &[&["life"], names].concat()));
        fields.push(Some(format!("on = '{event}'")));
        format!("triggers.{key} = {}", inline_table(fields))
    }

    /// A field to follow others, or nothing.
    fn triggers_field(&mut self, chance: f64) -> String {
        let field = self.if_reacting(chance, |writer| {
            let mut keys = TRIGGERS;
            keys.shuffle(&mut writer.rng);
            let count = writer.rng.random_range(1..=2);
            format!(", triggers = {:?}", &keys[..count])
        });
        field.unwrap_or_default()
    }

    fn foe_rule(&mut self) -> String {
        let choice = self.one_of(&OWN_MOVES);
        let comparison = self.one_of(&COMPARISONS);
        let life = self.one_of(&["life", "foe_life"]);
        let count = self.one_of(&[
            "poison",
            "foe_poison",
            "foe_stun",
            "rage",
            "foe_mark",
            "foe_digit",
        ]);
        let percent = self.rng.random_range(0..=100);
        let condition = match self.rng.random_range(0..4) {
            0 => format!("{life} {comparison} {percent}%"),
            1 => format!("{count} {comparison} {}", percent % 3),
            2 => format!("{life} {comparison} {} and chance < 50%", percent % 12),
            _ => format!("chance < {percent}%"),
        };
        format!("{choice} if {condition}")
    }

    fn creature(
        &mut self,
        key: &str,
        usual_life: i32,
        moves: &[&str],
        strategy_field: &str,
    ) -> String {
        let life = self.number(1, usual_life, 999_999_990);
        let max_life_field = if self.rng.random_bool(0.3) {
            format!(", max_life = {}", life + self.number(0, 5, 10))
        } else {
            String::new()
        };
        let strength = self.number(1, 4, STAT_LIMIT);
        let charisma = self.number(1, 18, STAT_LIMIT);
        let weapon = self.number(0, 4, STAT_LIMIT);
        let bombs = self.number(0, 1, STAT_LIMIT);
        let ac = self.number(0, 3, STAT_LIMIT);
        let bite = self.one_of(&["1", "'d2'", "'2d2 - 1'"]);
        let triggers_field = self.triggers_field(0.6);
        format!(
            "creatures.{key} = {{ life = {life}, strength = {strength}, charisma = {charisma}, \
             weapon = {weapon}, bombs = {bombs}, ac = {ac}, bite = {bite}, \
             moves = {moves:?}{max_life_field}{triggers_field}{strategy_field} }}"
        )
    }

    fn foe(&mut self, key: &str) -> String {
        let known_moves = [&OWN_MOVES[..], &["retaliate"]].concat();
        let length = self.rng.random_range(1..4);
        let pattern: Vec<&str> = (0..length).map(|_| self.one_of(&known_moves)).collect();
        let strategy_field = self.if_reacting(0.5, |writer| {
            format!(
                ", strategy = '{}; {}'",
                writer.foe_rule(),
                writer.foe_rule()
            )
        });
        self.creature(key, 12, &pattern, &strategy_field.unwrap_or_default())
    }

    fn hero_moves(&mut self) -> Vec<&'static str> {
        let mut moves = [&OWN_MOVES[1..], &["boomerang", "sword", "lettuce", "bomb"]].concat();
        moves.shuffle(&mut self.rng);
        let lengths = if self.is_wild() { 0..8 } else { 0..4 };
        moves.truncate(self.rng.random_range(lengths));

        let place = self.rng.random_range(0..=moves.len());
        moves.insert(place, PLAIN_MOVE);
        moves
    }

    fn loot(&mut self) -> String {
        let life = self.number(0, 5, 1_000_000_000);
        let bombs = self.number(0, 1, 9);
        let ac = self.number(-2, 2, STAT_LIMIT);
        let bite = self.number(-1, 1, 1_000);
        let triggers = self.triggers_field(0.4);
        format!(
            "items.Loot = {{ life = {life}, bombs = {bombs}, ac = {ac}, bite = {bite}{triggers} }}"
        )
    }

    fn scenario(&mut self, hero_moves: &[&str]) -> String {
        let magick = self.rng.random_bool(0.4);
        let overheal = self.rng.random_bool(0.2);
        let count = self.rng.random_range(1..3);
        let mut lines = vec![
            "hero = 'Hero'".into(),
            "traits = { ac = 0, bite = 0 }".into(),
            "counters = { rage = 2, mark = 1 }".into(),
            format!("rules = {{ magick = {magick}, overheal = {overheal} }}"),
            format!("array = [{{ creature = 'A', count = {count}, cargo = ['Loot'] }}, 'B']"),
            self.loot(),
            self.creature("Hero", 24, hero_moves, ""),
            self.foe("A"),
            self.foe("B"),
        ];
        lines.extend(OWN_MOVES.map(|key| self.own_move(key)));
        if self.reacts {
            lines.extend(TRIGGERS.map(|key| self.trigger(key)));
        }
        lines.join("\n")
    }

    fn condition(&mut self) -> String {
        let comparison = self.one_of(&COMPARISONS);
        let equality = self.one_of(&["==", "!="]);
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
            2 => format!("intent {equality} {}", self.one_of(&OWN_MOVES)),
            3 => format!("foe {equality} {}", self.one_of(&["A", "B"])),
            4 => format!("foe_digit {comparison} {}", self.rng.random_range(0..10)),
            _ => format!(
                "{} {comparison} {}",
                self.one_of(&counts),
                self.rng.random_range(0..3)
            ),
        }
    }

    fn strategy_rule(&mut self, moves: &[&str]) -> String {
        let count = self.rng.random_range(1..3);
        let conditions: Vec<String> = (0..count).map(|_| self.condition()).collect();
        format!("{} if {}", self.one_of(moves), conditions.join(" and "))
    }

    fn strategy(&mut self, moves: &[&str]) -> String {
        let count = self.rng.random_range(1..5);
        let rules: Vec<String> = (0..count).map(|_| self.strategy_rule(moves)).collect();
        rules.join("; ")
    }
}

fn inline_table(fields: Vec<Option<String>>) -> String {
    let fields: Vec<String> = fields.into_iter().flatten().collect();
    format!("{{ {} }}", fields.join(", "))
}
