//! What a round found, kept for looking up any state.

use std::ops::RangeInclusive;

use super::horizon::StagePlan;
use super::immortal::ImmortalLayer;
use super::layer::Bound;
use super::shape::Grid;
use crate::odds::Bracket;
use crate::odds::chances::{Damage, Magick, Spread, hero_change};
use crate::rules::{Move, Stat};
use crate::scenario::{Stage, State};

/// Room for the rounding of the sums over one turn's rolls.
const LOOK_AHEAD_ROUNDING: f64 = 1e-9;

pub(super) struct LayerTable {
    pub immortal: ImmortalLayer,
    /// By [`Bound`], rounded outwards. Empty where the layer was not iterated.
    pub bounds: [Vec<f32>; 2],
    pub choices: Vec<Move>,
}

impl LayerTable {
    /// Two bounds and a move.
    pub const BYTES_A_CELL: u64 = 9;
}

pub(super) struct StageTable {
    stage: Stage,
    least_bombs: i32,
    foe_lives: RangeInclusive<i32>,
    monotone: bool,
    column_caps: Vec<f64>,
    pub layers: Vec<LayerTable>,
}

impl StageTable {
    pub fn new(plan: &StagePlan, grid: &Grid, monotone: bool, column_caps: Vec<f64>) -> Self {
        let foe_lives = grid.foe_lives.clone();
        Self {
            stage: plan.stage,
            least_bombs: *plan.bombs.start(),
            foe_lives,
            monotone,
            column_caps,
            layers: Vec::new(),
        }
    }

    fn columns(&self) -> usize {
        self.column_caps.len()
    }

    fn layer(&self, bombs: i32) -> Option<&LayerTable> {
        self.layers
            .get(usize::try_from(bombs - self.least_bombs).ok()?)
    }

    /// The cell of a state, with life past the grid counted as its last column.
    fn cell(&self, life: i64, foe_life: i32) -> Option<usize> {
        let row = self
            .foe_lives
            .contains(&foe_life)
            .then(|| (foe_life - self.foe_lives.start()) as usize)?;
        Some(row * self.columns() + (life.max(1) as usize).min(self.columns()) - 1)
    }

    fn chance(&self, life: i64, bombs: i32, foe_life: i32) -> Bracket {
        let Some(layer) = self.layer(bombs).filter(|_| life > 0) else {
            return if life > 0 {
                Bracket::UNKNOWN
            } else {
                Bracket::LOST
            };
        };
        let column_cap = self.column_caps.get(life as usize - 1).copied();
        let stored = |bound: Bound| {
            layer.bounds[bound as usize]
                .get(self.cell(life, foe_life)?)
                .copied()
                .map(f64::from)
        };
        let cap = || {
            layer
                .immortal
                .upper(foe_life)
                .min(column_cap.unwrap_or(1.0))
        };
        Bracket {
            lower: stored(Bound::Lower)
                .filter(|_| column_cap.is_some() || self.monotone)
                .unwrap_or(0.0),
            upper: column_cap.and(stored(Bound::Upper)).unwrap_or_else(cap),
        }
    }

    /// The lives that follow `life` with their chances. Those past the grid are one.
    fn lives_after(&self, life: i64, change: &Spread) -> Vec<(i64, f64)> {
        let past = self.columns() as i64 + 1;
        let mut lives = vec![(past, 0.0)];
        for (change, chance) in change.outcomes().filter(|&(change, _)| life + change > 0) {
            if life + change >= past {
                lives[0].1 += chance
            } else {
                lives.push((life + change, chance))
            }
        }
        lives
    }

    fn expected(&self, lives: &[(i64, f64)], bombs: i32, foe_life: i32) -> Bracket {
        lives.iter().fold(Bracket::LOST, |sum, &(life, chance)| {
            sum.plus(chance, self.chance(life, bombs, foe_life))
        })
    }
}

#[derive(Default)]
pub(in crate::odds) struct Tables {
    pub(super) stages: Vec<StageTable>,
    pub(super) reaches_end: bool,
}

impl Tables {
    /// The foes that were solved, from the first.
    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    fn stage(&self, foe_index: i32) -> Option<&StageTable> {
        self.stages
            .get(usize::try_from(foe_index - self.stages.first()?.stage.index).ok()?)
    }

    pub fn chance(&self, state: &State) -> Bracket {
        self.stage(state.foe_index)
            .map_or(Bracket::UNKNOWN, |table| {
                table.chance(state.hero.life.into(), state.hero.bombs, state.foe.life)
            })
    }

    pub fn choice(&self, state: &State) -> Option<Move> {
        let table = self.stage(state.foe_index)?;
        table
            .layer(state.hero.bombs)?
            .choices
            .get(table.cell(state.hero.life.into(), state.foe.life)?)
            .copied()
    }

    /// The chance to win after playing `choice`, by one turn's look ahead.
    pub fn chance_after(&self, state: &State, choice: Move) -> Bracket {
        let bombs = state.hero.bombs - i32::from(choice == Move::Bomb);
        let Some(table) = self.stage(state.foe_index) else {
            return Bracket::UNKNOWN;
        };
        let (Stage { hero, foe, .. }, life) = (table.stage, i64::from(state.hero.life));
        let lives = table.lives_after(
            life,
            &hero_change(choice, hero.charisma, hero.charisma, &foe.stats),
        );
        let survives: f64 = lives.iter().map(|&(_, chance)| chance).sum();
        let hit = Spread::of_hit(
            &Damage::of_move(choice, hero.strength, state.foe.life),
            Magick::new(foe.stats.charisma),
        );

        let (mut sum, mut kill) = (Bracket::LOST, 0.0);
        for (change, chance) in hit.outcomes() {
            match (i64::from(state.foe.life) + change).min(i32::MAX.into()) as i32 {
                ..1 => kill += chance,
                foe_life if table.foe_lives.contains(&foe_life) => {
                    sum = sum.plus(chance, table.expected(&lives, bombs, foe_life))
                }
                foe_life => {
                    sum.upper += chance * survives * table.chance(i64::MAX, bombs, foe_life).upper
                }
            }
        }
        let prize = match self.stage(state.foe_index + 1) {
            Some(next) => {
                let change = hero_change(
                    choice,
                    hero.charisma,
                    next.stage.hero.charisma,
                    &next.stage.foe.stats,
                );
                let lives = next.lives_after(life + i64::from(foe.loot.0.life), &change);
                next.expected(
                    &lives,
                    Stat::Bombs.raised(bombs, foe.loot),
                    next.stage.foe.stats.life,
                )
            }
            None if self.reaches_end => Bracket::WON,
            None => Bracket::UNKNOWN,
        };
        let Bracket { lower, upper } = sum.plus(kill, prize);
        Bracket {
            lower: lower * (1.0 - LOOK_AHEAD_ROUNDING),
            upper: (upper + LOOK_AHEAD_ROUNDING).min(1.0),
        }
    }
}
