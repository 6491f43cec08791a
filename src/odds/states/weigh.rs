//! Works out what one option is worth at each life of the hero, from the rows that it leads to.
//!
//! A link first mixes the rows of its next nodes, by their chances. That row is then shifted by
//! each change of the hero's life, and the shifted rows are added up.

use super::graph::{MoveOption, PositionGraph};
use super::values::{NodeValues, at_life, bound_life_past_top};
use crate::odds::bracket::Bracket;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::odds::way::HeroLifeChange;

/// The share by which a step widens its bounds, for each term of its sums and for so many more.
const MARGIN_PER_TERM: f64 = 2.0 * f64::EPSILON;
const SPARE_TERMS: usize = 64;

/// One option's bounds at one life. It has no budget: it is one step of a sweep that was paid for.
pub(super) fn chance_of_option(
    graph: &PositionGraph,
    values: &NodeValues,
    option: &MoveOption,
    life: i32,
) -> Bracket {
    let mut weigher = OptionWeigher::new(graph, None);
    let weighed = weigher.weigh(values, option);
    let mut row = weighed.expect("only a budget can fall short").to_vec();
    bound_life_past_top(graph, &mut row);
    at_life(&row, life)
}

pub(super) struct OptionWeigher<'a> {
    graph: &'a PositionGraph,
    meter: TermMeter<'a>,
    /// The option's row, as far as it has been summed.
    worth: Vec<Bracket>,
    /// The mix of one link's next rows, by the hero's life after the change.
    after_change: Vec<Bracket>,
    /// Likewise by its life between the gain and the loss, from the least that a gain leads to.
    after_gain: Vec<Bracket>,
}

impl<'a> OptionWeigher<'a> {
    pub fn new(graph: &'a PositionGraph, budget: Option<&'a Budget>) -> Self {
        Self {
            graph,
            meter: TermMeter { budget, unpaid: 0 },
            worth: vec![Bracket::LOST; graph.row_length()],
            after_change: vec![Bracket::LOST; graph.row_length()],
            after_gain: Vec::new(),
        }
    }

    /// An option's row. It holds only at the lives that the option is for.
    pub fn weigh(
        &mut self,
        values: &NodeValues,
        option: &MoveOption,
    ) -> Result<&[Bracket], Shortfall> {
        let graph = self.graph;
        let mut terms = SPARE_TERMS;
        self.worth.fill(Bracket::LOST);
        for link in graph.links(option) {
            let nexts = graph.nexts(link);
            self.after_change.fill(Bracket::LOST);
            for &(next, chance) in nexts {
                add_scaled(&mut self.after_change, chance, values.row(next as usize));
            }
            self.meter.count((1 + nexts.len()) * graph.row_length())?;

            let mut longest_change = 0;
            for change in &*link.changes {
                self.add_change(change, option)?;
                longest_change = longest_change.max(change.gain.len() + change.loss.len());
            }
            terms += nexts.len() + longest_change;
        }

        let margin = terms as f64 * MARGIN_PER_TERM;
        for bracket in &mut self.worth {
            bracket.lower *= 1.0 - margin;
            bracket.upper = (bracket.upper * (1.0 + margin)).min(1.0);
        }
        Ok(&self.worth)
    }

    /// Adds `after_change` to `worth`, as seen from before the change.
    fn add_change(
        &mut self,
        change: &HeroLifeChange,
        option: &MoveOption,
    ) -> Result<(), Shortfall> {
        let first_life = i64::from(*change.lives.start().max(option.lives.start()));
        let last_life = i64::from(*change.lives.end().min(option.lives.end()));
        if first_life > last_life {
            return Ok(());
        }
        let worth = &mut self.worth[first_life as usize..=last_life as usize];
        let HeroLifeChange { gain, loss, .. } = change;

        if gain.most() == 0 {
            self.meter.count(loss.len() * worth.len())?;
            for (lost, chance) in loss.iter() {
                add_shifted(
                    worth,
                    chance,
                    &self.after_change,
                    first_life - i64::from(lost),
                );
            }
            return Ok(());
        }

        // Every life from `highest` up is worth the same: it is the ceiling, or no loss brings it
        // back into the row.
        let out_of_row = i64::from(self.graph.top_life) + 1 + i64::from(loss.most());
        let highest = (last_life + i64::from(gain.most()))
            .min(self.graph.max_life.into())
            .min(out_of_row);
        let lowest = (first_life + i64::from(gain.least())).min(highest);
        let lives = (highest - lowest + 1) as usize;
        self.meter
            .count(loss.len() * lives + gain.len() * worth.len())?;

        self.after_gain.clear();
        self.after_gain.resize(lives, Bracket::LOST);
        for (lost, chance) in loss.iter() {
            let shift = lowest - i64::from(lost);
            add_shifted(&mut self.after_gain, chance, &self.after_change, shift);
        }
        for (gained, chance) in gain.iter() {
            let shift = first_life + i64::from(gained) - lowest;
            add_shifted(worth, chance, &self.after_gain, shift);
        }
        Ok(())
    }
}

fn add_scaled(sums: &mut [Bracket], chance: f64, row: &[Bracket]) {
    for (sum, &term) in sums.iter_mut().zip(row) {
        *sum = sum.plus(chance, term);
    }
}

/// Adds `chance * row[i + shift]` to each `sums[i]`. Before the row's start lies death, and past
/// its end its last value holds.
fn add_shifted(sums: &mut [Bracket], chance: f64, row: &[Bracket], shift: i64) {
    let within_sums = |index: i64| index.clamp(0, sums.len() as i64) as usize;
    let start = within_sums(-shift);
    let end = within_sums(row.len() as i64 - shift);
    if start < end {
        let first_term = (start as i64 + shift) as usize;
        add_scaled(&mut sums[start..end], chance, &row[first_term..]);
    }

    let last = row[row.len() - 1];
    for sum in &mut sums[end..] {
        *sum = sum.plus(chance, last);
    }
}

/// Counts the terms of sums, and charges them to a budget in batches.
struct TermMeter<'a> {
    budget: Option<&'a Budget>,
    unpaid: usize,
}

impl TermMeter<'_> {
    fn count(&mut self, terms: usize) -> Result<(), Shortfall> {
        const TERMS_PER_BATCH: usize = 1 << 20;
        /// The terms that take as long as a cell of a classic fight.
        const TERMS_PER_CELL: usize = 4;

        let Some(budget) = self.budget else {
            return Ok(());
        };
        self.unpaid += terms;
        if self.unpaid < TERMS_PER_BATCH {
            return Ok(());
        }
        budget.spend((std::mem::take(&mut self.unpaid) / TERMS_PER_CELL) as u64)
    }
}
