//! What hears a fight in `play`: it narrates it, and keeps its save.

use std::time::{Duration, Instant};

use bevy::prelude::World;

use super::failure::{Failure, Outcome};
use super::narrator::Narrator;
use super::output::note;
use crate::console::{Change, Listener};
use crate::output::{Output, WriteError};
use crate::progress::Progress;
use crate::save::{Marks, Save, SaveFile};

/// Where `--save` goes.
pub(super) enum SaveTarget {
    File(Box<SaveFile>),
    /// What can't be rewritten, such as standard output. It gets the save once, at the end.
    Stream(Output),
}

impl SaveTarget {
    pub fn new(output: Output) -> Self {
        if output.is_file() {
            Self::File(Box::new(SaveFile::at(output.path())))
        } else {
            Self::Stream(output)
        }
    }
}

pub(super) struct Terminal {
    pub narrator: Narrator,
    target: Option<SaveTarget>,
    /// When the first change that is not in the save was made.
    unsaved_since: Option<Instant>,
    /// Whether the running command has started a new fight. Those that it both starts and drops aren't kept.
    has_restarted: bool,
    /// A failure to write, which also stops the script that caused it.
    pub failure: Option<Failure>,
    stop: Progress,
}

impl Terminal {
    pub fn new(narrator: Narrator, target: Option<SaveTarget>, stop: Progress) -> Self {
        Self {
            narrator,
            target,
            unsaved_since: None,
            has_restarted: false,
            failure: None,
            stop,
        }
    }

    pub fn begin_command(&mut self) {
        self.has_restarted = false;
        self.narrator.begin_command();
    }

    pub fn save(&mut self, world: &World, marks: Marks) -> Outcome {
        self.unsaved_since = None;
        if let Some(SaveTarget::File(file)) = &mut self.target {
            // A cancellation must not cut saving short.
            file.write(&Save::of(world, marks), &Progress::default())?
                .into_iter()
                .for_each(note);
        }
        Ok(())
    }

    pub fn save_if_due(&mut self, world: &World, marks: Marks) -> Outcome {
        if self
            .unsaved_since
            .is_some_and(|since| since.elapsed() >= Duration::from_secs(1))
        {
            self.save(world, marks)
        } else {
            Ok(())
        }
    }

    /// The last save.
    pub fn finish(&mut self, world: &World, marks: Marks) -> Outcome {
        if let Some(SaveTarget::Stream(output)) = &self.target {
            let text = Save::of(world, marks)
                .to_text()
                .map_err(|cause| WriteError::new(output.path(), cause))?;
            output.write(text.as_bytes())?;
        }
        self.save(world, marks)
    }

    fn check(&mut self, outcome: Outcome) {
        if let Err(failure) = outcome {
            self.failure.get_or_insert(failure);
            self.stop.cancel();
        }
    }
}

impl Listener for Terminal {
    fn leaving_fight(&mut self, world: &World, marks: Marks) {
        if !std::mem::replace(&mut self.has_restarted, true) {
            let outcome = self.save(world, marks);
            self.check(outcome);
        }
    }

    fn changed(&mut self, change: Change, world: &World, marks: Marks) {
        self.unsaved_since.get_or_insert_with(Instant::now);
        let outcome = self
            .narrator
            .tell(&change, world)
            .map_err(Failure::from)
            .and_then(|()| self.save_if_due(world, marks));
        self.check(outcome);
    }

    fn said(&mut self, text: &str) {
        let outcome = self
            .narrator
            .say(text)
            .and_then(|()| self.narrator.flush())
            .map_err(Failure::from);
        self.check(outcome);
    }
}
