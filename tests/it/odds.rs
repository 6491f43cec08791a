use std::time::Duration;

use bevy::prelude::World;
use dwemthy::battle::{Battle, Dice, Happening, Outcome, Refusal, Status};
use dwemthy::odds::{Bracket, Forecast, Limits, Pilot, solve};
use dwemthy::sim::{Engine, Job};
use dwemthy::{Move, Progress, Scenario, Strategy};
use proptest::prelude::{prop_assert, proptest};

use crate::random;
use crate::sim::{is_plausible, job};
use crate::support::{Folder, data, project, run};

pub fn reference_rows() -> Vec<(Scenario, Option<String>, [f64; 2])> {
    let row = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let scenario = if cells[0].ends_with(".toml") {
            Scenario::open(project("tests/data").join(cells[0]))
        } else {
            Scenario::open(cells[0])
        };
        (
            scenario.unwrap(),
            Some(cells[1].to_owned()).filter(|text| !text.is_empty()),
            [2, 3].map(|cell| cells[cell].parse().unwrap()),
        )
    };
    data("odds.csv").lines().skip(1).map(row).collect()
}

/// Limits that don't depend on how fast the machine is.
pub fn limits(tolerance: f64, mebibytes: u64) -> Limits {
    let mut limits = Limits::default();
    (limits.tolerance, limits.time, limits.memory) =
        (tolerance, Duration::from_secs(3600), mebibytes << 20);
    limits
}

pub fn chance(scenario: &Scenario, strategy: Option<&str>, limits: Limits) -> Bracket {
    let strategy = strategy.map(|text| Strategy::parse(text, scenario).unwrap());
    solve(
        &scenario.lineup(),
        strategy.as_ref(),
        &limits,
        &Progress::default(),
    )
    .chance()
}

#[test]
fn every_reference_row_is_bracketed() {
    let rows = reference_rows();
    assert_eq!(rows.len(), 17);
    for (scenario, strategy, [lower, upper]) in rows {
        let found = chance(&scenario, strategy.as_deref(), limits(1e-6, 1024));
        assert!(
            found.width() <= 1e-6 && found.lower <= upper && found.upper >= lower,
            "{} with {strategy:?}: {found:?}",
            scenario.name()
        );
    }
}

#[test]
fn classic_closes_around_the_known_limit() {
    let result = run("odds classic --tolerance 1e-5 --time-limit 3600 --json").json();
    let [lower, upper] = ["lower", "upper"].map(|key| result[key].as_f64().unwrap());
    assert!(
        lower < 0.004_490_95 && upper > 0.004_490_85 && upper - lower <= 1e-5,
        "{result}"
    );
    assert_eq!(result["best_move"], "%");
}

/// The limit on memory stands in for a clock.
#[test]
fn a_foe_with_strong_magick_closes_on_a_small_grid() {
    let scenario = Scenario::open(project("tests/data/charm.toml")).unwrap();
    let found = chance(&scenario, None, limits(1e-6, 100));
    assert!(
        found.width() <= 1e-6 && found.lower < 0.019_292_65 && found.upper > 0.019_292_38,
        "{found:?}"
    );
}

#[test]
fn a_fight_too_large_gets_an_honest_bracket_and_a_pointer_to_sim() {
    let ran = run("odds classic --strategy farmer --memory-limit 1 --time-limit 3600 --json");
    assert!(
        ran.err.contains("memory limit") && ran.err.contains("sim"),
        "{}",
        ran.err
    );
    let result = ran.json();
    assert!(
        result["lower"].as_f64().unwrap() < 0.0036 && result["upper"].as_f64().unwrap() > 0.0037,
        "{result}"
    );

    let folder = Folder::with(
        "vast.toml",
        "array = [{ creature = 'Dragon', life = 900_000_000, strength = 900_000, charisma = 900_000 }]\ncreatures.Rabbit = { life = 900_000_000, strength = 900_000, charisma = 900_000 }",
    );
    folder
        .run("sim vast.toml --strategy best")
        .refused(&["best", "too large"]);
}

#[test]
fn a_fight_that_never_ends_is_not_won() {
    let text = "array = [{ creature = 'Dragon', strength = 1, weapon = 0, charisma = 1, life = 30 }]\ncreatures.Rabbit = { life = 5, strength = 1, charisma = 9 }";
    let scenario = Scenario::from_toml(text).unwrap();
    assert!(chance(&scenario, Some("lettuce"), limits(1e-6, 64)).upper < 1e-6);
    assert!(chance(&scenario, None, limits(1e-6, 64)).lower > 1.0 - 1e-6);
}

#[test]
fn best_play_attains_its_bound_in_every_engine() {
    let scenario = Scenario::open(project("tests/data/loot-run.toml")).unwrap();
    let mut job = Job::new(
        scenario.clone(),
        Pilot::from_argument("best", &scenario, &Progress::default()).unwrap(),
        1,
    );
    let tally = job.run(0..200_000, &Progress::default());
    assert!(
        is_plausible(tally.wins(), tally.runs(), 0.166_800, 0.166_801),
        "{}",
        tally.win_rate()
    );
    let fast = job.run(0..300, &Progress::default());
    job.engine = Engine::Ecs;
    assert_eq!(job.run(0..300, &Progress::default()), fast);
}

proptest! {
    #![proptest_config(random::seeded(40))]

    #[test]
    fn simulations_fall_in_the_bracket_and_nothing_beats_best_play(text in random::scenario(false), strategy in random::strategy()) {
        let scenario = Scenario::from_toml(&text).unwrap();
        let own = chance(&scenario, Some(&strategy), limits(1e-4, 24));
        let mut job = job(&scenario, &strategy, 1);
        job.max_turns = 2_000.try_into().unwrap();
        let tally = job.run(0..20_000, &Progress::default());
        let undecided = tally.unfinished() as f64 / 20_000.0;
        prop_assert!(is_plausible(tally.wins(), 20_000, (own.lower - undecided).max(0.0), own.upper), "{own:?} against {}", tally.win_rate());

        let solution = solve(&scenario.lineup(), None, &limits(1e-3, 12), &Progress::default());
        let best = solution.chance();
        prop_assert!(own.lower <= best.upper && best.lower <= best.upper, "{own:?} against {best:?}");
        let openings: Vec<Bracket> = Move::ALL.into_iter().filter_map(|choice| solution.chance_after(choice)).collect();
        prop_assert!(openings.iter().all(|after| after.lower <= best.upper) && openings.iter().any(|after| after.upper >= best.lower));
    }
}

/// Every way that a turn can go, found by trying each roll through the ECS.
struct Enumeration {
    scenario: std::sync::Arc<Scenario>,
    world: World,
}

/// The moves and the rolls that lead somewhere.
type Path = (Vec<Move>, Vec<i64>);

impl Enumeration {
    fn new(scenario: &Scenario) -> Self {
        Self {
            scenario: scenario.clone().into(),
            world: World::new(),
        }
    }

    fn follow(&mut self, (moves, rolls): &Path) -> Result<(Status, Vec<Happening>), Refusal> {
        self.world.start_battle(
            self.scenario.clone(),
            Dice::Scripted {
                rolls: rolls[..].into(),
            },
        );
        let happenings = moves.iter().try_fold(Vec::new(), |_, &choice| {
            self.world.play(choice).map(<[_]>::to_vec)
        })?;
        Ok((self.world.status(), happenings))
    }

    /// The endings of the last move of `path`, with their chances.
    fn endings(&mut self, path: &Path) -> Vec<(f64, Status, Vec<Happening>, Path)> {
        let with = |roll| (path.0.clone(), [&path.1[..], &[roll]].concat());
        // A roll of -1 is refused with its range, unless the turn needs no more.
        let sides = match self.follow(&with(-1)) {
            Ok((status, happenings)) => return vec![(1.0, status, happenings, path.clone())],
            Err(refusal) => {
                refusal
                    .to_string()
                    .rsplit(' ')
                    .next()
                    .unwrap()
                    .parse::<i64>()
                    .unwrap()
                    + 1
            }
        };
        (0..sides)
            .flat_map(|roll| self.endings(&with(roll)))
            .map(|ending| (ending.0 / sides as f64, ending.1, ending.2, ending.3))
            .collect()
    }

    /// The chance to win when each turn plays the best of `moves`, by value iteration over the states reached.
    fn chance(&mut self, moves: &[Move]) -> f64 {
        let key = |status: Status| {
            (
                status.hero_stats.life,
                status.hero_stats.bombs,
                status.foe_stats.life,
                status.fallen,
                status.outcome,
            )
        };
        let mut states = vec![(
            key(self.follow(&Path::default()).unwrap().0),
            Path::default(),
        )];
        let mut choices: Vec<Vec<Vec<(f64, usize)>>> = Vec::new();
        while let Some((state, path)) = states.get(choices.len()).cloned() {
            let mut options = Vec::new();
            for &choice in moves
                .iter()
                .filter(|&&choice| state.4.is_none() && (choice != Move::Bomb || state.1 > 0))
            {
                let mut next = Vec::new();
                for (chance, status, _, path) in
                    self.endings(&([&path.0[..], &[choice]].concat(), path.1.clone()))
                {
                    let index = states
                        .iter()
                        .position(|(known, _)| *known == key(status))
                        .unwrap_or(states.len());
                    states.extend((index == states.len()).then(|| (key(status), path)));
                    next.push((chance, index));
                }
                options.push(next);
            }
            choices.push(options);
        }
        let mut values: Vec<f64> = states
            .iter()
            .map(|(state, _)| f64::from(state.4 == Some(Outcome::Won)))
            .collect();
        for index in (0..values.len()).cycle().take(200 * values.len()) {
            values[index] = choices[index]
                .iter()
                .map(|next| next.iter().map(|&(chance, to)| chance * values[to]).sum())
                .fold(values[index], f64::max);
        }
        values[0]
    }
}

proptest! {
    #![proptest_config(random::seeded(5))]

    /// A charisma of 1 keeps the states finite, and makes lettuce's only use its small hit.
    #[test]
    fn tiny_fights_equal_a_brute_force_through_the_ecs(life in 2..5, foe_life in 1..4, reach in 2..5, bombs in 0..2, carrot in 0..2) {
        let text = format!(
            "array = [{{ creature = 'Imp', cargo = ['Carrot'] }}, 'Imp']\nitems.Carrot = {{ life = {carrot}, strength = 1 }}
            creatures.Imp = {{ life = {foe_life}, strength = {reach}, charisma = 1 }}
            creatures.Rabbit = {{ life = {life}, strength = 2, charisma = 1, bombs = {bombs} }}"
        );
        let scenario = Scenario::from_toml(&text).unwrap();
        for (strategy, moves) in [(Some("sword"), &[Move::Sword][..]), (Some("lettuce"), &[Move::Lettuce]), (None, &Move::ALL)] {
            let (found, truth) = (chance(&scenario, strategy, limits(1e-8, 64)), Enumeration::new(&scenario).chance(moves));
            prop_assert!(found.width() <= 1e-8 && (found.lower - 1e-13..=found.upper + 1e-13).contains(&truth), "{strategy:?}: {found:?} against {truth}");
        }
    }
}

#[test]
fn forecasts_equal_an_enumeration_of_the_turn() {
    let text = "array = [{ creature = 'Imp', cargo = ['Charm'] }, { creature = 'Imp', strength = 5 }]\nitems.Charm = { life = 1, charisma = 1 }
        creatures.Imp = { life = 1, strength = 3, charisma = 8 }\ncreatures.Rabbit = { life = 2, strength = 2, charisma = 7, bombs = 1 }";
    let scenario = Scenario::from_toml(text).unwrap();
    for choice in Move::ALL {
        let (forecast, endings) = (
            Forecast::new(&scenario.lineup(), choice).unwrap(),
            Enumeration::new(&scenario).endings(&(vec![choice], Vec::new())),
        );
        let share = |test: &dyn Fn(&Status, &[Happening]) -> bool| {
            endings
                .iter()
                .filter(|ending| test(&ending.1, &ending.2))
                .map(|ending| ending.0)
                .sum::<f64>()
        };
        let mut pairs = vec![
            (forecast.kill, share(&|status, _| status.fallen == 1)),
            (forecast.die, share(&|status, _| status.hero_stats.life < 1)),
        ];
        for (distribution, happening) in [
            (&forecast.dealt, Happening::Hit as fn(i32) -> Happening),
            (&forecast.taken, Happening::Retaliated),
        ] {
            let each = distribution
                .stretches()
                .iter()
                .flat_map(|(range, each)| range.clone().map(move |damage| (damage as i32, *each)));
            pairs.push((each.clone().map(|(_, each)| each).sum(), 1.0));
            pairs.extend(each.map(|(damage, each)| {
                (
                    each,
                    share(&|_, happenings| happenings.contains(&happening(damage))),
                )
            }));
        }
        assert!(
            pairs
                .iter()
                .all(|(found, truth)| (found - truth).abs() < 1e-11 && *truth > 0.0),
            "{choice}: {pairs:?}"
        );
    }
}
