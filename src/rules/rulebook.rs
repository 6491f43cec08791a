//! The rules that a scenario's file can add to: moves, traits and counters.

use std::sync::Arc;

use super::formula::Formula;
use super::{
    Bonus, Icon, MAX_COUNTERS, MAX_TRAIT, Move, MoveCounters, Number, RuleSet, Side, Stats, Vitals,
};
use crate::input::folded;
use crate::text::{grouped, quoted, shortened};

/// Moves, traits and counters are in the order of their keys, so a file's layout changes no id and no roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rulebook {
    pub rule_set: RuleSet,
    pub magick: bool,
    /// By [`Move`].
    pub moves: Vec<MoveRule>,
    pub traits: Vec<String>,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub key: String,
    pub maximum: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveRule {
    pub key: String,
    pub name: String,
    pub icon: Icon,
    /// A line of narration.
    pub says: Option<String>,
    pub uses: Option<i32>,
    /// Empty for a built-in move, which is in [`super::action`].
    pub effects: Effects,
}

/// Each formula already holds its result within the limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub heal: Option<Formula>,
    pub guard: Option<Formula>,
    pub set: [Option<Formula>; MAX_COUNTERS],
    pub check: Option<Formula>,
    pub hits: Option<Formula>,
    pub damage: Option<Formula>,
    pub poison: Option<Formula>,
    pub stun: Option<Formula>,
    pub inflict: [Option<Formula>; MAX_COUNTERS],
}

impl Effects {
    pub fn on_user(&self) -> impl Iterator<Item = &Option<Formula>> {
        [&self.heal, &self.guard].into_iter().chain(&self.set)
    }

    pub fn on_target(&self) -> impl Iterator<Item = &Option<Formula>> {
        [
            &self.check,
            &self.hits,
            &self.damage,
            &self.poison,
            &self.stun,
        ]
        .into_iter()
        .chain(&self.inflict)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.on_user().chain(self.on_target()).flatten()
    }
}

impl Rulebook {
    pub const RETALIATE: &str = "retaliate";

    pub fn classic() -> Self {
        let rule = |(key, icon): (&str, Icon)| MoveRule {
            key: key.into(),
            name: key.into(),
            icon,
            ..MoveRule::default()
        };
        let moves = Move::ALL
            .into_iter()
            .chain([Move::Retaliate])
            .filter_map(Move::name)
            .zip(Icon::ALL)
            .map(rule)
            .collect();
        Self {
            rule_set: RuleSet::CLASSIC,
            magick: true,
            moves,
            traits: Vec::new(),
            counters: Vec::new(),
        }
    }

    pub fn rule(&self, id: Move) -> &MoveRule {
        &self.moves[id.index()]
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.moves.iter().map(|rule| rule.key.as_str())
    }

    /// Reads a key in any letter case, or a built-in move's symbol.
    pub fn find(&self, word: &str) -> Option<Move> {
        let wanted = folded(word);
        let by_key = || {
            self.keys()
                .position(|key| key.to_lowercase() == wanted)
                .map(|index| Move(index as u16))
        };
        Move::parse(word).or_else(by_key)
    }

    /// A move as JSON gives it: by its symbol if it has one, and otherwise by its key.
    pub fn token(&self, id: Move) -> String {
        match id.symbol() {
            Some(symbol) => symbol.into(),
            None => self.rule(id).key.clone(),
        }
    }

    /// Whether a hero can always play it.
    pub fn is_free(&self, id: Move) -> bool {
        id != Move::Bomb && self.rule(id).uses.is_none()
    }

    /// What a hero with these moves plays when no rule fits.
    pub fn fallback(&self, moves: &[Move]) -> Move {
        let boomerang = Move::Boomerang;
        moves
            .iter()
            .copied()
            .find(|&id| self.is_free(id))
            .filter(|_| !moves.contains(&boomerang))
            .unwrap_or(boomerang)
    }

    /// How many more times a hero with these moves can play one, if there is a limit. It has none of a move that it lacks.
    pub fn uses_left(&self, id: Move, moves: &[Move], hero: &Vitals<i32>) -> Option<i32> {
        match moves.iter().position(|&known| known == id) {
            None => Some(0),
            Some(_) if id == Move::Bomb => Some(hero.bombs),
            Some(place) => self.rule(id).uses.map(|_| hero.counters.uses[place]),
        }
    }

    /// Says that a hero with these moves hasn't this one.
    pub fn lacked(&self, id: Move, moves: &[Move]) -> String {
        let own: Vec<_> = moves
            .iter()
            .map(|&id| shortened(&self.rule(id).key, 40))
            .collect();
        let key = self
            .keys()
            .nth(id.index())
            .map_or_else(|| "of that id".into(), quoted);
        format!(
            "the hero has no move {key}; its moves are {}",
            own.join(", ")
        )
    }

    pub fn can_play(&self, id: Move, moves: &[Move], hero: &Vitals<i32>) -> bool {
        self.uses_left(id, moves, hero).is_none_or(|left| left > 0)
    }
}

/// A trait's value: dice, rolled at every mention, and a whole number that is added to them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TraitValue<N = i32> {
    pub dice: Option<Arc<Formula>>,
    pub number: N,
}

impl std::fmt::Display for TraitValue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.dice {
            Some(dice) => dice.plus(self.number).fmt(f),
            None => self.number.fmt(f),
        }
    }
}

/// What items add to a trait. It is held within its limits after each, so their sum has limits of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraitGain {
    added: i32,
    least: i32,
    most: i32,
}

impl TraitGain {
    pub const NONE: Self = Self {
        added: 0,
        least: -MAX_TRAIT,
        most: MAX_TRAIT,
    };

    pub fn then(self, added: i32) -> Self {
        let held = |value: i32| (value + added).clamp(-MAX_TRAIT, MAX_TRAIT);
        Self {
            added: self.added + added,
            least: held(self.least),
            most: held(self.most),
        }
    }

    pub fn applied_to(self, value: i32) -> i32 {
        value
            .saturating_add(self.added)
            .clamp(self.least, self.most)
    }

    pub fn words(self) -> [i32; 3] {
        [self.added, self.least, self.most]
    }
}

/// What a creature has beside its five stats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Profile {
    /// A hero's choices, each once, or a foe's pattern.
    pub moves: Arc<[Move]>,
    pub max_life: i32,
    pub traits: Vec<TraitValue>,
}

impl Profile {
    /// The creature as it enters a fight.
    pub fn vitals(&self, stats: &Stats, rulebook: &Rulebook) -> Vitals<i32> {
        let mut counters = MoveCounters::default();
        for (left, &id) in counters.uses.iter_mut().zip(&*self.moves) {
            *left = rulebook.rule(id).uses.unwrap_or(0);
        }
        Vitals {
            max_life: self.max_life,
            ..Vitals::new(0, stats, counters)
        }
    }

    /// Checks that life is within its ceiling, and that every built-in move has something to roll.
    pub fn check(&self, stats: &Stats, max_life: i32, side: Side) -> Result<(), String> {
        match side {
            _ if stats.life > max_life => Err(format!(
                "life {} is above its max_life of {}",
                grouped(stats.life),
                grouped(max_life)
            )),
            _ if !self.has_built_in() => Ok(()),
            Side::Hero if stats.strength < 1 => {
                Err("the hero's strength must be at least 1".into())
            }
            Side::Array if stats.reach() < 1 => {
                Err("a foe's strength + weapon must be at least 1".into())
            }
            _ => Ok(()),
        }
    }

    /// The same traits in every lane.
    pub fn traits_in_lanes<N: Number>(&self, lanes: N) -> Vec<TraitValue<N>> {
        let splat = |TraitValue { dice, number }: &TraitValue| TraitValue {
            dice: dice.clone(),
            number: lanes.splat(*number),
        };
        self.traits.iter().map(splat).collect()
    }

    pub fn has_built_in(&self) -> bool {
        self.moves.iter().any(|id| !id.is_own())
    }

    /// The move at a place in a foe's pattern, which goes round and round.
    pub fn intent(&self, place: usize) -> Move {
        *self
            .moves
            .get(place)
            .unwrap_or_else(|| &self.moves[place % self.moves.len()])
    }

    pub fn next_place(&self, place: usize) -> usize {
        (place % self.moves.len() + 1) % self.moves.len()
    }

    pub fn has_usual_moves(&self) -> bool {
        *self.moves == Move::ALL || *self.moves == [Move::Retaliate]
    }
}

impl Vitals<i32> {
    /// The hero after using up an item, or a whole cargo.
    pub fn boosted(self, bonus: Bonus) -> Self {
        let stats = self.stats().boosted(bonus);
        self.with_stats(Stats {
            life: stats.life.min(self.max_life),
            ..stats
        })
    }
}
