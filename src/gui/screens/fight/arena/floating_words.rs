//! The words that float up from the creatures. With reduced motion they stand still.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use egui::{Color32, pos2};

use super::animation::{Animation, FLOAT_SECONDS};
use super::beat::Beat;
use super::layout::{ArenaLayout, LOG_DEPTH};
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::FightPanel;
use crate::profile::PlayerProfile;
use crate::rules::Icon;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        show_floating_words.in_set(FightPanel::Overlay),
    );
}

const MINIMUM_FONT_SIZE: f32 = 16.0;
/// Words start at least this far below the log, in units of the arena's scale.
const HEADROOM: f32 = 0.45;
const LINE_SPACING: f32 = 1.25;
/// How far words rise before they are gone, in units of the arena's scale.
const RISE: f32 = 0.22;

fn show_floating_words(
    ui: Res<RootUi>,
    animation: Res<Animation>,
    clock: Res<Clock>,
    profile: Res<PlayerProfile>,
) {
    let layout = ArenaLayout::of(&ui);
    // A low arena has no log in it.
    let ceiling = layout.area.top() + LOG_DEPTH.min(layout.area.height() * 0.25);
    // By side. The newest words are lowest, and push the older ones up.
    let mut stack_heights = [0.0_f32; 2];

    for cue in animation.cues().iter().rev() {
        let Some(words) = &cue.words else {
            continue;
        };
        if !(cue.start..cue.start + FLOAT_SECONDS).contains(&clock.now) {
            continue;
        }

        let age = if profile.settings.reduce_motion {
            0.0
        } else {
            ((clock.now - cue.start) / FLOAT_SECONDS) as f32
        };
        let (colour, relative_size) = style_of(cue.beat);
        let font_size = (layout.scale * relative_size)
            .max(MINIMUM_FONT_SIZE)
            .round();

        let side = cue.who.side();
        let lift = stack_heights[side as usize].max(age * layout.scale * RISE);
        stack_heights[side as usize] = lift + font_size * LINE_SPACING;

        let place = layout.place_of(side);
        let start = place.top().max(ceiling + layout.scale * HEADROOM);
        let at = pos2(place.center().x, start - lift);
        if at.y - font_size / 2.0 < ceiling {
            continue;
        }
        let colour = colour.gamma_multiply(1.0 - age.powi(4));
        widgets::paint_outlined(&ui, at, words, theme::display(font_size), colour);
    }
}

/// The colour of a beat's words, and their size in units of the arena's scale.
fn style_of(beat: Beat) -> (Color32, f32) {
    match beat {
        Beat::Miss(_) => (theme::MIST, 0.12),
        Beat::Guard(_) | Beat::Block(_) => (theme::TEAL, 0.12),
        Beat::Hit(_) => (theme::CORAL, 0.17),
        Beat::Eat | Beat::Words(Icon::Lettuce) => (theme::LEAF, 0.17),
        Beat::Poison(_) | Beat::PoisonDamage(_) => (theme::LEAF, 0.11),
        Beat::Stun(_) => (theme::GOLD, 0.11),
        Beat::Words(icon) => (theme::of_icon(icon), 0.1),
        Beat::Lunge | Beat::MoveOnSelf(..) => (theme::PARCHMENT, 0.09),
        Beat::Magick(_) => (theme::VIOLET, 0.1),
        _ => (theme::GOLD, 0.09),
    }
}
