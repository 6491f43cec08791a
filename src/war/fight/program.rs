//! A turn of one regiment's hero against one stance of a foe, compiled. It stops where the foe dies.

use std::cell::RefCell;

use super::slots::{CHARISMA, COUNTERS, LIFE, SLOTS, STRENGTH, Slots, USES, number};
use crate::rules::action::{Action, is_dead};
use crate::rules::dice::DiceScheme;
use crate::rules::dice::{self, Keyed, Rolls, Slot, Throw};
use crate::rules::program::{Code, Graph, Node, Register, Span, Term};
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::turn::{self, Cause, Engine, Step};
use crate::rules::{MAX_CONDITION, MAX_TRAIT, MoveCounters, Number, Side, Vitals};
use crate::scenario::limits::MAX_COUNT;
use crate::strategy::Situation;
use crate::war::orders::{FoeRole, HeroRole, Orders};

/// What a program reads of each bout.
#[derive(Clone, Copy, Debug)]
pub(super) enum Input {
    /// A word of the turn's dice.
    Word(usize),
    ArrayPlace,
    Slot(Side, usize),
    HeroTrait(usize),
}

/// How a turn went in a lane. Those that need no more are 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    HeroFell,
    Slain(Cause),
}

impl Stop {
    /// Each is one more than its place here.
    pub const ALL: [Self; 3] = [
        Self::HeroFell,
        Self::Slain(Cause::Hit),
        Self::Slain(Cause::Poison),
    ];
}

pub(super) struct Program {
    pub code: Code,
    /// By the code's columns.
    pub inputs: Vec<Input>,
    /// The slots that it changes.
    pub writes: Vec<(Side, usize, Register)>,
    pub stop: Register,
    /// Where the foe is in its pattern afterwards, if that is another place.
    pub next_place: Option<usize>,
}

impl Program {
    pub fn new(orders: &Orders, own: &HeroRole, foe: &FoeRole, pattern_place: usize) -> Self {
        let (graph, inputs) = (RefCell::new(Graph::default()), RefCell::new(Vec::new()));
        let (zero, rulebook, sides) = (
            Term::zero(&graph),
            &*orders.rulebook,
            [&own.hero, &foe.foe_group.foe],
        );
        let read = |input: Input, span: Span| {
            inputs.borrow_mut().push(input);
            zero.node(Node::Column(inputs.borrow().len() - 1), span)
        };
        let vitals = |side: Side, varying: Slots| {
            let spawned = sides[side as usize].vitals;
            let mut terms = spawned.in_lanes(zero);
            varying.iter().for_each(|slot| {
                *number(&mut terms, slot) = read(Input::Slot(side, slot), span(spawned, slot))
            });
            terms
        };
        let mut before = [
            vitals(Side::Hero, own.varying),
            vitals(Side::Array, foe.varying),
        ];
        let mut traits = sides.map(|side| side.profile.traits_in_lanes(zero));
        for &index in &orders.looted_traits {
            traits[0][index].number = read(
                Input::HeroTrait(index),
                Span((-MAX_TRAIT).into(), MAX_TRAIT.into()),
            );
        }
        let (hero_moves, intent) = (
            &own.hero.profile.moves,
            foe.foe_group.foe.profile.intent(pattern_place),
        );
        let choices = own.strategy.plays(&Situation {
            rulebook,
            hero_moves,
            hero: &before[0],
            foe: &before[1],
            start_lives: sides.map(|side| side.start_life),
            foe_index: read(Input::ArrayPlace, Span(1, i32::MAX.into())),
            kind: foe.foe_group.kind,
            intent,
        });
        let words = std::array::from_fn(|word| read(Input::Word(word), Span::ANY));
        let rolls = if rulebook.rule_set.dice == DiceScheme::Sequential {
            Dice::Classic(words)
        } else {
            Dice::Keyed(Keyed {
                clock: words[0],
                key: words[1],
            })
        };
        let (intent, traits) = (
            [(intent, zero.everywhere(true))],
            traits.each_ref().map(Vec::as_slice),
        );
        let moves = RulebookMoves {
            rulebook,
            hero_moves,
            playing: [&choices, &intent],
            traits,
            rolls,
        };
        let action = Action::new(Side::Hero, &before[0], &before[1]);
        let mut tracer = Tracer {
            fighters: before,
            action,
            moves,
            stops: Vec::new(),
        };
        turn::whole(&mut tracer);

        let (mut after, stop) = tracer.joined();
        let slots = Side::BOTH
            .into_iter()
            .zip([own.varying, foe.varying])
            .flat_map(|(side, varying)| varying.iter().map(move |slot| (side, slot)));
        let changed = |(side, slot): (Side, usize)| {
            let [before, after] = [&mut before, &mut after]
                .map(|fighters| number(&mut fighters[side as usize], slot).id);
            (after != before).then_some((side, slot, after))
        };
        let (mut writes, mut stop): (Vec<_>, _) = (slots.filter_map(changed).collect(), stop.id);
        let code = Code::new(
            &graph.borrow(),
            writes
                .iter_mut()
                .map(|(.., register)| register)
                .chain([&mut stop]),
        );
        let next_place = Some(foe.foe_group.foe.profile.next_place(pattern_place))
            .filter(|&next| next != pattern_place);
        Self {
            code,
            inputs: inputs.into_inner(),
            writes,
            stop,
            next_place,
        }
    }
}

/// The values that a slot can have as a turn starts.
fn span(spawned: Vitals<i32>, slot: usize) -> Span {
    match slot {
        LIFE => Span(1, spawned.max_life.into()),
        COUNTERS..USES => Span(0, MAX_COUNT.into()),
        USES..STRENGTH => Span(0, spawned.counters.uses[slot - USES].into()),
        // Like bombs, these stop where conditions do.
        STRENGTH => Span(spawned.strength.into(), MAX_CONDITION.into()),
        CHARISMA => Span(spawned.charisma.into(), MAX_CONDITION.into()),
        _ => Span(0, MAX_CONDITION.into()),
    }
}

enum Dice<'g> {
    Classic([Term<'g>; dice::SLOTS]),
    Keyed(Keyed<Term<'g>>),
}

impl<'g> Rolls<Term<'g>> for Dice<'g> {
    fn roll(&mut self, slot: Slot, sides: Term<'g>, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Classic(words) => dice::roll(words[slot.classic_word()], sides),
            Self::Keyed(dice) => dice.roll(slot, sides, when),
        }
    }

    fn throw(&mut self, slot: Slot, throw: Throw, when: Term<'g>) -> Term<'g> {
        match self {
            Self::Classic(words) => throw.sum(words[slot.classic_word()]),
            Self::Keyed(dice) => dice.throw(slot, throw, when),
        }
    }
}

type Fighters<'g> = [Vitals<Term<'g>>; 2];

struct Tracer<'a, 'g> {
    fighters: Fighters<'g>,
    action: Action<Term<'g>, MoveCounters<Term<'g>>>,
    moves: RulebookMoves<'a, Term<'g>, Dice<'g>>,
    /// Each with the lanes that reach it, unless they stopped before, and both fighters there.
    stops: Vec<(Stop, Term<'g>, Fighters<'g>)>,
}

impl<'g> Tracer<'_, 'g> {
    fn stop_if_dead(&mut self, side: Side, stop: Stop) {
        let Vitals { life, max_life, .. } = self.fighters[side as usize];
        self.stops.push((stop, is_dead(life), self.fighters));
        self.fighters[side as usize].life =
            life.narrowed(Span(1, max_life.value().unwrap_or(i32::MAX).into()));
    }

    /// Both fighters as each lane left them, and the number of its stop.
    fn joined(self) -> (Fighters<'g>, Term<'g>) {
        let (mut after, mut code) = (self.fighters, self.action.heal.splat(0));
        for (stop, mask, mut there) in self.stops.into_iter().rev() {
            let dead = if stop == Stop::HeroFell {
                Side::Hero
            } else {
                Side::Array
            };
            // Of the dead, only the life is read again.
            for (side, slot) in (0..SLOTS)
                .map(|slot| (dead.other(), slot))
                .chain([(dead, LIFE)])
            {
                let later = number(&mut after[side as usize], slot);
                *later = Term::select(mask, *number(&mut there[side as usize], slot), *later);
            }
            let own = Stop::ALL
                .iter()
                .zip(1..)
                .find_map(|(&known, own)| (known == stop).then_some(own));
            code = Term::select(mask, code.splat(own.unwrap_or(0)), code);
        }
        (after, code)
    }
}

impl Engine for Tracer<'_, '_> {
    fn take(&mut self, step: Step) {
        turn::take(
            step,
            self.fighters.each_mut(),
            &mut self.action,
            &mut self.moves,
        );
        match step {
            Step::Loot(cause) => self.stop_if_dead(Side::Array, Stop::Slain(cause)),
            Step::Afflict(Side::Array) | Step::Bite(Side::Hero) => {
                self.stop_if_dead(Side::Hero, Stop::HeroFell)
            }
            _ => {}
        }
    }
}
