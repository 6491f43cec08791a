//! Simulations, wars and odds by a line of words, so that a browser's results and speed can be set beside a computer's.

use crate::input::InputError;
use crate::odds::{Limits, solve};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::Job;
use crate::strategy::Strategy;
use crate::war::{Formation, Plan, War};

const SEED: u64 = 1;

/// The checksum of `sim SCENARIO STRATEGY RUNS` or of `war SCENARIO CREATURES TICKS`, or the bounds of
/// `odds SCENARIO`. A war has so many a side, or with 0 those of its table.
#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub fn checksum_of(line: &str) -> Result<String, String> {
    let words: Vec<&str> = line.split(' ').collect();
    let number = |word: &str| word.parse::<u64>().map_err(|error| error.to_string());
    let result = match words[..] {
        ["sim", name, strategy, runs] => simulate(name, strategy, number(runs)?),
        ["war", name, count, ticks] => wage_war(name, number(count)?, number(ticks)?),
        ["odds", name] => find_odds(name),
        _ => return Err(format!("{line} is no sim, war or odds")),
    };
    result.map_err(|error| error.to_string())
}

fn simulate(name: &str, strategy: &str, runs: u64) -> Result<String, InputError> {
    let scenario = Scenario::open(name)?;
    let strategy = Strategy::parse(strategy, &scenario)?;
    let tally = Job::new(scenario, strategy, SEED).run(0..runs, &Progress::default());
    Ok(format!("{:016x}", tally.checksum()))
}

fn wage_war(name: &str, count: u64, ticks: u64) -> Result<String, InputError> {
    let scenario = Scenario::open(name)?;
    let plan = if count == 0 {
        Plan::of_regiments(scenario, SEED)?
    } else {
        let strategy = Strategy::parse("default", &scenario)?;
        let mut plan = Plan::new(scenario, strategy, count, count, SEED);
        plan.formation = Formation::Melee;
        plan
    };
    let mut war = War::muster(&plan)?;
    for _ in 0..ticks {
        war.tick();
    }
    Ok(format!("{:016x}", war.checksum()))
}

fn find_odds(name: &str) -> Result<String, InputError> {
    let lineup = Scenario::open(name)?.lineup();
    let chance = solve(&lineup, None, &Limits::default(), &Progress::default()).chance();
    Ok(format!("{:.9} to {:.9}", chance.lower, chance.upper))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `.ci/web` holds a browser to the same file.
    #[test]
    fn each_line_gives_what_the_browser_must() {
        let mut found = String::new();
        let expected = include_str!("../web/checksums.txt");
        for row in expected.lines() {
            let (line, _) = row.split_once(": ").unwrap();
            found += &format!("{line}: {}\n", checksum_of(line).unwrap());
        }
        assert!(found == expected, "the file should read:\n{found}");
    }
}
