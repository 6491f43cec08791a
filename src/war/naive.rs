//! A war written to be plainly right, with no thought of speed, and the real one held to it.

use std::collections::{HashMap, VecDeque};
use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::field::{BLOCK, SIGHT};
use super::{ArrayPlace, Formation, Plan, Position, War, routes};
use crate::battle::{Cargo, Cast, Identity, PartsReadOnly};
use crate::plain_turn::{Head, PlainTurn};
use crate::rules::dice::{Stream, TurnDice};
use crate::rules::{Side, TraitValue, Vitals};
use crate::scenario::{Armies, Creature, FoeGroup, Scenario};
use crate::strategy::Situation;
use crate::warnings::Warnings;

type Cell = (i32, i32);
/// East, west, south and north.
const WAYS: [Cell; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

fn step((x, y): Cell, way: usize) -> Cell {
    (x + WAYS[way].0, y + WAYS[way].1)
}

/// The steps from each place that can be reached to the nearest goal.
fn distances(
    goals: impl Iterator<Item = Cell>,
    is_open: impl Fn(Cell) -> bool,
) -> HashMap<Cell, usize> {
    let mut found: HashMap<Cell, usize> = goals.map(|goal| (goal, 0)).collect();
    let mut queue: VecDeque<Cell> = found.keys().copied().collect();
    while let Some(cell) = queue.pop_front() {
        for next in (0..4).map(|way| step(cell, way)) {
            if is_open(next) && !found.contains_key(&next) {
                found.insert(next, found[&cell] + 1);
                queue.push_back(next);
            }
        }
    }
    found
}

fn downhill(distances: &HashMap<Cell, usize>, from: Cell) -> Vec<usize> {
    let is_closer = |&way: &usize| {
        distances
            .get(&step(from, way))
            .zip(distances.get(&from))
            .is_some_and(|(there, here)| there < here)
    };
    (0..4).filter(is_closer).collect()
}

#[derive(Clone, Debug, PartialEq)]
struct Soldier {
    id: u32,
    side: Side,
    regiment: usize,
    at: Cell,
    vitals: Vitals<i32>,
    traits: Vec<TraitValue>,
    /// In its array, and in its pattern.
    places: (u32, usize),
    name: String,
    cargo: usize,
}

/// Everyone in the real war, by id.
fn soldiers(war: &War) -> Vec<Soldier> {
    let (world, orders) = (war.world(), war.world().resource::<super::orders::Orders>());
    let cast = world.resource::<Cast>();
    let mut query = world
        .try_query::<(PartsReadOnly, &Position, &Cargo, Option<&ArrayPlace>)>()
        .unwrap();
    let mut all = Vec::new();
    for (parts, at, cargo, place) in query.iter(world) {
        let (who, Creature { profile, name, .. }) = (*parts.who, cast.role(parts.who.role));
        all.push(Soldier {
            id: who.id.0,
            side: who.side(),
            regiment: if place.is_some() {
                orders.foe(who.role).regiment
            } else {
                Identity::hero_regiment(who.role)
            },
            at: (at.x.into(), at.y.into()),
            vitals: parts.vitals(cast.rulebook()),
            traits: parts.traits(profile).collect(),
            places: (place.map_or(0, |place| place.0), parts.place(profile)),
            name: name.to_string(),
            cargo: cargo.0.len(),
        });
    }
    all.sort_by_key(|soldier| soldier.id);
    all
}

struct NaiveWar<'a> {
    plan: &'a Plan,
    armies: Armies,
    soldiers: Vec<Soldier>,
    tick: u64,
    turns: u64,
}

impl NaiveWar<'_> {
    fn is_open(&self, (x, y): Cell) -> bool {
        let (terrain, [width, height]) = (&self.armies.terrain, self.armies.terrain.size());
        (0..width as i32).contains(&x)
            && (0..height as i32).contains(&y)
            && terrain.tiles[terrain.index_at([x as u32, y as u32])].is_open()
    }

    fn cells_of(&self, side: Side) -> impl Iterator<Item = Cell> {
        self.soldiers
            .iter()
            .filter(move |soldier| soldier.side == side)
            .map(|soldier| soldier.at)
    }

    fn at(&self, cell: Cell) -> Option<usize> {
        self.soldiers.iter().position(|soldier| soldier.at == cell)
    }

    fn is_over(&self) -> bool {
        let reached = distances(self.cells_of(Side::Array), |cell| self.is_open(cell));
        !self
            .cells_of(Side::Hero)
            .any(|cell| reached.contains_key(&cell))
    }

    fn advance(&mut self, side: Side) {
        let terrain = &self.armies.terrain;
        let cuts = terrain
            .edges
            .each_ref()
            .map(|edges| match terrain.is_bare() {
                true => (0..edges[edges.len() - 1] as usize + BLOCK)
                    .step_by(BLOCK)
                    .collect(),
                false => routes::cuts(edges),
            });
        let patch = |(x, y): Cell| {
            [(0, x), (1, y)]
                .map(|(axis, at)| {
                    cuts[axis].iter().filter(|&&cut| cut as i32 <= at).count() as i32 - 1
                })
                .into()
        };
        let corner = |(column, row): Cell| {
            Some((
                *cuts[0].get(column as usize)? as i32,
                *cuts[1].get(row as usize)? as i32,
            ))
        };
        let near = distances(self.cells_of(side.other()), |cell| self.is_open(cell));
        let far = distances(self.cells_of(side.other()).map(patch), |patch| {
            corner(patch).is_some_and(|cell| self.is_open(cell))
        });
        let wish = |soldier: &Soldier| match near.get(&soldier.at) {
            _ if soldier.side != side => Vec::new(),
            None | Some(1) => Vec::new(),
            Some(..=SIGHT) => downhill(&near, soldier.at),
            Some(_) => downhill(&far, patch(soldier.at)),
        };
        let mut wishes: Vec<Vec<usize>> = self.soldiers.iter().map(wish).collect();
        for way in if self.tick.is_multiple_of(2) {
            [0, 1, 2, 3]
        } else {
            [2, 3, 0, 1]
        } {
            let can_step = |&index: &usize| {
                let to = step(self.soldiers[index].at, way);
                wishes[index].contains(&way) && self.is_open(to) && self.at(to).is_none()
            };
            for index in (0..self.soldiers.len())
                .filter(can_step)
                .collect::<Vec<_>>()
            {
                self.soldiers[index].at = step(self.soldiers[index].at, way);
                wishes[index].clear();
            }
        }
    }

    fn play_turn(&mut self, hero: usize, head: usize) {
        let (scenario, [hero, foe]) = (
            &self.plan.scenario,
            self.soldiers.get_disjoint_mut([hero, head]).unwrap(),
        );
        let groups = &self.armies.regiments[1][foe.regiment].groups;
        let array: Vec<&Creature> = groups
            .iter()
            .flat_map(|group| vec![&group.creature; group.count as usize])
            .collect();
        let foe_groups: Vec<FoeGroup> = array
            .iter()
            .map(|creature| scenario.foe_group(creature, 1))
            .collect();
        let Some(foe_group) = foe_groups.get(foe.places.0 as usize - 1) else {
            return;
        };
        let (rulebook, own) = (
            scenario.rulebook(),
            &self.armies.regiments[0][hero.regiment].groups[0].creature,
        );
        let choice = self.plan.strategies()[hero.regiment].choose(&Situation {
            rulebook,
            hero_moves: &own.profile.moves,
            hero: &hero.vitals,
            foe: &foe.vitals,
            start_lives: [own.stats.life, foe_group.foe.start_life],
            foe_index: foe.places.0 as i32,
            kind: foe_group.kind,
            intent: foe_group.foe.profile.intent(foe.places.1),
        });
        let dice = TurnDice::draw(
            &mut Stream::for_war(self.plan.seed, self.tick, hero.id as i32),
            rulebook.rule_set.dice,
        );
        let mut head = Head {
            vitals: foe.vitals,
            place: foe.places.0,
            pattern_place: foe.places.1,
        };
        let (foe_group_at, mut traits) = (
            |place: u32| foe_groups.get(place as usize - 1),
            hero.traits.clone().into(),
        );
        PlainTurn {
            rulebook,
            hero_moves: &own.profile.moves,
            foe_group_at,
            hero: &mut hero.vitals,
            traits: &mut traits,
            head: &mut head,
        }
        .play(choice, dice);
        (hero.traits, foe.vitals, foe.places) = (
            traits.into_owned(),
            head.vitals,
            (head.place, head.pattern_place),
        );
        // A foe's uses are never spent, and have no component.
        foe.vitals.counters.uses = Default::default();
        if let Some(now) = array.get(head.place as usize - 1) {
            (foe.name, foe.cargo, foe.traits) = (
                now.name.to_string(),
                now.cargo.len(),
                now.profile.traits.clone(),
            );
        }
        self.turns += 1;
    }

    fn tick(&mut self) {
        self.advance(Side::Hero);
        self.advance(Side::Array);
        let mut attacks = Vec::new();
        for (hero, soldier) in self
            .soldiers
            .iter()
            .enumerate()
            .filter(|(_, soldier)| soldier.side == Side::Hero)
        {
            let target = |way| {
                self.at(step(soldier.at, way))
                    .filter(|&other| self.soldiers[other].side == Side::Array)
            };
            attacks.extend((0..4).find_map(|way| Some((way, hero, target(way)?))));
        }
        attacks.sort_unstable();
        attacks
            .into_iter()
            .for_each(|(_, hero, head)| self.play_turn(hero, head));
        self.soldiers.retain(|soldier| soldier.vitals.life > 0);
        self.tick += 1;
    }
}

/// Returns the turns that were fought.
fn hold_to_the_naive_war(plan: &Plan, ticks: u64) -> Result<u64, TestCaseError> {
    let mut war = War::however_it_falls(plan).unwrap();
    let mut naive = NaiveWar {
        plan,
        armies: plan.armies().unwrap(),
        soldiers: soldiers(&war),
        tick: 0,
        turns: 0,
    };
    while naive.tick < ticks && !naive.is_over() {
        prop_assert!(!war.is_over());
        war.tick();
        naive.tick();
        let real = soldiers(&war);
        prop_assert_eq!(
            real.iter()
                .zip(&naive.soldiers)
                .find(|(real, naive)| real != naive),
            None,
            "at tick {}",
            naive.tick
        );
        prop_assert_eq!(
            (real.len(), war.census().turns),
            (naive.soldiers.len(), naive.turns)
        );
        for side in Side::BOTH {
            for (index, regiment) in war
                .regiments()
                .filter(|regiment| regiment.side == side)
                .enumerate()
            {
                let standing = real
                    .iter()
                    .filter(|soldier| (soldier.side, soldier.regiment) == (side, index))
                    .count();
                prop_assert_eq!(regiment.standing(), standing as u64);
            }
        }
    }
    prop_assert_eq!(war.is_over(), naive.is_over());
    Ok(naive.turns)
}

/// Each has creatures that can fight on either side, or says which.
const CASTS: [(&str, [&str; 2], [&str; 3]); 4] = [
    (
        include_str!("../../assets/scenarios/skirmish.toml"),
        ["'Rabbit'", "{ creature = 'Volunteer', life = 90 }"],
        [
            "'ScubaArgentine'",
            "{ creature = 'Fighter', life = 30, count = 2 }",
            "{ creature = 'IndustrialRaverMonkey', life = 20 }",
        ],
    ),
    (
        include_str!("../../assets/scenarios/crypt.toml"),
        ["'Knight'", "'Ghoul'"],
        ["'Skeleton'", "'Ghoul'", "'Wight'"],
    ),
    (
        include_str!("../../assets/scenarios/marsh.toml"),
        ["'Ranger'", "'Viper'"],
        [
            "'Viper'",
            "'Troll'",
            "{ creature = 'Viper', life = 3, count = 3 }",
        ],
    ),
    (
        include_str!("../../assets/scenarios/brawl.toml"),
        ["'Knight'", "'Ranger'"],
        ["'Viper'", "'Troll'", "'Ghoul'"],
    ),
];

/// A scenario with random ground and regiments, which may well be refused.
fn random_armies(seed: u64) -> String {
    let mut dice = Xoshiro256Plus::seed_from_u64(seed);
    let (text, heroes, foes) = CASTS[dice.random_range(0..CASTS.len())];
    // Narrow and tall, or wide and flat, to cross the edges of bands and of words.
    let size = [[30, 30], [150, 12], [10, 120]][dice.random_range(0..3)]
        .map(|length| dice.random_range(length * 2 / 3..length));
    let [columns, rows] = size.map(|length| dice.random_range(1..length.min(12)));
    let mut text = format!(
        "{}\n[war]\nsize = {size:?}\nmingle = true\nterrain = \'\'\'\n",
        text.split("\n[war]").next().unwrap()
    );
    for _ in 0..rows {
        text.extend(
            (0..columns)
                .map(|_| ['.', '.', '.', '.', '=', '.', '#', '~'][dice.random_range(0..8)])
                .chain(['\n']),
        );
    }
    text += "\'\'\'\n";
    for side in Side::BOTH {
        for _ in 0..dice.random_range(1..4) {
            let [x, y] = size.map(|length| dice.random_range(0..length - 4));
            let (width, height) = (
                dice.random_range(4..=size[0] - x),
                dice.random_range(4..=size[1] - y),
            );
            let count = dice.random_range(1..=(width * height / 4).min(60));
            let mut foe = || foes[dice.random_range(0..3)];
            let troops = if side == Side::Array {
                format!("array = [{}, {}]", foe(), foe())
            } else {
                format!("hero = {}", heroes[dice.random_range(0..2)])
            };
            writeln!(
                text,
                "[[war.{}]]\ncount = {count}\nat = {:?}\n{troops}",
                side.army(),
                [x, y, width, height]
            )
            .unwrap();
        }
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default() })]

    #[test]
    fn copies_on_bare_ground_fight_the_naive_war(cast in 0..3_usize, heroes in 1..120_u64, arrays in 1..120_u64, seed in any::<u64>()) {
        let text = CASTS[cast].0.replace("life = 1688", "life = 60").replace("life = 360", "life = 40").replace("life = 440", "life = 20");
        let strategy = (cast == 0).then_some(["careful", "bomb if foe_life < 50% and foe_index > 1; sword"][seed as usize / 2 % 2]);
        let mut plan = Plan::of_scenario(Scenario::from_toml(&text).unwrap().into(), strategy, seed, &Warnings::default()).unwrap();
        (plan.heroes, plan.arrays, plan.threads) = (heroes, arrays, 2);
        plan.formation = if seed % 2 == 0 { Formation::Melee } else { Formation::Lines };
        prop_assert!(hold_to_the_naive_war(&plan, 60)? > 0);
    }

    #[test]
    fn regiments_on_terrain_fight_the_naive_war(seed in any::<u64>()) {
        let plan = Scenario::from_toml(&random_armies(seed)).and_then(|scenario| Plan::of_regiments(scenario, seed));
        let mut plan = match plan.and_then(|plan| plan.armies().map(|_| plan)) {
            Ok(plan) => plan,
            Err(error) if ["doesn't fit", "cut off"].iter().any(|cause| error.cause().contains(cause)) => return Err(TestCaseError::reject("no war")),
            Err(error) => panic!("{error}"),
        };
        (plan.threads, plan.detail) = (2, seed % 4 == 0);
        hold_to_the_naive_war(&plan, 90)?;
    }
}
