mod baseline;
mod cases;
mod figures;

use std::path::PathBuf;

use baseline::Baseline;
use cases::Workload;
use figures::Speeds;

use super::failure::{Failure, Outcome};
use super::options::Settings;
use super::output::{Stream, with_bar};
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
pub(super) struct Bench {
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

impl Bench {
    pub fn run(self, progress: &Progress) -> Outcome {
        let workload = match &self.scenario {
            Some(name) => Workload::of(
                self.settings.open(name, progress)?,
                self.strategy.as_deref(),
                self.quick,
                progress,
            )?,
            None => Workload::usual(self.quick)?,
        };
        let baseline = self
            .baseline
            .as_deref()
            .map(|path| Baseline::read(path, &workload, progress))
            .transpose()?;
        let inputs = workload.inputs().into_iter().chain(self.baseline.clone());
        let save = self
            .save
            .as_deref()
            .map(|path| Output::guarded(path, inputs))
            .transpose()?;

        let speeds = with_bar(progress, "measurements", || workload.measure(progress))?;
        let changes = baseline.map(|baseline| baseline.compared_with(&speeds));
        let report = Stream::beside(save.as_ref());
        if self.json {
            let mut json = serde_json::to_value(&speeds).map_err(std::io::Error::from)?;
            changes
                .iter()
                .for_each(|changes| json["baseline"] = serde_json::json!(changes));
            report.print_json(&json)?;
        } else {
            report.print(format!(
                "{speeds}{}",
                changes
                    .map(|changes| changes.to_string())
                    .unwrap_or_default()
            ))?;
        }
        match save {
            Some(_) if progress.is_cancelled() => progress
                .warnings()
                .add("the figures are incomplete, so they weren't saved"),
            Some(save) => {
                save.write((json_text(&speeds).map_err(std::io::Error::from)? + "\n").as_bytes())?
            }
            None => {}
        }
        agreement(&speeds)
    }
}

fn agreement(speeds: &Speeds) -> Outcome {
    let wars: Vec<_> = speeds.all_wars().collect();
    let engines_agree = speeds
        .engines
        .windows(2)
        .all(|pair| pair[0].checksum == pair[1].checksum);
    let wars_agree = wars.iter().all(|war| {
        wars.iter()
            .all(|other| war.work() != other.work() || war.checksum == other.checksum)
    });
    if engines_agree && wars_agree {
        Ok(())
    } else {
        Err(Failure::Other(
            "the checksums differ, so the engines played different fights".into(),
        ))
    }
}
