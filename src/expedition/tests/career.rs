//! The ladder, unlocks, and codes that don't depend on either.

use super::stops::fair;
use crate::expedition::{Career, ExpeditionRun, PastRun, ShareCode, Today};

fn past_run(rank: usize, won: bool) -> PastRun {
    let mut run = ExpeditionRun::new(fair(&["event"]), ShareCode::plain(1), 0);
    run.go(0).unwrap();
    PastRun {
        rank,
        won,
        fights_won: 1,
        ..PastRun::of(&run, Today("2026-01-01".into()))
    }
}

#[test]
fn each_win_at_the_top_opens_one_rank() {
    let expedition = fair(&["event"]);
    let rank_after = |runs: &[(usize, bool)]| {
        let past: Vec<PastRun> = runs
            .iter()
            .map(|&(rank, won)| past_run(rank, won))
            .collect();
        Career::of(&expedition, &past).rank
    };
    assert_eq!(rank_after(&[(0, false)]), 0);
    assert_eq!(rank_after(&[(0, true), (0, true)]), 1);
    assert_eq!(rank_after(&[(2, true)]), 1);
    assert_eq!(rank_after(&[(0, true), (1, true), (2, true)]), 2);
}

#[test]
fn fights_won_in_any_runs_unlock_and_the_code_says_how_far() {
    let expedition = fair(&["event"]);
    let mut past = vec![past_run(0, false); 3];
    past[0].expedition = "Another".into();
    let career = Career::of(&expedition, &past);
    assert_eq!(career.code(33).to_string(), "000011.0A");
    assert!(!expedition.is_unlocked(3, career.code(33)));
    assert!(career.met.events.contains("well") && career.met.rewards.contains("pin"));
    assert!(career.met.foes.is_empty());

    past.push(past_run(0, false));
    let code = Career::of(&expedition, &past).code(33);
    assert_eq!(code.to_string(), "000011");
    assert!(expedition.is_unlocked(3, code));

    for foreign in ["000011.3", "000011.0B"] {
        assert!(expedition.check_code(foreign.parse().unwrap()).is_err());
    }
}
