//! Records a trace, by playing the steps of a turn on terms.

use std::cell::RefCell;
use std::num::NonZeroU32;

use super::column::StateColumn;
use super::dice::TracedDice;
use super::premises::Premises;
use super::trace::{Exit, ExitKind, MoveQuestion, Trace};
use crate::rules::action::{Action, is_dead};
use crate::rules::program::{Graph, Node, NodeId, Span, Term};
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::turn::{self, Cause, Death, Step};
use crate::rules::{
    Approach, MAX_TRAIT, Move, MoveCounters, Number, Side, TraitValue, Vital, VitalSet, Vitals,
};
use crate::strategy::{Situation, Strategy};

impl Trace {
    /// One whole turn.
    pub fn of_turn(premises: Premises) -> Self {
        Self::record(premises, |tracer| {
            tracer.choose_move();
            tracer.take_steps(&Step::all());
        })
    }

    /// Likewise, and each exit also has the hero's move and the [`StateColumn::Loss`] of every step
    /// so far that may have taken life, in order.
    pub fn of_turn_with_losses(premises: Premises) -> Self {
        Self::record(premises, |tracer| {
            tracer.choose_move();
            let played = Move::of_lanes(&tracer.hero_choices, tracer.array_place);
            tracer.noted.push((StateColumn::HeroMove, played.id));
            for step in Step::all() {
                tracer.take_step_noting_loss(step);
            }
        })
    }

    /// The rest of a turn, from where a foe that `cause` had killed would be replaced, and then the
    /// next turn up to where the hero's hit is settled. A fight that leaves by a foe's death can
    /// so go on in such a trace against the next.
    pub fn until_next_hit(premises: Premises, cause: Cause, max_turns: NonZeroU32) -> Self {
        let steps = Step::all();
        let steps_until_settled = |cause| {
            let is_settling = |step: &Step| step.settles() == Some(Death::Foe(cause));
            let last = steps.iter().position(is_settling);
            last.expect("a turn settles every cause of death") + 1
        };
        Self::record(premises, |tracer| {
            tracer.take_steps(&steps[steps_until_settled(cause)..]);
            tracer.begin_next_turn(max_turns);
            tracer.choose_move();
            tracer.take_steps(&steps[..steps_until_settled(Cause::Hit)]);
        })
    }

    fn record(premises: Premises, play: impl FnOnce(&mut Tracer)) -> Self {
        let graph = RefCell::default();
        let mut inputs = Vec::new();
        let mut tracer = Tracer::new(premises, &graph, &mut inputs);
        play(&mut tracer);
        tracer.add_exit(ExitKind::BothAlive, tracer.everywhere());

        let Tracer {
            exits, question, ..
        } = tracer;
        Self {
            graph: graph.into_inner(),
            inputs,
            exits,
            question,
        }
    }
}

/// A fight whose numbers are terms. Arrays of two are by [`Side`].
struct Tracer<'a, 'g> {
    premises: Premises<'a>,
    graph: &'g RefCell<Graph>,
    starting_vitals: [[NodeId; Vital::COUNT]; 2],
    vitals: [Vitals<Term<'g>>; 2],
    traits: [Vec<TraitValue<Term<'g>>>; 2],
    array_place: Term<'g>,
    pattern_place: usize,
    dice: TracedDice<'g>,
    turns_begun: Term<'g>,
    row_label: Term<'g>,
    /// Each move that the hero may be playing, and the fights in which it does.
    hero_choices: Vec<(Move, Term<'g>)>,
    action: Action<Term<'g>, MoveCounters<Term<'g>>>,
    /// The fights that have taken no exit yet.
    remaining: Term<'g>,
    /// What every later exit carries beside the fight's state.
    noted: Vec<(StateColumn, NodeId)>,
    exits: Vec<Exit>,
    question: Option<MoveQuestion>,
}

impl<'a, 'g> Tracer<'a, 'g> {
    /// Whatever the premises leave unknown becomes an input, and is listed in `inputs`.
    fn new(
        premises: Premises<'a>,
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
        let dice = TracedDice::new(premises.rulebook.rule_set.dice, |word| {
            read(StateColumn::DiceWord(word), Span::ANY)
        });

        let vitals = Side::BOTH.map(|side| {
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

        let [hero, foe] = &vitals;
        Self {
            premises,
            graph,
            starting_vitals: vitals.each_ref().map(node_ids),
            vitals,
            traits,
            array_place,
            pattern_place: premises.pattern_place,
            dice,
            turns_begun,
            row_label,
            hero_choices: Vec::new(),
            action: Action::new(Side::Hero, hero, foe),
            remaining: zero.everywhere(true),
            noted: Vec::new(),
            exits: Vec::new(),
            question: None,
        }
    }

    fn everywhere(&self) -> Term<'g> {
        self.remaining.everywhere(true)
    }

    fn foe_intent(&self) -> Move {
        let foe = self.premises.creature(Side::Array);
        foe.profile.intent(self.pattern_place)
    }

    fn take_steps(&mut self, steps: &[Step]) {
        for &step in steps {
            self.play(step);
            self.end_step(step);
        }
    }

    fn take_step_noting_loss(&mut self, step: Step) {
        let lives = self.vitals.map(|vitals| vitals.life);
        self.play(step);
        if let Some(victim) = step.victim() {
            let had = lives[victim as usize];
            let loss = had.minus(self.vitals[victim as usize].life).minimum(had);
            let has_struck = match step {
                Step::Bite(_) => had.splat(0).below(loss),
                _ => self.action.wounds,
            };
            if has_struck.value() != Some(0) {
                let loss = Term::select(has_struck, loss, had.splat(-1));
                self.noted.push((StateColumn::Loss(step), loss.id));
            }
        }
        self.end_step(step);
    }

    fn play(&mut self, step: Step) {
        let foe_choices = [(self.foe_intent(), self.everywhere())];
        let mut moves = RulebookMoves {
            rulebook: self.premises.rulebook,
            hero_moves: &self.premises.hero.profile.moves,
            playing: [&self.hero_choices, &foe_choices],
            traits: self.traits.each_ref().map(Vec::as_slice),
            approaches: [Approach::head_on(self.array_place); 2],
            rolls: &mut self.dice,
        };
        let [hero, foe] = &mut self.vitals;
        turn::take(step, hero, foe, &mut self.action, &mut moves);
    }

    fn end_step(&mut self, step: Step) {
        if step.advances_pattern() {
            let foe = self.premises.creature(Side::Array);
            self.pattern_place = foe.profile.next_place(self.pattern_place);
        }
        if let Some(death) = step.settles() {
            self.settle(death);
        }
    }

    /// The fights with this death leave, so in the others the creature is known to live.
    fn settle(&mut self, death: Death) {
        let side = match death {
            Death::Hero => Side::Hero,
            Death::Foe(_) => Side::Array,
        };
        let life = self.vitals[side as usize].life;
        self.add_exit(ExitKind::Died(death), is_dead(life));

        let start = &self.premises.creature(side).vitals;
        let written = self.premises.written[side as usize];
        let living = Vital::Life.range(start, self.premises.rulebook, written);
        self.vitals[side as usize].life = life.narrowed(living.into());
    }

    fn begin_next_turn(&mut self, max_turns: NonZeroU32) {
        let turns = self.turns_begun;
        let is_out_of_turns = turns.equals(turns.splat(max_turns.get().cast_signed()));
        self.add_exit(ExitKind::OutOfTurns, is_out_of_turns);

        self.turns_begun = turns.plus(turns.splat(1));
        self.dice.advance_to_next_turn();
    }

    fn choose_move(&mut self) {
        self.hero_choices = match self.premises.strategy {
            Some(strategy) => self.choices_of_strategy(strategy),
            None => self.choices_of_host(),
        };
    }

    fn choices_of_strategy(&self, strategy: &Strategy) -> Vec<(Move, Term<'g>)> {
        let [hero, foe] = &self.vitals;
        strategy.plays(&Situation {
            rulebook: self.premises.rulebook,
            hero_moves: &self.premises.hero.profile.moves,
            hero,
            foe,
            start_lives: Side::BOTH.map(|side| self.premises.creature(side).start_life),
            foe_index: self.array_place,
            distance: self.array_place.splat(1),
            kind: self.premises.foe_group.kind,
            intent: self.foe_intent(),
        })
    }

    fn choices_of_host(&mut self) -> Vec<(Move, Term<'g>)> {
        debug_assert!(self.question.is_none(), "a graph holds one choice");
        let mut vitals = Side::BOTH.map(|side| self.premises.creature(side).vitals);
        let mut varying = Vec::new();
        let mut operands = vec![self.remaining.id];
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
        self.question = Some(MoveQuestion {
            vitals,
            varying,
            pattern_place: self.pattern_place,
        });

        let answer = Term::new(self.graph, Node::Choice, Span::ANY);
        let hero_moves = self.premises.hero.profile.moves.iter();
        hero_moves
            .map(|&choice| (choice, answer.equals(choice.in_lanes(answer))))
            .collect()
    }

    /// The fights that remain, and in which `mask` is set, leave here.
    fn add_exit(&mut self, kind: ExitKind, mask: Term<'g>) {
        let mut exit = Exit {
            kind,
            pattern_place: self.pattern_place,
            known_vitals: self.premises.known_vitals,
            changed: Default::default(),
            mask: mask.id,
            is_reachable: (self.remaining & mask).value() != Some(0),
            carried: vec![
                (StateColumn::RowLabel, self.row_label.id),
                (StateColumn::TurnsBegun, self.turns_begun.id),
            ],
            vitals: self.vitals.each_ref().map(node_ids),
        };
        exit.carried.extend(&self.noted);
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

/// By [`Vital::index`].
fn node_ids(vitals: &Vitals<Term>) -> [NodeId; Vital::COUNT] {
    Vital::ALL.map(|vital| vitals.get(vital).id)
}
