//! What a round found, kept for looking up any state.

use std::ops::RangeInclusive;

use super::edges::Bound;
use super::immortal::ImmortalLayer;
use super::packed_move::PackedMove;
use crate::odds::bracket::Bracket;
use crate::odds::rolls::{ChangeChances, Damage, Magick};
use crate::rules::{Move, Stat};
use crate::scenario::{Stage, State};

pub(in crate::odds) struct GridTables {
    pub(super) stages: Vec<StageTable>,
    /// Whether the last stage is the last foe.
    pub(super) reaches_end: bool,
}

impl GridTables {
    /// The foes that were solved, from the first.
    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub fn chance(&self, state: &State) -> Bracket {
        match self.stage(state.foe_index) {
            Some(table) => table.chance(state.hero.life.into(), state.hero.bombs, state.foe.life),
            None => Bracket::UNKNOWN,
        }
    }

    pub fn choice(&self, state: &State) -> Option<Move> {
        let table = self.stage(state.foe_index)?;
        let layer = table.layer(state.hero.bombs)?;
        let cell = table.cell(state.hero.life.into(), state.foe.life)?;
        Some(layer.choices.get(cell)?.unpack())
    }

    /// The chance to win after playing `choice`, by one turn's look ahead.
    pub fn chance_after(&self, state: &State, choice: Move) -> Bracket {
        /// Room for the rounding of the sums over one turn's rolls.
        const ROUNDING: f64 = 1e-9;

        let Some(table) = self.stage(state.foe_index) else {
            return Bracket::UNKNOWN;
        };
        let Stage { hero, foe, .. } = table.stage;
        let life = i64::from(state.hero.life);
        let bombs = state.hero.bombs - i32::from(choice == Move::Bomb);
        let lives = table.lives_after_turn(life, choice, hero.charisma);
        let survives: f64 = lives.iter().map(|&(_, chance)| chance).sum();

        let damage = Damage::of_move(choice, hero.strength, state.foe.life);
        let hit = ChangeChances::of_hit(&damage, Magick::new(foe.stats.charisma));
        let mut sum = Bracket::LOST;
        let mut kill = 0.0;
        for (change, chance) in hit.outcomes() {
            let foe_life = (i64::from(state.foe.life) + change).min(i32::MAX.into()) as i32;
            if foe_life < 1 {
                kill += chance;
            } else if table.foe_lives.contains(&foe_life) {
                sum = sum.plus(chance, table.expected(&lives, bombs, foe_life));
            } else {
                // Off the grid, only the cap for a hero of any life is known.
                sum.upper += chance * survives * table.chance(i64::MAX, bombs, foe_life).upper;
            }
        }
        let sum = sum.plus(
            kill,
            self.chance_after_kill(&table.stage, life, bombs, choice),
        );

        Bracket {
            lower: sum.lower * (1.0 - ROUNDING),
            upper: (sum.upper + ROUNDING).min(1.0),
        }
    }

    /// For a hero who had `life`, and kills the foe of `stage` with `choice`, leaving it `bombs`.
    fn chance_after_kill(&self, stage: &Stage, life: i64, bombs: i32, choice: Move) -> Bracket {
        let next = match self.stage(stage.index + 1) {
            Some(next) => next,
            None if self.reaches_end => return Bracket::WON,
            None => return Bracket::UNKNOWN,
        };
        let loot = stage.foe.loot;
        let life = life + i64::from(loot.0.life);
        let bombs = Stat::Bombs.raised(bombs, loot);
        let lives = next.lives_after_turn(life, choice, stage.hero.charisma);
        next.expected(&lives, bombs, next.stage.foe.stats.life)
    }

    fn stage(&self, foe_index: i32) -> Option<&StageTable> {
        self.stages
            .get(index_from(self.stages[0].stage.index, foe_index)?)
    }
}

pub(super) struct StageTable {
    pub stage: Stage,
    /// The bombs of the first layer.
    pub min_bombs: i32,
    pub foe_lives: RangeInclusive<i32>,
    /// Whether more life never hurts.
    pub is_monotone: bool,
    /// What no chance exceeds, by hero life.
    pub column_caps: Vec<f64>,
    pub layers: Vec<LayerTable>,
}

impl StageTable {
    fn columns(&self) -> usize {
        self.column_caps.len()
    }

    fn layer(&self, bombs: i32) -> Option<&LayerTable> {
        self.layers.get(index_from(self.min_bombs, bombs)?)
    }

    /// The cell of a state, with life past the grid counted as its last column.
    fn cell(&self, life: i64, foe_life: i32) -> Option<usize> {
        if !self.foe_lives.contains(&foe_life) {
            return None;
        }
        let row = (foe_life - self.foe_lives.start()) as usize;
        let column = (life.max(1) as usize).min(self.columns()) - 1;
        Some(row * self.columns() + column)
    }

    fn chance(&self, life: i64, bombs: i32, foe_life: i32) -> Bracket {
        if life < 1 {
            return Bracket::LOST;
        }
        let Some(layer) = self.layer(bombs) else {
            return Bracket::UNKNOWN;
        };
        let stored = |bound: Bound| {
            let value = layer.bounds[bound as usize].get(self.cell(life, foe_life)?)?;
            Some(f64::from(*value))
        };
        let column_cap = self.column_caps.get(life as usize - 1);

        // Past the last column, its lower bound holds if more life never hurts. Its upper doesn't.
        let lower = match stored(Bound::Lower) {
            Some(lower) if column_cap.is_some() || self.is_monotone => lower,
            _ => 0.0,
        };
        let upper = match (column_cap, stored(Bound::Upper)) {
            (Some(_), Some(upper)) => upper,
            (Some(&cap), None) => layer.immortal.upper(foe_life).min(cap),
            (None, _) => layer.immortal.upper(foe_life).min(1.0),
        };
        Bracket { lower, upper }
    }

    /// The lives, with their chances, in which the hero survives a turn that this foe ends.
    /// All those past the grid count as one.
    fn lives_after_turn(&self, life: i64, choice: Move, lettuce_charisma: i32) -> Vec<(i64, f64)> {
        let Stage { hero, foe, .. } = &self.stage;
        let changes =
            ChangeChances::of_hero_turn(choice, lettuce_charisma, hero.charisma, &foe.stats);

        let past_grid = self.columns() as i64 + 1;
        let mut lives = vec![(past_grid, 0.0)];
        for (change, chance) in changes.outcomes() {
            let life_after = life + change;
            if life_after >= past_grid {
                lives[0].1 += chance;
            } else if life_after > 0 {
                lives.push((life_after, chance));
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

pub(super) struct LayerTable {
    pub immortal: ImmortalLayer,
    /// By [`Bound`] and then by cell, rounded outwards. Empty where the layer was not iterated.
    pub bounds: [Vec<f32>; 2],
    /// By cell. Empty but for best play.
    pub choices: Vec<PackedMove>,
}

impl LayerTable {
    /// Two bounds and a move.
    pub const BYTES_PER_CELL: u64 = (2 * size_of::<f32>() + size_of::<PackedMove>()) as u64;
}

// A larger cell would let fewer rounds fit in a limit on memory.
const _: () = assert!(LayerTable::BYTES_PER_CELL == 9);

/// Where `value` stands in a list that starts at `first`, unless it comes before that.
fn index_from(first: i32, value: i32) -> Option<usize> {
    (value >= first).then(|| (value - first) as usize)
}
