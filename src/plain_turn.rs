//! A whole turn on plain numbers, for the engines that play one fight at a time outside the ECS.

use std::borrow::Cow;

use crate::rules::action::{Action, heal, is_dead, magick_gain};
use crate::rules::dice::TurnDice;
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::formula::BlowAmounts;
use crate::rules::rulebook_moves::{RulebookMoves, drop_guard_early};
use crate::rules::turn::{self, Cause, Step, StepTaker};
use crate::rules::{
    Approach, DamageSource, Move, MoveCounters, Rulebook, Side, TraitValue, TriggerCue,
    TriggerList, Vitals,
};
use crate::scenario::FoeGroup;

/// The foe that fights, which may be a new creature by the end of a turn.
#[derive(Clone, Copy)]
pub(crate) struct Head {
    pub vitals: Vitals<i32>,
    /// In the array, from 1.
    pub place: u32,
    pub pattern_place: usize,
}

impl Head {
    /// To be called before the hero chooses, with the dice of the turn that is about to be played.
    #[inline(always)]
    pub fn pick_intent(
        &mut self,
        group: &FoeGroup,
        hero: &Vitals<i32>,
        hero_start_life: i32,
        dice: TurnDice,
    ) {
        self.pick(
            group,
            hero,
            hero_start_life,
            PickTime::BeforeHeroChooses,
            dice,
        );
    }

    #[inline(always)]
    fn pick(
        &mut self,
        group: &FoeGroup,
        hero: &Vitals<i32>,
        hero_start_life: i32,
        time: PickTime,
        mut dice: TurnDice,
    ) {
        if let Some(strategy) = &group.foe.profile.strategy {
            let view = FoeView {
                vitals: [&self.vitals, hero],
                start_lives: [group.foe.start_life, hero_start_life],
                distance: 1,
            };
            self.vitals.counters.intent = strategy.pick(&view, time, &mut dice, |_| true);
        }
    }

    /// The next foe of the array takes its place, if there is one. Returns that one's group.
    pub fn step_up<'a>(
        &mut self,
        foe_group_at: impl Fn(u32) -> Option<&'a FoeGroup>,
    ) -> Option<&'a FoeGroup> {
        self.place += 1;
        let next = foe_group_at(self.place)?;
        self.vitals = next.foe.vitals;
        self.pattern_place = next.foe.place;
        Some(next)
    }

    /// For a war, which goes on after a head has died with the hero.
    pub fn step_up_if_dead<'a>(&mut self, foe_group_at: impl Fn(u32) -> Option<&'a FoeGroup>) {
        if is_dead(self.vitals.life) && foe_group_at(self.place).is_some() {
            self.step_up(foe_group_at);
        }
    }

    #[inline(always)]
    pub fn next_move(&self, group: &FoeGroup) -> Move {
        group
            .foe
            .profile
            .next_move(self.pattern_place, &self.vitals)
    }
}

/// What a turn changes, and what it is played by.
pub(crate) struct PlainTurn<'a, 't, R> {
    pub rulebook: &'a Rulebook,
    pub hero_moves: &'a [Move],
    pub hero_start_life: i32,
    /// The foe at a place in the array, if it is that long.
    pub foe_group_at: R,
    pub hero: &'a mut Vitals<i32>,
    /// The hero's, which are copied only if loot changes them.
    pub traits: &'a mut Cow<'t, [TraitValue]>,
    /// The hero's.
    pub triggers: &'a mut TriggerList,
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
    /// Just after the head's death, which is still to be settled.
    AfterDeath(Cause),
}

/// Life that a creature has lost.
#[derive(Clone, Copy)]
pub(crate) struct Harm {
    pub victim: Side,
    pub by: DamageSource,
    /// Of the foe in the exchange.
    pub place: u32,
    /// No more than the victim had.
    pub loss: i32,
    /// Whether it took the last of its life, and no trigger gave any back.
    pub is_fatal: bool,
    /// What the hero has afterwards, before any loot.
    pub hero_life: i32,
}

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>> PlainTurn<'a, '_, R> {
    #[inline(always)]
    pub fn play(self, choice: Move, dice: TurnDice) {
        self.play_from(Start::Choice(choice), dice, Footing::default(), |_| {});
    }

    /// Returns whether the hero's move was quick. A head that has died with the hero is left in its place.
    #[inline(always)]
    pub fn play_from(
        self,
        start: Start,
        dice: TurnDice,
        footing: Footing<'a>,
        watch: impl FnMut(Harm),
    ) -> bool {
        let choice = match start {
            Start::Choice(choice) => choice,
            Start::AfterDeath(_) => self.hero_moves[0],
        };
        let mut turn = TurnInProgress {
            foe_group: (self.foe_group_at)(self.head.place),
            action: Action::new(Side::Hero, self.hero, &self.head.vitals),
            turn: self,
            watch,
            playing: [choice; 2],
            dice,
            footing,
            was_quick: false,
            deadly_harms: [None; 2],
        };
        match start {
            Start::Choice(_) => turn::whole(&mut turn),
            Start::AfterDeath(cause) => {
                turn.take(Step::Settle(cause));
                turn::rest(&mut turn, cause);
            }
        }
        turn.was_quick
    }
}

/// Arrays of two are by [`Side`].
struct TurnInProgress<'a, 't, R, W> {
    turn: PlainTurn<'a, 't, R>,
    watch: W,
    /// The head's, or `None` once the turn has ended.
    foe_group: Option<&'a FoeGroup>,
    playing: [Move; 2],
    dice: TurnDice,
    footing: Footing<'a>,
    action: Action<i32, MoveCounters<i32>>,
    was_quick: bool,
    /// What has left each with no life. It is told once it is known whether that lasts.
    deadly_harms: [Option<Harm>; 2],
}

type PlainMoves<'m> = RulebookMoves<'m, i32, &'m mut TurnDice>;

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>, W: FnMut(Harm)> TurnInProgress<'a, '_, R, W> {
    /// Lends the moves, the action, the hero and the head.
    #[inline(always)]
    fn with_moves<T>(
        &mut self,
        foe_group: &FoeGroup,
        work: impl FnOnce(
            &mut PlainMoves,
            &mut Action<i32, MoveCounters<i32>>,
            [&mut Vitals<i32>; 2],
        ) -> T,
    ) -> T {
        let turn = &mut self.turn;
        let [choice, intent] = self.playing.map(|id| [(id, true)]);
        let [hero_bonuses, foe_bonuses] = self.footing.trait_bonuses;
        let hero_traits = with_bonuses(turn.traits, hero_bonuses);
        let foe_traits = with_bonuses(&foe_group.foe.profile.traits, foe_bonuses);
        let mut moves = RulebookMoves {
            rulebook: turn.rulebook,
            hero_moves: turn.hero_moves,
            playing: [&choice, &intent],
            traits: [&hero_traits, &foe_traits],
            approaches: self.footing.approaches,
            rolls: &mut self.dice,
        };
        work(
            &mut moves,
            &mut self.action,
            [turn.hero, &mut turn.head.vitals],
        )
    }

    #[inline(always)]
    fn lives(&self) -> [i32; 2] {
        [self.turn.hero.life, self.turn.head.vitals.life]
    }

    #[inline(always)]
    fn take_plain_step(&mut self, step: Step, foe_group: &FoeGroup) {
        let before = self.lives();
        self.with_moves(foe_group, |moves, action, [hero, foe]| {
            turn::take(step, hero, foe, action, moves)
        });
        match step {
            Step::Prepare(Side::Hero) => self.was_quick = self.action.is_quick,
            Step::Wound(side) if self.action.wounds => {
                let by = DamageSource::Move(self.playing[side as usize]);
                self.note_harm(side.other(), by, before[side.other() as usize]);
            }
            Step::Bite(side) if self.lives()[side as usize] < before[side as usize] => {
                self.note_harm(side, DamageSource::Poison, before[side as usize]);
            }
            _ => {}
        }
    }

    fn play_triggers(&mut self, cue: TriggerCue, blow: BlowAmounts<i32>, foe_group: &FoeGroup) {
        let hero_triggers = *self.turn.triggers;
        let lists = [&hero_triggers[..], &foe_group.foe.profile.triggers[..]];
        for (index, due) in cue.due(&self.turn.rulebook.triggers, lists).enumerate() {
            if index == 0 && cue == TriggerCue::EndOfTurn {
                drop_guard_early(self.turn.hero);
            }
            let play = self.with_moves(foe_group, |moves, _, both| {
                moves.play_trigger(due, blow, true, both)
            });
            if play.action.wounds {
                let had = play.action.target;
                let had = heal(had.life, magick_gain(play.power), had.max_life);
                self.note_harm(due.owner.other(), DamageSource::Trigger(due.id), had);
            }
        }
    }

    /// The victim has just been struck or bitten, when it `had` so much life.
    #[inline(always)]
    fn note_harm(&mut self, victim: Side, by: DamageSource, had: i32) {
        let left = self.lives()[victim as usize];
        let harm = Harm {
            victim,
            by,
            place: self.turn.head.place,
            loss: had - left.max(0),
            is_fatal: false,
            hero_life: self.turn.hero.life,
        };
        let is_deadly = is_dead(left) && !is_dead(had);
        let to_tell = if is_deadly {
            self.deadly_harms[victim as usize].replace(harm)
        } else {
            Some(harm)
        };
        if let Some(harm) = to_tell {
            (self.watch)(harm);
        }
    }

    #[inline(always)]
    fn settle(&mut self, foe_group: &FoeGroup) {
        let lives = self.lives();
        for (deadly, life) in self.deadly_harms.iter_mut().zip(lives) {
            if let Some(harm) = deadly.take() {
                (self.watch)(Harm {
                    is_fatal: is_dead(life),
                    hero_life: lives[Side::Hero as usize],
                    ..harm
                });
            }
        }
        if is_dead(self.turn.hero.life) {
            self.foe_group = None;
        } else if is_dead(self.turn.head.vitals.life) {
            self.take_loot(foe_group);
        }
    }

    fn take_loot(&mut self, from: &FoeGroup) {
        let turn = &mut self.turn;
        *turn.hero = turn.hero.boosted(from.loot);
        if from.has_gains() {
            from.add_gains(turn.traits.to_mut());
        }
        from.add_triggers(turn.triggers);
        self.foe_group = turn.head.step_up(&turn.foe_group_at);
    }
}

impl<'a, R: Fn(u32) -> Option<&'a FoeGroup>, W: FnMut(Harm)> StepTaker
    for TurnInProgress<'a, '_, R, W>
{
    #[inline(always)]
    fn take(&mut self, step: Step) {
        let Some(foe_group) = self.foe_group else {
            return;
        };
        let turn = &mut self.turn;
        let has_triggers = !turn.rulebook.triggers.is_empty();
        match step {
            Step::Intend => {
                let head = &mut *turn.head;
                head.pick(
                    foe_group,
                    turn.hero,
                    turn.hero_start_life,
                    PickTime::BeforeItActs,
                    self.dice,
                );
                self.playing[Side::Array as usize] = head.next_move(foe_group);
                if !self.footing.foe_answers {
                    // It loses its action as the stunned do.
                    head.vitals.stun = head.vitals.stun.max(1);
                }
            }
            Step::React(side) if has_triggers && self.action.wounds => {
                let victim = [&*turn.hero, &turn.head.vitals][side.other() as usize];
                let blow = self.action.amounts(victim);
                self.play_triggers(TriggerCue::Blow(side, self.action.blow), blow, foe_group);
            }
            Step::Close if has_triggers => {
                self.play_triggers(TriggerCue::EndOfTurn, BlowAmounts::none(0), foe_group)
            }
            Step::React(_) | Step::Close => {}
            Step::MoveOn => {
                let mut place = turn.head.pattern_place as i32;
                foe_group
                    .foe
                    .profile
                    .use_up_intent(&mut place, &mut turn.head.vitals);
                turn.head.pattern_place = place as usize;
            }
            Step::Settle(_) => self.settle(foe_group),
            _ => self.take_plain_step(step, foe_group),
        }
    }

    #[inline(always)]
    fn strikes_again(&mut self) -> bool {
        let side = self.action.side;
        let times = self.turn.rulebook.rule(self.playing[side as usize]).times;
        // Most moves have one blow, and are spared the rest.
        let Some(foe_group) = self.foe_group.filter(|_| times > 1) else {
            return false;
        };
        self.with_moves(foe_group, |moves, action, both| {
            action.next_blow(both[side as usize], both[side.other() as usize], moves)
        })
    }

    #[inline(always)]
    fn was_quick(&self) -> bool {
        self.was_quick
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
