//! The campaign stays fair.

use dwemthy::odds::Bracket;
use dwemthy::{Move, Scenario};

use crate::odds::{chance, limits};
use crate::support::{project, run};

/// The first levels may be won by pressing one button.
const LEVELS_FOR_ONE_MOVE: usize = 2;

fn levels() -> Vec<Scenario> {
    let entries = std::fs::read_dir(project("assets/campaign")).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
        .iter()
        .map(|file| Scenario::open(file.file_stem().unwrap()).unwrap())
        .collect()
}

/// `None` is best play.
fn chance_to_win(level: &Scenario, strategy: Option<&str>) -> Bracket {
    chance(level, strategy, limits(1e-3, 512))
}

#[test]
fn it_gets_harder_by_thirds_and_rewards_thought() {
    let levels = levels();
    assert!(levels.len() >= 10);
    let best: Vec<_> = levels
        .iter()
        .map(|level| chance_to_win(level, None))
        .collect();
    assert!(best[0].lower >= 0.95, "{best:?}");
    assert!(best[best.len() - 1].upper <= 0.70, "{best:?}");
    assert!(best.iter().all(|chance| chance.lower >= 0.40), "{best:?}");

    let thirds: Vec<_> = best.chunks(best.len().div_ceil(3)).collect();
    for pair in thirds.windows(2) {
        for earlier in pair[0] {
            assert!(
                pair[1].iter().all(|later| later.upper < earlier.lower),
                "{pair:?}"
            );
        }
    }

    for (level, best) in levels.iter().zip(&best).skip(LEVELS_FOR_ONE_MOVE) {
        for choice in Move::ALL {
            let one_button = chance_to_win(level, choice.name());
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
    let levels = listed["campaign"].as_array().unwrap();
    let names: Vec<&str> = levels
        .iter()
        .map(|level| level["name"].as_str().unwrap())
        .collect();
    assert!(names.len() >= 10);

    let ran = run(&format!("verify {}", names.join(" ")));
    assert_eq!(ran.status, Some(0), "{}{}", ran.out, ran.err);
    assert_eq!(ran.err, "");
}
