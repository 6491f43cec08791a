//! The smallest pieces of an animation, and their times.

use crate::battle::{Identity, Loot};
use crate::rules::{Icon, Side};

/// One thing that is seen to happen. A side is the one that it happens to, or that does it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beat {
    /// The hero attacks.
    Throw(Icon),
    /// The foe attacks.
    Lunge,
    Eat,
    /// A move that touches only its user.
    MoveOnSelf(Side, Icon),
    /// Only words, in this icon's colour.
    Words(Icon),
    Hit(Side),
    /// This side gets out of the way.
    Miss(Side),
    /// A guard is raised.
    Guard(Side),
    /// A guard takes a blow.
    Block(Side),
    /// Poison is added.
    Poison(Side),
    PoisonDamage(Side),
    /// Stun is added, or costs an action.
    Stun(Side),
    Magick(Side),
    Death(Side),
    Loot(Loot),
    /// The next foe steps forward.
    Emerge,
    /// The hero has no bomb to throw.
    OutOfBombs,
}

/// In seconds, at the usual speed.
pub struct BeatTiming {
    pub length: f64,
    /// From its start to the start of the next.
    pub wait: f64,
}

impl Beat {
    pub fn timing(self) -> BeatTiming {
        let timing = |length, wait| BeatTiming { length, wait };
        match self {
            Self::Throw(_) => timing(0.28, 0.28),
            Self::Eat | Self::MoveOnSelf(..) | Self::PoisonDamage(_) => timing(0.4, 0.3),
            Self::Words(_) => timing(0.1, 0.1),
            Self::Lunge => timing(0.3, 0.15),
            Self::Hit(_) => timing(0.3, 0.25),
            Self::Miss(_) | Self::Block(_) => timing(0.4, 0.3),
            Self::Guard(_) | Self::Poison(_) | Self::Magick(_) => timing(0.5, 0.25),
            Self::Stun(_) => timing(0.7, 0.4),
            Self::Death(_) => timing(0.5, 0.5),
            Self::Loot(_) => timing(0.45, 0.25),
            Self::Emerge => timing(0.45, 0.45),
            Self::OutOfBombs => timing(0.3, 0.3),
        }
    }
}

/// A beat, at its time on the window's clock.
pub struct Cue {
    pub beat: Beat,
    pub start: f64,
    pub length: f64,
    /// The creature that it is about.
    pub who: Identity,
    pub life_change: i32,
    /// What floats up from that creature as it starts.
    pub words: Option<String>,
}

impl Cue {
    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    /// From 0 at its start to 1 at its end.
    pub fn progress(&self, now: f64) -> f32 {
        ((now - self.start) / self.length) as f32
    }
}
