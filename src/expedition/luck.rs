//! What the dice did for a run: each turn, set beside the same turn on other dice.

use bevy::prelude::World;

use super::run::{ExpeditionRun, FoughtFight};
use crate::battle::{Battle, BattleInternals, Command};
use crate::planner::Playouts;
use crate::rules::Move;

/// So many turns are imagined in all, which takes a few hundredths of a second.
const IMAGINED_TURNS: u64 = 30_000;
/// With fewer for each real turn, their mean would say too little.
const MIN_SAMPLES: u64 = 30;

/// Above 0 where the dice were kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Luck {
    /// What the foes lost beyond the mean.
    pub damage: f64,
    /// What the hero kept beyond the mean.
    pub life: f64,
}

impl Luck {
    /// `None` for a run that is too long to weigh.
    pub fn of(run: &ExpeditionRun) -> Option<Self> {
        let samples = IMAGINED_TURNS / run.turns().max(1);
        if samples < MIN_SAMPLES {
            return None;
        }
        let mut luck = Self::default();
        let mut world = World::new();
        for fight in run.fights() {
            luck.add_fight(fight, samples, &mut world);
        }
        Some(luck)
    }

    fn add_fight(&mut self, fight: &FoughtFight, samples: u64, world: &mut World) {
        world.start_battle(fight.scenario.clone(), fight.dice.clone());
        for command in fight.record.commands() {
            let usual = match command {
                Command::Play(played) => Some(mean_lives_after(*played, samples, world)),
                Command::Edit(_) => None,
            };
            world.apply(command).expect("the fight was played so");

            if let Some([hero_life, foe_life]) = usual {
                let status = world.status();
                self.life += f64::from(status.hero_stats.life.max(0)) - hero_life;
                self.damage += foe_life - f64::from(status.foe_stats.life.max(0));
            }
        }
    }
}

/// The hero's, and the foe's.
fn mean_lives_after(played: Move, samples: u64, world: &World) -> [f64; 2] {
    let lineup = world.lineup();
    let state = world.state();
    // Each turn has samples of its own, so that their errors don't add up.
    let playouts = Playouts::new(&lineup, 1, world.status().turns);

    let mut sums = [0.0; 2];
    for sample in 0..samples {
        let end = playouts.play(&state, playouts.dice(sample), 1, |_, _| played);
        sums[0] += f64::from(end.hero.life.max(0));
        sums[1] += f64::from(end.head.vitals.life.max(0));
    }
    sums.map(|sum| sum / samples as f64)
}
