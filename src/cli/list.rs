use serde_json::{Value, json};

use super::failure::Outcome;
use super::output::{print, print_json, table};
use crate::scenario::{Scenario, example_names, level_names};
use crate::strategy::BUILT_IN;

/// List the built-in scenarios, levels and strategies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy list\n  dwemthy list --json")]
pub(super) struct List {
    /// Print the lists as JSON
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Outcome {
        let [scenarios, levels] = [example_names(), level_names()].map(|names| {
            let row = |name: &str| Some(vec![name.into(), Scenario::built_in(name)?.name().into()]);
            names
                .into_iter()
                .filter_map(row)
                .collect::<Vec<Vec<String>>>()
        });
        let mut strategies = BUILT_IN
            .map(|(name, text)| vec![name.into(), text.into()])
            .to_vec();
        if self.json {
            let list = |rows: &[Vec<String>], key: &str| -> Vec<Value> {
                rows.iter()
                    .map(|row| json!({ "name": row[0], key: row[1] }))
                    .collect()
            };
            let mut strategies = list(&strategies, "rules");
            strategies.push(json!({ "name": "best", "rules": null }));
            return Ok(print_json(
                &json!({ "scenarios": list(&scenarios, "title"), "campaign": list(&levels, "title"), "strategies": strategies }),
            )?);
        }
        strategies.push(vec![
            "best".into(),
            "the solver's best play, where it has one".into(),
        ]);
        let [scenarios, levels, strategies] =
            [scenarios, levels, strategies].map(|rows| table("<<", &rows));
        Ok(print(format!(
            "Scenarios\n{scenarios}\nCampaign\n{levels}\nStrategies\n{strategies}"
        ))?)
    }
}
