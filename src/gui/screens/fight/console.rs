//! The console's panel.

use std::collections::VecDeque;
use std::sync::mpsc::TryRecvError;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use egui::text::{CCursor, CCursorRange};
use egui::{Color32, EventFilter, Id, Key, Modifiers, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::command::{FightCommand, reset};
use super::duel::Duel;
use super::script::{Reply, ScriptThread};
use super::sets::{FightPanel, FightStep};
use super::toolbar::{Dock, Tools, dock_panel, is_docked};
use crate::battle::{BattleInternals, Command};
use crate::console::{self, Change, complete, is_unfinished};
use crate::gui::keys::Hotkeys;
use crate::gui::look::theme;
use crate::gui::pace::Pace;
use crate::gui::pass::RootUi;
use crate::gui::platform::clock::{Clock, Stopwatch};
use crate::gui::shared::navigation::{CurrentSetting, Screen};
use crate::text::printable_lines;

pub fn plugin(app: &mut App) {
    app.init_resource::<ConsolePanel>()
        .add_observer(reset::<ConsolePanel>)
        .add_systems(
            Update,
            (follow_commands, run_lines)
                .chain()
                .in_set(FightStep::Script),
        )
        .add_systems(
            EguiPrimaryContextPass,
            stop_on_escape.in_set(FightPanel::Keys),
        )
        .add_systems(
            EguiPrimaryContextPass,
            show.in_set(FightPanel::Dock)
                .run_if(is_docked(Dock::Console)),
        );
}

const LINES_KEPT: usize = 200;
const TURNS_ECHOED: u64 = 5;

#[derive(Resource, Default)]
struct ConsolePanel {
    thread: Option<ScriptThread>,
    is_running: bool,
    /// The turns that the running line has played. Only the first few are echoed.
    turns: u64,
    /// The fight that the running line is playing, if the window has followed it there, and its turns in that one.
    fight: Option<(u64, u64)>,
    /// Lines typed while another was running.
    waiting: VecDeque<String>,
    output: VecDeque<(String, Color32)>,
    input: String,
    history: Vec<String>,
    /// How far back in the history the input is.
    recalled: usize,
    vocabulary: Vec<String>,
}

fn follow_commands(
    mut orders: MessageReader<FightCommand>,
    mut console: ResMut<ConsolePanel>,
    duel: Res<Duel>,
    screen: Res<State<Screen>>,
) {
    for command in orders.read() {
        match command {
            FightCommand::Script(line) => console.waiting.push_back(line.clone()),
            _ => console.abandon(),
        }
    }
    let is_replaced = console.is_running
        && console
            .fight
            .is_some_and(|(number, _)| number != duel.number);
    if is_replaced || *screen != Screen::Fight {
        console.abandon();
    }
}

fn run_lines(world: &mut World) {
    let console = world.resource::<ConsolePanel>();
    if !console.is_running && console.waiting.is_empty() {
        return;
    }
    world.resource_scope(|world, mut console: Mut<ConsolePanel>| {
        world.resource_scope(|world, mut duel: Mut<Duel>| {
            if !console.is_running
                && let Some(line) = console.waiting.pop_front()
            {
                console.run(line, world, &duel);
            }
            console.replay(world, &mut duel);
        });
    });
    world.resource_mut::<Pace>().at_once();
}

/// With the console closed, Escape stops its script before it leaves the screen.
fn stop_on_escape(
    ui: Res<RootUi>,
    keys: Res<Hotkeys>,
    tools: Res<Tools>,
    console: Res<ConsolePanel>,
) {
    if tools.dock.is_none() && console.is_running && keys.pressed(&ui, Key::Escape) {
        ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        console.stop();
    }
}

fn show(
    mut ui: ResMut<RootUi>,
    mut console: ResMut<ConsolePanel>,
    mut tools: ResMut<Tools>,
    mut orders: MessageWriter<FightCommand>,
) {
    // An empty line costs nothing, and brings the words to complete.
    if console.thread.is_none() && tools.wants_focus {
        console.waiting.push_back(String::new());
    }
    match dock_panel(&ui)
        .show_inside(&mut ui, |ui| console.show(ui, &mut tools.wants_focus))
        .inner
    {
        Some(Entry::Line(line)) => _ = orders.write(FightCommand::Script(line)),
        Some(Entry::Close) => tools.dock = None,
        None => {}
    }
}

/// What came of the prompt.
enum Entry {
    Line(String),
    Close,
}

impl ConsolePanel {
    fn stop(&self) {
        self.thread.iter().for_each(|thread| thread.stop.cancel());
    }

    fn abandon(&mut self) {
        self.stop();
        self.waiting.clear();
    }

    fn run(&mut self, line: String, world: &World, duel: &Duel) {
        match self.thread.take().map_or_else(ScriptThread::spawn, Ok) {
            Ok(thread) => {
                self.thread.insert(thread).run(line, world);
                (self.is_running, self.turns, self.fight) = (true, 0, Some((duel.number, 0)));
            }
            Err(error) => self.print(
                &format!("error: can't start the console: {error}"),
                theme::CORAL,
            ),
        }
    }

    fn print(&mut self, text: &str, colour: Color32) {
        if self.output.len() == LINES_KEPT {
            self.output.pop_front();
        }
        self.output.push_back((printable_lines(text), colour));
    }

    /// Replays what the script has done. What it did after being stopped is dropped.
    fn replay(&mut self, world: &mut World, duel: &mut Duel) {
        let (started, budget) = (Stopwatch::start(), world.resource::<Clock>().budget);
        while let Some(thread) = self
            .thread
            .as_ref()
            .filter(|_| self.is_running && started.elapsed() < budget)
        {
            let is_stopped = thread.stop.is_cancelled();
            match thread.next_reply() {
                Ok(Reply::Changed(Change::Start(..))) if is_stopped => self.fight = None,
                Ok(Reply::Changed(_) | Reply::Said(_)) if is_stopped => {}
                Ok(Reply::Changed(Change::Start(..)))
                    if world.resource::<CurrentSetting>().0.is_some() =>
                {
                    self.stop();
                    self.fight = None;
                    self.print(
                        "error: this fight is part of a run, so no other can take its place",
                        theme::CORAL,
                    );
                }
                Ok(Reply::Changed(change)) => self.apply(change, world, duel),
                Ok(Reply::Said(text)) => self.print(&text, theme::PARCHMENT),
                Ok(Reply::Done {
                    error,
                    marks,
                    vocabulary,
                }) => {
                    if self.turns > TURNS_ECHOED {
                        self.print(
                            &format!("… {} in all", crate::text::plural(self.turns, "turn")),
                            theme::MIST,
                        );
                    }
                    error
                        .or(is_stopped.then(|| "the script was stopped".into()))
                        .inspect(|error| self.print(&format!("error: {error}"), theme::CORAL));
                    duel.marks.hinted |=
                        marks.hinted && self.fight.is_some_and(|(number, _)| number == duel.number);
                    (self.is_running, self.vocabulary) = (false, vocabulary);
                }
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    (self.thread, self.is_running) = (None, false);
                    self.print(
                        "error: the console stopped on a bug in dwemthy; its variables are lost",
                        theme::CORAL,
                    );
                }
            }
        }
    }

    fn apply(&mut self, change: Change, world: &mut World, duel: &mut Duel) {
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
        let earlier = self
            .fight
            .filter(|&(number, _)| number == duel.number)
            .map_or(0, |(_, turns)| turns);
        let turns_here = earlier + u64::from(is_turn);
        self.fight = Some((duel.number, turns_here));
        duel.marks.autoplayed |= turns_here > 1;
        duel.played.take_if(|_| self.turns > 1);
    }

    fn show(&mut self, ui: &mut Ui, wants_focus: &mut bool) -> Option<Entry> {
        let entry = Panel::bottom("console input")
            .frame(egui::Frame::NONE.inner_margin(egui::Margin::symmetric(0, 4)))
            .show_inside(ui, |ui| self.prompt(ui, wants_focus))
            .inner;
        ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.label(RichText::new("Rhai over the live fight. Try  odds()  or  help. Tab completes, ↑ recalls, Esc stops a script or closes.").monospace().color(theme::MIST));
            for (text, colour) in &self.output {
                ui.add(egui::Label::new(RichText::new(text).monospace().color(*colour)).wrap().selectable(true));
            }
        });
        entry
    }

    fn prompt(&mut self, ui: &mut Ui, wants_focus: &mut bool) -> Option<Entry> {
        let id = Id::new("console prompt");
        let has_focus = ui.memory(|memory| memory.has_focus(id));
        let take = |ui: &Ui, key| {
            has_focus
                && ui.input_mut(|input| {
                    !input.modifiers.shift && input.consume_key(Modifiers::NONE, key)
                })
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
            state
                .cursor
                .set_char_range(Some(CCursorRange::one(CCursor::new(
                    self.input.chars().count(),
                ))));
            state.store(ui.ctx(), id);
        }

        let mut entry = None;
        ui.horizontal(|ui| {
            let label = ui.label(
                RichText::new(if self.is_running { "…" } else { ">" })
                    .monospace()
                    .color(theme::GOLD),
            );
            label.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Label, true, "Console input")
            });
            let field = TextEdit::multiline(&mut self.input)
                .id(id)
                .code_editor()
                .desired_rows(1)
                .desired_width(f32::INFINITY)
                .margin(6);
            let field = ui.add(field).labelled_by(label.id);
            if std::mem::take(wants_focus) {
                field.request_focus();
            }
            ui.memory_mut(|memory| {
                memory.set_focus_lock_filter(
                    id,
                    EventFilter {
                        tab: true,
                        horizontal_arrows: true,
                        vertical_arrows: true,
                        escape: true,
                    },
                )
            });
            // Enter has gone into the text by now, after whatever was typed before it in this frame.
            let entered = field.has_focus()
                && ui.input(|input| input.key_pressed(Key::Enter) && !input.modifiers.shift);
            if entered && !is_unfinished(&self.input) {
                entry = self.submit();
            }
        });
        let escaped = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        if self.is_running
            && (escaped || ui.input(|input| input.events.contains(&egui::Event::Copy)))
        {
            self.stop();
            *wants_focus = true;
            return entry;
        }
        entry.or(escaped.then_some(Entry::Close))
    }

    fn submit(&mut self) -> Option<Entry> {
        let typed = std::mem::take(&mut self.input);
        // Enter in the middle of a finished line runs it whole.
        let line = if typed.matches('\n').count() == 1
            && !typed
                .lines()
                .next()
                .is_some_and(|first| first.contains("//"))
        {
            typed.replace('\n', "")
        } else {
            typed.trim().into()
        };
        if line.trim().is_empty() || console::is_quit(&line) {
            return console::is_quit(&line).then_some(Entry::Close);
        }
        self.print(&format!("> {line}"), theme::GOLD);
        self.history.retain(|earlier| *earlier != line);
        self.history.push(line.clone());
        self.recalled = 0;
        Some(Entry::Line(line))
    }

    fn recall(&mut self, back: usize) {
        self.recalled = back.min(self.history.len());
        self.input = self
            .history
            .get(self.history.len() - self.recalled)
            .cloned()
            .unwrap_or_default();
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
