//! A record as a save stores it: moves as text such as `"^3/%190000"`, and each edit as an object.
//! A scenario with rules of its own spells its moves out: `"slash:3 potion sword:2"`.

use serde::{Deserialize, Serialize};

use crate::battle::{Command, Edit, MAX_EDITS, Record};
use crate::rules::{Move, Rulebook, SaveFormat};
use crate::text::{grouped, quoted};

/// Keeps a replay to seconds.
pub(super) const MAX_TURNS: u64 = 10_000_000;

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
                    write_repeated_move(text, *choice, *count, rulebook);
                }
            }
        }
    }
    stored
}

fn write_repeated_move(text: &mut String, choice: Move, count: u32, rulebook: &Rulebook) {
    match rulebook.rule_set.save_format {
        SaveFormat::Symbols => {
            text.push(choice.symbol().expect("format 1 has only built-in moves"));
            if count > 1 {
                text.push_str(&count.to_string());
            }
        }
        SaveFormat::Keys => {
            if !text.is_empty() {
                text.push(' ');
            }
            text.push_str(&rulebook.rule(choice).key);
            if count > 1 {
                text.push_str(&format!(":{count}"));
            }
        }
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
    while let Some(first) = text.chars().next() {
        let (symbol, after_symbol) = text.split_at(first.len_utf8());
        text = after_symbol.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &after_symbol[..after_symbol.len() - text.len()];

        let choice = Move::parse(symbol).ok_or_else(|| no_such_move(symbol))?;
        push_repeated_move(record, choice, digits)?;
    }
    Ok(())
}

fn read_keys(text: &str, rulebook: &Rulebook, record: &mut Record) -> Result<(), String> {
    for word in text.split_whitespace() {
        let (key, digits) = word.split_once(':').unwrap_or((word, ""));
        let choice = rulebook.find(key).ok_or_else(|| no_such_move(key))?;
        push_repeated_move(record, choice, digits)?;
    }
    Ok(())
}

fn no_such_move(word: &str) -> String {
    format!("{} is no move", quoted(word))
}

/// Without `digits`, the move is played once.
fn push_repeated_move(record: &mut Record, choice: Move, digits: &str) -> Result<(), String> {
    let count: Result<u32, _> = if digits.is_empty() {
        Ok(1)
    } else {
        digits.parse()
    };
    match count {
        Ok(count) if count > 0 && record.turns() + u64::from(count) <= MAX_TURNS => {
            record.push(Command::Play(choice), count);
            Ok(())
        }
        _ => Err(format!(
            "a count of moves is 0, or passes the limit of {} turns",
            grouped(MAX_TURNS)
        )),
    }
}
