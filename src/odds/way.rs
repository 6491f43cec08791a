//! A way from one position to the next.
//!
//! It gives what becomes of the hero's life apart from all else, so that one way serves many lives.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::position::FightPosition;
use crate::rules::{Chances, Effort, TooMany};

/// What an entry of a cache takes beside its outcomes, and likewise a change of life.
pub(super) const BYTES_PER_ENTRY: usize = 1_000;
const BYTES_PER_CHANGE: usize = 200;
pub(super) const BYTES_PER_OUTCOME: usize = 16;

/// The outcomes of one phase that leave the hero with the same conditions.
pub(super) struct Way {
    /// Each for different lives. From any other life, this way isn't taken.
    pub changes: Arc<[HeroLifeChange]>,
    /// The positions that follow, with their chances. `None` is the win.
    pub nexts: Vec<(Option<FightPosition>, f64)>,
}

impl Way {
    /// One on which nothing is rolled.
    pub fn certain(gain: i32, loss: i32, next: Option<FightPosition>) -> Self {
        let change = HeroLifeChange {
            lives: 1..=i32::MAX,
            gain: Chances::certain(gain),
            loss: Chances::certain(loss),
        };
        Self {
            changes: [change].into(),
            nexts: vec![(next, 1.0)],
        }
    }
}

/// What becomes of the hero's life: a gain, up to its ceiling, and then a loss.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct HeroLifeChange {
    /// The lives from which it happens.
    pub lives: RangeInclusive<i32>,
    pub gain: Chances,
    /// These chances sum to the way's.
    pub loss: Chances,
}

impl HeroLifeChange {
    /// The lives that follow one, those at which the hero is dead included.
    pub fn applied_to(
        &self,
        life: i32,
        max_life: i32,
        effort: &mut Effort,
    ) -> Result<Chances, TooMany> {
        let healed = self
            .gain
            .map(|gain| life.saturating_add(gain).min(max_life));
        healed.with(&self.loss, effort, i32::saturating_sub)
    }

    /// Adds it to a list for rising lives, and returns the bytes that this takes.
    pub fn append_to(self, changes: &mut Vec<Self>) -> usize {
        if let Some(last) = changes.last_mut()
            && last.is_continued_by(&self)
        {
            last.lives = *last.lives.start()..=*self.lives.end();
            return 0;
        }
        let bytes = BYTES_PER_CHANGE + BYTES_PER_OUTCOME * (self.gain.len() + self.loss.len());
        changes.push(self);
        bytes
    }

    /// Whether `next` is the same change, for the lives just above this one's.
    fn is_continued_by(&self, next: &Self) -> bool {
        *self.lives.end() == next.lives.start() - 1
            && self.gain == next.gain
            && self.loss == next.loss
    }
}
