//! Who is where in the naive war, and what each can reach.

use std::collections::BTreeMap;

use bevy::math::IVec2;

use crate::rules::{Move, Rulebook, Side, TraitValue, TriggerList, Vital, Vitals};
use crate::scenario::terrain::Tile;
use crate::scenario::{Armies, Creature, Direction, Melee, Regiment};
use crate::war::plan::Plan;
use crate::war::regiments::RegimentState;
use crate::war::war_tables::{moves_by_use_place, starting_uses};

/// A hero, or the head of an array.
#[derive(Clone, Debug, PartialEq)]
pub struct NaiveCreature {
    pub id: u32,
    pub side: Side,
    pub regiment: usize,
    pub cell: IVec2,
    pub vitals: Vitals<i32>,
    pub traits: Vec<TraitValue>,
    pub triggers: TriggerList,
    /// 1 for a hero.
    pub array_place: u32,
    pub pattern_place: usize,
    pub name: String,
    pub cargo_count: usize,
}

pub struct NaiveWar {
    pub(super) plan: Plan,
    pub(super) armies: Armies,
    pub creatures: Vec<NaiveCreature>,
    pub regiments: Vec<RegimentState>,
    pub tick: u64,
    pub turns: u64,
    /// By the victim's side: the hits, the life that they and poison took, and the kills.
    pub harm: [[u64; 3]; 2],
    /// Of those who have died in this tick: by id, the highest `flank` of the blows that hit them.
    pub(super) fatal_flanks: BTreeMap<u32, i32>,
}

impl NaiveWar {
    /// From the real war, before its first tick.
    pub fn new(plan: &Plan, creatures: Vec<NaiveCreature>, regiments: Vec<RegimentState>) -> Self {
        Self {
            plan: plan.with_regiment_strategies().unwrap(),
            armies: plan.armies().unwrap(),
            creatures,
            regiments,
            tick: 0,
            turns: 0,
            harm: [[0; 3]; 2],
            fatal_flanks: BTreeMap::new(),
        }
    }

    pub(super) fn rulebook(&self) -> &Rulebook {
        self.plan.scenario.rulebook()
    }

    pub(super) fn plan_of(&self, regiment: usize) -> &Regiment {
        self.armies.all().nth(regiment).unwrap().1
    }

    pub(super) fn array_of(&self, regiment: usize) -> Vec<&Creature> {
        let groups = self.plan_of(regiment).groups.iter();
        groups
            .flat_map(|group| vec![&group.creature; group.count as usize])
            .collect()
    }

    /// What it was spawned from.
    pub(super) fn origin(&self, creature: &NaiveCreature) -> &Creature {
        self.array_of(creature.regiment)[creature.array_place as usize - 1]
    }

    /// The creature as it is at its place in its array, before anything has happened to it.
    pub(super) fn fresh(&self, creature: &NaiveCreature) -> NaiveCreature {
        let origin = self.origin(creature);
        let mut vitals = origin.profile.vitals(&origin.stats, self.rulebook());
        vitals.counters.uses = starting_uses(self.rulebook(), &origin.profile, creature.side);
        if creature.side == Side::Array && self.armies.melee == Melee::Turns {
            vitals.counters.uses = Default::default();
        }
        NaiveCreature {
            vitals,
            traits: origin.profile.traits.clone(),
            triggers: origin.profile.triggers,
            pattern_place: 0,
            name: origin.name.to_string(),
            cargo_count: origin.cargo.len(),
            ..creature.clone()
        }
    }

    pub(super) fn is_routed(&self, creature: &NaiveCreature) -> bool {
        self.regiments[creature.regiment].census.is_routed()
    }

    pub(super) fn is_on_field(&self, cell: IVec2) -> bool {
        let [width, height] = self.armies.terrain.size();
        (0..width as i32).contains(&cell.x) && (0..height as i32).contains(&cell.y)
    }

    fn tile_index(&self, cell: IVec2) -> usize {
        self.armies.terrain.index_at(cell.as_uvec2().to_array())
    }

    pub(super) fn tile_at(&self, cell: IVec2) -> Tile {
        self.armies.terrain.tiles[self.tile_index(cell)]
    }

    pub(super) fn bonuses_at(&self, cell: IVec2) -> &[(usize, i32)] {
        let kind = self.armies.terrain.kind_of(self.tile_at(cell));
        kind.map_or(&[], |kind| &kind.traits)
    }

    /// Whether no wall touches the line between the centres of two cells' tiles.
    fn can_see(&self, from: IVec2, to: IVec2) -> bool {
        let terrain = &self.armies.terrain;
        let columns = terrain.counts()[0];
        let tile = |index: usize| IVec2::new((index % columns) as i32, (index / columns) as i32);
        let start = tile(self.tile_index(from));
        let end = tile(self.tile_index(to));
        let line = end - start;
        let touches = |wall: IVec2| {
            let is_between = wall == wall.clamp(start.min(end), start.max(end));
            is_between && 2 * line.perp_dot(wall - start).abs() <= line.abs().element_sum()
        };
        let mut tiles = terrain.tiles.iter().enumerate();
        !tiles.any(|(index, &kind)| kind == Tile::Wall && touches(tile(index)))
    }

    /// Rounded up, if the one can see the other.
    pub(super) fn distance(&self, from: &NaiveCreature, to: &NaiveCreature) -> Option<u32> {
        self.can_see(from.cell, to.cell)
            .then(|| rounded_up(to.cell - from.cell))
    }

    pub(super) fn can_play(&self, creature: &NaiveCreature, played: Move) -> bool {
        let by_use_place = moves_by_use_place(
            self.rulebook(),
            &self.origin(creature).profile,
            creature.side,
        );
        let cost = Vital::spent_by(self.rulebook(), played, &by_use_place);
        let cooling = self
            .rulebook()
            .cooling_for(played, &by_use_place, &creature.vitals);
        cost.is_none_or(|cost| creature.vitals.get(cost) > 0) && cooling == 0
    }

    /// The distance to the nearest of some enemies, if that one engages it.
    pub(super) fn engaged_at<'a>(
        &self,
        creature: &NaiveCreature,
        others: impl Iterator<Item = &'a NaiveCreature>,
    ) -> Option<u32> {
        let moves = self.origin(creature).profile.all_moves();
        let attacks = moves
            .filter(|&played| self.rulebook().is_attack(played) && self.can_play(creature, played));
        let reach = match self.armies.melee {
            Melee::Together => attacks
                .map(|played| self.rulebook().rule(played).range)
                .max()?,
            Melee::Turns => 1,
        };
        let enemies = others.filter(|other| {
            other.side != creature.side && rounded_up(other.cell - creature.cell) <= reach
        });
        let nearest = enemies
            .filter_map(|enemy| self.distance(creature, enemy))
            .min();
        nearest.filter(|_| !self.is_routed(creature))
    }

    /// The `flank` of a blow, and the side from which it comes.
    pub(super) fn flank(&self, from: IVec2, victim: &NaiveCreature) -> (i32, Direction) {
        let offset = from - victim.cell;
        let mut sides = Vec::new();
        if offset.x.abs() >= offset.y.abs() {
            sides.push(if offset.x > 0 {
                Direction::East
            } else {
                Direction::West
            });
        }
        if offset.y.abs() >= offset.x.abs() {
            sides.push(if offset.y > 0 {
                Direction::South
            } else {
                Direction::North
            });
        }
        let facing = self.regiments[victim.regiment].facing;
        let flank_of = |side| match side {
            _ if side == facing => 0,
            _ if side == facing.opposite() => 2,
            _ => 1,
        };
        let side = sides
            .into_iter()
            .min_by_key(|&side| flank_of(side))
            .unwrap();
        (flank_of(side), side)
    }
}

pub(super) fn rounded_up(offset: IVec2) -> u32 {
    (0..)
        .find(|distance| distance * distance >= offset.length_squared() as u32)
        .unwrap()
}
