//! The solver and the forecast of a classic fight, held to independent solvers, to the simulator,
//! and to a brute force through the ECS.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice, Happening, Outcome, Refusal, Status};
use dwemthy::odds::{Bracket, Distribution, Forecast, Limits, Pilot, solve};
use dwemthy::sim::{Engine, Job};
use dwemthy::{Move, Progress, Scenario, Strategy};
use proptest::prelude::proptest;

use crate::random;
use crate::sim::{is_plausible, job};
use crate::support::{Folder, data, project, run, watch_this_test};

/// What independent solvers found: a scenario, a strategy unless it is best play, and the bounds.
pub fn reference_rows() -> Vec<(Scenario, Option<String>, [f64; 2])> {
    let mut rows = Vec::new();
    for line in data("odds.csv").lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        let scenario = if cells[0].ends_with(".toml") {
            data_scenario(cells[0])
        } else {
            Scenario::open(cells[0]).unwrap()
        };
        let strategy = match cells[1] {
            "" => None,
            text => Some(text.to_owned()),
        };
        let lower = cells[2].parse().unwrap();
        let upper = cells[3].parse().unwrap();
        rows.push((scenario, strategy, [lower, upper]));
    }
    rows
}

/// Limits that don't depend on how fast the machine is.
pub fn limits(tolerance: f64, mebibytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.tolerance = tolerance;
    limits.time = Duration::from_secs(3600);
    limits.memory = mebibytes << 20;
    limits
}

pub fn chance(scenario: &Scenario, strategy: Option<&str>, limits: Limits) -> Bracket {
    watch_this_test();
    let strategy = strategy.map(|text| Strategy::parse(text, scenario).unwrap());
    let progress = Progress::default();
    solve(&scenario.lineup(), strategy.as_ref(), &limits, &progress).chance()
}

fn data_scenario(file_name: &str) -> Scenario {
    Scenario::open(project("tests/data").join(file_name)).unwrap()
}

fn bracket_in(json: &serde_json::Value) -> Bracket {
    Bracket {
        lower: json["lower"].as_f64().unwrap(),
        upper: json["upper"].as_f64().unwrap(),
    }
}

#[test]
fn every_reference_row_is_bracketed() {
    let rows = reference_rows();
    assert_eq!(rows.len(), 17);
    for (scenario, strategy, [lower, upper]) in rows {
        let found = chance(&scenario, strategy.as_deref(), limits(1e-6, 1024));

        let case = format!("{} with {strategy:?}: {found:?}", scenario.name());
        assert!(found.width() <= 1e-6, "{case}");
        assert!(found.lower <= upper && found.upper >= lower, "{case}");
    }
}

#[test]
fn classic_closes_around_the_known_limit() {
    let result = run("odds classic --tolerance 1e-5 --time-limit 3600 --json").json();

    let found = bracket_in(&result);
    assert!(found.width() <= 1e-5, "{result}");
    assert!(found.lower < 0.004_490_95, "{result}");
    assert!(found.upper > 0.004_490_85, "{result}");
    assert_eq!(result["best_move"], "%");
}

/// The limit on memory stands in for a clock.
#[test]
fn a_foe_with_strong_magick_closes_on_a_small_grid() {
    let found = chance(&data_scenario("charm.toml"), None, limits(1e-6, 100));

    assert!(found.width() <= 1e-6, "{found:?}");
    assert!(found.lower < 0.019_292_65, "{found:?}");
    assert!(found.upper > 0.019_292_38, "{found:?}");
}

#[test]
fn a_fight_too_large_gets_an_honest_bracket_and_a_pointer_to_sim() {
    let ran = run("odds classic --strategy farmer --memory-limit 1 --time-limit 3600 --json");

    assert!(ran.err.contains("memory limit"), "{}", ran.err);
    assert!(ran.err.contains("sim"), "{}", ran.err);
    let found = bracket_in(&ran.json());
    assert!(found.lower < 0.0036 && found.upper > 0.0037, "{found:?}");
}

#[test]
fn best_play_is_refused_where_the_fight_is_too_large() {
    let stats = "life = 900_000_000, strength = 900_000, charisma = 900_000";
    let text = format!(
        "array = [{{ creature = 'Dragon', {stats} }}]
        creatures.Rabbit = {{ {stats} }}"
    );
    Folder::with("vast.toml", &text)
        .run("sim vast.toml --strategy best")
        .refused(&["best", "too large"]);
}

#[test]
fn a_fight_that_never_ends_is_not_won() {
    let text = "
        array = [{ creature = 'Dragon', strength = 1, weapon = 0, charisma = 1, life = 30 }]
        creatures.Rabbit = { life = 5, strength = 1, charisma = 9 }";
    let scenario = Scenario::from_toml(text).unwrap();

    assert!(chance(&scenario, Some("lettuce"), limits(1e-6, 64)).upper < 1e-6);
    assert!(chance(&scenario, None, limits(1e-6, 64)).lower > 1.0 - 1e-6);
}

#[test]
fn best_play_attains_its_bound_in_every_engine() {
    watch_this_test();
    let scenario = data_scenario("loot-run.toml");
    let progress = Progress::default();
    let best = Pilot::from_argument("best", &scenario, &progress).unwrap();
    let mut job = Job::new(scenario, best, 1);

    let tally = job.run(0..200_000, &Progress::default());
    assert!(
        is_plausible(tally.wins(), tally.runs(), 0.166_800, 0.166_801),
        "{}",
        tally.win_rate()
    );

    let by_fast_engine = job.run(0..300, &Progress::default());
    job.engine = Engine::Ecs;
    assert_eq!(job.run(0..300, &Progress::default()), by_fast_engine);
}

proptest! {
    #![proptest_config(random::seeded(40))]

    #[test]
    fn simulations_fall_in_the_bracket_and_nothing_beats_best_play(
        text in random::scenario(false),
        strategy in random::strategy(),
    ) {
        let scenario = Scenario::from_toml(&text).unwrap();
        let of_strategy = chance(&scenario, Some(&strategy), limits(1e-4, 24));
        assert_simulation_agrees(&scenario, &strategy, of_strategy);
        assert_best_play_is_no_worse(&scenario, of_strategy);
    }
}

fn assert_simulation_agrees(scenario: &Scenario, strategy: &str, solved: Bracket) {
    const RUNS: u64 = 20_000;

    let mut job = job(scenario, strategy, 1);
    job.max_turns = 2_000.try_into().unwrap();
    let tally = job.run(0..RUNS, &Progress::default());

    // The solver has no limit on turns, so any unfinished run may be among its wins.
    let unfinished = tally.unfinished() as f64 / RUNS as f64;
    let lower = (solved.lower - unfinished).max(0.0);
    assert!(
        is_plausible(tally.wins(), RUNS, lower, solved.upper),
        "{solved:?} against {}",
        tally.win_rate()
    );
}

fn assert_best_play_is_no_worse(scenario: &Scenario, of_strategy: Bracket) {
    let progress = Progress::default();
    let solution = solve(&scenario.lineup(), None, &limits(1e-3, 12), &progress);
    let best = solution.chance();
    assert!(best.lower <= best.upper, "{best:?}");
    assert!(
        of_strategy.lower <= best.upper,
        "{of_strategy:?} against {best:?}"
    );

    // No opening beats best play, and some opening is best play.
    let openings: Vec<Bracket> = Move::ALL
        .into_iter()
        .filter_map(|choice| solution.chance_after(choice))
        .collect();
    assert!(openings.iter().all(|after| after.lower <= best.upper));
    assert!(openings.iter().any(|after| after.upper >= best.lower));
}

proptest! {
    #![proptest_config(random::seeded(5))]

    /// A charisma of 1 keeps the states finite, and makes lettuce's only use its small hit.
    #[test]
    fn tiny_fights_equal_a_brute_force_through_the_ecs(
        life in 2..5,
        foe_life in 1..4,
        reach in 2..5,
        bombs in 0..2,
        carrot in 0..2,
    ) {
        let text = format!(
            "array = [{{ creature = 'Imp', cargo = ['Carrot'] }}, 'Imp']
            items.Carrot = {{ life = {carrot}, strength = 1 }}
            creatures.Imp = {{ life = {foe_life}, strength = {reach}, charisma = 1 }}
            creatures.Rabbit = {{ life = {life}, strength = 2, charisma = 1, bombs = {bombs} }}"
        );
        let scenario = Scenario::from_toml(&text).unwrap();
        assert_brute_force_agrees(&scenario, Some("sword"), &[Move::Sword]);
        assert_brute_force_agrees(&scenario, Some("lettuce"), &[Move::Lettuce]);
        assert_brute_force_agrees(&scenario, None, &Move::ALL);
    }
}

/// `moves` are those among which the strategy plays the best.
fn assert_brute_force_agrees(scenario: &Scenario, strategy: Option<&str>, moves: &[Move]) {
    const ROUNDING: f64 = 1e-13;

    let found = chance(scenario, strategy, limits(1e-8, 64));
    let truth = BruteForce::new(scenario).best_chance(moves);

    let case = format!("{strategy:?}: {found:?} against {truth}");
    assert!(found.width() <= 1e-8, "{case}");
    assert!(found.lower - ROUNDING <= truth, "{case}");
    assert!(found.upper + ROUNDING >= truth, "{case}");
}

#[test]
fn forecasts_equal_an_enumeration_of_the_turn() {
    let text = "
        array = [{ creature = 'Imp', cargo = ['Charm'] }, { creature = 'Imp', strength = 5 }]
        items.Charm = { life = 1, charisma = 1 }
        creatures.Imp = { life = 1, strength = 3, charisma = 8 }
        creatures.Rabbit = { life = 2, strength = 2, charisma = 7, bombs = 1 }";
    let scenario = Scenario::from_toml(text).unwrap();

    for choice in Move::ALL {
        let forecast = Forecast::new(&scenario.lineup(), choice).unwrap();
        let endings = BruteForce::new(&scenario).endings(&Script::default().with_move(choice));

        let kill = chance_that(&endings, |ending| ending.status.fallen == 1);
        let die = chance_that(&endings, |ending| ending.status.hero_stats.life < 1);
        assert_same_chance(forecast.kill, kill, choice);
        assert_same_chance(forecast.die, die, choice);
        assert_same_damage(&forecast.dealt, &endings, Happening::Hit, choice);
        assert_same_damage(&forecast.taken, &endings, Happening::Retaliated, choice);
    }
}

fn chance_that(endings: &[TurnEnding], holds: impl Fn(&TurnEnding) -> bool) -> f64 {
    let endings = endings.iter().filter(|ending| holds(ending));
    endings.map(|ending| ending.chance).sum()
}

#[track_caller]
fn assert_same_chance(forecast: f64, truth: f64, choice: Move) {
    assert!(truth > 0.0, "{choice}: this never happens");
    assert!(
        (forecast - truth).abs() < 1e-11,
        "{choice}: {forecast} against {truth}"
    );
}

fn assert_same_damage(
    forecast: &Distribution,
    endings: &[TurnEnding],
    happening: fn(i32) -> Happening,
    choice: Move,
) {
    let mut total = 0.0;
    for (damages, each) in forecast.stretches() {
        for damage in damages.clone() {
            let happening = happening(damage as i32);
            let truth = chance_that(endings, |ending| ending.happenings.contains(&happening));
            assert_same_chance(*each, truth, choice);
            total += each;
        }
    }
    assert_same_chance(total, 1.0, choice);
}

/// Finds every way that a fight can go, by trying each roll through the ECS.
struct BruteForce {
    scenario: Arc<Scenario>,
    world: World,
}

/// The moves and the rolls that lead somewhere from the start.
#[derive(Clone, Default)]
struct Script {
    moves: Vec<Move>,
    rolls: Vec<i64>,
}

impl Script {
    fn with_move(&self, choice: Move) -> Self {
        let mut script = self.clone();
        script.moves.push(choice);
        script
    }

    fn with_roll(&self, roll: i64) -> Self {
        let mut script = self.clone();
        script.rolls.push(roll);
        script
    }
}

struct TurnEnding {
    chance: f64,
    status: Status,
    happenings: Vec<Happening>,
    script: Script,
}

/// All that tells the states of a tiny fight apart.
#[derive(Clone, Copy, PartialEq)]
struct TinyState {
    life: i32,
    bombs: i32,
    foe_life: i32,
    fallen: usize,
    outcome: Option<Outcome>,
}

impl TinyState {
    fn of(status: &Status) -> Self {
        Self {
            life: status.hero_stats.life,
            bombs: status.hero_stats.bombs,
            foe_life: status.foe_stats.life,
            fallen: status.fallen,
            outcome: status.outcome,
        }
    }

    fn allows(self, choice: Move) -> bool {
        self.outcome.is_none() && (choice != Move::Bomb || self.bombs > 0)
    }
}

/// A state, how to get there, and for each move the chance of each next state, by its index.
struct ReachedState {
    state: TinyState,
    script: Script,
    nexts_by_move: Vec<Vec<(f64, usize)>>,
}

impl BruteForce {
    fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone().into(),
            world: World::new(),
        }
    }

    /// Plays a script from the start, and returns what happened in its last turn.
    fn play(&mut self, script: &Script) -> Result<Vec<Happening>, Refusal> {
        let rolls = script.rolls[..].into();
        self.world
            .start_battle(self.scenario.clone(), Dice::Scripted { rolls });
        let mut happenings = Vec::new();
        for &choice in &script.moves {
            happenings = self.world.play(choice)?.to_vec();
        }
        Ok(happenings)
    }

    /// Every way to finish the last turn of a script.
    fn endings(&mut self, script: &Script) -> Vec<TurnEnding> {
        // A roll of -1 is refused, in words that end with the highest roll, unless the turn needs no more.
        let refusal = match self.play(&script.with_roll(-1)) {
            Err(refusal) => refusal.to_string(),
            Ok(happenings) => {
                return vec![TurnEnding {
                    chance: 1.0,
                    status: self.world.status(),
                    happenings,
                    script: script.clone(),
                }];
            }
        };
        let (_, highest_roll) = refusal.rsplit_once(' ').unwrap();
        let sides = highest_roll.parse::<i64>().unwrap() + 1;

        let mut endings = Vec::new();
        for roll in 0..sides {
            endings.extend(self.endings(&script.with_roll(roll)));
        }
        for ending in &mut endings {
            ending.chance /= sides as f64;
        }
        endings
    }

    /// Every state that `moves` can lead to. The first is the start.
    fn reachable_states(&mut self, moves: &[Move]) -> Vec<ReachedState> {
        let mut reached = Vec::new();
        self.play(&Script::default()).unwrap();
        find_or_add(&mut reached, &self.world.status(), Script::default());

        let mut index = 0;
        while index < reached.len() {
            for &choice in moves {
                if !reached[index].state.allows(choice) {
                    continue;
                }
                let mut nexts = Vec::new();
                for ending in self.endings(&reached[index].script.with_move(choice)) {
                    let next = find_or_add(&mut reached, &ending.status, ending.script);
                    nexts.push((ending.chance, next));
                }
                reached[index].nexts_by_move.push(nexts);
            }
            index += 1;
        }
        reached
    }

    /// The chance to win when each turn plays the best of `moves`, by value iteration.
    fn best_chance(&mut self, moves: &[Move]) -> f64 {
        const SWEEPS: usize = 200;

        let states = self.reachable_states(moves);
        let mut values: Vec<f64> = states
            .iter()
            .map(|reached| f64::from(reached.state.outcome == Some(Outcome::Won)))
            .collect();
        for _ in 0..SWEEPS {
            for (index, reached) in states.iter().enumerate() {
                for nexts in &reached.nexts_by_move {
                    let worth = nexts
                        .iter()
                        .map(|&(chance, next)| chance * values[next])
                        .sum();
                    values[index] = values[index].max(worth);
                }
            }
        }
        values[0]
    }
}

fn find_or_add(reached: &mut Vec<ReachedState>, status: &Status, script: Script) -> usize {
    let state = TinyState::of(status);
    if let Some(index) = reached.iter().position(|known| known.state == state) {
        return index;
    }
    reached.push(ReachedState {
        state,
        script,
        nexts_by_move: Vec::new(),
    });
    reached.len() - 1
}
