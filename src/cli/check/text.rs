//! A resolved scenario, or an expedition, in words and tables.

use super::attacks::{GROUPS_SHOWN, opening_attacks};
use super::war::war_text;
use crate::cli::output::{captioned, columns, damage_range, table, titles};
use crate::expedition::Expedition;
use crate::rules::Side;
use crate::scenario::Scenario;
use crate::text::{grouped, percent, plural, printable, shortened};

pub fn expedition_text(expedition: &Expedition) -> String {
    format!(
        "{}: a valid expedition, with {}, {} and {}.\n",
        printable(expedition.name()),
        plural(expedition.regions.len(), "region"),
        plural(expedition.kits.len(), "kit"),
        plural(expedition.rewards.len(), "reward")
    )
}

pub fn scenario_text(scenario: &Scenario) -> String {
    let name = printable(scenario.name());
    let foes = plural(scenario.array_len(), "creature");
    let mut text = format!("{name}: valid, with {foes} in the array.\n\n");

    text += &columns(&scenario.creature_table(GROUPS_SHOWN));
    let unlisted_groups = scenario.array.iter().skip(GROUPS_SHOWN);
    let unlisted: u32 = unlisted_groups.map(|group| group.count).sum();
    if unlisted > 0 {
        text += &format!("  and {} more; --json lists them all\n", grouped(unlisted));
    }

    text += &captioned(&[scenario.item_table(GROUPS_SHOWN)]);
    if scenario.rulebook().rule_set.has_move_lists {
        text += "\nEach attack, as the two meet. A miss counts as 0 damage.\n";
        text += &attack_table(scenario);
    }
    text += &strategies_text(scenario);
    if let Some(armies) = &scenario.armies {
        text += &war_text(armies, scenario.rulebook());
    }
    if !scenario.war_expectations.is_empty() {
        let expectations = plural(scenario.war_expectations.len(), "expectation");
        text += &format!("\nIts war has {expectations}, for `dwemthy verify` to decide.\n");
    }

    let problems = unwarned_problems(scenario);
    if !problems.is_empty() {
        text += "\nMore problems of skipped rows\n";
        text += &problems;
    }
    text
}

fn strategies_text(scenario: &Scenario) -> String {
    let mut lines: Vec<String> = Vec::new();
    for group in scenario.array.iter().take(GROUPS_SHOWN) {
        if let Some(strategy) = &group.creature.profile.strategy {
            let rules = strategy.text(scenario.rulebook());
            let line = printable(&format!("{}: {rules}", group.creature.name)).into();
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    format!("\nThe foes' strategies\n  {}\n", lines.join("\n  "))
}

fn attack_table(scenario: &Scenario) -> String {
    let mut rows = vec![titles(["place", "by", "move", "on", "hits", "damage"])];
    for attack in opening_attacks(scenario) {
        let foe = scenario.foes().nth(attack.place as usize - 1);
        let foe = foe.expect("an attack's place is in the array");
        let (attacker, target) = match attack.attacker {
            Side::Hero => (&scenario.hero, foe),
            Side::Array => (foe, &scenario.hero),
        };

        let mut row = vec![
            grouped(attack.place),
            shortened(&attacker.name, 40),
            shortened(&scenario.rulebook().rule(attack.choice).key, 40),
            shortened(&target.name, 40),
        ];
        row.extend(match attack.impact {
            Some(impact) => [percent(impact.hits), damage_range(&impact.damage)],
            None => ["?".into(), "too many outcomes to count".into()],
        });
        rows.push(row);
    }
    table("><<<><", &rows)
}

/// A line for each problem of a skipped row that got no warning of its own.
fn unwarned_problems(scenario: &Scenario) -> String {
    let warnings = scenario.warnings();
    let problems = scenario.skipped.iter().map(ToString::to_string);
    problems
        .filter(|problem| !warnings.contains(problem))
        .map(|problem| format!("  {problem}\n"))
        .collect()
}
