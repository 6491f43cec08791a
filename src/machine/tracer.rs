//! Records a trace, by playing the steps of a turn on terms.

use std::cell::RefCell;
use std::num::NonZeroU32;

use super::column::StateColumn;
use super::counts::{COUNT_LIMIT, TracedCounts, TurnCount};
use super::dice::TracedDice;
use super::premises::Premises;
use super::trace::{Exit, ExitKind, MoveQuestion, Trace};
use crate::rules::action::{Action, heal, is_dead, magick_gain};
use crate::rules::foe_strategy::{FoeView, PickTime};
use crate::rules::formula::BlowAmounts;
use crate::rules::intent::PATTERN_INTENT;
use crate::rules::program::{Graph, Node, NodeId, Span, Term};
use crate::rules::rulebook_moves::{RulebookMoves, drop_guard_early};
use crate::rules::turn::{self, Cause, Death, Step, StepTaker};
use crate::rules::{
    Approach, DamageSource, MAX_TRAIT, Move, MoveCounters, Number, Side, TraitValue, TriggerCue,
    Vital, VitalSet, Vitals,
};
use crate::strategy::{Situation, Strategy};

impl Trace {
    /// One turn.
    pub fn of_turn(premises: Premises) -> Self {
        Self::record(premises, None, |tracer| {
            tracer.choose_move();
            turn::whole(tracer);
        })
    }

    /// Likewise, and each exit also has the hero's move and the [`StateColumn::Loss`] of each step
    /// so far that may have taken life, in order. It leaves out triggers.
    pub fn of_turn_with_losses(premises: Premises) -> Self {
        Self::record(premises, None, |tracer| {
            tracer.notes_losses = true;
            tracer.choose_move();
            let played = Move::of_lanes(&tracer.choices[Side::Hero as usize], tracer.array_place);
            tracer.noted.push((StateColumn::HeroMove, played.id));
            turn::whole(tracer);
        })
    }

    /// The rest of a turn, from where a part of it has been settled, and then the next turn up to
    /// where the hero's action is. A fight that leaves by a foe's death can so go on in such a trace
    /// against the next.
    pub fn until_next_hit(premises: Premises, settled: Cause, max_turns: NonZeroU32) -> Self {
        Self::record(premises, Some(settled), |tracer| {
            turn::rest(tracer, settled);
            tracer.begin_next_turn(max_turns);
            tracer.choose_move();
            turn::act(tracer, Side::Hero);
            tracer.take(Step::Settle(Cause::Hit));
        })
    }

    fn record(premises: Premises, settled: Option<Cause>, play: impl FnOnce(&mut Tracer)) -> Self {
        let graph = RefCell::default();
        let mut inputs = Vec::new();
        let mut tracer = Tracer::new(premises, settled, &graph, &mut inputs);
        play(&mut tracer);
        tracer.add_exit(ExitKind::BothAlive, tracer.everywhere());

        let Tracer {
            exits,
            question,
            counts,
            ..
        } = tracer;
        let may_count = counts.may_grow;
        Self {
            graph: graph.into_inner(),
            inputs,
            exits,
            may_count,
            question,
        }
    }
}

type TracedMoves<'m, 'g> = RulebookMoves<'m, Term<'g>, &'m mut TracedDice<'g>>;
type TracedAction<'g> = Action<Term<'g>, MoveCounters<Term<'g>>>;

/// A fight whose numbers are terms. Arrays of two are by [`Side`].
struct Tracer<'a, 'g> {
    premises: Premises<'a>,
    graph: &'g RefCell<Graph>,
    starting_vitals: [[NodeId; Vital::COUNT]; 2],
    vitals: [Vitals<Term<'g>>; 2],
    traits: [Vec<TraitValue<Term<'g>>>; 2],
    array_place: Term<'g>,
    pattern_place: Term<'g>,
    dice: TracedDice<'g>,
    turns_begun: Term<'g>,
    row_label: Term<'g>,
    /// Each move that it may be playing, and the fights in which it does.
    choices: [Vec<(Move, Term<'g>)>; 2],
    action: TracedAction<'g>,
    /// The fights that have taken no exit yet.
    remaining: Term<'g>,
    /// What every later exit carries beside the fight's state.
    noted: Vec<(StateColumn, NodeId)>,
    notes_losses: bool,
    counts: TracedCounts<'a, 'g>,
    exits: Vec<Exit>,
    question: Option<MoveQuestion>,
}

impl<'a, 'g> Tracer<'a, 'g> {
    /// Whatever the premises leave unknown becomes an input, and is listed in `inputs`.
    fn new(
        premises: Premises<'a>,
        settled: Option<Cause>,
        graph: &'g RefCell<Graph>,
        inputs: &mut Vec<StateColumn>,
    ) -> Self {
        let zero = Term::constant(graph, 0);
        let mut read = |column: StateColumn, span: Span| {
            inputs.push(column);
            Term::new(graph, Node::Input(inputs.len() - 1), span)
        };

        let row_label = read(StateColumn::RowLabel, Span::ANY);
        let turns_begun = read(StateColumn::TurnsBegun, Span::ANY);
        let dice = TracedDice::new(premises.rulebook.rule_set.dice, settled, |word| {
            read(StateColumn::DiceWord(word), Span::ANY)
        });

        let mut vitals = Side::BOTH.map(|side| {
            let start = &premises.creature(side).vitals;
            let mut terms = start.in_lanes(zero);
            for vital in Vital::ALL {
                *terms.get_mut(vital) = match premises.known_vitals.get(side, vital) {
                    Some(value) if value == start.get(vital) => continue,
                    Some(value) => zero.splat(value),
                    None => {
                        let written = premises.written[side as usize];
                        let range = vital.range(start, premises.rulebook, written);
                        read(StateColumn::Vital(side, vital), range.into())
                    }
                };
            }
            terms
        });

        let foe_profile = &premises.foe_group.foe.profile;
        if !premises.is_opening && foe_profile.strategy.is_some() {
            let intent = &mut vitals[Side::Array as usize].counters.intent;
            *intent = intent.narrowed((PATTERN_INTENT..=i32::MAX).into());
        }
        let pattern_place = match premises.pattern_place {
            Some(place) => zero.splat(place as i32),
            None => read(
                StateColumn::PatternPlace,
                (0..=foe_profile.moves.len() as i32 - 1).into(),
            ),
        };

        let mut traits =
            Side::BOTH.map(|side| premises.creature(side).profile.traits_in_lanes(zero));
        for &index in premises.varying_traits {
            let span = (-MAX_TRAIT..=MAX_TRAIT).into();
            traits[Side::Hero as usize][index].number =
                read(StateColumn::Trait(Side::Hero, index), span);
        }

        let array_place = match premises.array_place {
            Some(place) => zero.splat(place),
            None => read(StateColumn::ArrayPlace, (1..=i32::MAX).into()),
        };

        let counts = TracedCounts::new(premises.counted, zero, |index| match premises.is_opening {
            true => zero,
            false => read(StateColumn::Count(index), (0..=COUNT_LIMIT).into()),
        });

        let [hero, foe] = &vitals;
        Self {
            premises,
            graph,
            starting_vitals: vitals.each_ref().map(node_ids),
            vitals,
            traits,
            array_place,
            pattern_place,
            dice,
            turns_begun,
            row_label,
            choices: Default::default(),
            action: Action::new(Side::Hero, hero, foe),
            remaining: zero.everywhere(true),
            noted: Vec::new(),
            notes_losses: false,
            counts,
            exits: Vec::new(),
            question: None,
        }
    }

    fn everywhere(&self) -> Term<'g> {
        self.remaining.everywhere(true)
    }

    /// Lends the moves, the action and both creatures.
    fn with_moves<T>(
        &mut self,
        work: impl FnOnce(
            &mut TracedMoves<'_, 'g>,
            &mut TracedAction<'g>,
            [&mut Vitals<Term<'g>>; 2],
        ) -> T,
    ) -> T {
        let mut moves = RulebookMoves {
            rulebook: self.premises.rulebook,
            hero_moves: &self.premises.hero.profile.moves,
            playing: self.choices.each_ref().map(Vec::as_slice),
            traits: self.traits.each_ref().map(Vec::as_slice),
            approaches: [Approach::head_on(self.array_place); 2],
            rolls: &mut self.dice,
        };
        work(&mut moves, &mut self.action, self.vitals.each_mut())
    }

    /// The foe picks its next move, if it must, and that becomes its choice.
    fn intend(&mut self, time: PickTime) {
        let profile = &self.premises.foe_group.foe.profile;
        let [hero, foe] = &mut self.vitals;
        if let Some(strategy) = &profile.strategy {
            let view = FoeView {
                vitals: [foe, hero],
                start_lives: [Side::Array, Side::Hero]
                    .map(|side| self.premises.creature(side).start_life),
                distance: self.array_place.splat(1),
            };
            foe.counters.intent = strategy.pick(&view, time, &mut self.dice, |_| true);
        }
        let mut choices = profile.next_moves(self.pattern_place, foe.counters.intent);
        choices.retain(|(_, mask)| mask.value() != Some(0));
        self.choices[Side::Array as usize] = choices;
    }

    fn take_plain_step(&mut self, step: Step) {
        let lives = self.vitals.map(|vitals| vitals.life);
        self.with_moves(|moves, action, [hero, foe]| turn::take(step, hero, foe, action, moves));
        let Some(victim) = step.victim() else { return };
        let lives = [lives[victim as usize], self.vitals[victim as usize].life];
        if self.notes_losses {
            self.note_loss(step, lives);
        }
        if self.counts.is_empty() {
            return;
        }
        if let Step::Wound(side) = step {
            for &(choice, is_played) in &self.choices[side as usize] {
                self.counts
                    .add_loss(victim, DamageSource::Move(choice), is_played, lives);
            }
        } else {
            self.counts
                .add_loss(victim, DamageSource::Poison, self.everywhere(), lives);
        }
    }

    fn play_triggers(&mut self, cue: TriggerCue, blow: BlowAmounts<Term<'g>>, has_come: Term<'g>) {
        let premises = self.premises;
        let lists = Side::BOTH.map(|side| &premises.creature(side).profile.triggers[..]);
        for (index, due) in cue.due(&premises.rulebook.triggers, lists).enumerate() {
            if index == 0 && cue == TriggerCue::EndOfTurn {
                drop_guard_early(&mut self.vitals[Side::Hero as usize]);
            }
            let play =
                self.with_moves(|moves, _, both| moves.play_trigger(due, blow, has_come, both));
            if !self.counts.is_empty() {
                let victim = due.owner.other();
                let before = play.action.target;
                let had = heal(before.life, magick_gain(play.power), before.max_life);
                let lives = [had, self.vitals[victim as usize].life];
                self.counts.add_loss(
                    victim,
                    DamageSource::Trigger(due.id),
                    self.everywhere(),
                    lives,
                );
            }
        }
    }

    fn note_loss(&mut self, step: Step, [had, left]: [Term<'g>; 2]) {
        let loss = had.minus(left).minimum(had);
        let has_struck = match step {
            Step::Bite(_) => had.splat(0).below(loss),
            _ => self.action.wounds,
        };
        if has_struck.value() != Some(0) {
            let loss = Term::select(has_struck, loss, loss.splat(-1));
            self.noted.push((StateColumn::Loss(step), loss.id));
        }
    }

    /// The fights with a death leave, as do those of a quick move. In the others both are known to live.
    fn settle(&mut self, cause: Cause) {
        let [is_hero_dead, is_foe_dead] = self.vitals.map(|vitals| is_dead(vitals.life));
        self.add_exit(ExitKind::Died(Death::Hero), is_hero_dead);
        self.know_to_live(Side::Hero);

        let is_quick = self.action.is_quick;
        if cause == Cause::Hit && is_quick.value() != Some(0) {
            // Each exit is given the value that its fights have, so that the next trace knows it.
            self.vitals[Side::Hero as usize].counters.holds_guard = is_quick.splat(1);
            self.add_exit(
                ExitKind::Died(Death::Foe(Cause::Close)),
                is_quick & is_foe_dead,
            );
            self.add_exit(ExitKind::Quick, is_quick);
            self.vitals[Side::Hero as usize].counters.holds_guard = is_quick.splat(0);
        }
        self.add_exit(ExitKind::Died(Death::Foe(cause)), is_foe_dead);
        self.know_to_live(Side::Array);
    }

    fn know_to_live(&mut self, side: Side) {
        let start = &self.premises.creature(side).vitals;
        let written = self.premises.written[side as usize];
        let living = Vital::Life.range(start, self.premises.rulebook, written);
        let life = &mut self.vitals[side as usize].life;
        *life = life.narrowed(living.into());
        self.counts.forget_killer(side);
    }

    fn begin_next_turn(&mut self, max_turns: NonZeroU32) {
        let turns = self.turns_begun;
        let is_out_of_turns = turns.equals(turns.splat(max_turns.get().cast_signed()));
        self.add_exit(ExitKind::OutOfTurns, is_out_of_turns);

        self.turns_begun = turns.plus(turns.splat(1));
        self.dice.advance_to_next_turn();
    }

    fn choose_move(&mut self) {
        self.intend(PickTime::BeforeHeroChooses);
        self.choices[Side::Hero as usize] = match self.premises.strategy {
            Some(strategy) => self.choices_of_strategy(strategy),
            None => self.choices_of_host(),
        };
        for &(choice, is_played) in &self.choices[Side::Hero as usize] {
            self.counts.add_turn(TurnCount::Plays(choice), is_played);
        }
    }

    fn choices_of_strategy(&mut self, strategy: &Strategy) -> Vec<(Move, Term<'g>)> {
        let [hero, foe] = &self.vitals;
        let situation = Situation {
            rulebook: self.premises.rulebook,
            hero_moves: &self.premises.hero.profile.moves,
            hero,
            foe,
            start_lives: Side::BOTH.map(|side| self.premises.creature(side).start_life),
            foe_index: self.array_place,
            distance: self.array_place.splat(1),
            kind: self.premises.foe_group.kind,
            intent: Move::of_lanes(&self.choices[Side::Array as usize], self.array_place),
        };
        if !self.counts.is_empty() {
            let mut undecided = self.everywhere();
            for (rule, (_, fits)) in strategy.fits(&situation).enumerate() {
                self.counts
                    .add_turn(TurnCount::Fired(rule), undecided & fits);
                undecided = undecided & fits.not(fits);
            }
        }
        strategy.plays(&situation)
    }

    fn choices_of_host(&mut self) -> Vec<(Move, Term<'g>)> {
        debug_assert!(self.question.is_none(), "a graph holds one choice");
        let mut vitals = Side::BOTH.map(|side| self.premises.creature(side).vitals);
        let mut varying = Vec::new();
        let mut operands = vec![self.remaining.id, self.pattern_place.id];
        for side in Side::BOTH {
            for vital in Vital::ALL {
                let term = self.vitals[side as usize].get(vital);
                if let Some(value) = term.value() {
                    *vitals[side as usize].get_mut(vital) = value;
                } else {
                    varying.push((side, vital));
                    operands.push(term.id);
                }
            }
        }
        self.graph.borrow_mut().choice_operands = operands;
        self.question = Some(MoveQuestion { vitals, varying });

        let answer = Term::new(self.graph, Node::Choice, Span::ANY);
        let hero_moves = self.premises.hero.profile.moves.iter();
        hero_moves
            .map(|&choice| (choice, answer.equals(choice.in_lanes(answer))))
            .collect()
    }

    /// The fights that remain, and in which `mask` is set, leave here.
    fn add_exit(&mut self, kind: ExitKind, mask: Term<'g>) {
        if (self.remaining & mask).value() == Some(0) {
            return;
        }
        let pattern_place = self.pattern_place.value().map(|place| place as usize);
        let mut exit = Exit {
            kind,
            pattern_place,
            known_vitals: self.premises.known_vitals,
            changed: Default::default(),
            mask: mask.id,
            carried: vec![
                (StateColumn::RowLabel, self.row_label.id),
                (StateColumn::TurnsBegun, self.turns_begun.id),
            ],
            vitals: self.vitals.each_ref().map(node_ids),
        };
        if pattern_place.is_none() {
            exit.carried
                .push((StateColumn::PatternPlace, self.pattern_place.id));
        }
        exit.carried.extend(&self.noted);
        exit.carried.extend(self.counts.columns());
        for (index, word) in self.dice.words().into_iter().enumerate() {
            exit.carried.push((StateColumn::DiceWord(index), word.id));
        }

        // Few numbers change, so only they are looked up.
        for side in Side::BOTH {
            let before = &self.starting_vitals[side as usize];
            let after = &exit.vitals[side as usize];
            let has_changed = |vital: &Vital| before[vital.index()] != after[vital.index()];
            let changed: VitalSet = Vital::ALL.into_iter().filter(has_changed).collect();
            for vital in changed.iter() {
                let value = self.vitals[side as usize].get(vital).value();
                exit.known_vitals.set(side, vital, value);
            }
            exit.changed[side as usize] = changed;
        }

        self.exits.push(exit);
        self.remaining = self.remaining & mask.not(mask);
    }
}

impl StepTaker for Tracer<'_, '_> {
    fn take(&mut self, step: Step) {
        match step {
            Step::Intend => self.intend(PickTime::BeforeItActs),
            Step::React(side) if self.action.wounds.value() != Some(0) => {
                let blow = self.action.amounts(&self.vitals[side.other() as usize]);
                let cue = TriggerCue::Blow(side, self.action.blow);
                self.play_triggers(cue, blow, self.action.wounds);
            }
            Step::React(_) => {}
            Step::MoveOn => {
                let profile = &self.premises.foe_group.foe.profile;
                profile.use_up_intent(
                    &mut self.pattern_place,
                    &mut self.vitals[Side::Array as usize],
                );
            }
            Step::Close => {
                let none = BlowAmounts::none(self.array_place);
                self.play_triggers(TriggerCue::EndOfTurn, none, self.everywhere());
            }
            Step::Settle(cause) => self.settle(cause),
            _ => self.take_plain_step(step),
        }
    }

    fn strikes_again(&mut self) -> bool {
        let side = self.action.side;
        let strikes = self.with_moves(|moves, action, both| {
            action.next_blow(both[side as usize], both[side.other() as usize], moves)
        });
        strikes.value() != Some(0)
    }
}

/// By [`Vital::index`].
fn node_ids(vitals: &Vitals<Term>) -> [NodeId; Vital::COUNT] {
    Vital::ALL.map(|vital| vitals.get(vital).id)
}
