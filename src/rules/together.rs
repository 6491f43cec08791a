//! What a tick does to one creature, where all blows land together.
//!
//! Everything is first added up, in any order, and then applied at once.

use super::action::{begin_action, bite, heal, is_dead, past_guard};
use super::vitals::{MAX_CONDITION, Vitals};

/// A blow that has been rolled. All is 0 where it has missed.
#[derive(Clone, Copy)]
pub(crate) struct RolledBlow {
    /// Before guard.
    pub damage: i32,
    /// The life that the victim's magick gives it.
    pub magick: i32,
    pub poison: i32,
    pub stun: i32,
}

/// The sum of a creature's own move and of the blows on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Impact {
    /// What its move has raised. It is known before any blow is added.
    pub guard: i32,
    pub gain: i32,
    pub loss: i32,
    pub poison: i32,
    pub stun: i32,
}

impl Impact {
    #[inline(always)]
    pub fn add(&mut self, blow: RolledBlow) {
        self.gain = self.gain.saturating_add(blow.magick);
        self.loss = self
            .loss
            .saturating_add(past_guard(blow.damage, self.guard));
        self.poison = (self.poison + blow.poison).min(MAX_CONDITION);
        self.stun = self.stun.max(blow.stun);
    }

    #[inline(always)]
    fn life_before_loss(self, life: i32, max_life: i32) -> i32 {
        heal(life, self.gain.min(i32::MAX - life), max_life)
    }

    /// The life that the blows take from a living creature, which is no more than it has.
    #[inline(always)]
    pub fn life_taken(self, life: i32, max_life: i32) -> i32 {
        self.loss.min(self.life_before_loss(life, max_life))
    }

    /// Ends the tick for a creature, whether or not it has acted. Returns the life that poison takes.
    #[inline(always)]
    pub fn settle<T>(self, creature: &mut Vitals<i32, T>) -> i32 {
        let Vitals { life, max_life, .. } = *creature;
        begin_action(creature);
        creature.guard = self.guard;
        creature.life = self.life_before_loss(life, max_life) - self.life_taken(life, max_life);
        creature.poison = (creature.poison + self.poison).min(MAX_CONDITION);
        creature.stun = creature.stun.max(self.stun);

        let bitten = creature.poison.min(creature.life);
        if !is_dead(creature.life) {
            bite(creature);
        }
        bitten
    }
}
