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
    let size = vec2(
        (area.width() + GAP) / count.max(1) as f32 - GAP,
        area.height(),
    )
    .min(largest);
    let whole = Rect::from_center_size(
        area.center(),
        vec2((size.x + GAP) * count as f32 - GAP, size.y),
    );
    (0..count).map(move |place| {
        Rect::from_min_size(whole.min + vec2((size.x + GAP) * place as f32, 0.0), size)
    })
}

/// A card's plate, with its digit in the corner. Also returns whether it was chosen, by a click or that digit.
pub fn card(
    ui: &mut Ui,
    keys: &Hotkeys,
    (place, rect): (usize, Rect),
    label: &str,
    accent: Color32,
) -> (Response, bool) {
    let tile = widgets::tile(&mut within(ui, rect), rect.size(), label, accent, true);
    if place < 9 {
        let centre = rect.min + Vec2::splat(24.0);
        ui.painter().circle(centre, 14.0, theme::INK, (1.5, accent));
        ui.painter().text(
            centre,
            Align2::CENTER_CENTER,
            place + 1,
            theme::display(17.0),
            theme::PARCHMENT,
        );
    }
    let is_chosen = tile.clicked() || keys.presses().any(|press| press.digit == Some(place + 1));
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
pub enum Answer {
    Keep,
    Replace,
    Cancel,
}

/// Asks before something is given up. The focus starts on keeping it.
pub fn confirm(ui: &Ui, heading: &str, text: &str, [keep, replace]: [&str; 2]) -> Option<Answer> {
    let modal = Modal::new(Id::new("confirm"))
        .frame(widgets::card().inner_margin(22))
        .show(ui.ctx(), |ui| {
            ui.set_width(520.0);
            ui.heading(heading);
            ui.label(widgets::words(text, 16.0));
            ui.add_space(8.0);
            let buttons = |ui: &mut Ui| {
                [
                    ui.add(widgets::primary(keep)),
                    ui.button(replace),
                    ui.button("Cancel"),
                ]
            };
            let buttons = ui.horizontal(buttons).inner;
            if !buttons.iter().any(Response::has_focus) {
                buttons[0].request_focus();
            }
            buttons
                .iter()
                .position(Response::clicked)
                .map(|place| [Answer::Keep, Answer::Replace, Answer::Cancel][place])
        });
    modal
        .inner
        .or(modal.should_close().then_some(Answer::Cancel))
}

/// Writes a heading over a block of at most `height`, with the two in the middle of `ui`. Returns the block.
pub fn headed(ui: &mut Ui, heading: &str, height: f32) -> Rect {
    const HEADING: f32 = 46.0;
    let area = ui.max_rect();
    let whole = Rect::from_center_size(
        area.center(),
        vec2(area.width(), area.height().min(height + HEADING)),
    );
    let (top, block) = whole.split_top_bottom_at_y(whole.top() + HEADING);
    let (text, size) = (
        shortened(heading, 130),
        if heading.chars().count() > 85 {
            17.0
        } else {
            24.0
        },
    );
    widgets::paint_outlined(
        ui,
        top.center() - vec2(0.0, 6.0),
        &text,
        theme::display(size),
        theme::PARCHMENT,
    );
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
    ui.painter().text(
        rect.center(),
        Align2::CENTER_CENTER,
        label,
        theme::display(18.0),
        theme::PARCHMENT,
    );
    if let Some(key) = key {
        let name = if key == Key::Escape {
            "Esc"
        } else {
            key.name()
        };
        ui.painter().text(
            rect.right_center() - vec2(12.0, 0.0),
            Align2::RIGHT_CENTER,
            name,
            theme::body(14.0),
            theme::GOLD,
        );
    }
    let is_pressed = tile.clicked() || key.is_some_and(|key| keys.pressed(ui, key));
    (tile, is_pressed)
}
