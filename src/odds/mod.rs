//! Exact chances and best play.
//!
//! Life can grow without bound, so an answer is a [`Bracket`] that always holds the truth.
//! The solver narrows it in rounds over ever larger grids (docs/odds.md).
//!
//! ```
//! use dwemthy::odds::{Limits, solve};
//! use dwemthy::{Progress, Scenario, Strategy};
//!
//! let scuba = Scenario::open("scuba")?;
//! let bomb = Strategy::parse("bomb", &scuba)?;
//! let chance = solve(&scuba.lineup(), Some(&bomb), &Limits::default(), &Progress::default()).chance();
//! assert!(chance.lower > 0.579157 && chance.upper < 0.579160);
//! # Ok::<(), dwemthy::InputError>(())
//! ```

mod bout;
mod budget;
mod chances;
mod foe_side;
mod forecast;
mod hero_side;
mod horizon;
mod layer;
mod leap;
mod pilot;
mod review;
mod round;
mod ruin;
mod tables;
mod unlimited;

use std::fmt;
use std::time::Duration;

use budget::Budget;
pub use forecast::{Distribution, Forecast};
use horizon::Horizon;
pub use pilot::{Pilot, Policy};
pub(crate) use review::Review;
use round::{Aim, Round};
use serde::Serialize;
use tables::Tables;

use crate::progress::Progress;
use crate::rules::Move;
use crate::scenario::{Lineup, Stage, State};
use crate::strategy::Strategy;
use crate::text::percent;

/// Bounds on a chance. The true value always lies between them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bracket {
    /// The chance is at least this.
    pub lower: f64,
    /// The chance is at most this.
    pub upper: f64,
}

impl Bracket {
    pub(crate) const LOST: Self = Self { lower: 0.0, upper: 0.0 };
    pub(crate) const WON: Self = Self { lower: 1.0, upper: 1.0 };
    pub(crate) const UNKNOWN: Self = Self { lower: 0.0, upper: 1.0 };

    /// How far apart the bounds are.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The point halfway between the bounds.
    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    fn plus(self, chance: f64, other: Self) -> Self {
        Self { lower: self.lower + chance * other.lower, upper: self.upper + chance * other.upper }
    }
}

/// One percentage if the bounds agree to the digits shown, and otherwise both, rounded outwards.
impl fmt::Display for Bracket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if percent(self.lower) == percent(self.upper) {
            return f.write_str(&percent(self.lower));
        }
        let decimals = (-(self.width() * 100.0).log10().floor()).clamp(1.0, 7.0) as usize;
        let unit = 10_f64.powi(decimals as i32);
        let (lower, upper) = ((self.lower * 100.0 * unit).floor() / unit, (self.upper * 100.0 * unit).ceil() / unit);
        write!(f, "{lower:.decimals$}% to {upper:.decimals$}%")
    }
}

/// How hard [`solve`] tries.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// It stops once the bracket is this narrow.
    pub tolerance: f64,
    /// The longest that it may take.
    pub time: Duration,
    /// The most bytes that it may hold.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { tolerance: 1e-6, time: Duration::from_secs(20), memory: 1 << 30 }
    }
}

/// Why a bracket is wider than the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shortfall {
    /// The time limit was reached.
    Time,
    /// A larger grid would pass the memory limit.
    Memory,
    /// A fixed budget of work was spent.
    Work,
    /// The solve was cancelled.
    Cancelled,
    /// The tolerance is finer than floating-point sums can certify.
    Rounding,
}

/// What [`solve`] found.
pub struct Solution {
    bracket: Bracket,
    shortfall: Option<Shortfall>,
    tables: Tables,
    /// The first stages, which are those that a report speaks of.
    opening: Vec<Stage>,
}

impl Solution {
    /// The chance to win.
    pub fn chance(&self) -> Bracket {
        self.bracket
    }

    /// What kept the bracket from closing to the tolerance, if anything did.
    pub fn shortfall(&self) -> Option<Shortfall> {
        self.shortfall
    }

    /// The chance to win by opening with `choice`, or `None` if it can't be played.
    pub fn chance_after(&self, choice: Move) -> Option<Bracket> {
        self.chance_at_after(State::at_start_of(self.opening.first()?), choice)
    }

    /// The opening move with the best chance, or `None` if the fight is decided.
    pub fn best_move(&self) -> Option<Move> {
        let chances = Move::ALL.into_iter().rev().filter_map(|choice| Some((choice, self.chance_after(choice)?)));
        chances
            .max_by(|(_, a), (_, b)| a.lower.total_cmp(&b.lower).then(a.upper.total_cmp(&b.upper)))
            .map(|(choice, _)| choice)
    }

    pub(crate) fn chance_at(&self, state: State) -> Bracket {
        self.tables.chance(state)
    }

    pub(crate) fn chance_at_after(&self, state: State, choice: Move) -> Option<Bracket> {
        self.tables.chance_after(state, choice)
    }

    pub(crate) fn choice(&self, state: State) -> Option<Move> {
        self.tables.choice(state)
    }

    /// The first foe against which lettuce can build up any amount of life.
    pub(crate) fn farmed_foe(&self) -> Option<&Stage> {
        self.opening.iter().find(|stage| ruin::Farm::at(stage).is_some())
    }
}

/// The chance that `strategy` wins from `lineup`, or without one, that best play does.
/// It describes the game with no cap on life or turns, in which the hero's first death is a loss.
pub fn solve(lineup: &Lineup, strategy: Option<&Strategy>, limits: &Limits, progress: &Progress) -> Solution {
    narrow(lineup, strategy, limits, Aim::Bracket, 1.0, &Budget::new(Some(limits.time), u64::MAX, progress))
}

/// Solves larger and larger rounds until the lower bound is within tolerance of the upper one, or of `ceiling`.
fn narrow(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    aim: Aim,
    ceiling: f64,
    budget: &Budget,
) -> Solution {
    let mut solution = Solution {
        bracket: Bracket { lower: 0.0, upper: ceiling },
        shortfall: None,
        tables: Tables::default(),
        opening: Vec::new(),
    };
    if lineup.hero.life < 1 {
        solution.bracket = Bracket::LOST;
    } else if lineup.squads.is_empty() {
        solution.bracket = Bracket::WON;
    } else {
        solution.shortfall = play_rounds(lineup, strategy, limits, aim, budget, &mut solution).err();
        solution.opening = lineup.stages().take(solution.tables.stages.len().max(1)).collect();
    }
    solution
}

fn play_rounds(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    aim: Aim,
    budget: &Budget,
    solution: &mut Solution,
) -> Result<(), Shortfall> {
    let tolerance = limits.tolerance;
    let (mut unlimited, mut unlimited_for) = (Vec::new(), None);
    let (mut scale, mut held) = (1.0_f64, 0);
    loop {
        let horizon = Horizon::new(lineup, strategy, (12.0 * scale * scale) as usize, (8.0 * scale * scale) as i32);
        let needed = Round { horizon: &horizon, unlimited: &[], scale, tolerance, aim }.memory();
        let fits = needed.saturating_add(held) <= limits.memory;
        if !fits && scale > 1.0 {
            return Err(Shortfall::Memory);
        }
        // Most fights close in the first round, with no need to iterate the unlimited game.
        let thorough = aim == Aim::Bracket && (scale > 1.0 || !fits);
        if unlimited_for.replace((horizon.layers(), thorough)) != Some((horizon.layers(), thorough)) {
            unlimited = unlimited::solve(&horizon, thorough.then_some(tolerance), budget)?;
            let top = unlimited[0].last().map_or(1.0, |layer| layer.entry.upper);
            solution.bracket.upper = solution.bracket.upper.min(top);
        }
        if !fits {
            return if solution.bracket.width() <= tolerance { Ok(()) } else { Err(Shortfall::Memory) };
        }
        let (found, tables) =
            Round { horizon: &horizon, unlimited: &unlimited, scale, tolerance, aim }.solve(budget)?;
        let before = solution.bracket;
        let upper = before.upper.min(found.upper);
        (solution.bracket, solution.tables) =
            (Bracket { lower: before.lower.max(found.lower).min(upper), upper }, tables);
        if upper - found.lower <= tolerance {
            return Ok(());
        }
        if aim == Aim::Policy && scale > 5.0 && solution.bracket.width() > 0.99 * before.width() {
            return Err(Shortfall::Work);
        }
        // A small grid that is far from enough is outgrown in one stride.
        let is_far = scale < 1.5 && solution.bracket.width() > 300.0 * tolerance;
        (scale, held) = (scale * if is_far && needed * 16 < limits.memory { 2.0 } else { 1.6 }, needed);
    }
}
