//! Reads `[builds]` and `[rewards]`.

use super::lookup::{MAX_COINS, MAX_UNLOCK, find_hero_move, find_item, find_place, life_limit};
use super::table_reader::TableReader;
use crate::expedition::definition::{Build, Gift, Reward};
use crate::input::InputError;
use crate::scenario::Scenario;
use crate::scenario::limits::MAX_NAME;

const BUILD_KEYS: [&str; 2] = ["name", "text"];
const REWARD_KEYS: [&str; 12] = [
    "name", "text", "rare", "needs", "move", "replaces", "item", "max_life", "builds", "price",
    "supply", "unlock",
];
const DEFAULT_PRICE: i32 = 40;
const DEFAULT_RARE_PRICE: i32 = 65;

pub(super) fn read_builds(top: &TableReader) -> Result<Vec<Build>, InputError> {
    let mut builds = Vec::new();
    for (key, table) in top.keyed_tables("builds", "build", &BUILD_KEYS)? {
        builds.push(Build {
            name: table.text("name", MAX_NAME)?.unwrap_or_else(|| key.clone()),
            text: table.prose("text")?,
            key,
        });
    }
    Ok(builds)
}

pub(super) fn read_rewards(
    top: &TableReader,
    builds: &[Build],
    library: &Scenario,
) -> Result<Vec<Reward>, InputError> {
    let tables = top.keyed_tables("rewards", "reward", &REWARD_KEYS)?;
    tables
        .iter()
        .map(|(key, table)| read_reward(key, table, builds, library))
        .collect()
}

fn read_reward(
    key: &str,
    table: &TableReader,
    builds: &[Build],
    library: &Scenario,
) -> Result<Reward, InputError> {
    let gift = read_gift(table, library)?;
    let name = match (table.text("name", MAX_NAME)?, gift) {
        (Some(name), _) => name,
        (None, Gift::Move(gained) | Gift::Upgrade { to: gained, .. }) => {
            library.rulebook().rule(gained).name.clone()
        }
        (None, Gift::Item { item, .. }) => library.catalogue.item(item).key.clone(),
    };
    let is_rare = table.flag("rare")?;
    let usual_price = if is_rare {
        DEFAULT_RARE_PRICE
    } else {
        DEFAULT_PRICE
    };
    let build_keys = builds.iter().map(|build| build.key.as_str());
    Ok(Reward {
        key: key.into(),
        name,
        text: table.prose("text")?,
        is_rare,
        is_supply: table.flag("supply")?,
        price: table.number("price", 0..=MAX_COINS)?.unwrap_or(usual_price),
        unlock: table.number("unlock", 0..=MAX_UNLOCK)?.unwrap_or(0) as usize,
        builds: table.found("builds", |build| {
            find_place(build, "build", build_keys.clone())
        })?,
        gift,
        needs: table.found("needs", |needed| find_hero_move(needed, library))?,
    })
}

fn read_gift(table: &TableReader, library: &Scenario) -> Result<Gift, InputError> {
    let read_move = |key: &str| match table.key(key)? {
        Some(name) => find_hero_move(&name, library).map(Some),
        None => Ok(None),
    };
    let gained = read_move("move")?;
    let replaced = read_move("replaces")?;
    let item = table.key("item")?;
    let max_life = table.number("max_life", -life_limit()..=life_limit())?;
    match (gained, replaced, item, max_life) {
        (Some(gained), None, None, None) => Ok(Gift::Move(gained)),
        (Some(to), Some(from), None, None) => Ok(Gift::Upgrade { from, to }),
        (None, None, Some(item), _) => Ok(Gift::Item {
            item: find_item(&item, library)?,
            max_life: max_life.unwrap_or(0),
        }),
        _ => Err(table.fault(
            "needs either a move, with replaces if it is an upgrade, or an item, with any max_life",
        )),
    }
}
