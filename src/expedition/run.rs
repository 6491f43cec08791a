//! One run: where the hero is, and what it may do next.

use std::sync::Arc;

use bevy::prelude::World;

use super::seed::{Draws, Purpose};
use super::{Expedition, Fork, Region, Stop, StopKind, map};
use crate::battle::{Battle, BattleInternals, Dice, Outcome, Record};
use crate::rules::{Move, Stat, Stats};
use crate::save::Marks;
use crate::scenario::{Creature, Scenario};

#[derive(Clone)]
pub(crate) enum Phase {
    /// Choose one of [`Run::fork`]'s stops.
    Fork,
    /// With the commands so far. It lasts past the last blow, until [`Run::leave_fight`].
    Fight(Arc<Scenario>, Record),
    /// Take one of these of the expedition's rewards, or none.
    Reward(Vec<usize>),
    Over(Outcome),
}

/// What was done. A stored run is a list of these.
#[derive(Clone)]
pub(super) enum Step {
    Go(usize),
    Fight(Record),
    /// The place among the offers, and the move given up for it.
    Take(usize, Option<Move>),
    Pass,
}

#[derive(Clone)]
pub(crate) struct Run {
    pub expedition: Arc<Expedition>,
    pub seed: u64,
    pub kit: usize,
    pub map: Vec<Fork>,
    /// The stop chosen at each fork so far.
    path: Vec<usize>,
    hero: Creature,
    /// The hero's in a fight that is under way or was lost.
    fighting_stats: Option<Stats>,
    phase: Phase,
    /// The rewards taken.
    taken: Vec<usize>,
    fights_won: usize,
    turns: u64,
    pub(super) marks: Marks,
    pub(super) is_edited: bool,
    pub(super) steps: Vec<Step>,
}

impl Run {
    pub fn new(expedition: Arc<Expedition>, seed: u64, kit: usize) -> Self {
        Self {
            map: map::lay_out(&expedition, seed),
            hero: expedition.kits[kit].hero.clone(),
            expedition,
            seed,
            kit,
            path: Vec::new(),
            fighting_stats: None,
            phase: Phase::Fork,
            taken: Vec::new(),
            fights_won: 0,
            turns: 0,
            marks: Marks::default(),
            is_edited: false,
            steps: Vec::new(),
        }
    }

    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// As it was when the last fight ended, with all that it has gained since.
    pub fn hero(&self) -> &Creature {
        &self.hero
    }

    /// The hero's as they stand, even within a fight.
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

    /// Those of the fights that are over.
    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// Whether a rewind, a hint, autoplay or an edit has helped.
    pub fn is_aided(&self) -> bool {
        self.marks != Marks::default() || self.is_edited
    }

    /// The next, if any is left.
    pub fn fork(&self) -> Option<&Fork> {
        self.map.get(self.path.len())
    }

    /// The last one chosen.
    pub fn stop(&self) -> Option<&Stop> {
        Some(&self.map[self.path.len().checked_sub(1)?].stops[*self.path.last()?])
    }

    /// The one that the hero is in, or at a fork is about to enter.
    pub fn region(&self) -> &Region {
        let place = self.path.len() - usize::from(!matches!(self.phase, Phase::Fork));
        &self.expedition.regions[self.map[place].region]
    }

    /// The life that a rest would give now.
    pub fn rest_gain(&self) -> i32 {
        let most = self.hero.profile.max_life;
        ((i64::from(most) * i64::from(self.expedition.rest) / 100) as i32)
            .min(most - self.hero.stats.life)
    }

    /// Each fork has dice of its own, whichever stop is chosen.
    pub fn dice(&self) -> Dice {
        Dice::Seeded {
            seed: self.seed,
            run: self.path.len() as u64,
        }
    }

    pub fn go(&mut self, choice: usize) -> Result<(), String> {
        let stop = self
            .fork()
            .filter(|_| matches!(self.phase, Phase::Fork))
            .and_then(|fork| fork.stops.get(choice));
        match &stop.ok_or("there is no such stop to go to")?.foe {
            Some(foe) => {
                let scenario = self.expedition.fight(&self.hero, foe, &self.region().name);
                self.phase = Phase::Fight(scenario.into(), Record::default());
            }
            None => self.hero.stats.life += self.rest_gain(),
        }
        self.path.push(choice);
        self.steps.push(Step::Go(choice));
        Ok(())
    }

    /// Puts the current fight in a world, as far as it has got.
    pub fn enter_fight(&self, world: &mut World) -> Result<(), String> {
        let Phase::Fight(scenario, record) = &self.phase else {
            return Err("no fight is under way".into());
        };
        world.start_battle(scenario.clone(), self.dice());
        world.replay(record).map_err(|refusal| refusal.to_string())
    }

    /// Whether the world holds the current fight.
    pub fn is_fought_in(&self, world: &World) -> bool {
        let is_same = |scenario| {
            world
                .get_resource()
                .is_some_and(|cast: &crate::battle::Cast| Arc::ptr_eq(&cast.scenario, scenario))
        };
        matches!(&self.phase, Phase::Fight(scenario, _) if is_same(scenario) && world.ledger().dice == self.dice())
    }

    /// Notes how the fight in a world has gone on, and the help that was had. Returns whether anything changed.
    pub fn follow(&mut self, world: &World, marks: Marks) -> bool {
        let (true, Phase::Fight(_, record)) = (self.is_fought_in(world), &mut self.phase) else {
            return false;
        };
        let (now, before) = (&world.ledger().record, self.marks);
        self.marks = Marks {
            rewound: before.rewound || marks.rewound || now.first(record.len()) != *record,
            hinted: before.hinted || marks.hinted,
            autoplayed: before.autoplayed || marks.autoplayed,
        };
        self.is_edited |= now.edits() > 0;
        self.fighting_stats = Some(world.status().hero_stats);
        std::mem::replace(record, now.clone()) != *now || self.marks != before
    }

    /// Goes on from the fight in a world. One that isn't won is given up.
    pub fn leave_fight(&mut self, world: &World) -> Result<(), String> {
        if !self.is_fought_in(world) {
            return Err("that fight is not the expedition's".into());
        }
        self.follow(world, self.marks);
        let status = world.status();
        self.steps.push(Step::Fight(world.ledger().record.clone()));
        self.turns += status.turns;
        if status.outcome != Some(Outcome::Won) {
            self.phase = Phase::Over(Outcome::Lost);
            return Ok(());
        }
        self.fights_won += 1;
        self.fighting_stats = None;
        self.hero.stats.life = status.hero_stats.life.clamp(1, self.hero.profile.max_life);
        self.hero.stats.bombs = status
            .hero_stats
            .bombs
            .clamp(0, *Stat::Bombs.limits().end());
        let is_better = self.stop().is_some_and(|stop| stop.kind != StopKind::Foe);
        let offers = self.expedition.offers(
            &self.hero,
            is_better,
            &mut Draws::new(self.seed, Purpose::Rewards, self.path.len()),
        );
        self.phase = match self.fork() {
            None => Phase::Over(Outcome::Won),
            Some(_) if offers.is_empty() => Phase::Fork,
            Some(_) => Phase::Reward(offers),
        };
        Ok(())
    }

    /// Takes one of the offers, by its place. See [`Expedition::ways_to_take`] for `dropped`.
    pub fn take(&mut self, offer: usize, dropped: Option<Move>) -> Result<(), String> {
        let Phase::Reward(offers) = &self.phase else {
            return Err("no reward is on offer".into());
        };
        let reward = *offers.get(offer).ok_or("there is no such reward")?;
        let hero =
            self.expedition
                .rewarded(&self.hero, self.expedition.rewards[reward].gift, dropped);
        (self.hero, self.phase) = (
            hero.ok_or("the hero can't take that reward in that way")?,
            Phase::Fork,
        );
        self.taken.push(reward);
        self.steps.push(Step::Take(offer, dropped));
        Ok(())
    }

    /// Takes none of the offers.
    pub fn pass(&mut self) -> Result<(), String> {
        let Phase::Reward(_) = self.phase else {
            return Err("no reward is on offer".into());
        };
        self.phase = Phase::Fork;
        self.steps.push(Step::Pass);
        Ok(())
    }

    pub(super) fn set_record(&mut self, played: Record) {
        if let Phase::Fight(_, record) = &mut self.phase {
            *record = played;
        }
    }
}
