//! The commands of a fight, from which it can be played again.

use super::edit::Edit;
use crate::rules::Move;

/// A change to a fight. Buttons, keys, scripts, strategies and replays all come down to these.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Command {
    Play(Move),
    Edit(Box<Edit>),
}

/// The commands of a fight so far, with repeats counted.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Record {
    runs: Vec<(Command, u32)>,
    turns: u64,
    edits: usize,
    /// Whether an app's systems or observers ran in the fight. What they did is in no command.
    has_app_code: bool,
}

impl Record {
    pub fn push(&mut self, command: Command, times: u32) {
        match command {
            Command::Play(_) => self.turns += u64::from(times),
            Command::Edit(_) => self.edits += times as usize,
        }
        match self.runs.last_mut() {
            Some((last @ Command::Play(_), count))
                if *last == command && count.checked_add(times).is_some() =>
            {
                *count += times
            }
            _ => self.runs.push((command, times)),
        }
    }

    /// Takes back the last command, which is a turn.
    pub(super) fn pop_turn(&mut self) {
        debug_assert!(matches!(self.runs.last(), Some((Command::Play(_), _))));
        self.turns -= 1;
        if let Some((command, count @ 2..)) = self.runs.pop() {
            self.runs.push((command, count - 1));
        }
    }

    pub fn clear(&mut self) {
        self.runs.clear();
        self.turns = 0;
        self.edits = 0;
        self.has_app_code = false;
    }

    pub(super) fn note_app_code(&mut self) {
        self.has_app_code = true;
    }

    /// Checks that its commands lead to the fight that it is the record of.
    pub fn check_replayable(&self) -> Result<(), String> {
        if self.has_app_code {
            return Err(
                "an app's own rules took part in this fight, so it can't be rewound or saved"
                    .into(),
            );
        }
        Ok(())
    }

    pub fn runs(&self) -> &[(Command, u32)] {
        &self.runs
    }

    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.runs
            .iter()
            .flat_map(|(command, count)| std::iter::repeat_n(command, *count as usize))
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    pub fn edits(&self) -> usize {
        self.edits
    }

    /// Turns and edits together.
    pub fn len(&self) -> u64 {
        self.turns + self.edits as u64
    }

    /// The first `commands` commands.
    pub fn first(&self, commands: u64) -> Self {
        let mut prefix = Self {
            has_app_code: self.has_app_code,
            ..Self::default()
        };
        for (command, count) in &self.runs {
            let taken = u64::from(*count).min(commands - prefix.len());
            if taken == 0 {
                break;
            }
            prefix.push(command.clone(), taken as u32);
        }
        prefix
    }
}
