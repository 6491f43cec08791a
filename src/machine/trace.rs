//! The record of a stretch of a fight: what it computes, and where it may stop.

use super::column::StateColumn;
use super::premises::KnownVitals;
use crate::rules::program::{Graph, NodeId};
use crate::rules::turn::Death;
use crate::rules::{Side, Vital, VitalSet, Vitals};

pub(crate) struct Trace {
    pub(super) graph: Graph,
    /// By the index in each of the graph's inputs.
    pub(super) inputs: Vec<StateColumn>,
    /// A fight leaves by the first that it can. Those that none can take are left out.
    pub exits: Vec<Exit>,
    /// For each of the premises' counts.
    pub may_count: Vec<bool>,
    /// Where the premises have no strategy.
    pub(super) question: Option<MoveQuestion>,
}

impl Trace {
    /// Shortens the trace, for as long as no fight can have reached its limit of turns.
    pub fn ignore_turn_limit(&mut self) {
        self.exits.retain(|exit| exit.kind != ExitKind::OutOfTurns);
    }
}

/// Why a fight leaves a trace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExitKind {
    /// A dead foe is the host's to loot and to replace.
    Died(Death),
    OutOfTurns,
    /// The hero's move was quick, so the turn is over, and both creatures live.
    Quick,
    /// The trace is over, and both creatures live.
    BothAlive,
}

/// A place where some fights leave a trace, and their state there.
pub(crate) struct Exit {
    pub kind: ExitKind,
    /// Where the foe is in its pattern, if that is the same in all of them.
    pub pattern_place: Option<usize>,
    pub known_vitals: KnownVitals,
    /// By [`Side`], the numbers that may differ from what they were as the trace began.
    pub changed: [VitalSet; 2],
    /// The fights that leave here, unless they left before.
    pub(super) mask: NodeId,
    /// By [`Side`] and [`Vital::index`].
    pub(super) vitals: [[NodeId; Vital::COUNT]; 2],
    /// The other columns that a trace can change or must carry along.
    pub(super) carried: Vec<(StateColumn, NodeId)>,
}

/// What the host is shown of a fight when it is asked for the hero's move.
#[derive(Clone, Debug)]
pub(super) struct MoveQuestion {
    /// By [`Side`], with the numbers that are the same in every fight.
    pub vitals: [Vitals<i32>; 2],
    /// The other numbers. The graph's choice reads a mask of the fights that ask, the foe's place in
    /// its pattern, and then these.
    pub varying: Vec<(Side, Vital)>,
}
