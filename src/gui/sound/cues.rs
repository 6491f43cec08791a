//! Turns messages, clicks, the screen and the settings into orders.

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use egui::output::OutputEvent;

use super::limiter::Limiter;
use super::order::{SoundEffect, SoundOrder, Speaker, Theme};
use crate::gui::pass::DrawStage;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::{CurrentSetting, FightSetting, Screen};
use crate::profile::{PlayerProfile, SoundSettings};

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
pub struct PlaySound(pub SoundEffect);

fn sound_clicks(
    mut context: Single<&mut EguiContext, With<PrimaryEguiContext>>,
    mut sounds: MessageWriter<PlaySound>,
) {
    let is_click = |event: &OutputEvent| matches!(event, OutputEvent::Clicked(_));
    let context = context.get_mut();
    if context.output(|output| output.events.iter().any(is_click)) {
        sounds.write(PlaySound(SoundEffect::Button));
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

fn order_gain(speaker: Res<Speaker>, profile: Res<PlayerProfile>, mut ordered: Local<f32>) {
    let gain = gain(profile.settings.sound);
    if gain != *ordered {
        *ordered = gain;
        speaker.send(SoundOrder::Gain(gain));
    }
}

fn order_effects(
    speaker: Res<Speaker>,
    clock: Res<Clock>,
    mut asked: MessageReader<PlaySound>,
    mut limiter: Local<Limiter>,
) {
    let effects = asked.read().map(|sound| sound.0).collect();
    for effect in limiter.admit(effects, clock.now) {
        speaker.send(SoundOrder::Play(effect));
    }
}

fn theme(screen: Screen, setting: Option<&FightSetting>) -> Option<Theme> {
    match (screen, setting) {
        // These are for study, and may be left running.
        (Screen::Lab | Screen::War, _) => None,
        (Screen::Fight, Some(setting)) => Some(theme_of_fight(setting)),
        (Screen::Fight, None) => Some(Theme::Fight),
        _ => Some(Theme::Title),
    }
}

fn theme_of_fight(setting: &FightSetting) -> Theme {
    match setting.scene.as_str() {
        _ if setting.is_boss => Theme::Boss,
        "arcade" => Theme::Arcade,
        "stair" | "lair" => Theme::Lair,
        _ => Theme::Fight,
    }
}

fn order_music(
    speaker: Res<Speaker>,
    screen: Res<State<Screen>>,
    setting: Res<CurrentSetting>,
    mut ordered: Local<Option<Theme>>,
) {
    let theme = theme(*screen.get(), setting.0.as_ref());
    if theme != *ordered {
        *ordered = theme;
        speaker.send(SoundOrder::Music(theme));
    }
}
