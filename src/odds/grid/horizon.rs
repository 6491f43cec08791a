//! The foes and the counts of bombs that a round takes in.

use std::ops::RangeInclusive;

use crate::rules::{Move, Stat};
use crate::scenario::{Lineup, Stage};
use crate::strategy::{Priorities, Strategy};

/// The part of the game that a round solves: so many foes ahead, and so many bombs thrown.
/// What lies past it counts as lost in a lower bound and as won in an upper one.
pub(super) struct Horizon {
    pub plans: Vec<StagePlan>,
    /// Whether the last stage is the last foe.
    pub reaches_end: bool,
}

impl Horizon {
    pub fn new(lineup: &Lineup, strategy: Option<&Strategy>, foes: usize, throws: i32) -> Self {
        let mut plans: Vec<StagePlan> = Vec::new();
        for stage in lineup.stages().take(foes) {
            let priorities = strategy.map(|strategy| strategy.at_stage(&stage));
            let may_throw = priorities
                .as_ref()
                .is_none_or(|priorities| priorities.moves().has(Move::Bomb));

            let max_bombs = stage.hero.bombs;
            let min_bombs = if may_throw {
                (max_bombs - throws).max(0)
            } else if let Some(previous) = plans.last() {
                previous.bombs_after_loot(*previous.bombs.start())
            } else {
                max_bombs
            };
            plans.push(StagePlan {
                stage,
                priorities,
                bombs: min_bombs..=max_bombs,
            });
        }
        Self {
            reaches_end: plans.len() == lineup.len(),
            plans,
        }
    }

    pub fn layer_count(&self) -> usize {
        self.plans.iter().map(StagePlan::layer_count).sum()
    }
}

/// A stage within the horizon.
pub(super) struct StagePlan {
    pub stage: Stage,
    /// `None` for best play.
    pub priorities: Option<Priorities>,
    /// The counts of bombs that get a layer.
    pub bombs: RangeInclusive<i32>,
}

impl StagePlan {
    pub fn is_best_play(&self) -> bool {
        self.priorities.is_none()
    }

    /// The bombs that the hero has on meeting the next foe, if it kills this one holding `bombs`.
    pub fn bombs_after_loot(&self, bombs: i32) -> i32 {
        Stat::Bombs.raised(bombs, self.stage.foe.loot)
    }

    /// Whether no rule reads the hero's life. Where that holds of every stage, more life never hurts.
    pub fn ignores_life(&self) -> bool {
        self.priorities
            .as_ref()
            .is_none_or(|priorities| priorities.life_thresholds() == [1])
    }

    pub fn layer_count(&self) -> usize {
        self.bombs.clone().count()
    }

    /// Where a count of bombs stands among the layers.
    pub fn layer(&self, bombs: i32) -> Option<usize> {
        self.bombs
            .contains(&bombs)
            .then(|| (bombs - self.bombs.start()) as usize)
    }
}
