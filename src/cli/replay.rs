use std::path::PathBuf;

use bevy::prelude::World;

use super::failure::Outcome;
use super::narrator::Narrator;
use super::output::Stream;
use crate::battle::Battle;
use crate::console::Change;
use crate::input::InputError;
use crate::progress::Progress;
use crate::save::Save;

/// Play a save back
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy play scuba --strategy bomb --save fight.json\n  dwemthy replay fight.json"
)]
pub(super) struct Replay {
    /// A save from `play --save` or from the window
    file: PathBuf,
    /// Print one line of JSON a turn, and nothing else
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub fn run(self, progress: &Progress) -> Outcome {
        let save = Save::read(&self.file, progress)?;
        let (mut world, mut narrator) = (World::new(), Narrator::new(Stream::Stdout, self.json));
        world.start_battle(save.scenario, save.dice);
        narrator.introduce(&world)?;
        for command in save
            .record
            .commands()
            .take_while(|_| !progress.is_cancelled() && !Stream::Stdout.is_closed())
        {
            let change = Change::Command(command.clone());
            change
                .apply(&mut world)
                .map_err(|refusal| InputError::new(refusal.to_string()))?;
            narrator.tell(&change, &world)?;
        }
        Ok(narrator.flush()?)
    }
}
