//! An explanation in words and tables.

use std::cmp::Reverse;

use super::figures::{Explanation, FoeFigures, MoveFigures, RuleFigures};
use crate::text::{Table, grouped, percent, shortened};

/// Of a longer array, tables show the deadliest entries.
const MAX_ENTRIES_SHOWN: usize = 30;
const MAX_NAME_LENGTH: usize = 40;
const MAX_RULE_LENGTH: usize = 70;

impl Explanation {
    /// In a sentence or two.
    pub fn summary(&self) -> String {
        let mut text = format!("The hero deals {} and takes {}.", self.dealt, self.taken);
        if let Some(life) = self.life_left {
            text += &format!(" A winner has {life} life left.");
        }
        if let Some(life) = self.foe_life_left {
            text += &format!(" The foe that kills the hero has {life} left.");
        }
        text
    }

    /// The entries that a table has room for, in the array's order.
    pub fn deadliest_foes(&self) -> Vec<&FoeFigures> {
        let mut foes: Vec<&FoeFigures> = self.foes.iter().collect();
        foes.sort_by_key(|foe| Reverse(foe.deaths.runs));
        foes.truncate(MAX_ENTRIES_SHOWN);
        foes.sort_by_key(|foe| foe.place);
        foes
    }

    /// By foe, by the hero's move, by the foes' move and by rule. An empty one is left out.
    pub fn tables(&self) -> Vec<Table> {
        let mut tables = vec![
            self.foe_table(),
            Table::new(
                "By the hero's move",
                "<>>>",
                &["move", "played", "dealt", "kills"],
                self.hero_moves.iter().map(hero_move_row),
            ),
            Table::new(
                "By the foes' move",
                "<>>",
                &["move", "taken", "kills the hero"],
                self.foe_moves.iter().map(foe_move_row),
            ),
            Table::new(
                "By rule",
                "<>>",
                &["rule", "fired", "share of turns"],
                self.rules.iter().map(rule_row),
            ),
        ];
        tables.retain(|table| !table.rows.is_empty());
        tables
    }

    fn foe_table(&self) -> Table {
        let foes = self.deadliest_foes();
        let caption = if foes.len() < self.foes.len() {
            "By foe, for the deadliest entries"
        } else {
            "By foe"
        };
        let titles = [
            "place",
            "foe",
            "met in",
            "life on meeting",
            "dealt",
            "taken",
            "kills the hero",
        ];
        Table::new(caption, "><>>>>>", &titles, foes.into_iter().map(foe_row))
    }
}

fn foe_row(foe: &FoeFigures) -> Vec<String> {
    let mut places = grouped(foe.place);
    if foe.count > 1 {
        places += &format!("-{}", grouped(foe.place + foe.count - 1));
    }
    vec![
        places,
        shortened(&foe.name, MAX_NAME_LENGTH),
        percent(foe.met.rate),
        foe.life_on_meeting.to_string(),
        foe.dealt.to_string(),
        foe.taken.to_string(),
        percent(foe.deaths.rate),
    ]
}

fn hero_move_row(figures: &MoveFigures) -> Vec<String> {
    let plays = match figures.plays {
        Some(plays) => plays.to_string(),
        None => String::new(),
    };
    vec![
        shortened(&figures.key, MAX_NAME_LENGTH),
        plays,
        figures.damage.to_string(),
        figures.kills.to_string(),
    ]
}

fn foe_move_row(figures: &MoveFigures) -> Vec<String> {
    vec![
        shortened(&figures.key, MAX_NAME_LENGTH),
        figures.damage.to_string(),
        percent(figures.kills.mean),
    ]
}

fn rule_row(figures: &RuleFigures) -> Vec<String> {
    let rule = figures.rule.as_deref().unwrap_or("(no rule fits)");
    vec![
        shortened(rule, MAX_RULE_LENGTH),
        figures.fired.to_string(),
        percent(figures.share_of_turns),
    ]
}
