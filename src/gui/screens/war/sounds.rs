//! The sound of the fighting that is in view, and of the ending.

use bevy::prelude::*;

use super::running::CurrentWar;
use crate::gui::platform::clock::Clock;
use crate::gui::sound::{Effect, PlaySound};
use crate::war::Winner;

pub fn play(
    mut current: ResMut<CurrentWar>,
    clock: Res<Clock>,
    mut sounds: MessageWriter<PlaySound>,
    mut last: Local<(f64, u32)>,
) {
    let Some(war) = &mut current.0 else { return };
    if war.is_over() {
        if !std::mem::replace(&mut war.has_sounded_ending, true) {
            let has_won = war
                .report
                .as_ref()
                .is_some_and(|report| report.winner == Some(Winner::Heroes));
            sounds.write(PlaySound(if has_won {
                Effect::Victory
            } else {
                Effect::Defeat
            }));
        }
        return;
    }
    let ([blows, deaths], (since, beat)) = (war.scene.unheard, *last);
    // The thicker the fighting, the quicker and heavier its sounds. An uneven beat keeps them from ticking like a clock.
    let gap =
        (0.3 + 0.8 / (1.0 + blows as f64).sqrt()) * [1.0, 0.7, 1.25, 0.85, 1.1][beat as usize % 5];
    if blows + deaths > 0 && clock.now - since >= gap {
        sounds.write(PlaySound(match (beat % 4, blows, deaths) {
            (0, _, 1..) | (_, 0, _) => Effect::Death,
            (1 | 2, 60.., _) => Effect::HeavyHit,
            (3, 8.., _) => Effect::Block,
            _ => Effect::Hit,
        }));
        (war.scene.unheard, *last) = ([0; 2], (clock.now, beat.wrapping_add(1)));
    }
}
