use std::collections::{HashMap, HashSet};

use dwemthy::battle::{Bombs, CreatureId, Identity, Life};
use dwemthy::sim::VectorKind;
use dwemthy::war::{ArrayPlace, Formation, Plan, Position, War, Winner};
use dwemthy::{Scenario, Strategy};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::odds::{chance, limits};
use crate::random;
use crate::sim::is_plausible;
use crate::support::{Folder, data, json_lines, project, run};

pub fn plan(
    scenario: &Scenario,
    strategy: &str,
    [heroes, arrays]: [u64; 2],
    is_melee: bool,
    seed: u64,
) -> Plan {
    let mut plan = Plan::new(
        scenario.clone(),
        Strategy::parse(strategy, scenario).unwrap(),
        heroes,
        arrays,
        seed,
    );
    (plan.formation, plan.threads) = (
        if is_melee {
            Formation::Melee
        } else {
            Formation::Lines
        },
        1,
    );
    plan
}

/// Each creature's cell, and its place if it is an array. Checks that all are alive and none is doubled.
fn survey(war: &War) -> HashMap<CreatureId, (Position, Option<u32>)> {
    let mut query = war
        .world()
        .try_query::<(&Identity, &Position, &Life, &Bombs, Option<&ArrayPlace>)>()
        .unwrap();
    let (mut creatures, mut cells) = (HashMap::new(), HashSet::new());
    for (who, &at, life, bombs, place) in query.iter(war.world()) {
        assert!(
            life.0 > 0
                && bombs.0 >= 0
                && usize::from(at.x) < war.field_size()[0]
                && usize::from(at.y) < war.field_size()[1]
        );
        assert!(
            cells.insert(at)
                && creatures
                    .insert(who.id(), (at, place.map(|place| place.0)))
                    .is_none()
        );
    }
    creatures
}

fn distance(a: Position, b: Position) -> u16 {
    a.x.abs_diff(b.x) + a.y.abs_diff(b.y)
}

proptest! {
    #![proptest_config(random::seeded(30))]

    #[test]
    fn nobody_is_lost_doubled_or_shares_a_cell(
        text in random::scenario(false), strategy in random::strategy(), heroes in 1..150_u64, arrays in 1..150_u64, is_melee in any::<bool>(), seed in any::<u64>(),
    ) {
        let mut war = War::muster(&plan(&Scenario::from_toml(&text).unwrap(), &strategy, [heroes, arrays], is_melee, seed)).unwrap();
        let (mut before, length) = (survey(&war), war.census().foes / arrays);
        prop_assert_eq!(before.len() as u64, heroes + arrays);
        while war.winner().is_none() && war.census().tick < 150 {
            war.tick();
            let (after, census) = (survey(&war), war.census());
            let places: Vec<u32> = after.values().filter_map(|&(_, place)| place).collect();
            prop_assert_eq!((after.len() as u64, places.len() as u64), (census.heroes + census.arrays, census.arrays));
            prop_assert_eq!(places.iter().map(|&place| length + 1 - u64::from(place)).sum::<u64>(), census.foes);
            for (id, &(at, place)) in &before {
                let nearest = before.values().filter(|other| other.1.is_some() != place.is_some()).map(|other| distance(at, other.0)).min().unwrap();
                match after.get(id) {
                    Some(&(now, _)) => prop_assert!(distance(at, now) <= u16::from(nearest > 1), "only those out of contact step, and once"),
                    None => prop_assert!(nearest <= 3, "only those who can reach an enemy die"),
                }
            }
            prop_assert!(after.keys().all(|id| before.contains_key(id)));
            before = after;
        }
    }

    #[test]
    fn threads_and_vectors_dont_matter(text in random::scenario(true), strategy in random::strategy(), size in 1..9_000_u64, seed in any::<u64>()) {
        let mut plan = plan(&Scenario::from_toml(&text).unwrap(), &strategy, [size, 9_000 - size], seed % 4 > 0, seed);
        let mut ends = Vec::new();
        for (vectors, threads) in VectorKind::available().into_iter().zip(1..).chain([(VectorKind::Scalar, 5)]) {
            (plan.vectors, plan.threads) = (vectors, threads);
            let mut war = War::muster(&plan).unwrap();
            (0..if seed % 4 > 0 { 6 } else { 30 }).for_each(|_| war.tick());
            ends.push((war.census(), war.checksum()));
        }
        prop_assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
    }

    #[test]
    fn survivors_find_the_last_enemy(heroes in 0..12_u32, arrays in 0..12_u32, is_melee in any::<bool>(), seed in any::<u64>()) {
        let mut war = War::muster(&plan(&Scenario::open("scuba").unwrap(), "bomb", [1 << heroes, 1 << arrays], is_melee, seed)).unwrap();
        let (mut last_fought, patience) = (0, 2 * war.field_size().iter().sum::<usize>() as u64);
        while war.winner().is_none() {
            let turns = war.census().turns;
            war.tick();
            last_fought = if war.census().turns > turns { war.census().tick } else { last_fought };
            prop_assert!(war.census().tick - last_fought < patience, "stalled at {:?}", war.census());
        }
    }
}

#[test]
fn one_against_one_has_the_duels_odds() {
    let scenario = Scenario::open(project("assets/campaign/11-teatime.toml")).unwrap();
    let (mut plan, exact) = (
        plan(&scenario, "careful", [1, 1], true, 0),
        chance(&scenario, Some("careful"), limits(1e-5, 256)),
    );
    let is_won = |seed: &u64| {
        plan.seed = *seed;
        let mut war = War::muster(&plan).unwrap();
        while war.winner().is_none() {
            war.tick();
        }
        war.winner() == Some(Winner::Heroes)
    };
    let wins = (0..2_500).filter(is_won).count() as u64;
    assert!(
        exact.lower > 0.05 && is_plausible(wins, 2_500, exact.lower, exact.upper),
        "{wins} against {exact:?}"
    );
}

#[test]
fn most_heroes_fight_from_the_first_tick_of_a_melee_and_none_in_lines() {
    let first_tick = |formation: &str| {
        run(&format!(
            "war skirmish --formation {formation} --ticks 1 --seed 1 --json"
        ))
        .json()["turns"]
            .as_u64()
            .unwrap()
    };
    assert!(first_tick("melee") > 500 && first_tick("lines") == 0);
}

#[test]
fn the_command_reports_and_writes_each_tick() {
    let folder = Folder::new();
    let result = folder
        .run("war scuba --heroes 40 --arrays 10 --seed 1 --csv ticks.csv --json")
        .json();
    let sheet = folder.read("ticks.csv");
    assert_eq!(result["winner"], "heroes");
    assert_eq!(
        sheet.lines().take(2).collect::<Vec<_>>(),
        ["tick,heroes,arrays,foes,turns", "0,40,10,10,0"]
    );
    assert_eq!(
        sheet.lines().last().unwrap(),
        format!(
            "{},{},0,0,{}",
            result["ticks"], result["heroes"], result["turns"]
        )
    );
    assert!(folder.run("war skirmish --ticks 3 --json").json()["winner"].is_null());
    folder
        .run("war scuba --heroes 10000000 --arrays 10000001")
        .refused(&["20,000,000"]);
    folder.run("war scuba --heroes 0").refused(&["at least 1"]);
}

#[test]
fn the_wars_of_release_1_are_fought_the_same() {
    for war in json_lines(&data("format-1/wars.jsonl")) {
        let now = run(&format!("{} --json", war["command"].as_str().unwrap())).json();
        for key in [
            "ticks", "winner", "heroes", "arrays", "foes", "turns", "checksum",
        ] {
            assert_eq!(now[key], war[key], "{key} of {}", war["command"]);
        }
    }
}

/// Bevy would spend four bytes a creature on each resource that came later.
#[test]
fn every_resource_is_spawned_before_the_creatures() {
    let mut war = War::muster(&plan(
        &Scenario::open("skirmish").unwrap(),
        "default",
        [500, 500],
        true,
        1,
    ))
    .unwrap();
    war.tick();
    let world = war.world();
    let last = world
        .resource_entities()
        .iter()
        .map(|(_, entity)| entity.index_u32())
        .max()
        .unwrap();
    assert!(last < 100, "{last}");
}
