//! What lies ahead, laid out whole from the seed.

use super::definition::{Expedition, MapRegion};
use super::seed::{DrawPurpose, Draws};
use crate::scenario::Creature;

/// A fork has a rest once in this many times, and lacks an elite once in this many.
const REST_ODDS: usize = 4;
const NO_ELITE_ODDS: usize = 3;

/// The stops among which the hero chooses one. A boss stands alone.
#[derive(Clone)]
pub(crate) struct Fork {
    pub region: usize,
    pub stops: Vec<MapStop>,
}

#[derive(Clone)]
pub(crate) struct MapStop {
    pub kind: StopKind,
    /// `None` for a rest.
    pub foe: Option<Creature>,
}

impl MapStop {
    const REST: Self = Self {
        kind: StopKind::Rest,
        foe: None,
    };

    fn fight(kind: StopKind, foe: &Creature) -> Self {
        Self {
            kind,
            foe: Some(foe.clone()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopKind {
    Foe,
    /// A harder foe, with better loot.
    Elite,
    Rest,
    Boss,
}

/// A stored run holds only its seed, so the order of the draws here must never change.
pub(super) fn lay_out(expedition: &Expedition, seed: u64) -> Vec<Fork> {
    let mut map = Vec::new();
    for (index, region) in expedition.regions.iter().enumerate() {
        let mut dealer = StopDealer::new(region, Draws::new(seed, DrawPurpose::Map, index));
        for fork in 1..=region.forks {
            let stops = if map.is_empty() {
                dealer.deal(false, false)
            } else {
                let has_rest = fork == region.forks || dealer.draws.below(REST_ODDS) == 0;
                let has_elite = !region.elites.is_empty() && dealer.draws.below(NO_ELITE_ODDS) > 0;
                dealer.deal(has_rest, has_elite)
            };
            map.push(Fork {
                region: index,
                stops,
            });
        }
        for boss in &region.bosses {
            map.push(Fork {
                region: index,
                stops: vec![MapStop::fight(StopKind::Boss, boss)],
            });
        }
    }
    map
}

/// Deals the stops of one region's forks.
struct StopDealer<'a> {
    draws: Draws,
    foes: FoeDeck<'a>,
    elites: FoeDeck<'a>,
}

impl<'a> StopDealer<'a> {
    fn new(region: &'a MapRegion, draws: Draws) -> Self {
        Self {
            draws,
            foes: FoeDeck::new(&region.foes),
            elites: FoeDeck::new(&region.elites),
        }
    }

    /// A foe, and beside it an elite, a rest or both, or else a second foe.
    fn deal(&mut self, has_rest: bool, has_elite: bool) -> Vec<MapStop> {
        let first = self.foes.deal(&mut self.draws);
        let second = if has_elite {
            Some((StopKind::Elite, self.elites.deal(&mut self.draws)))
        } else if has_rest {
            None
        } else {
            Some((StopKind::Foe, self.foes.deal(&mut self.draws)))
        };

        let mut stops = vec![MapStop::fight(StopKind::Foe, first)];
        if let Some((kind, second)) = second
            && second.template != first.template
        {
            stops.push(MapStop::fight(kind, second));
        }
        if has_rest {
            stops.push(MapStop::REST);
        }
        stops
    }
}

/// Deals every creature once before any again.
struct FoeDeck<'a> {
    all: &'a [Creature],
    undealt: Vec<&'a Creature>,
}

impl<'a> FoeDeck<'a> {
    fn new(all: &'a [Creature]) -> Self {
        Self {
            all,
            undealt: Vec::new(),
        }
    }

    fn deal(&mut self, draws: &mut Draws) -> &'a Creature {
        if self.undealt.is_empty() {
            self.undealt.extend(self.all);
        }
        let dealt = draws.take(&mut self.undealt);
        dealt.expect("a region with forks has foes, and elites are dealt only if it has any")
    }
}
