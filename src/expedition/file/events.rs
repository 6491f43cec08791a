//! Reads `[events]`.

use super::lookup::{MAX_COINS, find_offer_kind, find_place, life_limit};
use super::table_reader::TableReader;
use crate::expedition::definition::{EventChoice, MapEvent, Prize, Reward, Terms};
use crate::input::InputError;
use crate::scenario::limits::MAX_NAME;

const EVENT_KEYS: [&str; 3] = ["name", "text", "choices"];
const CHOICE_KEYS: [&str; 7] = [
    "text", "life", "max_life", "coins", "reward", "draw", "rare",
];
const MAX_CHOICES: usize = 4;

pub(super) fn read_events(
    top: &TableReader,
    rewards: &[Reward],
) -> Result<Vec<MapEvent>, InputError> {
    let mut events = Vec::new();
    for (key, table) in top.keyed_tables("events", "event", &EVENT_KEYS)? {
        let choices = table.listed_tables("choices", "choice", &CHOICE_KEYS)?;
        if !(1..=MAX_CHOICES).contains(&choices.len()) {
            return Err(table.fault(&format!(
                "needs choices, a list of 1 to {MAX_CHOICES} tables"
            )));
        }
        let choices = choices.iter().map(|choice| read_choice(choice, rewards));
        events.push(MapEvent {
            name: table.text("name", MAX_NAME)?.unwrap_or_else(|| key.clone()),
            text: table.prose("text")?,
            choices: choices.collect::<Result<_, _>>()?,
            key,
        });
    }
    Ok(events)
}

fn read_choice(table: &TableReader, rewards: &[Reward]) -> Result<EventChoice, InputError> {
    let Some(text) = table.text("text", MAX_NAME)? else {
        return Err(table.fault("needs a text"));
    };
    let is_rare = table.flag("rare")?;
    let prize = match (table.key("reward")?, table.key("draw")?) {
        (None, Some(kind)) => Some(Prize::Drawn {
            kind: find_offer_kind(&kind)?,
            is_rare,
        }),
        (Some(key), None) if !is_rare => {
            let keys = rewards.iter().map(|reward| reward.key.as_str());
            Some(Prize::Reward(find_place(&key, "reward", keys)?))
        }
        (None, None) if !is_rare => None,
        _ => return Err(table.fault("may have either a reward, or a draw with any rare")),
    };
    let terms = Terms {
        life: table.change("life", life_limit())?,
        max_life: table.change("max_life", life_limit())?,
        coins: table.change("coins", MAX_COINS)?,
    };
    Ok(EventChoice { text, terms, prize })
}
