use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;

use super::failure::Outcome;
use super::options::{SCENARIO_HELP, open_scenario};
use super::output::{Stream, print, table, titles};
use crate::progress::Progress;
use crate::rules::{Stat, Stats};
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, json_text, plural, printable, shortened};

const ROWS_SHOWN: usize = 200;

/// Validate a scenario, and show its resolved creatures
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy check fighters\n  dwemthy check classic --csv > monsters.csv")]
pub(super) struct Check {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    /// Print the hero and every creature of the array as JSON
    #[arg(long)]
    json: bool,
    /// Print the creatures as a bestiary, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Check {
    pub fn run(self, progress: &Progress) -> Outcome {
        let scenario = open_scenario(&self.scenario, progress)?;
        if self.json {
            write_json(&scenario)
        } else if self.csv {
            Ok(print(scenario.to_bestiary()?)?)
        } else {
            Ok(print(summary(&scenario))?)
        }
    }
}

/// Streamed, since `count` can expand a short file to a million creatures.
fn write_json(scenario: &Scenario) -> Outcome {
    #[derive(Serialize)]
    struct Shown<'a> {
        name: &'a str,
        #[serde(flatten)]
        stats: Stats,
        cargo: Vec<&'a str>,
    }
    let json = |creature: &Creature| {
        let cargo = scenario.catalogue.cargo_keys(&creature.cargo).collect();
        json_text(&Shown { name: &creature.name, stats: creature.stats, cargo }).map_err(std::io::Error::from)
    };
    let mut out = Stream::Stdout.writer();
    write!(
        out,
        "{{\"name\":{},\"hero\":{},\"array\":[",
        json_text(&scenario.name()).map_err(std::io::Error::from)?,
        json(&scenario.hero)?
    )?;
    let mut separator = "";
    for squad in &scenario.array {
        let text = json(&squad.creature)?;
        for _ in 0..squad.count {
            write!(out, "{}{text}", std::mem::replace(&mut separator, ","))?;
        }
    }
    writeln!(out, "]}}")?;
    Ok(out.flush()?)
}

fn summary(scenario: &Scenario) -> String {
    let row = |place: String, creature: &Creature| {
        let cargo: Vec<_> = scenario.catalogue.cargo_keys(&creature.cargo).collect();
        let mut row = vec![place, shortened(&creature.name, 60)];
        row.extend(Stat::ALL.map(|stat| grouped(creature.stats[stat])));
        row.push(shortened(&cargo.join(", "), 80));
        row
    };
    let mut rows = vec![
        titles(["place", "name", "life", "strength", "charisma", "weapon", "bombs", "cargo"]),
        row("hero".into(), &scenario.hero),
    ];
    let mut shown = 0;
    for squad in scenario.array.iter().take(ROWS_SHOWN) {
        let (first, last) = (grouped(shown + 1), grouped(shown + squad.count));
        rows.push(row(if squad.count == 1 { first } else { format!("{first}-{last}") }, &squad.creature));
        shown += squad.count;
    }
    let hidden = scenario.array_len() - shown as usize;
    let more =
        if hidden > 0 { format!("  and {} more; --json lists them all\n", grouped(hidden)) } else { String::new() };
    format!(
        "{}: valid, with {} in the array.\n\n{}{more}",
        printable(scenario.name()),
        plural(scenario.array_len(), "creature"),
        table("><>>>>><", &rows)
    )
}
