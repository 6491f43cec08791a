//! Moves, stops and rewards, in words, colours and pictures.

use std::collections::BTreeMap;

use egui::Color32;

use super::move_effects::{describe_hero_move, fill_in_figures};
use crate::expedition::{
    Expedition, ExpeditionRun, Gift, MapStop, Reward, RunPhase, StopKind, Terms,
};
use crate::gui::look::art::Picture;
use crate::gui::look::{names, theme, widgets};
use crate::rules::{Move, MoveRule};
use crate::scenario::{Creature, Scenario};
use crate::text::{grouped, plural, printable};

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
            StopKind::Shop => ("Shop", "shop", theme::GOLD),
            StopKind::Event => ("Event", "event", theme::ROSE),
            StopKind::Boss => ("Boss", "boss", theme::CORAL),
        };
        Self {
            name,
            icon: Picture::icon(icon),
            colour,
        }
    }
}

/// As it is called within a sentence.
pub fn stop_noun(kind: StopKind) -> &'static str {
    match kind {
        StopKind::Foe => "foe",
        StopKind::Elite => "harder foe",
        StopKind::Rest => "rest",
        StopKind::Shop => "shop",
        StopKind::Event => "event",
        StopKind::Boss => "boss",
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

/// Whether the last thing that the hero did was to gain life at a rest.
pub fn has_just_rested(run: &ExpeditionRun) -> bool {
    let is_at_rest = run.stop().is_some_and(|stop| stop.kind == StopKind::Rest);
    is_at_rest && matches!(run.lives()[..], [.., before, after] if after > before)
}

/// Its kind, and its foe or its event if it has one.
pub fn stop_label(expedition: &Expedition, stop: &MapStop) -> String {
    let kind = StopStyle::of(stop.kind).name;
    let name = match (&stop.foe, stop.event) {
        (Some(foe), _) => names::of_creature(&expedition.library, foe),
        (None, Some(event)) => expedition.events[event].name.clone(),
        (None, None) => return kind.into(),
    };
    format!("{kind}: {}", printable(&name))
}

/// The file's notes, with what it says of the hero's moves and of the items that bring triggers.
pub fn notes_for_fight(run: &ExpeditionRun) -> BTreeMap<String, String> {
    let expedition = &run.expedition;
    let rulebook = expedition.library.rulebook();
    let mut notes = expedition.notes.clone();
    for &held in run.hero().profile.moves.iter() {
        if expedition.text_of(held).is_some() {
            notes.insert(
                rulebook.rule(held).key.clone(),
                describe_move(expedition, run.hero(), held),
            );
        }
    }
    for reward in run
        .holdings()
        .kept(expedition)
        .filter(|reward| !reward.text.is_empty())
    {
        if let Gift::Item { item, .. } = reward.gift {
            for &id in expedition.library.catalogue.item(item).triggers.iter() {
                notes
                    .entry(rulebook.trigger(id).key.clone())
                    .or_insert_with(|| reward.text.clone());
            }
        }
    }
    notes
}

/// When a move can be played, such as "Quick, cooldown 2". It is empty for one that always can.
pub fn describe_timing(rule: &MoveRule) -> String {
    let mut parts = Vec::new();
    if rule.is_quick {
        parts.push("quick".into());
    }
    match rule.uses {
        None => {}
        Some(1) => parts.push("once a fight".into()),
        Some(2) => parts.push("twice a fight".into()),
        Some(uses) => parts.push(format!("{uses} times a fight")),
    }
    if rule.cooldown > 0 {
        parts.push(format!("cooldown {}", rule.cooldown));
    }
    names::capitalised(&parts.join(", "))
}

/// Each of its parts, and whether that is a gain.
pub fn describe_terms(terms: Terms) -> Vec<(String, bool)> {
    let mut parts = Vec::new();
    for (change, words) in [
        (terms.life, format!("{} life", grouped(terms.life.abs()))),
        (
            terms.max_life,
            format!("{} greatest life", grouped(terms.max_life.abs())),
        ),
        (terms.coins, plural(terms.coins.abs(), "coin")),
    ] {
        match change {
            0 => {}
            1.. => parts.push((format!("+{words}"), true)),
            _ => parts.push((format!("−{words}"), false)),
        }
    }
    parts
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
        fill_in_figures(text, &expedition.library, hero, choice)
    } else if let Some(figures) = describe_hero_move(&expedition.library, hero, choice) {
        format!("{}.", names::capitalised(&figures))
    } else {
        String::new()
    }
}

/// A reward's own text, or else what its move or its item does.
pub fn describe_reward(expedition: &Expedition, hero: &Creature, reward: &Reward) -> String {
    let library = &expedition.library;
    match reward.gift {
        Gift::Move(choice) | Gift::Upgrade { to: choice, .. } if reward.text.is_empty() => {
            describe_move(expedition, hero, choice)
        }
        Gift::Move(choice) | Gift::Upgrade { to: choice, .. } => {
            fill_in_figures(&reward.text, library, hero, choice)
        }
        Gift::Item { .. } if !reward.text.is_empty() => reward.text.clone(),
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
