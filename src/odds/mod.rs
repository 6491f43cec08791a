//! Exact chances and best play.
//!
//! Life can grow without bound, so an answer is a [`Bracket`] that always holds the truth.
//! The solver narrows it in rounds that take in ever more of the game (docs/odds.md).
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

mod budget;
mod chances;
mod counted;
mod forecast;
mod grid;
mod length;
mod pilot;
mod states;
mod walk;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use budget::Budget;
pub(crate) use forecast::Impact;
pub use forecast::{Distribution, Forecast};
pub(crate) use length::{Stalemate, is_unwinnable, mean_length};
use serde::Serialize;

use crate::progress::Progress;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, Stage, State};
use crate::strategy::Strategy;
pub use crate::strategy::{Pilot, Policy};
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
    pub(crate) const LOST: Self = Self {
        lower: 0.0,
        upper: 0.0,
    };
    pub(crate) const WON: Self = Self {
        lower: 1.0,
        upper: 1.0,
    };
    pub(crate) const UNKNOWN: Self = Self {
        lower: 0.0,
        upper: 1.0,
    };

    /// How far apart the bounds are.
    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The point halfway between the bounds.
    pub fn middle(self) -> f64 {
        self.lower.midpoint(self.upper)
    }

    fn plus(self, chance: f64, other: Self) -> Self {
        Self {
            lower: self.lower + chance * other.lower,
            upper: self.upper + chance * other.upper,
        }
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
        let (lower, upper) = (
            (self.lower * 100.0 * unit).floor() / unit,
            (self.upper * 100.0 * unit).ceil() / unit,
        );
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
        Self {
            tolerance: 1e-6,
            time: Duration::from_secs(20),
            memory: 1 << 30,
        }
    }
}

/// Why a bracket is wider than the tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shortfall {
    /// The time limit was reached.
    Time,
    /// A larger round would pass the memory limit.
    Memory,
    /// A fixed budget of work was spent.
    Work,
    /// The solve was cancelled.
    Cancelled,
    /// The tolerance is finer than floating-point sums can certify.
    Rounding,
    /// A move has too many outcomes to count.
    Outcomes,
}

/// What a solve is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    /// Both bounds, counting limits that play only approaches.
    Bracket,
    /// The lower bound that the tables' own moves attain.
    Policy,
}

/// What the last round finished found, for looking up any state.
enum Tables {
    Grid(grid::Tables),
    States(Box<states::Tables>),
}

/// What [`solve`] found.
pub struct Solution {
    bracket: Bracket,
    shortfall: Option<Shortfall>,
    /// About the narrowest bracket that rounding allows.
    finest_width: f64,
    tables: Tables,
    rulebook: Arc<Rulebook>,
    hero_moves: Arc<[Move]>,
    /// `None` if the fight is decided.
    start: Option<State>,
    /// The first foe against which lettuce can build up any amount of life.
    farmed_foe: Option<Stage>,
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
        self.chance_at_after(self.start.as_ref()?, choice)
    }

    /// The opening move with the best chance, or `None` if the fight is decided.
    pub fn best_move(&self) -> Option<Move> {
        let chances = self
            .hero_moves
            .iter()
            .rev()
            .filter_map(|&choice| Some((choice, self.chance_after(choice)?)));
        chances
            .max_by(|(_, a), (_, b)| {
                a.lower
                    .total_cmp(&b.lower)
                    .then(a.upper.total_cmp(&b.upper))
            })
            .map(|(choice, _)| choice)
    }

    pub(crate) fn finest_width(&self) -> f64 {
        self.finest_width
    }

    pub(crate) fn chance_at(&self, state: &State) -> Bracket {
        match &self.tables {
            Tables::Grid(tables) => tables.chance(state),
            Tables::States(tables) => tables.chance(state),
        }
    }

    pub(crate) fn chance_at_after(&self, state: &State, choice: Move) -> Option<Bracket> {
        self.rulebook
            .can_play(choice, &self.hero_moves, &state.hero)
            .then(|| match &self.tables {
                Tables::Grid(tables) => tables.chance_after(state, choice),
                Tables::States(tables) => tables.chance_after(state, choice),
            })
    }

    pub(crate) fn choice(&self, state: &State) -> Option<Move> {
        match &self.tables {
            Tables::Grid(tables) => tables.choice(state),
            Tables::States(tables) => tables.choice(state),
        }
    }

    pub(crate) fn farmed_foe(&self) -> Option<&Stage> {
        self.farmed_foe.as_ref()
    }
}

/// The chance that `strategy` wins from `lineup`, or without one, that best play does.
/// It describes the game with no cap on turns, nor on life unless the scenario sets one,
/// in which the hero's first death is a loss.
pub fn solve(
    lineup: &Lineup,
    strategy: Option<&Strategy>,
    limits: &Limits,
    progress: &Progress,
) -> Solution {
    narrow(
        lineup,
        strategy,
        limits,
        Aim::Bracket,
        1.0,
        &Budget::new(Some(limits.time), u64::MAX, progress),
    )
}

/// Best play's chance, if a few seconds' work finds it. It counts work, not time, so every machine agrees.
pub(crate) fn best_chance(lineup: &Lineup, progress: &Progress) -> Option<Bracket> {
    const WORK: u64 = 1_000_000_000;
    let limits = Limits {
        tolerance: 1e-5,
        ..Limits::default()
    };
    let chance = narrow(
        lineup,
        None,
        &limits,
        Aim::Bracket,
        1.0,
        &Budget::new(None, WORK, progress),
    )
    .chance();
    (chance.width() <= limits.tolerance.max(0.01 * chance.upper)).then_some(chance)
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
        bracket: Bracket {
            lower: 0.0,
            upper: ceiling,
        },
        shortfall: None,
        finest_width: 0.0,
        tables: Tables::Grid(grid::Tables::default()),
        rulebook: lineup.rulebook.clone(),
        hero_moves: lineup.hero.profile.moves.clone(),
        start: lineup.state().filter(|start| start.hero.life > 0),
        farmed_foe: None,
    };
    match solution.start {
        None => {
            solution.bracket = if lineup.hero.vitals.life < 1 {
                Bracket::LOST
            } else {
                Bracket::WON
            }
        }
        Some(_) if lineup.plays_as_classic() => {
            solution.shortfall =
                grid::narrow(lineup, strategy, limits, aim, budget, &mut solution).err();
            let solved = if let Tables::Grid(tables) = &solution.tables {
                tables.stage_count()
            } else {
                0
            };
            solution.farmed_foe = lineup
                .stages()
                .take(solved.max(1))
                .find(grid::can_be_farmed);
        }
        Some(start) => {
            solution.shortfall =
                states::narrow((lineup, start), strategy, limits, budget, &mut solution).err()
        }
    }
    solution
}
