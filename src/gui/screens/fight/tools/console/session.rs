//! Hands the console's lines to its thread one at a time, and replays what each does to the fight.

use std::collections::VecDeque;
use std::sync::mpsc::TryRecvError;

use bevy::prelude::{Resource, World};

use super::output::ConsoleOutput;
use super::script::{FinishedLine, ScriptReply, ScriptThread};
use crate::battle::{BattleInternals, Command};
use crate::console::FightChange;
use crate::gui::look::theme;
use crate::gui::platform::clock::{Clock, Stopwatch};
use crate::gui::screens::fight::state::CurrentDuel;
use crate::gui::shared::navigation::CurrentSetting;
use crate::text::plural;

/// Of a line that plays many turns, only the first few are printed.
const TURNS_PRINTED: u64 = 5;

#[derive(Resource, Default)]
pub struct ScriptSession {
    pub output: ConsoleOutput,
    /// The words that Tab completes, as of the last line.
    pub vocabulary: Vec<String>,
    thread: Option<ScriptThread>,
    /// Lines that were typed while another was running.
    queued_lines: VecDeque<String>,
    is_running: bool,
    /// Those that the running line has played, in all of its fights.
    turns: u64,
    /// The fight that the running line is playing, if the window has followed it there.
    fight: Option<ScriptedFight>,
}

#[derive(Clone, Copy)]
struct ScriptedFight {
    /// Its [`CurrentDuel::id`].
    id: u64,
    /// Those that the running line has played in it.
    turns: u64,
}

impl ScriptSession {
    pub fn has_started(&self) -> bool {
        self.thread.is_some()
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn has_work(&self) -> bool {
        self.is_running || !self.queued_lines.is_empty()
    }

    /// Whether something else has replaced the fight under the running line.
    pub fn is_playing_another_fight(&self, duel: &CurrentDuel) -> bool {
        self.is_running && self.fight.is_some_and(|fight| fight.id != duel.id)
    }

    pub fn queue(&mut self, line: String) {
        self.queued_lines.push_back(line);
    }

    /// Stops the running line.
    pub fn stop(&self) {
        if let Some(thread) = &self.thread {
            thread.stop();
        }
    }

    /// Stops the running line, and drops those that are queued.
    pub fn abandon(&mut self) {
        self.stop();
        self.queued_lines.clear();
    }

    /// Starts the next line if none is running, and takes in replies for this frame's budget.
    pub fn update(&mut self, world: &mut World, duel: &mut CurrentDuel) {
        if !self.is_running
            && let Some(line) = self.queued_lines.pop_front()
        {
            self.start_line(line, world, duel);
        }

        let budget = world.resource::<Clock>().budget;
        let started = Stopwatch::start();
        while self.is_running && started.elapsed() < budget {
            let thread = self.thread.as_ref().expect("a running line has a thread");
            let is_stopped = thread.is_stopped();
            match thread.next_reply() {
                Ok(reply) if is_stopped => self.discard_reply(reply, duel),
                Ok(reply) => self.take_reply(reply, world, duel),
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => self.report_lost_thread(),
            }
        }
    }

    fn start_line(&mut self, line: String, world: &World, duel: &CurrentDuel) {
        let thread = match self.thread.take().map_or_else(ScriptThread::spawn, Ok) {
            Ok(thread) => thread,
            Err(error) => {
                self.output
                    .print_error(format!("can't start the console: {error}"));
                return;
            }
        };

        thread.run(line, world);
        self.thread = Some(thread);
        self.is_running = true;
        self.turns = 0;
        self.fight = Some(ScriptedFight {
            id: duel.id,
            turns: 0,
        });
    }

    fn take_reply(&mut self, reply: ScriptReply, world: &mut World, duel: &mut CurrentDuel) {
        let is_part_of_more = world.resource::<CurrentSetting>().0.is_some();
        match reply {
            ScriptReply::Changed(FightChange::Start(..)) if is_part_of_more => {
                self.stop();
                self.fight = None;
                self.output
                    .print_error("this fight is part of a run, so no other can take its place");
            }
            ScriptReply::Changed(change) => self.replay_change(change, world, duel),
            ScriptReply::Printed(text) => self.output.print(&text, theme::PARCHMENT),
            ScriptReply::Finished(line) => self.finish_line(line, duel),
        }
    }

    /// What a script does after it is stopped never reaches the window's fight.
    fn discard_reply(&mut self, reply: ScriptReply, duel: &mut CurrentDuel) {
        match reply {
            ScriptReply::Changed(FightChange::Start(..)) => self.fight = None,
            ScriptReply::Changed(_) | ScriptReply::Printed(_) => {}
            ScriptReply::Finished(mut line) => {
                line.error
                    .get_or_insert_with(|| "the script was stopped".into());
                self.finish_line(line, duel);
            }
        }
    }

    fn replay_change(&mut self, change: FightChange, world: &mut World, duel: &mut CurrentDuel) {
        let is_turn = matches!(change, FightChange::Command(Command::Play(_)));
        self.turns += u64::from(is_turn);

        if let Err(refusal) = duel.apply_script_change(world, change) {
            self.stop();
            self.output.print_error(refusal);
        } else if is_turn && self.turns <= TURNS_PRINTED {
            for happening in world.happenings() {
                self.output
                    .print(&happening.line(world.cast()), theme::MIST);
            }
        }

        let mut fight = match self.fight {
            Some(fight) if fight.id == duel.id => fight,
            _ => ScriptedFight {
                id: duel.id,
                turns: 0,
            },
        };
        fight.turns += u64::from(is_turn);
        self.fight = Some(fight);

        // A line that plays one turn is the player's own move.
        if fight.turns > 1 {
            duel.marks.autoplayed = true;
        }
        if self.turns > 1 {
            duel.turn_to_animate = None;
        }
    }

    fn finish_line(&mut self, line: FinishedLine, duel: &mut CurrentDuel) {
        if self.turns > TURNS_PRINTED {
            let total = format!("… {} in all", plural(self.turns, "turn"));
            self.output.print(&total, theme::MIST);
        }
        if let Some(error) = line.error {
            self.output.print_error(error);
        }

        let is_same_fight = self.fight.is_some_and(|fight| fight.id == duel.id);
        if line.marks.hinted && is_same_fight {
            duel.marks.hinted = true;
        }
        self.is_running = false;
        self.vocabulary = line.vocabulary;
    }

    fn report_lost_thread(&mut self) {
        self.thread = None;
        self.is_running = false;
        self.output
            .print_error("the console stopped on a bug in dwemthy; its variables are lost");
    }
}
