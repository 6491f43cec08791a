//! A hash of all that decides a fight. Saves and shards store it, so what is fed to it can never change.

use xxhash_rust::xxh3::Xxh3;

use super::{Combatant, Lineup, Rank, TemplateId};
use crate::rules::{Rulebook, Stat, Stats};

struct Feed(Xxh3);

impl Feed {
    fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) {
        numbers
            .into_iter()
            .for_each(|number| self.0.update(&number.to_le_bytes()));
    }

    fn stats(&mut self, stats: Stats) {
        self.numbers(Stat::ALL.map(|stat| stats[stat]));
    }

    /// No text holds the byte that ends it.
    fn text(&mut self, text: &str) {
        self.0.update(text.as_bytes());
        self.0.update(&[0xFF]);
    }

    fn rulebook(&mut self, book: &Rulebook) {
        self.numbers([
            book.magick.into(),
            book.traits.len() as i32,
            book.counters.len() as i32,
            book.moves.len() as i32,
        ]);
        book.traits.iter().for_each(|key| self.text(key));
        for counter in &book.counters {
            self.text(&counter.key);
            self.numbers([counter.maximum]);
        }
        for rule in &book.moves {
            self.text(&rule.key);
            self.numbers([rule.uses.unwrap_or(0)]);
            for formula in rule.effects.on_user().chain(rule.effects.on_target()) {
                self.text(
                    &formula
                        .as_ref()
                        .map(ToString::to_string)
                        .unwrap_or_default(),
                );
            }
        }
    }

    fn beyond_stats(
        &mut self,
        Combatant {
            fighter,
            profile,
            start_life,
            place,
        }: &Combatant,
    ) {
        self.numbers([
            fighter.max_life,
            fighter.guard,
            fighter.poison,
            fighter.stun,
            *start_life,
            *place as i32,
        ]);
        self.numbers(
            fighter
                .tallies
                .counters
                .into_iter()
                .chain(fighter.tallies.uses),
        );
        self.numbers(profile.moves.iter().map(|id| id.0.into()).chain([-1]));
        profile
            .traits
            .iter()
            .for_each(|value| self.text(&value.to_string()));
    }
}

/// `key` names a template in a way that doesn't depend on a file's order.
pub(super) fn of<'a>(lineup: &Lineup, key: impl Fn(TemplateId) -> &'a str) -> u64 {
    let mut feed = Feed(Xxh3::new());
    feed.stats(lineup.hero.fighter.stats());
    // A wounded foe counts with those behind it that start with as little.
    let is_alike = |a: &Rank, b: &Rank| {
        (a.kind, a.foe.fighter.stats(), a.loot) == (b.kind, b.foe.fighter.stats(), b.loot)
    };
    for ranks in lineup.ranks.chunk_by(is_alike) {
        feed.text(key(ranks[0].kind));
        feed.numbers([ranks.iter().map(|rank| rank.count as i32).sum()]);
        feed.stats(ranks[0].foe.fighter.stats());
        feed.stats(ranks[0].loot.0);
    }
    if !lineup.book.is_classic {
        feed.rulebook(&lineup.book);
        feed.beyond_stats(&lineup.hero);
        for rank in &lineup.ranks {
            feed.beyond_stats(&rank.foe);
            feed.numbers(
                rank.gains
                    .iter()
                    .flat_map(|gain| gain.words())
                    .chain([rank.count as i32]),
            );
        }
    }
    feed.0.digest()
}
