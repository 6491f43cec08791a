//! The rules that a scenario's file can add to: moves, triggers, traits and counters.

use super::effects::Effects;
use super::formula::Formula;
use super::icon::Icon;
use super::moves::Move;
use super::rule_set::RuleSet;
use super::trigger::{TriggerEvent, TriggerId, TriggerRule};
use super::vitals::Vitals;
use crate::input::folded;
use crate::text::{quoted, shortened};

/// Moves, triggers, traits and counters are in the order of their keys, so a file's layout changes no roll.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rulebook {
    pub rule_set: RuleSet,
    pub magick: bool,
    /// By [`Move::index`].
    pub moves: Vec<MoveRule>,
    pub triggers: Vec<TriggerRule>,
    pub traits: Vec<String>,
    pub counters: Vec<Counter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counter {
    pub key: String,
    pub maximum: i32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveRule {
    pub key: String,
    pub name: String,
    pub icon: Icon,
    /// A line of narration.
    pub says: Option<String>,
    pub uses: Option<i32>,
    /// The whole turns, after the one in which it is played, for which a hero can't choose it.
    pub cooldown: i32,
    /// Whether the hero moves again before the foe acts.
    pub is_quick: bool,
    /// Its blows.
    pub times: usize,
    /// In cells, where 1 is contact. Only a war reads it.
    pub range: u32,
    /// Other enemies within so many cells of the target are struck too. 0 is none. Only a war reads it.
    pub blast: u32,
    /// Empty for a built-in move, which is in [`super::action`].
    pub effects: Effects,
}

impl Default for MoveRule {
    fn default() -> Self {
        Self {
            key: String::new(),
            name: String::new(),
            icon: Icon::default(),
            says: None,
            uses: None,
            cooldown: 0,
            is_quick: false,
            times: 1,
            range: 1,
            blast: 0,
            effects: Effects::default(),
        }
    }
}

impl MoveRule {
    /// Whether a hero that has played it must wait before playing it again.
    pub fn cools(&self) -> bool {
        self.cooldown > 0 || self.is_quick
    }
}

impl Rulebook {
    pub const RETALIATE: &str = "retaliate";

    /// The rules of why's game, with the built-in moves alone.
    pub fn classic() -> Self {
        let built_in = Move::ALL.into_iter().chain([Move::Retaliate]);
        let moves = built_in.zip(Icon::ALL).map(|(choice, icon)| MoveRule {
            key: choice.to_string(),
            name: choice.to_string(),
            icon,
            ..MoveRule::default()
        });
        Self {
            rule_set: RuleSet::CLASSIC,
            magick: true,
            moves: moves.collect(),
            triggers: Vec::new(),
            traits: Vec::new(),
            counters: Vec::new(),
        }
    }

    pub fn rule(&self, choice: Move) -> &MoveRule {
        &self.moves[choice.index()]
    }

    pub fn trigger(&self, id: TriggerId) -> &TriggerRule {
        &self.triggers[usize::from(id.0)]
    }

    /// Whether it has a trigger, or a move that cools or has several blows.
    pub fn has_reactions(&self) -> bool {
        let is_unusual = |rule: &MoveRule| rule.cools() || rule.times > 1;
        !self.triggers.is_empty() || self.moves.iter().any(is_unusual)
    }

    pub fn has_trigger_on(&self, event: TriggerEvent) -> bool {
        self.triggers.iter().any(|rule| rule.on == event)
    }

    /// Those of every move and trigger.
    pub fn all_effects(&self) -> impl Iterator<Item = &Effects> {
        let of_moves = self.moves.iter().map(|rule| &rule.effects);
        of_moves.chain(self.triggers.iter().map(|rule| &rule.effects))
    }

    pub fn trigger_keys(&self, ids: &[TriggerId]) -> Vec<&str> {
        let keys = ids.iter().map(|&id| self.trigger(id).key.as_str());
        keys.collect()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.moves.iter().map(|rule| rule.key.as_str())
    }

    /// Reads a key in any letter case, or a built-in move's symbol.
    pub fn find(&self, word: &str) -> Option<Move> {
        if let Some(built_in) = Move::parse(word) {
            return Some(built_in);
        }
        let wanted = folded(word);
        let index = self.keys().position(|key| key.to_lowercase() == wanted)?;
        Some(Move(index as u16))
    }

    /// A move as JSON gives it: by its symbol if it has one, and otherwise by its key.
    pub fn token(&self, choice: Move) -> String {
        match choice.symbol() {
            Some(symbol) => symbol.into(),
            None => self.rule(choice).key.clone(),
        }
    }

    /// Whether it can harm or afflict the opponent.
    pub fn is_attack(&self, choice: Move) -> bool {
        let effects = &self.rule(choice).effects;
        let harms = [&effects.damage, &effects.poison, &effects.stun];
        let mut harms = harms.into_iter().chain(&effects.inflict);
        !choice.is_own() || harms.any(Option::is_some)
    }

    /// The range of the attack among these moves that reaches farthest, or 1 if there is none.
    pub fn longest_range(&self, moves: &[Move]) -> u32 {
        let attacks = moves.iter().filter(|&&choice| self.is_attack(choice));
        attacks.fold(1, |longest, &choice| longest.max(self.rule(choice).range))
    }

    /// Whether any move depends on the side from which it comes.
    pub fn reads_flank(&self) -> bool {
        let of_moves = self.moves.iter().flat_map(|rule| rule.effects.formulas());
        let of_triggers = self.triggers.iter().flat_map(TriggerRule::formulas);
        of_moves.chain(of_triggers).any(Formula::reads_flank)
    }

    /// Whether a hero can always play it.
    pub fn is_free(&self, choice: Move) -> bool {
        !self.can_run_out(choice) && !self.rule(choice).cools()
    }

    pub fn can_run_out(&self, choice: Move) -> bool {
        choice == Move::Bomb || self.rule(choice).uses.is_some()
    }

    /// What a hero with these moves plays when no rule of its strategy fits.
    pub fn fallback(&self, moves: &[Move]) -> Move {
        if moves.contains(&Move::Boomerang) {
            return Move::Boomerang;
        }
        let free = moves.iter().find(|&&choice| self.is_free(choice));
        *free.expect("a hero has a move that it can always play")
    }

    /// How many more times a hero with these moves can play one, if there is a limit.
    /// It has no use of a move that it lacks.
    pub fn uses_left(&self, choice: Move, moves: &[Move], hero: &Vitals<i32>) -> Option<i32> {
        match moves.iter().position(|&known| known == choice) {
            None => Some(0),
            Some(_) if choice == Move::Bomb => Some(hero.bombs),
            Some(place) if self.rule(choice).uses.is_some() => Some(hero.counters.uses[place]),
            Some(_) => None,
        }
    }

    /// The whole turns that must end before a hero with these moves can choose one.
    pub fn cooling_for(&self, choice: Move, moves: &[Move], hero: &Vitals<i32>) -> i32 {
        let place = moves.iter().position(|&known| known == choice);
        place.map_or(0, |place| hero.counters.cooldowns[place])
    }

    pub fn can_play(&self, choice: Move, moves: &[Move], hero: &Vitals<i32>) -> bool {
        self.uses_left(choice, moves, hero)
            .is_none_or(|left| left > 0)
            && self.cooling_for(choice, moves, hero) == 0
    }

    /// Says that a hero with these moves hasn't this one.
    pub fn lacked(&self, choice: Move, moves: &[Move]) -> String {
        let known: Vec<String> = moves
            .iter()
            .map(|&known| shortened(&self.rule(known).key, 40))
            .collect();
        let key = match self.keys().nth(choice.index()) {
            Some(key) => quoted(key),
            None => "of that id".into(),
        };
        format!(
            "the hero has no move {key}; its moves are {}",
            known.join(", ")
        )
    }
}
