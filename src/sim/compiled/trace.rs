//! Plays a turn on terms, from one place of rest to the next.

use std::cell::RefCell;

use super::table::{CLOCK, COLUMNS, FOE_LIFE, HERO_LIFE, KEY, Layout, RUN, Standing, TURN};
use crate::rules::action::is_dead;
use crate::rules::dice::Keyed;
use crate::rules::program::{Graph, Id, Node, Span, Term};
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::turn::{self, Duel};
use crate::rules::{MAX_CONDITION, Move, Number, Side, Vitals};
use crate::scenario::Encounter;
use crate::sim::Job;
use crate::strategy::{Pilot, Situation};

/// Some lanes come to rest.
pub(super) struct Exit {
    pub standing: Standing,
    /// Of the lanes that no earlier exit has taken.
    pub mask: Id,
    pub is_possible: bool,
    pub columns: [Id; COLUMNS],
}

pub(super) struct Trace {
    pub graph: Graph,
    pub exits: Vec<Exit>,
    /// Where the foe is in its pattern when the hero chooses.
    pub place: usize,
}

impl Trace {
    /// From the foe's action at a place in its pattern, or without one, from the end of a turn.
    pub fn new(job: &Job, encounter: &Encounter, layout: &Layout, place: Option<usize>) -> Self {
        let graph = RefCell::new(Graph::default());
        let mut tracer = Tracer::new(job, encounter, layout, &graph);
        let pattern = &encounter.foe_group.foe.profile;
        if let Some(place) = place {
            tracer.answer(pattern.intent(place));
        }
        tracer.close();
        let place = place.map_or(0, |place| pattern.next_place(place));
        tracer.attack(place, &graph);
        let exits = tracer.exits;
        Self {
            graph: graph.into_inner(),
            exits,
            place,
        }
    }

    /// What is known of the runs that come to rest in one way.
    pub fn layouts(&self, standing: Standing) -> impl Iterator<Item = Layout> {
        let exits = self
            .exits
            .iter()
            .filter(move |exit| exit.standing == standing);
        exits.map(|exit| Layout(exit.columns.map(|id| self.graph.value(id))))
    }
}

type Traced<'a, 'g> = Duel<Term<'g>, RulebookMoves<'a, Term<'g>, Keyed<Term<'g>>>>;

struct Tracer<'a, 'g> {
    job: &'a Job,
    encounter: &'a Encounter,
    run: Term<'g>,
    turn: Term<'g>,
    dice: Keyed<Term<'g>>,
    /// By [`Side`].
    fighters: [Vitals<Term<'g>>; 2],
    /// The lanes that haven't yet come to rest.
    live: Term<'g>,
    exits: Vec<Exit>,
}

impl<'a, 'g> Tracer<'a, 'g> {
    fn new(
        job: &'a Job,
        encounter: &'a Encounter,
        layout: &Layout,
        graph: &'g RefCell<Graph>,
    ) -> Self {
        let zero = Term::zero(graph);
        let column = |column: usize, span| match layout.0[column] {
            Some(known) => zero.splat(known),
            None => zero.node(Node::Column(column), span),
        };
        let vitals = |vitals: &Vitals<i32>, first: usize| {
            let mut terms = vitals.in_lanes(zero);
            for (index, term) in terms.changing().into_iter().enumerate() {
                *term = column(
                    first + index,
                    if index == 0 {
                        Span(1, vitals.max_life.into())
                    } else {
                        COUNT
                    },
                );
            }
            terms
        };
        let [run, turn, clock, key] = [RUN, TURN, CLOCK, KEY].map(|index| column(index, Span::ANY));
        let fighters = [
            vitals(&encounter.hero.vitals, HERO_LIFE),
            vitals(&encounter.foe_group.foe.vitals, FOE_LIFE),
        ];
        let (dice, live) = (Keyed { clock, key }, zero.everywhere(true));
        Self {
            job,
            encounter,
            run,
            turn,
            dice,
            fighters,
            live,
            exits: Vec::new(),
        }
    }

    fn play(&mut self, playing: [&[(Move, Term<'g>)]; 2], steps: impl FnOnce(&mut Traced<'_, 'g>)) {
        let (hero, foe) = (
            &self.encounter.hero.profile,
            &self.encounter.foe_group.foe.profile,
        );
        let traits = [hero, foe].map(|profile| profile.traits_in_lanes(self.run));
        let (rulebook, traits) = (
            self.job.scenario.rulebook(),
            traits.each_ref().map(Vec::as_slice),
        );
        let moves = RulebookMoves {
            rulebook,
            hero_moves: &hero.moves,
            playing,
            traits,
            rolls: self.dice,
        };
        let mut duel = Duel::new(self.fighters[0], self.fighters[1], moves);
        steps(&mut duel);
        self.fighters = [duel.hero, duel.foe];
    }

    fn columns(&self) -> [Id; COLUMNS] {
        let mut fighters = self.fighters;
        let changing = fighters
            .iter_mut()
            .flat_map(Vitals::changing)
            .map(|term| *term);
        let terms: Vec<Term> = [self.run, self.turn, self.dice.clock, self.dice.key]
            .into_iter()
            .chain(changing)
            .collect();
        std::array::from_fn(|column| terms[column].id)
    }

    fn exit(&mut self, standing: Standing, mask: Term<'g>) {
        let is_possible = (self.live & mask).value() != Some(0);
        self.exits.push(Exit {
            standing,
            mask: mask.id,
            is_possible,
            columns: self.columns(),
        });
        self.live = self.live & mask.not(mask);
    }

    fn exit_if_dead(&mut self, side: Side, standing: Standing) {
        let Vitals { life, max_life, .. } = self.fighters[side as usize];
        self.exit(standing, is_dead(life));
        self.fighters[side as usize].life =
            life.narrowed(Span(1, max_life.value().unwrap_or(i32::MAX).into()));
    }

    fn answer(&mut self, intent: Move) {
        self.play([&[], &[(intent, self.run.everywhere(true))]], |duel| {
            turn::answer(duel)
        });
        self.exit_if_dead(Side::Hero, Standing::Lost);
        self.exit_if_dead(Side::Array, Standing::BetweenActions);
    }

    fn close(&mut self) {
        self.play([&[]; 2], |duel| turn::close(duel));
        self.exit_if_dead(Side::Hero, Standing::Lost);
        self.exit(
            Standing::Unfinished,
            self.turn
                .equals(self.turn.splat(self.job.max_turns.get().cast_signed())),
        );
    }

    fn attack(&mut self, place: usize, graph: &RefCell<Graph>) {
        let one = self.turn.splat(1);
        (self.turn, self.dice.clock) = (self.turn.plus(one), self.dice.clock.plus(one));
        let playing = self.choose(place, graph);
        self.play([&playing, &[]], |duel| turn::act(duel, Side::Hero));
        self.exit_if_dead(Side::Array, Standing::AfterHit);
        self.exit(Standing::Fighting, one.everywhere(true));
    }

    /// The lanes that play each of the hero's moves.
    fn choose(&self, place: usize, graph: &RefCell<Graph>) -> Vec<(Move, Term<'g>)> {
        let (lanes, moves) = (self.run, self.encounter.hero.profile.moves.iter().copied());
        let Pilot::Strategy(strategy) = &self.job.pilot else {
            graph.borrow_mut().consulted = [&[self.live.id], &self.columns()[HERO_LIFE..]].concat();
            let choice = lanes.node(Node::Choice, Span::ANY);
            return moves
                .map(|id| (id, choice.equals(id.in_lanes(lanes))))
                .collect();
        };
        let situation = Situation::during(
            self.encounter,
            self.job.scenario.rulebook(),
            self.fighters.each_ref(),
            place,
        );
        strategy.plays(&situation)
    }
}

/// Holds bombs, conditions, counters and uses alike.
const COUNT: Span = Span(0, MAX_CONDITION as i64);
