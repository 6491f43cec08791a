//! Property tests that hold the real war to the naive one, creature by creature and tick by tick.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::components::{ArrayPlace, Position};
use super::formation::Formation;
use super::naive::{NaiveCreature, NaiveWar};
use super::plan::Plan;
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Cargo, Cast, Identity, PartsReadOnly};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::Scenario;
use crate::warnings::Warnings;

/// Everyone in the real war, by id.
fn creatures_of(war: &War) -> Vec<NaiveCreature> {
    let world = war.world();
    let war_tables = world.resource::<WarTables>();
    let cast = world.resource::<Cast>();
    let query = world.try_query::<(PartsReadOnly, &Position, &Cargo, Option<&ArrayPlace>)>();

    let mut creatures = Vec::new();
    for (parts, position, cargo, array_place) in query.unwrap().iter(world) {
        let identity = *parts.who;
        let creature = cast.creature(identity.cast_id);
        let regiment = match array_place {
            Some(_) => war_tables.foe(identity.cast_id).regiment,
            None => Identity::hero_regiment(identity.cast_id),
        };
        creatures.push(NaiveCreature {
            id: identity.id.0,
            side: identity.side(),
            regiment,
            cell: (position.x.into(), position.y.into()),
            vitals: parts.vitals(cast.rulebook()),
            traits: parts.traits(&creature.profile).collect(),
            array_place: array_place.map_or(0, |place| place.0),
            pattern_place: parts.place(&creature.profile),
            name: creature.name.to_string(),
            cargo_count: cargo.0.len(),
        });
    }
    creatures.sort_by_key(|creature| creature.id);
    creatures
}

fn check_alike(war: &War, naive: &NaiveWar) -> TestCaseResult {
    let creatures = creatures_of(war);
    for (real, expected) in creatures.iter().zip(&naive.creatures) {
        prop_assert_eq!(real, expected, "at tick {}", naive.tick);
    }
    prop_assert_eq!(creatures.len(), naive.creatures.len());
    prop_assert_eq!(war.census().turns, naive.turns);

    for side in Side::BOTH {
        let regiments = war.regiments().filter(|regiment| regiment.side == side);
        for (index, regiment) in regiments.enumerate() {
            let is_member =
                |creature: &&NaiveCreature| creature.side == side && creature.regiment == index;
            let standing = creatures.iter().filter(is_member).count();
            prop_assert_eq!(regiment.standing(), standing as u64);
        }
    }
    Ok(())
}

/// Returns the turns that were fought.
fn hold_to_the_naive_war(plan: &Plan, ticks: u64) -> Result<u64, TestCaseError> {
    let mut war = War::start_even_if_cut_off(plan).unwrap();
    let mut naive = NaiveWar::new(plan, creatures_of(&war));
    while naive.tick < ticks && !naive.is_over() {
        prop_assert!(!war.is_over());
        war.tick();
        naive.tick();
        check_alike(&war, &naive)?;
    }
    prop_assert_eq!(war.is_over(), naive.is_over());
    Ok(naive.turns)
}

/// A scenario, and creatures of it that can fight on each side.
struct SampleScenario {
    text: &'static str,
    heroes: [&'static str; 2],
    foes: [&'static str; 3],
}

const SAMPLES: [SampleScenario; 4] = [
    SampleScenario {
        text: include_str!("../../assets/scenarios/skirmish.toml"),
        heroes: ["'Rabbit'", "{ creature = 'Volunteer', life = 90 }"],
        foes: [
            "'ScubaArgentine'",
            "{ creature = 'Fighter', life = 30, count = 2 }",
            "{ creature = 'IndustrialRaverMonkey', life = 20 }",
        ],
    },
    SampleScenario {
        text: include_str!("../../assets/scenarios/crypt.toml"),
        heroes: ["'Knight'", "'Ghoul'"],
        foes: ["'Skeleton'", "'Ghoul'", "'Wight'"],
    },
    SampleScenario {
        text: include_str!("../../assets/scenarios/marsh.toml"),
        heroes: ["'Ranger'", "'Viper'"],
        foes: [
            "'Viper'",
            "'Troll'",
            "{ creature = 'Viper', life = 3, count = 3 }",
        ],
    },
    SampleScenario {
        text: include_str!("../../assets/scenarios/brawl.toml"),
        heroes: ["'Knight'", "'Ranger'"],
        foes: ["'Viper'", "'Troll'", "'Ghoul'"],
    },
];

fn pick<T: Copy>(dice: &mut Xoshiro256Plus, choices: &[T]) -> T {
    choices[dice.random_range(0..choices.len())]
}

/// A scenario with random ground and regiments, which may well be refused.
fn random_armies(seed: u64) -> String {
    // Square, wide and flat, or narrow and tall, to cross the edges of words and of bands.
    const SHAPES: [[i32; 2]; 3] = [[30, 30], [150, 12], [10, 120]];
    const TILES: [char; 8] = ['.', '.', '.', '.', '=', '.', '#', '~'];

    let mut dice = Xoshiro256Plus::seed_from_u64(seed);
    let sample = &SAMPLES[dice.random_range(0..SAMPLES.len())];
    let size = pick(&mut dice, &SHAPES).map(|length| dice.random_range(length * 2 / 3..length));

    let [columns, rows] = size.map(|length| dice.random_range(1..length.min(12)));
    let mut terrain = String::new();
    for _ in 0..rows {
        terrain.extend((0..columns).map(|_| pick(&mut dice, &TILES)));
        terrain.push('\n');
    }

    let without_war = sample.text.split("\n[war]").next().unwrap();
    let mut text = format!(
        "{without_war}\n[war]\nsize = {size:?}\nmingle = true\nterrain = '''\n{terrain}'''\n"
    );
    for side in Side::BOTH {
        for _ in 0..dice.random_range(1..4) {
            text += &random_regiment(&mut dice, sample, side, size);
        }
    }
    text
}

fn random_regiment(
    dice: &mut Xoshiro256Plus,
    sample: &SampleScenario,
    side: Side,
    field_size: [i32; 2],
) -> String {
    let [x, y] = field_size.map(|length| dice.random_range(0..length - 4));
    let width = dice.random_range(4..=field_size[0] - x);
    let height = dice.random_range(4..=field_size[1] - y);
    let count = dice.random_range(1..=(width * height / 4).min(60));

    let mut text = format!("[[war.{}]]\ncount = {count}\n", side.army());
    writeln!(text, "at = [{x}, {y}, {width}, {height}]").unwrap();
    match side {
        Side::Hero => writeln!(text, "hero = {}", pick(dice, &sample.heroes)).unwrap(),
        Side::Array => {
            let first = pick(dice, &sample.foes);
            let second = pick(dice, &sample.foes);
            writeln!(text, "array = [{first}, {second}]").unwrap();
        }
    }
    text
}

fn plan_of_random_armies(seed: u64) -> Result<Plan, InputError> {
    let plan = Plan::of_regiments(Scenario::from_toml(&random_armies(seed))?, seed)?;
    plan.armies()?;
    Ok(plan)
}

/// With foes weak enough to die within the test's ticks.
fn plan_of_copies(sample: usize, seed: u64) -> Plan {
    const CLASSIC_STRATEGIES: [&str; 2] =
        ["careful", "bomb if foe_life < 50% and foe_index > 1; sword"];

    let text = SAMPLES[sample]
        .text
        .replace("life = 1688", "life = 60")
        .replace("life = 360", "life = 40")
        .replace("life = 440", "life = 20");
    let scenario = Scenario::from_toml(&text).unwrap();
    let strategy = match sample {
        0 => Some(CLASSIC_STRATEGIES[seed as usize / 2 % 2]),
        _ => None,
    };

    let plan = Plan::of_scenario(scenario.into(), strategy, seed, &Warnings::default());
    let mut plan = plan.unwrap();
    if seed.is_multiple_of(2) {
        plan.formation = Formation::Melee;
    }
    plan
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    })]

    #[test]
    fn copies_on_bare_ground_fight_the_naive_war(
        sample in 0..3_usize,
        heroes in 1..120_u64,
        arrays in 1..120_u64,
        seed in any::<u64>(),
    ) {
        let mut plan = plan_of_copies(sample, seed);
        plan.heroes = heroes;
        plan.arrays = arrays;
        plan.threads = 2;
        prop_assert!(hold_to_the_naive_war(&plan, 60)? > 0);
    }

    #[test]
    fn regiments_on_terrain_fight_the_naive_war(seed in any::<u64>()) {
        let is_bad_luck = |cause: &str| cause.contains("doesn't fit") || cause.contains("cut off");
        let mut plan = match plan_of_random_armies(seed) {
            Ok(plan) => plan,
            Err(error) if is_bad_luck(error.cause()) => return Err(TestCaseError::reject("no war")),
            Err(error) => panic!("{error}"),
        };
        plan.threads = 2;
        plan.detail = seed % 4 == 0;
        hold_to_the_naive_war(&plan, 90)?;
    }
}
