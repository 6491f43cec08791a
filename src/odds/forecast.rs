use std::ops::RangeInclusive;

use bevy::platform::collections::HashMap;

use super::chances::{Damage, Magick, hero_change};
use super::walk::{Phase, Position, Walker};
use crate::rules::outcomes::{Attempt, Outcomes};
use crate::rules::turn::Cause;
use crate::rules::{Chances, Effort, Move, Side, TooMany};
use crate::scenario::{Lineup, Stage};

/// A distribution of damage, as stretches of values that are equally likely.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution(Vec<(RangeInclusive<u32>, f64)>);

impl Distribution {
    /// From plain rolls, each given by its sides and the chance of each of its values.
    fn of_rolls(mut rolls: Vec<(usize, f64)>) -> Self {
        rolls.retain(|&(_, each)| each > 0.0);
        rolls.sort_by_key(|&(sides, _)| sides);
        let mut stretches = Vec::new();
        let mut first = 0;
        for (index, &(sides, _)) in rolls.iter().enumerate() {
            if sides as u32 > first {
                stretches.push((
                    first..=sides as u32 - 1,
                    rolls[index..].iter().map(|&(_, each)| each).sum(),
                ));
                first = sides as u32;
            }
        }
        Self(stretches)
    }

    fn of_chances(chances: &Chances) -> Self {
        /// Chances that differ by less than this share differ only by rounding.
        const ALIKE: f64 = 1e-12;
        let mut stretches: Vec<(RangeInclusive<u32>, f64)> = Vec::new();
        for (value, chance) in chances.iter().map(|(value, chance)| (value as u32, chance)) {
            match stretches.last_mut() {
                Some((range, each))
                    if range.end() + 1 == value && (*each - chance).abs() <= ALIKE * chance =>
                {
                    *range = *range.start()..=value;
                }
                _ => stretches.push((value..=value, chance)),
            }
        }
        Self(stretches)
    }

    /// The smallest damage that can happen.
    pub fn least(&self) -> u32 {
        self.0.first().map_or(0, |(range, _)| *range.start())
    }

    /// Each stretch of damage that can happen, rising, with the chance of each value in it.
    pub fn stretches(&self) -> &[(RangeInclusive<u32>, f64)] {
        &self.0
    }

    /// The largest damage that can happen.
    pub fn most(&self) -> u32 {
        self.0.last().map_or(0, |(range, _)| *range.end())
    }

    /// The average damage.
    pub fn mean(&self) -> f64 {
        let weighted = |(range, each): &(RangeInclusive<u32>, f64)| {
            let (first, last) = (f64::from(*range.start()), f64::from(*range.end()));
            each * (last - first + 1.0) * (first + last) / 2.0
        };
        self.0.iter().map(weighted).sum()
    }
}

/// What one action does, by itself.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Impact {
    /// The chance that it doesn't miss.
    pub hits: f64,
    /// Past any guard. A miss is 0.
    pub damage: Distribution,
}

impl Impact {
    pub fn of(attempt: &Attempt, effort: &mut Effort) -> Result<Self, TooMany> {
        Ok(Self::from(&attempt.on_target(effort)?))
    }
}

impl From<&Outcomes> for Impact {
    fn from(on_target: &Outcomes) -> Self {
        Self {
            hits: on_target.hits,
            damage: Distribution::of_chances(&on_target.loss()),
        }
    }
}

/// The exact odds of the next turn, for one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The chance that the move doesn't miss. It is 0 for a stunned hero.
    pub hits: f64,
    /// The hero's damage, past any guard. A miss is 0.
    pub dealt: Distribution,
    /// Likewise of this foe or the next. It is 0 when the hero's hit wins the fight.
    pub taken: Distribution,
    /// The chance that the foe dies, of the hit or of poison.
    pub kill: f64,
    /// The chance that the hero ends the turn dead.
    pub die: f64,
}

impl Forecast {
    /// The odds of a move, or `None` if the fight is won, the hero is dead, or it can't play the move.
    /// It is also `None` if the turn has millions of outcomes.
    pub fn new(lineup: &Lineup, choice: Move) -> Option<Self> {
        let hero = &lineup.hero;
        if hero.vitals.life < 1
            || !lineup
                .rulebook
                .can_play(choice, &hero.profile.moves, &hero.vitals)
        {
            None
        } else if lineup.plays_as_classic() {
            Self::in_closed_form(lineup, choice)
        } else {
            Self::by_walking(lineup, Position::at_start_of(0, lineup.state()?), choice).ok()
        }
    }

    /// Follows every way through one turn.
    fn by_walking(lineup: &Lineup, start: Position, choice: Move) -> Result<Self, TooMany> {
        use Phase::{Answer, Choose, Close, Loot};
        let (life, effort) = (lineup.hero.vitals.life, &mut Effort::ample());
        let mut walker = Walker::new(lineup, 2, life..=life);
        let Impact { hits, damage } = Impact::of(
            &walker.encounters[0].opening(&lineup.rulebook, Side::Hero, choice),
            effort,
        )?;
        let (mut kill, mut die, mut taken) = (0.0, 0.0, Vec::new());
        // In the order of their finding, so that every run sums alike.
        let (mut reached, mut places) = (vec![(start, vec![(life, 1.0)])], HashMap::new());
        for phase in [Choose, Loot(Cause::Hit), Answer, Loot(Cause::Poison), Close] {
            let due = reached
                .iter_mut()
                .filter(|(position, _)| position.phase == phase);
            let due: Vec<(Position, Chances)> = due
                .map(|(position, lives)| (*position, lives.drain(..).collect()))
                .collect();
            let all = || due.iter().map(|(_, lives)| lives);
            walker.lives = all().map(Chances::least).min().unwrap_or(1)
                ..=all().map(Chances::most).max().unwrap_or(1);
            for (from, lives) in &due {
                for way in walker.ways(from, choice, effort)? {
                    let mut after = Vec::new();
                    for change in &*way.changes {
                        for (life, chance) in
                            lives.iter().filter(|(life, _)| change.lives.contains(life))
                        {
                            after.extend(
                                change
                                    .after(life, from.hero.max_life, effort)?
                                    .scaled(chance),
                            );
                            taken.extend(change.loss.scaled(chance).filter(|_| phase == Answer));
                        }
                    }
                    let after: Chances = after.into_iter().collect();
                    let survives = after.chance_that(|life| life > 0);
                    die += after.chance_that(|life| life < 1);
                    for (next, chance) in way.nexts {
                        let is_kill = next.is_none_or(|next| matches!(next.phase, Loot(_)));
                        kill += if is_kill && from.stage == 0 {
                            survives * chance
                        } else {
                            0.0
                        };
                        taken.extend(
                            (next.is_none() && phase == Choose).then_some((0, survives * chance)),
                        );
                        let Some(next) = next.filter(|next| next.phase != Choose && next.stage < 2)
                        else {
                            continue;
                        };
                        let place = *places.entry(next).or_insert(reached.len());
                        reached.extend((place == reached.len()).then(|| (next, Vec::new())));
                        effort.spend(after.len())?;
                        reached[place]
                            .1
                            .extend(after.scaled(chance).filter(|&(life, _)| life > 0));
                    }
                }
            }
        }
        let taken = Distribution::of_chances(&taken.into_iter().collect());
        Ok(Self {
            hits,
            dealt: damage,
            taken,
            kill: kill.min(1.0),
            die: die.min(1.0),
        })
    }

    fn in_closed_form(lineup: &Lineup, choice: Move) -> Option<Self> {
        let mut stages = lineup.stages();
        let (Stage { hero, foe, .. }, next) = (stages.next()?, stages.next());
        let damage = Damage::of_move(choice, hero.strength, foe.stats.life);
        let kills = |(gain, chance): (usize, f64)| {
            chance * damage.at_least(i64::from(foe.stats.life) + gain as i64)
        };
        let kill = Magick::new(foe.stats.charisma)
            .outcomes()
            .map(kills)
            .sum::<f64>()
            .min(1.0);

        let mut taken = Vec::new();
        let mut die = 0.0;
        for (chance, striker) in [
            (1.0 - kill, Some((hero, foe))),
            (kill, next.map(|stage| (stage.hero, stage.foe))),
        ] {
            let Some((struck, striker)) = striker else {
                taken.push((1, chance));
                continue;
            };
            let reach = striker.stats.reach();
            taken.push((reach as usize, chance / f64::from(reach)));
            let change = hero_change(choice, hero.charisma, struck.charisma, &striker.stats);
            let fatal = change
                .outcomes()
                .take_while(|&(change, _)| i64::from(struck.life) + change < 1);
            die += chance * fatal.map(|(_, mass)| mass).sum::<f64>();
        }
        Some(Self {
            hits: 1.0,
            dealt: Distribution::of_rolls(damage.0),
            taken: Distribution::of_rolls(taken),
            kill,
            die: die.min(1.0),
        })
    }
}
