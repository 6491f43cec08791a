//! The time to close a bracket to the default tolerance.

use dwemthy::odds::{Limits, solve};
use dwemthy::{Progress, Scenario, Strategy};

use crate::ratios::Bench;

const CLASSIC_RULES: &str = include_str!("../../tests/data/odds.csv");
const OWN_RULES: &str = include_str!("../../tests/data/odds-of-own-moves.csv");

pub fn measure(bench: &mut Bench) {
    // A row starts with a scenario and a strategy, which is blank for best play.
    let mut rows: Vec<&str> = CLASSIC_RULES.lines().skip(1).collect();
    rows.push("classic,");
    rows.extend(OWN_RULES.lines().skip(1));

    for (index, row) in rows.into_iter().enumerate() {
        let cells: Vec<&str> = row.split(',').collect();
        let scenario = open(cells[0]);
        let (player, strategy) = match cells[1] {
            "" => ("best", None),
            rules => ("strategy", Some(Strategy::parse(rules, &scenario).unwrap())),
        };
        bench.calls(
            &format!("odds/{index}_{}_{player}", cells[0]),
            || scenario.lineup(),
            move |lineup| {
                let limits = Limits::default();
                let solution = solve(lineup, strategy.as_ref(), &limits, &Progress::default());
                assert_eq!(solution.shortfall(), None);
            },
        );
    }
}

fn open(name: &str) -> Scenario {
    if name.ends_with(".toml") {
        Scenario::open(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    } else {
        Scenario::open(name).unwrap()
    }
}
