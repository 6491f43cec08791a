//! Big numbered cards to choose among, and questions that must be answered.

use egui::{
    Align2, Color32, FocusDirection, Id, Key, Modal, Rect, Response, Sense, Ui, Vec2, WidgetInfo,
    WidgetType, vec2,
};

use super::{theme, widgets};
use crate::gui::keys::Hotkeys;
use crate::text::shortened;

pub const GAP: f32 = 16.0;
pub const ARROWS: [Key; 4] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
];

/// Places for `count` cards, side by side in the middle of `area`.
pub fn row(area: Rect, count: usize, largest: Vec2) -> impl Iterator<Item = Rect> {
    let share = (area.width() + GAP) / count.max(1) as f32 - GAP;
    let size = vec2(share, area.height()).min(largest);
    let pitch = size.x + GAP;
    let whole = Rect::from_center_size(area.center(), vec2(pitch * count as f32 - GAP, size.y));
    (0..count)
        .map(move |place| Rect::from_min_size(whole.min + vec2(pitch * place as f32, 0.0), size))
}

/// A card's plate, with its digit in the corner. Also returns whether it was chosen, by a click or that digit.
///
/// `slot` is its place in the row, and the rectangle that [`row`] gave it.
pub fn card(
    ui: &mut Ui,
    keys: &Hotkeys,
    slot: (usize, Rect),
    label: &str,
    accent: Color32,
) -> (Response, bool) {
    card_if(ui, keys, slot, label, accent, true)
}

/// Likewise for one that may be out of reach.
pub fn card_if(
    ui: &mut Ui,
    keys: &Hotkeys,
    slot: (usize, Rect),
    label: &str,
    accent: Color32,
    is_enabled: bool,
) -> (Response, bool) {
    let (place, rect) = slot;
    let digit = place + 1;
    let tile = widgets::tile(
        &mut within(ui, rect),
        rect.size(),
        label,
        accent,
        is_enabled,
    );
    if !is_enabled {
        return (tile, false);
    }
    if digit <= 9 {
        let centre = rect.min + Vec2::splat(24.0);
        let font = theme::display(17.0);
        let painter = ui.painter();
        painter.circle(centre, 14.0, theme::INK, (1.5, accent));
        painter.text(centre, Align2::CENTER_CENTER, digit, font, theme::PARCHMENT);
    }
    let is_chosen = tile.clicked() || keys.presses().any(|press| press.digit == Some(digit));
    (tile, is_chosen)
}

pub fn within(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(egui::UiBuilder::new().max_rect(rect))
}

/// Gives a control the focus whenever none has it.
pub fn focus_by_default(ui: &Ui, keys: &Hotkeys, control: &Response) {
    if !keys.is_typing && ui.memory(|memory| memory.focused().is_none()) {
        control.request_focus();
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::None));
    }
}

/// Likewise, but only at an arrow or Enter, so that a stray Enter makes no choice that is for good.
pub fn focus_on_demand(ui: &Ui, keys: &Hotkeys, control: &Response) {
    focus_at(&ARROWS, ui, keys, control);
    focus_at(&[Key::Enter], ui, keys, control);
}

/// Gives a control the focus if none has it as one of these keys is pressed.
pub fn focus_at(asking: &[Key], ui: &Ui, keys: &Hotkeys, control: &Response) {
    if asking.iter().any(|&key| keys.pressed(ui, key)) {
        focus_by_default(ui, keys, control);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Confirmation {
    Keep,
    Replace,
    Cancel,
}

/// Asks before something is given up. `labels` are those of Keep, which starts with the focus, and of Replace.
pub fn confirm(ui: &Ui, heading: &str, text: &str, labels: [&str; 2]) -> Option<Confirmation> {
    let modal = Modal::new(Id::new("confirm"))
        .frame(widgets::card().inner_margin(22))
        .show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            ui.heading(heading);
            ui.label(widgets::words(text, 16.0));
            ui.add_space(8.0);
            ui.horizontal(|ui| show_answers(ui, labels[0], labels[1]))
                .inner
        });
    match modal.inner {
        None if modal.should_close() => Some(Confirmation::Cancel),
        answer => answer,
    }
}

fn show_answers(ui: &mut Ui, keep_label: &str, replace_label: &str) -> Option<Confirmation> {
    let keep = ui.add(widgets::primary(keep_label));
    let replace = ui.button(replace_label);
    let cancel = ui.button("Cancel");
    if !(keep.has_focus() || replace.has_focus() || cancel.has_focus()) {
        keep.request_focus();
    }

    if keep.clicked() {
        Some(Confirmation::Keep)
    } else if replace.clicked() {
        Some(Confirmation::Replace)
    } else if cancel.clicked() {
        Some(Confirmation::Cancel)
    } else {
        None
    }
}

/// Writes a heading over a block of at most `height`, with the two in the middle of `ui`. Returns the block.
pub fn headed(ui: &mut Ui, heading: &str, height: f32) -> Rect {
    const HEADING_HEIGHT: f32 = 46.0;
    let area = ui.max_rect();
    let size = vec2(area.width(), area.height().min(height + HEADING_HEIGHT));
    let whole = Rect::from_center_size(area.center(), size);
    let (top, block) = whole.split_top_bottom_at_y(whole.top() + HEADING_HEIGHT);

    let text = shortened(heading, 130);
    let is_long = heading.chars().count() > 85;
    let font = theme::display(if is_long { 17.0 } else { 24.0 });
    let centre = top.center() - vec2(0.0, 6.0);
    widgets::paint_outlined(ui, centre, &text, font, theme::PARCHMENT);
    ui.interact(top, ui.id().with("heading"), Sense::hover())
        .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &text));
    block
}

/// A large button in a given place. Also returns whether it was pressed, by a click or its key.
pub fn button(
    ui: &mut Ui,
    keys: &Hotkeys,
    rect: Rect,
    label: &str,
    key: Option<Key>,
) -> (Response, bool) {
    let tile = widgets::tile(&mut within(ui, rect), rect.size(), label, theme::GOLD, true);
    let painter = ui.painter();
    let font = theme::display(18.0);
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        label,
        font,
        theme::PARCHMENT,
    );

    let mut is_pressed = tile.clicked();
    if let Some(key) = key {
        let name = match key {
            Key::Escape => "Esc",
            _ => key.name(),
        };
        let right = rect.right_center() - vec2(12.0, 0.0);
        let font = theme::body(14.0);
        painter.text(right, Align2::RIGHT_CENTER, name, font, theme::GOLD);
        is_pressed |= keys.pressed(ui, key);
    }
    (tile, is_pressed)
}
