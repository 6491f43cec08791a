//! The formulas of a move or a trigger, read as chances. `rulebook_moves` rolls the same ones.

use std::collections::BTreeMap;

use super::action::{poisoned, stunned};
use super::chances::{Chances, Effort, TooMany};
use super::effects::Effects;
use super::formula::{Formula, Scope};
use super::vitals::{MAX_CONDITION, MAX_COUNTERS, Vitals};

#[derive(Clone, Copy)]
pub(super) struct EffectChances<'a> {
    pub effects: &'a Effects,
    pub scope: Scope<'a, i32>,
}

/// What is rolled for the user beside its heal: guard, and then each counter.
#[derive(Clone, Copy)]
pub(super) struct Boons([Option<i32>; 1 + MAX_COUNTERS]);

/// What a hit leaves on its target beside the loss: poison, stun, and then each counter.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Afflictions([Option<i32>; 2 + MAX_COUNTERS]);

/// All that one blow may come to.
pub(super) struct BlowChances {
    /// Each with its damage before guard. Those chances sum to its own.
    pub hits: Vec<(Afflictions, Chances)>,
    pub miss: f64,
}

impl Boons {
    pub fn apply(self, user: &mut Vitals<i32>) {
        let [guard, counters @ ..] = self.0;
        user.guard = (user.guard + guard.unwrap_or(0)).min(MAX_CONDITION);
        set_counters(user, counters);
    }
}

impl Afflictions {
    pub fn apply(self, target: &mut Vitals<i32>) {
        let [poison, stun, counters @ ..] = self.0;
        target.poison = poisoned(target.poison, poison.unwrap_or(0));
        target.stun = stunned(target.stun, stun.unwrap_or(0));
        set_counters(target, counters);
    }
}

fn set_counters(owner: &mut Vitals<i32>, rolled: [Option<i32>; MAX_COUNTERS]) {
    for (counter, rolled) in owner.counters.values.iter_mut().zip(rolled) {
        *counter = rolled.unwrap_or(*counter);
    }
}

impl EffectChances<'_> {
    /// A formula that is missing gives `otherwise`.
    pub fn of(
        &self,
        formula: &Option<Formula>,
        otherwise: i32,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        effort.spend(1)?;
        match formula {
            Some(formula) => Chances::of(formula, &self.scope, effort),
            None => Ok(Chances::certain(otherwise)),
        }
    }

    pub fn boons(&self, effort: &mut Effort) -> Result<Vec<(Boons, f64)>, TooMany> {
        let formulas = std::iter::once(&self.effects.guard).chain(&self.effects.set);
        self.jointly(formulas, Boons, effort)
    }

    /// A built-in move brings its own `damage`.
    pub fn blow(
        &self,
        damage: Option<&Chances>,
        effort: &mut Effort,
    ) -> Result<BlowChances, TooMany> {
        let effects = self.effects;
        let mut hits: BTreeMap<Afflictions, Vec<(i32, f64)>> = BTreeMap::new();
        let mut miss = 0.0;
        for (check, check_chance) in self.of(&effects.check, 0, effort)?.iter() {
            let mut checked = *self;
            checked.scope.check = check;
            let tests = checked.of(&effects.hits, 1, effort)?;
            miss += check_chance * tests.chance_that(|value| value == 0);
            let hit_chance = check_chance * tests.chance_that(|value| value != 0);
            if hit_chance == 0.0 {
                continue;
            }

            let rolled = checked.of(&effects.damage, 0, effort)?;
            let damage = damage.unwrap_or(&rolled);
            let formulas = [&effects.poison, &effects.stun].into_iter();
            let formulas = formulas.chain(&effects.inflict);
            for (afflictions, chance) in checked.jointly(formulas, Afflictions, effort)? {
                effort.spend(damage.len())?;
                let scaled = damage.scaled(hit_chance * chance);
                hits.entry(afflictions).or_default().extend(scaled);
            }
        }
        let hits = hits.into_iter();
        let hits = hits.map(|(afflictions, damage)| (afflictions, Chances::from_iter(damage)));
        Ok(BlowChances {
            hits: hits.collect(),
            miss,
        })
    }

    /// Every way for some formulas to fall together. One that is missing gives `None`.
    fn jointly<'f, T, const COUNT: usize>(
        &self,
        formulas: impl Iterator<Item = &'f Option<Formula>>,
        wrap: fn([Option<i32>; COUNT]) -> T,
        effort: &mut Effort,
    ) -> Result<Vec<(T, f64)>, TooMany> {
        // Each becomes a whole `Vitals`, which is this many times the size of a plain outcome.
        const COST: usize = 40;

        let mut ways = vec![([None; COUNT], 1.0)];
        for (index, formula) in formulas.enumerate() {
            let Some(formula) = formula else { continue };
            let part = Chances::of(formula, &self.scope, effort)?;
            effort.spend(ways.len().saturating_mul(part.len()).saturating_mul(COST))?;
            let extend = |(mut values, chance): ([Option<i32>; COUNT], f64)| {
                part.scaled(chance).map(move |(value, chance)| {
                    values[index] = Some(value);
                    (values, chance)
                })
            };
            ways = ways.into_iter().flat_map(extend).collect();
        }
        let ways = ways.into_iter();
        Ok(ways
            .map(|(values, chance)| (wrap(values), chance))
            .collect())
    }
}
