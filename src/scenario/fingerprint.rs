//! A hash of all that decides a fight. Saves and shards store it, so what is fed to it can never change.

use xxhash_rust::xxh3::Xxh3;

use super::creature::TemplateId;
use super::lineup::{CreatureState, FoeGroup, Lineup};
use crate::rules::{Rulebook, SaveFormat, Stat, Stats, TriggerId, TriggerRule};

struct Feed(Xxh3);

impl Feed {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) {
        for number in numbers {
            self.0.update(&number.to_le_bytes());
        }
    }

    fn stats(&mut self, stats: Stats) {
        self.numbers(Stat::ALL.map(|stat| stats[stat]));
    }

    /// No text holds the byte that ends it.
    fn text(&mut self, text: &str) {
        self.0.update(text.as_bytes());
        self.0.update(&[0xFF]);
    }

    fn rulebook(&mut self, rulebook: &Rulebook) {
        self.numbers([
            rulebook.magick.into(),
            rulebook.traits.len() as i32,
            rulebook.counters.len() as i32,
            rulebook.moves.len() as i32,
        ]);
        for key in &rulebook.traits {
            self.text(key);
        }
        for counter in &rulebook.counters {
            self.text(&counter.key);
            self.numbers([counter.maximum]);
        }
        for rule in &rulebook.moves {
            self.text(&rule.key);
            self.numbers([rule.uses.unwrap_or(0)]);
            for text in rule.effects.fingerprint_texts() {
                self.text(&text);
            }
            let times = rule.times as i32 - 1;
            self.unless_all_zero("timing", &[rule.cooldown, rule.is_quick.into(), times]);
        }
        for rule in &rulebook.triggers {
            self.trigger(rule);
        }
    }

    fn trigger(&mut self, rule: &TriggerRule) {
        self.text(&rule.key);
        self.text(rule.on.name());
        self.text(
            &rule
                .when
                .as_ref()
                .map_or_else(String::new, ToString::to_string),
        );
        for text in rule.effects.fingerprint_texts() {
            self.text(&text);
        }
    }

    /// For what older fights lack, whose hashes must stay as they are.
    fn unless_all_zero(&mut self, label: &str, numbers: &[i32]) {
        if numbers.iter().any(|&number| number != 0) {
            self.text(label);
            self.numbers(numbers.iter().copied());
        }
    }

    fn trigger_list(&mut self, label: &str, ids: &[TriggerId]) {
        let numbers: Vec<i32> = ids.iter().map(|id| i32::from(id.0) + 1).collect();
        self.unless_all_zero(label, &numbers);
    }

    fn beyond_stats(&mut self, creature: &CreatureState, rulebook: &Rulebook) {
        let CreatureState {
            vitals,
            profile,
            start_life,
            place,
        } = creature;
        self.numbers([
            vitals.max_life,
            vitals.guard,
            vitals.poison,
            vitals.stun,
            *start_life,
            *place as i32,
        ]);
        let counters = vitals.counters;
        let (first_counters, more_counters) = counters.values.split_at(4);
        self.numbers(first_counters.iter().copied());
        self.numbers(counters.uses);
        self.numbers(profile.moves.iter().map(|id| id.0.into()).chain([-1]));
        for value in &profile.traits {
            self.text(&value.to_string());
        }

        self.unless_all_zero("counters", more_counters);
        self.unless_all_zero("cooldowns", &counters.cooldowns);
        self.unless_all_zero("turn", &[counters.holds_guard, counters.intent]);
        self.trigger_list("triggers", &profile.triggers);
        if let Some(strategy) = &profile.strategy {
            self.text(&strategy.text(rulebook));
        }
    }
}

/// `key` names a template in a way that doesn't depend on a file's order.
pub(super) fn of<'a>(lineup: &Lineup, key: impl Fn(TemplateId) -> &'a str) -> u64 {
    let mut feed = Feed(Xxh3::new());
    feed.stats(lineup.hero.vitals.stats());
    // A wounded foe counts with those behind it that start with as little.
    let is_alike = |a: &FoeGroup, b: &FoeGroup| {
        (a.kind, a.foe.vitals.stats(), a.loot) == (b.kind, b.foe.vitals.stats(), b.loot)
    };
    for alike in lineup.foe_groups.chunk_by(is_alike) {
        let first = &alike[0];
        let count = alike.iter().map(|group| group.count as i32).sum();
        feed.text(key(first.kind));
        feed.numbers([count]);
        feed.stats(first.foe.vitals.stats());
        feed.stats(first.loot.0);
    }
    if lineup.rulebook.rule_set.save_format == SaveFormat::Keys {
        feed.rulebook(&lineup.rulebook);
        feed.beyond_stats(&lineup.hero, &lineup.rulebook);
        for foe_group in &lineup.foe_groups {
            feed.beyond_stats(&foe_group.foe, &lineup.rulebook);
            feed.trigger_list("loot", &foe_group.triggers);
            feed.numbers(foe_group.gains.iter().flat_map(|gain| gain.words()));
            feed.numbers([foe_group.count as i32]);
        }
    }
    feed.0.digest()
}
