use std::fmt::Write;
use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{Stream, bar, captioned, note, table, titles, with_bar};
use crate::lab::{weights, weights_table};
use crate::output::Output;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Band, Doubts, Explanation, Extent, Job, Report, Timing};
use crate::strategy;
use crate::text::{grouped, percent, plural, printable, shortened};

const DEATH_ROWS: usize = 12;

/// Play many runs of a strategy, and report how often it wins
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy sim scuba --strategy bomb --target-error 0.001\n  dwemthy sim classic --strategy farmer --runs 100000\n  dwemthy sim scuba --weights --runs 1000000\n  dwemthy sim crypt --why --set Knight.ac=17 --each runs.csv"
)]
pub(super) struct Sim {
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Also measure what one more point of each hero stat is worth
    #[arg(long)]
    weights: bool,
    /// Also report life left, damage by foe and by move, and how often each rule fired; it replays the runs slowly
    #[arg(long)]
    why: bool,
    /// Write a CSV row for each run; - is standard output
    #[arg(long, value_name = "FILE")]
    each: Option<PathBuf>,
    #[command(flatten)]
    simulation: Simulation,
}

impl Sim {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let each = self
            .each
            .as_deref()
            .map(|path| Output::guarded_early(path, job.inputs()))
            .transpose()?;
        job.warn_of_dead_rules(progress);
        progress.restart(extent.known_runs());
        let started = Instant::now();
        let tally = with_bar(progress, "runs", || job.run_extent(extent, progress));
        let report = Report::new(
            &job,
            &tally,
            extent.first_run,
            Timing::new(started.elapsed(), tally.turns(), job.threads, job.engine),
        );
        if progress.is_cancelled() {
            note(format_args!(
                "Interrupted. This is the result of the first {}.",
                plural(report.runs, "run")
            ));
        }
        Doubts::of([&tally]).report(&job, extent, progress);
        let same_runs = Extent {
            runs: report.runs,
            target_error: None,
            ..extent
        };
        let is_asked = (self.why || each.is_some()) && !progress.is_cancelled();
        let why = is_asked
            .then(|| explain(&job, same_runs, each.as_ref(), self.why, progress))
            .transpose()?
            .flatten()
            .filter(|_| self.why);
        if each.is_some() && !is_asked {
            note("No rows were written for --each.");
        }
        let weigh = || {
            with_bar(progress, "runs", || {
                weights(&job, same_runs, progress, drop)
            })
        };
        let weights = (self.weights && !progress.is_cancelled())
            .then(weigh)
            .transpose()?;

        let out = Stream::beside(each.as_ref());
        if self.simulation.json {
            #[derive(Serialize)]
            struct Extended {
                #[serde(flatten)]
                report: Report,
                #[serde(skip_serializing_if = "Option::is_none")]
                weights: Option<Map<String, Value>>,
                #[serde(skip_serializing_if = "Option::is_none")]
                why: Option<Explanation>,
            }
            let weights = weights.map(|weights| {
                weights
                    .iter()
                    .map(|(stat, weight)| (stat.to_string(), json!(weight)))
                    .collect()
            });
            return Ok(out.print_json(&Extended {
                report,
                weights,
                why,
            })?);
        }
        let title = format!(
            "{}, playing: {}\n",
            printable(job.scenario.name()),
            shortened(&job.pilot.to_string(), 300)
        );
        let weights = weights
            .map(|weights| captioned(&[weights_table(&weights)]))
            .unwrap_or_default();
        let why = why.map(|why| {
            let runs = plural(why.runs, "run");
            format!(
                "\nWhy: means for a run, over {runs}, with 95% intervals\n  {}\n{}",
                why.summary(),
                captioned(&why.tables())
            )
        });
        Ok(out.print(
            [
                title,
                readable(&report, Some(&job.scenario)),
                why.unwrap_or_default(),
                weights,
            ]
            .concat(),
        )?)
    }
}

/// Replays the runs. It gives `None` if they were wanted only by a reader of `--each` who has gone.
fn explain(
    job: &Job,
    extent: Extent,
    each: Option<&Output>,
    wants_why: bool,
    progress: &Progress,
) -> Outcome<Option<Explanation>> {
    let runs = extent.first_run..extent.first_run + extent.runs;
    progress.restart(extent.runs);
    let explanation = with_bar(progress, "runs replayed", || match each {
        None => Ok(Some(job.explain(runs, progress))),
        Some(each) if wants_why => each
            .stream(|out| job.write_each(runs, progress, out))
            .map(Some),
        Some(each) => each.stream_while_read(|out| job.write_each(runs, progress, out)),
    })?;
    if let Some(explanation) = &explanation
        && explanation.runs < extent.runs
    {
        let replayed = plural(explanation.runs, "run");
        note(format_args!("Interrupted after replaying {replayed}."));
    }
    Ok(explanation)
}

/// The scenario names the foes, where it is known.
pub(super) fn readable(report: &Report, scenario: Option<&Scenario>) -> String {
    let Report {
        runs,
        wins,
        losses,
        unfinished,
        turns,
        seed,
        first_run,
        interval: [low, high],
        timing,
        ..
    } = report;
    let mut text = format!(
        "Seed {seed}, {} from run {first_run}.\n",
        plural(runs, "run")
    );
    if *runs == 0 {
        return text;
    }
    let _ = writeln!(
        text,
        "\nWin rate {} (95% interval {} to {})",
        percent(report.win_rate),
        percent(*low),
        percent(*high)
    );
    let _ = writeln!(
        text,
        "  {} won, {} lost, {} unfinished",
        grouped(wins),
        grouped(losses),
        grouped(unfinished)
    );
    if let Some(run) = report.first_win {
        let same = if report.set.is_empty() {
            "strategy"
        } else {
            "strategy, the same --set"
        };
        let _ = writeln!(
            text,
            "  The first win is run {run}: give play or gui the same {same} and --seed {seed} --run {run}"
        );
    }
    if *losses > 0 {
        text += &format!("\nWhere the hero dies\n{}", deaths(report, scenario));
    }
    text += &format!(
        "\nFight lengths, {:.1} turns on average\n{}",
        *turns as f64 / *runs as f64,
        lengths(&report.lengths)
    );
    let speed = timing.turns_per_second / 1e6;
    let _ = writeln!(
        text,
        "\n{} in {:.2} s: {speed:.1} million a second ({}, {})",
        plural(turns, "turn"),
        timing.seconds,
        shortened(&timing.engine, 20),
        plural(timing.threads, "thread")
    );
    text
}

fn deaths(report: &Report, scenario: Option<&Scenario>) -> String {
    let mut places: Vec<(usize, u64)> = report
        .deaths
        .iter()
        .copied()
        .enumerate()
        .filter(|&(_, deaths)| deaths > 0)
        .collect();
    places.sort_by_key(|&(_, deaths)| std::cmp::Reverse(deaths));
    let others: u64 = places
        .iter()
        .skip(DEATH_ROWS)
        .map(|&(_, deaths)| deaths)
        .sum();
    let most = places.first().map_or(1, |&(_, deaths)| deaths).max(others);
    places.truncate(DEATH_ROWS);
    places.sort_unstable();
    let row = |place: String, name: String, deaths: u64| {
        vec![
            place,
            name,
            grouped(deaths),
            percent(deaths as f64 / report.runs as f64),
            bar(deaths, most),
        ]
    };
    let name = |place: usize| {
        scenario
            .and_then(|scenario| scenario.foes().nth(place))
            .map_or_else(String::new, |foe| shortened(&foe.name, 40))
    };
    let mut rows: Vec<_> = places
        .into_iter()
        .map(|(place, deaths)| row(grouped(place + 1), name(place), deaths))
        .collect();
    rows.extend((others > 0).then(|| row(String::new(), "elsewhere".into(), others)));
    table("><>><", &rows)
}

/// Long spreads are shown a doubling to a row.
fn lengths(bands: &[Band]) -> String {
    let coarse = bands.len() > 12;
    let groups: Vec<&[Band]> = bands
        .chunk_by(|a, b| coarse && a.from.checked_ilog2() == b.from.checked_ilog2())
        .collect();
    let runs = |group: &[Band]| group.iter().map(Band::runs).sum::<u64>();
    let most = groups.iter().map(|group| runs(group)).max().unwrap_or(1);
    let row = |group: &&[Band]| {
        let (from, to) = (group[0].from, group[group.len() - 1].to);
        let turns = if from == to {
            grouped(from)
        } else {
            format!("{}-{}", grouped(from), grouped(to))
        };
        vec![
            turns,
            grouped(runs(group)),
            grouped(group.iter().map(|band| band.wins).sum::<u64>()),
            bar(runs(group), most),
        ]
    };
    let rows: Vec<_> = [titles(["turns", "runs", "won"])]
        .into_iter()
        .chain(groups.iter().map(row))
        .collect();
    table(">>><", &rows)
}
