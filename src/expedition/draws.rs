//! What a seed decides outside the fights. A stored run holds only its seed, so none of it may change.

use crate::rules::dice::{Stream, Use};

#[derive(Clone, Copy)]
pub(super) enum DrawPurpose {
    Map = 0,
    Rewards = 1,
    CarelessChoices = 2,
    Paths = 3,
}

/// Random choices for one purpose.
pub(super) struct Draws(Stream<i32>);

impl Draws {
    /// `number` tells apart the regions, or the fights, that draw for the same purpose.
    pub fn new(seed: u64, purpose: DrawPurpose, number: usize) -> Self {
        let key = [purpose as i32, number as i32, 0];
        Self(Stream::new(seed, Use::Expedition, key))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.roll(bound as i32) as usize
    }

    /// Removes an item at random, if there is any.
    pub fn take<T>(&mut self, items: &mut Vec<T>) -> Option<T> {
        if items.is_empty() {
            return None;
        }
        Some(items.remove(self.below(items.len())))
    }
}

/// Deals each of some cards once before any again.
pub(super) struct Deck<'a, T> {
    all: &'a [T],
    undealt: Vec<&'a T>,
}

impl<'a, T> Deck<'a, T> {
    pub fn new(all: &'a [T]) -> Self {
        Self {
            all,
            undealt: Vec::new(),
        }
    }

    /// Makes sure that the next so many differ, if there are enough.
    pub fn prepare_for(&mut self, count: usize) {
        if self.undealt.len() < count {
            self.undealt = self.all.iter().collect();
        }
    }

    pub fn deal(&mut self, draws: &mut Draws) -> &'a T {
        self.prepare_for(1);
        let dealt = draws.take(&mut self.undealt);
        dealt.expect("a region has whatever its stops need")
    }
}
