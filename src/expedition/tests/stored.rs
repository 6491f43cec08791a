//! What earlier releases stored.

use std::path::{Path, PathBuf};

use bevy::prelude::World;

use super::{last_foe_name, take_step};
use crate::battle::Battle;
use crate::expedition::{
    Career, Expedition, ExpeditionRun, PastRun, RunHistory, RunPhase, Sightings, Today,
};
use crate::rules::Move;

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
    assert_eq!(run.code.to_string(), "8BX02Y");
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
        rank: 0,
        locked: 0,
        build: None,
        met: Sightings::default(),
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

#[test]
fn a_history_of_format_1_keeps_every_run_when_written_again_and_its_win_opens_a_rank() {
    let history = RunHistory::read(&stored_file("history.json")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("history.json");
    history.write(&file).unwrap();
    assert_eq!(RunHistory::read(&file).unwrap().runs, history.runs);
    assert_eq!(Career::of(&Expedition::built_in(), &history.runs).rank, 1);
}

#[test]
fn a_built_in_run_of_format_1_goes_on_to_its_end_under_its_own_rules() {
    let mut run = ExpeditionRun::read(&stored_file("built-in-run.json")).unwrap();
    let stops: Vec<usize> = run.map.iter().map(|fork| fork.stops.len()).collect();
    assert_eq!(stops, [2, 2, 2, 3, 1, 3, 2, 2, 3, 1, 3, 2, 3, 1, 1]);
    // The second stop was a rest, which healed at once.
    assert_eq!(run.lives()[..4], [64, 47, 64, 33]);
    assert_eq!(last_foe_name(&run), "Blacksmith Toad");
    assert!(!run.expedition.has_coins());

    let mut world = World::new();
    while !matches!(run.phase(), RunPhase::Over(_)) {
        take_step(&mut run, &mut world);
    }
    assert!(run.turns() > 17);
}
