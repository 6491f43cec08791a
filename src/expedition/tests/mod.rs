//! Whole runs, and what the other tests share.

mod built_in;
mod career;
mod stops;
mod stored;

use std::fmt::Debug;
use std::sync::Arc;

use bevy::prelude::World;

use super::definition::{Expedition, MAX_MOVES, StopKind};
use super::file::BUILT_IN;
use super::offers::Venue;
use super::run::{ExpeditionRun, RunPhase};
use super::seed::ShareCode;
use crate::battle::{Battle, BattleInternals, Outcome, Record};
use crate::save::Marks;
use crate::strategy::Strategy;

/// Takes one step, or plays one turn. Its choices vary with the seed and the fork.
fn take_step(run: &mut ExpeditionRun, world: &mut World) {
    let arbitrary = run.code.seed as usize + run.path().len();
    match run.phase().clone() {
        RunPhase::Fork => {
            let open = run.open_stops();
            run.go(open.start + arbitrary % open.len()).unwrap();
        }
        RunPhase::Fight(scenario, _) => {
            run.enter_fight(world).unwrap();
            if world.ledger().outcome.is_some() {
                run.leave_fight(world).unwrap();
            } else {
                let pilot = Strategy::parse("default", &scenario).unwrap().into();
                world.play(world.choose(&pilot)).unwrap();
                assert!(run.follow(world, Marks::default()));
            }
        }
        RunPhase::Offers(_, offers) => {
            let offer = arbitrary % offers.len();
            match run.holdings().ways_to_take(&run.expedition, &offers[offer]) {
                Ok(ways) => run.take(offer, ways[0]).unwrap(),
                Err(_) => run.pass().unwrap(),
            }
        }
        RunPhase::Over(_) => panic!("the run is over"),
    }
}

/// The built-in expedition, with heroes who can't lose.
fn easy_expedition() -> Arc<Expedition> {
    // Two digits before a hero's life make it about 9,000, and one before its strength about 30.
    let make_sturdy = |line: &str| match line.split_once(" = { life = ") {
        Some((key @ ("Rabbit" | "Ranger" | "Brawler" | "Hedgehog"), rest)) => {
            format!("{key} = {{ life = 90{rest}\n").replace("strength = ", "strength = 3")
        }
        _ => format!("{line}\n"),
    };
    let text: String = BUILT_IN.lines().map(make_sturdy).collect();
    Arc::new(Expedition::from_toml(&text).unwrap())
}

/// All that must survive storing.
fn outline(run: &ExpeditionRun) -> impl PartialEq + Debug + use<> {
    let phase = match run.phase() {
        RunPhase::Fight(_, record) => format!("{record:?}"),
        RunPhase::Offers(_, offers) => format!("{offers:?}"),
        RunPhase::Over(outcome) => format!("{outcome:?}"),
        RunPhase::Fork => String::new(),
    };
    (
        run.hero().clone(),
        run.stats(),
        (run.code, run.holdings().coins, run.lives()),
        run.path().to_vec(),
        run.turns(),
        run.is_aided(),
        phase,
    )
}

fn last_foe_name(run: &ExpeditionRun) -> &str {
    &run.stop().unwrap().foe.as_ref().unwrap().name
}

fn assert_step_kept_to_the_rules(before: &RunPhase, run: &ExpeditionRun, world: &World) {
    assert!(run.hero().profile.moves.len() <= MAX_MOVES);
    match (before, run.phase()) {
        (RunPhase::Fork, RunPhase::Fight(scenario, _)) => {
            assert_eq!(scenario.hero.stats, run.hero().stats);
        }
        (RunPhase::Fight(..), RunPhase::Offers(Venue::Loot, offers)) => {
            let after_fight = world.status().hero_stats;
            assert_eq!(run.hero().stats.life, after_fight.life);
            assert_eq!(run.hero().stats.bombs, after_fight.bombs);

            let rewards = &run.expedition.rewards;
            let has_rare = offers
                .iter()
                .any(|offer| rewards[offer.reward.unwrap()].is_rare);
            assert_eq!(offers.len(), 3);
            assert_eq!(has_rare, run.stop().unwrap().kind != StopKind::Foe);
        }
        _ => {}
    }
}

#[test]
fn a_run_keeps_to_the_rules_and_reads_back_at_any_step() {
    const STEPS_BETWEEN_WRITES: usize = 13;
    let expedition = easy_expedition();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.json");
    let mut world = World::new();
    for kit in 0..expedition.kits.len() {
        let code = ShareCode {
            seed: kit as u64,
            rank: 2 * kit,
            locked: kit % 2,
        };
        let mut run = ExpeditionRun::new(expedition.clone(), code, kit);
        let mut steps = 0;
        while !matches!(run.phase(), RunPhase::Over(_)) {
            let before = run.phase().clone();
            take_step(&mut run, &mut world);
            assert_step_kept_to_the_rules(&before, &run, &world);

            steps += 1;
            if steps % STEPS_BETWEEN_WRITES == 0 {
                run.write(&file).unwrap();
                assert_eq!(outline(&ExpeditionRun::read(&file).unwrap()), outline(&run));
            }
        }
        assert!(run.is_won() && !run.is_aided());
        assert_eq!(last_foe_name(&run), "Dragon");
    }
}

fn built_in_run() -> ExpeditionRun {
    ExpeditionRun::new(Arc::new(Expedition::built_in()), ShareCode::plain(1), 0)
}

#[test]
fn a_step_out_of_turn_is_refused() {
    let mut run = built_in_run();
    assert!(run.pass().is_err());
    assert!(run.take(0, None).is_err());
    assert!(run.go(9).is_err());
    run.go(0).unwrap();
    assert!(run.go(0).is_err());
}

#[test]
fn a_rewind_marks_the_run_for_good() {
    let mut run = built_in_run();
    let mut world = World::new();
    run.go(0).unwrap();
    run.enter_fight(&mut world).unwrap();
    world.play(run.hero().profile.moves[0]).unwrap();
    run.follow(&world, Marks::default());
    assert!(!run.is_aided());

    world.replay(&Record::default()).unwrap();
    run.follow(&world, Marks::default());
    run.leave_fight(&world).unwrap();
    assert!(run.is_aided());
    assert!(matches!(run.phase(), RunPhase::Over(Outcome::Lost)));
}
