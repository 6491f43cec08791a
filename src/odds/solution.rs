//! The answer of a solve, and the look-up of any state in it.

use std::sync::Arc;

use super::bracket::Bracket;
use super::grid::GridTables;
use super::limits::Shortfall;
use super::states::GraphTables;
use crate::rules::{Move, Rulebook};
use crate::scenario::{Lineup, Stage, State};

/// What [`solve`](crate::odds::solve) found.
pub struct Solution {
    pub(super) bracket: Bracket,
    pub(super) shortfall: Option<Shortfall>,
    pub(super) finest_width: f64,
    /// `None` if no round was finished.
    pub(super) tables: Option<SolutionTables>,
    pub(super) rulebook: Arc<Rulebook>,
    pub(super) hero_moves: Arc<[Move]>,
    /// `None` if the fight is decided.
    pub(super) start: Option<State>,
    pub(super) farmed_foe: Option<Stage>,
}

/// What the last round finished found, for looking up any state.
pub(super) enum SolutionTables {
    Grid(GridTables),
    Graph(Box<GraphTables>),
}

impl Solution {
    /// One that knows a chance and nothing else, which is all there is to a decided fight.
    pub(super) fn without_tables(lineup: &Lineup, bracket: Bracket) -> Self {
        Self {
            bracket,
            shortfall: None,
            finest_width: 0.0,
            tables: None,
            rulebook: lineup.rulebook.clone(),
            hero_moves: lineup.hero.profile.moves.clone(),
            start: None,
            farmed_foe: None,
        }
    }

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
        // Backwards, since `max_by` keeps the last of equals and a tie goes to the first move.
        let moves = self.hero_moves.iter().rev();
        let openings = moves.filter_map(|&choice| Some((choice, self.chance_after(choice)?)));
        let (best, _) = openings.max_by(|(_, a), (_, b)| {
            let by_lower = a.lower.total_cmp(&b.lower);
            by_lower.then(a.upper.total_cmp(&b.upper))
        })?;
        Some(best)
    }

    /// About the narrowest bracket that rounding allows.
    pub(crate) fn finest_width(&self) -> f64 {
        self.finest_width
    }

    /// The first foe against which lettuce can build up any amount of life.
    pub(crate) fn farmed_foe(&self) -> Option<&Stage> {
        self.farmed_foe.as_ref()
    }

    /// The chance to win from any state of the fight.
    pub(crate) fn chance_at(&self, state: &State) -> Bracket {
        match &self.tables {
            Some(SolutionTables::Grid(tables)) => tables.chance(state),
            Some(SolutionTables::Graph(tables)) => tables.chance(state),
            None => Bracket::UNKNOWN,
        }
    }

    /// Likewise after playing `choice` there, or `None` if it can't be played.
    pub(crate) fn chance_at_after(&self, state: &State, choice: Move) -> Option<Bracket> {
        if !self
            .rulebook
            .can_play(choice, &self.hero_moves, &state.hero)
        {
            return None;
        }
        Some(match &self.tables {
            Some(SolutionTables::Grid(tables)) => tables.chance_after(state, choice),
            Some(SolutionTables::Graph(tables)) => tables.chance_after(state, choice),
            None => Bracket::UNKNOWN,
        })
    }

    /// The move that attains a state's lower bound, if the tables have one.
    pub(crate) fn choice(&self, state: &State) -> Option<Move> {
        match self.tables.as_ref()? {
            SolutionTables::Grid(tables) => tables.choice(state),
            SolutionTables::Graph(tables) => tables.choice(state),
        }
    }
}
