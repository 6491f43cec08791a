//! `dwemthy verify`: balance as a test.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::failure::{CommandResult, Failure};
use super::options::{SCENARIO_HELP, SeedAndThreads, Settings};
use super::output::{columns, print, print_json, with_bar};
use crate::input::InputError;
use crate::lab::{Claim, Decision, Evidence, VERIFY_SEED, Verdict};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::{plural, printable};

/// Check the [[expect]] and [[war.expect]] tables of scenarios, and exit with 3 if any fails
#[derive(clap::Args)]
#[command(
    mut_arg("seed", |seed| seed.help("Fixes every roll, where an expectation is simulated [default: 1]")),
    after_help = "In a scenario:\n  [[expect]]\n  strategy = \"careful\"\n  win_rate = \"55%..65%\"\n  turns = \"10..40\"\n\n  [[war.expect]]\n  orders = { Pikes = \"hold\", Riders = \"go 80,15; attack\" }\n  win_rate = \"70%..\"\n\nExamples:\n  dwemthy verify levels/*.toml\n  dwemthy verify 01-turnips 02-crabs --json"
)]
pub(super) struct VerifyArgs {
    #[arg(required = true, value_name = "SCENARIO", help = SCENARIO_HELP)]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    machine: SeedAndThreads,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl VerifyArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let scenarios = self.settings.open_all(&self.scenarios, progress)?;
        let mut claims_by_scenario = Vec::new();
        for scenario in &scenarios {
            claims_by_scenario.push(Claim::all(scenario, progress)?);
        }
        if claims_by_scenario.iter().all(Vec::is_empty) {
            return Err(InputError::new(Claim::NONE).into());
        }

        let seed = self.machine.seed_or(VERIFY_SEED);
        let mut results = Vec::new();
        let mut passed = 0;
        for (index, claims) in claims_by_scenario.iter().enumerate() {
            let file = self.scenarios[index].to_string_lossy();
            if claims.is_empty() {
                let warning = format!("{file} has no [[expect]] table, nor a [[war.expect]]");
                progress.warnings().add(warning);
                continue;
            }
            progress.restart(0);
            let verdicts = with_bar(progress, "runs", || {
                Claim::decide_all(claims, seed, self.machine.threads(), progress)
            });
            let was_interrupted = verdicts.is_empty();
            if was_interrupted {
                break;
            }

            for verdict in &verdicts {
                passed += usize::from(verdict.is_met());
                results.push(verdict_json(&file, &scenarios[index], verdict));
            }
            if !self.json {
                let table = columns(&Verdict::table(&verdicts));
                print(format!("{}\n{table}\n", printable(&file)))?;
            }
        }

        let failed = results.len() - passed;
        if self.json {
            print_json(&json!({
                "passed": passed,
                "failed": failed,
                "seed": seed,
                "expectations": results,
            }))?;
        } else {
            print(summary(passed, results.len(), progress))?;
        }
        if failed > 0 {
            return Err(Failure::Unmet);
        }
        Ok(())
    }
}

fn summary(passed: usize, decided: usize, progress: &Progress) -> String {
    let interruption = if progress.is_cancelled() {
        " Interrupted before the rest."
    } else {
        ""
    };
    let expectations = plural(decided, "expectation");
    format!("{passed} of {expectations} met.{interruption}\n")
}

fn verdict_json(file: &str, scenario: &Scenario, verdict: &Verdict) -> Value {
    let (method, runs) = match verdict.evidence {
        Evidence::Solved => (Some("exact"), None),
        Evidence::Simulated { runs } => (Some("simulation"), Some(runs)),
        Evidence::None => (None, None),
    };
    let orders = verdict.expectation.orders.iter();
    let orders = orders.map(|(regiment, orders)| (regiment.text.clone(), orders.text.clone()));
    json!({
        "file": file,
        "scenario": scenario.name(),
        "name": verdict.expectation.name,
        "fight": verdict.fight,
        "orders": Value::from_iter(orders),
        "strategy": verdict.expectation.strategy,
        "set": verdict.expectation.settings,
        "measure": verdict.band.measure.key(),
        "band": [verdict.band.low, verdict.band.high],
        "result": verdict.decision,
        "value": verdict.value,
        "interval": verdict.interval,
        "method": method,
        "runs": runs,
        "clear": verdict.decision != Decision::Undecided,
    })
}
