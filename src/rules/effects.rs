//! The effects that a move of a scenario's own can have. A new kind of effect starts here.

use serde::{Deserialize, Serialize};

use super::formula::{Formula, Whose};
use super::vitals::{MAX_CONDITION, MAX_COUNTERS};

/// A key of `[moves.KEY]` that holds one formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effect {
    Heal,
    Guard,
    Check,
    Hits,
    Damage,
    Poison,
    Stun,
}

impl Effect {
    pub const ALL: [Self; 7] = [
        Self::Heal,
        Self::Guard,
        Self::Check,
        Self::Hits,
        Self::Damage,
        Self::Poison,
        Self::Stun,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Heal => "heal",
            Self::Guard => "guard",
            Self::Check => "check",
            Self::Hits => "hits",
            Self::Damage => "damage",
            Self::Poison => "poison",
            Self::Stun => "stun",
        }
    }

    /// What an editor shows for the key.
    pub const fn description(self) -> &'static str {
        match self {
            Self::Heal => "The life that the user gains.",
            Self::Guard => "Taken off each hit on the user, until it next acts.",
            Self::Check => "Rolled once, for the other formulas to read.",
            Self::Hits => "The move misses where this is 0.",
            Self::Damage => "The hit, before the opponent's guard.",
            Self::Poison => "Added to the opponent's poison.",
            Self::Stun => "The actions that the opponent loses.",
        }
    }

    /// Whom it acts on.
    pub const fn acts_on(self) -> Whose {
        match self {
            Self::Heal | Self::Guard => Whose::User,
            Self::Check | Self::Hits | Self::Damage | Self::Poison | Self::Stun => Whose::Target,
        }
    }

    /// Its result is held from 0 to this, if it is an amount and not a test.
    const fn maximum(self) -> Option<i32> {
        match self {
            Self::Check | Self::Hits => None,
            Self::Heal | Self::Damage => Some(i32::MAX),
            Self::Guard | Self::Poison | Self::Stun => Some(MAX_CONDITION),
        }
    }
}

/// A move's formulas. Each already holds its result within the limits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Effects {
    pub heal: Option<Formula>,
    pub guard: Option<Formula>,
    /// The user's counters.
    pub set: [Option<Formula>; MAX_COUNTERS],
    pub check: Option<Formula>,
    pub hits: Option<Formula>,
    pub damage: Option<Formula>,
    pub poison: Option<Formula>,
    pub stun: Option<Formula>,
    /// The target's counters.
    pub inflict: [Option<Formula>; MAX_COUNTERS],
}

impl Effects {
    pub fn insert(&mut self, effect: Effect, formula: Formula) {
        let field = match effect {
            Effect::Heal => &mut self.heal,
            Effect::Guard => &mut self.guard,
            Effect::Check => &mut self.check,
            Effect::Hits => &mut self.hits,
            Effect::Damage => &mut self.damage,
            Effect::Poison => &mut self.poison,
            Effect::Stun => &mut self.stun,
        };
        *field = match effect.maximum() {
            Some(maximum) => Some(formula.held_to(maximum)),
            None => Some(formula),
        };
    }

    pub fn on_user(&self) -> impl Iterator<Item = &Option<Formula>> {
        [&self.heal, &self.guard].into_iter().chain(&self.set)
    }

    pub fn on_target(&self) -> impl Iterator<Item = &Option<Formula>> {
        let single = [
            &self.check,
            &self.hits,
            &self.damage,
            &self.poison,
            &self.stun,
        ];
        single.into_iter().chain(&self.inflict)
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.on_user().chain(self.on_target()).flatten()
    }

    /// The text of every formula, which is empty where there is none.
    ///
    /// Saves store a hash of it. So the effects are listed apart here,
    /// and a new one may add to it only for a move that has that effect.
    pub fn fingerprint_texts(&self) -> impl Iterator<Item = String> {
        const COUNTERS_ALWAYS_LISTED: usize = 4;

        let (set, more_set) = self.set.split_at(COUNTERS_ALWAYS_LISTED);
        let (inflict, more_inflict) = self.inflict.split_at(COUNTERS_ALWAYS_LISTED);
        let more = more_set.iter().chain(more_inflict);
        let more_listed = if more.clone().any(Option::is_some) {
            usize::MAX
        } else {
            0
        };
        let on_user = [&self.heal, &self.guard].into_iter().chain(set);
        let on_target = [
            &self.check,
            &self.hits,
            &self.damage,
            &self.poison,
            &self.stun,
        ];
        let formulas = on_user.chain(on_target).chain(inflict);
        let formulas = formulas.chain(more.take(more_listed));
        formulas.map(|formula| match formula {
            Some(formula) => formula.to_string(),
            None => String::new(),
        })
    }
}
