//! The plain fields of the sandbox's panel.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, RichText, TextEdit, Ui, vec2};

use crate::gui::look::{theme, widgets};
use crate::input::{InputError, whole_number};
use crate::text::grouped;

pub fn hint(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(12.0).color(theme::MIST));
}

/// A text field that takes the rest of its label's row.
pub fn wide_field(ui: &mut Ui, label: &str, text: &mut String, hint: &str, label_width: f32) {
    ui.horizontal(|ui| {
        let width = ui.available_width() - label_width;
        widgets::field(ui, label, text, hint, width);
    });
}

/// A whole number to drag, or to type as any count is typed. Returns whether it changed.
pub fn number<N: Numeric>(ui: &mut Ui, label: &str, value: &mut N, maximum: u64) -> bool {
    number_within(ui, label, value, 1..=maximum as i64)
}

pub fn number_within<N: Numeric>(
    ui: &mut Ui,
    label: &str,
    value: &mut N,
    allowed: RangeInclusive<i64>,
) -> bool {
    let label = ui.weak(label);
    let speed = (value.to_f64() / 200.0).max(0.1);
    let field = DragValue::new(value)
        .range(allowed)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|value, _| grouped(value as i64))
        .custom_parser(|text| whole_number::<i64>(text).map(|value| value as f64));
    ui.add(field).labelled_by(label.id).changed()
}

/// A few lines of prose, under their label.
pub fn prose(ui: &mut Ui, label: &str, text: &mut String, hint: &str, limit: usize) {
    let label = ui.weak(label);
    let field = TextEdit::multiline(text)
        .hint_text(hint)
        .char_limit(limit)
        .desired_rows(2)
        .desired_width(f32::INFINITY)
        .margin(vec2(6.0, 4.0));
    ui.add(field).labelled_by(label.id);
}

/// A field whose every change is offered to `take`. While it is being typed in, it keeps its own
/// text, with the reason if that was refused. Otherwise it shows `value`.
pub fn checked_field(
    ui: &mut Ui,
    label: &str,
    value: &str,
    take: impl FnOnce(&str) -> Result<(), InputError>,
) {
    #[derive(Clone)]
    struct CheckedText {
        text: String,
        refusal: Option<String>,
    }

    let id = ui.id().with(label);
    let kept: Option<CheckedText> = ui.data_mut(|data| data.get_temp(id));
    let mut typed = kept.unwrap_or_else(|| CheckedText {
        text: value.into(),
        refusal: None,
    });
    let row = ui.horizontal(|ui| {
        let label = ui.weak(label);
        let field = TextEdit::singleline(&mut typed.text)
            .id(id.with("field"))
            .desired_width(f32::INFINITY)
            .margin(vec2(6.0, 4.0));
        ui.add(field).labelled_by(label.id)
    });
    if row.inner.changed() {
        typed.refusal = take(&typed.text).err().map(|error| error.cause().into());
    }
    if let Some(refusal) = &typed.refusal {
        widgets::error(ui, refusal);
    }

    if row.inner.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    } else {
        ui.data_mut(|data| data.remove::<CheckedText>(id));
    }
}

/// A box that gives a value, which starts as `usual`, or takes it away. `show` edits the value.
pub fn optional<T>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<T>,
    usual: T,
    show: impl FnOnce(&mut Ui, &mut T),
) {
    ui.horizontal_wrapped(|ui| {
        let mut is_given = value.is_some();
        if ui.checkbox(&mut is_given, label).changed() {
            *value = is_given.then_some(usual);
        }
        if let Some(value) = value {
            show(ui, value);
        }
    });
}
