//! The programs for one foe.

use std::cell::OnceCell;

use super::table::{FOE_LIFE, RunTables, TALLIED_COLUMNS, TableId, start_of};
use crate::machine::{
    ColumnLayout, CompiledExit, Exit, ExitKind, KnownVitals, Premises, Program, Routine,
    StateColumn, Trace, TurnCount,
};
use crate::rules::turn::{Cause, Death};
use crate::rules::{Side, Vital};
use crate::scenario::{CreatureState, Encounter, FoeGroup};
use crate::sim::job::Job;

pub(super) struct CompiledStage {
    /// Those that any run may add to, each with the number of its column.
    pub counts: Vec<(usize, TurnCount)>,
    /// For the runs that meet this foe, by the part of a turn in which they beat the last.
    pub openings: Vec<(Cause, TurnPrograms)>,
    /// Where the runs that are fighting it may stand between two passes.
    pub points: Vec<ResumePoint>,
    /// One for each of those.
    pub turns: Vec<TurnPrograms>,
    /// What is known of the victors, after their loot.
    known_of_victors: KnownVitals,
    causes_of_victory: Vec<Cause>,
    key: StageKey,
}

/// The hero has just acted, and both live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ResumePoint {
    /// The last part of the turn that is behind them.
    settled: Cause,
    /// The foe's, unless its strategy makes that differ from run to run.
    pattern_place: Option<usize>,
}

impl ResumePoint {
    #[inline(always)]
    fn after(kind: ExitKind, pattern_place: Option<usize>) -> Option<Self> {
        let settled = match kind {
            ExitKind::BothAlive => Cause::Hit,
            ExitKind::Quick => Cause::Close,
            ExitKind::Died(_) | ExitKind::OutOfTurns => return None,
        };
        Some(Self {
            settled,
            pattern_place,
        })
    }
}

/// The table for the runs that take an exit. `points` are the stage's.
#[inline(always)]
pub(super) fn destination(
    kind: ExitKind,
    pattern_place: Option<usize>,
    points: &[ResumePoint],
) -> TableId {
    match kind {
        ExitKind::Died(Death::Hero) => TableId::Lost,
        ExitKind::Died(Death::Foe(cause)) => TableId::Victors(cause),
        ExitKind::OutOfTurns => TableId::Unfinished,
        ExitKind::BothAlive | ExitKind::Quick => {
            let point = ResumePoint::after(kind, pattern_place);
            let number = points.iter().position(|&known| Some(known) == point);
            TableId::Fighting(number.expect("every exit's point has been traced"))
        }
    }
}

/// A stage's points tell where the runs that take each exit go.
impl ColumnLayout for &[ResumePoint] {
    fn start_of(&self, column: StateColumn) -> usize {
        start_of(column)
    }

    fn destination(&self, exit: &CompiledExit) -> usize {
        RunTables::index(destination(exit.kind, exit.pattern_place, self))
    }
}

pub(super) struct TurnPrograms {
    /// Quicker, for as long as no run can have reached the limit of turns.
    pub without_turn_limit: TurnProgram,
    pub with_turn_limit: TurnProgram,
}

pub(super) struct TurnProgram {
    pub program: Program,
    /// The same as native code, once enough runs have come to be worth it.
    pub routine: OnceCell<Option<Routine>>,
}

impl From<Program> for TurnProgram {
    fn from(program: Program) -> Self {
        let routine = OnceCell::new();
        Self { program, routine }
    }
}

/// One foe of a job's array, as the runs arrive at it.
pub(super) struct StageArrival<'a> {
    job: &'a Job,
    encounter: &'a Encounter,
    counted: Vec<TurnCount>,
    known_vitals: KnownVitals,
    /// The parts of a turn in which they can have beaten the last foe.
    causes: Vec<Cause>,
    is_last_foe: bool,
}

/// A point, with what is known of every run that gets there.
struct TracedPoint {
    point: ResumePoint,
    known: KnownVitals,
    /// `None` until it has been traced from what is now known.
    trace: Option<Trace>,
}

impl<'a> StageArrival<'a> {
    pub fn new(
        job: &'a Job,
        encounter: &'a Encounter,
        previous: Option<&CompiledStage>,
        is_last_foe: bool,
        counted: Vec<TurnCount>,
    ) -> Self {
        let foe = &encounter.foe_group.foe;
        let mut known_vitals = KnownVitals::all(&encounter.hero.vitals, &foe.vitals);
        // The first foe waits for the hero.
        let mut causes = vec![Cause::Close];
        if let Some(previous) = previous {
            for vital in Vital::ALL {
                let value = previous.known_of_victors.get(Side::Hero, vital);
                known_vitals.set(Side::Hero, vital, value);
            }
            causes.clone_from(&previous.causes_of_victory);
        }
        Self {
            job,
            encounter,
            counted,
            known_vitals,
            causes,
            is_last_foe,
        }
    }

    /// Up to the hero's next hit.
    fn trace(&self, known_vitals: KnownVitals, from: ResumePoint, is_opening: bool) -> Trace {
        let premises = Premises {
            rulebook: self.job.scenario.rulebook(),
            hero: &self.encounter.hero,
            foe_group: &self.encounter.foe_group,
            strategy: self.job.pilot.strategy(),
            known_vitals,
            written: Default::default(),
            varying_traits: &[],
            array_place: Some(self.encounter.index),
            pattern_place: from.pattern_place,
            is_opening,
            counted: &self.counted,
        };
        Trace::until_next_hit(premises, from.settled, self.job.max_turns)
    }

    /// Follows the exits until no more points are reached, and no more numbers are found to vary.
    fn trace_points<'t>(&self, openings: impl Iterator<Item = &'t Trace>) -> Vec<TracedPoint> {
        let mut points = Vec::new();
        openings.for_each(|opening| follow_exits(opening, &mut points));
        // In rounds, so that a long pattern isn't traced again for each number.
        while points.iter().any(|point| point.trace.is_none()) {
            let mut number = 0;
            while let Some(TracedPoint {
                point,
                known,
                trace,
            }) = points.get(number)
            {
                if trace.is_none() {
                    let known = *known;
                    let trace = self.trace(known, *point, false);
                    follow_exits(&trace, &mut points);
                    points[number].trace = (points[number].known == known).then_some(trace);
                }
                number += 1;
            }
        }
        points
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
}

fn follow_exits(trace: &Trace, points: &mut Vec<TracedPoint>) {
    for exit in &trace.exits {
        let Some(point) = ResumePoint::after(exit.kind, exit.pattern_place) else {
            continue;
        };
        let Some(reached) = points.iter_mut().find(|traced| traced.point == point) else {
            let known = exit.known_vitals;
            points.push(TracedPoint {
                point,
                known,
                trace: None,
            });
            continue;
        };
        let before = reached.known;
        reached.known.widen(&exit.known_vitals);
        if reached.known != before {
            reached.trace = None;
        }
    }
}

impl CompiledStage {
    pub fn new(arrival: &StageArrival) -> Self {
        let pattern_place = Some(arrival.encounter.foe_group.foe.place);
        let open = |&settled: &Cause| {
            let from = ResumePoint {
                settled,
                pattern_place,
            };
            (settled, arrival.trace(arrival.known_vitals, from, true))
        };
        let openings: Vec<(Cause, Trace)> = arrival.causes.iter().map(open).collect();
        let mut traced = arrival.trace_points(openings.iter().map(|(_, trace)| trace));
        let turns: Vec<Trace> = traced
            .iter_mut()
            .flat_map(|point| point.trace.take())
            .collect();
        let points: Vec<ResumePoint> = traced.iter().map(|traced| traced.point).collect();

        let traces = turns.iter().chain(openings.iter().map(|(_, trace)| trace));
        let mut counts: Vec<(usize, TurnCount)> =
            arrival.counted.iter().copied().enumerate().collect();
        counts.retain(|&(index, _)| traces.clone().any(|trace| trace.may_count[index]));
        let exits: Vec<&Exit> = traces.flat_map(|trace| &trace.exits).collect();
        let known_of_victors = known_of_victors(&exits).unwrap_or(arrival.known_vitals);
        let is_cause = |&cause: &Cause| {
            exits
                .iter()
                .any(|exit| exit.kind == ExitKind::Died(Death::Foe(cause)))
        };
        let causes_of_victory = Cause::ALL.into_iter().filter(is_cause).collect();

        let is_counting = !arrival.counted.is_empty();
        let is_stored = |exit: &Exit, column: StateColumn| {
            let table = destination(exit.kind, exit.pattern_place, &points);
            match (table, column) {
                (_, StateColumn::Count(index)) => counts.iter().any(|&(kept, _)| kept == index),
                (TableId::Lost, StateColumn::Killer(Side::Hero) | FOE_LIFE)
                | (TableId::Victors(_), StateColumn::Killer(Side::Array)) => is_counting,
                (_, StateColumn::Killer(_)) => false,
                (TableId::Fighting(number), _) => varies(column, &traced[number].known),
                (TableId::Victors(_), _) if !arrival.is_last_foe => {
                    let is_of_dead_foe = matches!(
                        column,
                        StateColumn::Vital(Side::Array, _) | StateColumn::PatternPlace
                    );
                    !is_of_dead_foe && varies(column, &known_of_victors)
                }
                _ => TALLIED_COLUMNS.contains(&column),
            }
        };
        let compile = |mut trace: Trace| {
            let with_turn_limit = Program::compile(&trace, is_stored).into();
            trace.ignore_turn_limit();
            TurnPrograms {
                without_turn_limit: Program::compile(&trace, is_stored).into(),
                with_turn_limit,
            }
        };

        Self {
            openings: openings
                .into_iter()
                .map(|(cause, trace)| (cause, compile(trace)))
                .collect(),
            turns: turns.into_iter().map(compile).collect(),
            points,
            counts,
            known_of_victors: arrival.after_loot(known_of_victors),
            causes_of_victory,
            key: StageKey::new(arrival),
        }
    }

    /// Whether compiling for this other foe would give the same.
    pub fn also_serves(&self, arrival: &StageArrival) -> bool {
        self.key == StageKey::new(arrival)
    }
}

/// What is known of the runs that beat the foe, before their loot, if any can.
fn known_of_victors(exits: &[&Exit]) -> Option<KnownVitals> {
    let mut victories = exits
        .iter()
        .filter(|exit| matches!(exit.kind, ExitKind::Died(Death::Foe(_))));
    let mut known = victories.next()?.known_vitals;
    for exit in victories {
        known.widen(&exit.known_vitals);
    }
    // The tally reads this column, so it is stored even if it never varies.
    known.set(Side::Hero, Vital::Life, None);
    Some(known)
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
    causes: Vec<Cause>,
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
            causes: arrival.causes.clone(),
            is_last_foe: arrival.is_last_foe,
        }
    }
}
