//! A whole turn on plain numbers, for the engines that play one fight at a time outside the ECS.

use std::borrow::Cow;

use crate::rules::action::{Action, is_dead};
use crate::rules::dice::TurnDice;
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::turn::{self, Cause, Death, Step, StepTaker};
use crate::rules::{Approach, Move, MoveCounters, Rulebook, Side, TraitValue, Vitals};
use crate::scenario::FoeGroup;

/// The foe that fights, which may be a new creature by the end of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub vitals: Vitals<i32>,
    /// In the array, from 1.
    pub place: u32,
    pub pattern_place: usize,
}

/// What a turn changes, and what it is played by.
pub(crate) struct PlainTurn<'a, 't, R> {
    pub rulebook: &'a Rulebook,
    pub hero_moves: &'a [Move],
    /// The foe at a place in the array, if it is that long.
    pub foe_group_at: R,
    pub hero: &'a mut Vitals<i32>,
    /// The hero's, which are copied only if loot changes them.
    pub traits: &'a mut Cow<'t, [TraitValue]>,
    pub head: &'a mut Head,
}

/// What a war's field adds to a turn. Arrays of two are by [`Side`].
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    pub approaches: [Approach<i32>; 2],
    /// What the ground adds to traits, each by its place in the rulebook.
    pub trait_bonuses: [&'a [(usize, i32)]; 2],
    /// A routed array doesn't.
    pub foe_answers: bool,
}

impl Default for Footing<'_> {
    /// As in a duel.
    fn default() -> Self {
        Self {
            approaches: [Approach::head_on(0); 2],
            trait_bonuses: [&[]; 2],
            foe_answers: true,
        }
    }
}

/// Where a turn is taken up.
#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// At its start, with the hero's move.
    Choice(Move),
    /// Just after the head's death.
    AfterDeath(Cause),
}

/// Life that a creature has lost.
#[derive(Clone, Copy)]
pub(crate) struct Harm {
    pub victim: Side,
    /// `None` for poison.
    pub by: Option<Move>,
    /// Of the foe in the exchange.
    pub place: u32,
    /// No more than the victim had.
    pub loss: i32,
    pub is_fatal: bool,
    /// What the hero has afterwards, before any loot.
    pub hero_life: i32,
}

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>> PlainTurn<'a, '_, R> {
    #[inline(always)]
    pub fn play(self, choice: Move, dice: TurnDice) {
        self.play_from(Start::Choice(choice), dice, Footing::default(), |_| {});
    }

    #[inline(always)]
    pub fn play_from(
        self,
        start: Start,
        dice: TurnDice,
        footing: Footing<'a>,
        watch: impl FnMut(Harm),
    ) {
        let (choice, first) = match start {
            Start::Choice(choice) => (choice, None),
            Start::AfterDeath(cause) => (self.hero_moves[0], Some(Step::Loot(cause))),
        };
        let Some(foe_group) = (self.foe_group_at)(self.head.place) else {
            return;
        };
        let playing = [
            choice,
            foe_group.foe.profile.intent(self.head.pattern_place),
        ];
        let action = Action::new(Side::Hero, self.hero, &self.head.vitals);
        turn::whole(&mut TurnInProgress {
            turn: self,
            awaited: first,
            watch,
            foe_group: Some(foe_group),
            playing,
            dice,
            footing,
            action,
        });
    }
}

struct TurnInProgress<'a, 't, R, W> {
    turn: PlainTurn<'a, 't, R>,
    /// Steps are passed over until this one comes.
    awaited: Option<Step>,
    watch: W,
    /// The head's, or `None` once the turn has ended.
    foe_group: Option<&'a FoeGroup>,
    /// By [`Side`].
    playing: [Move; 2],
    dice: TurnDice,
    footing: Footing<'a>,
    action: Action<i32, MoveCounters<i32>>,
}

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>, W> TurnInProgress<'a, '_, R, W> {
    fn take_loot(&mut self, from: &FoeGroup) {
        let PlainTurn {
            hero,
            traits,
            head,
            foe_group_at,
            ..
        } = &mut self.turn;
        **hero = hero.boosted(from.loot);
        if from.has_gains() {
            from.add_gains(traits.to_mut());
        }
        head.place += 1;
        self.foe_group = foe_group_at(head.place);
        if let Some(FoeGroup { foe, .. }) = self.foe_group {
            head.vitals = foe.vitals;
            head.pattern_place = 0;
            self.playing[Side::Array as usize] = foe.profile.intent(0);
        }
    }
}

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>, W: FnMut(Harm)> StepTaker
    for TurnInProgress<'a, '_, R, W>
{
    #[inline(always)]
    fn take(&mut self, step: Step) {
        if self.awaited.is_some_and(|awaited| awaited != step) {
            return;
        }
        self.awaited = None;
        let Some(foe_group) = self.foe_group else {
            return;
        };

        let PlainTurn {
            rulebook,
            hero_moves,
            hero,
            traits,
            head,
            ..
        } = &mut self.turn;
        let [choice, intent] = self.playing.map(|id| [(id, true)]);
        let [hero_bonuses, foe_bonuses] = self.footing.trait_bonuses;
        let hero_traits = with_bonuses(traits, hero_bonuses);
        let foe_traits = with_bonuses(&foe_group.foe.profile.traits, foe_bonuses);

        let mut moves = RulebookMoves {
            rulebook,
            hero_moves,
            playing: [&choice, &intent],
            traits: [&hero_traits, &foe_traits],
            approaches: self.footing.approaches,
            rolls: &mut self.dice,
        };
        if step == Step::Prepare(Side::Array) && !self.footing.foe_answers {
            // It loses its action as the stunned do.
            head.vitals.stun = head.vitals.stun.max(1);
        }
        let before = [hero.life, head.vitals.life];
        turn::take(step, hero, &mut head.vitals, &mut self.action, &mut moves);
        let after = [hero.life, head.vitals.life];

        let harm = |victim: Side, by| {
            let had = before[victim as usize];
            let left = after[victim as usize];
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
            _ => {}
        }

        if step.advances_pattern() {
            head.pattern_place = foe_group.foe.profile.next_place(head.pattern_place);
        }
        match step.settles() {
            Some(Death::Foe(_)) if is_dead(head.vitals.life) => self.take_loot(foe_group),
            Some(Death::Hero) if is_dead(hero.life) => self.foe_group = None,
            _ => {}
        }
    }
}

#[inline(always)]
fn with_bonuses<'t>(traits: &'t [TraitValue], bonuses: &[(usize, i32)]) -> Cow<'t, [TraitValue]> {
    let mut traits = Cow::from(traits);
    if !bonuses.is_empty() {
        TraitValue::add_bonuses(traits.to_mut(), bonuses);
    }
    traits
}
