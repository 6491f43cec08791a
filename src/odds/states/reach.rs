//! How far a round looks. The figures affect only speed, since any reach gives true bounds.

use crate::odds::position::FightPosition;
use crate::rules::{Move, Vitals};
use crate::scenario::{Encounter, Lineup};

/// What the first round takes in: foes, hero lives, life gained by either side, and depth.
const STAGES: i64 = 8;
const LIVES: i64 = 256;
const GAIN: i64 = 32;
const DEPTH: i64 = 8;
/// A row has no more than one life for so many bytes of the memory.
const BYTES_PER_LIFE: u64 = 1024;

/// What lies past it counts as lost in a lower bound, and as won in an upper one.
pub(super) struct Reach {
    pub stages: usize,
    pub top_life: i32,
    /// Whether the hero can have more life than that.
    pub is_top_open: bool,
    /// In bytes.
    pub memory: u64,
    /// How far above its start a foe's life is followed.
    foe_gain: i32,
    /// The most poison or stun that is added, and the most that is spent of any one move.
    depth: i32,
}

impl Reach {
    pub fn new(lineup: &Lineup, scale: u32, memory: u64) -> Self {
        let scale = i64::from(scale);
        let looted_life: i64 = lineup
            .foe_groups
            .iter()
            .map(|group| i64::from(group.loot.0.life) * i64::from(group.count))
            .sum();
        let life_without_healing = i64::from(lineup.hero.vitals.life) + looted_life;

        let max_life = i64::from(lineup.hero.vitals.max_life);
        let attainable_life = if hero_can_heal(lineup) {
            max_life
        } else {
            life_without_healing.min(max_life)
        };
        let top_life = attainable_life
            .min(life_without_healing + GAIN * scale)
            .min(LIVES * scale * scale)
            .min((memory / BYTES_PER_LIFE).max(1) as i64);

        Self {
            stages: (STAGES * scale * scale) as usize,
            top_life: top_life as i32,
            is_top_open: top_life < attainable_life,
            memory,
            foe_gain: (GAIN * scale) as i32,
            depth: (DEPTH * scale) as i32,
        }
    }

    /// `encounter` is that of the position's stage.
    pub fn includes(&self, position: &FightPosition, encounter: &Encounter) -> bool {
        let fresh_hero = &encounter.hero.vitals;
        let fresh_foe = &encounter.foe_group.foe.vitals;
        position.stage < self.stages
            && position.foe.life - fresh_foe.life <= self.foe_gain
            && deepest_condition(&position.hero, fresh_hero) <= self.depth
            && deepest_condition(&position.foe, fresh_foe) <= self.depth
            && most_spent(&position.hero, fresh_hero) <= self.depth
    }
}

fn hero_can_heal(lineup: &Lineup) -> bool {
    let rulebook = &lineup.rulebook;
    let hero = &lineup.hero.profile;
    let looted = lineup.foe_groups.iter().flat_map(|group| &*group.triggers);
    let looted = looted.map(|&id| &rulebook.trigger(id).effects);
    let mut effects = hero.all_effects(rulebook).chain(looted);
    rulebook.magick
        || hero.moves.contains(&Move::Lettuce)
        || effects.any(|effects| effects.heal.is_some())
}

fn deepest_condition(now: &Vitals<i32>, fresh: &Vitals<i32>) -> i32 {
    (now.poison - fresh.poison).max(now.stun - fresh.stun)
}

/// The most uses that have gone of any one move, bombs included.
fn most_spent(now: &Vitals<i32>, fresh: &Vitals<i32>) -> i32 {
    let uses = fresh.counters.uses.iter().zip(now.counters.uses);
    uses.map(|(at_first, left)| at_first - left)
        .fold(fresh.bombs - now.bombs, i32::max)
}
