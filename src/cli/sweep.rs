//! `dwemthy sweep`: the win rate at every value of one or two stats.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::failure::CommandResult;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{ReportStream, named, note, print, with_bar};
use crate::input::InputError;
use crate::lab::{Point, Sweep, Vary, plot};
use crate::output::Output;
use crate::progress::Progress;
use crate::sim::Job;
use crate::strategy;
use crate::text::csv_text;

pub(super) const VARY_HELP: &str =
    "A stat and its values, as CREATURE.STAT=FIRST..LAST[:STEP]; both ends are included";

/// Vary one or two stats, and print the win rate at each point as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy sweep scuba --vary ScubaArgentine.life=10..100 --plot life.svg\n  dwemthy sweep scuba --vary Rabbit.life=10..100:10 --vary Rabbit.bombs=0..5"
)]
pub(super) struct SweepArgs {
    #[arg(long, value_name = "RANGE", required = true, help = VARY_HELP)]
    vary: Vec<String>,
    #[arg(long, value_name = "S", default_value = strategy::DEFAULT, help = STRATEGY_HELP)]
    strategy: String,
    /// Also draw a line chart, or for two stats a heat map
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    simulation: Simulation,
}

impl SweepArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let mut axes = Vec::new();
        for text in &self.vary {
            axes.push(Vary::parse(text, &job.scenario)?);
        }
        let sweep = Sweep::new(&job, axes)?;
        let plot_file = self.plot.as_deref().map(|path| open_plot(path, &job));
        let plot_file = plot_file.transpose()?;
        let report = ReportStream::beside(plot_file.as_ref());
        note(format_args!("Seed {}.", job.seed));

        // On a terminal, rows would tear the progress bar.
        let prints_as_it_goes =
            !self.simulation.json && report == ReportStream::Stdout && !io::stdout().is_terminal();
        if prints_as_it_goes {
            print(csv_text([self.header(&sweep)]))?;
        }
        let mut points = Vec::new();
        with_bar(progress, "runs", || -> CommandResult {
            for point in sweep.points(&job, extent, progress) {
                let point = point?;
                if prints_as_it_goes {
                    print(csv_text([self.row(&point)]))?;
                }
                points.push(point);
                // A reader such as `head` has had enough.
                if report.is_closed() && plot_file.is_none() {
                    break;
                }
            }
            Ok(())
        })?;

        if let Some(file) = &plot_file {
            let svg = plot::svg(job.scenario.name(), &sweep, &points);
            file.stream(|out| out.write_all(svg?.as_bytes()))?;
        }
        if self.simulation.json {
            report.print_json(&result_json(&job, &sweep, &points))?;
        } else if !prints_as_it_goes {
            let mut rows = vec![self.header(&sweep)];
            rows.extend(points.iter().map(|point| self.row(point)));
            report.print(csv_text(rows))?;
        }
        Ok(())
    }

    /// The columns are fixed before any run, so it takes a turn limit of the user's to add this one.
    fn shows_unfinished(&self) -> bool {
        self.simulation.max_turns.is_some()
    }

    fn header(&self, sweep: &Sweep) -> Vec<String> {
        let mut header = sweep.header();
        if self.shows_unfinished() {
            header.push("unfinished".into());
        }
        header
    }

    fn row(&self, point: &Point) -> Vec<String> {
        let mut row = point.cells();
        if self.shows_unfinished() {
            row.push(point.unfinished.to_string());
        }
        row
    }
}

fn open_plot(path: &Path, job: &Job) -> CommandResult<Output> {
    let output = Output::guarded_early(path, job.inputs())?;
    let extension = output.path().extension();
    let is_svg = extension.is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if !is_svg && !output.is_stdout() {
        return Err(InputError::new("--plot draws SVG, so its file must end in .svg").into());
    }
    Ok(output)
}

fn result_json(job: &Job, sweep: &Sweep, points: &[Point]) -> Value {
    let point_json = |point: &Point| {
        json!({
            "values": point.values,
            "win_rate": point.win_rate,
            "interval": point.interval,
            "unfinished": point.unfinished,
        })
    };
    let stats: Vec<&String> = sweep.axes.iter().map(|axis| &axis.target.label).collect();
    let points: Vec<Value> = points.iter().map(point_json).collect();
    let result = json!({ "seed": job.seed, "stats": stats, "points": points });
    named(result, &job.scenario, Some(&job.pilot))
}
