//! The flags of `war` that shape its plan.

use std::path::Path;

use crate::cli::options::{SeedAndThreads, Settings, count};
use crate::input::InputError;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::quoted;
use crate::war::{Formation, Plan};

#[derive(clap::Args)]
pub struct PlanFlags {
    #[command(flatten)]
    settings: Settings,
    /// Copies of the hero, or the sum to scale their regiments to [default: 1000, or as [war] says]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    heroes: Option<u64>,
    /// Likewise of the array
    #[arg(long, value_name = "M", value_parser = count::<u64>(0..=u64::MAX))]
    arrays: Option<u64>,
    /// How the sides start, if the scenario has no [war] table [default: lines]
    #[arg(long, value_enum)]
    formation: Option<Formation>,
    /// Rules, @FILE or a built-in's name, for heroes whose regiment names none [default: default]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Replace the orders of a regiment of either side; may be repeated
    #[arg(long, value_name = "NAME: ORDERS")]
    orders: Vec<String>,
    #[command(flatten)]
    pub seed_and_threads: SeedAndThreads,
}

impl PlanFlags {
    pub fn plan(&self, name: &Path, progress: &Progress) -> Result<Plan, InputError> {
        let mut scenario = self.settings.open(name, progress)?;
        for argument in &self.orders {
            scenario = with_orders(&scenario, argument).map_err(|error| {
                InputError::new(error.cause()).within(format!("--orders {}", quoted(argument)))
            })?;
        }

        let strategy = self.strategy.as_deref();
        let seed = self.seed_and_threads.seed();
        let mut plan = Plan::of_scenario(scenario.into(), strategy, seed, progress.warnings())?;
        if plan.has_regiments() && self.formation.is_some() {
            let name = quoted(plan.scenario.name());
            return Err(InputError::new(format!(
                "--formation can't be used with {name}, whose [war] table says where each regiment starts"
            )));
        }

        plan.heroes = self.heroes.unwrap_or(plan.heroes);
        plan.arrays = self.arrays.unwrap_or(plan.arrays);
        plan.formation = self.formation.unwrap_or_default();
        plan.threads = self.seed_and_threads.threads();
        Ok(plan)
    }

    /// One that was given and that changes the war, as all but `--threads` do.
    pub fn first_given(&self) -> Option<&'static str> {
        let flags = [
            ("--set", !self.settings.is_empty()),
            ("--heroes", self.heroes.is_some()),
            ("--arrays", self.arrays.is_some()),
            ("--formation", self.formation.is_some()),
            ("--strategy", self.strategy.is_some()),
            ("--orders", !self.orders.is_empty()),
            ("--seed", self.seed_and_threads.has_seed()),
        ];
        let given = flags.into_iter().find(|&(_, is_given)| is_given);
        given.map(|(flag, _)| flag)
    }
}

/// `argument` is `NAME: ORDERS`. A name may hold a colon too, so each colon is tried.
fn with_orders(scenario: &Scenario, argument: &str) -> Result<Scenario, InputError> {
    let mut splits = argument
        .match_indices(':')
        .map(|(colon, _)| (argument[..colon].trim(), argument[colon + 1..].trim()));
    let first = splits.clone().next().ok_or_else(|| {
        InputError::new("it takes NAME: ORDERS, such as 'Pikes: hold until tick 50; attack'")
    })?;
    let names_regiment = |&(name, _): &(&str, &str)| {
        let mut regiments = scenario.armies.iter().flat_map(|armies| armies.all());
        regiments.any(|(_, regiment)| regiment.name.text.to_lowercase() == name.to_lowercase())
    };
    let (name, orders) = splits.rfind(names_regiment).unwrap_or(first);
    scenario.with_orders(name, orders)
}
