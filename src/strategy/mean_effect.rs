//! What a move does on average, leaving out any trigger.

use crate::rules::outcomes::Attempt;
use crate::rules::{Effort, Move, Rulebook, Side};
use crate::scenario::Encounter;

/// From this last digit on, the sword beats the boomerang.
pub(super) const GOOD_DIGIT: i32 = 5;

#[derive(Clone, Copy)]
pub(crate) struct MeanEffect {
    pub choice: Move,
    pub damage: f64,
    /// All that its poison takes in the end.
    pub poison: f64,
    /// The chance that the opponent loses an action.
    pub stun: f64,
    pub heal: f64,
    pub guard: f64,
}

impl MeanEffect {
    /// The mean over some encounters.
    pub(super) fn over(
        encounters: &[Encounter],
        rulebook: &Rulebook,
        side: Side,
        choice: Move,
    ) -> Self {
        let effects: Vec<Self> = encounters
            .iter()
            .map(|encounter| Self::during(encounter, rulebook, side, choice))
            .collect();
        let mean_of = |part: fn(&Self) -> f64| mean(effects.iter().map(part));
        Self {
            choice,
            damage: mean_of(|effect| effect.damage),
            poison: mean_of(|effect| effect.poison),
            stun: mean_of(|effect| effect.stun),
            heal: mean_of(|effect| effect.heal),
            guard: mean_of(|effect| effect.guard),
        }
    }

    fn during(encounter: &Encounter, rulebook: &Rulebook, side: Side, choice: Move) -> Self {
        /// The middle of the digits at which the sword is played.
        const TYPICAL_GOOD_DIGIT: i32 = GOOD_DIGIT + 2;

        let by_side = [encounter.hero.vitals, encounter.foe_group.foe.vitals];
        let mut user = by_side[side as usize];
        let mut target = by_side[side.other() as usize];
        // A heal counts for what it gives a wounded user, and a hit for what it does in mid-fight.
        user.life = (user.life / 4).max(1);
        target.life = match choice {
            Move::Sword => TYPICAL_GOOD_DIGIT,
            _ => (target.life / 2).max(1),
        };

        let by_side = [side, side.other()].map(|side| [&user, &target][side as usize]);
        Self::of(&encounter.opponents(rulebook).attempt(side, choice, by_side))
    }

    pub fn of(attempt: &Attempt) -> Self {
        /// A move with more outcomes than this is taken to do nothing.
        const OUTCOMES_WEIGHED: usize = 500_000;

        let choice = attempt.id;
        let poison_before = total_of_poison(attempt.target.poison);
        let blows = attempt.rulebook.rule(choice).times as f64;
        let mut effort = Effort(OUTCOMES_WEIGHED);
        let Ok(on_user) = attempt.on_user(&mut effort) else {
            return Self::nothing(choice);
        };
        let Ok(on_target) = attempt.on_target(&mut effort) else {
            return Self::nothing(choice);
        };
        Self {
            choice,
            damage: blows * on_target.loss().mean(),
            poison: blows * on_target.mean(|target| total_of_poison(target.poison) - poison_before),
            stun: on_target.mean(|target| f64::from(target.stun.min(1))),
            heal: on_user.gain.mean(),
            guard: on_user.mean(|user| user.guard.into()),
        }
    }

    fn nothing(choice: Move) -> Self {
        Self {
            choice,
            damage: 0.0,
            poison: 0.0,
            stun: 0.0,
            heal: 0.0,
            guard: 0.0,
        }
    }

    pub fn harm(self) -> f64 {
        self.damage + self.poison
    }

    /// What it takes off a blow that is about to come.
    pub(super) fn spares(self, blow: f64) -> f64 {
        self.stun * blow + (1.0 - self.stun) * self.guard.min(blow)
    }
}

/// Poison bites for its amount, and then for one less each turn.
fn total_of_poison(poison: i32) -> f64 {
    f64::from(poison) * f64::from(poison + 1) / 2.0
}

/// 0 if there are none, as in a fight that has no foe left.
pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.sum::<f64>() / count as f64
}
