//! Rules of a file's own, on every engine.

use dwemthy::odds::{Bracket, Pilot, solve};
use dwemthy::sim::{Engine, Job, VectorKind};
use dwemthy::war::{War, Winner};
use dwemthy::{Progress, Scenario};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::odds::{chance, limits};
use crate::random;
use crate::random_rules::{Size, rules};
use crate::sim::{is_plausible, job};
use crate::support::data;
use crate::war::plan;

fn reference_rows() -> Vec<(Scenario, Option<String>, f64)> {
    let row = |line: &str| {
        let [scenario, strategy, truth] = line.split(',').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        (
            Scenario::open(scenario).unwrap(),
            (!strategy.is_empty()).then(|| strategy.into()),
            truth.parse().unwrap(),
        )
    };
    data("odds-of-own-moves.csv")
        .lines()
        .skip(1)
        .map(row)
        .collect()
}

#[test]
fn every_reference_row_is_bracketed_and_simulated() {
    let rows = reference_rows();
    assert_eq!(rows.len(), 11);
    for (scenario, strategy, truth) in rows {
        let (name, found) = (
            scenario.name(),
            chance(&scenario, strategy.as_deref(), limits(1e-6, 1024)),
        );
        // The reference has nine decimals.
        assert!(
            found.width() <= 1e-6 && (found.lower - 1e-9..=found.upper + 1e-9).contains(&truth),
            "{name} {found:?}"
        );
        let pilot = Pilot::from_argument(
            strategy.as_deref().unwrap_or("best"),
            &scenario,
            &Progress::default(),
        );
        let job = Job::new(scenario.clone(), pilot.unwrap(), 5);
        let tally = job.run(0..200_000, &Progress::default());
        assert!(
            is_plausible(tally.wins(), 200_000, truth, truth),
            "{name} {strategy:?}: {}",
            tally.win_rate()
        );
    }
}

/// The wins and the undecided among so many wars of one against one.
fn duels(scenario: &Scenario, strategy: &str, count: u64) -> [u64; 2] {
    let mut plan = plan(scenario, strategy, [1, 1], true, 0);
    let winners: Vec<Option<Winner>> = (0..count)
        .map(|seed| {
            plan.seed = seed;
            let mut war = War::muster(&plan).unwrap();
            while war.winner().is_none() && war.census().tick < 80 {
                war.tick();
            }
            war.winner()
        })
        .collect();
    [Some(Winner::Heroes), None]
        .map(|wanted| winners.iter().filter(|&&winner| winner == wanted).count() as u64)
}

fn agrees([wins, undecided]: [u64; 2], runs: u64, exact: Bracket) -> bool {
    is_plausible(
        wins,
        runs,
        (exact.lower - undecided as f64 / runs as f64).max(0.0),
        exact.upper,
    )
}

#[test]
fn a_war_of_one_against_one_has_the_reference_odds() {
    for (scenario, strategy, truth) in reference_rows() {
        let Some(strategy) = strategy else { continue };
        let [wins, _] = duels(&scenario, &strategy, 600);
        assert!(
            is_plausible(wins, 600, truth, truth),
            "{} with {strategy}: {wins}",
            scenario.name()
        );
    }
}

proptest! {
    #![proptest_config(random::seeded(200))]

    #[test]
    fn every_engine_and_thread_count_plays_the_same_fights(seed in any::<u64>(), runs in 1..400_u64, max_turns in 1..60_u32) {
        let (text, strategy) = rules(seed, if seed % 2 == 0 { Size::Wild } else { Size::Small });
        let scenario = Scenario::from_toml(&text).unwrap();
        let mut job = job(&scenario, &strategy, seed);
        (job.max_turns, job.engine, job.threads) = (max_turns.try_into().unwrap(), Engine::Ecs, 1);
        let runs = (1 << 32) - 99..(1 << 32) - 99 + runs;
        let played = job.run(runs.clone(), &Progress::default());
        for (vectors, threads) in VectorKind::available().into_iter().zip(1..) {
            (job.engine, job.threads) = (Engine::Fast(vectors), threads);
            prop_assert_eq!(&job.run(runs.clone(), &Progress::default()), &played, "{:?}\n{}\n{}", vectors, text, strategy);
        }
    }
}

proptest! {
    #![proptest_config(random::seeded(40))]

    #[test]
    fn simulations_and_wars_fall_in_the_bracket_and_nothing_beats_best_play(seed in any::<u64>()) {
        let (text, strategy) = rules(seed, Size::Small);
        let scenario = Scenario::from_toml(&text).unwrap();
        let own = chance(&scenario, Some(&strategy), limits(1e-4, 16));
        let mut job = job(&scenario, &strategy, 1);
        job.max_turns = 300.try_into().unwrap();
        let tally = job.run(0..20_000, &Progress::default());
        prop_assert!(agrees([tally.wins(), tally.unfinished()], 20_000, own), "{own:?} against {}\n{text}\n{strategy}", tally.win_rate());
        prop_assert!(agrees(duels(&scenario, &strategy, 100), 100, own), "{own:?}\n{text}\n{strategy}");

        let solution = solve(&scenario.lineup(), None, &limits(1e-3, 16), &Progress::default());
        let best = solution.chance();
        prop_assert!(own.lower <= best.upper && best.lower <= best.upper, "{own:?} against {best:?}\n{text}");
    }

    #[test]
    fn threads_and_vectors_dont_change_a_war(seed in any::<u64>()) {
        let (text, strategy) = rules(seed, Size::Small);
        let mut plan = plan(&Scenario::from_toml(&text).unwrap(), &strategy, [2_000, 1_000], true, seed);
        let mut ends = Vec::new();
        for (vectors, threads) in VectorKind::available().into_iter().zip(1..) {
            (plan.vectors, plan.threads) = (vectors, threads);
            let mut war = War::muster(&plan).unwrap();
            (0..6).for_each(|_| war.tick());
            ends.push((war.census(), war.checksum()));
        }
        prop_assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
    }
}
