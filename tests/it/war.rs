//! Wars of copies on bare ground: through the library, and through `dwemthy war`.

use std::collections::{HashMap, HashSet};

use dwemthy::battle::{Bombs, CreatureId, Identity, Life};
use dwemthy::sim::VectorKind;
use dwemthy::war::{ArrayPlace, Formation, Plan, Position, War, Winner};
use dwemthy::{Scenario, Strategy};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};
use proptest::test_runner::TestCaseResult;

use crate::odds::{chance, limits};
use crate::random;
use crate::sim::is_plausible;
use crate::support::{Folder, data, json_lines, project, run, watch_this_test};

/// A plan on one thread. `sizes` are the heroes and the arrays.
pub fn plan(
    scenario: &Scenario,
    strategy: &str,
    sizes: [u64; 2],
    is_melee: bool,
    seed: u64,
) -> Plan {
    watch_this_test();
    let [heroes, arrays] = sizes;
    let strategy = Strategy::parse(strategy, scenario).unwrap();
    let mut plan = Plan::new(scenario.clone(), strategy, heroes, arrays, seed);
    plan.threads = 1;
    if is_melee {
        plan.formation = Formation::Melee;
    }
    plan
}

#[derive(Clone, Copy)]
struct Whereabouts {
    position: Position,
    /// `None` for a hero.
    array_place: Option<u32>,
}

impl Whereabouts {
    fn is_enemy_of(&self, other: &Self) -> bool {
        self.array_place.is_some() != other.array_place.is_some()
    }

    fn distance_to(&self, other: &Self) -> u16 {
        self.position.x.abs_diff(other.position.x) + self.position.y.abs_diff(other.position.y)
    }
}

type Creatures = HashMap<CreatureId, Whereabouts>;

/// Checks that all are alive and on the field, and that none shares its cell or its id.
fn checked_creatures(war: &War) -> Creatures {
    let [width, height] = war.field_size();
    let world = war.world();
    let query = world.try_query::<(&Identity, &Position, &Life, &Bombs, Option<&ArrayPlace>)>();

    let mut creatures = HashMap::new();
    let mut cells = HashSet::new();
    for (identity, &position, life, bombs, place) in query.unwrap().iter(world) {
        assert!(life.0 > 0 && bombs.0 >= 0);
        assert!(usize::from(position.x) < width && usize::from(position.y) < height);
        assert!(cells.insert(position));

        let whereabouts = Whereabouts {
            position,
            array_place: place.map(|place| place.0),
        };
        assert!(creatures.insert(identity.id(), whereabouts).is_none());
    }
    creatures
}

fn check_census(war: &War, creatures: &Creatures, array_length: u64) -> TestCaseResult {
    let census = war.census();
    let places = || creatures.values().filter_map(|head| head.array_place);
    let foes: u64 = places()
        .map(|place| array_length + 1 - u64::from(place))
        .sum();

    prop_assert_eq!(creatures.len() as u64, census.heroes + census.arrays);
    prop_assert_eq!(places().count() as u64, census.arrays);
    prop_assert_eq!(foes, census.foes);
    Ok(())
}

fn check_steps_and_deaths(before: &Creatures, after: &Creatures) -> TestCaseResult {
    for (id, creature) in before {
        let enemies = before.values().filter(|other| other.is_enemy_of(creature));
        let to_nearest = enemies.map(|enemy| creature.distance_to(enemy)).min();
        let to_nearest = to_nearest.unwrap();
        match after.get(id) {
            Some(moved) => prop_assert!(
                creature.distance_to(moved) <= u16::from(to_nearest > 1),
                "only those out of contact step, and once"
            ),
            None => prop_assert!(to_nearest <= 3, "only those who can reach an enemy die"),
        }
    }
    prop_assert!(after.keys().all(|id| before.contains_key(id)));
    Ok(())
}

proptest! {
    #![proptest_config(random::seeded(30))]

    #[test]
    fn nobody_is_lost_doubled_or_shares_a_cell(
        text in random::scenario(false),
        strategy in random::strategy(),
        heroes in 1..150_u64,
        arrays in 1..150_u64,
        is_melee in any::<bool>(),
        seed in any::<u64>(),
    ) {
        let scenario = Scenario::from_toml(&text).unwrap();
        let plan = plan(&scenario, &strategy, [heroes, arrays], is_melee, seed);
        let mut war = War::muster(&plan).unwrap();
        let array_length = war.census().foes / arrays;

        let mut before = checked_creatures(&war);
        prop_assert_eq!(before.len() as u64, heroes + arrays);
        while war.winner().is_none() && war.census().tick < 150 {
            war.tick();
            let after = checked_creatures(&war);
            check_census(&war, &after, array_length)?;
            check_steps_and_deaths(&before, &after)?;
            before = after;
        }
    }

    #[test]
    fn threads_and_vectors_dont_matter(
        text in random::scenario(true),
        strategy in random::strategy(),
        heroes in 1..9_000_u64,
        seed in any::<u64>(),
    ) {
        let scenario = Scenario::from_toml(&text).unwrap();
        let is_melee = seed % 4 > 0;
        let ticks = if is_melee { 6 } else { 30 };
        let mut plan = plan(&scenario, &strategy, [heroes, 9_000 - heroes], is_melee, seed);

        let mut machines: Vec<_> = VectorKind::available().into_iter().zip(1..).collect();
        machines.push((VectorKind::Scalar, 5));
        let mut ends = Vec::new();
        for (vectors, threads) in machines {
            plan.vectors = vectors;
            plan.threads = threads;
            let mut war = War::muster(&plan).unwrap();
            for _ in 0..ticks {
                war.tick();
            }
            ends.push((war.census(), war.checksum()));
        }
        prop_assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
    }

    #[test]
    fn survivors_find_the_last_enemy(
        hero_doublings in 0..12_u32,
        array_doublings in 0..12_u32,
        is_melee in any::<bool>(),
        seed in any::<u64>(),
    ) {
        let scuba = Scenario::open("scuba").unwrap();
        let sizes = [1 << hero_doublings, 1 << array_doublings];
        let mut war = War::muster(&plan(&scuba, "bomb", sizes, is_melee, seed)).unwrap();
        let [width, height] = war.field_size();
        let longest_walk = 2 * (width + height) as u64;

        let mut last_fought = 0;
        while war.winner().is_none() {
            let turns_before = war.census().turns;
            war.tick();
            let census = war.census();
            if census.turns > turns_before {
                last_fought = census.tick;
            }
            prop_assert!(census.tick - last_fought < longest_walk, "stalled at {census:?}");
        }
    }
}

#[test]
fn one_against_one_has_the_duels_odds() {
    const WARS: u64 = 2_500;

    let scenario = Scenario::open(project("assets/campaign/11-teatime.toml")).unwrap();
    let mut plan = plan(&scenario, "careful", [1, 1], true, 0);
    let mut wins = 0;
    for seed in 0..WARS {
        plan.seed = seed;
        let mut war = War::muster(&plan).unwrap();
        while war.winner().is_none() {
            war.tick();
        }
        wins += u64::from(war.winner() == Some(Winner::Heroes));
    }

    let exact = chance(&scenario, Some("careful"), limits(1e-5, 256));
    assert!(exact.lower > 0.05);
    assert!(
        is_plausible(wins, WARS, exact.lower, exact.upper),
        "{wins} against {exact:?}"
    );
}

#[test]
fn most_heroes_fight_from_the_first_tick_of_a_melee_and_none_in_lines() {
    let turns_of_first_tick = |formation: &str| {
        let line = format!("war skirmish --formation {formation} --ticks 1 --seed 1 --json");
        run(&line).json()["turns"].as_u64().unwrap()
    };
    assert!(turns_of_first_tick("melee") > 500);
    assert_eq!(turns_of_first_tick("lines"), 0);
}

#[test]
fn the_command_reports_and_writes_each_tick() {
    let folder = Folder::new();
    let line = "war scuba --heroes 40 --arrays 10 --seed 1 --csv ticks.csv --json";
    let report = folder.run(line).json();
    assert_eq!(report["winner"], "heroes");

    let sheet = folder.read("ticks.csv");
    let rows: Vec<&str> = sheet.lines().collect();
    let last_row = format!(
        "{},{},0,0,{}",
        report["ticks"], report["heroes"], report["turns"]
    );
    assert_eq!(rows[0], "tick,heroes,arrays,foes,turns");
    assert_eq!(rows[1], "0,40,10,10,0");
    assert_eq!(rows[rows.len() - 1], last_row);
}

#[test]
fn a_war_that_is_stopped_early_has_no_winner() {
    assert!(run("war skirmish --ticks 3 --json").json()["winner"].is_null());
}

#[test]
fn a_war_too_large_or_too_small_is_refused() {
    run("war scuba --heroes 10000000 --arrays 10000001").refused(&["20,000,000"]);
    run("war scuba --heroes 0").refused(&["at least 1"]);
}

#[test]
fn recorded_wars_are_fought_the_same() {
    const KEYS: [&str; 7] = [
        "ticks", "winner", "heroes", "arrays", "foes", "turns", "checksum",
    ];

    for recorded in json_lines(&data("golden/wars.jsonl")) {
        let command = recorded["command"].as_str().unwrap();
        let report = run(&format!("{command} --json")).json();
        for key in KEYS {
            assert_eq!(report[key], recorded[key], "{key} of {command}");
        }
    }
}

/// Bevy would spend four bytes a creature on each resource that came later.
#[test]
fn every_resource_is_spawned_before_the_creatures() {
    let skirmish = Scenario::open("skirmish").unwrap();
    let mut war = War::muster(&plan(&skirmish, "default", [500, 500], true, 1)).unwrap();
    war.tick();

    let resources = war.world().resource_entities().iter();
    let last_index = resources.map(|(_, entity)| entity.index_u32()).max();
    assert!(last_index.unwrap() < 100, "{last_index:?}");
}
