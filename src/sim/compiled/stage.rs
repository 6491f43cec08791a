//! The programs for one foe.

use super::table::{FIGHTING, TALLIED_COLUMNS, VICTORS, WON_BY_HIT, WON_BY_POISON};
use crate::machine::{Exit, KnownVitals, Premises, Program, StateColumn, Trace};
use crate::rules::turn::Cause;
use crate::rules::{Side, Vital};
use crate::scenario::{CreatureState, Encounter, FoeGroup};
use crate::sim::job::Job;

pub(super) struct CompiledStage {
    /// For the runs whose last foe doesn't leave this one an action. It takes them on to the
    /// others.
    pub opening: TurnPrograms,
    /// By the foe's place in its pattern.
    pub turns: Vec<TurnPrograms>,
    /// The columns that runs arrive without, and their values.
    pub missing_columns: Vec<(StateColumn, i32)>,
    /// What is known of the victors, after their loot.
    known_of_victors: KnownVitals,
    key: StageKey,
}

pub(super) struct TurnPrograms {
    /// Quicker, for as long as no run can have reached the limit of turns.
    pub without_turn_limit: Program,
    pub with_turn_limit: Program,
}

/// One foe of a job's array, as the runs arrive at it.
#[derive(Clone, Copy)]
pub(super) struct StageArrival<'a> {
    job: &'a Job,
    encounter: &'a Encounter,
    known_vitals: KnownVitals,
    is_last_foe: bool,
}

impl<'a> StageArrival<'a> {
    pub fn new(
        job: &'a Job,
        encounter: &'a Encounter,
        previous: Option<&CompiledStage>,
        is_last_foe: bool,
    ) -> Self {
        let foe = &encounter.foe_group.foe;
        let mut known_vitals = KnownVitals::all(&encounter.hero.vitals, &foe.vitals);
        if let Some(previous) = previous {
            for vital in Vital::ALL {
                let value = previous.known_of_victors.get(Side::Hero, vital);
                known_vitals.set(Side::Hero, vital, value);
            }
        }
        Self {
            job,
            encounter,
            known_vitals,
            is_last_foe,
        }
    }

    /// From where a foe dead of `cause` is replaced, up to the hero's next hit.
    fn trace(&self, known_vitals: KnownVitals, cause: Cause, pattern_place: usize) -> Trace {
        let premises = Premises {
            rulebook: self.job.scenario.rulebook(),
            hero: &self.encounter.hero,
            foe_group: &self.encounter.foe_group,
            strategy: self.job.pilot.strategy(),
            known_vitals,
            written: Default::default(),
            varying_traits: &[],
            array_place: Some(self.encounter.index),
            pattern_place,
        };
        Trace::until_next_hit(premises, cause, self.job.max_turns)
    }

    /// Goes round the foe's pattern until no more numbers are found to vary.
    /// Returns what is known at each place, and the trace from there.
    fn trace_pattern(&self, known_at_start: KnownVitals) -> (Vec<KnownVitals>, Vec<Trace>) {
        let pattern_length = self.encounter.foe_group.foe.profile.moves.len();
        let mut known_by_place = vec![known_at_start];
        loop {
            let assumed_at_start = known_by_place[0];
            let mut traces = Vec::new();
            for place in 0..pattern_length {
                let trace = self.trace(known_by_place[place], Cause::Hit, place);
                let next = survivors_exit(&trace);
                match known_by_place.get_mut(next.pattern_place) {
                    Some(known) => known.widen(&next.known_vitals),
                    None => known_by_place.push(next.known_vitals),
                }
                traces.push(trace);
            }
            if known_by_place[0] == assumed_at_start {
                return (known_by_place, traces);
            }
        }
    }

    /// What is known of the victors' heroes once they have the foe's cargo.
    fn after_loot(&self, mut known: KnownVitals) -> KnownVitals {
        let hero = known.applied_to(Side::Hero, self.encounter.hero.vitals);
        let looted = hero.boosted(self.encounter.foe_group.loot);
        for vital in Vital::ALL {
            if known.get(Side::Hero, vital).is_some() {
                known.set(Side::Hero, vital, Some(looted.get(vital)));
            }
        }
        known
    }

    /// The columns that the first turn reads, but that no run brings since all have one value.
    fn missing_columns(&self, known_in_first_turn: &KnownVitals) -> Vec<(StateColumn, i32)> {
        let mut missing = Vec::new();
        for side in Side::BOTH {
            for vital in Vital::ALL {
                if known_in_first_turn.get(side, vital).is_none()
                    && let Some(value) = self.known_vitals.get(side, vital)
                {
                    missing.push((StateColumn::Vital(side, vital), value));
                }
            }
        }
        missing
    }
}

impl CompiledStage {
    pub fn new(arrival: &StageArrival) -> Self {
        let opening = arrival.trace(arrival.known_vitals, Cause::Poison, 0);
        let mut known_at_start = arrival.known_vitals;
        known_at_start.widen(&survivors_exit(&opening).known_vitals);
        let (known_by_place, turns) = arrival.trace_pattern(known_at_start);
        let known_of_victors = known_of_victors(turns.iter().chain([&opening]));

        let is_stored = |exit: &Exit, column: StateColumn| match exit.kind {
            FIGHTING => varies(column, &known_by_place[exit.pattern_place]),
            WON_BY_HIT | WON_BY_POISON if !arrival.is_last_foe => {
                let is_of_dead_foe = matches!(column, StateColumn::Vital(Side::Array, _));
                !is_of_dead_foe && varies(column, &known_of_victors)
            }
            _ => TALLIED_COLUMNS.contains(&column),
        };
        let compile = |mut trace: Trace| {
            let with_turn_limit = Program::compile(&trace, is_stored);
            trace.ignore_turn_limit();
            TurnPrograms {
                without_turn_limit: Program::compile(&trace, is_stored),
                with_turn_limit,
            }
        };

        Self {
            opening: compile(opening),
            turns: turns.into_iter().map(compile).collect(),
            missing_columns: arrival.missing_columns(&known_by_place[0]),
            known_of_victors: arrival.after_loot(known_of_victors),
            key: StageKey::new(arrival),
        }
    }

    /// Whether compiling for this other foe would give the same.
    pub fn also_serves(&self, arrival: &StageArrival) -> bool {
        self.key == StageKey::new(arrival)
    }
}

fn survivors_exit(trace: &Trace) -> &Exit {
    let exit = trace.exits.iter().find(|exit| exit.kind == FIGHTING);
    exit.expect("a trace ends with an exit for all who are left")
}

/// What is known of the runs that beat the foe, before their loot.
fn known_of_victors<'a>(traces: impl Iterator<Item = &'a Trace>) -> KnownVitals {
    let exits = traces.flat_map(|trace| &trace.exits);
    let mut victories = exits.filter(|exit| VICTORS.contains(&exit.kind));
    let first = victories.next().expect("a trace settles the hero's hit");

    let mut known = first.known_vitals;
    for exit in victories {
        known.widen(&exit.known_vitals);
    }
    // The tally reads this column, so it is stored even if it never varies.
    known.set(Side::Hero, Vital::Life, None);
    known
}

fn varies(column: StateColumn, known: &KnownVitals) -> bool {
    match column {
        StateColumn::Vital(side, vital) => known.get(side, vital).is_none(),
        _ => true,
    }
}

/// All that a stage's programs take for granted.
#[derive(PartialEq)]
struct StageKey {
    hero: CreatureState,
    foe_group: FoeGroup,
    /// All that the strategy can tell of the foe's place in the array.
    view_of_index: Option<Vec<bool>>,
    known_vitals: KnownVitals,
    is_last_foe: bool,
}

impl StageKey {
    fn new(arrival: &StageArrival) -> Self {
        let encounter = arrival.encounter;
        let strategy = arrival.job.pilot.strategy();

        // Loot adds to these, and programs have them from `known_vitals` or from the runs.
        let mut hero = encounter.hero.clone();
        hero.vitals.life = 0;
        hero.vitals.bombs = 0;
        Self {
            hero,
            foe_group: encounter.foe_group.clone(),
            view_of_index: strategy.map(|strategy| strategy.view_of_index(encounter.index)),
            known_vitals: arrival.known_vitals,
            is_last_foe: arrival.is_last_foe,
        }
    }
}
