//! What the game outside a layer's grid is worth: too little for a lower bound, too much for an upper.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower,
    Upper,
}

impl Bound {
    /// This bound on a chance of which nothing is known.
    #[inline(always)]
    pub fn of_unknown(self) -> f64 {
        match self {
            Self::Lower => 0.0,
            Self::Upper => 1.0,
        }
    }

    /// Halves a value's size, so that it is still this bound.
    pub fn rounded_outwards(self, value: f64) -> f32 {
        match self {
            Self::Lower => (value as f32).next_down().max(0.0),
            Self::Upper => (value as f32).next_up().min(1.0),
        }
    }
}

/// One bound on all that a turn can lead to from a layer, but the layer itself.
pub(super) struct Edges {
    pub bound: Bound,
    /// The worth of a foe below the grid, by the hero's life as it hits. Mostly that foe is dead.
    pub below: Vec<f64>,
    /// The worth of a foe above the grid, by hero life.
    pub above: Vec<f64>,
    /// The worth of throwing a bomb, cell by cell, if the layer with one fewer has been solved.
    pub bomb: Option<Vec<f64>>,
    /// For a lower bound: whether more life never hurts.
    pub is_monotone: bool,
    /// For an upper bound: what no value exceeds, by foe life. It holds past the last column too.
    pub row_caps: Vec<f64>,
    /// Likewise for a foe above the grid.
    pub above_cap: f64,
    /// Likewise by hero life.
    pub column_caps: Vec<f64>,
}

impl Edges {
    /// The worth of hero life past the end of a row, which has this cap.
    #[inline(always)]
    pub fn beyond(&self, row: &[f64], cap: f64) -> f64 {
        match self.bound {
            Bound::Upper => cap,
            Bound::Lower if self.is_monotone => row[row.len() - 1],
            Bound::Lower => 0.0,
        }
    }
}
