//! A record as a save stores it: moves as text such as `"^3/%190000"`, and each edit as an object.
//! A scenario with rules of its own spells its moves out: `"slash:3 potion sword:2"`.

use serde::{Deserialize, Serialize};

use super::MAX_TURNS;
use crate::battle::{Command, Edit, MAX_EDITS, Record};
use crate::rules::SaveFormat;
use crate::rules::{Move, Rulebook};
use crate::text::{grouped, quoted};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "moves as text, or an edit")]
pub(crate) enum StoredCommand {
    Moves(String),
    Edit(Box<Edit>),
}

pub(crate) fn write(record: &Record, rulebook: &Rulebook) -> Vec<StoredCommand> {
    let mut stored = Vec::new();
    for (command, count) in record.runs() {
        match command {
            Command::Edit(edit) => stored.push(StoredCommand::Edit(edit.clone())),
            Command::Play(choice) => {
                if !matches!(stored.last(), Some(StoredCommand::Moves(_))) {
                    stored.push(StoredCommand::Moves(String::new()));
                }
                if let Some(StoredCommand::Moves(text)) = stored.last_mut() {
                    write_run(text, *choice, *count, rulebook);
                }
            }
        }
    }
    stored
}

fn write_run(text: &mut String, id: Move, count: u32, rulebook: &Rulebook) {
    let before_count = match rulebook.rule_set.save_format {
        SaveFormat::Symbols => {
            text.push(id.symbol().expect("format 1 has only built-in moves"));
            ""
        }
        SaveFormat::Keys => {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(&rulebook.rule(id).key);
            ":"
        }
    };
    if count > 1 {
        text.push_str(before_count);
        text.push_str(&count.to_string());
    }
}

pub(crate) fn read(stored: Vec<StoredCommand>, rulebook: &Rulebook) -> Result<Record, String> {
    let mut record = Record::default();
    for part in stored {
        match part {
            StoredCommand::Edit(edit) => record.push(Command::Edit(edit), 1),
            StoredCommand::Moves(text) => match rulebook.rule_set.save_format {
                SaveFormat::Symbols => read_symbols(&text, &mut record)?,
                SaveFormat::Keys => read_keys(&text, rulebook, &mut record)?,
            },
        }
        if record.edits() > MAX_EDITS {
            return Err(format!("it has more than {} edits", grouped(MAX_EDITS)));
        }
    }
    Ok(record)
}

fn read_symbols(mut text: &str, record: &mut Record) -> Result<(), String> {
    while let Some(symbol) = text.chars().next() {
        let (symbol, rest) = text.split_at(symbol.len_utf8());
        let (digits, rest) = rest.split_at(
            rest.find(|c: char| !c.is_ascii_digit())
                .unwrap_or(rest.len()),
        );
        push_run(record, symbol, Move::parse(symbol), digits)?;
        text = rest;
    }
    Ok(())
}

fn read_keys(text: &str, rulebook: &Rulebook, record: &mut Record) -> Result<(), String> {
    text.split_whitespace().try_for_each(|run| {
        let (key, digits) = run.split_once(':').unwrap_or((run, ""));
        push_run(record, key, rulebook.find(key), digits)
    })
}

fn push_run(record: &mut Record, word: &str, id: Option<Move>, digits: &str) -> Result<(), String> {
    let id = id.ok_or_else(|| format!("{} is no move", quoted(word)))?;
    let count = if digits.is_empty() {
        Some(1)
    } else {
        digits.parse::<u32>().ok()
    };
    let count = (count
        .filter(|&count| count > 0 && record.turns() + u64::from(count) <= MAX_TURNS))
    .ok_or_else(|| {
        format!(
            "a count of moves is 0, or passes the limit of {} turns",
            grouped(MAX_TURNS)
        )
    })?;
    record.push(Command::Play(id), count);
    Ok(())
}
