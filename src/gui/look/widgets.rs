//! Pieces that several screens share.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, CursorIcon, FontId, Frame, Key, Label, Layout, Margin, Panel,
    Pos2, Rect, Response, RichText, Sense, Stroke, StrokeKind, TextEdit, TextFormat, Ui, Vec2,
    WidgetInfo, WidgetType, vec2,
};

use super::{names, theme};
use crate::gui::keys::Hotkeys;
use crate::input::whole_number;
use crate::rules::{Bonus, Rulebook};
use crate::scenario::Item;
use crate::text::{grouped, printable, quoted, shortened};

pub fn card() -> Frame {
    Frame::new()
        .fill(theme::PLUM)
        .stroke((1.0, theme::HAZE))
        .corner_radius(12)
        .inner_margin(12)
}

/// A [`card`]'s ground, for what is laid out by hand.
pub fn paint_card(ui: &Ui, rect: Rect, corner_radius: u8) {
    let Frame { fill, stroke, .. } = card();
    ui.painter()
        .rect(rect, corner_radius, fill, stroke, StrokeKind::Inside);
}

pub fn panel() -> Frame {
    Frame::new()
        .fill(theme::NIGHT)
        .inner_margin(Margin::symmetric(12, 8))
}

/// The button that a screen leads to.
pub fn primary(text: &str) -> Button<'static> {
    let font = theme::display(15.0);
    Button::new(RichText::new(text).font(font).color(theme::INK)).fill(theme::GOLD)
}

pub fn title(text: &str, size: f32) -> RichText {
    RichText::new(printable(text)).font(theme::display(size))
}

pub fn words(text: &str, size: f32) -> RichText {
    RichText::new(printable(text))
        .size(size)
        .color(theme::PARCHMENT)
}

/// The bar across the top of a screen. `tools` are laid out from the right. Returns whether Back was clicked.
pub fn top_bar(ui: &mut Ui, name: &str, tools: impl FnOnce(&mut Ui)) -> bool {
    let bar = |ui: &mut Ui| {
        let back = ui.button("‹ Back").on_hover_text("Esc");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            tools(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(title(name, 20.0).color(theme::GOLD)).truncate());
            });
        });
        back.clicked()
    };
    Panel::top("top bar")
        .frame(panel())
        .exact_size(46.0)
        .show_inside(ui, |ui| ui.horizontal_centered(bar).inner)
        .inner
}

/// A button with a key, which its label shows.
pub fn keyed(ui: &mut Ui, keys: &Hotkeys, text: &str, key: Key, is_on: bool) -> bool {
    let mut job = LayoutJob::simple_singleline(text.into(), theme::body(14.5), theme::PARCHMENT);
    let key_format = TextFormat {
        valign: Align::Center,
        ..TextFormat::simple(theme::body(11.5), theme::GOLD)
    };
    job.append(key.symbol_or_name(), 7.0, key_format);

    let button = ui.add(Button::new(job).selected(is_on));
    button.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), text));
    button.clicked() || (ui.is_enabled() && keys.pressed(ui, key))
}

/// A painted button's plate. It takes the focus, and names itself to a screen reader.
pub fn tile(ui: &mut Ui, size: Vec2, label: &str, accent: Color32, is_enabled: bool) -> Response {
    let sense = if is_enabled {
        Sense::click()
    } else {
        Sense::hover()
    };
    let (rect, response) = ui.allocate_exact_size(size, sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, is_enabled, label));

    let (fill, stroke) = if !is_enabled {
        (theme::PLUM, Stroke::new(1.0, theme::DUSK))
    } else if response.has_focus() {
        (theme::HAZE, Stroke::new(3.0, Color32::WHITE))
    } else if response.hovered() {
        (theme::HAZE, Stroke::new(2.0, accent))
    } else {
        (theme::DUSK, Stroke::new(1.5, accent.gamma_multiply(0.6)))
    };
    ui.painter()
        .rect(rect, 12, fill, stroke, StrokeKind::Inside);

    if is_enabled {
        response.on_hover_cursor(CursorIcon::PointingHand)
    } else {
        response
    }
}

/// The tile that a screen leads to, with a line below its name.
pub fn main_tile(ui: &mut Ui, size: Vec2, name: &str, about: &str) -> Response {
    let tile = tile(ui, size, name, theme::GOLD, true);
    let fill = if tile.hovered() {
        theme::GOLD.lerp_to_gamma(Color32::WHITE, 0.25)
    } else {
        theme::GOLD
    };
    let room_for_focus_ring = if tile.has_focus() { 5.0 } else { 0.0 };
    let plate = tile.rect.shrink(room_for_focus_ring);
    ui.painter().rect_filled(plate, 9, fill);

    let baseline = tile.rect.center() + vec2(0.0, 6.0);
    let above = (baseline, Align2::CENTER_BOTTOM);
    let below = (baseline + vec2(0.0, 2.0), Align2::CENTER_TOP);
    let room = (size.x - 24.0, 1);
    paint_text(ui, above, name, theme::display(27.0), theme::INK, room);
    paint_text(ui, below, about, theme::body(15.0), theme::INK, room);
    tile
}

/// Paints text at a point, cut with an ellipsis. `room` is a width and a number of rows.
pub fn paint_text(
    ui: &Ui,
    at: (Pos2, Align2),
    text: &str,
    font: FontId,
    colour: Color32,
    room: (f32, usize),
) -> Rect {
    let (point, anchor) = at;
    let (width, rows) = room;
    let mut job = LayoutJob::simple(printable(text).into(), font, colour, width);
    job.wrap = TextWrapping {
        max_width: width,
        max_rows: rows,
        break_anywhere: rows == 1,
        ..TextWrapping::default()
    };
    let galley = ui.painter().layout_job(job);
    let rect = anchor.anchor_size(point, galley.size());
    ui.painter().galley(rect.min, galley, colour);
    rect
}

/// Paints text that reads over anything.
pub fn paint_outlined(ui: &Ui, centre: Pos2, text: &str, font: FontId, colour: Color32) {
    let painter = ui.painter();
    let thickness = (font.size / 14.0).max(1.0);
    let galley = painter.layout_no_wrap(printable(text).into(), font, colour);
    let corner = centre - galley.size() / 2.0;

    let outline = theme::INK.gamma_multiply_u8(colour.a());
    for direction in 0..8 {
        let offset = Vec2::angled(direction as f32 * std::f32::consts::FRAC_PI_4) * thickness;
        painter.galley_with_override_text_color(corner + offset, galley.clone(), outline);
    }
    painter.galley(corner, galley, colour);
}

/// A labelled text field. Returns whether Enter was pressed in it.
pub fn field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, width: f32) -> bool {
    let label = ui.weak(label);
    let field = TextEdit::singleline(text)
        .hint_text(hint)
        .desired_width(width)
        .margin(vec2(6.0, 4.0));
    let field = ui.add(field).labelled_by(label.id);
    is_entered(ui, &field)
}

/// Whether Enter has just ended the typing in a field.
pub fn is_entered(ui: &Ui, field: &Response) -> bool {
    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}

/// Reads a count as people type it.
pub fn whole<T: TryFrom<i128>>(what: &str, text: &str) -> Result<T, String> {
    whole_number(text).ok_or_else(|| format!("{what} must be a whole number, not {}", quoted(text)))
}

pub fn error(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(format!("⚠ {text}")).color(theme::CORAL)).wrap());
}

/// What may make an answer doubtful. They stay beside it.
pub fn warnings(ui: &mut Ui, warnings: &[String]) {
    for warning in warnings {
        let text = RichText::new(format!("⚠ {warning}"));
        ui.add(Label::new(text.size(13.0).color(theme::GOLD)).wrap());
    }
}

/// A chance to a tenth of a point at most, which rounds to neither 0 nor 100 unless it is so.
pub fn brief_percent(chance: f64) -> String {
    match chance * 100.0 {
        ..1e-10 => "0%".into(),
        ..0.1 => "<0.1%".into(),
        points @ (..10.0 | 99.0..=99.9) => format!("{points:.1}%"),
        points @ ..99.0 => format!("{points:.0}%"),
        ..99.999_999_999_9 => ">99.9%".into(),
        _ => "100%".into(),
    }
}

/// A range, or its one value.
pub fn span(minimum: i32, maximum: i32) -> String {
    if minimum >= maximum {
        grouped(maximum)
    } else {
        format!("{}–{}", grouped(minimum), grouped(maximum))
    }
}

/// What an item adds to stats, traits and triggers.
pub fn gifts(item: &Item, rulebook: &Rulebook) -> String {
    let mut gains = Vec::new();
    if item.bonus != Bonus::default() || (item.traits.is_empty() && item.triggers.is_empty()) {
        gains.push(names::with_one_bomb(&item.bonus.to_string()));
    }
    for &(index, added) in &item.traits {
        let name = shortened(&rulebook.traits[index], 16);
        gains.push(format!("{added:+} {name}"));
    }
    for &id in item.triggers.iter() {
        gains.push(shortened(&rulebook.trigger(id).name, 16));
    }
    gains.join(", ")
}
