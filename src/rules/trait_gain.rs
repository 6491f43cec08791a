//! What loot adds to a trait.

use super::vitals::MAX_TRAIT;

/// The sum of some items. A trait is held within its limits after each, so the sum has limits of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TraitGain {
    added: i32,
    minimum: i32,
    maximum: i32,
}

impl TraitGain {
    pub const NONE: Self = Self {
        added: 0,
        minimum: -MAX_TRAIT,
        maximum: MAX_TRAIT,
    };

    /// This gain, followed by one more item's.
    pub fn then(self, added: i32) -> Self {
        let raised = |limit: i32| (limit + added).clamp(-MAX_TRAIT, MAX_TRAIT);
        Self {
            added: self.added + added,
            minimum: raised(self.minimum),
            maximum: raised(self.maximum),
        }
    }

    pub fn applied_to(self, value: i32) -> i32 {
        value
            .saturating_add(self.added)
            .clamp(self.minimum, self.maximum)
    }

    /// Its numbers, as a fingerprint or a compiled program takes them.
    pub fn words(self) -> [i32; 3] {
        [self.added, self.minimum, self.maximum]
    }
}
