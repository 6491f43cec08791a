//! The chance of each life that the hero may have.

use std::ops::Range;

use crate::odds::way::HeroLifeChange;

/// The most lives that one row may span.
const MAX_SPAN: i64 = 1 << 20;

/// Following the fight would take more work or memory than it may have, or was cancelled.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutOfReach;

/// A chance for each of an unbroken range of lives.
#[derive(Clone, Debug, Default)]
pub(super) struct LifeRow {
    first: i64,
    chances: Vec<f64>,
}

impl LifeRow {
    pub fn certain(life: i32) -> Self {
        Self {
            first: life.into(),
            chances: vec![1.0],
        }
    }

    pub fn lives(&self) -> Range<i64> {
        self.first..self.first + self.chances.len() as i64
    }

    pub fn len(&self) -> usize {
        self.chances.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chances.is_empty()
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().sum()
    }

    /// Each life that is possible, with its chance.
    pub fn iter(&self) -> impl Iterator<Item = (i64, f64)> {
        let all = self.lives().zip(self.chances.iter().copied());
        all.filter(|&(_, chance)| chance > 0.0)
    }

    pub fn chance_of(&self, life: i64) -> f64 {
        self.within(life..life + 1).1.iter().sum()
    }

    pub fn add(&mut self, life: i64, chance: f64) -> Result<(), OutOfReach> {
        self.add_scaled(life, &[chance], 1.0)
    }

    pub fn add_row(&mut self, other: &Self, weight: f64) -> Result<(), OutOfReach> {
        self.add_scaled(other.first, &other.chances, weight)
    }

    /// Adds what `change` makes of the row `before`. Returns whether the hero may die of it.
    pub fn add_changed(
        &mut self,
        before: &Self,
        change: &HeroLifeChange,
        max_life: i32,
    ) -> Result<bool, OutOfReach> {
        let max_life = i64::from(max_life);
        let affected = i64::from(*change.lives.start())..i64::from(*change.lives.end()) + 1;

        let mut healed = Self::default();
        for (gain, chance) in change.gain.iter() {
            let gain = i64::from(gain);
            let first_capped = max_life - gain;
            let (first, uncapped) = before.within(affected.start..affected.end.min(first_capped));
            healed.add_scaled(first + gain, uncapped, chance)?;

            let (_, capped) = before.within(affected.start.max(first_capped)..affected.end);
            if !capped.is_empty() {
                healed.add(max_life, chance * capped.iter().sum::<f64>())?;
            }
        }

        for (loss, chance) in change.loss.iter() {
            let loss = i64::from(loss);
            let (first, survivors) = healed.within(loss + 1..i64::MAX);
            self.add_scaled(first - loss, survivors, chance)?;
        }

        let weakest = healed.iter().next();
        Ok(weakest.is_some_and(|(life, _)| life <= change.loss.most().into()))
    }

    /// Drops the lives at both ends that are less likely than `floor`, and returns their chance.
    pub fn trim(&mut self, floor: f64) -> f64 {
        let is_unlikely = |chance: &&f64| **chance < floor;
        let unlikely_above = self.chances.iter().rev().take_while(is_unlikely).count();
        let above: f64 = self.chances.drain(self.len() - unlikely_above..).sum();

        let unlikely_below = self.chances.iter().take_while(is_unlikely).count();
        let below: f64 = self.chances.drain(..unlikely_below).sum();
        self.first += unlikely_below as i64;
        below + above
    }

    /// The first of these lives that the row has, and the chances from there on.
    fn within(&self, lives: Range<i64>) -> (i64, &[f64]) {
        let own = self.lives();
        let start = lives.start.clamp(own.start, own.end);
        let end = lives.end.clamp(start, own.end);
        let offsets = (start - self.first) as usize..(end - self.first) as usize;
        (start, &self.chances[offsets])
    }

    fn add_scaled(&mut self, first: i64, chances: &[f64], weight: f64) -> Result<(), OutOfReach> {
        if chances.is_empty() {
            return Ok(());
        }
        self.widen_to(first..first + chances.len() as i64)?;
        let sums = &mut self.chances[(first - self.first) as usize..];
        for (sum, chance) in sums.iter_mut().zip(chances) {
            *sum += weight * chance;
        }
        Ok(())
    }

    fn widen_to(&mut self, lives: Range<i64>) -> Result<(), OutOfReach> {
        if self.is_empty() {
            self.first = lives.start;
        }
        let start = self.first.min(lives.start);
        let end = self.lives().end.max(lives.end);
        if end - start > MAX_SPAN {
            return Err(OutOfReach);
        }
        if start < self.first {
            let zeros = std::iter::repeat_n(0.0, (self.first - start) as usize);
            self.chances.splice(..0, zeros);
            self.first = start;
        }
        self.chances.resize((end - start) as usize, 0.0);
        Ok(())
    }
}
