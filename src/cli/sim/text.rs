//! The report of `sim` and `merge`, in words.

use std::cmp::Reverse;

use crate::cli::output::{bar, captioned, table, titles};
use crate::scenario::Scenario;
use crate::sim::{Explanation, Job, LengthBand, SimReport};
use crate::text::{grouped, percent, plural, printable, shortened};

/// The places in the array that get a row of their own.
const DEATH_ROWS: usize = 12;
/// With more bands of fight length than this, each row is a doubling.
const LENGTH_ROWS: usize = 12;

pub fn title_text(job: &Job) -> String {
    let scenario = printable(job.scenario.name());
    let strategy = shortened(&job.pilot.to_string(), 300);
    format!("{scenario}, playing: {strategy}\n")
}

/// The scenario names the foes, where it is known.
pub fn report_text(report: &SimReport, scenario: Option<&Scenario>) -> String {
    let runs = plural(report.runs, "run");
    let mut text = format!(
        "Seed {}, {runs} from run {}.\n",
        report.seed, report.first_run
    );
    if report.runs == 0 {
        return text;
    }

    text += &win_rate_text(report);
    if report.losses > 0 {
        text += "\nWhere the hero dies\n";
        text += &death_table(report, scenario);
    }
    let mean_turns = report.turns as f64 / report.runs as f64;
    text += &format!("\nFight lengths, {mean_turns:.1} turns on average\n");
    text += &length_table(&report.lengths);
    text += &speed_text(report);
    text
}

pub fn explanation_text(why: &Explanation) -> String {
    format!(
        "\nWhy: means for a run, over {}, with 95% intervals\n  {}\n{}",
        plural(why.runs, "run"),
        why.summary(),
        captioned(&why.tables())
    )
}

fn win_rate_text(report: &SimReport) -> String {
    let [low, high] = report.interval.map(percent);
    let win_rate = percent(report.win_rate);
    let mut text = format!("\nWin rate {win_rate} (95% interval {low} to {high})\n");
    text += &format!(
        "  {} won, {} lost, {} unfinished\n",
        grouped(report.wins),
        grouped(report.losses),
        grouped(report.unfinished)
    );

    if let Some(run) = report.first_win {
        let same = if report.set.is_empty() {
            "the same strategy"
        } else {
            "the same strategy, the same --set"
        };
        let flags = format!("--seed {} --run {run}", report.seed);
        text += &format!("  The first win is run {run}: give play or gui {same} and {flags}\n");
    }
    text
}

fn speed_text(report: &SimReport) -> String {
    let timing = &report.timing;
    format!(
        "\n{} in {:.2} s: {:.1} million a second ({}, {})\n",
        plural(report.turns, "turn"),
        timing.seconds,
        timing.turns_per_second / 1e6,
        shortened(&timing.engine, 20),
        plural(timing.threads, "thread")
    )
}

/// The deadliest places in the array, in the array's order.
fn death_table(report: &SimReport, scenario: Option<&Scenario>) -> String {
    let deaths = &report.deaths;
    let mut places: Vec<usize> = (0..deaths.len())
        .filter(|&place| deaths[place] > 0)
        .collect();
    places.sort_by_key(|&place| Reverse(deaths[place]));
    let unlisted = places.split_off(DEATH_ROWS.min(places.len()));
    places.sort_unstable();

    let elsewhere: u64 = unlisted.iter().map(|&place| deaths[place]).sum();
    let longest_bar = deaths.iter().copied().fold(elsewhere, u64::max);
    let row = |place: String, name: String, count: u64| {
        let share = percent(count as f64 / report.runs as f64);
        vec![place, name, grouped(count), share, bar(count, longest_bar)]
    };

    let mut rows = Vec::new();
    for place in places {
        let foe = scenario.and_then(|scenario| scenario.foes().nth(place));
        let name = foe.map_or_else(String::new, |foe| shortened(&foe.name, 40));
        rows.push(row(grouped(place + 1), name, deaths[place]));
    }
    if elsewhere > 0 {
        rows.push(row(String::new(), "elsewhere".into(), elsewhere));
    }
    table("><>><", &rows)
}

fn length_table(bands: &[LengthBand]) -> String {
    let share_a_row = |first: &LengthBand, second: &LengthBand| {
        bands.len() > LENGTH_ROWS && first.from.checked_ilog2() == second.from.checked_ilog2()
    };
    let runs_in = |group: &[LengthBand]| group.iter().map(LengthBand::runs).sum::<u64>();
    let longest_bar = bands.chunk_by(share_a_row).map(runs_in).fold(1, u64::max);

    let mut rows = vec![titles(["turns", "runs", "won"])];
    for group in bands.chunk_by(share_a_row) {
        let shortest = group[0].from;
        let longest = group[group.len() - 1].to;
        let turns = if shortest == longest {
            grouped(shortest)
        } else {
            format!("{}-{}", grouped(shortest), grouped(longest))
        };
        let runs = runs_in(group);
        let wins: u64 = group.iter().map(|band| band.wins).sum();
        rows.push(vec![
            turns,
            grouped(runs),
            grouped(wins),
            bar(runs, longest_bar),
        ]);
    }
    table(">>><", &rows)
}
