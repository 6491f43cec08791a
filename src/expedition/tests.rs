use std::sync::Arc;

use bevy::prelude::World;

use super::*;
use crate::battle::{Battle, BattleInternals, Outcome};
use crate::rules::Move;
use crate::save::Marks;

/// Takes one step, or plays one turn, always by the first choice but for a seeded whim.
fn step(run: &mut Run, world: &mut World) {
    let whim = run.seed as usize + run.path().len();
    match run.phase().clone() {
        Phase::Fork => run.go(whim % run.fork().unwrap().stops.len()).unwrap(),
        Phase::Fight(scenario, _) => {
            run.enter_fight(world).unwrap();
            if world.ledger().outcome.is_some() {
                return run.leave_fight(world).unwrap();
            }
            let pilot = crate::Strategy::parse("default", &scenario).unwrap().into();
            world.play(world.choose(&pilot)).unwrap();
            assert!(run.follow(world, Marks::default()));
        }
        Phase::Reward(offers) => {
            let offer = whim % offers.len();
            let ways = run
                .expedition
                .ways_to_take(run.hero(), run.expedition.rewards[offers[offer]].gift);
            run.take(offer, ways[0]).unwrap();
        }
        Phase::Over(_) => {}
    }
}

/// The built-in expedition, with heroes who can't lose.
fn easy() -> Arc<Expedition> {
    let sturdy = |line: &str| match line.split_once(" = { life = ") {
        Some((key @ ("Rabbit" | "Ranger" | "Brawler"), rest)) => {
            format!("{key} = {{ life = 90{rest}\n")
        }
        _ => format!("{line}\n"),
    };
    Arc::new(Expedition::from_toml(&BUILT_IN.lines().map(sturdy).collect::<String>()).unwrap())
}

fn outline(run: &Run) -> impl PartialEq + std::fmt::Debug + use<> {
    let phase = match run.phase() {
        Phase::Fight(_, record) => format!("{record:?}"),
        Phase::Reward(offers) => format!("{offers:?}"),
        Phase::Over(outcome) => format!("{outcome:?}"),
        Phase::Fork => String::new(),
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

#[test]
fn a_run_keeps_to_the_rules_and_reads_back_at_any_step() {
    let (expedition, folder, mut world) = (easy(), tempfile::tempdir().unwrap(), World::new());
    let file = folder.path().join("run.json");
    for seed in 0..3 {
        let (mut run, mut steps) = (Run::new(expedition.clone(), seed, seed as usize), 0);
        while !matches!(run.phase(), Phase::Over(_)) {
            let before = run.phase().clone();
            step(&mut run, &mut world);
            match (before, run.phase()) {
                (Phase::Fork, Phase::Fight(scenario, _)) => {
                    assert_eq!(scenario.hero.stats, run.hero().stats)
                }
                (Phase::Fight(..), Phase::Reward(offers)) => {
                    let (left, kept) = (world.status().hero_stats, run.hero().stats);
                    assert_eq!(
                        (offers.len(), kept.life, kept.bombs),
                        (3, left.life, left.bombs)
                    );
                    let is_common = run.stop().unwrap().kind == StopKind::Foe;
                    assert_eq!(
                        offers
                            .iter()
                            .all(|&reward| !expedition.rewards[reward].is_rare),
                        is_common
                    );
                }
                _ => {}
            }
            assert!(run.hero().profile.moves.len() <= MAX_MOVES);
            steps += 1;
            if steps % 13 == 0 {
                run.write(&file).unwrap();
                assert_eq!(outline(&Run::read(&file).unwrap()), outline(&run));
            }
        }
        assert!(matches!(run.phase(), Phase::Over(Outcome::Won)) && !run.is_aided());
        assert_eq!(&*run.stop().unwrap().foe.as_ref().unwrap().name, "Dragon");
    }
}

#[test]
fn a_rewind_marks_the_run_for_good_and_a_step_out_of_turn_is_refused() {
    let (mut run, mut world) = (
        Run::new(Arc::new(Expedition::built_in()), 1, 0),
        World::new(),
    );
    assert!(run.pass().is_err() && run.take(0, None).is_err() && run.go(9).is_err());
    run.go(0).unwrap();
    assert!(run.go(0).is_err());
    run.enter_fight(&mut world).unwrap();
    world.play(Move::Boomerang).unwrap();
    run.follow(&world, Marks::default());
    assert!(!run.is_aided());
    world.replay(&Default::default()).unwrap();
    run.follow(&world, Marks::default());
    run.leave_fight(&world).unwrap();
    assert!(run.is_aided() && matches!(run.phase(), Phase::Over(Outcome::Lost)));
}

#[test]
fn the_built_in_expedition_has_its_breadth() {
    let expedition = Expedition::built_in();
    let foes = expedition
        .regions
        .iter()
        .map(|region| region.foes.len() + region.elites.len() + region.bosses.len());
    let mut moves: Vec<Move> = expedition
        .kits
        .iter()
        .flat_map(|kit| kit.hero.profile.moves.to_vec())
        .collect();
    moves.extend(expedition.rewards.iter().filter_map(|reward| {
        if let Gift::Move(id) = reward.gift {
            Some(id)
        } else {
            None
        }
    }));
    moves.sort_unstable();
    moves.dedup();
    assert!(foes.sum::<usize>() >= 18 && moves.len() >= 24 && expedition.kits.len() == 3);
    assert!(Move::ALL.iter().all(|&choice| moves.contains(&choice)));
}

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/data/format-1")
        .join(name)
}

#[test]
fn a_run_of_format_1_opens_at_its_very_turn() {
    let (run, mut world) = (Run::read(&sample("run.json")).unwrap(), World::new());
    let (rulebook, hero) = (run.expedition.library.rulebook(), run.hero());
    let moves: Vec<&str> = hero
        .profile
        .moves
        .iter()
        .map(|&id| &*rulebook.rule(id).key)
        .collect();
    assert_eq!((&*hero.name, &moves[..]), ("Cook", &["jab", "duck"][..]));
    assert_eq!(
        (ShareCode(run.seed).to_string(), run.is_aided()),
        ("8BX02Y".into(), true)
    );
    assert_eq!(
        (run.path(), run.map.len(), run.fights_won(), run.turns()),
        (&[0, 0, 0][..], 6, 2, 7)
    );
    assert_eq!(
        &*run.stop().unwrap().foe.as_ref().unwrap().name,
        "Woodlouse"
    );

    // It goes on with the dice that it had.
    run.enter_fight(&mut world).unwrap();
    world.play(hero.profile.moves[0]).unwrap();
    let status = world.status();
    assert_eq!(
        (status.turns, status.hero_stats.life, status.foe_stats.life),
        (2, 31, 5)
    );
}

#[test]
fn a_history_of_format_1_opens_whole() {
    let runs = History::read(&sample("history.json")).unwrap().runs;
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
    let ends: Vec<_> = runs
        .iter()
        .map(|run| (run.won, run.last_foe.as_deref()))
        .collect();
    assert_eq!(
        ends,
        [
            (false, Some("Teeth Deer")),
            (true, Some("Dragon")),
            (false, None)
        ]
    );
    assert_eq!(Today(won.date).seed(), won.seed);
}
