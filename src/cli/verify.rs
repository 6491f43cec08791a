use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::failure::{Failure, Outcome};
use super::options::{Machine, SCENARIO_HELP, Settings};
use super::output::{columns, print, print_json, with_bar};
use crate::input::InputError;
use crate::lab::{Claim, Decision, Evidence, VERIFY_SEED, Verdict};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::{plural, printable};

/// Check the [[expect]] tables of scenarios, and exit with 3 if any fails
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("Fixes every roll, where an expectation is simulated [default: 1]")),
    after_help = "In a scenario:\n  [[expect]]\n  strategy = \"careful\"\n  win_rate = \"55%..65%\"\n  turns = \"10..40\"\n\nExamples:\n  dwemthy verify levels/*.toml\n  dwemthy verify 01-turnips 02-crabs --json"
)]
pub(super) struct Verify {
    #[arg(required = true, value_name = "SCENARIO", help = SCENARIO_HELP)]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    machine: Machine,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Verify {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenarios = self.settings.open_all(&self.scenarios, progress)?;
        let claims = scenarios
            .iter()
            .map(|scenario| Claim::all(scenario, progress));
        let claims: Vec<Vec<Claim>> = claims.collect::<Result<_, _>>()?;
        if claims.iter().all(Vec::is_empty) {
            return Err(InputError::new(Claim::NONE).into());
        }
        let (seed, threads) = (self.machine.seed_or(VERIFY_SEED), self.machine.threads());
        let (mut results, mut passed, mut failed) = (Vec::new(), 0, 0);
        for ((file, scenario), claims) in self.scenarios.iter().zip(&scenarios).zip(claims) {
            let file = file.to_string_lossy();
            if claims.is_empty() {
                progress
                    .warnings()
                    .add(format!("{file} has no [[expect]] table"));
                continue;
            }
            progress.restart(0);
            let decide = || {
                claims
                    .iter()
                    .map_while(|claim| claim.decide(seed, threads, progress))
                    .flatten()
                    .collect()
            };
            let verdicts: Vec<Verdict> = with_bar(progress, "runs", decide);
            if verdicts.is_empty() {
                break;
            }
            let passes = verdicts
                .iter()
                .filter(|verdict| verdict.decision == Decision::Pass)
                .count();
            (passed, failed) = (passed + passes, failed + verdicts.len() - passes);
            results.extend(
                verdicts
                    .iter()
                    .map(|verdict| to_json(&file, scenario, verdict)),
            );
            if !self.json {
                print(format!(
                    "{}\n{}\n",
                    printable(&file),
                    columns(&Verdict::table(&verdicts))
                ))?;
            }
        }
        if self.json {
            print_json(
                &json!({ "passed": passed, "failed": failed, "seed": seed, "expectations": results }),
            )?;
        } else {
            let cut = if progress.is_cancelled() {
                " Interrupted before the rest."
            } else {
                ""
            };
            print(format!(
                "{passed} of {} met.{cut}\n",
                plural(passed + failed, "expectation")
            ))?;
        }
        if failed > 0 {
            Err(Failure::Unmet)
        } else {
            Ok(())
        }
    }
}

fn to_json(file: &str, scenario: &Arc<Scenario>, verdict: &Verdict) -> Value {
    let Verdict {
        expectation,
        band,
        decision,
        value,
        interval,
        evidence,
    } = verdict;
    let (method, runs, is_clear) = match *evidence {
        Evidence::Solved => (Some("exact"), None, *decision != Decision::Undecided),
        Evidence::Simulated { runs, is_clear } => (Some("simulation"), Some(runs), is_clear),
        Evidence::None => (None, None, false),
    };
    json!({
        "file": file,
        "scenario": scenario.name(),
        "name": expectation.name,
        "strategy": expectation.strategy,
        "set": expectation.settings,
        "measure": band.measure.key(),
        "band": [band.low, band.high],
        "result": decision,
        "value": value,
        "interval": interval,
        "method": method,
        "runs": runs,
        "clear": is_clear,
    })
}
