//! How large a round is. The figures affect only speed, since a round of any size gives true bounds.

use super::foe_side::BLOCK;
use super::horizon::{Horizon, StagePlan};
use super::ruin::least_toll;
use super::shape::Grid;
use crate::odds::chances::Magick;
use crate::scenario::{Lineup, Stage};
use crate::strategy::Strategy;

/// The first round looks so many foes ahead, and allows for so many bombs thrown.
const FOES: f64 = 12.0;
const THROWS: f64 = 8.0;

/// Room above the hero's life is counted in helpings of lettuce: the most charisma among the next foes.
const FOES_LOOKED_AT: usize = 16;
const LEAST_HELPING: i32 = 24;
/// The helpings for each unit of scale, and how they rise with it.
const HELPINGS: f64 = 2.65;
const MORE_HELPINGS: f64 = 0.15;
/// Keeps the first rounds small whatever the stats: the most hero lives, and foe lives each way from its own.
const MOST_LIVES: f64 = 400.0;
const MOST_FOE_LIVES: f64 = 600.0;

/// The foe's life is followed down for twice the turns that the hero can expect to last, and these.
const SPARE_TURNS: f64 = 8.0;
/// What a turn takes off the foe besides the hero's strength, generously, and what bombs and luck add in all.
const WEAPON_DAMAGE: i32 = 20;
const SPARE_DEPTH: f64 = 200.0;
/// Room above the foe's life, besides its largest gain.
const SPARE_RISE: f64 = 26.0;

/// The tolerance is this many margins, since each turn of a fight adds two to the gap.
const MARGINS: f64 = 150.0;
/// The first grid is seldom the last where fights are long, so it isn't polished.
const FIRST_MARGINS: f64 = 8.0;

/// A scale that starts at 1: of both lives, of the foes and bombs taken in, and of the precision.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    pub scale: f64,
}

impl Size {
    pub const FIRST: Self = Self { scale: 1.0 };

    pub fn times(self, factor: f64) -> Self {
        Self {
            scale: self.scale * factor,
        }
    }

    pub fn horizon(self, lineup: &Lineup, strategy: Option<&Strategy>) -> Horizon {
        let area = self.scale * self.scale;
        Horizon::new(
            lineup,
            strategy,
            (FOES * area) as usize,
            (THROWS * area) as i32,
        )
    }

    pub fn margin(self, tolerance: f64) -> f64 {
        tolerance
            / if self == Self::FIRST {
                FIRST_MARGINS
            } else {
                MARGINS * self.scale
            }
    }

    pub fn grid(self, horizon: &Horizon, plan: &StagePlan, tolerance: f64) -> Grid {
        let (Self { scale }, Stage { hero, foe, .. }) = (self, plan.stage);
        let charismas = horizon
            .plans
            .iter()
            .take(FOES_LOOKED_AT)
            .map(|plan| plan.stage.hero.charisma);
        let room = scale
            * (HELPINGS + MORE_HELPINGS * scale)
            * f64::from(charismas.fold(LEAST_HELPING, i32::max));
        let lives = (f64::from(hero.life) + room).min(MOST_LIVES * scale * scale * scale);
        // A hero who is worn down in a few turns can't take the foe's life far. One who isn't has no such limit.
        let turns = SPARE_TURNS * scale + 2.0 * lives / least_toll(&plan.stage).max(f64::EPSILON);
        let depth = (MOST_FOE_LIVES * scale * scale)
            .min(turns * f64::from(hero.strength + WEAPON_DAMAGE) + SPARE_DEPTH * scale);
        let rise = match Magick::new(foe.stats.charisma).most() {
            0 => 0.0,
            gain => (scale.sqrt() * gain as f64 + SPARE_RISE * scale)
                .min(MOST_FOE_LIVES * scale * scale),
        };
        let life = f64::from(foe.stats.life);
        Grid {
            stage: plan.stage,
            priorities: plan.priorities.clone(),
            lives: Some((lives as usize + BLOCK / 2) / BLOCK * BLOCK),
            foe_lives: (life - depth).max(1.0) as i32
                ..=(life + rise).min(f64::from(i32::MAX - 1)) as i32,
            margin: self.margin(tolerance),
        }
    }
}
