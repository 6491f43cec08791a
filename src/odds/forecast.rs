//! The exact odds of a single turn.

use super::distribution::Distribution;
use super::rolls::{ChangeChances, Damage, Magick, UniformRoll};
use super::turn_walk::TurnWalk;
use crate::rules::action::is_dead;
use crate::rules::exchange::{BlowExchange, Opponents};
use crate::rules::outcomes::Attempt;
use crate::rules::{Effort, Move, Side, TooMany, TriggerId};
use crate::scenario::{Lineup, Stage, State};

/// The exact odds of the next turn, for one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The chance that a blow of the move doesn't miss. It is 0 for a stunned hero.
    pub hits: f64,
    /// The hero's damage, past any guard, over all its blows and the triggers that they set off. A miss is 0.
    pub dealt: Distribution,
    /// Likewise of this foe or the next, with any triggers that the hero's blows set off.
    pub taken: Distribution,
    /// The chance that the foe dies, of the hit, a trigger or poison.
    pub kill: f64,
    /// The chance that the hero ends the turn dead.
    pub die: f64,
}

impl Forecast {
    /// The odds of a move, or `None` if the fight is won, the hero is dead, or it can't play the move.
    /// It is also `None` if the turn has millions of outcomes.
    pub fn new(lineup: &Lineup, choice: Move) -> Option<Self> {
        let start = lineup.state()?;
        let hero_moves = &lineup.hero.profile.moves;
        if is_dead(start.hero.life) || !lineup.rulebook.can_play(choice, hero_moves, &start.hero) {
            return None;
        }

        if lineup.plays_as_classic() {
            return Some(Self::in_closed_form(lineup, choice));
        }
        // `TooMany` says no more than `None` does.
        Self::by_walking(lineup, &start, choice).ok()
    }

    fn by_walking(lineup: &Lineup, start: &State, choice: Move) -> Result<Self, TooMany> {
        let mut effort = Effort::ample();
        let encounter = lineup.encounters().next().expect("a foe is left");
        let attempt = encounter.opening(&lineup.rulebook, Side::Hero, choice);
        let impact = Impact::of(encounter.opponents(&lineup.rulebook), &attempt, &mut effort)?;

        let turn = TurnWalk::through(lineup, start, choice, &mut effort)?;
        Ok(Self {
            hits: impact.hits,
            dealt: impact.damage,
            taken: Distribution::of_chances(&turn.taken.into_iter().collect()),
            kill: turn.kill.min(1.0),
            die: turn.die.min(1.0),
        })
    }

    fn in_closed_form(lineup: &Lineup, choice: Move) -> Self {
        let mut stages = lineup.stages();
        let stage = stages.next().expect("a foe is left");
        let next_stage = stages.next();

        let damage = Damage::of_move(choice, stage.hero.strength, stage.foe.stats.life);
        let kill = chance_to_kill(&damage, &stage);

        // This foe retaliates if it lives. If it dies the next one does, unless the fight is won.
        let mut taken = Vec::new();
        let mut die = 0.0;
        for (chance, retaliation) in [(1.0 - kill, Some(stage)), (kill, next_stage)] {
            let Some(retaliation) = retaliation else {
                let no_damage = UniformRoll {
                    sides: 1,
                    each: chance,
                };
                taken.push(no_damage);
                continue;
            };
            let reach = retaliation.foe.stats.reach();
            taken.push(UniformRoll {
                sides: reach as usize,
                each: chance / f64::from(reach),
            });
            die += chance * chance_to_die(choice, &stage, &retaliation);
        }

        Self {
            hits: 1.0,
            dealt: Distribution::of_rolls(damage.rolls),
            taken: Distribution::of_rolls(taken),
            kill,
            die: die.min(1.0),
        }
    }
}

fn chance_to_kill(damage: &Damage, stage: &Stage) -> f64 {
    let foe = stage.foe.stats;
    let kills_by_gain = Magick::new(foe.charisma).outcomes().map(|(gain, chance)| {
        chance * damage.chance_of_at_least(i64::from(foe.life) + gain as i64)
    });
    kills_by_gain.sum::<f64>().min(1.0)
}

/// For a turn that begins at the stage `start`, and ends with a blow from the foe of `retaliation`.
fn chance_to_die(choice: Move, start: &Stage, retaliation: &Stage) -> f64 {
    let Stage { hero, foe, .. } = retaliation;
    ChangeChances::of_hero_turn(choice, start.hero.charisma, hero.charisma, &foe.stats)
        .outcomes()
        .take_while(|&(change, _)| i64::from(hero.life) + change < 1)
        .map(|(_, chance)| chance)
        .sum()
}

/// What one action does to its target, with the triggers that it sets off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Impact {
    /// The chance that a blow doesn't miss.
    pub hits: f64,
    /// Past any guard. A miss is 0.
    pub damage: Distribution,
    /// Those that have some chance of firing.
    pub triggers: Vec<TriggerId>,
}

impl Impact {
    pub fn of(
        opponents: Opponents,
        attempt: &Attempt,
        effort: &mut Effort,
    ) -> Result<Self, TooMany> {
        let first_blow = attempt.on_target(effort)?;
        let mut damage = first_blow.loss();
        let mut triggers = Vec::new();
        if opponents.is_tangled(attempt) {
            let mut vitals = [*attempt.user; 2];
            let victim = attempt.side.other() as usize;
            vitals[victim] = *attempt.target;
            let mut exchange = BlowExchange::new(opponents, vitals, true);
            exchange.act(attempt.side, attempt.id, effort)?;
            let states = exchange.states.iter();
            let totals = states.map(|(state, chance)| (state.damage_taken[victim], *chance));
            damage = totals.collect();
            triggers = exchange.fired;
        }
        Ok(Self {
            hits: first_blow.hits,
            damage: Distribution::of_chances(&damage),
            triggers,
        })
    }
}
