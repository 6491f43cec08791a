//! Moves, stops and rewards, in words and colours.

use egui::Color32;

use crate::expedition::{Expedition, Gift, Phase, Reward, Run, Stop, StopKind};
use crate::gui::look::art::Picture;
use crate::gui::look::widgets::span;
use crate::gui::look::{names, theme, widgets};
use crate::rules::outcomes::Attempt;
use crate::rules::{Effort, Move, Side, TooMany};
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, printable};

pub fn whereabouts(run: &Run) -> String {
    let stop = run.path().len() + usize::from(matches!(run.phase(), Phase::Fork));
    format!("{}, stop {stop} of {}", run.region().name, run.map.len())
}

/// Its name, its icon and its colour.
pub fn of_stop(kind: StopKind) -> (&'static str, Picture, Color32) {
    let (name, icon, colour) = match kind {
        StopKind::Foe => ("Foe", "foe", theme::SKY),
        StopKind::Elite => ("Harder foe, better loot", "elite", theme::VIOLET),
        StopKind::Rest => ("Rest", "rest", theme::LEAF),
        StopKind::Boss => ("Boss", "boss", theme::CORAL),
    };
    (name, Picture::icon(icon), colour)
}

/// Its kind, and its foe if it has one.
pub fn stop_label(library: &Scenario, stop: &Stop) -> String {
    let kind = of_stop(stop.kind).0;
    stop.foe.as_ref().map_or(kind.into(), |foe| {
        format!("{kind}: {}", printable(&names::of_creature(library, foe)))
    })
}

/// The file's notes on those of its traits and counters that some texts name.
pub fn legend(expedition: &Expedition, texts: &[String]) -> String {
    let rulebook = expedition.library.rulebook();
    let is_named = |key: &&String| {
        texts
            .iter()
            .flat_map(|text| text.split(' '))
            .any(|word| word == *key)
    };
    let keys = rulebook
        .traits
        .iter()
        .chain(rulebook.counters.iter().map(|counter| &counter.key))
        .filter(is_named);
    keys.filter_map(|key| Some(format!("{key}: {}", expedition.notes.get(key)?)))
        .collect::<Vec<_>>()
        .join("  ·  ")
}

pub fn picture_of(library: &Scenario, gift: Gift) -> Picture {
    match gift {
        Gift::Move(id) | Gift::Upgrade { to: id, .. } => {
            Picture::of_move(library.rulebook().rule(id))
        }
        Gift::Item { item, .. } => Picture::of_item(&library.catalogue.item(item).key),
    }
}

/// The traits in which a creature has a number, such as "armour 2".
pub fn traits(library: &Scenario, creature: &Creature) -> Vec<String> {
    let held = library
        .rulebook()
        .traits
        .iter()
        .zip(&creature.profile.traits)
        .filter(|(_, value)| value.number != 0);
    held.map(|(key, value)| format!("{key} {}", value.number))
        .collect()
}

/// What the file says of a hero's move, or else what it does to the hero's own double.
pub fn of_move(expedition: &Expedition, hero: &Creature, id: Move) -> String {
    let library = &expedition.library;
    let upgrade = || {
        let mut upgrades = expedition
            .rewards
            .iter()
            .filter(|reward| !reward.text.is_empty());
        upgrades
            .find(|reward| matches!(reward.gift, Gift::Upgrade { to, .. } if to == id))
            .map(|reward| &*reward.text)
    };
    let figures = || {
        let encounter = library.lineup_of(hero, hero).encounters().next()?;
        Some(format!(
            "{}.",
            names::capitalised(
                &effects(&encounter.opening(library.rulebook(), Side::Hero, id)).ok()?
            )
        ))
    };
    expedition
        .text_of(id)
        .or_else(upgrade)
        .map(String::from)
        .or_else(figures)
        .unwrap_or_default()
}

/// A reward's own text, or else what its move or its item does.
pub fn of_reward(expedition: &Expedition, hero: &Creature, reward: &Reward) -> String {
    let library = &expedition.library;
    match reward.gift {
        _ if !reward.text.is_empty() => reward.text.clone(),
        Gift::Move(id) | Gift::Upgrade { to: id, .. } => {
            let ways = expedition.ways_to_take(hero, reward.gift);
            let holder = ways
                .first()
                .and_then(|&dropped| expedition.rewarded(hero, reward.gift, dropped));
            holder
                .map(|holder| of_move(expedition, &holder, id))
                .unwrap_or_default()
        }
        Gift::Item { item, max_life } => {
            let gifts = widgets::gifts(library.catalogue.item(item), library.rulebook());
            if max_life > 0 {
                format!("{gifts}, and room for {} more life", grouped(max_life))
            } else {
                gifts
            }
        }
    }
}

/// What each of a foe's first moves would do to a hero who stood still. Its counters build up along the way.
pub fn pattern(
    library: &Scenario,
    hero: &Creature,
    foe: &Creature,
    count: usize,
) -> Vec<(Move, String)> {
    let Some(encounter) = library.lineup_of(hero, foe).encounters().next() else {
        return Vec::new();
    };
    let (mut user, mut target) = (encounter.foe_group.foe.vitals, encounter.hero.vitals);
    let describe = |&id: &Move| {
        let attempt = encounter.attempt(library.rulebook(), (Side::Array, id), [&user, &target]);
        let words = effects(&attempt).unwrap_or_default();
        let after = [
            attempt.on_user(&mut Effort::slight()),
            attempt.on_target(&mut Effort::slight()),
        ];
        for (vitals, outcomes) in [&mut user, &mut target].into_iter().zip(after) {
            if let Some(branch) = outcomes
                .ok()
                .and_then(|outcomes| outcomes.branches.into_iter().next())
            {
                vitals.counters.values = branch.vitals.counters.values;
            }
        }
        (id, words)
    };
    foe.profile.moves.iter().take(count).map(describe).collect()
}

fn effects(attempt: &Attempt) -> Result<String, TooMany> {
    let (rulebook, effort) = (attempt.rulebook, &mut Effort::slight());
    let (own, other) = (attempt.on_user(effort)?, attempt.on_target(effort)?);
    let (loss, mut words) = (other.loss(), Vec::new());
    if loss.most() > 0 {
        words.push(format!("{} damage", span(loss.least(), loss.most())));
    }
    if own.gain.most() > 0 {
        words.push(format!("heals {}", span(own.gain.least(), own.gain.most())));
    }
    for (outcomes, before, is_own) in [(&own, attempt.user, true), (&other, attempt.target, false)]
    {
        let Some(after) = outcomes.branches.last().map(|branch| &branch.vitals) else {
            continue;
        };
        let conditions = [
            ("guard", after.guard),
            ("poison", after.poison),
            ("stun", after.stun),
        ];
        words.extend(
            conditions
                .iter()
                .filter(|(_, value)| *value > 0)
                .map(|(name, value)| format!("{name} {value}")),
        );
        let whose = if is_own != (attempt.side == Side::Array) {
            "your "
        } else {
            ""
        };
        for (index, counter) in rulebook.counters.iter().enumerate() {
            let change = after.counters.values[index] - before.counters.values[index];
            words.extend((change != 0).then(|| format!("{whose}{} {change:+}", counter.key)));
        }
    }
    Ok(if words.is_empty() {
        "no effect".into()
    } else {
        words.join(", ")
    })
}
