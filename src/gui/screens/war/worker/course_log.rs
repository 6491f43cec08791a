//! What has happened on one course of a war, as far as it has been played. A seek leaves it whole.

use crate::gui::look::chart::ThinnedSeries;
use crate::war::chronicle::{Chronicle, Milestone, each_past_standing};
use crate::war::{RegimentCensus, War};

#[derive(Clone, Default)]
pub struct CourseLog {
    /// In the order of their ticks.
    events: Vec<RegimentEvent>,
    standing: ThinnedSeries<StandingSample>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RegimentEvent {
    pub tick: u64,
    pub regiment: usize,
    pub kind: Milestone,
}

/// How many of each regiment stood at a tick.
#[derive(Clone)]
pub struct StandingSample {
    pub tick: u64,
    pub by_regiment: Vec<u64>,
}

impl CourseLog {
    /// With the past of a war that was saved.
    pub(super) fn new(war: &War, chronicle: &Chronicle) -> Self {
        let mut log = Self::default();
        each_past_standing(war, |tick, standing| {
            let by_regiment = standing.to_vec();
            log.standing.push(StandingSample { tick, by_regiment });
        });
        log.note_since(0, war, chronicle);
        log
    }

    pub fn events(&self) -> &[RegimentEvent] {
        &self.events
    }

    pub fn events_at(&self, tick: u64) -> &[RegimentEvent] {
        let start = self.events.partition_point(|event| event.tick < tick);
        let end = self.events.partition_point(|event| event.tick <= tick);
        &self.events[start..end]
    }

    pub fn standing(&self) -> &[StandingSample] {
        self.standing.samples()
    }

    pub fn last_tick(&self) -> u64 {
        self.standing().last().map_or(0, |sample| sample.tick)
    }

    pub(super) fn note_tick(&mut self, war: &War, chronicle: &Chronicle) {
        self.note_since(war.census().tick, war, chronicle);
    }

    /// The course now ends at the war's present tick.
    pub(super) fn note_edit(&mut self, war: &War, chronicle: &Chronicle) {
        let tick = war.census().tick;
        self.events.retain(|event| event.tick <= tick);
        self.standing.cut_back_to(|sample| sample.tick < tick);
        self.note_tick(war, chronicle);
    }

    fn note_since(&mut self, first_tick: u64, war: &War, chronicle: &Chronicle) {
        for (regiment, milestones) in chronicle.milestones.iter().enumerate() {
            for (kind, tick) in milestones.reached() {
                if tick >= first_tick {
                    self.add(RegimentEvent {
                        tick,
                        regiment,
                        kind,
                    });
                }
            }
        }

        let tick = war.census().tick;
        if self.standing().is_empty() || tick > self.last_tick() {
            let by_regiment = war.regiments().map(RegimentCensus::standing).collect();
            self.standing.push(StandingSample { tick, by_regiment });
        }
    }

    /// Unless it is known from the first time that its tick was played.
    fn add(&mut self, event: RegimentEvent) {
        let is_same =
            |known: &RegimentEvent| known.regiment == event.regiment && known.kind == event.kind;
        if !self.events.iter().any(is_same) {
            let place = self.events.partition_point(|known| *known < event);
            self.events.insert(place, event);
        }
    }
}
