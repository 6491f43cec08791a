//! Rules of a file's own, on every engine.

use dwemthy::odds::{Bracket, Pilot, solve};
use dwemthy::sim::{Engine, Job, VectorKind};
use dwemthy::war::{War, Winner};
use dwemthy::{Progress, Scenario};
use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use crate::odds::{chance, limits};
use crate::random;
use crate::random_rules::{Size, rules};
use crate::sim::{FIRST_LONG_RUN_NUMBER, is_plausible, job, play};
use crate::support::{Folder, data, watch_this_test};
use crate::war::plan;

/// A chance to win, from an independent solver.
struct ReferenceOdds {
    scenario: Scenario,
    /// `None` for best play.
    strategy: Option<String>,
    chance: f64,
}

fn reference_odds() -> Vec<ReferenceOdds> {
    let mut rows = rows_of("odds-of-own-moves.csv", |name| {
        Scenario::open(name).unwrap()
    });
    rows.extend(rows_of("reactions/odds.csv", |name| {
        Scenario::from_toml(&data(&format!("reactions/{name}"))).unwrap()
    }));
    rows
}

fn rows_of(table: &str, open: fn(&str) -> Scenario) -> Vec<ReferenceOdds> {
    let read_row = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let [scenario, strategy, chance] = cells[..] else {
            panic!("{line}")
        };
        ReferenceOdds {
            scenario: open(scenario),
            strategy: match strategy {
                "" => None,
                rules => Some(rules.into()),
            },
            chance: chance.parse().unwrap(),
        }
    };
    data(table).lines().skip(1).map(read_row).collect()
}

/// How some fights between one hero and one array ended.
#[derive(Clone, Copy, Debug, Default)]
struct DuelResults {
    duels: u64,
    wins: u64,
    undecided: u64,
}

impl DuelResults {
    /// Plays them as wars of one against one.
    fn of_wars(scenario: &Scenario, strategy: &str, duels: u64) -> Self {
        const MAX_TICKS: u64 = 80;
        let mut plan = plan(scenario, strategy, [1, 1], true, 0);
        watch_this_test();
        let mut results = Self {
            duels,
            ..Self::default()
        };
        for seed in 0..duels {
            plan.seed = seed;
            let mut war = War::muster(&plan).unwrap();
            while !war.is_over() && war.census().tick < MAX_TICKS {
                war.tick();
            }
            results.wins += u64::from(war.winner() == Some(Winner::Heroes));
            // A hero who dies with its last foe draws a war, and loses a duel.
            results.undecided += u64::from(war.winner().is_none() && war.census().heroes > 0);
        }
        results
    }

    /// Any of the undecided might yet have been won.
    fn agree_with(self, exact: Bracket) -> bool {
        let share_undecided = self.undecided as f64 / self.duels as f64;
        let lower = (exact.lower - share_undecided).max(0.0);
        is_plausible(self.wins, self.duels, lower, exact.upper)
    }
}

#[test]
fn every_reference_row_is_bracketed_and_simulated() {
    const RUNS: u64 = 200_000;
    /// The reference has nine decimals.
    const ROUNDING: f64 = 1e-9;

    let rows = reference_odds();
    assert_eq!(rows.len(), 20);
    for row in rows {
        let name = row.scenario.name();
        let strategy = row.strategy.as_deref();

        let found = chance(&row.scenario, strategy, limits(1e-6, 1024));
        let bracket = found.lower - ROUNDING..=found.upper + ROUNDING;
        assert!(found.width() <= 1e-6, "{name} {found:?}");
        assert!(bracket.contains(&row.chance), "{name} {found:?}");

        let argument = strategy.unwrap_or("best");
        let pilot = Pilot::from_argument(argument, &row.scenario, &Progress::default()).unwrap();
        let tally = play(&Job::new(row.scenario.clone(), pilot, 5), 0..RUNS);
        assert!(
            is_plausible(tally.wins(), RUNS, row.chance, row.chance),
            "{name} with {argument}: {}",
            tally.win_rate()
        );
    }
}

#[test]
fn a_war_of_one_against_one_has_the_reference_odds() {
    for row in reference_odds() {
        let Some(strategy) = row.strategy else {
            continue;
        };
        let results = DuelResults::of_wars(&row.scenario, &strategy, 600);
        assert!(
            is_plausible(results.wins, results.duels, row.chance, row.chance),
            "{} with {strategy}: {results:?}",
            row.scenario.name()
        );
    }
}

/// A foe whose pattern lists a move of some 1,800 parts so many times.
fn folder_with_long_moves(pattern_length: usize) -> Folder {
    let sum = ["t"; 300].join("+");
    let pattern = vec!["'rant'"; pattern_length].join(", ");
    let scenario = format!(
        "array = ['Bore']
        traits.t = 0
        moves.rant = {{ heal = '{sum}', guard = '{sum}', damage = '{sum}+1' }}
        creatures.Bore = {{ life = 30, charisma = 1, moves = [{pattern}] }}"
    );
    Folder::with("s.toml", scenario)
}

#[test]
fn rules_too_large_to_compile_name_the_engine_that_ran_and_the_limit() {
    const SIM: &str = "sim s.toml --runs 20 --seed 1 --json";
    let too_large = folder_with_long_moves(32);

    let swapped = too_large.run(SIM);
    for words in ["too large to compile", "50,000", "ecs"] {
        assert_eq!(swapped.err.matches(words).count(), 1, "{}", swapped.err);
    }
    let swapped = swapped.json();
    assert_eq!(swapped["timing"]["engine"], "ecs");

    let asked_for = too_large.run(&format!("{SIM} --engine ecs"));
    assert!(!asked_for.err.contains("compile"), "{}", asked_for.err);

    // The same fight, since the pattern only repeats one move.
    let small = folder_with_long_moves(1).run(SIM);
    assert!(!small.err.contains("compile"), "{}", small.err);
    let small = small.json();
    assert_eq!(small["timing"]["engine"], VectorKind::best().name());
    assert_eq!(small["checksum"], swapped["checksum"]);
}

#[test]
fn a_war_of_rules_too_large_to_compile_warns_and_is_the_same_war() {
    const WAR: &str =
        "war s.toml --formation melee --heroes 20 --arrays 20 --ticks 3 --seed 1 --json";
    let plain = folder_with_long_moves(32).run(WAR);
    assert!(plain.err.contains("limit of 50,000"), "{}", plain.err);

    let compiled = folder_with_long_moves(1).run(WAR);
    assert!(!compiled.err.contains("compile"), "{}", compiled.err);
    assert_eq!(plain.json()["regiments"], compiled.json()["regiments"]);
}

#[test]
fn a_question_on_rules_too_large_to_compile_warns_once() {
    let line = "sweep s.toml --vary Bore.life=10..12 --runs 5 --seed 1";
    let sweep = folder_with_long_moves(32).run(line);
    let warnings = sweep.err.matches("too large to compile").count();
    assert_eq!(warnings, 1, "{}", sweep.err);
    sweep.ok();
}

proptest! {
    #![proptest_config(random::seeded(200))]

    #[test]
    fn every_engine_and_thread_count_plays_the_same_fights(
        seed in any::<u64>(),
        run_count in 1..400_u64,
        max_turns in 1..60_u32,
    ) {
        let size = if seed % 2 == 0 { Size::Wild } else { Size::Small };
        let (text, strategy) = rules(seed, size);
        let mut job = job(&Scenario::from_toml(&text).unwrap(), &strategy, seed);
        job.max_turns = max_turns.try_into().unwrap();
        let first_run = FIRST_LONG_RUN_NUMBER - 99;
        let runs = first_run..first_run + run_count;

        job.engine = Engine::Ecs;
        job.threads = 1;
        let expected = play(&job, runs.clone());

        for (vectors, threads) in VectorKind::available().into_iter().zip(1..) {
            job.engine = Engine::Fast(vectors);
            job.threads = threads;
            let played = play(&job, runs.clone());
            prop_assert_eq!(&played, &expected, "{:?}\n{}\n{}", vectors, text, strategy);
        }
    }
}

proptest! {
    #![proptest_config(random::seeded(40))]

    #[test]
    fn simulations_and_wars_fall_in_the_bracket_and_nothing_beats_best_play(seed in any::<u64>()) {
        let (text, strategy) = rules(seed, Size::Small);
        let scenario = Scenario::from_toml(&text).unwrap();
        let exact = chance(&scenario, Some(&strategy), limits(1e-4, 16));

        let mut job = job(&scenario, &strategy, 1);
        job.max_turns = 300.try_into().unwrap();
        let tally = play(&job, 0..20_000);
        let simulated = DuelResults {
            duels: 20_000,
            wins: tally.wins(),
            undecided: tally.unfinished(),
        };
        let in_wars = DuelResults::of_wars(&scenario, &strategy, 100);
        for results in [simulated, in_wars] {
            prop_assert!(
                results.agree_with(exact),
                "{exact:?} against {results:?}\n{text}\n{strategy}"
            );
        }

        let solution = solve(&scenario.lineup(), None, &limits(1e-3, 16), &Progress::default());
        let best = solution.chance();
        prop_assert!(exact.lower <= best.upper, "{exact:?} against {best:?}\n{text}");
        prop_assert!(best.lower <= best.upper, "{best:?}\n{text}");
    }

    #[test]
    fn threads_and_vectors_dont_change_a_war(seed in any::<u64>()) {
        let (text, strategy) = rules(seed, Size::Small);
        let scenario = Scenario::from_toml(&text).unwrap();
        let mut plan = plan(&scenario, &strategy, [2_000, 1_000], true, seed);
        watch_this_test();

        let mut ends = Vec::new();
        for (vectors, threads) in VectorKind::available().into_iter().zip(1..) {
            plan.vectors = vectors;
            plan.threads = threads;
            let mut war = War::muster(&plan).unwrap();
            for _ in 0..6 {
                war.tick();
            }
            ends.push((war.census(), war.checksum()));
        }
        prop_assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
    }
}
