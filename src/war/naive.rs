//! A war written to be plainly right, with no thought of speed. Tests hold the real one to it.

use std::collections::{HashMap, VecDeque};

use super::field::{BLOCK, Direction, SIGHT};
use super::plan::Plan;
use super::routes::patch_edges;
use crate::plain_turn::{Head, PlainTurn};
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::{Side, TraitValue, Vitals};
use crate::scenario::terrain::Terrain;
use crate::scenario::{Armies, Creature, FoeGroup};
use crate::strategy::Situation;

/// The column and row of a cell, or of a patch.
pub(super) type Coordinates = (i32, i32);

/// A hero, or the head of an array.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct NaiveCreature {
    pub id: u32,
    pub side: Side,
    pub regiment: usize,
    pub cell: Coordinates,
    pub vitals: Vitals<i32>,
    pub traits: Vec<TraitValue>,
    /// 0 for a hero.
    pub array_place: u32,
    pub pattern_place: usize,
    pub name: String,
    pub cargo_count: usize,
}

pub(super) struct NaiveWar {
    plan: Plan,
    armies: Armies,
    pub creatures: Vec<NaiveCreature>,
    pub tick: u64,
    pub turns: u64,
}

impl NaiveWar {
    pub fn new(plan: &Plan, creatures: Vec<NaiveCreature>) -> Self {
        Self {
            plan: plan.with_regiment_strategies().unwrap(),
            armies: plan.armies().unwrap(),
            creatures,
            tick: 0,
            turns: 0,
        }
    }

    pub fn tick(&mut self) {
        self.advance(Side::Hero);
        self.advance(Side::Array);

        let mut attacks = Vec::new();
        for (hero, creature) in self.creatures.iter().enumerate() {
            if creature.side == Side::Hero
                && let Some((facing, head)) = self.first_array_beside(creature.cell)
            {
                attacks.push((facing as usize, hero, head));
            }
        }
        attacks.sort_unstable();
        for (_, hero, head) in attacks {
            self.play_turn(hero, head);
        }

        self.creatures.retain(|creature| creature.vitals.life > 0);
        self.tick += 1;
    }

    pub fn is_over(&self) -> bool {
        let reached = distances(self.cells_of(Side::Array), |cell| self.is_open(cell));
        let mut heroes = self.cells_of(Side::Hero);
        !heroes.any(|cell| reached.contains_key(&cell))
    }

    fn is_open(&self, cell: Coordinates) -> bool {
        let (x, y) = cell;
        let terrain = &self.armies.terrain;
        let [width, height] = terrain.size();
        (0..width as i32).contains(&x)
            && (0..height as i32).contains(&y)
            && terrain.tiles[terrain.index_at([x as u32, y as u32])].is_open()
    }

    fn cells_of(&self, side: Side) -> impl Iterator<Item = Coordinates> {
        self.creatures
            .iter()
            .filter(move |creature| creature.side == side)
            .map(|creature| creature.cell)
    }

    fn occupant(&self, cell: Coordinates) -> Option<usize> {
        let mut creatures = self.creatures.iter();
        creatures.position(|creature| creature.cell == cell)
    }

    fn first_array_beside(&self, cell: Coordinates) -> Option<(Direction, usize)> {
        for direction in Direction::ALL {
            if let Some(other) = self.occupant(step(cell, direction))
                && self.creatures[other].side == Side::Array
            {
                return Some((direction, other));
            }
        }
        None
    }

    /// For each creature, the directions in which it wants to step when it is this side's go.
    fn wanted_directions(&self, side: Side) -> Vec<Vec<Direction>> {
        let patches = NaivePatches::new(&self.armies.terrain);
        let is_patch_open = |patch| patches.corner(patch).is_some_and(|cell| self.is_open(cell));
        let enemies = || self.cells_of(side.other());
        let by_cell = distances(enemies(), |cell| self.is_open(cell));
        let by_patch = distances(enemies().map(|cell| patches.of(cell)), is_patch_open);

        let wanted = |creature: &NaiveCreature| match by_cell.get(&creature.cell) {
            _ if creature.side != side => Vec::new(),
            None | Some(1) => Vec::new(),
            Some(..=SIGHT) => downhill(&by_cell, creature.cell),
            Some(_) => downhill(&by_patch, patches.of(creature.cell)),
        };
        self.creatures.iter().map(wanted).collect()
    }

    fn advance(&mut self, side: Side) {
        use Direction::{East, North, South, West};

        let mut wanted = self.wanted_directions(side);
        let directions = if self.tick.is_multiple_of(2) {
            [East, West, South, North]
        } else {
            [South, North, East, West]
        };

        for direction in directions {
            let can_step = |&index: &usize| {
                let to = step(self.creatures[index].cell, direction);
                let is_wanted = wanted[index].contains(&direction);
                is_wanted && self.is_open(to) && self.occupant(to).is_none()
            };
            let movers: Vec<usize> = (0..self.creatures.len()).filter(can_step).collect();
            for index in movers {
                self.creatures[index].cell = step(self.creatures[index].cell, direction);
                wanted[index].clear();
            }
        }
    }

    fn play_turn(&mut self, hero: usize, head: usize) {
        let scenario = &self.plan.scenario;
        let rulebook = scenario.rulebook();
        let [hero, foe] = self.creatures.get_disjoint_mut([hero, head]).unwrap();
        let [hero_regiments, array_regiments] = &self.armies.regiments;
        let hero_at_start = &hero_regiments[hero.regiment].groups[0].creature;
        let hero_moves = &hero_at_start.profile.moves;

        let mut array: Vec<&Creature> = Vec::new();
        let mut foe_groups: Vec<FoeGroup> = Vec::new();
        for group in &array_regiments[foe.regiment].groups {
            for _ in 0..group.count {
                array.push(&group.creature);
                foe_groups.push(scenario.foe_group(&group.creature, 1));
            }
        }
        let foe_group_at = |place: u32| foe_groups.get(place as usize - 1);
        let Some(foe_group) = foe_group_at(foe.array_place) else {
            // An earlier attacker has emptied the array.
            return;
        };

        let choice = self.plan.strategies()[hero.regiment].choose(&Situation {
            rulebook,
            hero_moves,
            hero: &hero.vitals,
            foe: &foe.vitals,
            start_lives: [hero_at_start.stats.life, foe_group.foe.start_life],
            foe_index: foe.array_place as i32,
            distance: 1,
            kind: foe_group.kind,
            intent: foe_group.foe.profile.intent(foe.pattern_place),
        });
        let mut stream = Stream::for_war(self.plan.seed, self.tick, hero.id as i32);
        let dice = TurnDice::draw(&mut stream, rulebook.rule_set.dice);

        let mut traits = hero.traits.clone().into();
        let mut head = Head {
            vitals: foe.vitals,
            place: foe.array_place,
            pattern_place: foe.pattern_place,
        };
        let turn = PlainTurn {
            rulebook,
            hero_moves,
            foe_group_at,
            hero: &mut hero.vitals,
            traits: &mut traits,
            head: &mut head,
        };
        turn.play(choice, dice);
        self.turns += 1;

        hero.traits = traits.into_owned();
        foe.vitals = head.vitals;
        foe.array_place = head.place;
        foe.pattern_place = head.pattern_place;
        // A foe's uses are never spent, and have no component.
        foe.vitals.counters.uses = Default::default();
        if let Some(creature) = array.get(head.place as usize - 1) {
            foe.name = creature.name.to_string();
            foe.cargo_count = creature.cargo.len();
            foe.traits = creature.profile.traits.clone();
        }
    }
}

/// The patches that guide those who see no enemy. On bare ground they are whole blocks.
struct NaivePatches {
    lefts: Vec<usize>,
    tops: Vec<usize>,
}

impl NaivePatches {
    fn new(terrain: &Terrain) -> Self {
        let edges = |axis: usize| {
            if terrain.is_bare() {
                let length = terrain.size()[axis] as usize;
                (0..length + BLOCK).step_by(BLOCK).collect()
            } else {
                patch_edges(&terrain.edges[axis])
            }
        };
        Self {
            lefts: edges(0),
            tops: edges(1),
        }
    }

    fn of(&self, cell: Coordinates) -> Coordinates {
        let index = |edges: &[usize], cell: i32| {
            edges.iter().filter(|&&edge| edge as i32 <= cell).count() as i32 - 1
        };
        (index(&self.lefts, cell.0), index(&self.tops, cell.1))
    }

    /// Its north-west cell.
    fn corner(&self, patch: Coordinates) -> Option<Coordinates> {
        let left = *self.lefts.get(patch.0 as usize)?;
        let top = *self.tops.get(patch.1 as usize)?;
        Some((left as i32, top as i32))
    }
}

fn step(from: Coordinates, direction: Direction) -> Coordinates {
    let (x, y) = from;
    match direction {
        Direction::East => (x + 1, y),
        Direction::West => (x - 1, y),
        Direction::South => (x, y + 1),
        Direction::North => (x, y - 1),
    }
}

/// The steps from each place that can be reached to the nearest goal.
fn distances(
    goals: impl Iterator<Item = Coordinates>,
    is_open: impl Fn(Coordinates) -> bool,
) -> HashMap<Coordinates, usize> {
    let mut found: HashMap<Coordinates, usize> = goals.map(|goal| (goal, 0)).collect();
    let mut queue: VecDeque<Coordinates> = found.keys().copied().collect();
    while let Some(place) = queue.pop_front() {
        for direction in Direction::ALL {
            let next = step(place, direction);
            if is_open(next) && !found.contains_key(&next) {
                found.insert(next, found[&place] + 1);
                queue.push_back(next);
            }
        }
    }
    found
}

/// The directions that lead closer to a goal.
fn downhill(distances: &HashMap<Coordinates, usize>, from: Coordinates) -> Vec<Direction> {
    let Some(here) = distances.get(&from) else {
        return Vec::new();
    };
    let is_closer = |&direction: &Direction| {
        let there = distances.get(&step(from, direction));
        there.is_some_and(|there| there < here)
    };
    Direction::ALL.into_iter().filter(is_closer).collect()
}
