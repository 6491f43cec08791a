//! Playing commands from a pipe or a file, where an error names its line.

use std::io::{self, IsTerminal};

use super::listener::TerminalListener;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::lines::InputLines;
use crate::cli::output::note;
use crate::console::{Console, is_quit, is_unfinished};
use crate::input::Spot;
use crate::progress::Progress;

/// One command may span this many lines.
const MAX_COMMAND_LINES: u32 = 1_000;
/// Commands go on after the output's reader has gone, for the sake of the save and the exit status.
/// But their source may be endless, as `yes` is.
const MAX_UNHEARD_COMMANDS: u32 = 100_000;

pub(super) fn run_piped_commands(
    console: &mut Console<TerminalListener>,
    progress: &Progress,
) -> CommandResult {
    let is_typed = io::stdin().is_terminal();
    let mut reader = CommandReader::new(progress);
    let mut has_any_failed = false;
    let mut unheard_commands = 0;

    loop {
        let lines_before = reader.lines_read;
        let Some(command) = reader.next_command(console)? else {
            break;
        };
        let result = console.run_command(&command);
        if console.is_broken() {
            break;
        }

        let narrator = &mut console.fight().listener.narrator;
        if let Err(error) = result {
            has_any_failed = true;
            narrator.flush()?;
            let line = match error.spot() {
                Spot::Line(line) => lines_before + line,
                _ => lines_before + 1,
            };
            note(format_args!("error: {}", error.moved_to(Spot::Line(line))));
        }
        if narrator.is_unheard() {
            unheard_commands += 1;
            if is_typed || unheard_commands == MAX_UNHEARD_COMMANDS {
                let line = reader.lines_read;
                note(format_args!(
                    "The output was closed, so play stopped after line {line}."
                ));
                break;
            }
        }
    }

    if has_any_failed && !is_typed {
        return Err(Failure::Reported);
    }
    Ok(())
}

/// Gathers lines into commands.
struct CommandReader<'a> {
    lines: InputLines,
    lines_read: u32,
    progress: &'a Progress,
}

impl<'a> CommandReader<'a> {
    fn new(progress: &'a Progress) -> Self {
        Self {
            lines: InputLines::from_stdin(progress.warnings().clone()),
            lines_read: 0,
            progress,
        }
    }

    /// `None` at the end of input, or at `quit`.
    fn next_command(
        &mut self,
        console: &Console<TerminalListener>,
    ) -> CommandResult<Option<String>> {
        let mut command = match self.next_line(console)? {
            Some(line) if !is_quit(&line) => line,
            _ => return Ok(None),
        };
        for _ in 0..MAX_COMMAND_LINES {
            if !is_unfinished(&command) {
                break;
            }
            let Some(line) = self.next_line(console)? else {
                break;
            };
            command.extend(["\n", &line]);
        }
        Ok(Some(command))
    }

    fn next_line(&mut self, console: &Console<TerminalListener>) -> CommandResult<Option<String>> {
        let catch_up = || {
            let fight = &mut *console.fight();
            fight.listener.narrator.flush()?;
            fight.listener.save_if_due(&fight.world, fight.marks)
        };
        let line = self.lines.next(self.progress, catch_up)?;
        self.lines_read += u32::from(line.is_some());
        Ok(line)
    }
}
