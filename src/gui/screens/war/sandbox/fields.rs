//! The plain fields of the sandbox's panel.

use egui::emath::Numeric;
use egui::{DragValue, RichText, Ui};

use crate::gui::look::{theme, widgets};
use crate::input::whole_number;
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
    let label = ui.weak(label);
    let speed = (value.to_f64() / 200.0).max(0.1);
    let field = DragValue::new(value)
        .range(1..=maximum)
        .speed(speed)
        .update_while_editing(false)
        .custom_formatter(|value, _| grouped(value as u64))
        .custom_parser(|text| whole_number::<u64>(text).map(|value| value as f64));
    ui.add(field).labelled_by(label.id).changed()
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
