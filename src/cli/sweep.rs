use std::io::{ErrorKind, IsTerminal};
use std::path::PathBuf;

use serde_json::{Value, json};

use super::failure::Outcome;
use super::options::{STRATEGY_HELP, Simulation};
use super::output::{note, print, print_json, with_bar};
use crate::input::InputError;
use crate::lab::{self, Point, Vary, plot};
use crate::output::{WriteError, write_atomically};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::strategy;
use crate::text::csv_text;

pub(super) const VARY_HELP: &str = "A stat and its values, as CREATURE.STAT=FIRST..LAST[:STEP]; both ends are included";

pub(super) fn open_vary(text: &str, scenario: &Scenario) -> Result<Vary, InputError> {
    let vary = Vary::parse(text, scenario)?;
    vary.warning(scenario).inspect(|warning| note(format_args!("warning: {warning}")));
    Ok(vary)
}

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
            self.vary.iter().map(|text| open_vary(text, &job.scenario)).collect::<Result<_, _>>()?,
        )?;
        if let Some(path) = &self.plot {
            if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
                return Err(InputError::new("--plot draws SVG, so its file must end in .svg").into());
            }
            if !std::path::absolute(path).is_ok_and(|path| path.parent().is_some_and(|folder| folder.is_dir())) {
                return Err(InputError::new("its folder doesn't exist").within(path.display()).into());
            }
        }
        note(format_args!("Seed {}.", job.seed));

        // On a terminal, rows would tear the progress bar.
        let streams = !self.simulation.json && !std::io::stdout().is_terminal();
        let mut points = Vec::new();
        // A reader that has had enough, such as `head`, doesn't cost the plot.
        let stream = |row: String| match print(row) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe && self.plot.is_some() => Ok(()),
            printed => printed,
        };
        if streams {
            stream(csv_text([sweep.header()]))?;
        }
        with_bar(progress, "runs", || -> Outcome {
            for point in sweep.points(&job, extent, progress) {
                let point = point?;
                if streams {
                    stream(csv_text([point.cells()]))?;
                }
                points.push(point);
            }
            Ok(())
        })?;
        if let Some(path) = &self.plot {
            let svg = plot::svg(job.scenario.name(), &sweep, &points).map_err(|error| WriteError::new(path, error))?;
            write_atomically(path, svg.as_bytes())?;
        }
        if self.simulation.json {
            let points: Vec<Value> = points
                .iter()
                .map(|point| json!({ "values": point.values, "win_rate": point.win_rate, "interval": point.interval }))
                .collect();
            let stats: Vec<&str> = sweep.axes.iter().map(|axis| axis.label.as_str()).collect();
            print_json(&json!({ "seed": job.seed, "stats": stats, "points": points }))?;
        } else if !streams {
            print(csv_text([sweep.header()].into_iter().chain(points.iter().map(Point::cells))))?;
        }
        Ok(())
    }
}
