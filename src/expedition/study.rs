//! Many runs by one player, counted.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::World;
use rayon::prelude::*;
use serde::Serialize;

use super::players::Deed;
use super::{Expedition, Phase, Player, Run};
use crate::battle::Outcome;
use crate::progress::Progress;
use crate::sim::win_interval;

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Record {
    pub runs: u64,
    pub wins: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct FoeRecord {
    pub fights: u64,
    pub turns: u64,
    /// By the heroes who beat it.
    pub life_lost: i64,
    /// The runs that it ended.
    pub defeats: u64,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct RewardRecord {
    pub offered: u64,
    pub taken: u64,
}

/// Each map is by key.
#[derive(Default, Serialize)]
pub(crate) struct Study {
    #[serde(flatten)]
    pub total: Record,
    pub kits: BTreeMap<String, Record>,
    pub foes: BTreeMap<String, FoeRecord>,
    pub rewards: BTreeMap<String, RewardRecord>,
    /// The turns in which each was played.
    pub moves: BTreeMap<String, u64>,
}

impl Study {
    /// Plays a run on each seed, on the current thread pool. Without a kit, a seed takes the kits in turn.
    pub fn new(
        expedition: &Arc<Expedition>,
        (player, kit): (Player, Option<usize>),
        seeds: Range<u64>,
        progress: &Progress,
    ) -> Result<Self, String> {
        progress.restart(seeds.end - seeds.start);
        let mut blank = Self::default();
        blank.rewards.extend(
            expedition
                .rewards
                .iter()
                .map(|reward| (reward.key.clone(), RewardRecord::default())),
        );
        let play = |world: &mut World, seed: u64| {
            let mut run = Run::new(
                expedition.clone(),
                seed,
                kit.unwrap_or((seed % expedition.kits.len() as u64) as usize),
            );
            let mut deeds = Vec::new();
            player
                .play(&mut run, world, |deed| deeds.push(deed))
                .map(|()| (run, deeds))
        };
        let study = std::sync::Mutex::new(blank);
        let seeds = seeds
            .into_par_iter()
            .take_any_while(|_| !progress.is_cancelled());
        seeds.try_for_each_init(World::new, |world, seed| {
            let (run, deeds) = play(world, seed)?;
            study.lock().expect("no run panics").count(&run, deeds);
            progress.advance(1);
            Ok::<_, String>(())
        })?;
        Ok(study.into_inner().expect("no run panics"))
    }

    fn count(&mut self, run: &Run, deeds: Vec<Deed>) {
        let (expedition, is_won) = (
            &run.expedition,
            matches!(run.phase(), Phase::Over(Outcome::Won)),
        );
        let (library, reward_key) = (&expedition.library, |index: usize| {
            expedition.rewards[index].key.clone()
        });
        for record in [
            &mut self.total,
            self.kits
                .entry(expedition.kits[run.kit].key.clone())
                .or_default(),
        ] {
            (record.runs, record.wins) = (record.runs + 1, record.wins + u64::from(is_won));
        }
        run.taken()
            .iter()
            .for_each(|&reward| self.rewards.entry(reward_key(reward)).or_default().taken += 1);
        for deed in deeds {
            match deed {
                Deed::Offered(reward) => {
                    self.rewards.entry(reward_key(reward)).or_default().offered += 1
                }
                Deed::Played(id) => {
                    *self
                        .moves
                        .entry(library.rulebook().rule(id).key.clone())
                        .or_default() += 1
                }
                Deed::Fought {
                    foe,
                    turns,
                    life_lost,
                } => {
                    let record = self
                        .foes
                        .entry(library.catalogue.template(foe).key.clone())
                        .or_default();
                    (record.fights, record.turns) = (record.fights + 1, record.turns + turns);
                    record.life_lost += i64::from(life_lost.unwrap_or(0));
                    record.defeats += u64::from(life_lost.is_none());
                }
            }
        }
    }
}

impl Record {
    pub fn win_rate(self) -> f64 {
        self.wins as f64 / self.runs.max(1) as f64
    }

    pub fn interval(self) -> [f64; 2] {
        win_interval(self.wins, self.runs)
    }
}
