//! One run: where the hero is, and what it may do next.

use std::sync::Arc;

use bevy::prelude::World;

use super::definition::{Expedition, MapRegion};
use super::map::{self, Fork, MapStop, StopKind};
use super::seed::{DrawPurpose, Draws};
use crate::battle::{Battle, BattleInternals, Cast, Dice, Outcome, Record};
use crate::rules::{Move, Stat, Stats};
use crate::save::Marks;
use crate::scenario::{Creature, Scenario};

#[derive(Clone)]
pub(crate) struct ExpeditionRun {
    pub expedition: Arc<Expedition>,
    pub seed: u64,
    pub kit: usize,
    pub map: Vec<Fork>,
    /// The stop chosen at each fork so far.
    path: Vec<usize>,
    hero: Creature,
    /// The hero's stats in a fight that is under way or was lost.
    fighting_stats: Option<Stats>,
    phase: RunPhase,
    /// The indices of the rewards taken.
    taken: Vec<usize>,
    fights_won: usize,
    turns: u64,
    pub(super) marks: Marks,
    pub(super) is_edited: bool,
    pub(super) steps: Vec<RunStep>,
}

#[derive(Clone)]
pub(crate) enum RunPhase {
    /// Choose one of [`ExpeditionRun::fork`]'s stops.
    Fork,
    /// With the commands so far. It lasts past the last blow, until [`ExpeditionRun::leave_fight`].
    Fight(Arc<Scenario>, Record),
    /// Take one of these of the expedition's rewards, or none.
    Reward(Vec<usize>),
    Over(Outcome),
}

/// What was done. A stored run is a list of these.
#[derive(Clone)]
pub(super) enum RunStep {
    Go(usize),
    Fight(Record),
    /// The place among the offers, and the move given up for it.
    Take(usize, Option<Move>),
    Pass,
}

impl ExpeditionRun {
    pub fn new(expedition: Arc<Expedition>, seed: u64, kit: usize) -> Self {
        Self {
            map: map::lay_out(&expedition, seed),
            hero: expedition.kits[kit].hero.clone(),
            expedition,
            seed,
            kit,
            path: Vec::new(),
            fighting_stats: None,
            phase: RunPhase::Fork,
            taken: Vec::new(),
            fights_won: 0,
            turns: 0,
            marks: Marks::default(),
            is_edited: false,
            steps: Vec::new(),
        }
    }

    pub fn phase(&self) -> &RunPhase {
        &self.phase
    }

    pub fn is_won(&self) -> bool {
        matches!(self.phase, RunPhase::Over(Outcome::Won))
    }

    /// As it was when the last fight ended, with all that it has gained since.
    pub fn hero(&self) -> &Creature {
        &self.hero
    }

    /// The hero's stats as they stand, even within a fight.
    pub fn stats(&self) -> Stats {
        self.fighting_stats.unwrap_or(self.hero.stats)
    }

    pub fn path(&self) -> &[usize] {
        &self.path
    }

    pub fn taken(&self) -> &[usize] {
        &self.taken
    }

    pub fn fights_won(&self) -> usize {
        self.fights_won
    }

    /// The turns of the fights that are over.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Whether a rewind, a hint, autoplay or an edit has helped.
    pub fn is_aided(&self) -> bool {
        self.marks != Marks::default() || self.is_edited
    }

    /// The next fork, if any is left.
    pub fn fork(&self) -> Option<&Fork> {
        self.map.get(self.path.len())
    }

    /// The last stop chosen.
    pub fn stop(&self) -> Option<&MapStop> {
        let &choice = self.path.last()?;
        Some(&self.map[self.path.len() - 1].stops[choice])
    }

    /// The region that the hero is in, or at a fork is about to enter.
    pub fn region(&self) -> &MapRegion {
        let fork = match self.phase {
            RunPhase::Fork => self.path.len(),
            _ => self.path.len() - 1,
        };
        &self.expedition.regions[self.map[fork].region]
    }

    /// The life that a rest would give now.
    pub fn rest_gain(&self) -> i32 {
        let max_life = self.hero.profile.max_life;
        let full_gain = i64::from(max_life) * i64::from(self.expedition.rest) / 100;
        (full_gain as i32).min(max_life - self.hero.stats.life)
    }

    /// Each fork has dice of its own, whichever stop is chosen.
    pub fn dice(&self) -> Dice {
        Dice::Seeded {
            seed: self.seed,
            run: self.path.len() as u64,
        }
    }

    /// Goes to one of the fork's stops, by its place.
    pub fn go(&mut self, choice: usize) -> Result<(), String> {
        let stop = match (&self.phase, self.fork()) {
            (RunPhase::Fork, Some(fork)) => fork.stops.get(choice),
            _ => None,
        };
        match &stop.ok_or("there is no such stop to go to")?.foe {
            Some(foe) => {
                let scenario = self.expedition.fight(&self.hero, foe, &self.region().name);
                self.phase = RunPhase::Fight(scenario.into(), Record::default());
            }
            None => self.hero.stats.life += self.rest_gain(),
        }
        self.path.push(choice);
        self.steps.push(RunStep::Go(choice));
        Ok(())
    }

    /// Puts the current fight in a world, as far as it has got.
    pub fn enter_fight(&self, world: &mut World) -> Result<(), String> {
        let RunPhase::Fight(scenario, record) = &self.phase else {
            return Err("no fight is under way".into());
        };
        world.start_battle(scenario.clone(), self.dice());
        world.replay(record).map_err(|refusal| refusal.to_string())
    }

    /// Whether the world holds the current fight.
    pub fn is_fought_in(&self, world: &World) -> bool {
        let RunPhase::Fight(scenario, _) = &self.phase else {
            return false;
        };
        let Some(cast) = world.get_resource::<Cast>() else {
            return false;
        };
        Arc::ptr_eq(&cast.scenario, scenario) && world.ledger().dice == self.dice()
    }

    /// Notes how the fight in a world has gone on, and the help that was had. Returns whether anything changed.
    pub fn follow(&mut self, world: &World, marks: Marks) -> bool {
        if !self.is_fought_in(world) {
            return false;
        }
        let RunPhase::Fight(_, known_record) = &mut self.phase else {
            unreachable!("only a run in a fight is fought in a world");
        };
        let record = &world.ledger().record;
        let was_rewound = record.first(known_record.len()) != *known_record;
        let marks = Marks {
            rewound: self.marks.rewound || marks.rewound || was_rewound,
            hinted: self.marks.hinted || marks.hinted,
            autoplayed: self.marks.autoplayed || marks.autoplayed,
        };
        let has_changed = record != known_record || marks != self.marks;

        *known_record = record.clone();
        self.marks = marks;
        self.is_edited |= record.edits() > 0;
        self.fighting_stats = Some(world.status().hero_stats);
        has_changed
    }

    /// Goes on from the fight in a world. One that isn't won is given up.
    pub fn leave_fight(&mut self, world: &World) -> Result<(), String> {
        if !self.is_fought_in(world) {
            return Err("that fight is not the expedition's".into());
        }
        self.follow(world, self.marks);
        let status = world.status();
        self.steps
            .push(RunStep::Fight(world.ledger().record.clone()));
        self.turns += status.turns;
        if status.outcome != Some(Outcome::Won) {
            self.phase = RunPhase::Over(Outcome::Lost);
            return Ok(());
        }

        self.fights_won += 1;
        self.fighting_stats = None;
        // An edit may have taken either past its limits.
        let Stats { life, bombs, .. } = status.hero_stats;
        self.hero.stats.life = life.clamp(1, self.hero.profile.max_life);
        self.hero.stats.bombs = bombs.clamp(0, *Stat::Bombs.limits().end());
        self.phase = self.phase_after_win();
        Ok(())
    }

    fn phase_after_win(&self) -> RunPhase {
        if self.fork().is_none() {
            return RunPhase::Over(Outcome::Won);
        }
        let stop = self.stop().expect("a fight is at a stop");
        let may_be_rare = stop.kind != StopKind::Foe;
        let mut draws = Draws::new(self.seed, DrawPurpose::Rewards, self.path.len());
        let offers = self.expedition.offers(&self.hero, may_be_rare, &mut draws);
        if offers.is_empty() {
            RunPhase::Fork
        } else {
            RunPhase::Reward(offers)
        }
    }

    /// Takes one of the offers, by its place. See [`Expedition::ways_to_take`] for `dropped`.
    pub fn take(&mut self, offer: usize, dropped: Option<Move>) -> Result<(), String> {
        let RunPhase::Reward(offers) = &self.phase else {
            return Err("no reward is on offer".into());
        };
        let reward = *offers.get(offer).ok_or("there is no such reward")?;
        let gift = self.expedition.rewards[reward].gift;
        let rewarded = self.expedition.rewarded(&self.hero, gift, dropped);

        self.hero = rewarded.ok_or("the hero can't take that reward in that way")?;
        self.phase = RunPhase::Fork;
        self.taken.push(reward);
        self.steps.push(RunStep::Take(offer, dropped));
        Ok(())
    }

    /// Takes none of the offers.
    pub fn pass(&mut self) -> Result<(), String> {
        let RunPhase::Reward(_) = self.phase else {
            return Err("no reward is on offer".into());
        };
        self.phase = RunPhase::Fork;
        self.steps.push(RunStep::Pass);
        Ok(())
    }

    /// As [`Self::enter_fight`], with the commands that a stored run has for it.
    pub(super) fn replay_fight(&mut self, played: Record, world: &mut World) -> Result<(), String> {
        if let RunPhase::Fight(_, record) = &mut self.phase {
            *record = played;
        }
        self.enter_fight(world)
    }
}
