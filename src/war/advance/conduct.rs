//! How one regiment moves in one step.

use bevy::math::{IRect, IVec2};

use super::guides::{Guide, Guides, MarchDestination};
use crate::rules::Side;
use crate::scenario::UNIT_SPEED;
use crate::war::field::{Battlefield, Board, Chunk};
use crate::war::regiments::{Duty, Quarry, RegimentState};

/// Where a duty leads. Those who hold have a second destination, for when they are off their ground.
pub(super) fn destinations(duty: Duty) -> [Option<MarchDestination>; 2] {
    let ground = |ground| Some(MarchDestination::Ground(ground));
    match duty {
        Duty::Wait => [None, None],
        Duty::Attack(quarry) => [Some(MarchDestination::Enemy(quarry)), None],
        Duty::Go(gathering) => [
            ground(IRect::from_corners(gathering.cell, gathering.cell)),
            None,
        ],
        Duty::Hold(held) => [
            Some(MarchDestination::Enemy(Quarry::AnyEnemy)),
            ground(held),
        ],
        Duty::Flee => [Some(MarchDestination::AwayFromEnemy), None],
    }
}

/// The steps that are taken in a tick, at a speed and on ground that slows it.
pub(super) fn steps_in_tick(speed: u32, slow: u32, tick: u64) -> u32 {
    let steps_before =
        |tick: u64| u128::from(tick) * u128::from(speed) / u128::from(UNIT_SPEED * slow);
    (steps_before(tick + 1) - steps_before(tick)) as u32
}

pub(super) struct Conduct<'a> {
    pub duty: Duty,
    pub heading: Option<IVec2>,
    pub guide: &'a Guide,
    pub way_home: Option<&'a Guide>,
    /// Its longest.
    pub reach: u32,
    pub purpose: MarchPurpose,
    /// Whether it takes this step on ground that doesn't slow it.
    is_due: bool,
    /// A bit for each of the field's planes of slow ground on which it does the opposite.
    exceptions: u8,
}

/// Friends pass through each other only if they differ in this. Else nothing would come of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MarchPurpose {
    destinations: [Option<MarchDestination>; 2],
    speed: u32,
    reach: u32,
}

impl MarchPurpose {
    pub fn new(duty: Duty, speed: u32, reach: u32) -> Self {
        Self {
            destinations: destinations(duty),
            speed,
            reach,
        }
    }
}

/// One of the steps that a side takes in a tick.
#[derive(Clone, Copy)]
pub(super) struct StepTime {
    pub side: Side,
    pub tick: u64,
    /// From 0.
    pub step: u32,
}

impl<'a> Conduct<'a> {
    /// `None` if none of the regiment is on the field.
    pub fn new(
        regiment: &RegimentState,
        purpose: MarchPurpose,
        time: StepTime,
        field: &Battlefield,
        guides: &'a Guides,
    ) -> Option<Self> {
        if regiment.census.side != time.side || regiment.census.standing() == 0 {
            return None;
        }
        let [guide, way_home] = purpose
            .destinations
            .map(|destination| Some(guides.guide(time.side, destination?)));
        let is_due_on = |slow| time.step < steps_in_tick(purpose.speed, slow, time.tick);
        let is_due = is_due_on(1);
        let mut exceptions = 0;
        for (index, &(slow, _)) in field.slow_ground.iter().enumerate() {
            exceptions |= u8::from(is_due_on(slow) != is_due) << index;
        }
        Some(Self {
            duty: regiment.duty,
            heading: regiment.heading,
            guide: guide.expect("a regiment takes up its first order as it arrives"),
            way_home,
            reach: purpose.reach,
            purpose,
            is_due,
            exceptions,
        })
    }

    pub fn is_due_anywhere(&self) -> bool {
        self.is_due || self.exceptions != 0
    }

    /// Keeps those of some movers whose speed allows this step on the ground where they stand.
    #[inline(always)]
    pub fn keep_due(
        &self,
        field: &Battlefield,
        chunk: Chunk,
        movers: &mut Board,
        scratch: &mut Board,
    ) {
        if self.is_due && self.exceptions == 0 {
            return;
        }
        scratch.clear();
        for (index, (_, plane)) in field.slow_ground.iter().enumerate() {
            if self.exceptions >> index & 1 == 1 {
                scratch.combine(field.grid, plane, chunk, |so_far, more| so_far | more);
            }
        }
        let due = if self.is_due { u64::MAX } else { 0 };
        for at in Board::ALL {
            movers[at] &= due ^ scratch[at];
        }
    }

    #[inline(always)]
    pub fn presses_on(&self) -> bool {
        self.duty.presses_on(self.reach)
    }
}
