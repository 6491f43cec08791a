//! What lies ahead, laid out whole from the seed.
//!
//! A stored run holds only its seed, so the order of the draws here must never change.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use super::definition::{Expedition, MapRegion, RegionShape, StopKind, Twist, percent_of};
use super::draws::{Deck, DrawPurpose, Draws};
use super::seed::ShareCode;
use crate::rules::Stat;
use crate::scenario::Creature;

/// A fork without a layout has a rest once in this many times, and lacks an elite once in this many.
const REST_ODDS: usize = 4;
const NO_ELITE_ODDS: usize = 3;

/// The stops among which the hero chooses one, of those that its last stop leads to.
#[derive(Clone)]
pub(crate) struct Fork {
    pub region: usize,
    pub stops: Vec<MapStop>,
}

#[derive(Clone)]
pub(crate) struct MapStop {
    pub kind: StopKind,
    pub foe: Option<Creature>,
    /// By its index.
    pub event: Option<usize>,
    /// The places in the next fork that it leads to.
    pub next: Range<usize>,
}

pub(super) fn lay_out(expedition: &Expedition, code: ShareCode) -> Vec<Fork> {
    let mut map: Vec<Fork> = Vec::new();
    for (index, region) in expedition.regions.iter().enumerate() {
        let mut dealer = StopDealer::new(region, Draws::new(code.seed, DrawPurpose::Map, index));
        let forks = match &region.shape {
            RegionShape::Forks(count) => dealer.deal_forks(*count, map.is_empty()),
            RegionShape::Layout(forks) => forks
                .iter()
                .map(|kinds| dealer.deal_shuffled(kinds))
                .collect(),
        };

        let mut path_draws = Draws::new(code.seed, DrawPurpose::Paths, index);
        let has_paths = matches!(region.shape, RegionShape::Layout(_));
        for stops in forks {
            match map.last_mut() {
                Some(last) if has_paths && last.region == index => {
                    join_by_paths(&mut last.stops, stops.len(), &mut path_draws);
                }
                Some(last) => last
                    .stops
                    .iter_mut()
                    .for_each(|stop| stop.next = 0..stops.len()),
                None => {}
            }
            map.push(Fork {
                region: index,
                stops,
            });
        }
    }

    for twist in expedition.twists_at(code.rank) {
        for stop in map.iter_mut().flat_map(|fork| &mut fork.stops) {
            if let Some(foe) = &mut stop.foe
                && twist.foes.contains(&stop.kind)
            {
                toughen(foe, twist);
            }
        }
    }
    map
}

/// Gives as many paths as can be had without two crossing. Each stop leads to those abreast of it,
/// and between two rows the draw picks one of the two slanting paths.
fn join_by_paths(stops: &mut [MapStop], next_count: usize, draws: &mut Draws) {
    let count = stops.len();
    let mut reached = 0;
    for (place, stop) in stops.iter_mut().enumerate() {
        let first = reached;
        while reached + 1 < next_count {
            // Each stop's lower edge, as a share of its fork's height.
            let goes_on = match ((reached + 1) * count).cmp(&((place + 1) * next_count)) {
                Ordering::Less => true,
                Ordering::Equal => draws.below(2) == 0,
                Ordering::Greater => false,
            };
            if !goes_on {
                break;
            }
            reached += 1;
        }
        stop.next = first..reached + 1;
    }
}

fn toughen(foe: &mut Creature, twist: &Twist) {
    let added_life = percent_of(foe.stats.life, twist.life);
    let raised =
        |stat: Stat, value: i32, added: i32| value.saturating_add(added).min(*stat.limits().end());
    foe.stats.life = raised(Stat::Life, foe.stats.life, added_life);
    foe.stats.strength = raised(Stat::Strength, foe.stats.strength, twist.strength);

    let profile = Arc::make_mut(&mut foe.profile);
    profile.max_life = profile.max_life.max(foe.stats.life);
    profile.triggers.add(&twist.triggers);
}

/// Deals the stops of one region's forks.
struct StopDealer<'a> {
    region: &'a MapRegion,
    draws: Draws,
    foes: Deck<'a, Creature>,
    elites: Deck<'a, Creature>,
    bosses: Deck<'a, Creature>,
    events: Deck<'a, usize>,
}

impl<'a> StopDealer<'a> {
    fn new(region: &'a MapRegion, draws: Draws) -> Self {
        Self {
            region,
            draws,
            foes: Deck::new(&region.foes),
            elites: Deck::new(&region.elites),
            bosses: Deck::new(&region.bosses),
            events: Deck::new(&region.events),
        }
    }

    fn deal_stop(&mut self, kind: StopKind) -> MapStop {
        let draws = &mut self.draws;
        let mut stop = MapStop::bare(kind);
        match kind {
            StopKind::Foe => stop.foe = Some(self.foes.deal(draws).clone()),
            StopKind::Elite => stop.foe = Some(self.elites.deal(draws).clone()),
            StopKind::Boss => stop.foe = Some(self.bosses.deal(draws).clone()),
            StopKind::Event => stop.event = Some(*self.events.deal(draws)),
            StopKind::Rest | StopKind::Shop => {}
        }
        stop
    }

    /// A stop of each of these kinds, in any order.
    fn deal_shuffled(&mut self, kinds: &[StopKind]) -> Vec<MapStop> {
        let count_of = |wanted| kinds.iter().filter(|&&kind| kind == wanted).count();
        self.foes.prepare_for(count_of(StopKind::Foe));
        self.elites.prepare_for(count_of(StopKind::Elite));
        self.bosses.prepare_for(count_of(StopKind::Boss));
        self.events.prepare_for(count_of(StopKind::Event));

        let mut undealt = kinds.to_vec();
        let mut stops = Vec::new();
        while let Some(kind) = self.draws.take(&mut undealt) {
            stops.push(self.deal_stop(kind));
        }
        stops
    }

    /// For a region without a layout.
    fn deal_forks(&mut self, count: usize, starts_run: bool) -> Vec<Vec<MapStop>> {
        let mut forks = Vec::new();
        for fork in 1..=count {
            if starts_run && fork == 1 {
                forks.push(self.deal_fork(false, false));
                continue;
            }
            let has_rest = fork == count || self.draws.below(REST_ODDS) == 0;
            let has_elite = !self.region.elites.is_empty() && self.draws.below(NO_ELITE_ODDS) > 0;
            forks.push(self.deal_fork(has_rest, has_elite));
        }
        for boss in &self.region.bosses {
            let mut stop = MapStop::bare(StopKind::Boss);
            stop.foe = Some(boss.clone());
            forks.push(vec![stop]);
        }
        forks
    }

    /// A foe, and beside it an elite, a rest or both, or else a second foe.
    fn deal_fork(&mut self, has_rest: bool, has_elite: bool) -> Vec<MapStop> {
        let mut stops = vec![self.deal_stop(StopKind::Foe)];
        if has_elite || !has_rest {
            let kind = if has_elite {
                StopKind::Elite
            } else {
                StopKind::Foe
            };
            let second = self.deal_stop(kind);
            let template_of = |stop: &MapStop| stop.foe.as_ref().map(|foe| foe.template);
            if template_of(&second) != template_of(&stops[0]) {
                stops.push(second);
            }
        }
        if has_rest {
            stops.push(MapStop::bare(StopKind::Rest));
        }
        stops
    }
}

impl MapStop {
    fn bare(kind: StopKind) -> Self {
        Self {
            kind,
            foe: None,
            event: None,
            next: 0..0,
        }
    }
}
