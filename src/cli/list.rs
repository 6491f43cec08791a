//! `dwemthy list`.

use serde_json::{Value, json};

use super::failure::CommandResult;
use super::output::{print, print_json, table};
use crate::scenario::{Scenario, battle_names, example_names, level_names};
use crate::strategy::BUILT_IN;

/// List the built-in scenarios, levels, battles and strategies
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy list
  dwemthy list --json")]
pub(super) struct ListArgs {
    /// Print the lists as JSON
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub fn run(self) -> CommandResult {
        if self.json {
            print_json(&lists_json())?;
        } else {
            print(lists_text())?;
        }
        Ok(())
    }
}

fn title_of(name: &str) -> String {
    let scenario = Scenario::built_in(name).expect("a listed scenario is built in");
    scenario.name().into()
}

fn lists_json() -> Value {
    let scenario = |name| json!({ "name": name, "title": title_of(name) });
    let strategy = |(name, rules)| json!({ "name": name, "rules": rules });

    let mut strategies = BUILT_IN.map(strategy).to_vec();
    strategies.push(json!({ "name": "best", "rules": null }));
    json!({
        "scenarios": Value::from_iter(example_names().into_iter().map(scenario)),
        "campaign": Value::from_iter(level_names().into_iter().map(scenario)),
        "battles": Value::from_iter(battle_names().into_iter().map(scenario)),
        "strategies": strategies,
    })
}

fn lists_text() -> String {
    let scenario_table = |names: Vec<&str>| {
        let rows = names
            .into_iter()
            .map(|name| vec![name.into(), title_of(name)]);
        table("<<", &rows.collect::<Vec<_>>())
    };
    let strategies: Vec<Vec<String>> = BUILT_IN
        .into_iter()
        .chain([("best", "the solver's best play, where it has one")])
        .map(|(name, rules)| vec![name.into(), rules.into()])
        .collect();
    format!(
        "Scenarios\n{}\nCampaign\n{}\nBattles\n{}\nStrategies\n{}",
        scenario_table(example_names()),
        scenario_table(level_names()),
        scenario_table(battle_names()),
        table("<<", &strategies)
    )
}
