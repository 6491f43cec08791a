use std::convert::Infallible;

use bevy::prelude::*;
use rand::{SeedableRng, TryRng};
use rand_xoshiro::Xoshiro128PlusPlus;

use super::Dice;
use crate::rules::dice::{Stream, Use, halves};

/// A [`rand`] generator for an app's own rules. It leaves the fight's dice alone.
///
/// Each fight starts it afresh from its seed and run, or as seed 0 and run 0 do if its dice are scripted.
#[derive(Resource, Clone, Debug)]
pub struct AppRng(Xoshiro128PlusPlus);

impl AppRng {
    pub(super) fn new(dice: &Dice) -> Self {
        let (seed, [low, high]) = match *dice {
            Dice::Seeded { seed, run } => (seed, halves(run)),
            Dice::Scripted { .. } => (0, [0; 2]),
        };
        let words = Stream::new(seed, Use::App, [low, high, 0])
            .0
            .map(i32::to_le_bytes);
        Self(Xoshiro128PlusPlus::from_seed(std::array::from_fn(|byte| {
            words.as_flattened()[byte]
        })))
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
