//! Chance for an app's own rules.

use std::convert::Infallible;

use bevy::prelude::*;
use rand::{SeedableRng, TryRng};
use rand_xoshiro::Xoshiro128PlusPlus;

use super::dice::Dice;
use crate::rules::dice::{Stream, Use, halves};

/// A [`rand`] generator for an app's own rules. It leaves the fight's dice alone.
///
/// Each fight starts it afresh from its seed and run, or as seed 0 and run 0 do if its dice are scripted.
#[derive(Resource, Clone, Debug)]
pub struct AppRng(Xoshiro128PlusPlus);

impl AppRng {
    pub(crate) fn new(dice: &Dice) -> Self {
        let (seed, run) = match *dice {
            Dice::Seeded { seed, run } => (seed, run),
            Dice::Scripted { .. } => (0, 0),
        };
        let [low, high] = halves(run);
        let Stream(words) = Stream::new(seed, Use::App, [low, high, 0]);
        let bytes = words.map(i32::to_le_bytes);
        let state = std::array::from_fn(|index| bytes.as_flattened()[index]);
        Self(Xoshiro128PlusPlus::from_seed(state))
    }
}

impl TryRng for AppRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.0.try_next_u32()
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0.try_next_u64()
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.0.try_fill_bytes(bytes)
    }
}
