//! All that one action may lead to, with its chances.
//!
//! What it does to its user and what it does to its target are independent, so each is worked out alone.

use std::collections::BTreeMap;

use super::action::{
    Action, begin_action, last_digit, magick_gain, past_guard, powers_up, sword_sides,
};
use super::formula::{Formula, Name, Scope};
use super::{
    Chances, Effort, MAX_COUNTERS, Move, Rulebook, Side, Stat, TooMany, TraitValue, Vitals,
};

/// A creature about to play a move on another.
#[derive(Clone, Copy)]
pub(crate) struct Attempt<'a> {
    pub rulebook: &'a Rulebook,
    pub side: Side,
    pub id: Move,
    /// The user's list.
    pub moves: &'a [Move],
    pub user: &'a Vitals<i32>,
    pub target: &'a Vitals<i32>,
    /// The user's, then the target's.
    pub traits: [&'a [TraitValue]; 2],
}

/// What may become of one of the two.
pub(crate) struct Outcomes {
    pub branches: Vec<Branch>,
    /// The life that it may gain: by healing, or by magick if it is hit.
    pub gain: Chances,
    /// The chance that the move doesn't miss.
    pub hits: f64,
}

/// The outcomes that leave a creature with the same conditions.
pub(crate) struct Branch {
    /// With the life that it had.
    pub vitals: Vitals<i32>,
    /// The life lost, past any guard. These chances sum to the branch's.
    pub loss: Chances,
    /// Whether [`Outcomes::gain`] comes first.
    pub gains: bool,
    /// The gain less the loss, which serves wherever life stays below its ceiling.
    change: Chances,
}

impl Outcomes {
    /// The lives that a branch leads to from `life`.
    pub fn lives(
        &self,
        branch: &Branch,
        life: i32,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        let ceiling = branch.vitals.max_life;
        if !branch.gains || life.saturating_add(self.gain.most()) <= ceiling {
            effort.spend(branch.change.len())?;
            return Ok(branch.change.map(|change| life.saturating_add(change)));
        }
        self.gain
            .map(|gain| life.saturating_add(gain).min(ceiling))
            .with(&branch.loss, effort, i32::saturating_sub)
    }

    /// The life lost, over all branches.
    pub fn loss(&self) -> Chances {
        self.branches
            .iter()
            .flat_map(|branch| branch.loss.iter())
            .collect()
    }

    /// The average of something about the creature afterwards.
    pub fn mean(&self, of: impl Fn(&Vitals<i32>) -> f64) -> f64 {
        self.branches
            .iter()
            .map(|branch| branch.loss.chance_that(|_| true) * of(&branch.vitals))
            .sum()
    }

    fn new(
        branches: impl IntoIterator<Item = (Vitals<i32>, Chances, bool)>,
        (gain, hits): (Chances, f64),
        effort: &mut Effort,
    ) -> Result<Self, TooMany> {
        let branch = |(vitals, loss, gains): (Vitals<i32>, Chances, bool)| {
            let change = if gains {
                gain.with(&loss, effort, |gain, loss| gain - loss)?
            } else {
                loss.map(|loss| -loss)
            };
            Ok(Branch {
                vitals,
                loss,
                gains,
                change,
            })
        };
        Ok(Self {
            branches: branches.into_iter().map(branch).collect::<Result<_, _>>()?,
            gain,
            hits,
        })
    }
}

/// Every way for some independent numbers to fall together.
fn jointly<const COUNT: usize>(
    parts: [Chances; COUNT],
    effort: &mut Effort,
) -> Result<Vec<([i32; COUNT], f64)>, TooMany> {
    // Each becomes a whole fighter, which is this many times the size of a plain outcome.
    const COST: usize = 40;
    effort.spend(
        parts
            .iter()
            .fold(COST, |ways, part| ways.saturating_mul(part.len())),
    )?;
    let mut ways = vec![([0; COUNT], 1.0)];
    for (index, part) in parts.iter().enumerate() {
        let extend = |(mut values, chance): ([i32; COUNT], f64)| {
            part.scaled(chance).map(move |(value, chance)| {
                values[index] = value;
                (values, chance)
            })
        };
        ways = ways.into_iter().flat_map(extend).collect();
    }
    Ok(ways)
}

impl Attempt<'_> {
    /// Whether the outcomes for one side depend on its life, other than by adding to it.
    pub fn reads_life_of(&self, side: Side) -> bool {
        let effects = &self.rulebook.rule(self.id).effects;
        if side == self.side {
            effects.on_user().flatten().any(reads_life)
        } else {
            self.id == Move::Sword || effects.on_target().flatten().any(reads_life)
        }
    }

    pub fn on(&self, side: Side, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        if side == self.side {
            self.on_user(effort)
        } else {
            self.on_target(effort)
        }
    }

    fn chances(
        &self,
        formula: &Option<Formula>,
        check: i32,
        otherwise: i32,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        let scope = Scope {
            fighters: [self.user, self.target],
            traits: self.traits,
            check,
        };
        effort.spend(1)?;
        formula
            .as_ref()
            .map_or(Ok(Chances::certain(otherwise)), |formula| {
                Chances::of(formula, &scope, effort)
            })
    }

    /// The chances of each counter, which stays as it is without a formula.
    fn counters(
        &self,
        formulas: &[Option<Formula>; MAX_COUNTERS],
        (owner, check): (&Vitals<i32>, i32),
        effort: &mut Effort,
    ) -> Result<[Chances; MAX_COUNTERS], TooMany> {
        let mut counters: [Chances; MAX_COUNTERS] = Default::default();
        for ((chances, formula), now) in
            counters.iter_mut().zip(formulas).zip(owner.counters.values)
        {
            *chances = self.chances(formula, check, now, effort)?;
        }
        Ok(counters)
    }

    pub fn on_user(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        let (rule, mut user, none) = (self.rulebook.rule(self.id), *self.user, Chances::certain(0));
        begin_action(&mut user);
        if self.user.stun > 0 {
            return Outcomes::new([(user, none.clone(), false)], (none, 0.0), effort);
        }
        if let (Side::Hero, Some(place)) =
            (self.side, self.moves.iter().position(|&id| id == self.id))
        {
            user.counters.uses[place] -= i32::from(rule.uses.is_some());
            user.bombs -= i32::from(self.id == Move::Bomb);
        }
        let heal = match self.id {
            Move::Lettuce => Chances::certain(user.charisma).rolled(effort)?,
            _ => self.chances(&rule.effects.heal, 0, 0, effort)?,
        };
        let [a, b, c, d] = self.counters(&rule.effects.set, (self.user, 0), effort)?;
        let guard = self.chances(&rule.effects.guard, 0, 0, effort)?;
        let branch = |([guard, counters @ ..], chance): ([i32; 1 + MAX_COUNTERS], f64)| {
            (user.guard, user.counters.values) = (guard, counters);
            (user, none.scaled(chance).collect(), true)
        };
        Outcomes::new(
            jointly([guard, a, b, c, d], effort)?
                .into_iter()
                .map(branch),
            (heal, 1.0),
            effort,
        )
    }

    pub fn on_target(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        let (effects, target, none) = (
            &self.rulebook.rule(self.id).effects,
            *self.target,
            Chances::certain(0),
        );
        if self.user.stun > 0 {
            return Outcomes::new([(target, none.clone(), false)], (none, 0.0), effort);
        }
        let wounds = !self.id.is_own() || effects.damage.is_some();
        // The losses, by the poison, stun and counters that come with them.
        let mut hits: BTreeMap<[i32; 2 + MAX_COUNTERS], Vec<(i32, f64)>> = BTreeMap::new();
        let mut misses = 0.0;
        for (check, chance) in self.chances(&effects.check, 0, 0, effort)?.iter() {
            let test = self.chances(&effects.hits, check, 1, effort)?;
            misses += chance * test.chance_that(|value| value == 0);
            let chance = chance * test.chance_that(|value| value != 0);
            if chance == 0.0 {
                continue;
            }
            let loss = self
                .damage(check, effort)?
                .map(|damage| past_guard(damage, target.guard));
            let [a, b, c, d] = self.counters(&effects.inflict, (&target, check), effort)?;
            let poison = self.chances(&effects.poison, check, 0, effort)?;
            let stun = self.chances(&effects.stun, check, 0, effort)?;
            for (marks, together) in jointly([poison, stun, a, b, c, d], effort)? {
                effort.spend(loss.len())?;
                hits.entry(marks)
                    .or_default()
                    .extend(loss.scaled(chance * together));
            }
        }
        let magick = if wounds && self.rulebook.magick {
            Chances::certain(target.charisma).rolled(effort)?
        } else {
            none.clone()
        };
        let gain = magick.map(|power| {
            if powers_up(power) {
                magick_gain(power)
            } else {
                0
            }
        });
        let branch =
            |([poison, stun, counters @ ..], loss): ([i32; 2 + MAX_COUNTERS], Vec<(i32, f64)>)| {
                let (mut action, mut after) = (Action::new(self.side, self.user, &target), target);
                (action.poison, action.stun, action.counters.values) = (poison, stun, counters);
                action.afflict(&mut after);
                (after, loss.into_iter().collect(), wounds)
            };
        let miss = (misses > 0.0).then(|| (target, none.scaled(misses).collect(), false));
        let chance = if hits.is_empty() { 0.0 } else { 1.0 - misses };
        Outcomes::new(
            hits.into_iter().map(branch).chain(miss),
            (gain, chance),
            effort,
        )
    }

    fn damage(&self, check: i32, effort: &mut Effort) -> Result<Chances, TooMany> {
        let weapon = match self.id.weapon() {
            Some(weapon) => Chances::certain(weapon),
            None if self.id == Move::Sword => {
                Chances::certain(sword_sides(last_digit(self.target.life.max(0)))).rolled(effort)?
            }
            None if self.id == Move::Retaliate => Chances::certain(self.user.weapon),
            None => {
                return self.chances(
                    &self.rulebook.rule(self.id).effects.damage,
                    check,
                    0,
                    effort,
                );
            }
        };
        weapon
            .map(|weapon| weapon + self.user.strength)
            .rolled(effort)
    }
}

fn reads_life(formula: &Formula) -> bool {
    formula.reads(|_, name| name == Name::Stat(Stat::Life))
}
