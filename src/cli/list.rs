use super::failure::Outcome;
use super::output::{print, table};
use crate::scenario::{Scenario, example_names, level_names};
use crate::strategy::BUILT_IN;

/// List the built-in scenarios, levels and strategies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy list")]
pub(super) struct List;

impl List {
    pub fn run(self) -> Outcome {
        let scenarios = |names: Vec<&str>| {
            let row = |name: &str| Some(vec![name.into(), Scenario::built_in(name)?.name().into()]);
            table("<<", &names.into_iter().filter_map(row).collect::<Vec<_>>())
        };
        let mut strategies = BUILT_IN.map(|(name, text)| vec![name.into(), text.into()]).to_vec();
        strategies.push(vec!["best".into(), "the solver's best play, where it has one".into()]);
        Ok(print(format!(
            "Scenarios\n{}\nCampaign\n{}\nStrategies\n{}",
            scenarios(example_names()),
            scenarios(level_names()),
            table("<<", &strategies)
        ))?)
    }
}
