//! Turns messages, clicks, the screen and the settings into orders.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::output::OutputEvent;

use super::limiter::Limiter;
use super::order::{Effect, Order, Speaker, Theme};
use crate::gui::pass::DrawStage;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::{CurrentSetting, Screen, Setting};
use crate::profile::{Profile, SoundSettings};

pub fn plugin(app: &mut App) {
    app.add_message::<PlaySound>()
        .add_systems(
            EguiPrimaryContextPass,
            sound_clicks.after(DrawStage::Dialog),
        )
        .add_systems(
            Last,
            (order_gain, order_effects, order_music)
                .chain()
                .run_if(resource_exists::<Speaker>),
        );
}

/// Plays an effect now. A click on a button needs none: it has its own.
#[derive(Message, Clone, Copy)]
pub struct PlaySound(pub Effect);

fn sound_clicks(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut sounds: MessageWriter<PlaySound>,
) {
    if context.get_mut().output(|output| {
        output
            .events
            .iter()
            .any(|event| matches!(event, OutputEvent::Clicked(_)))
    }) {
        sounds.write(PlaySound(Effect::Button));
    }
}

/// Squared, so that the slider's steps sound about even.
fn gain(settings: SoundSettings) -> f32 {
    if settings.muted {
        0.0
    } else {
        (f32::from(settings.volume) / 100.0).min(1.0).powi(2)
    }
}

fn order_gain(speaker: Res<Speaker>, profile: Res<Profile>, mut ordered: Local<f32>) {
    let gain = gain(profile.settings.sound);
    if std::mem::replace(&mut *ordered, gain) != gain {
        speaker.send(Order::Gain(gain));
    }
}

fn order_effects(
    speaker: Res<Speaker>,
    clock: Res<Clock>,
    mut asked: MessageReader<PlaySound>,
    mut limiter: Local<Limiter>,
) {
    for effect in limiter.admit(asked.read().map(|sound| sound.0).collect(), clock.now) {
        speaker.send(Order::Play(effect));
    }
}

fn theme(screen: Screen, setting: Option<&Setting>) -> Option<Theme> {
    match (screen, setting) {
        // These are for study, and may be left running.
        (Screen::Lab | Screen::War, _) => None,
        (Screen::Fight, Some(setting)) if setting.is_boss => Some(Theme::Boss),
        (Screen::Fight, _) => Some(match setting.map(|setting| setting.scene.as_str()) {
            Some("arcade") => Theme::Arcade,
            Some("stair" | "lair") => Theme::Lair,
            _ => Theme::Fight,
        }),
        _ => Some(Theme::Title),
    }
}

fn order_music(
    speaker: Res<Speaker>,
    screen: Res<State<Screen>>,
    setting: Res<CurrentSetting>,
    mut ordered: Local<Option<Theme>>,
) {
    let theme = theme(*screen.get(), setting.0.as_ref());
    if std::mem::replace(&mut *ordered, theme) != theme {
        speaker.send(Order::Music(theme));
    }
}
