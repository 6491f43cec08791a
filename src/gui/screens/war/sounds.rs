//! The sound of the fighting that is in view, and of the ending.

use bevy::prelude::*;

use super::field::UnheardFighting;
use super::running::CurrentWar;
use crate::gui::platform::clock::Clock;
use crate::gui::sound::{PlaySound, SoundEffect};
use crate::war::Winner;

/// Stretches each gap in turn, so that the sounds don't tick like a clock.
const UNEVEN_BEAT: [f64; 5] = [1.0, 0.7, 1.25, 0.85, 1.1];
const BLOWS_FOR_HEAVY_HIT: u64 = 60;
const BLOWS_FOR_BLOCK: u64 = 8;

#[derive(Default)]
pub struct BattleRhythm {
    /// In seconds.
    last_sound_at: f64,
    beat: usize,
}

pub fn play(
    mut current: ResMut<CurrentWar>,
    mut sounds: MessageWriter<PlaySound>,
    mut rhythm: Local<BattleRhythm>,
    clock: Res<Clock>,
) {
    let Some(war) = &mut current.0 else { return };

    if let Some(report) = &war.report
        && let Some(end) = &report.end
    {
        if !war.has_sounded_ending {
            war.has_sounded_ending = true;
            sounds.write(PlaySound(match end.winner {
                Some(Winner::Heroes) => SoundEffect::Victory,
                Some(Winner::Arrays) | None => SoundEffect::Defeat,
            }));
        }
        return;
    }

    let unheard = war.animation.unheard;
    let is_due = clock.now - rhythm.last_sound_at >= rhythm.gap(unheard.blows.total());
    if is_due && unheard.blows.total() + unheard.deaths > 0 {
        sounds.write(PlaySound(rhythm.effect(unheard)));
        war.animation.unheard = UnheardFighting::default();
        rhythm.last_sound_at = clock.now;
        rhythm.beat = rhythm.beat.wrapping_add(1);
    }
}

impl BattleRhythm {
    /// In seconds. The thicker the fighting, the quicker its sounds.
    fn gap(&self, blows: u64) -> f64 {
        let even_gap = 0.3 + 0.8 / (1.0 + blows as f64).sqrt();
        even_gap * UNEVEN_BEAT[self.beat % UNEVEN_BEAT.len()]
    }

    /// Each beat of a bar of four has its own sound, if there is enough fighting for it.
    fn effect(&self, unheard: UnheardFighting) -> SoundEffect {
        let blows = unheard.blows;
        match self.beat % 4 {
            _ if blows.total() == 0 => SoundEffect::Death,
            0 if unheard.deaths > 0 => SoundEffect::Death,
            beat if blows.blasts > 0 && (beat == 2 || blows.blasts == blows.total()) => {
                SoundEffect::Bomb
            }
            beat if blows.arrows > 0 && (beat == 3 || blows.in_contact == 0) => SoundEffect::Swing,
            1 | 2 if blows.in_contact >= BLOWS_FOR_HEAVY_HIT => SoundEffect::HeavyHit,
            3 if blows.in_contact >= BLOWS_FOR_BLOCK => SoundEffect::Block,
            _ => SoundEffect::Hit,
        }
    }
}
