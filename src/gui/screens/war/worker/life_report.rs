//! One creature's story, as the window is told it.

use std::ops::RangeInclusive;

use egui::Pos2;

use crate::battle::CreatureId;
use crate::progress::Progress;
use crate::war::CreatureRef;
use crate::war::lives::{CreatureArrival, CreatureDeparture};

/// Its size doesn't grow with the war.
pub struct LifeReport {
    pub id: CreatureId,
    /// How many have come onto the field. Every lower id is somebody's.
    pub ids_given: usize,
    /// `None` if nobody has had that id yet.
    pub life: Option<ToldLife>,
}

/// That of a hero, or of a whole array.
pub struct ToldLife {
    pub arrival: CreatureArrival,
    /// How it left the field, if it has.
    pub ending: Option<CreatureDeparture>,
    pub killer: Option<KnownCreature>,
    pub kills: u32,
    /// The latest, in the order in which they began.
    pub meetings: Vec<Meeting>,
    pub meetings_left_out: usize,
    /// In cells.
    pub trail: Vec<Pos2>,
    /// The last tick that the trail and the blows take in, if they fall short of the present.
    pub traced_to: Option<u64>,
    /// That of the replay, while there is one.
    pub tracing: Option<Progress>,
    pub error: Option<String>,
}

#[derive(Clone, Copy)]
pub struct KnownCreature {
    pub who: CreatureRef,
    pub cast_id: u32,
}

/// All that passed between it and one enemy.
pub struct Meeting {
    pub other: KnownCreature,
    pub ticks: RangeInclusive<u64>,
    /// Those that it gave, and those that it took, once they have been traced.
    pub blows: Option<[u32; 2]>,
    pub has_killed_other: bool,
    /// Whether the other has killed it, or a foe of its array.
    pub was_killed: bool,
}
