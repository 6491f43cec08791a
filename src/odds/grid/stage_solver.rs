//! One foe of a round: each count of bombs in turn, from the fewest up, for each bound.

use super::edges::{Bound, Edges};
use super::farm::Farm;
use super::hero_side::HeroSide;
use super::horizon::StagePlan;
use super::immortal::ImmortalLayer;
use super::kill_bound::MortalKillBound;
use super::layer::{LayerProblem, SETTLED, SolvedLayer};
use super::packed_move::PackedMove;
use super::shape::StageGrid;
use super::tables::{LayerTable, StageTable};
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::odds::problem::Aim;
use crate::parallel;
use crate::rules::Move;

pub(super) struct StageSolver<'a> {
    pub plan: &'a StagePlan,
    pub grid: &'a StageGrid,
    /// One for each layer.
    pub immortal: &'a [ImmortalLayer],
    /// The worth of killing the foe with so many bombs left, by the hero's life as it hits.
    pub kill_row: &'a (dyn Fn(i32, Bound) -> Vec<f64> + Sync),
    /// Whether more life never hurts.
    pub is_monotone: bool,
    /// Where the lower bound may count on farming.
    pub farm: Option<Farm>,
    /// Whether edges get the costlier bound that knows both lives.
    pub has_tight_edges: bool,
    /// What no value exceeds, by hero life.
    pub column_caps: Vec<f64>,
    pub budget: &'a Budget,
}

/// One bound on the worth of meeting a foe.
pub(super) struct EntryValues {
    /// By hero life, from 1.
    pub values: Vec<f64>,
    /// For any greater life.
    pub beyond: f64,
}

impl EntryValues {
    pub fn at(&self, life: i32) -> f64 {
        *self.values.get(life as usize - 1).unwrap_or(&self.beyond)
    }
}

/// One bound of one layer.
struct LayerBound {
    entry: EntryValues,
    /// Empty where the layer was not iterated.
    values: Vec<f32>,
    choices: Vec<PackedMove>,
}

impl StageSolver<'_> {
    /// Each layer's entry values by [`Bound`], for the stage before, and the table to keep.
    pub fn solve(
        mut self,
        aim: Aim,
        tolerance: f64,
    ) -> Result<(Vec<[EntryValues; 2]>, StageTable), Shortfall> {
        let wants_upper = aim == Aim::Bracket;
        let mut iterates = true;
        if self.plan.is_best_play() {
            if wants_upper {
                let kill_row = (self.kill_row)(*self.plan.bombs.end(), Bound::Upper);
                self.column_caps = self.upper_by_hero_life(&kill_row)?;
            }
            if self.lower_is_zero() {
                iterates = wants_upper && !self.column_caps_suffice(tolerance)?;
            }
        }

        // The bounds don't depend on each other.
        let (lower, upper) = parallel::both(
            || self.find_bound(Bound::Lower, iterates),
            || self.find_bound(Bound::Upper, iterates && wants_upper),
        );

        let mut entries = Vec::new();
        let mut layers = Vec::new();
        for ((lower, upper), immortal) in lower?.into_iter().zip(upper?).zip(self.immortal) {
            entries.push([lower.entry, upper.entry]);
            layers.push(LayerTable {
                immortal: immortal.clone(),
                bounds: [lower.values, upper.values],
                choices: lower.choices,
            });
        }
        let table = StageTable {
            stage: self.plan.stage,
            min_bombs: *self.plan.bombs.start(),
            foe_lives: self.grid.foe_lives.clone(),
            is_monotone: self.is_monotone,
            column_caps: self.column_caps,
            layers,
        };
        Ok((entries, table))
    }

    /// More bombs never hurt best play, so this layer's bounds are the highest of all.
    fn top_layer(&self) -> &ImmortalLayer {
        self.immortal.last().expect("a stage has a layer")
    }

    /// Whether nothing that best play can reach from this stage is known to win.
    fn lower_is_zero(&self) -> bool {
        let kill_row = (self.kill_row)(*self.plan.bombs.end(), Bound::Lower);
        let farming_wins = self.farm.is_some() && self.top_layer().prize.lower > 0.0;
        !farming_wins && kill_row.iter().all(|&worth| worth <= 0.0)
    }

    /// Whether nearly all hope comes from life past the grid, so that the foe's life adds little.
    fn column_caps_suffice(&self, tolerance: f64) -> Result<bool, Shortfall> {
        /// The share of the tolerance that a stage may leave open by not being iterated.
        const SKIPPED_SHARE: f64 = 1.0 / 16.0;

        let worthless_kill = vec![0.0; self.grid.width()];
        let from_edge_alone = self.upper_by_hero_life(&worthless_kill)?;
        let mut pairs = self.column_caps.iter().zip(from_edge_alone);
        Ok(pairs.all(|(&cap, from_edge)| cap <= 2.0 * from_edge + tolerance * SKIPPED_SHARE))
    }

    /// An upper bound by hero life alone: the game in which the foe dies whenever the hero likes.
    fn upper_by_hero_life(&self, kill_row: &[f64]) -> Result<Vec<f64>, Shortfall> {
        // A sweep here is one row, so it gives up at the cost of a few sweeps of the whole grid.
        const SWEEPS_PER_ROW: usize = 20;
        const MIN_ROWS: usize = 200;

        let grid = self.grid;
        let ceiling = self.top_layer().ceiling;
        let margin = grid.margin();
        let mut hero = HeroSide::new(&grid.stage);
        let mut values = vec![0.0; grid.columns()];
        let mut by_hitting = vec![0.0; grid.width()];
        let mut by_eating = vec![0.0; grid.columns()];

        for _ in 0..SWEEPS_PER_ROW * grid.rows().max(MIN_ROWS) {
            self.budget.spend(grid.width() as u64)?;
            hero.take_hit(&values, ceiling, 0, &mut by_hitting);
            for (worth, &kill) in by_hitting.iter_mut().zip(kill_row) {
                *worth = kill.max(*worth);
            }
            hero.eat_lettuce(&by_hitting, &mut by_eating);

            let mut has_risen = false;
            for ((value, eating), hitting) in values.iter_mut().zip(&by_eating).zip(&by_hitting) {
                let new = (eating.max(*hitting) + margin).min(ceiling);
                has_risen |= new > *value + SETTLED * margin;
                *value = new;
            }
            if !has_risen {
                return Ok(values);
            }
        }
        // Where waiting changes nothing, the margin would creep up for ever. The ceiling is a bound too.
        Ok(vec![ceiling; grid.columns()])
    }

    fn find_bound(&self, bound: Bound, iterates: bool) -> Result<Vec<LayerBound>, Shortfall> {
        let layers = self.immortal.iter();
        let mut layers: Vec<_> = layers.map(|layer| self.assume(bound, layer)).collect();
        if iterates {
            self.iterate(bound, &mut layers)?;
        }
        Ok(layers)
    }

    /// What is known of a layer without iterating.
    fn assume(&self, bound: Bound, immortal: &ImmortalLayer) -> LayerBound {
        let known = match bound {
            Bound::Lower => 0.0,
            Bound::Upper => immortal.upper(self.plan.stage.foe.stats.life),
        };
        LayerBound {
            entry: EntryValues {
                values: self.column_caps.iter().map(|cap| cap.min(known)).collect(),
                beyond: known,
            },
            values: Vec::new(),
            choices: Vec::new(),
        }
    }

    fn iterate(&self, bound: Bound, layers: &mut [LayerBound]) -> Result<(), Shortfall> {
        let grid = self.grid;
        let mut mortal = MortalKillBound::default();
        if bound == Bound::Upper && self.has_tight_edges {
            self.budget.spend(MortalKillBound::COST)?;
            mortal = MortalKillBound::at(&grid.stage, grid.moves());
        }

        let may_throw = grid.moves().has(Move::Bomb);
        let mut worth_of_bomb = None;
        for (immortal, layer) in self.immortal.iter().zip(layers) {
            let start = self.guaranteed_by_farming(immortal.prize.lower);
            let problem = LayerProblem {
                grid,
                bombs: immortal.bombs,
                edges: self.edges(bound, immortal, &mortal, &start, worth_of_bomb),
                start,
                feeds_next_layer: may_throw && immortal.bombs < *self.plan.bombs.end(),
            };
            let mut solved = problem.solve(self.budget)?;
            worth_of_bomb = solved.bomb.take();
            self.keep(bound, solved, layer);
        }
        Ok(())
    }

    /// What endless lettuce alone guarantees in every cell, if killing the foe is worth `prize`.
    fn guaranteed_by_farming(&self, prize: f64) -> Vec<f64> {
        /// Takes the rounding of a product off a lower bound.
        const ROUNDED_DOWN: f64 = 1.0 - 1e-12;

        let grid = self.grid;
        let Some(farm) = self.farm else {
            return vec![0.0; grid.rows() * grid.columns()];
        };
        let by_hero_life: Vec<f64> = (1..=grid.columns())
            .map(|life| farm.hero_survives(life) * prize * ROUNDED_DOWN)
            .collect();

        let mut cells = Vec::with_capacity(grid.rows() * grid.columns());
        for foe_life in grid.foe_lives.clone() {
            let foe_survives = farm.foe_survives(foe_life);
            cells.extend(by_hero_life.iter().map(|worth| worth * foe_survives));
        }
        cells
    }

    fn edges(
        &self,
        bound: Bound,
        immortal: &ImmortalLayer,
        mortal: &MortalKillBound,
        start: &[f64],
        worth_of_bomb: Option<Vec<f64>>,
    ) -> Edges {
        let grid = self.grid;
        let mortal_cap = |life: usize, foe_life: i32| {
            immortal.ceiling * mortal.chance(life, foe_life, immortal.bombs)
        };
        let max_life = grid.max_life_after_turn();
        let row_caps = grid.foe_lives.clone().map(|foe_life| {
            let immortal_cap = immortal.upper(foe_life);
            immortal_cap.min(mortal_cap(max_life, foe_life))
        });

        let foe_life_above = grid.foe_lives.end() + 1;
        let above_cap = immortal
            .upper_from(foe_life_above)
            .min(mortal_cap(max_life, foe_life_above));
        let above = match bound {
            // A foe with more life is no worse to farm than the top row's.
            Bound::Lower => start[start.len() - grid.columns()..].to_vec(),
            Bound::Upper => (self.column_caps.iter().zip(1..))
                .map(|(cap, life)| cap.min(above_cap).min(mortal_cap(life, foe_life_above)))
                .collect(),
        };

        let is_dead_below = *grid.foe_lives.start() == 1;
        let below = match bound {
            _ if is_dead_below => (self.kill_row)(immortal.bombs, bound),
            Bound::Lower => vec![0.0; grid.width()],
            Bound::Upper => vec![immortal.ceiling; grid.width()],
        };

        Edges {
            bound,
            below,
            above,
            bomb: worth_of_bomb,
            is_monotone: self.is_monotone,
            row_caps: row_caps.collect(),
            above_cap,
            column_caps: self.column_caps.clone(),
        }
    }

    /// Puts what iterating found in place of what was assumed.
    fn keep(&self, bound: Bound, solved: SolvedLayer, layer: &mut LayerBound) {
        let columns = self.grid.columns();
        let entry_row = (self.plan.stage.foe.stats.life - self.grid.foe_lives.start()) as usize;
        let entry_values = &solved.values[entry_row * columns..][..columns];
        layer.entry.values.copy_from_slice(entry_values);
        if bound == Bound::Lower && self.is_monotone {
            layer.entry.beyond = entry_values[columns - 1];
        }

        let values = solved.values.iter();
        layer.values = values.map(|&value| bound.rounded_outwards(value)).collect();
        layer.choices = solved.choices;
    }
}
