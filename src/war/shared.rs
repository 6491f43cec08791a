//! A component's column, lent to every task at once.
//!
//! Without it each result must wait in a buffer for a second pass, which measured a sixth of `fight`'s time.

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::components::ArrayPlace;
use crate::battle::{
    Bombs, Charisma, Cooldowns, Counters, Guard, HoldsGuard, Intent, Life, LootedTriggers, MaxLife,
    PatternPlace, Poison, Strength, Stun, Uses, Weapon,
};
use crate::rules::{MAX_COUNTERS, MAX_HERO_MOVES, MAX_TRIGGERS};

/// Each row is for one task, so no access needs ordering, and each compiles to a plain move.
#[derive(Clone, Copy, Default)]
pub(super) struct SharedColumn<'a>(pub &'a [AtomicI32]);

/// Each component comes with its words, and a value that shows it to be nothing but integers.
macro_rules! from_columns {
    ($($component:ty: $words:expr, $value:expr;)*) => {$(
        impl<'a> From<&'a mut [$component]> for SharedColumn<'a> {
            #[expect(unsafe_code, reason = "`AtomicI32::from_mut_slice` is not stable")]
            fn from(column: &'a mut [$component]) -> Self {
                const {
                    let _: $component = $value;
                    assert!(size_of::<$component>() == $words * size_of::<AtomicI32>());
                    assert!(align_of::<$component>() == align_of::<AtomicI32>());
                }
                // SAFETY: the component is integers without padding, so any words make one. It has the size and
                // alignment of so many atomics, as checked above. The column stays exclusively borrowed for as
                // long as the atomics can be reached.
                Self(unsafe { std::slice::from_raw_parts(column.as_mut_ptr().cast(), $words * column.len()) })
            }
        }
    )*};
}
from_columns! {
    i32: 1, 0_i32;
    Life: 1, Life(0_i32);
    Strength: 1, Strength(0_i32);
    Charisma: 1, Charisma(0_i32);
    Weapon: 1, Weapon(0_i32);
    Bombs: 1, Bombs(0_i32);
    MaxLife: 1, MaxLife(0_i32);
    Guard: 1, Guard(0_i32);
    Poison: 1, Poison(0_i32);
    Stun: 1, Stun(0_i32);
    ArrayPlace: 1, ArrayPlace(0_u32);
    PatternPlace: 1, PatternPlace(0_u32);
    Counters: MAX_COUNTERS, Counters([0_i32; MAX_COUNTERS]);
    Cooldowns: MAX_HERO_MOVES, Cooldowns([0_i32; MAX_HERO_MOVES]);
    HoldsGuard: 1, HoldsGuard(0_i32);
    Intent: 1, Intent(0_i32);
    LootedTriggers: MAX_TRIGGERS, LootedTriggers([0_i32; MAX_TRIGGERS]);
    Uses: MAX_HERO_MOVES, Uses([0_i32; MAX_HERO_MOVES]);
}

impl SharedColumn<'_> {
    /// Cutting columns to one length lets the compiler test an index once for all of them.
    #[inline(always)]
    pub fn first(self, rows: usize) -> Self {
        Self(&self.0[..rows])
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> i32 {
        self.0[row].load(Relaxed)
    }

    #[inline(always)]
    pub fn set(self, row: usize, value: i32) {
        self.0[row].store(value, Relaxed);
    }
}
