//! Moves, stops and rewards, in words, colours and pictures.

use egui::Color32;

use super::move_effects::describe_hero_move;
use crate::expedition::{Expedition, ExpeditionRun, Gift, MapStop, Reward, RunPhase, StopKind};
use crate::gui::look::art::Picture;
use crate::gui::look::{names, theme, widgets};
use crate::rules::Move;
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, printable};

/// How a kind of stop is shown.
pub struct StopStyle {
    pub name: &'static str,
    pub icon: Picture,
    pub colour: Color32,
}

impl StopStyle {
    pub fn of(kind: StopKind) -> Self {
        let (name, icon, colour) = match kind {
            StopKind::Foe => ("Foe", "foe", theme::SKY),
            StopKind::Elite => ("Harder foe, better loot", "elite", theme::VIOLET),
            StopKind::Rest => ("Rest", "rest", theme::LEAF),
            StopKind::Boss => ("Boss", "boss", theme::CORAL),
        };
        Self {
            name,
            icon: Picture::icon(icon),
            colour,
        }
    }
}

/// The foe of a run that is in a fight, or is over.
pub fn last_foe(run: &ExpeditionRun) -> &Creature {
    let foe = run.stop().and_then(|stop| stop.foe.as_ref());
    foe.expect("a run fights, and ends, only at a stop with a foe")
}

/// The region, and the stop that the hero is at or is choosing.
pub fn whereabouts(run: &ExpeditionRun) -> String {
    let stop = match run.phase() {
        RunPhase::Fork => run.path().len() + 1,
        _ => run.path().len(),
    };
    format!("{}, stop {stop} of {}", run.region().name, run.map.len())
}

/// Its kind, and its foe if it has one.
pub fn stop_label(library: &Scenario, stop: &MapStop) -> String {
    let kind = StopStyle::of(stop.kind).name;
    match &stop.foe {
        Some(foe) => format!("{kind}: {}", printable(&names::of_creature(library, foe))),
        None => kind.into(),
    }
}

/// The file's notes on those of its traits and counters that some phrases name.
pub fn legend(expedition: &Expedition, phrases: &[String]) -> String {
    let rulebook = expedition.library.rulebook();
    let counters = rulebook.counters.iter().map(|counter| &counter.key);
    let words: Vec<&str> = phrases
        .iter()
        .flat_map(|phrase| phrase.split(' '))
        .collect();

    let mut notes = Vec::new();
    for key in rulebook.traits.iter().chain(counters) {
        if words.contains(&key.as_str())
            && let Some(note) = expedition.notes.get(key)
        {
            notes.push(format!("{key}: {note}"));
        }
    }
    notes.join("  ·  ")
}

pub fn picture_of(library: &Scenario, gift: Gift) -> Picture {
    match gift {
        Gift::Move(choice) | Gift::Upgrade { to: choice, .. } => {
            Picture::of_move(library.rulebook().rule(choice))
        }
        Gift::Item { item, .. } => Picture::of_item(&library.catalogue.item(item).key),
    }
}

/// The traits in which a creature has a number, such as "armour 2".
pub fn traits(library: &Scenario, creature: &Creature) -> Vec<String> {
    let keys = library.rulebook().traits.iter();
    keys.zip(&creature.profile.traits)
        .filter(|(_, value)| value.number != 0)
        .map(|(key, value)| format!("{key} {}", value.number))
        .collect()
}

/// What the file says of a hero's move, or else its figures. It is empty if there are neither.
pub fn describe_move(expedition: &Expedition, hero: &Creature, choice: Move) -> String {
    if let Some(text) = expedition.text_of(choice) {
        text.into()
    } else if let Some(text) = text_of_upgrade_to(expedition, choice) {
        text.into()
    } else if let Some(figures) = describe_hero_move(&expedition.library, hero, choice) {
        format!("{}.", names::capitalised(&figures))
    } else {
        String::new()
    }
}

fn text_of_upgrade_to(expedition: &Expedition, choice: Move) -> Option<&str> {
    expedition
        .rewards
        .iter()
        .filter(|reward| matches!(reward.gift, Gift::Upgrade { to, .. } if to == choice))
        .map(|reward| reward.text.as_str())
        .find(|text| !text.is_empty())
}

/// A reward's own text, or else what its move or its item does.
pub fn describe_reward(expedition: &Expedition, hero: &Creature, reward: &Reward) -> String {
    if !reward.text.is_empty() {
        return reward.text.clone();
    }

    match reward.gift {
        Gift::Move(choice) | Gift::Upgrade { to: choice, .. } => {
            match hero_after_taking(expedition, hero, reward.gift) {
                Some(hero) => describe_move(expedition, &hero, choice),
                None => String::new(),
            }
        }
        Gift::Item { item, max_life } => {
            let library = &expedition.library;
            let gifts = widgets::gifts(library.catalogue.item(item), library.rulebook());
            if max_life > 0 {
                format!("{gifts}, and room for {} more life", grouped(max_life))
            } else {
                gifts
            }
        }
    }
}

/// In the first of the ways to take it, if there is one.
fn hero_after_taking(expedition: &Expedition, hero: &Creature, gift: Gift) -> Option<Creature> {
    let given_up = *expedition.ways_to_take(hero, gift).first()?;
    expedition.rewarded(hero, gift, given_up)
}
