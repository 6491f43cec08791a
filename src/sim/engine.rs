//! The engines that can play a job, and which of them can play which rules.

use crate::machine::{self, TooLargeToCompile};
use crate::rules::lanes::VectorKind;
use crate::scenario::Lineup;

/// What plays the runs. [`Job::playing_engine`](super::Job::playing_engine) tells whether it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Many runs at once, on vector lanes.
    Fast(VectorKind),
    /// Each run through the game's own systems.
    Ecs,
}

impl Engine {
    /// The engine's name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fast(vectors) => vectors.name(),
            Self::Ecs => "ecs",
        }
    }

    /// This engine if it can play the fight on this CPU, or else the one that stands in for it.
    pub(super) fn or_stand_in(self, lineup: &Lineup) -> Self {
        match self {
            Self::Fast(_) if !can_compile(lineup) => Self::Ecs,
            Self::Fast(vectors) if !vectors.is_available() => Self::Fast(VectorKind::Scalar),
            _ => self,
        }
    }
}

/// Whether [`Engine::Fast`] can play a fight.
pub(crate) fn can_compile(lineup: &Lineup) -> bool {
    check_size(lineup).is_ok()
}

pub(super) fn check_size(lineup: &Lineup) -> Result<(), TooLargeToCompile> {
    let foes = lineup.foe_groups.iter().map(|group| &group.foe);
    let creatures = foes.chain([&lineup.hero]);
    machine::check_size(
        &lineup.rulebook,
        creatures.map(|creature| &*creature.profile),
    )
}
