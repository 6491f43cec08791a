//! Reads `[[ranks]]`.

use super::lookup::{find_stop_kind, find_trigger, life_limit};
use super::table_reader::TableReader;
use crate::expedition::definition::{MapRegion, StopKind, Twist};
use crate::input::InputError;
use crate::rules::{MAX_TRIGGERS, TriggerList};
use crate::scenario::Scenario;

const RANK_KEYS: [&str; 9] = [
    "text",
    "foes",
    "life",
    "strength",
    "triggers",
    "rest",
    "prices",
    "max_life",
    "fewer_offers",
];
const MAX_RANKS: usize = 20;
const FIGHTS: [StopKind; 3] = [StopKind::Foe, StopKind::Elite, StopKind::Boss];

pub(super) fn read_twists(
    top: &TableReader,
    regions: &[MapRegion],
    library: &Scenario,
) -> Result<Vec<Twist>, InputError> {
    let tables = top.listed_tables("ranks", "rank", &RANK_KEYS)?;
    if tables.len() > MAX_RANKS {
        return Err(top.fault(&format!("has more than {MAX_RANKS} [[ranks]] tables")));
    }

    let foes = regions.iter().flat_map(MapRegion::creatures);
    let mut most_triggers = foes
        .map(|(_, foe)| foe.profile.triggers.len())
        .max()
        .unwrap_or(0);
    let mut twists = Vec::new();
    for table in tables {
        most_triggers += table.keys("triggers")?.len();
        if most_triggers > MAX_TRIGGERS {
            return Err(table.fault(&format!(
                "could give a foe more than {MAX_TRIGGERS} triggers"
            )));
        }
        twists.push(read_twist(&table, library)?);
    }
    Ok(twists)
}

fn read_twist(table: &TableReader, library: &Scenario) -> Result<Twist, InputError> {
    let text = table.prose("text")?;
    if text.is_empty() {
        return Err(table.fault("needs a text, which states its twist"));
    }
    let mut foes = table.found("foes", find_stop_kind)?;
    if !foes.iter().all(|kind| FIGHTS.contains(kind)) {
        return Err(table.fault("may list only foe, elite and boss as its foes"));
    }
    if foes.is_empty() {
        foes = FIGHTS.into();
    }
    let mut triggers = TriggerList::default();
    triggers.add(&table.found("triggers", |key| find_trigger(key, library))?);

    let amount = |key: &str| Ok::<_, InputError>(table.number(key, 0..=1_000)?.unwrap_or(0));
    Ok(Twist {
        text,
        foes,
        life: amount("life")?,
        strength: amount("strength")?,
        triggers,
        rest: table.change("rest", 100)?,
        prices: amount("prices")?,
        max_life: table.change("max_life", life_limit())?,
        fewer_offers: amount("fewer_offers")? as usize,
    })
}
