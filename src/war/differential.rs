//! Property tests that hold the real war to the naive one, creature by creature and tick by tick.

use bevy::prelude::*;
use proptest::prelude::*;

use super::command::Ending;
use super::components::{ArrayPlace, Position};
use super::field::Battlefield;
use super::fight::does_footing_matter;
use super::naive::{NaiveCreature, NaiveWar, PickedTargets};
use super::plan::Plan;
use super::regiments::{Activity, Regiments};
use super::test_wars::{plan_of_copies, plan_of_random_armies, seeded};
use super::together::Pending;
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Cargo, Cast, PartsReadOnly};
use crate::rules::Side;
use crate::rules::lanes::VectorKind;
use crate::scenario::Melee;

/// Everyone in the real war, by id.
fn creatures_of(world: &World) -> Vec<NaiveCreature> {
    let war_tables = world.resource::<WarTables>();
    let cast = world.resource::<Cast>();
    let query = world.try_query::<(PartsReadOnly, &Position, &Cargo, Option<&ArrayPlace>)>();

    let mut creatures = Vec::new();
    for (parts, position, cargo, array_place) in query.unwrap().iter(world) {
        let identity = *parts.who;
        let creature = cast.creature(identity.cast_id);
        creatures.push(NaiveCreature {
            id: identity.id.0,
            side: identity.side(),
            regiment: war_tables.regiment_of(identity.cast_id),
            cell: position.cell(),
            vitals: parts.vitals(cast.rulebook()),
            traits: parts.traits(&creature.profile).collect(),
            triggers: parts.triggers(&creature.profile, cast.rulebook()),
            array_place: array_place.map_or(1, |place| place.0),
            pattern_place: parts.place(&creature.profile),
            name: creature.name.to_string(),
            cargo_count: cargo.0.len(),
        });
    }
    creatures.sort_by_key(|creature| creature.id);
    creatures
}

fn picked_targets(world: &World) -> PickedTargets {
    let mut picked = PickedTargets::new();
    for act in world.resource::<Pending>().seen(|_| true) {
        picked
            .entry(act.from.cell())
            .or_default()
            .push(act.to.cell());
    }
    picked
}

/// Has the naive war do what the real one's system of that name has just done.
fn follow(naive: &mut NaiveWar, system: &str, world: &World) {
    let regiments = world.resource::<Regiments>();
    match system {
        "orders" => {
            naive.take_arrivals(&creatures_of(world));
            naive.take_orders(regiments);
        }
        "advance" => naive.take_steps(&creatures_of(world)),
        "strike" => naive.fight_together(&picked_targets(world)),
        "fight" => {
            let terrain = &world.resource::<Battlefield>().terrain;
            naive.fight_in_turns(does_footing_matter(world.resource(), terrain));
        }
        "judge" => naive.end_tick(regiments),
        _ => {}
    }
}

fn check_alike(war: &War, naive: &NaiveWar) {
    let tick = naive.tick;
    let creatures = creatures_of(war.world());
    for (real, expected) in creatures.iter().zip(&naive.creatures) {
        assert_eq!(real, expected, "at tick {tick}");
    }
    assert_eq!(creatures.len(), naive.creatures.len(), "at tick {tick}");
    assert_eq!(war.census().turns, naive.turns);

    let war_tables = war.world().resource::<WarTables>();
    let regiments = war.world().resource::<Regiments>().iter();
    for (number, (real, expected)) in regiments.zip(&naive.regiments).enumerate() {
        assert_eq!(real.census, expected.census, "at tick {tick}");
        assert_eq!(real.blows_taken, expected.blows_taken, "at tick {tick}");
        if war_tables.regiments[number].morale.is_some() {
            assert_eq!(real.shock, expected.shock, "at tick {tick}");
        }
        let members = creatures
            .iter()
            .filter(|creature| creature.regiment == number);
        assert_eq!(real.census.standing(), members.count() as u64);
    }
    let heads = creatures
        .iter()
        .filter(|creature| creature.side == Side::Array);
    let foes =
        heads.map(|head| u64::from(war_tables.array_length(head.regiment) + 1 - head.array_place));
    assert_eq!(war.census().foes, foes.sum::<u64>());

    match war.ending() {
        None | Some(Ending::Stalemate | Ending::CutOff) => assert_eq!(naive.verdict(), None),
        Some(ending) => assert_eq!(naive.verdict(), Some((ending, war.winner()))),
    }
}

fn check_ledger(war: &War, naive: &NaiveWar) {
    let mut harm = [[0; 3]; 2];
    for total in war.damage_totals().unwrap() {
        let [hits, damage, kills] = &mut harm[total.side.other() as usize];
        *hits += if total.by == "poison" { 0 } else { total.hits };
        *damage += total.damage;
        *kills += total.kills;
    }
    assert_eq!(harm, naive.harm);
}

/// Returns the turns that were fought.
fn hold_to_the_naive_war(plan: &Plan, ticks: u64) -> u64 {
    let mut war = War::start_even_if_cut_off(plan).unwrap();
    let regiments = war.world().resource::<Regiments>().to_vec();
    let mut naive = NaiveWar::new(plan, creatures_of(war.world()), regiments);
    while naive.tick < ticks && !war.is_over() {
        war.runner.run_systems(&mut war.world, |system, world| {
            follow(&mut naive, system, world)
        });
        check_alike(&war, &naive);
    }
    if plan.detail {
        check_ledger(&war, &naive);
    }

    // Those that have been called over must be: nothing happens if they are played on.
    let is_harmless = war.world().resource::<Activity>().is_harmless;
    if matches!(war.ending(), Some(Ending::Stalemate | Ending::CutOff)) && !is_harmless {
        for later in 1..=100 {
            war.runner.run_systems(&mut war.world, |_, _| {});
            for (now, then) in creatures_of(war.world()).iter().zip(&naive.creatures) {
                assert_eq!(now, then, "{later} ticks after tick {}", naive.tick);
            }
        }
    }
    naive.turns
}

fn random_armies(melee: Melee, seed: u64) -> Result<Plan, TestCaseError> {
    let mut plan = plan_of_random_armies(melee, seed).ok_or(TestCaseError::reject("no war"))?;
    let vectors = VectorKind::available();
    plan.vectors = vectors[seed as usize % vectors.len()];
    plan.threads = 2;
    plan.is_watched = true;
    plan.detail = !seed.is_multiple_of(5);
    Ok(plan)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn copies_on_bare_ground_fight_the_naive_war(
        sample in 0..3_usize,
        heroes in 1..120_u64,
        arrays in 1..120_u64,
        has_detail in any::<bool>(),
        seed in any::<u64>(),
    ) {
        let mut plan = plan_of_copies(sample, seed);
        plan.heroes = heroes;
        plan.arrays = arrays;
        plan.threads = 2;
        plan.detail = has_detail;
        prop_assert!(hold_to_the_naive_war(&plan, 60) > 0);
    }

    #[test]
    fn regiments_in_turns_fight_the_naive_war(seed in any::<u64>()) {
        hold_to_the_naive_war(&random_armies(Melee::Turns, seed)?, 130);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn regiments_that_strike_together_fight_the_naive_war(seed in any::<u64>()) {
        hold_to_the_naive_war(&random_armies(Melee::Together, seed)?, 130);
    }
}
