//! The time to close a bracket to the default tolerance.

use dwemthy::odds::{Limits, solve};
use dwemthy::{Progress, Scenario, Strategy};

use crate::ratios::Bench;

pub fn measure(bench: &mut Bench) {
    let rows = include_str!("../../tests/data/odds.csv")
        .lines()
        .skip(1)
        .chain(["classic,"]);
    let rows = rows.chain(
        include_str!("../../tests/data/odds-of-own-moves.csv")
            .lines()
            .skip(1),
    );
    for (index, row) in rows.enumerate() {
        let cells: Vec<&str> = row.split(',').collect();
        let path = format!("{}/tests/data/{}", env!("CARGO_MANIFEST_DIR"), cells[0]);
        let scenario = Scenario::open(if cells[0].ends_with(".toml") {
            &path
        } else {
            cells[0]
        })
        .unwrap();
        let strategy = Some(cells[1])
            .filter(|text| !text.is_empty())
            .map(|text| Strategy::parse(text, &scenario).unwrap());
        let name = format!(
            "odds/{index}_{}_{}",
            cells[0],
            if strategy.is_some() {
                "strategy"
            } else {
                "best"
            }
        );
        bench.calls(
            &name,
            || scenario.lineup(),
            move |lineup| {
                assert_eq!(
                    solve(
                        lineup,
                        strategy.as_ref(),
                        &Limits::default(),
                        &Progress::default()
                    )
                    .shortfall(),
                    None
                );
            },
        );
    }
}
