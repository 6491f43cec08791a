//! One run: where the hero is, and what it may do next.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::World;

use super::definition::{Expedition, MapRegion, StopKind, Twist, percent_of};
use super::holdings::Holdings;
use super::map::{self, Fork, MapStop};
use super::offer_dealer::{OfferDealer, Rarity};
use super::offers::{Offer, Venue};
use super::rewards::change_max_life;
use super::seed::ShareCode;
use crate::battle::{Battle, BattleInternals, Cast, Command, Dice, Outcome, Record};
use crate::rules::{Move, Stat, Stats};
use crate::save::Marks;
use crate::scenario::{Creature, Scenario};

#[derive(Clone)]
pub(crate) struct ExpeditionRun {
    pub expedition: Arc<Expedition>,
    pub code: ShareCode,
    pub kit: usize,
    pub map: Vec<Fork>,
    /// The stop chosen at each fork so far.
    path: Vec<usize>,
    holdings: Holdings,
    /// The hero's stats in a fight that is under way or was lost.
    fighting_stats: Option<Stats>,
    /// Of a fight that is decided, and not yet left.
    fight_outcome: Option<Outcome>,
    phase: RunPhase,
    /// The hero's life as it came to each stop so far.
    arrival_lives: Vec<i32>,
    /// The indices of the rewards that have been on offer, once for each time.
    pub(super) offered: Vec<usize>,
    fights: Vec<FoughtFight>,
    pub(super) marks: Marks,
    pub(super) is_edited: bool,
    pub(super) steps: Vec<RunStep>,
}

#[derive(Clone)]
pub(crate) enum RunPhase {
    /// Choose one of [`ExpeditionRun::open_stops`].
    Fork,
    /// With the commands so far. It lasts past the last blow, until [`ExpeditionRun::leave_fight`].
    Fight(Arc<Scenario>, Record),
    /// Take one of these, or none.
    Offers(Venue, Vec<Offer>),
    Over(Outcome),
}

/// A fight that is over.
#[derive(Clone)]
pub(crate) struct FoughtFight {
    pub foe: Creature,
    pub record: Record,
    pub life_before: i32,
    /// `None` if it ended the run.
    pub life_after: Option<i32>,
    pub(super) scenario: Arc<Scenario>,
    pub(super) dice: Dice,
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
    /// The code must have passed [`Expedition::check_code`].
    pub fn new(expedition: Arc<Expedition>, code: ShareCode, kit: usize) -> Self {
        let mut hero = expedition.kits[kit].hero.clone();
        for twist in expedition.twists_at(code.rank) {
            // A hero who can't spare that much keeps what it has.
            _ = change_max_life(&mut hero, twist.max_life);
        }
        Self {
            map: map::lay_out(&expedition, code),
            holdings: Holdings {
                hero,
                coins: expedition.purse.start,
                taken: Vec::new(),
            },
            expedition,
            code,
            kit,
            path: Vec::new(),
            fighting_stats: None,
            fight_outcome: None,
            phase: RunPhase::Fork,
            arrival_lives: Vec::new(),
            offered: Vec::new(),
            fights: Vec::new(),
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
        &self.holdings.hero
    }

    pub fn holdings(&self) -> &Holdings {
        &self.holdings
    }

    pub fn twists(&self) -> &[Twist] {
        self.expedition.twists_at(self.code.rank)
    }

    /// The hero's stats as they stand, even within a fight.
    pub fn stats(&self) -> Stats {
        self.fighting_stats.unwrap_or(self.hero().stats)
    }

    pub fn fight_outcome(&self) -> Option<Outcome> {
        self.fight_outcome
    }

    pub fn path(&self) -> &[usize] {
        &self.path
    }

    /// The hero's life as it set out, and then after each stop.
    pub fn lives(&self) -> Vec<i32> {
        let mut lives = self.arrival_lives.clone();
        lives.push(self.stats().life.max(0));
        lives
    }

    pub fn fights(&self) -> &[FoughtFight] {
        &self.fights
    }

    pub fn fights_won(&self) -> usize {
        self.fights
            .iter()
            .filter(|fight| fight.life_after.is_some())
            .count()
    }

    /// The turns of the fights that are over.
    pub fn turns(&self) -> u64 {
        self.fights.iter().map(|fight| fight.record.turns()).sum()
    }

    /// The turns of those in which each move was played.
    pub fn turns_by_move(&self) -> BTreeMap<Move, u64> {
        let mut turns = BTreeMap::new();
        for (command, times) in self.fights.iter().flat_map(|fight| fight.record.runs()) {
            if let Command::Play(played) = command {
                *turns.entry(*played).or_default() += u64::from(*times);
            }
        }
        turns
    }

    /// Whether a rewind, a hint, autoplay or an edit has helped.
    pub fn is_aided(&self) -> bool {
        self.marks != Marks::default() || self.is_edited
    }

    /// The next fork, if any is left.
    pub fn fork(&self) -> Option<&Fork> {
        self.map.get(self.path.len())
    }

    /// The places in that fork that the hero can go to.
    pub fn open_stops(&self) -> Range<usize> {
        match self.stop() {
            Some(stop) => stop.next.clone(),
            None => 0..self.map[0].stops.len(),
        }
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

    /// The percentage of its greatest life that a rest gives the hero.
    pub(super) fn rest_percent(&self) -> i32 {
        let added: i32 = self.twists().iter().map(|twist| twist.rest).sum();
        (self.expedition.rest + added).max(0)
    }

    /// The life that a rest would give now.
    pub fn rest_gain(&self) -> i32 {
        let max_life = self.hero().profile.max_life;
        percent_of(max_life, self.rest_percent()).min(max_life - self.hero().stats.life)
    }

    /// What winning at a stop of this kind leaves.
    pub fn coins_at(&self, kind: StopKind) -> i32 {
        let purse = self.expedition.purse;
        match kind {
            StopKind::Foe => purse.foe,
            StopKind::Elite => purse.elite,
            StopKind::Boss => purse.boss,
            StopKind::Rest | StopKind::Shop | StopKind::Event => 0,
        }
    }

    /// Each fork has dice of its own, whichever stop is chosen.
    pub fn dice(&self) -> Dice {
        Dice::Seeded {
            seed: self.code.seed,
            run: self.path.len() as u64,
        }
    }

    /// Goes to one of the fork's stops, by its place.
    pub fn go(&mut self, choice: usize) -> Result<(), String> {
        if !matches!(self.phase, RunPhase::Fork) || !self.open_stops().contains(&choice) {
            return Err("there is no such stop to go to".into());
        }
        let stop = self.map[self.path.len()].stops[choice].clone();
        let region_name = self.region().name.clone();
        self.arrival_lives.push(self.hero().stats.life);
        self.path.push(choice);
        self.steps.push(RunStep::Go(choice));

        if let Some(foe) = &stop.foe {
            let scenario = self.expedition.fight(self.hero(), foe, &region_name);
            self.phase = RunPhase::Fight(scenario.into(), Record::default());
        } else if let Some(event) = stop.event {
            let offers = self.dealer().event(&self.expedition.events[event]);
            self.make_offers(Venue::Event(event), offers);
        } else if stop.kind == StopKind::Shop {
            self.make_offers(Venue::Shop, self.dealer().stock());
        } else if self.expedition.rest_upgrades > 0 {
            self.make_offers(Venue::Rest, self.dealer().rest(self.rest_gain()));
        } else {
            self.holdings.hero.stats.life += self.rest_gain();
        }
        Ok(())
    }

    fn dealer(&self) -> OfferDealer<'_> {
        OfferDealer::new(&self.expedition, self.code, self.path.len(), &self.holdings)
    }

    fn make_offers(&mut self, venue: Venue, offers: Vec<Offer>) {
        self.offered
            .extend(offers.iter().filter_map(|offer| offer.reward));
        self.phase = if offers.is_empty() {
            RunPhase::Fork
        } else {
            RunPhase::Offers(venue, offers)
        };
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
        self.fight_outcome = world.ledger().outcome;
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
        let record = world.ledger().record.clone();
        let stop = self.stop().expect("a fight is at a stop").clone();
        // An edit may have taken life or bombs past their limits.
        let life = status
            .hero_stats
            .life
            .clamp(1, self.hero().profile.max_life);
        let bombs = status
            .hero_stats
            .bombs
            .clamp(0, *Stat::Bombs.limits().end());
        let is_won = status.outcome == Some(Outcome::Won);

        self.steps.push(RunStep::Fight(record.clone()));
        self.fights.push(FoughtFight {
            foe: stop.foe.expect("a fight is at a stop with a foe"),
            record,
            life_before: self.hero().stats.life,
            life_after: is_won.then_some(life),
            scenario: world.cast().scenario.clone(),
            dice: self.dice(),
        });
        if !is_won {
            self.phase = RunPhase::Over(Outcome::Lost);
            return Ok(());
        }

        self.fighting_stats = None;
        self.fight_outcome = None;
        self.holdings.hero.stats.life = life;
        self.holdings.hero.stats.bombs = bombs;
        if self.fork().is_none() {
            self.phase = RunPhase::Over(Outcome::Won);
            return Ok(());
        }
        self.holdings.coins = self.holdings.coins.saturating_add(self.coins_at(stop.kind));
        let rarity = match stop.kind {
            StopKind::Foe => Rarity::Common,
            _ => Rarity::Rare,
        };
        self.make_offers(Venue::Loot, self.dealer().loot(rarity));
        Ok(())
    }

    /// Takes one of the offers, by its place. See [`Holdings::ways_to_take`] for `dropped`.
    pub fn take(&mut self, place: usize, dropped: Option<Move>) -> Result<(), String> {
        let RunPhase::Offers(venue, offers) = &mut self.phase else {
            return Err("nothing is on offer".into());
        };
        let offer = offers.get_mut(place).ok_or("there is no such offer")?;
        let after = self.holdings.after(&self.expedition, offer, dropped);

        self.holdings = after.ok_or("the hero can't take that offer in that way")?;
        offer.is_sold = true;
        if *venue != Venue::Shop {
            self.phase = RunPhase::Fork;
        }
        self.steps.push(RunStep::Take(place, dropped));
        Ok(())
    }

    /// Takes none of the offers, or no more.
    pub fn pass(&mut self) -> Result<(), String> {
        let RunPhase::Offers(..) = self.phase else {
            return Err("nothing is on offer".into());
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
