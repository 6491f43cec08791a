//! Finds what a key of an expedition's file names.

use crate::expedition::definition::{OfferKind, StopKind};
use crate::input::{InputError, unknown};
use crate::rules::{Move, Side, Stat, TriggerId};
use crate::scenario::{Creature, ItemId, Key, Overrides, Scenario};

/// The most that a price, a purse or a bargain may be.
pub(super) const MAX_COINS: i32 = 1_000_000;
/// The most fights that an unlock may ask for.
pub(super) const MAX_UNLOCK: i32 = 10_000;

pub(super) fn find_creature(
    key: &Key,
    side: Side,
    library: &Scenario,
) -> Result<Creature, InputError> {
    library.catalogue.creature(key, &Overrides::default(), side)
}

pub(super) fn find_hero_move(key: &Key, library: &Scenario) -> Result<Move, InputError> {
    let rulebook = library.rulebook();
    match rulebook.find(&key.text) {
        None => Err(key.fault(unknown("move", &key.text, rulebook.keys()))),
        Some(Move::Retaliate) => Err(key.fault("only a foe can retaliate")),
        Some(found) => Ok(found),
    }
}

pub(super) fn find_item(key: &Key, library: &Scenario) -> Result<ItemId, InputError> {
    let known = library.catalogue.items.iter().map(|item| item.key.as_str());
    Ok(ItemId(find_place(key, "item", known)? as u32))
}

pub(super) fn life_limit() -> i32 {
    *Stat::Life.limits().end()
}

pub(super) fn find_trigger(key: &Key, library: &Scenario) -> Result<TriggerId, InputError> {
    let known = library
        .rulebook()
        .triggers
        .iter()
        .map(|trigger| trigger.key.as_str());
    Ok(TriggerId(find_place(key, "trigger", known)? as u16))
}

pub(super) fn find_stop_kind(key: &Key) -> Result<StopKind, InputError> {
    use StopKind::*;

    let place = find_place(
        key,
        "stop",
        ["foe", "elite", "rest", "shop", "event", "boss"],
    )?;
    Ok([Foe, Elite, Rest, Shop, Event, Boss][place])
}

pub(super) fn find_offer_kind(key: &Key) -> Result<OfferKind, InputError> {
    use OfferKind::*;

    let place = find_place(
        key,
        "kind of offer",
        ["move", "upgrade", "item", "supply", "match"],
    )?;
    Ok([Move, Upgrade, Item, Supply, Match][place])
}

/// Among the keys of all that are a `noun`.
pub(super) fn find_place<'a>(
    key: &Key,
    noun: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<usize, InputError> {
    let place = known
        .clone()
        .into_iter()
        .position(|known| known == key.text);
    place.ok_or_else(|| key.fault(unknown(noun, &key.text, known)))
}
