//! All that one action may lead to, with its chances.
//!
//! What it does to its user and what it does to its target are independent, so each is worked out alone.

use std::collections::BTreeMap;

use super::action::{
    Action, begin_action, last_digit, magick_gain, past_guard, powers_up, sword_sides,
};
use super::approach::Approach;
use super::chances::{Chances, Effort, TooMany};
use super::formula::{BlowAmounts, Formula, Name, Scope, TraitValue};
use super::moves::Move;
use super::rulebook::Rulebook;
use super::stats::{Side, Stat};
use super::vitals::{MAX_COUNTERS, Vitals};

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

/// A [`Branch`] whose change of life is yet to be worked out.
struct BareBranch {
    vitals: Vitals<i32>,
    loss: Chances,
    gains: bool,
}

/// What a hit leaves on its target beside the loss: poison, stun, and then each counter.
type Afflictions = [i32; 2 + MAX_COUNTERS];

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

    /// Those of a stunned creature's action, which leaves this one as given.
    fn of_lost_action(vitals: Vitals<i32>, effort: &mut Effort) -> Result<Self, TooMany> {
        let branch = BareBranch {
            vitals,
            loss: Chances::certain(0),
            gains: false,
        };
        Self::new(vec![branch], Chances::certain(0), 0.0, effort)
    }

    fn new(
        branches: Vec<BareBranch>,
        gain: Chances,
        hits: f64,
        effort: &mut Effort,
    ) -> Result<Self, TooMany> {
        let branch = |bare: BareBranch| {
            let BareBranch {
                vitals,
                loss,
                gains,
            } = bare;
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
    // Each becomes a whole `Vitals`, which is this many times the size of a plain outcome.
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
            vitals: [self.user, self.target],
            traits: self.traits,
            check,
            approach: Approach::head_on(0),
            blow: BlowAmounts::none(0),
        };
        effort.spend(1)?;
        match formula {
            Some(formula) => Chances::of(formula, &scope, effort),
            None => Ok(Chances::certain(otherwise)),
        }
    }

    /// The chances of each counter, which stays as it is without a formula.
    fn counters(
        &self,
        formulas: &[Option<Formula>; MAX_COUNTERS],
        owner: &Vitals<i32>,
        check: i32,
        effort: &mut Effort,
    ) -> Result<[Chances; MAX_COUNTERS], TooMany> {
        let mut counters: [Chances; MAX_COUNTERS] = Default::default();
        for (index, formula) in formulas.iter().enumerate() {
            let unchanged = owner.counters.values[index];
            counters[index] = self.chances(formula, check, unchanged, effort)?;
        }
        Ok(counters)
    }

    pub fn on_user(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        let rule = self.rulebook.rule(self.id);
        let mut user = *self.user;
        begin_action(&mut user);
        if self.user.stun > 0 {
            return Outcomes::of_lost_action(user, effort);
        }
        if self.side == Side::Hero
            && let Some(place) = self.moves.iter().position(|&known| known == self.id)
        {
            user.counters.uses[place] -= i32::from(rule.uses.is_some());
            user.bombs -= i32::from(self.id == Move::Bomb);
        }

        let heal = match self.id {
            Move::Lettuce => Chances::certain(user.charisma).rolled(effort)?,
            _ => self.chances(&rule.effects.heal, 0, 0, effort)?,
        };
        let [first, second, third, fourth] =
            self.counters(&rule.effects.set, self.user, 0, effort)?;
        let guard = self.chances(&rule.effects.guard, 0, 0, effort)?;

        let mut branches = Vec::new();
        for (values, chance) in jointly([guard, first, second, third, fourth], effort)? {
            let [guard, counters @ ..] = values;
            user.guard = guard;
            user.counters.values = counters;
            branches.push(BareBranch {
                vitals: user,
                loss: no_loss(chance),
                gains: true,
            });
        }
        Outcomes::new(branches, heal, 1.0, effort)
    }

    pub fn on_target(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        if self.user.stun > 0 {
            return Outcomes::of_lost_action(*self.target, effort);
        }
        let effects = &self.rulebook.rule(self.id).effects;
        let mut losses: BTreeMap<Afflictions, Vec<(i32, f64)>> = BTreeMap::new();
        let mut miss_chance = 0.0;
        for (check, check_chance) in self.chances(&effects.check, 0, 0, effort)?.iter() {
            let hits = self.chances(&effects.hits, check, 1, effort)?;
            miss_chance += check_chance * hits.chance_that(|value| value == 0);
            let hit_chance = check_chance * hits.chance_that(|value| value != 0);
            if hit_chance == 0.0 {
                continue;
            }
            let damage = self.damage(check, effort)?;
            let loss = damage.map(|damage| past_guard(damage, self.target.guard));
            for (afflictions, chance) in self.afflictions(check, effort)? {
                effort.spend(loss.len())?;
                let scaled = loss.scaled(hit_chance * chance);
                losses.entry(afflictions).or_default().extend(scaled);
            }
        }

        let wounds = !self.id.is_own() || effects.damage.is_some();
        let gain = if wounds && self.rulebook.magick {
            self.magick_gain(effort)?
        } else {
            Chances::certain(0)
        };
        let hit_chance = if losses.is_empty() {
            0.0
        } else {
            1.0 - miss_chance
        };

        let mut branches = Vec::new();
        for (afflictions, loss) in losses {
            branches.push(BareBranch {
                vitals: self.afflicted_target(afflictions),
                loss: loss.into_iter().collect(),
                gains: wounds,
            });
        }
        if miss_chance > 0.0 {
            branches.push(BareBranch {
                vitals: *self.target,
                loss: no_loss(miss_chance),
                gains: false,
            });
        }
        Outcomes::new(branches, gain, hit_chance, effort)
    }

    fn afflictions(
        &self,
        check: i32,
        effort: &mut Effort,
    ) -> Result<Vec<(Afflictions, f64)>, TooMany> {
        let effects = &self.rulebook.rule(self.id).effects;
        let [first, second, third, fourth] =
            self.counters(&effects.inflict, self.target, check, effort)?;
        let poison = self.chances(&effects.poison, check, 0, effort)?;
        let stun = self.chances(&effects.stun, check, 0, effort)?;
        jointly([poison, stun, first, second, third, fourth], effort)
    }

    fn afflicted_target(&self, afflictions: Afflictions) -> Vitals<i32> {
        let [poison, stun, counters @ ..] = afflictions;
        let mut action = Action::new(self.side, self.user, self.target);
        action.poison = poison;
        action.stun = stun;
        action.counters.values = counters;

        let mut target = *self.target;
        action.afflict(&mut target);
        target
    }

    /// The life that the target's charisma roll gives it.
    fn magick_gain(&self, effort: &mut Effort) -> Result<Chances, TooMany> {
        let power = Chances::certain(self.target.charisma).rolled(effort)?;
        Ok(power.map(|power| {
            if powers_up(power) {
                magick_gain(power)
            } else {
                0
            }
        }))
    }

    fn damage(&self, check: i32, effort: &mut Effort) -> Result<Chances, TooMany> {
        let weapon = match self.id.weapon() {
            Some(weapon) => Chances::certain(weapon),
            None if self.id == Move::Sword => {
                Chances::certain(sword_sides(last_digit(self.target.life.max(0)))).rolled(effort)?
            }
            None if self.id == Move::Retaliate => Chances::certain(self.user.weapon),
            None => {
                let effects = &self.rulebook.rule(self.id).effects;
                return self.chances(&effects.damage, check, 0, effort);
            }
        };
        weapon
            .map(|weapon| weapon + self.user.strength)
            .rolled(effort)
    }
}

/// A loss of 0, with this much of the chance.
fn no_loss(chance: f64) -> Chances {
    Chances::certain(0).scaled(chance).collect()
}

fn reads_life(formula: &Formula) -> bool {
    formula.reads(|_, name| name == Name::Stat(Stat::Life))
}
