//! The flags of `dwemthy bench`, and its report.

use std::io;
use std::path::PathBuf;

use super::baseline::{Baseline, BaselineComparison};
use super::figures::Speeds;
use super::workload::Workload;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::options::Settings;
use crate::cli::output::{ReportStream, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::text::json_text;

/// Measure this machine's speed, and compare it with another's or with another build's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy bench --save before.json
  dwemthy bench --baseline before.json
  dwemthy bench crypt --quick")]
#[command(mut_arg("set", |set| set.requires("scenario")))]
pub(crate) struct BenchArgs {
    /// A TOML file or a built-in, to simulate and send to war [default: farmer on classic, and wars on skirmish]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// The scenario's strategy: rules, @FILE or a built-in's name [default: default]
    #[arg(long, value_name = "S", requires = "scenario")]
    strategy: Option<String>,
    /// Measure a hundredth of the work, roughly
    #[arg(long)]
    quick: bool,
    /// Keep the figures in a file, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with figures that --save kept, and say which differences exceed the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl BenchArgs {
    pub(in crate::cli) fn run(self, progress: &Progress) -> CommandResult {
        let workload = self.workload(progress)?;
        let baseline = match &self.baseline {
            Some(path) => Some(Baseline::read(path, &workload, progress)?),
            None => None,
        };
        let inputs = workload.inputs().into_iter().chain(self.baseline.clone());
        let save_file = match &self.save {
            Some(path) => Some(Output::guarded_early(path, inputs)?),
            None => None,
        };

        let speeds = with_bar(progress, "measurements", || workload.measure(progress))?;
        let comparison = baseline.map(|baseline| baseline.compare(&speeds, self.quick));
        self.report(
            ReportStream::beside(save_file.as_ref()),
            &speeds,
            comparison,
        )?;
        if let Some(file) = save_file {
            save(&file, &speeds, progress)?;
        }

        if !speeds.do_checksums_agree() {
            let cause = "the checksums differ, so the engines played different fights";
            return Err(Failure::Other(cause.into()));
        }
        Ok(())
    }

    fn workload(&self, progress: &Progress) -> CommandResult<Workload> {
        let Some(name) = &self.scenario else {
            return Workload::usual(self.quick);
        };
        let scenario = self.settings.open(name, progress)?;
        Workload::of(scenario, self.strategy.as_deref(), self.quick, progress)
    }

    fn report(
        &self,
        stream: ReportStream,
        speeds: &Speeds,
        comparison: Option<BaselineComparison>,
    ) -> io::Result<()> {
        if self.json {
            let mut json = serde_json::to_value(speeds)?;
            if let Some(comparison) = comparison {
                json["baseline"] = serde_json::to_value(comparison)?;
            }
            return stream.print_json(&json);
        }
        match comparison {
            Some(comparison) => stream.print(format!("{speeds}{comparison}")),
            None => stream.print(speeds),
        }
    }
}

fn save(file: &Output, speeds: &Speeds, progress: &Progress) -> CommandResult {
    if progress.is_cancelled() {
        let warning = "the figures are incomplete, so they weren't saved";
        progress.warnings().add(warning);
        return Ok(());
    }
    let text = json_text(speeds).map_err(io::Error::from)? + "\n";
    Ok(file.write(text.as_bytes())?)
}
