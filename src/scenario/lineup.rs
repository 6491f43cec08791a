use xxhash_rust::xxh3::Xxh3;

use super::TemplateId;
use crate::rules::turn::MAGICK_REMAINDER;
use crate::rules::{Bonus, Stat, Stats};

/// A foe reduced to what decides a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Foe {
    pub kind: TemplateId,
    pub stats: Stats,
    pub loot: Bonus,
}

/// A fight from some moment on, as plain numbers: what the simulator and the solver work from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lineup {
    pub(crate) hero: Stats,
    /// Each foe, and how many like it stand in a row.
    pub(crate) squads: Vec<(Foe, u32)>,
    /// How many foes fell before this moment.
    pub(crate) fallen: u32,
}

/// The fight against one foe. Loot is fixed, so the hero's strength and charisma are known in
/// advance; its life and bombs here are what it would have if it had lost none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    /// 1 for the array's first creature.
    pub index: i32,
    pub hero: Stats,
    pub foe: Foe,
}

impl Lineup {
    pub(crate) fn new(hero: Stats, fallen: u32, foes: impl Iterator<Item = (Foe, u32)>) -> Self {
        let mut squads: Vec<(Foe, u32)> = Vec::new();
        for (foe, count) in foes {
            match squads.last_mut() {
                Some((last, total)) if *last == foe => *total += count,
                _ => squads.push((foe, count)),
            }
        }
        Self { hero, squads, fallen }
    }

    pub(crate) fn len(&self) -> usize {
        self.squads.iter().map(|&(_, count)| count as usize).sum()
    }

    pub(crate) fn stages(&self) -> impl Iterator<Item = Stage> {
        let foes = self.squads.iter().flat_map(|&(foe, count)| std::iter::repeat_n(foe, count as usize));
        foes.zip(self.fallen as i32 + 1..).scan(self.hero, |hero, (foe, index)| {
            let stage = Stage { index, hero: *hero, foe };
            *hero = hero.boosted(foe.loot);
            Some(stage)
        })
    }

    /// Only what can change the outcome, for a hero who does or doesn't eat lettuce and use its bombs.
    pub(crate) fn essentials(&self, eats: bool, uses_bombs: bool) -> Vec<(Stats, Stats, i32)> {
        let charisma =
            |stats: Stats, eats: bool| if eats { stats.charisma } else { stats.charisma.max(MAGICK_REMAINDER) };
        let essential = |Stage { hero, foe, .. }: Stage| {
            let bombs = if uses_bombs { hero.bombs } else { 0 };
            let foe_stats = Stats { charisma: charisma(foe.stats, false), bombs: 0, ..foe.stats };
            (Stats { charisma: charisma(hero, eats), weapon: 0, bombs, ..hero }, foe_stats, foe.kind.0 as i32)
        };
        self.stages().map(essential).collect()
    }

    /// Feeds a fingerprint. `key` names a template in a way that doesn't depend on a file's order.
    pub(super) fn hash_into<'a>(&self, hasher: &mut Xxh3, key: impl Fn(TemplateId) -> &'a str) {
        let feed = |hasher: &mut Xxh3, stats: Stats| {
            Stat::ALL.iter().for_each(|&stat| hasher.update(&stats[stat].to_le_bytes()))
        };
        feed(hasher, self.hero);
        for &(foe, count) in &self.squads {
            hasher.update(key(foe.kind).as_bytes());
            hasher.update(&[0xFF]);
            hasher.update(&count.to_le_bytes());
            feed(hasher, foe.stats);
            feed(hasher, foe.loot.0);
        }
    }
}

/// The start of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct State {
    /// 1 for the array's first creature.
    pub foe_index: i32,
    pub life: i32,
    pub bombs: i32,
    pub foe_life: i32,
}

impl State {
    pub fn at_start_of(stage: &Stage) -> Self {
        Self { foe_index: stage.index, life: stage.hero.life, bombs: stage.hero.bombs, foe_life: stage.foe.stats.life }
    }
}
