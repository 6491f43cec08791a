//! A record as a save stores it: moves as text such as `"^3/%190000"`, and each edit as an object.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::MAX_TURNS;
use crate::battle::{Command, Edit, MAX_EDITS, Record};
use crate::rules::Move;
use crate::text::{grouped, quoted};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "moves as text, or an edit")]
pub(super) enum StoredCommand {
    Moves(String),
    Edit(Box<Edit>),
}

pub(super) fn write(record: &Record) -> Vec<StoredCommand> {
    let mut stored = Vec::new();
    for (command, count) in record.runs() {
        match command {
            Command::Edit(edit) => stored.push(StoredCommand::Edit(edit.clone())),
            Command::Play(choice) => {
                if !matches!(stored.last(), Some(StoredCommand::Moves(_))) {
                    stored.push(StoredCommand::Moves(String::new()));
                }
                if let Some(StoredCommand::Moves(text)) = stored.last_mut() {
                    text.push(choice.symbol());
                    if *count > 1 {
                        let _ = write!(text, "{count}");
                    }
                }
            }
        }
    }
    stored
}

pub(super) fn read(stored: Vec<StoredCommand>) -> Result<Record, String> {
    let mut record = Record::default();
    for part in stored {
        match part {
            StoredCommand::Edit(edit) => record.push(Command::Edit(edit), 1),
            StoredCommand::Moves(text) => read_moves(&text, &mut record)?,
        }
        if record.edits() > MAX_EDITS {
            return Err(format!("it has more than {} edits", grouped(MAX_EDITS)));
        }
    }
    Ok(record)
}

fn read_moves(mut text: &str, record: &mut Record) -> Result<(), String> {
    while let Some(symbol) = text.chars().next() {
        let (symbol, rest) = text.split_at(symbol.len_utf8());
        let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let choice = Move::parse(symbol).ok_or_else(|| format!("{} is no move", quoted(symbol)))?;
        let count = if digits.is_empty() { Some(1) } else { digits.parse::<u32>().ok() };
        match count.filter(|&count| count > 0 && record.turns() + u64::from(count) <= MAX_TURNS) {
            Some(count) => record.push(Command::Play(choice), count),
            None => return Err(format!("a count of moves is 0, or passes the limit of {} turns", grouped(MAX_TURNS))),
        }
        text = rest;
    }
    Ok(())
}
