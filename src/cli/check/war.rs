//! A scenario's war, in words and tables.

use crate::cli::output::{table, titles};
use crate::rules::Rulebook;
use crate::scenario::{Armies, Goal, Melee, Order, TimeLimit};
use crate::text::{grouped, plural, printable, shortened};

pub fn war_text(armies: &Armies, rulebook: &Rulebook) -> String {
    let [width, height] = armies.terrain.size().map(grouped);
    let mut text = format!("\nIts war, on a field of {width} by {height} cells.\n");
    text += &regiment_table(armies);
    text += &rules_text(armies);

    let sections = [
        ("Its own ground", ground_lines(armies, rulebook)),
        ("Ranges and blasts", reach_lines(rulebook)),
        ("Tactics", tactics_lines(armies)),
    ];
    for (title, lines) in sections {
        if !lines.is_empty() {
            text += &format!("\n{title}\n");
        }
        for line in lines {
            text += &format!("  {}\n", printable(&line));
        }
    }
    text
}

fn regiment_table(armies: &Armies) -> String {
    const CREATURES_NAMED: usize = 10;

    let mut rows = vec![titles([
        "regiment",
        "side",
        "count",
        "open cells",
        "creatures",
    ])];
    for (side, regiment) in armies.all() {
        let groups = regiment.groups.iter().take(CREATURES_NAMED);
        let creatures: Vec<&str> = groups.map(|group| &*group.creature.name).collect();
        rows.push(vec![
            shortened(&regiment.name.text, 40),
            side.army().into(),
            grouped(regiment.count),
            grouped(armies.terrain.open_cells(&regiment.area)),
            shortened(&creatures.join(", "), 80),
        ]);
    }
    table("<<>><", &rows)
}

/// How it is fought, and how else it can be won.
fn rules_text(armies: &Armies) -> String {
    let mut text = String::from(match armies.melee {
        Melee::Together => "\nBlows land together.\n",
        Melee::Turns => "\nIt is fought in turns: an array only answers.\n",
    });
    if let Some(Goal { side, area, count }) = &armies.goal {
        text += &format!(
            "The {} win with {} in the rectangle {:?}.\n",
            side.army(),
            grouped(count),
            area.corner_and_size()
        );
    }
    if let Some(TimeLimit { ticks, winner }) = armies.limit {
        let ticks = plural(ticks, "tick");
        text += &format!(
            "The {} win if it is undecided after {ticks}.\n",
            winner.army()
        );
    }
    text
}

fn ground_lines(armies: &Armies, rulebook: &Rulebook) -> Vec<String> {
    let mut lines = Vec::new();
    for kind in &armies.terrain.kinds {
        let name = shortened(&kind.name, 40);
        let look = kind.look.name();
        let mut line = format!("{} {name}: look {look}, slow {}", kind.symbol, kind.slow);
        for &(place, added) in &kind.traits {
            line += &format!(", {} {added:+}", shortened(&rulebook.traits[place], 40));
        }
        lines.push(line);
    }
    lines
}

fn reach_lines(rulebook: &Rulebook) -> Vec<String> {
    let mut lines = Vec::new();
    for rule in &rulebook.moves {
        let key = shortened(&rule.key, 40);
        match (rule.range, rule.blast) {
            (1, 0) => {}
            (range, 0) => lines.push(format!("{key}: range {range}")),
            (range, blast) => lines.push(format!("{key}: range {range}, blast {blast}")),
        }
    }
    lines
}

/// A line for each regiment that has more than the defaults.
fn tactics_lines(armies: &Armies) -> Vec<String> {
    let mut lines = Vec::new();
    for (_, regiment) in armies.all() {
        let mut keys = regiment.tactical_keys();
        if !regiment.orders.is_empty() {
            let orders = Order::list_text(&regiment.orders, &|place| armies.name_at(place));
            keys.push(("orders", format!("\"{orders}\"")));
        }
        let parts: Vec<String> = keys
            .iter()
            .map(|(key, value)| format!("{key} = {value}"))
            .collect();
        if !parts.is_empty() {
            let name = shortened(&regiment.name.text, 40);
            lines.push(format!("{name}: {}", parts.join(", ")));
        }
    }
    lines
}
