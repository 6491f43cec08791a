//! What a rule can test, and the test itself.

use crate::rules::action::last_digit;
use crate::rules::formula::Comparison;
use crate::rules::{Move, Number, Rulebook, Side, Vitals};
use crate::scenario::{Encounter, Scenario, TemplateId};

/// What a condition looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Life,
    Bombs,
    FoeLife,
    FoeDigit,
    FoeIndex,
    Foe,
    Poison,
    FoePoison,
    FoeGuard,
    FoeStun,
    Intent,
    Counter(Side, usize),
    /// What is left of a move. A rule tests it unasked.
    Uses(Move),
}

impl Subject {
    const NAMED: [(Self, &str); 11] = [
        (Self::Life, "life"),
        (Self::Bombs, "bombs"),
        (Self::FoeLife, "foe_life"),
        (Self::FoeDigit, "foe_digit"),
        (Self::FoeIndex, "foe_index"),
        (Self::Foe, "foe"),
        (Self::Poison, "poison"),
        (Self::FoePoison, "foe_poison"),
        (Self::FoeGuard, "foe_guard"),
        (Self::FoeStun, "foe_stun"),
        (Self::Intent, "intent"),
    ];

    /// Those that a strategy can name, with their names.
    pub fn all(rulebook: &Rulebook) -> impl Iterator<Item = (Self, String)> {
        let counters = rulebook
            .counters
            .iter()
            .enumerate()
            .flat_map(|(index, counter)| {
                [(Side::Hero, ""), (Side::Array, "foe_")].map(|(side, prefix)| {
                    (
                        Self::Counter(side, index),
                        format!("{prefix}{}", counter.key),
                    )
                })
            });
        Self::NAMED
            .into_iter()
            .map(|(subject, name)| (subject, name.into()))
            .chain(counters)
    }

    pub fn name(self, rulebook: &Rulebook) -> String {
        Self::all(rulebook)
            .find(|&(subject, _)| subject == self)
            .map_or_else(|| "uses".into(), |(_, name)| name)
    }
}

/// All that a strategy sees at the start of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a, N> {
    pub rulebook: &'a Rulebook,
    pub hero_moves: &'a [Move],
    pub hero: &'a Vitals<N>,
    pub foe: &'a Vitals<N>,
    /// By [`Side`].
    pub start_lives: [i32; 2],
    pub foe_index: N,
    pub kind: TemplateId,
    pub intent: Move,
}

impl<'a, N: Number> Situation<'a, N> {
    /// `place` is where the foe is in its pattern.
    pub fn during(
        encounter: &'a Encounter,
        rulebook: &'a Rulebook,
        [hero, foe]: [&'a Vitals<N>; 2],
        place: usize,
    ) -> Self {
        Self {
            rulebook,
            hero_moves: &encounter.hero.profile.moves,
            hero,
            foe,
            start_lives: [
                encounter.hero.start_life,
                encounter.foe_group.foe.start_life,
            ],
            foe_index: hero.life.splat(encounter.index),
            kind: encounter.foe_group.kind,
            intent: encounter.foe_group.foe.profile.intent(place),
        }
    }

    fn value(&self, subject: Subject) -> N {
        let Self { hero, foe, .. } = *self;
        let number = |value: i32| hero.life.splat(value);
        match subject {
            Subject::Life => hero.life,
            Subject::Bombs => hero.bombs,
            Subject::FoeLife => foe.life,
            Subject::FoeDigit => last_digit(foe.life),
            Subject::FoeIndex => self.foe_index,
            Subject::Foe => number(self.kind.0 as i32),
            Subject::Poison => hero.poison,
            Subject::FoePoison => foe.poison,
            Subject::FoeGuard => foe.guard,
            Subject::FoeStun => foe.stun,
            Subject::Intent => self.intent.in_lanes(hero.life),
            Subject::Counter(side, index) => [hero, foe][side as usize].counters.values[index],
            Subject::Uses(id) => match self.hero_moves.iter().position(|&known| known == id) {
                None => number(0),
                Some(_) if id == Move::Bomb => hero.bombs,
                Some(place) if self.rulebook.rule(id).uses.is_some() => hero.counters.uses[place],
                Some(_) => number(1),
            },
        }
    }
}

/// The parts of a percent in which a share is kept.
pub(super) const SHARE_PARTS: i64 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Condition {
    pub subject: Subject,
    pub comparison: Comparison,
    pub value: i64,
    /// Whether the value is a share of the starting life, in [`SHARE_PARTS`].
    pub is_share: bool,
}

impl Condition {
    pub fn new(subject: Subject, comparison: Comparison, value: i64) -> Self {
        Self {
            subject,
            comparison,
            value,
            is_share: false,
        }
    }

    pub fn on_foe(kind: TemplateId) -> Self {
        Self::new(Subject::Foe, Comparison::Equal, kind.0 as i64)
    }

    /// That a move can be paid for.
    pub fn affords(choice: Move) -> Self {
        Self::new(Subject::Uses(choice), Comparison::More, 0)
    }

    /// The same test against a whole number, with nothing rounded away.
    pub fn in_whole_numbers(self, start_lives: [i32; 2]) -> Self {
        if !self.is_share {
            return self;
        }
        let start = start_lives[usize::from(self.subject == Subject::FoeLife)];
        let (amount, whole) = (
            i128::from(self.value) * i128::from(start),
            i128::from(100 * SHARE_PARTS),
        );
        let floor = amount
            .div_euclid(whole)
            .clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        let (comparison, value) = match self.comparison {
            exact if amount % whole == 0 => (exact, floor),
            Comparison::Less | Comparison::AtMost => (Comparison::AtMost, floor),
            Comparison::More | Comparison::AtLeast => (Comparison::More, floor),
            // No life is equal to a fraction, or to this.
            equality => (equality, i64::MAX),
        };
        Self {
            comparison,
            value,
            is_share: false,
            ..self
        }
    }

    pub fn holds<N: Number>(self, situation: &Situation<N>) -> N::Mask {
        let Self {
            subject,
            comparison,
            value,
            ..
        } = self.in_whole_numbers(situation.start_lives);
        let seen = situation.value(subject);
        match i32::try_from(value) {
            Ok(value) => comparison.in_lanes(seen, seen.splat(value)),
            Err(_) => seen.everywhere(comparison.holds(0, value)),
        }
    }

    pub fn text(&self, scenario: &Scenario) -> String {
        let value = match self.subject {
            Subject::Foe => {
                let key = &scenario.catalogue.templates[self.value as usize].key;
                if key.chars().all(|c| c.is_alphanumeric() || c == '_') {
                    key.clone()
                } else {
                    format!("\"{key}\"")
                }
            }
            Subject::Intent => scenario.rulebook().moves[self.value as usize].key.clone(),
            _ if self.is_share => format!("{}%", self.value as f64 / SHARE_PARTS as f64),
            _ => self.value.to_string(),
        };
        format!(
            "{} {} {value}",
            self.subject.name(scenario.rulebook()),
            self.comparison.symbol()
        )
    }
}
