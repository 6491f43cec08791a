//! Farming: eating lettuce beside a weak foe, for as much life as the hero likes.
//!
//! A hero who gets away with it is as good as immortal. That gives a lower bound which no finite
//! grid could reach.

use super::ruin::{
    MIN_DRIFT, boomerang_suffices, find_decay, has_small_rolls, hit_moment, lettuce_moment,
    mean_loss, mean_net_damage, power,
};
use crate::odds::rolls::{Damage, Magick};
use crate::rules::Move;
use crate::scenario::Stage;

/// Whether lettuce can build up any amount of life against this foe.
pub(in crate::odds) fn can_be_farmed(stage: &Stage) -> bool {
    Farm::at(stage).is_some()
}

/// The ruin bounds of both lives, while the hero eats for ever.
#[derive(Clone, Copy, Debug)]
pub(super) struct Farm {
    hero_decay: f64,
    foe_decay: f64,
}

impl Farm {
    pub fn at(stage: &Stage) -> Option<Self> {
        if !(has_small_rolls(stage) && boomerang_suffices(stage) && farming_pays(stage)) {
            return None;
        }
        let Stage { hero, foe, .. } = *stage;

        let blow = Damage::roll(foe.stats.reach());
        let hero_magick = Magick::new(hero.charisma);
        let hero_decay =
            find_decay(|z| lettuce_moment(hero.charisma, z) * hit_moment(&blow, hero_magick, z))?;

        let lettuce_hit = Damage::of_move(Move::Lettuce, hero.strength, 0);
        let foe_magick = Magick::new(foe.stats.charisma);
        let foe_decay = if lettuce_hit.maximum() == 0 {
            0.0
        } else {
            find_decay(|z| hit_moment(&lettuce_hit, foe_magick, z))?
        };

        Some(Self {
            hero_decay,
            foe_decay,
        })
    }

    /// Endless lettuce never lets the hero die with at least this chance.
    pub fn hero_survives(&self, life: usize) -> f64 {
        1.0 - power(self.hero_decay, life as u32)
    }

    /// Independently, it never kills the foe with at least this chance.
    pub fn foe_survives(&self, life: i32) -> f64 {
        1.0 - power(self.foe_decay, life as u32)
    }
}

/// The foe heals while the hero eats, and boomerangs must undo that afterwards. This is whether a
/// turn of lettuce gains more life than those turns cost.
fn farming_pays(stage: &Stage) -> bool {
    let foe_gain = -mean_net_damage(stage, Move::Lettuce);
    let turns_to_undo = foe_gain / mean_net_damage(stage, Move::Boomerang);

    let loss = mean_loss(stage);
    let hero_gain = Damage::roll(stage.hero.charisma).mean() - loss;
    turns_to_undo >= 0.0 && hero_gain > turns_to_undo * loss.max(0.0) + MIN_DRIFT
}
