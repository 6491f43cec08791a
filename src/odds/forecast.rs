use std::ops::RangeInclusive;

use super::chances::{Damage, Magick, hero_change};
use crate::rules::Move;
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
                stretches.push((first..=sides as u32 - 1, rolls[index..].iter().map(|&(_, each)| each).sum()));
                first = sides as u32;
            }
        }
        Self(stretches)
    }

    /// Each stretch of damage from 0 up, with the chance of each value in it.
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

/// The exact odds of the next turn, for one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The hero's damage roll.
    pub dealt: Distribution,
    /// The retaliation, by this foe or the next. It is 0 when the turn wins the fight.
    pub taken: Distribution,
    /// The chance that the foe dies.
    pub kill: f64,
    /// The chance that the hero ends the turn dead.
    pub die: f64,
}

impl Forecast {
    /// The odds of a move, or `None` if the fight is won, the hero is dead, or it has no bomb to throw.
    pub fn new(lineup: &Lineup, choice: Move) -> Option<Self> {
        let mut stages = lineup.stages();
        let (Stage { hero, foe, .. }, next) = (stages.next()?, stages.next());
        if hero.life < 1 || (choice == Move::Bomb && hero.bombs < 1) {
            return None;
        }
        let damage = Damage::of_move(choice, hero.strength, foe.stats.life);
        let kills = |(gain, chance): (usize, f64)| chance * damage.at_least(i64::from(foe.stats.life) + gain as i64);
        let kill = Magick::new(foe.stats.charisma).outcomes().map(kills).sum::<f64>().min(1.0);

        let mut taken = Vec::new();
        let mut die = 0.0;
        for (chance, striker) in [(1.0 - kill, Some((hero, foe))), (kill, next.map(|stage| (stage.hero, stage.foe)))] {
            let Some((struck, striker)) = striker else {
                taken.push((1, chance));
                continue;
            };
            let reach = striker.stats.reach();
            taken.push((reach as usize, chance / f64::from(reach)));
            let change = hero_change(choice, hero.charisma, struck.charisma, &striker.stats);
            let fatal = change.outcomes().take_while(|&(change, _)| i64::from(struck.life) + change < 1);
            die += chance * fatal.map(|(_, mass)| mass).sum::<f64>();
        }
        Some(Self {
            dealt: Distribution::of_rolls(damage.0),
            taken: Distribution::of_rolls(taken),
            kill,
            die: die.min(1.0),
        })
    }
}
