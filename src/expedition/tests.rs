//! Whole runs, and the stored formats.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::World;

use super::definition::{Expedition, Gift, MAX_MOVES};
use super::file::BUILT_IN;
use super::history::{PastRun, RunHistory};
use super::map::StopKind;
use super::run::{ExpeditionRun, RunPhase};
use super::seed::{ShareCode, Today};
use crate::battle::{Battle, BattleInternals, Outcome, Record};
use crate::rules::Move;
use crate::save::Marks;
use crate::strategy::Strategy;

/// Takes one step, or plays one turn. Its choices vary with the seed and the fork.
fn take_step(run: &mut ExpeditionRun, world: &mut World) {
    let arbitrary = run.seed as usize + run.path().len();
    match run.phase().clone() {
        RunPhase::Fork => run.go(arbitrary % run.fork().unwrap().stops.len()).unwrap(),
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
        RunPhase::Reward(offers) => {
            let offer = arbitrary % offers.len();
            let gift = run.expedition.rewards[offers[offer]].gift;
            let ways = run.expedition.ways_to_take(run.hero(), gift);
            run.take(offer, ways[0]).unwrap();
        }
        RunPhase::Over(_) => panic!("the run is over"),
    }
}

/// The built-in expedition, with heroes who can't lose.
fn easy_expedition() -> Arc<Expedition> {
    // Two digits before a hero's life make it about 9,000.
    let make_sturdy = |line: &str| match line.split_once(" = { life = ") {
        Some((key @ ("Rabbit" | "Ranger" | "Brawler"), rest)) => {
            format!("{key} = {{ life = 90{rest}\n")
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
        RunPhase::Reward(offers) => format!("{offers:?}"),
        RunPhase::Over(outcome) => format!("{outcome:?}"),
        RunPhase::Fork => String::new(),
    };
    (
        run.hero().clone(),
        run.stats(),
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
        (RunPhase::Fight(..), RunPhase::Reward(offers)) => {
            let after_fight = world.status().hero_stats;
            assert_eq!(run.hero().stats.life, after_fight.life);
            assert_eq!(run.hero().stats.bombs, after_fight.bombs);

            let rewards = &run.expedition.rewards;
            let has_rare = offers.iter().any(|&reward| rewards[reward].is_rare);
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
    for kit in 0..3 {
        let mut run = ExpeditionRun::new(expedition.clone(), kit as u64, kit);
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
    ExpeditionRun::new(Arc::new(Expedition::built_in()), 1, 0)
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
    world.play(Move::Boomerang).unwrap();
    run.follow(&world, Marks::default());
    assert!(!run.is_aided());

    world.replay(&Record::default()).unwrap();
    run.follow(&world, Marks::default());
    run.leave_fight(&world).unwrap();
    assert!(run.is_aided());
    assert!(matches!(run.phase(), RunPhase::Over(Outcome::Lost)));
}

#[test]
fn the_built_in_expedition_has_its_breadth() {
    let expedition = Expedition::built_in();
    let mut foes = 0;
    for region in &expedition.regions {
        foes += region.foes.len() + region.elites.len() + region.bosses.len();
    }
    let mut moves = BTreeSet::new();
    for kit in &expedition.kits {
        moves.extend(kit.hero.profile.moves.iter().copied());
    }
    for reward in &expedition.rewards {
        if let Gift::Move(gained) = reward.gift {
            moves.insert(gained);
        }
    }

    assert!(foes >= 18);
    assert!(moves.len() >= 24);
    assert_eq!(expedition.kits.len(), 3);
    assert!(Move::ALL.iter().all(|built_in| moves.contains(built_in)));
}

fn stored_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/format-1")
        .join(name)
}

#[test]
fn a_run_of_format_1_opens_at_its_very_turn() {
    let run = ExpeditionRun::read(&stored_file("run.json")).unwrap();
    let hero = run.hero();
    let rulebook = run.expedition.library.rulebook();
    let key_of = |held: &Move| rulebook.rule(*held).key.as_str();
    let move_keys: Vec<&str> = hero.profile.moves.iter().map(key_of).collect();
    assert_eq!(&*hero.name, "Cook");
    assert_eq!(move_keys, ["jab", "duck"]);
    assert_eq!(ShareCode(run.seed).to_string(), "8BX02Y");
    assert!(run.is_aided());
    assert_eq!(run.path(), [0, 0, 0]);
    assert_eq!(run.map.len(), 6);
    assert_eq!(run.fights_won(), 2);
    assert_eq!(run.turns(), 7);
    assert_eq!(last_foe_name(&run), "Woodlouse");

    // It goes on with the dice that it had.
    let mut world = World::new();
    run.enter_fight(&mut world).unwrap();
    world.play(hero.profile.moves[0]).unwrap();
    let status = world.status();
    assert_eq!(status.turns, 2);
    assert_eq!(status.hero_stats.life, 31);
    assert_eq!(status.foe_stats.life, 5);
}

#[test]
fn a_history_of_format_1_opens_whole() {
    let runs = RunHistory::read(&stored_file("history.json")).unwrap().runs;
    let won = PastRun {
        date: "2026-12-26".into(),
        expedition: "The Expedition".into(),
        seed: 801_952_898,
        hero: "Brawler".into(),
        won: true,
        last_foe: Some("Dragon".into()),
        fights_won: 13,
        turns: 79,
        aided: true,
    };
    assert_eq!(runs[1], won);
    assert_eq!(Today(won.date).seed(), won.seed);

    let ends: Vec<_> = runs
        .iter()
        .map(|run| (run.won, run.last_foe.as_deref()))
        .collect();
    let expected_ends = [
        (false, Some("Teeth Deer")),
        (true, Some("Dragon")),
        (false, None),
    ];
    assert_eq!(ends, expected_ends);
}
