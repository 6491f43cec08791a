//! `dwemthy replay`.

use std::path::PathBuf;

use bevy::prelude::World;

use super::failure::CommandResult;
use super::narrator::Narrator;
use super::output::ReportStream;
use crate::battle::Battle;
use crate::console::FightChange;
use crate::progress::Progress;
use crate::save::Save;

/// Play a save back
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy play scuba --strategy bomb --save fight.json
  dwemthy replay fight.json")]
pub(super) struct ReplayArgs {
    /// A save from `play --save` or from the window
    file: PathBuf,
    /// Print one line of JSON a turn, and nothing else
    #[arg(long)]
    json: bool,
}

impl ReplayArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let save = Save::read(&self.file, progress)?;
        let mut world = World::new();
        world.start_battle(save.scenario, save.dice);

        let mut narrator = Narrator::new(ReportStream::Stdout, self.json);
        narrator.introduce(&world)?;
        for command in save.record.commands() {
            if progress.is_cancelled() || narrator.is_unheard() {
                break;
            }
            let change = FightChange::Command(command.clone());
            change
                .apply(&mut world)
                .expect("a save is played once as it is read");
            narrator.tell(&change, &world)?;
        }
        Ok(narrator.flush()?)
    }
}
