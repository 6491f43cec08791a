//! The flags of `dwemthy bench`, and its report.

use std::io;
use std::path::PathBuf;

use super::baseline::{Baseline, BaselineComparison};
use super::figures::Speeds;
use super::gate::{GateVerdict, slowdown};
use super::trace::trace_of;
use super::workload::Workload;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::options::{Settings, guarded, refuse_shared_file, thread_count};
use crate::cli::output::{ReportStream, with_bar};
use crate::output::Output;
use crate::parallel::all_cores;
use crate::progress::Progress;
use crate::text::json_text;

/// Measure this machine's speed, and compare it with another's or with another build's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy bench --save before.json
  dwemthy bench --baseline before.json
  dwemthy bench --baseline main.json --fail-above 10%
  dwemthy bench crypt --quick --trace trace.json")]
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
    /// The most threads that a case uses [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// Keep the figures in a file, as JSON
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with figures that --save kept, and say which differences exceed the noise
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit with 3 if a case takes longer than the baseline's by more than this, and than the noise
    #[arg(long, value_name = "PERCENT", requires = "baseline", value_parser = slowdown)]
    fail_above: Option<f64>,
    /// Play one more round, and write its ticks and systems as a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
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
        let mut inputs = workload.inputs();
        inputs.extend(self.baseline.clone());
        let save_file = guarded(self.save.as_deref(), &inputs)?;
        let trace_file = guarded(self.trace.as_deref(), &inputs)?;
        refuse_shared_file(&[("--save", &save_file), ("--trace", &trace_file)])?;

        let threads = self.threads.map_or_else(all_cores, usize::from);
        let measure = || workload.measure(threads, progress);
        let speeds = with_bar(progress, "measurements", measure)?;
        let comparison = baseline.map(|baseline| baseline.compare(&speeds, self.quick));
        let gate = match (&comparison, self.fail_above) {
            (Some(comparison), Some(limit)) if !progress.is_cancelled() => {
                Some(GateVerdict::of(comparison, limit))
            }
            _ => None,
        };
        let stream = ReportStream::beside(save_file.iter().chain(&trace_file));
        self.report(stream, &speeds, comparison.as_ref(), gate.as_ref())?;
        if let Some(file) = save_file {
            save(&file, &speeds, progress)?;
        }
        if let Some(file) = trace_file {
            write_trace(&file, &workload, threads, progress)?;
        }

        if !speeds.do_checksums_agree() {
            let cause = "the checksums differ, so the engines played different fights";
            return Err(Failure::Other(cause.into()));
        }
        match gate {
            Some(gate) => gate.enforce(progress.warnings()),
            None => Ok(()),
        }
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
        comparison: Option<&BaselineComparison>,
        gate: Option<&GateVerdict>,
    ) -> io::Result<()> {
        if self.json {
            let mut json = serde_json::to_value(speeds)?;
            if let Some(comparison) = comparison {
                json["baseline"] = serde_json::to_value(comparison)?;
            }
            if let Some(gate) = gate {
                json["gate"] = serde_json::to_value(gate)?;
            }
            return stream.print_json(&json);
        }
        let mut text = speeds.to_string();
        text.extend(comparison.map(ToString::to_string));
        text.extend(gate.map(ToString::to_string));
        stream.print(text)
    }
}

/// Tracing slows a small war's ticks, so the round that is traced is not one of those that count.
fn write_trace(
    file: &Output,
    workload: &Workload,
    threads: usize,
    progress: &Progress,
) -> CommandResult {
    if progress.is_cancelled() {
        let warning = "the round to be traced wasn't reached, so no trace was written";
        progress.warnings().add(warning);
        return Ok(());
    }
    let play = || workload.play_one_round(threads, progress);
    let trace = with_bar(progress, "cases traced", || trace_of(play))?;
    Ok(file.write(&trace)?)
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
