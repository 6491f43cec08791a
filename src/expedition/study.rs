//! Many runs by one player, counted.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use bevy::prelude::World;
use rayon::prelude::*;
use serde::Serialize;

use super::definition::Expedition;
use super::players::AutoPlayer;
use super::run::{ExpeditionRun, FoughtFight};
use super::seed::ShareCode;
use crate::progress::Progress;
use crate::sim::win_interval;

/// Each map is by key.
#[derive(Default, Serialize)]
pub(crate) struct Study {
    #[serde(flatten)]
    pub total: WinRecord,
    pub kits: BTreeMap<String, KitRecord>,
    pub foes: BTreeMap<String, FoeRecord>,
    pub rewards: BTreeMap<String, RewardRecord>,
    /// The turns in which each was played.
    pub moves: BTreeMap<String, u64>,
}

impl Study {
    /// Plays a run on each seed, on the current thread pool. Without a kit, a seed takes the kits in turn.
    pub fn new(
        expedition: &Arc<Expedition>,
        player: AutoPlayer,
        kit: Option<usize>,
        rank: usize,
        seeds: Range<u64>,
        progress: &Progress,
    ) -> Result<Self, String> {
        progress.restart(seeds.end - seeds.start);
        let mut study = Self::default();
        // A reward that is never offered is listed too.
        for reward in &expedition.rewards {
            study
                .rewards
                .insert(reward.key.clone(), RewardRecord::default());
        }

        let study = Mutex::new(study);
        let play = |world: &mut World, seed: u64| -> Result<(), String> {
            let kit_in_turn = (seed % expedition.kits.len() as u64) as usize;
            let code = ShareCode {
                seed,
                rank,
                locked: 0,
            };
            let mut run = ExpeditionRun::new(expedition.clone(), code, kit.unwrap_or(kit_in_turn));
            player.play(&mut run, world)?;
            study.lock().expect("no run panics").count(&run);
            progress.advance(1);
            Ok(())
        };
        seeds
            .into_par_iter()
            .take_any_while(|_| !progress.is_cancelled())
            .try_for_each_init(World::new, play)?;
        Ok(study.into_inner().expect("no run panics"))
    }

    fn count(&mut self, run: &ExpeditionRun) {
        let expedition = &run.expedition;
        let rulebook = expedition.library.rulebook();
        self.total.add(run.is_won());

        let kit = record_of(&mut self.kits, &expedition.kits[run.kit].key);
        kit.total.add(run.is_won());
        if let Some(build) = run.holdings().build(expedition) {
            record_of(&mut kit.builds, &build.key).add(run.is_won());
        }
        for (played, turns) in run.turns_by_move() {
            *record_of(&mut self.moves, &rulebook.rule(played).key) += turns;
            let plainest = expedition.plainest_form_of(played);
            *record_of(&mut kit.moves, &rulebook.rule(plainest).key) += turns;
        }

        for &reward in &run.offered {
            record_of(&mut self.rewards, &expedition.rewards[reward].key).offered += 1;
        }
        for &reward in &run.holdings().taken {
            record_of(&mut self.rewards, &expedition.rewards[reward].key).taken += 1;
        }
        for fight in run.fights() {
            record_of(&mut self.foes, expedition.key_of(&fight.foe)).add(fight);
        }
    }
}

fn record_of<'a, T: Default>(records: &'a mut BTreeMap<String, T>, key: &str) -> &'a mut T {
    records.entry(key.into()).or_default()
}

#[derive(Default, Serialize)]
pub(crate) struct KitRecord {
    #[serde(flatten)]
    pub total: WinRecord,
    /// By the build that led at a run's end.
    pub builds: BTreeMap<String, WinRecord>,
    /// The turns in which each was played, with its upgrades.
    pub moves: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct WinRecord {
    pub runs: u64,
    pub wins: u64,
}

impl WinRecord {
    fn add(&mut self, is_won: bool) {
        self.runs += 1;
        self.wins += u64::from(is_won);
    }

    /// It is 0 without any run.
    pub fn win_rate(self) -> f64 {
        self.wins as f64 / self.runs.max(1) as f64
    }

    pub fn interval(self) -> [f64; 2] {
        win_interval(self.wins, self.runs)
    }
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

impl FoeRecord {
    fn add(&mut self, fight: &FoughtFight) {
        self.fights += 1;
        self.turns += fight.record.turns();
        match fight.life_after {
            Some(life) => self.life_lost += i64::from(fight.life_before - life),
            None => self.defeats += 1,
        }
    }
}

#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct RewardRecord {
    pub offered: u64,
    pub taken: u64,
}
