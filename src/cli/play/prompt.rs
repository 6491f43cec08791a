//! Playing at a prompt, where a failed or interrupted command leaves the game going.

use super::line_editor::LineEditor;
use super::listener::TerminalListener;
use crate::cli::failure::CommandResult;
use crate::cli::output::note;
use crate::cli::signals;
use crate::console::{self, Console, FightListener};
use crate::progress::Progress;

pub(super) fn run_prompt(
    console: &mut Console<TerminalListener>,
    mut editor: LineEditor,
    progress: &Progress,
) -> CommandResult {
    let moves = console::moves(&console.fight().world);
    let greeting = format!("Moves: {moves}. Type help for more, or quit.");
    console.fight().listener.said(&greeting);

    loop {
        let command = match signals::at_prompt(|| editor.read(console.vocabulary()))? {
            Some(command) if !console::is_quit(&command) => command,
            _ => return Ok(()),
        };
        let result = console.run_command(&command);
        if console.is_broken() {
            return Ok(());
        }
        if progress.is_cancelled() {
            editor.drop_rest_of_paste();
            signals::forget_ctrl_c(progress);
        }

        let fight = &mut *console.fight();
        fight.listener.save(&fight.world, fight.marks)?;
        fight.listener.narrator.flush()?;
        if let Err(error) = result {
            note(format_args!("error: {error}"));
        }
    }
}
