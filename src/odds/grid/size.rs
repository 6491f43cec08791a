//! How large a round is. The figures affect only speed, since a round of any size gives true bounds.

use std::ops::RangeInclusive;

use super::foe_side::BLOCK;
use super::horizon::{Horizon, StagePlan};
use super::ruin::mean_loss_on_lettuce;
use super::shape::StageGrid;
use crate::odds::rolls::Magick;
use crate::scenario::{Lineup, Stage};
use crate::strategy::Strategy;

/// A scale that starts at 1: of both lives, of the foes and bombs taken in, and of the precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RoundSize {
    pub scale: f64,
}

impl RoundSize {
    pub const FIRST: Self = Self { scale: 1.0 };

    pub fn times(self, factor: f64) -> Self {
        Self {
            scale: self.scale * factor,
        }
    }

    pub fn horizon(self, lineup: &Lineup, strategy: Option<&Strategy>) -> Horizon {
        /// The first round looks so many foes ahead, and allows for so many bombs thrown.
        const FOES: f64 = 12.0;
        const THROWS: f64 = 8.0;

        let area = self.scale * self.scale;
        let foes = (FOES * area) as usize;
        let throws = (THROWS * area) as i32;
        Horizon::new(lineup, strategy, foes, throws)
    }

    pub fn margin(self, tolerance: f64) -> f64 {
        /// The tolerance is this many margins, since each turn of a fight adds two to the gap.
        const MARGINS: f64 = 150.0;
        /// The first grid is seldom the last where fights are long, so it isn't polished.
        const FIRST_MARGINS: f64 = 8.0;

        if self == Self::FIRST {
            tolerance / FIRST_MARGINS
        } else {
            tolerance / (MARGINS * self.scale)
        }
    }

    pub fn grid(self, horizon: &Horizon, plan: &StagePlan, tolerance: f64) -> StageGrid {
        let hero_lives = self.hero_lives(horizon, &plan.stage);
        let nearest_whole_blocks = (hero_lives as usize + BLOCK / 2) / BLOCK;
        StageGrid {
            stage: plan.stage,
            priorities: plan.priorities.clone(),
            hero_lives: Some(nearest_whole_blocks * BLOCK),
            foe_lives: self.foe_lives(&plan.stage, hero_lives),
            wanted_margin: self.margin(tolerance),
        }
    }

    /// The hero's life and room above it, which is counted in helpings of lettuce.
    fn hero_lives(self, horizon: &Horizon, stage: &Stage) -> f64 {
        /// A helping is the most charisma that the hero has against so many foes.
        const FOES_LOOKED_AT: usize = 16;
        const MIN_HELPING: i32 = 24;
        /// The helpings for each unit of scale, and how they rise with it.
        const HELPINGS: f64 = 2.65;
        const MORE_HELPINGS: f64 = 0.15;
        /// Keeps the first rounds small whatever the stats.
        const MAX_LIVES: f64 = 400.0;

        let scale = self.scale;
        let next_stages = horizon.plans.iter().take(FOES_LOOKED_AT);
        let helping = next_stages
            .map(|plan| plan.stage.hero.charisma)
            .fold(MIN_HELPING, i32::max);
        let room = scale * (HELPINGS + MORE_HELPINGS * scale) * f64::from(helping);
        (f64::from(stage.hero.life) + room).min(MAX_LIVES * scale * scale * scale)
    }

    /// The foe's life, as far down as the hero is likely to take it, and up as magick is.
    fn foe_lives(self, stage: &Stage, hero_lives: f64) -> RangeInclusive<i32> {
        /// It is followed down for twice the turns that the hero can expect to last, and these.
        const SPARE_TURNS: f64 = 8.0;
        /// What a turn takes off the foe besides the hero's strength, generously.
        const WEAPON_DAMAGE: i32 = 20;
        /// What bombs and luck add in all.
        const SPARE_DEPTH: f64 = 200.0;
        /// Room above the foe's life, besides its largest gain.
        const SPARE_RISE: f64 = 26.0;
        /// Keeps the first rounds small whatever the stats.
        const MAX_EACH_WAY: f64 = 600.0;

        let scale = self.scale;
        let max_each_way = MAX_EACH_WAY * scale * scale;

        // A hero who is worn down in a few turns can't take the foe's life far. One who isn't has
        // no such limit.
        let loss_per_turn = mean_loss_on_lettuce(stage).max(f64::EPSILON);
        let turns = SPARE_TURNS * scale + 2.0 * hero_lives / loss_per_turn;
        let damage_per_turn = f64::from(stage.hero.strength + WEAPON_DAMAGE);
        let depth = max_each_way.min(turns * damage_per_turn + SPARE_DEPTH * scale);

        let rise = match Magick::new(stage.foe.stats.charisma).maximum() {
            0 => 0.0,
            gain => (scale.sqrt() * gain as f64 + SPARE_RISE * scale).min(max_each_way),
        };

        let life = f64::from(stage.foe.stats.life);
        let lowest = (life - depth).max(1.0) as i32;
        let highest = (life + rise).min(f64::from(i32::MAX - 1)) as i32;
        lowest..=highest
    }
}
