use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::failure::Outcome;
use super::odds::spread;
use super::options::{SCENARIO_HELP, open_scenario};
use super::output::{Stream, print, table, titles};
use crate::expedition::Expedition;
use crate::odds::Impact;
use crate::progress::Progress;
use crate::rules::{Effort, MoveId, Profile, Side, Stat, Stats, TraitValue};
use crate::scenario::{Armies, Creature, Regiment, Scenario};
use crate::text::{grouped, json_text, percent, plural, printable, shortened};
use crate::war::Plan;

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
        if Expedition::is_at(&self.scenario) && !self.json && !self.csv {
            return Ok(print(super::expedition::summary(&Expedition::open(&self.scenario, progress.warnings())?))?);
        }
        let scenario = Arc::new(open_scenario(&self.scenario, progress)?);
        if scenario.armies.is_some() {
            Plan::of_scenario(scenario.clone(), None, 0, progress.warnings())?.armies()?;
        }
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
    let book = scenario.book();
    let json = |creature: &Creature| {
        let cargo = scenario.catalogue.cargo_keys(&creature.cargo).collect();
        let own = (!book.is_classic).then(|| {
            let Profile { moves, max_life, traits } = &*creature.profile;
            let moves: Vec<&str> = moves.iter().map(|&id| book.rule(id).key.as_str()).collect();
            let value =
                |value: &TraitValue| if value.dice.is_some() { json!(value.to_string()) } else { json!(value.number) };
            let traits: Map<String, Value> = book.traits.iter().cloned().zip(traits.iter().map(value)).collect();
            json!({ "max_life": max_life, "moves": moves, "traits": traits })
        });
        json_text(&Shown { name: &creature.name, stats: creature.stats, cargo, own }).map_err(std::io::Error::from)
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
    write!(out, "]")?;
    if !book.is_classic {
        let row = |attack: Attack| {
            let impact = attack.impact.as_ref();
            json!({
                "place": attack.place,
                "by": if attack.side == Side::Hero { "hero" } else { "foe" },
                "move": book.rule(attack.id).key,
                "hits": impact.map(|impact| impact.hits),
                "mean": impact.map(|impact| impact.damage.mean()),
            })
        };
        let attacks: Vec<Value> = attacks(scenario).into_iter().map(row).collect();
        write!(out, ",\"attacks\":{}", json_text(&attacks).map_err(std::io::Error::from)?)?;
    }
    writeln!(out, "}}")?;
    Ok(out.flush()?)
}

fn summary(scenario: &Scenario) -> String {
    let book = scenario.book();
    let row = |place: String, creature: &Creature| {
        let cargo: Vec<_> = scenario.catalogue.cargo_keys(&creature.cargo).collect();
        let mut row = vec![place, shortened(&creature.name, 60)];
        row.extend(Stat::ALL.map(|stat| grouped(creature.stats[stat])));
        row.extend(creature.profile.traits.iter().map(|value| shortened(&value.to_string(), 40)));
        let moves: Vec<&str> = creature.profile.moves.iter().map(|&id| book.rule(id).key.as_str()).collect();
        row.extend((!book.is_classic).then(|| shortened(&moves.join(", "), 80)));
        row.push(shortened(&cargo.join(", "), 80));
        row
    };
    let mut heads = titles(["place", "name", "life", "strength", "charisma", "weapon", "bombs"]);
    heads.extend(book.traits.iter().map(|key| shortened(key, 40)));
    heads.extend((!book.is_classic).then(|| "moves".into()));
    heads.push("cargo".into());
    let alignment = format!("><>>>>>{}<<", ">".repeat(book.traits.len()));
    let mut rows = vec![heads, row("hero".into(), &scenario.hero)];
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
        "{}: valid, with {} in the array.\n\n{}{more}{}{}",
        printable(scenario.name()),
        plural(scenario.array_len(), "creature"),
        table(&alignment, &rows),
        if book.is_classic { String::new() } else { attack_table(scenario) },
        scenario.armies.as_ref().map(regiment_table).unwrap_or_default(),
    )
}

fn regiment_table(armies: &Armies) -> String {
    let row = |(side, Regiment { name, count, area, squads, .. }): (Side, &Regiment)| {
        let creatures: Vec<&str> = squads.iter().take(10).map(|squad| &*squad.creature.name).collect();
        let open: u64 = armies.terrain.open_within(area).map(|(_, cells)| cells).sum();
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
    format!("\nIts war, on a field of {width} by {height} cells.\n{}", table("<<>><", &rows))
}

/// One side's move on the other, with both as they meet.
struct Attack {
    /// The foe's, in the array.
    place: i32,
    side: Side,
    id: MoveId,
    /// `None` if the move has too many outcomes to count.
    impact: Option<Impact>,
}

/// Every move that is aimed at the other side, between the hero and the first of each run of like foes.
fn attacks(scenario: &Scenario) -> Vec<Attack> {
    let (lineup, book) = (scenario.lineup(), scenario.book());
    // One allowance for them all, so that no file keeps a check waiting.
    let effort = &mut Effort::ample();
    let (mut attacks, mut encounters) = (Vec::new(), lineup.encounters());
    for rank in lineup.ranks.iter().take(ROWS_SHOWN) {
        let Some(encounter) = encounters.next() else { break };
        for (side, fighter) in [(Side::Hero, &encounter.hero), (Side::Array, &rank.foe)] {
            let moves = &fighter.profile.moves;
            for (place, &id) in moves.iter().enumerate() {
                let is_aimed = !id.is_own() || book.rule(id).effects.on_target().any(Option::is_some);
                if is_aimed && !moves[..place].contains(&id) {
                    let impact = Impact::of(&encounter.opening(book, side, id), effort).ok();
                    attacks.push(Attack { place: encounter.index, side, id, impact });
                }
            }
        }
        encounters.by_ref().take(rank.count as usize - 1).for_each(drop);
    }
    attacks
}

fn attack_table(scenario: &Scenario) -> String {
    let foe = |place: i32| scenario.foes().nth(place as usize - 1).map_or("", |foe| &foe.name);
    let row = |Attack { place, side, id, impact }| {
        let (hero, foe) = (shortened(&scenario.hero.name, 40), shortened(foe(place), 40));
        let (by, on) = if side == Side::Hero { (hero, foe) } else { (foe, hero) };
        let (hits, damage) = match impact {
            Some(Impact { hits, damage }) => (percent(hits), spread(&damage)),
            None => ("?".into(), "too many outcomes to count".into()),
        };
        vec![grouped(place), by, shortened(&scenario.book().rule(id).key, 40), on, hits, damage]
    };
    let heads = titles(["place", "by", "move", "on", "hits", "damage"]);
    let rows: Vec<_> = [heads].into_iter().chain(attacks(scenario).into_iter().map(row)).collect();
    format!("\nEach attack, as the two meet. A miss counts as 0 damage.\n{}", table("><<<><", &rows))
}
