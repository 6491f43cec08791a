//! The colours, fonts and spacing: those of a moonlit storybook.

use egui::style::{ScrollStyle, Spacing, WidgetVisuals};
use egui::{
    Color32, Context, CornerRadius, FontFamily, FontId, Shadow, Stroke, TextStyle, Theme, Visuals,
    vec2,
};

use crate::rules::Icon;

pub const INK: Color32 = Color32::from_rgb(0x0E, 0x0A, 0x17);
pub const NIGHT: Color32 = Color32::from_rgb(0x14, 0x10, 0x1F);
pub const PLUM: Color32 = Color32::from_rgb(0x1F, 0x18, 0x30);
pub const DUSK: Color32 = Color32::from_rgb(0x2D, 0x23, 0x45);
pub const HAZE: Color32 = Color32::from_rgb(0x4A, 0x3C, 0x6E);
pub const MIST: Color32 = Color32::from_rgb(0xB0, 0xA4, 0xCC);
pub const PARCHMENT: Color32 = Color32::from_rgb(0xF3, 0xE9, 0xD2);
pub const GOLD: Color32 = Color32::from_rgb(0xF2, 0xC1, 0x4E);
pub const TEAL: Color32 = Color32::from_rgb(0x4F, 0xD1, 0xB5);
pub const CORAL: Color32 = Color32::from_rgb(0xFF, 0x6B, 0x6B);
pub const LEAF: Color32 = Color32::from_rgb(0x8B, 0xD4, 0x50);
pub const VIOLET: Color32 = Color32::from_rgb(0xC7, 0x9B, 0xFF);
pub const ROSE: Color32 = Color32::from_rgb(0xFF, 0x9E, 0xC4);
pub const SKY: Color32 = Color32::from_rgb(0x8F, 0xC4, 0xFF);
const SELECTION: Color32 = Color32::from_rgb(0x5C, 0x48, 0x96);

/// The family of the font for headings.
pub const DISPLAY: &str = "display";

pub fn display(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name(DISPLAY.into()))
}

/// The same where the context may be another app's, which lacks that font.
pub fn display_if_installed(context: &Context, size: f32) -> FontId {
    let font = display(size);
    if context.fonts(|fonts| fonts.definitions().families.contains_key(&font.family)) {
        font
    } else {
        body(size)
    }
}

pub fn body(size: f32) -> FontId {
    FontId::proportional(size)
}

pub fn of_icon(icon: Icon) -> Color32 {
    match icon {
        Icon::Boomerang | Icon::Stun => GOLD,
        Icon::Sword => SKY,
        Icon::Lettuce | Icon::Poison => LEAF,
        Icon::Bomb | Icon::Claw => CORAL,
        Icon::Potion => ROSE,
        Icon::Shield => TEAL,
        Icon::Spark => VIOLET,
        Icon::Wait => MIST,
    }
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // Slow fingers, or slow frames, still click.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, body(12.0)),
            (TextStyle::Body, body(14.5)),
            (TextStyle::Button, body(14.5)),
            (TextStyle::Heading, display(21.0)),
            (TextStyle::Monospace, FontId::monospace(13.5)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.25;
        set_spacing(&mut style.spacing);
        set_visuals(&mut style.visuals);
    });
}

fn set_spacing(spacing: &mut Spacing) {
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(11.0, 5.0);
    spacing.interact_size.y = 27.0;
    spacing.icon_width = 18.0;
    spacing.combo_height = 420.0;
    spacing.scroll = ScrollStyle::solid();
}

fn set_visuals(visuals: &mut Visuals) {
    visuals.panel_fill = NIGHT;
    visuals.window_fill = PLUM;
    visuals.extreme_bg_color = INK;
    visuals.faint_bg_color = PLUM;
    visuals.window_stroke = Stroke::new(1.0, HAZE);
    visuals.popup_shadow = Shadow::NONE;
    visuals.selection.bg_fill = SELECTION;
    visuals.selection.stroke = Stroke::new(1.5, GOLD);
    visuals.weak_text_color = Some(MIST);
    visuals.error_fg_color = CORAL;
    visuals.slider_trailing_fill = true;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive = widget_visuals(PLUM, Stroke::new(1.0, DUSK));
    widgets.inactive = widget_visuals(DUSK, Stroke::new(1.0, HAZE));
    widgets.open = widget_visuals(HAZE, Stroke::new(1.0, MIST));
    widgets.hovered = widget_visuals(HAZE, Stroke::new(1.0, GOLD));
    widgets.active = widget_visuals(HAZE, Stroke::new(2.0, Color32::WHITE));
}

fn widget_visuals(fill: Color32, outline: Stroke) -> WidgetVisuals {
    WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: outline,
        fg_stroke: Stroke::new(1.5, PARCHMENT),
        corner_radius: CornerRadius::same(7),
        expansion: 0.0,
    }
}
