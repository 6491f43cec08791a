//! Fights played in the head, on dice of their own.

use std::borrow::Cow;

use crate::plain_turn::{Head, PlainTurn};
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice, Use, halves};
use crate::rules::{Move, Rulebook, Vitals};
use crate::scenario::{Encounter, Lineup, State};
use crate::strategy::{Situation, Strategy};

pub(crate) struct Imagination<'a> {
    pub lineup: &'a Lineup,
    encounters: Vec<Encounter>,
    seed: u64,
}

/// Where an imagined fight stands.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub hero: Vitals<i32>,
    pub head: Head,
    pub turns: usize,
    pub is_won: bool,
}

impl Moment {
    pub fn situation<'a>(
        &'a self,
        encounter: &'a Encounter,
        rulebook: &'a Rulebook,
    ) -> Situation<'a, i32> {
        Situation::during(
            encounter,
            rulebook,
            [&self.hero, &self.head.vitals],
            self.head.pattern_place,
        )
    }
}

impl<'a> Imagination<'a> {
    /// It sees so many foes, and takes a fight as won once they have fallen.
    pub fn new(lineup: &'a Lineup, foes: usize, seed: u64) -> Self {
        Self {
            lineup,
            encounters: lineup.encounters().take(foes).collect(),
            seed,
        }
    }

    /// The dice of one imagined fight. The same number gives the same dice, which makes comparisons fair.
    pub fn dice(&self, number: u64) -> Stream<i32> {
        let [low, high] = halves(number);
        Stream::new(self.seed, Use::Imagined, [low, high, 0])
    }

    fn encounter(encounters: &[Encounter], place: u32) -> Option<&Encounter> {
        encounters.get((place as usize).checked_sub(encounters.first()?.index as usize)?)
    }

    /// Plays from a state until the fight is decided, or for so many turns. A move that can't be played gives
    /// way to the hero's plainest.
    pub fn play(
        &mut self,
        from: &State,
        mut dice: Stream<i32>,
        max_turns: usize,
        mut choose: impl FnMut(&Moment, &Encounter) -> Move,
    ) -> Moment {
        let head = Head {
            vitals: from.foe,
            place: from.foe_index as u32,
            pattern_place: from.place,
        };
        let mut now = Moment {
            hero: from.hero,
            head,
            turns: 0,
            is_won: false,
        };
        let (rulebook, hero_moves) = (&*self.lineup.rulebook, &*self.lineup.hero.profile.moves);
        let encounter_at = |place| Self::encounter(&self.encounters, place);
        let mut traits =
            Cow::from(encounter_at(head.place).map_or(&[][..], |first| &first.hero.profile.traits));
        while now.turns < max_turns && !is_dead(now.hero.life) {
            let Some(encounter) = encounter_at(now.head.place) else {
                break;
            };
            let wanted = choose(&now, encounter);
            let choice = if rulebook.can_play(wanted, hero_moves, &now.hero) {
                wanted
            } else {
                rulebook.fallback(hero_moves)
            };
            let (foe_group_at, traits) =
                (|place| Some(&encounter_at(place)?.foe_group), &mut traits);
            PlainTurn {
                rulebook,
                hero_moves,
                foe_group_at,
                hero: &mut now.hero,
                traits,
                head: &mut now.head,
            }
            .play(choice, TurnDice::draw(&mut dice, rulebook.rule_set.dice));
            now.turns += 1;
        }
        Moment {
            is_won: encounter_at(now.head.place).is_none(),
            ..now
        }
    }

    /// Likewise by a strategy, after any `first` move.
    pub fn follow(
        &mut self,
        (first, strategy): (Option<Move>, &Strategy),
        from: &State,
        dice: Stream<i32>,
        max_turns: usize,
    ) -> Moment {
        let rulebook = &self.lineup.rulebook;
        self.play(from, dice, max_turns, |now, encounter| {
            first
                .filter(|_| now.turns == 0)
                .unwrap_or_else(|| strategy.choose(&now.situation(encounter, rulebook)))
        })
    }
}
