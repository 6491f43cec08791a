//! What each regiment is doing, and what has been done to it. Saved wars store these types.

use bevy::math::I64Vec2;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::census::RegimentCensus;
use crate::rules::Side;
use crate::scenario::terrain::Direction;

/// By number: the heroes' first, and then the arrays'.
#[derive(Resource, Deref, DerefMut)]
pub(super) struct Regiments(pub Vec<RegimentState>);

impl Regiments {
    /// Each with its number.
    pub fn of_side(&self, side: Side) -> impl Iterator<Item = (usize, &RegimentState)> + Clone {
        let numbered = self.iter().enumerate();
        numbered.filter(move |(_, regiment)| regiment.census.side == side)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RegimentState {
    pub census: RegimentCensus,
    pub facing: Direction,
    pub shock: u64,
    /// The place of its order in its list. Past the last, it attacks.
    pub order: usize,
    pub duty: Duty,
    /// Whether any of it has been engaged so far.
    pub has_engaged: bool,
    /// The way in which it marches as a body, if it does.
    pub(super) heading: Option<IVec2>,
    /// By [`Direction`], the blows that came from there since it could last turn.
    pub(super) blows_taken: [u64; 4],
    /// The sum of the ways along which it has pressed on since then.
    pub(super) marched: I64Vec2,
}

impl RegimentState {
    pub(super) fn new(census: RegimentCensus) -> Self {
        Self {
            census,
            facing: Direction::East,
            shock: 0,
            order: 0,
            duty: Duty::Wait,
            has_engaged: false,
            heading: None,
            blows_taken: [0; 4],
            marched: I64Vec2::ZERO,
        }
    }

    pub(super) fn take_up(&mut self, duty: Duty) {
        self.duty = duty;
        self.heading = None;
    }
}

/// An order as it is being carried out. A rectangle includes its `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Duty {
    /// None of it has arrived.
    Wait,
    Attack(Quarry),
    Go(Gathering),
    Hold(#[serde(with = "Corners")] IRect),
    Flee,
}

impl Duty {
    /// Whether one with that reach steps aside, passes through friends and counts as a queue when it
    /// is blocked. Those who have nothing to gain by it come to rest, so a war can be seen to be over.
    #[inline(always)]
    pub(super) fn presses_on(self, reach: u32) -> bool {
        match self {
            Self::Attack(_) => reach > 0,
            Self::Go(_) | Self::Flee => true,
            Self::Wait | Self::Hold(_) => false,
        }
    }
}

/// Whom a regiment closes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Quarry {
    AnyEnemy,
    Regiment(usize),
}

/// How far a regiment has come with an order to go somewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Gathering {
    pub cell: IVec2,
    /// A square round the cell, with room for all of the regiment.
    #[serde(with = "Corners")]
    pub ground: IRect,
    /// Where those on that ground make for, if nothing on it can be in their way. It lies beyond
    /// the cell, so that the first to arrive leave room for the rest.
    pub(super) aim: Option<IVec2>,
    /// The most that have been close to that ground at once, with those on it counted twice, and
    /// the tick at which they first were.
    pub(super) best_progress: u64,
    pub(super) since: u64,
}

/// How a rectangle is stored.
#[derive(Serialize, Deserialize)]
#[serde(remote = "IRect")]
pub(super) struct Corners {
    min: IVec2,
    max: IVec2,
}

/// What tells when nothing can change any more.
#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Activity {
    /// Whether anything has changed in this tick.
    pub has_changed: bool,
    /// The ticks in a row, before this one, in which nothing did.
    pub quiet_ticks: u64,
    /// The last tick in which anyone arrived, left the field or took up an order.
    pub last_event: u64,
    /// Whether this tick has found that nobody who is left can harm anybody.
    pub is_harmless: bool,
}

impl Activity {
    pub fn note_event(&mut self, tick: u64) {
        self.has_changed = true;
        self.last_event = tick;
    }

    /// Something has been changed between ticks, so what had come to rest may move again.
    pub fn note_outside_change(&mut self, tick: u64) {
        self.note_event(tick);
        self.quiet_ticks = 0;
        self.is_harmless = false;
    }
}
