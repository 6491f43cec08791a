//! The words that float up from the fighters. With reduced motion they stand still.

use bevy::prelude::{App, IntoScheduleConfigs, Res};
use bevy_egui::EguiPrimaryContextPass;
use egui::pos2;

use super::animation::{Animation, Beat, FLOAT_SECONDS};
use super::places::Places;
use super::sets::FightPanel;
use crate::gui::look::{theme, widgets};
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::Clock;
use crate::profile::Profile;
use crate::rules::Icon;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, show.in_set(FightPanel::Overlay));
}

fn show(ui: Res<RootUi>, animation: Res<Animation>, clock: Res<Clock>, profile: Res<Profile>) {
    let places = Places::new(ui.available_rect_before_wrap());
    let mut stacked = [0.0_f32; 2];
    let mut cues: Vec<_> = animation.floating(clock.now).collect();
    // The newest is lowest, and pushes the older ones up.
    cues.reverse();
    for cue in cues {
        let age = if profile.settings.reduce_motion {
            0.0
        } else {
            ((clock.now - cue.start) / FLOAT_SECONDS) as f32
        };
        let (colour, scale) = match cue.beat {
            Beat::Miss(_) => (theme::MIST, 0.12),
            Beat::Guard(_) | Beat::Block(_) => (theme::TEAL, 0.12),
            Beat::Hit(_) => (theme::CORAL, 0.17),
            Beat::Eat | Beat::Note(Icon::Lettuce) => (theme::LEAF, 0.17),
            Beat::Bite(_) | Beat::Poison(_) => (theme::LEAF, 0.11),
            Beat::Stun(_) => (theme::GOLD, 0.11),
            Beat::Note(icon) => (theme::of_icon(icon), 0.1),
            Beat::Lunge | Beat::Flourish(..) => (theme::PARCHMENT, 0.09),
            Beat::Magick(_) => (theme::VIOLET, 0.1),
            _ => (theme::GOLD, 0.09),
        };
        let (body, height) = (
            places.of(cue.side()),
            (places.size * scale).max(16.0).round(),
        );
        let lift = stacked[cue.side() as usize].max(age * places.size * 0.22);
        stacked[cue.side() as usize] = lift + height * 1.25;
        let at = pos2(
            body.center().x,
            (body.top() - height * 0.2).max(places.area.top() + places.size * 0.4) - lift,
        );
        widgets::paint_outlined(
            &ui,
            at,
            cue.words.as_deref().unwrap_or_default(),
            theme::display(height),
            colour.gamma_multiply(1.0 - age.powi(4)),
        );
    }
}
