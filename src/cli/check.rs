use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::failure::Outcome;
use super::odds::spread;
use super::options::{SCENARIO_HELP, Settings};
use super::output::{Stream, captioned, columns, print, table, titles};
use crate::expedition::Expedition;
use crate::lab::Claim;
use crate::odds::Impact;
use crate::progress::Progress;
use crate::rules::{Effort, Move, Profile, Side, Stats, TraitValue};
use crate::scenario::{Armies, Creature, Item, Regiment, Scenario};
use crate::text::{grouped, json_text, percent, plural, printable, shortened};
use crate::war::Plan;

const ROWS_SHOWN: usize = 200;

/// Validate a scenario, and show its resolved creatures and its items
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy check fighters\n  dwemthy check classic --csv > monsters.csv"
)]
pub(super) struct Check {
    #[arg(help = SCENARIO_HELP)]
    scenario: PathBuf,
    #[command(flatten)]
    settings: Settings,
    /// Print the hero and every creature of the array as JSON
    #[arg(long)]
    json: bool,
    /// Print the creatures as a bestiary, for a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

impl Check {
    pub fn run(self, progress: &Progress) -> Outcome {
        if Expedition::is_at(&self.scenario) && !self.json && !self.csv {
            self.settings.refuse_for("an expedition")?;
            return Ok(print(super::expedition::summary(&Expedition::open(
                &self.scenario,
                progress.warnings(),
            )?))?);
        }
        let scenario = Arc::new(self.settings.open(&self.scenario, progress)?);
        if scenario.armies.is_some() {
            Plan::of_scenario(scenario.clone(), None, 0, progress.warnings())?.armies()?;
        }
        Claim::all(&scenario, progress)?;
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
        #[serde(flatten)]
        own: Option<Value>,
    }
    let rulebook = scenario.rulebook();
    let json = |creature: &Creature| {
        let cargo = scenario.catalogue.cargo_keys(&creature.cargo).collect();
        let own = (rulebook.rule_set.has_move_lists).then(|| {
            let Profile {
                moves,
                max_life,
                traits,
            } = &*creature.profile;
            let moves: Vec<&str> = moves
                .iter()
                .map(|&id| rulebook.rule(id).key.as_str())
                .collect();
            let value = |value: &TraitValue| {
                if value.dice.is_some() {
                    json!(value.to_string())
                } else {
                    json!(value.number)
                }
            };
            let traits: Map<String, Value> = rulebook
                .traits
                .iter()
                .cloned()
                .zip(traits.iter().map(value))
                .collect();
            json!({ "max_life": max_life, "moves": moves, "traits": traits })
        });
        json_text(&Shown {
            name: &creature.name,
            stats: creature.stats,
            cargo,
            own,
        })
        .map_err(std::io::Error::from)
    };
    let mut out = Stream::Stdout.writer();
    write!(
        out,
        "{{\"name\":{},\"hero\":{},\"array\":[",
        json_text(&scenario.name()).map_err(std::io::Error::from)?,
        json(&scenario.hero)?
    )?;
    let mut separator = "";
    for group in &scenario.array {
        let text = json(&group.creature)?;
        for _ in 0..group.count {
            write!(out, "{}{text}", std::mem::replace(&mut separator, ","))?;
        }
    }
    write!(out, "]")?;
    if rulebook.rule_set.has_move_lists {
        let row = |attack: Attack| {
            let impact = attack.impact.as_ref();
            json!({
                "place": attack.place,
                "by": if attack.side == Side::Hero { "hero" } else { "foe" },
                "move": rulebook.rule(attack.id).key,
                "hits": impact.map(|impact| impact.hits),
                "mean": impact.map(|impact| impact.damage.mean()),
            })
        };
        let attacks: Vec<Value> = attacks(scenario).into_iter().map(row).collect();
        write!(
            out,
            ",\"attacks\":{}",
            json_text(&attacks).map_err(std::io::Error::from)?
        )?;
    }
    let item = |(item, _): (&Item, u64)| {
        (
            item.key.clone(),
            scenario
                .gains(item)
                .map(|(key, added)| (key.to_owned(), json!(added)))
                .collect::<Value>(),
        )
    };
    let items: Map<String, Value> = scenario.drops().map(item).collect();
    if !items.is_empty() {
        write!(
            out,
            ",\"items\":{}",
            json_text(&items).map_err(std::io::Error::from)?
        )?;
    }
    if !scenario.skipped.is_empty() {
        let problems: Vec<String> = scenario.skipped.iter().map(ToString::to_string).collect();
        write!(
            out,
            ",\"skipped\":{}",
            json_text(&problems).map_err(std::io::Error::from)?
        )?;
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}

fn summary(scenario: &Scenario) -> String {
    let hidden: u32 = scenario
        .array
        .iter()
        .skip(ROWS_SHOWN)
        .map(|group| group.count)
        .sum();
    let more = if hidden > 0 {
        format!("  and {} more; --json lists them all\n", grouped(hidden))
    } else {
        String::new()
    };
    format!(
        "{}: valid, with {} in the array.\n\n{}{more}{}{}{}{}",
        printable(scenario.name()),
        plural(scenario.array_len(), "creature"),
        columns(&scenario.fighter_table(ROWS_SHOWN)),
        captioned(&[scenario.item_table(ROWS_SHOWN)]),
        if !scenario.rulebook().rule_set.has_move_lists {
            String::new()
        } else {
            attack_table(scenario)
        },
        scenario
            .armies
            .as_ref()
            .map(regiment_table)
            .unwrap_or_default(),
        other_problems(scenario),
    )
}

/// Those of skipped rows that got no warning of their own.
fn other_problems(scenario: &Scenario) -> String {
    let unnamed = scenario
        .skipped
        .iter()
        .map(ToString::to_string)
        .filter(|problem| !scenario.warnings().contains(problem));
    let lines: String = unnamed.map(|problem| format!("  {problem}\n")).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\nMore problems of skipped rows\n{lines}")
    }
}

fn regiment_table(armies: &Armies) -> String {
    let row = |(
        side,
        Regiment {
            name,
            count,
            area,
            groups,
            ..
        },
    ): (Side, &Regiment)| {
        let creatures: Vec<&str> = groups
            .iter()
            .take(10)
            .map(|group| &*group.creature.name)
            .collect();
        let open: u64 = armies
            .terrain
            .open_within(area)
            .map(|(_, cells)| cells)
            .sum();
        vec![
            shortened(&name.text, 40),
            side.army().into(),
            grouped(count),
            grouped(open),
            shortened(&creatures.join(", "), 80),
        ]
    };
    let heads = titles(["regiment", "side", "count", "open cells", "creatures"]);
    let rows: Vec<_> = [heads].into_iter().chain(armies.all().map(row)).collect();
    let [width, height] = armies.terrain.size().map(grouped);
    format!(
        "\nIts war, on a field of {width} by {height} cells.\n{}",
        table("<<>><", &rows)
    )
}

/// One side's move on the other, with both as they meet.
struct Attack {
    /// The foe's, in the array.
    place: i32,
    side: Side,
    id: Move,
    /// `None` if the move has too many outcomes to count.
    impact: Option<Impact>,
}

/// Every move that is aimed at the other side, between the hero and the first of each run of like foes.
fn attacks(scenario: &Scenario) -> Vec<Attack> {
    let (lineup, rulebook) = (scenario.lineup(), scenario.rulebook());
    // One allowance for them all, so that no file keeps a check waiting.
    let effort = &mut Effort::ample();
    let (mut attacks, mut encounters) = (Vec::new(), lineup.encounters());
    for foe_group in lineup.foe_groups.iter().take(ROWS_SHOWN) {
        let Some(encounter) = encounters.next() else {
            break;
        };
        for (side, vitals) in [(Side::Hero, &encounter.hero), (Side::Array, &foe_group.foe)] {
            let moves = &vitals.profile.moves;
            for (place, &id) in moves.iter().enumerate() {
                let is_aimed =
                    !id.is_own() || rulebook.rule(id).effects.on_target().any(Option::is_some);
                if is_aimed && !moves[..place].contains(&id) {
                    let impact = Impact::of(&encounter.opening(rulebook, side, id), effort).ok();
                    attacks.push(Attack {
                        place: encounter.index,
                        side,
                        id,
                        impact,
                    });
                }
            }
        }
        encounters
            .by_ref()
            .take(foe_group.count as usize - 1)
            .for_each(drop);
    }
    attacks
}

fn attack_table(scenario: &Scenario) -> String {
    let foe = |place: i32| {
        scenario
            .foes()
            .nth(place as usize - 1)
            .map_or("", |foe| &foe.name)
    };
    let row = |Attack {
                   place,
                   side,
                   id,
                   impact,
               }| {
        let (hero, foe) = (
            shortened(&scenario.hero.name, 40),
            shortened(foe(place), 40),
        );
        let (by, on) = if side == Side::Hero {
            (hero, foe)
        } else {
            (foe, hero)
        };
        let (hits, damage) = match impact {
            Some(Impact { hits, damage }) => (percent(hits), spread(&damage)),
            None => ("?".into(), "too many outcomes to count".into()),
        };
        vec![
            grouped(place),
            by,
            shortened(&scenario.rulebook().rule(id).key, 40),
            on,
            hits,
            damage,
        ]
    };
    let heads = titles(["place", "by", "move", "on", "hits", "damage"]);
    let rows: Vec<_> = [heads]
        .into_iter()
        .chain(attacks(scenario).into_iter().map(row))
        .collect();
    format!(
        "\nEach attack, as the two meet. A miss counts as 0 damage.\n{}",
        table("><<<><", &rows)
    )
}
