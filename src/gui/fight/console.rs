//! The console's panel.

use std::collections::VecDeque;
use std::sync::mpsc::TryRecvError;
use std::time::Instant;

use bevy::prelude::World;
use egui::text::{CCursor, CCursorRange};
use egui::{Color32, EventFilter, Id, Key, Modifiers, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::Order;
use super::duel::Duel;
use super::script::{Reply, ScriptThread};
use crate::battle::{BattleInternals, Command};
use crate::console::{self, Change, complete, is_unfinished};
use crate::gui::action::Kit;
use crate::gui::look::theme;
use crate::text::printable_lines;

const LINES_KEPT: usize = 200;

#[derive(Default)]
pub(super) struct ConsolePanel {
    thread: Option<ScriptThread>,
    is_running: bool,
    /// The turns that the running line has played. Only the first few are echoed.
    turns: u64,
    output: VecDeque<(String, Color32)>,
    input: String,
    history: Vec<String>,
    /// How far back in the history the input is.
    recalled: usize,
    vocabulary: Vec<String>,
    pub wants_focus: bool,
}

impl ConsolePanel {
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn stop(&self) {
        self.thread.iter().for_each(|thread| thread.stop.cancel());
    }

    pub fn run(&mut self, line: String, world: &World) {
        match self.thread.take().map_or_else(ScriptThread::spawn, Ok) {
            Ok(thread) => {
                self.thread.insert(thread).run(line, world);
                (self.is_running, self.turns) = (true, 0);
            }
            Err(error) => self.print(&format!("error: can't start the console: {error}"), theme::CORAL),
        }
    }

    fn print(&mut self, text: &str, colour: Color32) {
        if self.output.len() == LINES_KEPT {
            self.output.pop_front();
        }
        self.output.push_back((printable_lines(text), colour));
    }

    /// Replays what the script has done. What it did after being stopped is dropped.
    pub fn update(&mut self, world: &mut World, duel: &mut Duel, kit: &mut Kit) {
        const TURNS_ECHOED: u64 = 5;
        let started = Instant::now();
        while let Some(thread) = self.thread.as_ref().filter(|_| self.is_running && started.elapsed() < kit.budget) {
            let is_stopped = thread.stop.is_cancelled();
            match thread.replies.try_recv() {
                Ok(Reply::Changed(_) | Reply::Said(_)) if is_stopped => {}
                Ok(Reply::Changed(change)) => {
                    let is_turn = matches!(change, Change::Command(Command::Play(_)));
                    self.turns += u64::from(is_turn);
                    if let Err(refusal) = duel.change(world, change) {
                        self.stop();
                        self.print(&format!("error: {refusal}"), theme::CORAL);
                    } else if is_turn && self.turns <= TURNS_ECHOED {
                        world
                            .happenings()
                            .iter()
                            .for_each(|happening| self.print(&happening.line(world.cast()), theme::MIST));
                    }
                    duel.marks.autoplayed |= self.turns > 1;
                    duel.played.take_if(|_| self.turns > 1);
                }
                Ok(Reply::Said(text)) => self.print(&text, theme::PARCHMENT),
                Ok(Reply::Done { error, marks, vocabulary }) => {
                    if self.turns > TURNS_ECHOED {
                        self.print(&format!("… {} in all", crate::text::plural(self.turns, "turn")), theme::MIST);
                    }
                    error
                        .or(is_stopped.then(|| "the script was stopped".into()))
                        .inspect(|error| self.print(&format!("error: {error}"), theme::CORAL));
                    duel.marks.hinted |= marks.hinted;
                    (self.is_running, self.vocabulary) = (false, vocabulary);
                    kit.pace.at_once();
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    (self.thread, self.is_running) = (None, false);
                    self.print("error: the console stopped on a bug in dwemthy; its variables are lost", theme::CORAL);
                }
            }
        }
        if self.is_running {
            kit.pace.at_once();
        }
    }

    /// Returns whether the panel is to close.
    pub fn show(&mut self, ui: &mut Ui, kit: &mut Kit) -> bool {
        // An empty line costs nothing, and brings the words to complete.
        if self.thread.is_none() && self.wants_focus {
            kit.order(Order::Script(String::new()));
        }
        let closes = Panel::bottom("console input")
            .frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 4)))
            .show_inside(ui, |ui| self.prompt(ui, kit))
            .inner;
        ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new("Rhai over the live fight. Try  rabbit ^ array  or  help. Tab completes, ↑ recalls, Esc stops a script or closes.").monospace().color(theme::MIST));
            for (text, colour) in &self.output {
                ui.add(egui::Label::new(RichText::new(text).monospace().color(*colour)).wrap().selectable(true));
            }
        });
        closes
    }

    fn prompt(&mut self, ui: &mut Ui, kit: &mut Kit) -> bool {
        let id = Id::new("console prompt");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let take = |ui: &Ui, key| {
            has_focus && ui.input_mut(|input| !input.modifiers.shift && input.consume_key(Modifiers::NONE, key))
        };
        let is_one_line = !self.input.contains('\n') || self.recalled > 0;
        let before = self.input.clone();
        if is_one_line && take(ui, Key::ArrowUp) {
            self.recall(self.recalled + 1);
        }
        if is_one_line && take(ui, Key::ArrowDown) {
            self.recall(self.recalled.saturating_sub(1));
        }
        if take(ui, Key::Tab) {
            self.complete();
        }
        if self.input != before
            && let Some(mut state) = TextEdit::load_state(ui.ctx(), id)
        {
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.input.chars().count()))));
            state.store(ui.ctx(), id);
        }

        let mut closes = false;
        ui.horizontal(|ui| {
            let label = ui.label(RichText::new(if self.is_running { "…" } else { ">" }).monospace().color(theme::GOLD));
            label.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, "Console input"));
            let field = TextEdit::multiline(&mut self.input)
                .id(id)
                .code_editor()
                .desired_rows(1)
                .desired_width(f32::INFINITY)
                .margin(6);
            let field = ui.add(field).labelled_by(label.id);
            if std::mem::take(&mut self.wants_focus) {
                field.request_focus();
            }
            ui.memory_mut(|memory| {
                memory.set_focus_lock_filter(
                    id,
                    EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true },
                )
            });
            // Enter has gone into the text by now, after whatever was typed before it in this frame.
            let entered =
                field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
            if entered && !is_unfinished(&self.input) {
                closes = self.submit(kit);
            }
        });
        let escaped = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        if self.is_running && (escaped || ui.input(|input| input.events.contains(&egui::Event::Copy))) {
            self.stop();
            self.wants_focus = true;
            return false;
        }
        closes || escaped
    }

    /// Returns whether the line was `quit`.
    fn submit(&mut self, kit: &mut Kit) -> bool {
        let typed = std::mem::take(&mut self.input);
        // Enter in the middle of a finished line runs it whole.
        let line =
            if typed.matches('\n').count() == 1 && !typed.lines().next().is_some_and(|first| first.contains("//")) {
                typed.replace('\n', "")
            } else {
                typed.trim().into()
            };
        if line.trim().is_empty() || console::is_quit(&line) {
            return console::is_quit(&line);
        }
        self.print(&format!("> {line}"), theme::GOLD);
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.recalled = 0;
        kit.order(Order::Script(line));
        false
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.input = self.history.get(self.history.len() - self.recalled).cloned().unwrap_or_default();
    }

    fn complete(&mut self) {
        let (start, words) = complete(&self.input, &self.vocabulary);
        let Some(first) = words.first() else { return };
        let shared = (0..=first.len())
            .rev()
            .filter_map(|end| first.get(..end))
            .find(|stem| words.iter().all(|word| word.starts_with(stem)));
        let (completed, choices) = (
            format!("{}{}", &self.input[..start], shared.unwrap_or_default()),
            (words.len() > 1).then(|| words.join("  ")),
        );
        self.input = completed;
        choices.inspect(|choices| self.print(choices, theme::SKY));
    }
}
