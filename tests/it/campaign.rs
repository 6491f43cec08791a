//! The campaign stays fair.

use dwemthy::{Move, Scenario};

use crate::odds::{chance, limits};
use crate::support::{Ran, project, run};

fn levels() -> Vec<Scenario> {
    let mut files: Vec<_> = std::fs::read_dir(project("assets/campaign"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    files
        .iter()
        .map(|file| Scenario::open(file.file_stem().unwrap()).unwrap())
        .collect()
}

#[test]
fn it_gets_harder_by_thirds_and_rewards_thought() {
    let levels = levels();
    let best: Vec<_> = levels
        .iter()
        .map(|level| chance(level, None, limits(1e-3, 512)))
        .collect();
    assert!(
        levels.len() >= 10 && best[0].lower >= 0.95 && best[best.len() - 1].upper <= 0.70,
        "{best:?}"
    );
    assert!(best.iter().all(|chance| chance.lower >= 0.40), "{best:?}");
    let thirds: Vec<_> = best.chunks(best.len().div_ceil(3)).collect();
    for pair in thirds.windows(2) {
        assert!(
            pair[0]
                .iter()
                .all(|earlier| pair[1].iter().all(|later| later.upper < earlier.lower)),
            "{pair:?}"
        );
    }
    for (level, best) in levels.iter().zip(&best).skip(2) {
        for choice in Move::ALL {
            let one_button = chance(level, choice.name(), limits(1e-3, 512));
            assert!(
                best.lower - one_button.upper >= 0.20,
                "{} with {choice}: {one_button:?} against {best:?}",
                level.name()
            );
        }
    }
}

#[test]
fn every_level_has_expectations_and_meets_them() {
    let listed = run("list --json").json();
    let names: Vec<&str> = listed["campaign"]
        .as_array()
        .unwrap()
        .iter()
        .map(|level| level["name"].as_str().unwrap())
        .collect();
    let Ran { status, out, err } = run(&format!("verify {}", names.join(" ")));
    assert!(
        status == Some(0) && err.is_empty() && names.len() >= 10,
        "{out}{err}"
    );
}
