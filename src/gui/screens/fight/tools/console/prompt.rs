//! The console's input field, with its history and completion.

use bevy::prelude::Resource;
use egui::text::{CCursor, CCursorRange};
use egui::{
    EventFilter, Id, Key, Modifiers, Response, RichText, TextEdit, Ui, WidgetInfo, WidgetType,
};

use super::session::ScriptSession;
use crate::console::{complete, is_quit, is_unfinished};
use crate::gui::look::theme;

/// The keys that would otherwise move the focus out of the field.
const KEYS_KEPT_IN_FIELD: EventFilter = EventFilter {
    tab: true,
    horizontal_arrows: true,
    vertical_arrows: true,
    escape: true,
};

#[derive(Resource, Default)]
pub struct ConsolePrompt {
    input: String,
    /// The oldest first.
    history: Vec<String>,
    /// How far back in the history the input is. At 0 it is a new line.
    lines_back: usize,
}

pub enum PromptAction {
    Run(String),
    Close,
}

impl ConsolePrompt {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut ScriptSession,
        wants_focus: bool,
    ) -> Option<PromptAction> {
        let id = Id::new("console prompt");
        if ui.memory(|memory| memory.has_focus(id)) {
            self.handle_editing_keys(ui, id, session);
        }

        let row = ui.horizontal(|ui| self.show_field(ui, id, session.is_running()));
        let field = row.inner;
        if wants_focus {
            field.request_focus();
        }
        ui.memory_mut(|memory| memory.set_focus_lock_filter(id, KEYS_KEPT_IN_FIELD));

        // Enter has gone into the text by now, after whatever was typed before it in this frame.
        let is_entered = field.has_focus()
            && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
        if is_entered && !is_unfinished(&self.input) {
            self.submit(session)
        } else {
            None
        }
    }

    fn show_field(&mut self, ui: &mut Ui, id: Id, is_running: bool) -> Response {
        let sign = if is_running { "…" } else { ">" };
        let label = ui.label(RichText::new(sign).monospace().color(theme::GOLD));
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, "Console input"));

        let field = TextEdit::multiline(&mut self.input)
            .id(id)
            .code_editor()
            .desired_rows(1)
            .desired_width(f32::INFINITY)
            .margin(6);
        ui.add(field).labelled_by(label.id)
    }

    fn handle_editing_keys(&mut self, ui: &Ui, id: Id, session: &mut ScriptSession) {
        let consume = |key| {
            ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::NONE, key))
        };
        let input_before = self.input.clone();

        // In a new input of several lines, the arrows move the cursor.
        let arrows_recall = !self.input.contains('\n') || self.lines_back > 0;
        if arrows_recall && consume(Key::ArrowUp) {
            self.recall(self.lines_back + 1);
        }
        if arrows_recall && consume(Key::ArrowDown) {
            self.recall(self.lines_back.saturating_sub(1));
        }
        if consume(Key::Tab) {
            self.complete(session);
        }

        if self.input != input_before {
            self.move_cursor_to_end(ui, id);
        }
    }

    fn move_cursor_to_end(&self, ui: &Ui, id: Id) {
        if let Some(mut state) = TextEdit::load_state(ui.ctx(), id) {
            let end = CCursor::new(self.input.chars().count());
            state.cursor.set_char_range(Some(CCursorRange::one(end)));
            state.store(ui.ctx(), id);
        }
    }

    fn recall(&mut self, lines_back: usize) {
        self.lines_back = lines_back.min(self.history.len());
        self.input = match self.lines_back {
            0 => String::new(),
            back => self.history[self.history.len() - back].clone(),
        };
    }

    /// Types as much as all the words that fit have in common, and lists them if there are several.
    fn complete(&mut self, session: &mut ScriptSession) {
        let (word_start, words) = complete(&self.input, &session.vocabulary);
        let Some(first_word) = words.first() else {
            return;
        };

        let common_start = (0..=first_word.len())
            .rev()
            .filter_map(|end| first_word.get(..end))
            .find(|start| words.iter().all(|word| word.starts_with(start)))
            .expect("every word starts with the empty text");
        self.input.replace_range(word_start.., common_start);

        if words.len() > 1 {
            session.output.print(&words.join("  "), theme::SKY);
        }
    }

    fn submit(&mut self, session: &mut ScriptSession) -> Option<PromptAction> {
        let line = without_final_enter(&std::mem::take(&mut self.input));
        if is_quit(&line) {
            return Some(PromptAction::Close);
        }
        if line.trim().is_empty() {
            return None;
        }

        session.output.print(&format!("> {line}"), theme::GOLD);
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.lines_back = 0;
        Some(PromptAction::Run(line))
    }
}

/// Enter in the middle of a single line runs it whole, unless it may be there to end a comment.
fn without_final_enter(typed: &str) -> String {
    match typed.split_once('\n') {
        Some((before, after)) if !after.contains('\n') && !before.contains("//") => {
            format!("{before}{after}")
        }
        _ => typed.trim().into(),
    }
}
