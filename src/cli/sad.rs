//! `dwemthy sad`.

use super::failure::CommandResult;
use super::lines::InputLines;
use super::output::{ReportStream, print};
use crate::progress::Progress;
use crate::sad::{Game, VICTORY};

/// Play Make All Sad, a riddle after an entry in TWIFcomp
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy sad

Type anything. `g` repeats, and `quit` ends.")]
pub(super) struct SadArgs;

impl SadArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let mut game = Game::default();
        let lines = InputLines::from_stdin(progress.warnings().clone());
        while !game.is_won() {
            print(game.describe() + ">")?;
            if ReportStream::Stdout.is_closed() {
                return Ok(());
            }
            match lines.next(progress, || Ok(()))? {
                Some(line) if !Game::is_quit(&line) => game.say(&line),
                _ => return Ok(()),
            }
        }
        Ok(print(format!("{}{VICTORY}\n", game.describe()))?)
    }
}
