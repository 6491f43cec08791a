//! What lies ahead, laid out whole from the seed.

use super::Expedition;
use super::seed::{Draws, Purpose};
use crate::scenario::Creature;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopKind {
    Foe,
    /// A harder foe, with better loot.
    Elite,
    Rest,
    Boss,
}

#[derive(Clone)]
pub(crate) struct Stop {
    pub kind: StopKind,
    /// `None` for a rest.
    pub foe: Option<Creature>,
}

/// The stops among which the hero chooses one. A boss stands alone.
#[derive(Clone)]
pub(crate) struct Fork {
    pub region: usize,
    pub stops: Vec<Stop>,
}

/// Deals every creature once before any again.
struct Deck<'a> {
    kind: StopKind,
    all: &'a [Creature],
    left: Vec<&'a Creature>,
}

impl<'a> Deck<'a> {
    fn new(kind: StopKind, all: &'a [Creature]) -> Self {
        Self {
            kind,
            all,
            left: Vec::new(),
        }
    }

    fn deal(&mut self, draws: &mut Draws) -> Option<Stop> {
        if self.left.is_empty() {
            self.left.extend(self.all);
        }
        Some(Stop {
            kind: self.kind,
            foe: Some(draws.take(&mut self.left)?.clone()),
        })
    }
}

pub(super) fn lay_out(expedition: &Expedition, seed: u64) -> Vec<Fork> {
    let mut map: Vec<Fork> = Vec::new();
    for (index, region) in expedition.regions.iter().enumerate() {
        let draws = &mut Draws::new(seed, Purpose::Map, index);
        let (mut foes, mut elites) = (
            Deck::new(StopKind::Foe, &region.foes),
            Deck::new(StopKind::Elite, &region.elites),
        );
        for fork in 0..region.forks {
            let is_start = map.is_empty();
            let has_rest = !is_start && (fork + 1 == region.forks || draws.below(4) == 0);
            let has_elite = !is_start && !region.elites.is_empty() && draws.below(3) > 0;
            let mut stops = Vec::from_iter(foes.deal(draws));
            let second = if has_elite {
                elites.deal(draws)
            } else {
                (!has_rest).then(|| foes.deal(draws)).flatten()
            };
            let is_new = |stop: &Stop| {
                stop.foe.as_ref().map(|foe| foe.template)
                    != stops[0].foe.as_ref().map(|foe| foe.template)
            };
            stops.extend(second.filter(is_new));
            stops.extend(has_rest.then_some(Stop {
                kind: StopKind::Rest,
                foe: None,
            }));
            map.push(Fork {
                region: index,
                stops,
            });
        }
        let boss = |boss: &Creature| Stop {
            kind: StopKind::Boss,
            foe: Some(boss.clone()),
        };
        map.extend(region.bosses.iter().map(|creature| Fork {
            region: index,
            stops: vec![boss(creature)],
        }));
    }
    map
}
