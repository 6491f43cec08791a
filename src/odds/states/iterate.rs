//! Raises lower bounds from 0 and lowers upper bounds from 1. Both hold after every step.

use std::cmp::Reverse;

use super::end_components::EndComponents;
use super::graph::{Choice, Graph, WON};
use crate::odds::budget::Budget;
use crate::odds::walk::LifeChange;
use crate::odds::{Bracket, Shortfall};

/// A gap below this that won't close is put down to the margins.
pub(super) const ROUNDING: f64 = 1e-9;
/// The share by which a step widens its bounds, for each term of its sums and for so many more.
const MARGIN_A_TERM: f64 = 2.0 * f64::EPSILON;
const SPARE_TERMS: usize = 64;
/// A loop that hasn't settled after so many sweeps is searched for ways to fight for ever.
const PATIENCE: usize = 64;
/// The terms that take as long as a cell of a classic fight.
const TERMS_A_CELL: usize = 4;
const TERMS_BETWEEN_CHECKS: usize = 1 << 20;

pub(super) struct Values {
    row_length: usize,
    /// By node, and then by life.
    bounds: Vec<Bracket>,
    /// The option that last raised the lower bound. Following these attains it.
    choices: Vec<u8>,
}

impl Values {
    fn row(&self, node: usize) -> &[Bracket] {
        &self.bounds[node * self.row_length..][..self.row_length]
    }

    pub fn at(&self, node: usize, life: i32) -> Bracket {
        self.row(node)[(life.max(0) as usize).min(self.row_length - 1)]
    }

    pub fn choice(&self, node: usize, life: i32) -> usize {
        self.choices[node * self.row_length + (life.max(0) as usize).min(self.row_length - 2)]
            .into()
    }

    pub fn after(&self, graph: &Graph, option: &Choice, life: i32) -> Bracket {
        let mut scratch = Scratch::new(graph);
        // Nothing limits this, and it is one step of a sweep that has been paid for.
        let _ = scratch.weigh(graph, self, option, &mut |_| Ok(()));
        let row = &mut scratch.worth;
        row[graph.top as usize + 1] = past_top(graph, row);
        row[(life.max(0) as usize).min(self.row_length - 1)]
    }
}

fn past_top(graph: &Graph, row: &[Bracket]) -> Bracket {
    Bracket {
        lower: if graph.is_monotone {
            row[graph.top as usize].lower
        } else {
            0.0
        },
        upper: 1.0,
    }
}

fn add_scaled(sums: &mut [Bracket], chance: f64, terms: &[Bracket]) {
    sums.iter_mut()
        .zip(terms)
        .for_each(|(sum, &term)| *sum = sum.plus(chance, term));
}

/// Adds `chance` times the value of life `first + i` to each `sums[i]`. `row` starts at the life `least`;
/// below that is death, and above its end its last value holds.
fn add_shifted(sums: &mut [Bracket], first: i64, chance: f64, (row, least): (&[Bracket], i64)) {
    let clamped = |index: i64| index.clamp(0, sums.len() as i64) as usize;
    let (from, to) = (
        clamped(least - first),
        clamped(least + row.len() as i64 - first),
    );
    if from < to {
        add_scaled(
            &mut sums[from..to],
            chance,
            &row[(first + from as i64 - least) as usize..],
        );
    }
    let last = row[row.len() - 1];
    sums[to..]
        .iter_mut()
        .for_each(|sum| *sum = sum.plus(chance, last));
}

/// Rows, by life.
struct Scratch {
    worth: Vec<Bracket>,
    mixed: Vec<Bracket>,
    /// Starts at the least life that a gain leads to.
    gained: Vec<Bracket>,
}

type Meter<'a> = dyn FnMut(usize) -> Result<(), Shortfall> + 'a;

impl Scratch {
    fn new(graph: &Graph) -> Self {
        let row = vec![Bracket::LOST; graph.row_length()];
        Self {
            worth: row.clone(),
            mixed: row,
            gained: Vec::new(),
        }
    }

    /// Leaves an option's bounds in `worth`, at the lives that it is for.
    fn weigh(
        &mut self,
        graph: &Graph,
        values: &Values,
        option: &Choice,
        meter: &mut Meter,
    ) -> Result<(), Shortfall> {
        let mut terms = SPARE_TERMS;
        self.worth.fill(Bracket::LOST);
        for (changes, nexts) in graph.links(option) {
            self.mixed.fill(Bracket::LOST);
            nexts.iter().for_each(|&(next, chance)| {
                add_scaled(&mut self.mixed, chance, values.row(next as usize))
            });
            meter((1 + nexts.len()) * self.mixed.len())?;
            for change in changes {
                self.add_change(graph, change, option, meter)?;
            }
            terms += nexts.len()
                + changes
                    .iter()
                    .map(|change| change.gain.len() + change.loss.len())
                    .max()
                    .unwrap_or(0);
        }
        let margin = terms as f64 * MARGIN_A_TERM;
        for Bracket { lower, upper } in &mut self.worth {
            (*lower, *upper) = (*lower * (1.0 - margin), (*upper * (1.0 + margin)).min(1.0));
        }
        Ok(())
    }

    fn add_change(
        &mut self,
        graph: &Graph,
        change: &LifeChange,
        option: &Choice,
        meter: &mut Meter,
    ) -> Result<(), Shortfall> {
        let (first, last) = (
            *change.lives.start().max(option.lives.start()),
            *change.lives.end().min(option.lives.end()),
        );
        let Some(worth) = self.worth.get_mut(first as usize..=last as usize) else {
            return Ok(());
        };
        let (LifeChange { gain, loss, .. }, first, last) =
            (change, i64::from(first), i64::from(last));
        if gain.most() == 0 || worth.is_empty() {
            meter(loss.len() * worth.len())?;
            loss.iter().for_each(|(loss, chance)| {
                add_shifted(worth, first - i64::from(loss), chance, (&self.mixed, 0))
            });
            return Ok(());
        }
        // Every life from here up is worth the same: it is the ceiling, or no loss brings it back into the row.
        let most = (last + i64::from(gain.most())).min(graph.max_life.into());
        let most = most.min(i64::from(graph.top) + 1 + i64::from(loss.most()));
        let least = (first + i64::from(gain.least())).min(most);
        meter(loss.len() * (most - least + 1) as usize + gain.len() * worth.len())?;
        self.gained.clear();
        self.gained
            .resize((most - least + 1) as usize, Bracket::LOST);
        loss.iter().for_each(|(loss, chance)| {
            add_shifted(
                &mut self.gained,
                least - i64::from(loss),
                chance,
                (&self.mixed, 0),
            )
        });
        gain.iter().for_each(|(gain, chance)| {
            add_shifted(
                worth,
                first + i64::from(gain),
                chance,
                (&self.gained, least),
            )
        });
        Ok(())
    }
}

struct Solver<'a> {
    graph: &'a Graph,
    values: Values,
    scratch: Scratch,
    /// The best upper bound of any option, by life.
    uppers: Vec<f64>,
}

/// A loop is left once a sweep moves no bound by more than `settled`.
pub(super) fn solve(graph: &Graph, settled: f64, budget: &Budget) -> Result<Values, Shortfall> {
    let (row_length, cells) = (graph.row_length(), graph.nodes.len() * graph.row_length());
    let mut values = Values {
        row_length,
        bounds: vec![Bracket::UNKNOWN; cells],
        choices: vec![0; cells],
    };
    values.bounds[WON * row_length..][..row_length].fill(Bracket::WON);
    values
        .bounds
        .iter_mut()
        .step_by(row_length)
        .for_each(|dead| *dead = Bracket::LOST);
    let mut unpaid = 0;
    let mut meter = |terms: usize| {
        unpaid += terms;
        if unpaid < TERMS_BETWEEN_CHECKS {
            Ok(())
        } else {
            budget.spend((std::mem::take(&mut unpaid) / TERMS_A_CELL) as u64)
        }
    };
    let mut solver = Solver {
        graph,
        values,
        scratch: Scratch::new(graph),
        uppers: vec![0.0; row_length],
    };
    for mut nodes in graph.loops() {
        // Values flow from a weak foe to a strong one, and from later in a turn to earlier.
        nodes.sort_unstable_by_key(|&node| (graph.nodes[node].foe_life, Reverse(node)));
        solver.settle(&nodes, settled, budget, &mut meter)?;
    }
    Ok(solver.values)
}

impl Solver<'_> {
    fn settle(
        &mut self,
        nodes: &[usize],
        settled: f64,
        budget: &Budget,
        meter: &mut Meter,
    ) -> Result<(), Shortfall> {
        // A turn passes through two nodes at least, so one alone is no loop.
        if let [node] = *nodes {
            return self.update(node, &mut |_, _, _| {}, meter).map(drop);
        }
        let mut endless: Option<EndComponents> = None;
        for sweep in 1.. {
            let mut moved = 0.0_f64;
            for (member, &node) in nodes.iter().enumerate() {
                let mut note = |option: usize, choice: &Choice, worth: &[Bracket]| {
                    endless
                        .iter_mut()
                        .for_each(|endless| endless.note_exits(member, option, choice, worth));
                };
                moved = moved.max(self.update(node, &mut note, meter)?);
            }
            for (member, life, best_exit) in
                endless.iter_mut().flat_map(EndComponents::take_best_exits)
            {
                let upper =
                    &mut self.values.bounds[nodes[member] * self.values.row_length + life].upper;
                (moved, *upper) = (moved.max(*upper - best_exit), upper.min(best_exit));
            }
            if endless.is_none() && (moved <= settled || sweep == PATIENCE) {
                endless = Some(EndComponents::find(self.graph, nodes, budget)?);
                if endless.as_ref().is_some_and(|endless| !endless.is_empty()) {
                    continue;
                }
            }
            if moved <= settled {
                break;
            }
        }
        Ok(())
    }

    /// Returns the most that a bound moved.
    fn update(
        &mut self,
        node: usize,
        note: &mut dyn FnMut(usize, &Choice, &[Bracket]),
        meter: &mut Meter,
    ) -> Result<f64, Shortfall> {
        let Self {
            graph,
            values,
            scratch,
            uppers,
        } = self;
        let (first, top, mut moved) = (node * values.row_length, graph.top as usize, 0.0_f64);
        if graph.options(node).is_empty() {
            return Ok(moved);
        }
        uppers.fill(0.0);
        for (index, option) in graph.options(node).iter().enumerate() {
            scratch.weigh(graph, values, option, meter)?;
            note(index, option, &scratch.worth);
            for life in option.lives.clone().map(|life| life as usize) {
                let (worth, lower) = (scratch.worth[life], &mut values.bounds[first + life].lower);
                uppers[life] = uppers[life].max(worth.upper);
                if worth.lower > *lower {
                    (moved, *lower, values.choices[first + life]) =
                        (moved.max(worth.lower - *lower), worth.lower, index as u8);
                }
            }
        }
        let row = &mut values.bounds[first..][..top + 2];
        for (Bracket { upper, .. }, &best) in row[..=top].iter_mut().zip(&*uppers) {
            (moved, *upper) = (moved.max(*upper - best), upper.min(best));
        }
        row[top + 1] = past_top(graph, row);
        Ok(moved)
    }
}
