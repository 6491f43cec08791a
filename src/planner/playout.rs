//! Fights played ahead from some state, on dice that tell nothing of the real fight's.

use std::borrow::Cow;

use crate::plain_turn::{Head, PlainTurn};
use crate::rules::action::is_dead;
use crate::rules::dice::{Stream, TurnDice, Use, halves};
use crate::rules::{Move, Rulebook, Vitals};
use crate::scenario::{Encounter, Lineup, State};
use crate::strategy::{Situation, Strategy};

/// Plays out any state of one fight.
pub(crate) struct Playouts<'a> {
    pub lineup: &'a Lineup,
    encounters: Vec<Encounter>,
    seed: u64,
}

/// Where a playout stands.
#[derive(Clone, Copy)]
pub(crate) struct PlayoutState {
    pub hero: Vitals<i32>,
    pub head: Head,
    /// Since the playout began.
    pub turns: usize,
    pub is_won: bool,
}

impl PlayoutState {
    pub fn at(start: &State) -> Self {
        Self {
            hero: start.hero,
            head: Head {
                vitals: start.foe,
                place: start.foe_index as u32,
                pattern_place: start.place,
            },
            turns: 0,
            is_won: false,
        }
    }

    /// What a strategy sees of it.
    pub fn situation<'a>(
        &'a self,
        encounter: &'a Encounter,
        rulebook: &'a Rulebook,
    ) -> Situation<'a, i32> {
        let vitals = [&self.hero, &self.head.vitals];
        Situation::during(encounter, rulebook, vitals, self.head.pattern_place)
    }
}

impl<'a> Playouts<'a> {
    /// It sees so many foes, and takes a fight as won once they have fallen.
    pub fn new(lineup: &'a Lineup, foes: usize, seed: u64) -> Self {
        Self {
            lineup,
            encounters: lineup.encounters().take(foes).collect(),
            seed,
        }
    }

    /// The dice of one playout. The same number gives the same dice, which makes comparisons fair.
    pub fn dice(&self, number: u64) -> Stream<i32> {
        let [low, high] = halves(number);
        Stream::new(self.seed, Use::Playout, [low, high, 0])
    }

    /// The moves that the hero can play in a state, each after its place in the hero's list.
    pub fn playable_moves(&self, state: &State) -> Vec<(usize, Move)> {
        let rulebook = &self.lineup.rulebook;
        let moves = &self.lineup.hero.profile.moves;
        let places = moves.iter().copied().enumerate();
        places
            .filter(|&(_, choice)| rulebook.can_play(choice, moves, &state.hero))
            .collect()
    }

    /// Plays from a state until the fight is decided, or for so many turns. A move that can't be
    /// played gives way to the hero's plainest.
    pub fn play(
        &self,
        start: &State,
        mut dice: Stream<i32>,
        max_turns: usize,
        mut choose: impl FnMut(&PlayoutState, &Encounter) -> Move,
    ) -> PlayoutState {
        let rulebook = &*self.lineup.rulebook;
        let hero_moves = &*self.lineup.hero.profile.moves;
        let mut now = PlayoutState::at(start);
        let Some(first) = self.encounter(now.head.place) else {
            now.is_won = true;
            return now;
        };
        let mut traits = Cow::Borrowed(&first.hero.profile.traits[..]);
        let mut triggers = first.hero.profile.triggers;
        let hero_start_life = first.hero.start_life;

        while let Some(encounter) = self.encounter(now.head.place)
            && now.turns < max_turns
            && !is_dead(now.hero.life)
        {
            let turn_dice = TurnDice::draw(&mut dice, rulebook.rule_set.dice);
            now.head
                .pick_intent(&encounter.foe_group, &now.hero, hero_start_life, turn_dice);
            let mut choice = choose(&now, encounter);
            if !rulebook.can_play(choice, hero_moves, &now.hero) {
                choice = rulebook.fallback(hero_moves);
            }
            let turn = PlainTurn {
                rulebook,
                hero_moves,
                foe_group_at: |place| Some(&self.encounter(place)?.foe_group),
                hero: &mut now.hero,
                hero_start_life,
                traits: &mut traits,
                triggers: &mut triggers,
                head: &mut now.head,
            };
            turn.play(choice, turn_dice);
            now.turns += 1;
        }
        now.is_won = self.encounter(now.head.place).is_none();
        now
    }

    /// Plays `opening`, and then by a strategy.
    pub fn play_strategy(
        &self,
        opening: Move,
        strategy: &Strategy,
        start: &State,
        dice: Stream<i32>,
        max_turns: usize,
    ) -> PlayoutState {
        self.play(start, dice, max_turns, |now, encounter| {
            if now.turns == 0 {
                opening
            } else {
                strategy.choose(&now.situation(encounter, &self.lineup.rulebook))
            }
        })
    }

    /// The fight against the foe at this place in the array, if it is one of those seen.
    fn encounter(&self, place: u32) -> Option<&Encounter> {
        let first_place = self.encounters.first()?.index as usize;
        self.encounters
            .get((place as usize).checked_sub(first_place)?)
    }
}
