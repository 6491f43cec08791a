//! The volume and mute widget, and the key that mutes on every screen. A build without sound has neither.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::{Button, Key, Slider, SliderClamping, Ui, WidgetInfo, WidgetType};

use crate::gui::keys::Hotkeys;
use crate::gui::look::art::{Art, Picture};
use crate::gui::pass::{DrawStage, RootUi};
use crate::profile::{PlayerProfile, SoundSettings};

pub fn plugin(app: &mut App) {
    if cfg!(has_sound) {
        app.add_systems(
            EguiPrimaryContextPass,
            mute_by_key.in_set(DrawStage::Notices),
        );
    }
}

/// Each change is written to the profile's file, so a drag makes few.
const VOLUME_STEP: f64 = 10.0;
const SLIDER_WIDTH: f32 = 56.0;

fn is_silent(settings: SoundSettings) -> bool {
    settings.muted || settings.volume == 0
}

fn toggle_mute(settings: &mut SoundSettings) {
    settings.muted = !is_silent(*settings);
    if settings.volume == 0 {
        *settings = default();
    }
}

fn mute_by_key(ui: Res<RootUi>, keys: Res<Hotkeys>, mut profile: ResMut<PlayerProfile>) {
    if keys.pressed(&ui, Key::M) {
        toggle_mute(&mut profile.settings.sound);
    }
}

/// A mute button and a volume slider, for a row that is laid out in either direction.
pub fn volume_controls(ui: &mut Ui, art: &mut Art, settings: &mut SoundSettings) {
    if !cfg!(has_sound) {
        return;
    }
    ui.scope(|ui| {
        let spacing = ui.spacing_mut();
        spacing.slider_width = SLIDER_WIDTH;
        spacing.item_spacing.x = 4.0;
        spacing.button_padding.x = 5.0;
        if ui.layout().prefer_right_to_left() {
            volume_slider(ui, settings);
            mute_button(ui, art, settings);
        } else {
            mute_button(ui, art, settings);
            volume_slider(ui, settings);
        }
    });
}

fn mute_button(ui: &mut Ui, art: &mut Art, settings: &mut SoundSettings) {
    let (icon, label) = if is_silent(*settings) {
        ("mute", "Unmute")
    } else {
        ("sound", "Mute")
    };
    let image = art.image(ui, &Picture::icon(icon), 18.0);
    let button = ui
        .add(Button::image(image))
        .on_hover_text(format!("{label} (M)"));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    if button.clicked() {
        toggle_mute(settings);
    }
}

fn volume_slider(ui: &mut Ui, settings: &mut SoundSettings) {
    let mut volume = if settings.muted { 0 } else { settings.volume };
    let slider = Slider::new(&mut volume, 0..=100)
        .step_by(VOLUME_STEP)
        .clamping(SliderClamping::Edits)
        .show_value(false)
        .trailing_fill(true);
    let slider = ui.add(slider);
    slider.widget_info(|| WidgetInfo::slider(true, f64::from(volume), "Volume"));
    if slider.on_hover_text(format!("Volume {volume}%")).changed() {
        *settings = SoundSettings {
            volume,
            muted: false,
        };
    }
}
