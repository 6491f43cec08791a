use std::io::{ErrorKind, IsTerminal};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{Stream, named, note, print, with_bar};
use crate::input::InputError;
use crate::lab::{self, Point, Vary, plot};
use crate::output::Output;
use crate::progress::Progress;
use crate::strategy;
use crate::text::csv_text;

pub(super) const VARY_HELP: &str =
    "A stat and its values, as CREATURE.STAT=FIRST..LAST[:STEP]; both ends are included";

/// Vary one or two stats, and print the win rate at each point as CSV
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy sweep scuba --vary ScubaArgentine.life=10..100 --plot life.svg\n  dwemthy sweep scuba --vary Rabbit.life=10..100:10 --vary Rabbit.bombs=0..5"
)]
pub(super) struct Sweep {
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

impl Sweep {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (job, extent) = self.simulation.prepare(&self.strategy, progress)?;
        let sweep = lab::Sweep::new(
            &job,
            self.vary
                .iter()
                .map(|text| Vary::parse(text, &job.scenario))
                .collect::<Result<_, _>>()?,
        )?;
        let plot = self
            .plot
            .as_deref()
            .map(|path| Output::guarded_early(path, job.inputs()))
            .transpose()?;
        let report = Stream::beside(plot.as_ref());
        let is_svg = |plot: &Output| {
            plot.path()
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
        };
        if plot
            .as_ref()
            .is_some_and(|plot| !plot.is_stdout() && !is_svg(plot))
        {
            return Err(InputError::new("--plot draws SVG, so its file must end in .svg").into());
        }
        note(format_args!("Seed {}.", job.seed));

        // On a terminal, rows would tear the progress bar.
        let streams =
            !self.simulation.json && report == Stream::Stdout && !std::io::stdout().is_terminal();
        // The columns are fixed before any run, so it takes a turn limit of the user's to add this one.
        let with_unfinished = |cells: Vec<String>, last: String| {
            cells
                .into_iter()
                .chain(self.simulation.max_turns.map(|_| last))
                .collect::<Vec<_>>()
        };
        let header = || with_unfinished(sweep.header(), "unfinished".into());
        let cells = |point: &Point| with_unfinished(point.cells(), point.unfinished.to_string());
        let mut points = Vec::new();
        // A reader that has had enough, such as `head`, doesn't cost the plot.
        let stream = |row: String| match print(row) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && self.plot.is_some() => Ok(()),
            printed => printed,
        };
        if streams {
            stream(csv_text([header()]))?;
        }
        with_bar(progress, "runs", || -> Outcome {
            for point in sweep.points(&job, extent, progress) {
                let point = point?;
                if streams {
                    stream(csv_text([cells(&point)]))?;
                }
                points.push(point);
            }
            Ok(())
        })?;
        if let Some(plot) = &plot {
            let svg = plot::svg(job.scenario.name(), &sweep, &points);
            plot.stream(|out| out.write_all(svg?.as_bytes()))?;
        }
        if self.simulation.json {
            let points: Vec<Value> = points
                .iter()
                .map(|point| json!({ "values": point.values, "win_rate": point.win_rate, "interval": point.interval, "unfinished": point.unfinished }))
                .collect();
            let stats: Vec<&str> = sweep
                .axes
                .iter()
                .map(|axis| axis.target.label.as_str())
                .collect();
            let result = json!({ "seed": job.seed, "stats": stats, "points": points });
            report.print_json(&named(result, &job.scenario, Some(&job.pilot)))?;
        } else if !streams {
            report.print(csv_text(
                [header()].into_iter().chain(points.iter().map(cells)),
            ))?;
        }
        Ok(())
    }
}
