use super::failure::Outcome;
use super::lines::Lines;
use super::output::{Stream, print};
use crate::progress::Progress;
use crate::sad::{Game, VICTORY};

/// Play Make All Sad, a riddle after an entry in TWIFcomp
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy sad\n\nType anything. `g` repeats, and `quit` ends.")]
pub(super) struct Sad;

impl Sad {
    pub fn run(self, progress: &Progress) -> Outcome {
        let (mut game, lines) = (
            Game::default(),
            Lines::from_stdin(progress.warnings().clone()),
        );
        while !game.is_won() && !Stream::Stdout.is_closed() {
            print(game.describe() + ">")?;
            match lines.next(progress, || Ok(()))? {
                Some(line) if !Game::is_quit(&line) => game.say(&line),
                _ => return Ok(()),
            }
        }
        Ok(print(format!("{}{VICTORY}\n", game.describe()))?)
    }
}
