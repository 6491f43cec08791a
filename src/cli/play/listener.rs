//! What hears a fight in `play`: it narrates it, and keeps its save.

use std::time::{Duration, Instant};

use bevy::prelude::World;

use crate::cli::failure::{CommandResult, Failure};
use crate::cli::narrator::Narrator;
use crate::cli::output::note;
use crate::console::{Console, FightChange, FightListener};
use crate::input::InputError;
use crate::output::{Output, WriteError};
use crate::progress::Progress;
use crate::save::{Marks, Save, SaveFile};

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct TerminalListener {
    pub narrator: Narrator,
    /// A failure to write, which also stops the script that caused it.
    pub failure: Option<Failure>,
    target: Option<SaveTarget>,
    /// When the first change that is not in the save was made.
    unsaved_since: Option<Instant>,
    /// Whether the running command has started a new fight. Those that it both starts and drops aren't kept.
    has_restarted: bool,
    stop: Progress,
}

/// Where `--save` goes.
enum SaveTarget {
    File(Box<SaveFile>),
    /// What can't be rewritten, such as standard output. It gets the save once, at the end.
    Stream(Output),
}

impl SaveTarget {
    fn new(output: Output) -> Self {
        if output.is_file() {
            Self::File(Box::new(SaveFile::at(output.path())))
        } else {
            Self::Stream(output)
        }
    }
}

impl TerminalListener {
    pub fn new(narrator: Narrator, save: Option<Output>, stop: Progress) -> Self {
        Self {
            narrator,
            failure: None,
            target: save.map(SaveTarget::new),
            unsaved_since: None,
            has_restarted: false,
            stop,
        }
    }

    pub fn begin_command(&mut self) {
        self.has_restarted = false;
        self.narrator.begin_command();
    }

    pub fn save(&mut self, world: &World, marks: Marks) -> CommandResult {
        self.unsaved_since = None;
        let Some(SaveTarget::File(file)) = &mut self.target else {
            return Ok(());
        };
        let never_cancelled = Progress::default();
        if let Some(notice) = file.write(&Save::of(world, marks), &never_cancelled)? {
            note(notice);
        }
        Ok(())
    }

    pub fn save_if_due(&mut self, world: &World, marks: Marks) -> CommandResult {
        match self.unsaved_since {
            Some(since) if since.elapsed() >= SAVE_EVERY => self.save(world, marks),
            _ => Ok(()),
        }
    }

    pub fn save_at_end(&mut self, world: &World, marks: Marks) -> CommandResult {
        let Some(SaveTarget::Stream(output)) = &self.target else {
            return self.save(world, marks);
        };
        let text = Save::of(world, marks)
            .to_text()
            .map_err(|cause| WriteError::new(output.path(), cause))?;
        Ok(output.write(text.as_bytes())?)
    }

    /// A listener can't return a failure, so it keeps the first.
    fn stop_on_failure(&mut self, action: impl FnOnce(&mut Self) -> CommandResult) {
        if let Err(failure) = action(self) {
            self.failure.get_or_insert(failure);
            self.stop.cancel();
        }
    }
}

impl FightListener for TerminalListener {
    fn leaving_fight(&mut self, world: &World, marks: Marks) {
        if !self.has_restarted {
            self.has_restarted = true;
            self.stop_on_failure(|listener| listener.save(world, marks));
        }
    }

    fn changed(&mut self, change: FightChange, world: &World, marks: Marks) {
        self.unsaved_since.get_or_insert_with(Instant::now);
        self.stop_on_failure(|listener| {
            listener.narrator.tell(&change, world)?;
            listener.save_if_due(world, marks)
        });
    }

    fn said(&mut self, text: &str) {
        self.stop_on_failure(|listener| {
            listener.narrator.say(text)?;
            Ok(listener.narrator.flush()?)
        });
    }
}

impl Console<TerminalListener> {
    /// Runs what was typed or piped.
    pub(super) fn run_command(&mut self, command: &str) -> Result<(), InputError> {
        self.fight().listener.begin_command();
        self.run_line(command)
    }

    /// Whether output or the dice have failed, which ends the game.
    pub(super) fn is_broken(&self) -> bool {
        let fight = self.fight();
        fight.listener.failure.is_some() || fight.bad_roll.is_some()
    }
}
