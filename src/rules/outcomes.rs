//! All that an action of one blow may lead to, with its chances, if it sets off no trigger.
//!
//! What it does to its user and what it does to its target are independent, so each is worked out
//! alone. `exchange` has the actions that tie the two together.

use super::action::{begin_action, last_digit, magick_gain, past_guard, powers_up, sword_sides};
use super::approach::Approach;
use super::chances::{Chances, Effort, TooMany};
use super::effect_chances::{BlowChances, EffectChances};
use super::formula::{BlowAmounts, Formula, Scope, TraitValue, Whose};
use super::moves::Move;
use super::rulebook::Rulebook;
use super::rulebook_moves::{guard_held, pay_for};
use super::stats::Side;
use super::vitals::Vitals;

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

impl Attempt<'_> {
    /// Whether any of its outcomes depends on one side's life, other than by adding to it.
    pub fn reads_life_of(&self, side: Side) -> bool {
        let whose = Whose::of(side, self.side);
        let mut formulas = self.rulebook.rule(self.id).effects.formulas();
        (self.id == Move::Sword && whose == Whose::Target)
            || formulas.any(|formula| formula.reads_life(whose))
    }

    /// Whether what becomes of either creature depends on the other's life.
    pub fn ties_lives(&self) -> bool {
        let effects = &self.rulebook.rule(self.id).effects;
        let reads = |whose| move |formula: &Formula| formula.reads_life(whose);
        effects.on_user().flatten().any(reads(Whose::Target))
            || effects.on_target().flatten().any(reads(Whose::User))
    }

    pub fn on(&self, side: Side, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        if side == self.side {
            self.on_user(effort)
        } else {
            self.on_target(effort)
        }
    }

    /// Lends its formulas, which read the user's guard after the drop.
    pub(super) fn with_formulas<T>(&self, work: impl FnOnce(EffectChances) -> T) -> T {
        let user = Vitals {
            guard: guard_held(self.user),
            ..*self.user
        };
        work(EffectChances {
            effects: &self.rulebook.rule(self.id).effects,
            scope: Scope {
                vitals: [&user, self.target],
                traits: self.traits,
                check: 0,
                approach: Approach::head_on(0),
                blow: BlowAmounts::none(0),
            },
        })
    }

    pub fn is_lost_to_stun(&self) -> bool {
        self.user.stun > 0
    }

    /// Whether the hero moves again before the foe acts.
    pub fn is_quick(&self) -> bool {
        self.side == Side::Hero && !self.is_lost_to_stun() && self.rulebook.rule(self.id).is_quick
    }

    /// Whether a blow of it that doesn't miss lands.
    pub fn wounds(&self) -> bool {
        !self.id.is_own() || self.rulebook.rule(self.id).effects.damage.is_some()
    }

    /// The user after all that isn't rolled.
    pub(super) fn begun_user(&self) -> Vitals<i32> {
        let mut user = *self.user;
        begin_action(&mut user);
        user.guard = guard_held(self.user);
        if self.side == Side::Hero {
            let acts = !self.is_lost_to_stun();
            pay_for(self.rulebook, self.moves, self.id, &mut user, acts);
            user.bombs -= i32::from(acts && self.id == Move::Bomb);
            user.counters.holds_guard = self.is_quick().into();
        }
        user
    }

    pub(super) fn heal(&self, effort: &mut Effort) -> Result<Chances, TooMany> {
        if self.id == Move::Lettuce {
            return Chances::certain(self.user.charisma).rolled(effort);
        }
        self.with_formulas(|formulas| formulas.of(&formulas.effects.heal, 0, effort))
    }

    pub(super) fn blow(&self, effort: &mut Effort) -> Result<BlowChances, TooMany> {
        let damage = self.built_in_damage(effort)?;
        self.with_formulas(|formulas| formulas.blow(damage.as_ref(), effort))
    }

    pub fn on_user(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        let begun = self.begun_user();
        if self.is_lost_to_stun() {
            return Outcomes::of_lost_action(begun, effort);
        }

        let mut branches = Vec::new();
        for (boons, chance) in self.with_formulas(|formulas| formulas.boons(effort))? {
            let mut vitals = begun;
            boons.apply(&mut vitals);
            branches.push(BareBranch {
                vitals,
                loss: no_loss(chance),
                gains: true,
            });
        }
        Outcomes::new(branches, self.heal(effort)?, 1.0, effort)
    }

    /// Of its first blow.
    pub fn on_target(&self, effort: &mut Effort) -> Result<Outcomes, TooMany> {
        if self.is_lost_to_stun() {
            return Outcomes::of_lost_action(*self.target, effort);
        }
        let blow = self.blow(effort)?;
        let hit_chance = if blow.hits.is_empty() {
            0.0
        } else {
            1.0 - blow.miss
        };

        let mut branches = Vec::new();
        for (afflictions, damage) in blow.hits {
            let mut vitals = *self.target;
            afflictions.apply(&mut vitals);
            branches.push(BareBranch {
                vitals,
                loss: damage.map(|damage| past_guard(damage, vitals.guard)),
                gains: self.wounds(),
            });
        }
        if blow.miss > 0.0 {
            branches.push(BareBranch {
                vitals: *self.target,
                loss: no_loss(blow.miss),
                gains: false,
            });
        }
        let gain = magick_chances(self.rulebook, self.wounds(), self.target, effort)?;
        Outcomes::new(branches, gain, hit_chance, effort)
    }

    fn built_in_damage(&self, effort: &mut Effort) -> Result<Option<Chances>, TooMany> {
        let weapon = match self.id.weapon() {
            Some(weapon) => Chances::certain(weapon),
            None if self.id == Move::Sword => {
                Chances::certain(sword_sides(last_digit(self.target.life.max(0)))).rolled(effort)?
            }
            None if self.id == Move::Retaliate => Chances::certain(self.user.weapon),
            None => return Ok(None),
        };
        let reach = weapon.map(|weapon| weapon + self.user.strength);
        reach.rolled(effort).map(Some)
    }
}

/// The life that a victim's charisma roll gives it, if the blow `wounds`.
pub(super) fn magick_chances(
    rulebook: &Rulebook,
    wounds: bool,
    victim: &Vitals<i32>,
    effort: &mut Effort,
) -> Result<Chances, TooMany> {
    if !wounds || !rulebook.magick {
        return Ok(Chances::certain(0));
    }
    let power = Chances::certain(victim.charisma).rolled(effort)?;
    Ok(power.map(|power| {
        if powers_up(power) {
            magick_gain(power)
        } else {
            0
        }
    }))
}

/// A loss of 0, with this much of the chance.
fn no_loss(chance: f64) -> Chances {
    Chances::certain(0).scaled(chance).collect()
}
