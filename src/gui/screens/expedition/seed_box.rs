//! The box in which a run's code is typed, copied or drawn afresh.

use egui::text::CCursorRange;
use egui::{FontId, Key, Rect, Response, TextEdit, Ui};

use crate::expedition::{Expedition, ShareCode, short_seed};
use crate::gui::keys::Hotkeys;
use crate::gui::look::{choices, theme, widgets};
use crate::gui::platform::clock;
use crate::gui::shared::notices::Notices;

/// What a typed code stands for in an expedition.
pub fn read_code(text: &str, expedition: &Expedition) -> Result<ShareCode, String> {
    let code = text.parse()?;
    expedition.check_code(code)?;
    Ok(code)
}

/// A fresh seed takes the rest of its code from `usual`. Returns whether Enter was pressed in the code's field.
pub fn show_seed_box(
    ui: &mut Ui,
    keys: &Hotkeys,
    rect: Rect,
    expedition: &Expedition,
    usual: ShareCode,
    code: &mut String,
    notices: &mut Notices,
) -> bool {
    widgets::paint_card(ui, rect, 12);
    let ui = &mut choices::within(ui, rect.shrink(14.0));

    let today = clock::today();
    let todays_code = ShareCode::plain(today.seed());
    let is_todays = code.parse() == Ok(todays_code);

    let mut is_entered = false;
    ui.horizontal(|ui| {
        is_entered = show_code_field(ui, code);
        if widgets::keyed(ui, keys, "Copy", Key::C, false) {
            ui.ctx().copy_text(code.clone());
            notices.info(format!("Copied {code}"));
        }
        ui.separator();
        if widgets::keyed(ui, keys, "Fresh seed", Key::F, false) {
            *code = ShareCode {
                seed: short_seed(),
                ..usual
            }
            .to_string();
        }
        if widgets::keyed(ui, keys, "Seed of the day", Key::D, is_todays) {
            *code = todays_code.to_string();
        }
    });

    ui.add_space(4.0);
    if let Err(error) = read_code(code, expedition) {
        widgets::error(ui, &error);
    } else if is_todays {
        ui.weak(format!(
            "Everyone has this map and these dice on {}.",
            today.0
        ));
    } else {
        ui.weak("The same code gives the same run, whatever you have unlocked. Type or paste a friend's over it.");
    }
    is_entered
}

/// Returns whether Enter was pressed in it.
fn show_code_field(ui: &mut Ui, code: &mut String) -> bool {
    let label = ui.label(widgets::title("Code", 19.0).color(theme::GOLD));
    let mut field = TextEdit::singleline(code)
        .font(FontId::monospace(21.0))
        .char_limit(24)
        .desired_width(150.0)
        .show(ui);
    let response = Response::clone(&field.response).labelled_by(label.id);

    if response.gained_focus() || response.clicked() {
        // What is typed or pasted replaces the code that was there.
        let everything = CCursorRange::select_all(&field.galley);
        field.state.cursor.set_char_range(Some(everything));
        field.state.store(ui.ctx(), response.id);
    }
    response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
}
