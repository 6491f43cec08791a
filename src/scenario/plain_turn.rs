//! A whole turn on plain numbers, for the engines that play one fight at a time outside the ECS.

use std::borrow::Cow;

use super::Rank;
use crate::rules::action::{Action, is_dead};
use crate::rules::by_book::ByBook;
use crate::rules::dice::TurnDice;
use crate::rules::turn::{self, Cause, Engine, Step};
use crate::rules::{Fighter, MoveId, Rulebook, Side, Tallies, TraitValue};

/// The foe that fights, which may be a new creature by the end of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub fighter: Fighter<i32>,
    /// In the array, from 1.
    pub place: u32,
    pub pattern_place: usize,
}

/// What a turn changes, and what it is played by.
pub(crate) struct PlainTurn<'a, 't, R> {
    pub book: &'a Rulebook,
    pub hero_moves: &'a [MoveId],
    /// The foe at a place in the array, if it is that long.
    pub rank_at: R,
    pub hero: &'a mut Fighter<i32>,
    /// The hero's, which are copied only if loot changes them.
    pub traits: &'a mut Cow<'t, [TraitValue]>,
    pub head: &'a mut Head,
}

/// Where a turn is taken up.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// At its start, with the hero's move.
    Choice(MoveId),
    /// Just after the head's death.
    Slain(Cause),
}

/// Life that a creature has lost.
#[derive(Clone, Copy)]
pub(crate) struct Harm {
    pub victim: Side,
    /// `None` for poison.
    pub by: Option<MoveId>,
    /// Of the foe in the exchange.
    pub place: u32,
    /// No more than the victim had.
    pub loss: i32,
    pub is_fatal: bool,
    /// What the hero has afterwards, before any loot.
    pub hero_life: i32,
}

impl<'a, R: Fn(u32) -> Option<&'a Rank>> PlainTurn<'a, '_, R> {
    #[inline(always)]
    pub fn play(self, choice: MoveId, dice: TurnDice) {
        self.play_from(Start::Choice(choice), dice, |_| {});
    }

    #[inline(always)]
    pub fn play_from(self, start: Start, dice: TurnDice, watch: impl FnMut(Harm)) {
        let (choice, first) = match start {
            Start::Choice(choice) => (choice, None),
            Start::Slain(cause) => (self.hero_moves[0], Some(Step::Loot(cause))),
        };
        let Some(rank) = (self.rank_at)(self.head.place) else {
            return;
        };
        let playing = [choice, rank.foe.profile.intent(self.head.pattern_place)];
        let action = Action::new(Side::Hero, self.hero, &self.head.fighter);
        turn::whole(&mut Playing {
            turn: self,
            awaited: first,
            watch,
            rank: Some(rank),
            playing,
            dice,
            action,
        });
    }
}

struct Playing<'a, 't, R, W> {
    turn: PlainTurn<'a, 't, R>,
    /// Steps are passed over until this one comes.
    awaited: Option<Step>,
    watch: W,
    /// The head's, or `None` once the turn has ended.
    rank: Option<&'a Rank>,
    /// By [`Side`].
    playing: [MoveId; 2],
    dice: TurnDice,
    action: Action<i32, Tallies<i32>>,
}

impl<'a, R: Fn(u32) -> Option<&'a Rank>, W> Playing<'a, '_, R, W> {
    fn take_loot(&mut self, from: &Rank) {
        let PlainTurn {
            hero,
            traits,
            head,
            rank_at,
            ..
        } = &mut self.turn;
        **hero = hero.boosted(from.loot);
        if from.has_gains() {
            from.add_gains(traits.to_mut());
        }
        head.place += 1;
        self.rank = rank_at(head.place);
        if let Some(Rank { foe, .. }) = self.rank {
            (head.fighter, head.pattern_place) = (foe.fighter, 0);
            self.playing[Side::Array as usize] = foe.profile.intent(0);
        }
    }
}

impl<'a, R: Fn(u32) -> Option<&'a Rank>, W: FnMut(Harm)> Engine for Playing<'a, '_, R, W> {
    #[inline(always)]
    fn take(&mut self, step: Step) {
        self.awaited = self.awaited.filter(|&awaited| awaited != step);
        let (Some(rank), None) = (self.rank, self.awaited) else {
            return;
        };
        let PlainTurn {
            book,
            hero_moves,
            hero,
            traits,
            head,
            ..
        } = &mut self.turn;
        let [choice, intent] = self.playing.map(|id| [(id, true)]);
        let (playing, traits) = (
            [&choice[..], &intent],
            [&traits[..], &rank.foe.profile.traits],
        );
        let mut moves = ByBook {
            book,
            hero_moves,
            playing,
            traits,
            rolls: &mut self.dice,
        };
        let before = [hero.life, head.fighter.life];
        turn::take(
            step,
            [hero, &mut head.fighter],
            &mut self.action,
            &mut moves,
        );
        let harm = |victim: Side, by| {
            let (had, left) = (
                before[victim as usize],
                [hero.life, head.fighter.life][victim as usize],
            );
            Harm {
                victim,
                by,
                place: head.place,
                loss: had - left.max(0),
                is_fatal: is_dead(left),
                hero_life: hero.life,
            }
        };
        match step {
            Step::Wound(side) if self.action.wounds => {
                (self.watch)(harm(side.other(), Some(self.playing[side as usize])))
            }
            Step::Bite(side) if harm(side, None).loss > 0 => (self.watch)(harm(side, None)),
            Step::Prepare(Side::Hero) if book.is_classic => hero.weapon = self.action.weapon,
            Step::Loot(_) if is_dead(head.fighter.life) => self.take_loot(rank),
            Step::Afflict(Side::Array) => {
                head.pattern_place = rank.foe.profile.next_place(head.pattern_place);
                self.rank = self.rank.filter(|_| !is_dead(hero.life));
            }
            _ => {}
        }
    }
}
