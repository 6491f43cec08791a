//! The programs for one foe.

use super::program::Program;
use super::table::{COLUMNS, FOE_LIFE, HERO_BOMBS, HERO_LIFE, Layout, RUN, Standing, TURN};
use super::trace::Trace;
use crate::rules::Vitals;
use crate::scenario::{CreatureState, Encounter, FoeGroup};
use crate::sim::Job;

pub(super) struct CompiledStage {
    /// Takes the runs that rest between actions to [`Standing::Fighting`].
    pub opening: Round,
    /// By the foe's place in its pattern.
    pub rounds: Vec<Round>,
    /// The columns that runs arrive without, and their values.
    pub fills: Vec<(usize, i32)>,
    /// The victors, after their loot.
    pub leaving: Layout,
    premises: Premises,
}

pub(super) struct Round {
    /// For as long as no run can have reached the limit of turns.
    pub early: Program,
    pub late: Program,
}

/// All that the programs take for granted.
#[derive(PartialEq)]
struct Premises {
    hero: CreatureState,
    foe_group: FoeGroup,
    view_of_index: Vec<bool>,
    entry: Layout,
    is_last: bool,
}

impl Premises {
    fn new(
        job: &Job,
        Encounter {
            index,
            hero,
            foe_group,
        }: &Encounter,
        entry: Layout,
        is_last: bool,
    ) -> Self {
        let view_of_index = job
            .pilot
            .strategy()
            .map(|strategy| strategy.view_of_index(*index))
            .unwrap_or_default();
        let hero = CreatureState {
            vitals: Vitals {
                life: 0,
                bombs: 0,
                ..hero.vitals
            },
            ..hero.clone()
        };
        Self {
            hero,
            foe_group: foe_group.clone(),
            view_of_index,
            entry,
            is_last,
        }
    }
}

impl CompiledStage {
    pub fn new(job: &Job, encounter: &Encounter, entry: Layout, is_last: bool) -> Self {
        let opening = Trace::new(job, encounter, &entry, None);
        let (layouts, rounds) = settle(
            job,
            encounter,
            joined(entry, opening.layouts(Standing::Fighting)),
        );

        let victors = rounds
            .iter()
            .chain([&opening])
            .flat_map(|trace| Standing::VICTORS.map(|way| trace.layouts(way)));
        let mut leaving = victors
            .flatten()
            .reduce(|all, next| all.joined(&next))
            .unwrap_or(entry);
        leaving.0[HERO_LIFE] = None;
        let program = |trace: &Trace, is_late: bool| {
            Program::new(trace, |standing, column| match standing {
                Standing::Fighting => layouts[trace.place].0[column].is_none(),
                Standing::AfterHit | Standing::BetweenActions if !is_last => {
                    column < FOE_LIFE && leaving.0[column].is_none()
                }
                Standing::Unfinished if !is_late => false,
                _ => [RUN, TURN, HERO_LIFE].contains(&column),
            })
        };
        let compile = |trace: &Trace| Round {
            early: program(trace, false),
            late: program(trace, true),
        };
        let (opening, rounds) = (compile(&opening), rounds.iter().map(compile).collect());

        let looted = |bombs| {
            Vitals {
                bombs,
                ..encounter.hero.vitals
            }
            .boosted(encounter.foe_group.loot)
            .bombs
        };
        leaving.0[HERO_BOMBS] = leaving.0[HERO_BOMBS].map(looted);
        let stored = (0..COLUMNS).filter(|&column| layouts[0].0[column].is_none());
        let fills = stored
            .filter_map(|column| Some((column, entry.0[column]?)))
            .collect();
        Self {
            opening,
            rounds,
            fills,
            leaving,
            premises: Premises::new(job, encounter, entry, is_last),
        }
    }

    /// Whether compiling for another foe would give the same.
    pub fn serves(&self, job: &Job, encounter: &Encounter, entry: &Layout, is_last: bool) -> bool {
        self.premises == Premises::new(job, encounter, *entry, is_last)
    }
}

fn joined(layout: Layout, others: impl Iterator<Item = Layout>) -> Layout {
    others.fold(layout, |all, next| all.joined(&next))
}

/// Goes round the foe's pattern until no more numbers are found to vary. Returns each place's layout and trace.
fn settle(job: &Job, encounter: &Encounter, first: Layout) -> (Vec<Layout>, Vec<Trace>) {
    let places = encounter.foe_group.foe.profile.moves.len();
    let mut layouts = vec![first];
    loop {
        let (start, mut traces) = (layouts[0], Vec::new());
        for place in 0..places {
            let trace = Trace::new(job, encounter, &layouts[place], Some(place));
            for after in trace.layouts(Standing::Fighting) {
                match layouts.get_mut(trace.place) {
                    Some(layout) => *layout = layout.joined(&after),
                    None => layouts.push(after),
                }
            }
            traces.push(trace);
        }
        if layouts[0] == start {
            return (layouts, traces);
        }
    }
}
