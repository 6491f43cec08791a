//! The states from which a timeline plays forward to any tick of one course.

use std::sync::Arc;

use super::lives::Lives;
use super::moment::Keyframe;
use super::plan::Plan;
use super::world::War;
use crate::input::InputError;

/// In the order of their ticks.
#[derive(Clone, Default)]
pub(super) struct Keyframes(Vec<LaidKeyframe>);

#[derive(Clone)]
pub(super) struct LaidKeyframe {
    pub tick: u64,
    keyframe: Arc<Keyframe>,
    /// How many had left the field by then.
    departures: usize,
}

impl LaidKeyframe {
    /// `lives` are those of its course, up to this tick or any later one.
    pub fn restore(&self, plan: &Plan, lives: &Lives) -> Result<War, InputError> {
        let arrivals = &lives.arrivals[..self.keyframe.summary.ids_given as usize];
        let departures = &lives.departures[..self.departures];
        let lives = Lives::new(arrivals.to_vec(), departures.to_vec());
        self.keyframe.restore(plan, Some(lives))
    }
}

impl Keyframes {
    /// Adds one of the war as it is, unless its tick has one.
    pub fn lay(&mut self, war: &mut War) {
        let tick = war.census().tick;
        if let Err(place) = self.0.binary_search_by_key(&tick, |laid| laid.tick) {
            let laid = LaidKeyframe {
                tick,
                keyframe: Arc::new(Keyframe::of(war)),
                departures: war
                    .lives()
                    .expect("a timeline's war keeps lives")
                    .departures
                    .len(),
            };
            self.0.insert(place, laid);
        }
    }

    pub fn last_by(&self, tick: u64) -> Option<&LaidKeyframe> {
        self.up_to(tick).last()
    }

    pub fn shared_up_to(&self, tick: u64) -> Vec<Arc<Keyframe>> {
        let laid = self.up_to(tick).iter();
        laid.map(|laid| laid.keyframe.clone()).collect()
    }

    pub fn drop_after(&mut self, tick: u64) {
        self.0.truncate(self.up_to(tick).len());
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|laid| laid.keyframe.columns.len()).sum()
    }

    /// Drops those that leave the shortest gaps, until the rest fit. The first and the last stay.
    pub fn thin_to(&mut self, max_bytes: usize) {
        while self.bytes() > max_bytes {
            let gap_without = |&place: &usize| self.0[place + 1].tick - self.0[place - 1].tick;
            let Some(place) = (1..self.0.len() - 1).min_by_key(gap_without) else {
                return;
            };
            self.0.remove(place);
        }
    }

    fn up_to(&self, tick: u64) -> &[LaidKeyframe] {
        &self.0[..self.0.partition_point(|laid| laid.tick <= tick)]
    }
}
