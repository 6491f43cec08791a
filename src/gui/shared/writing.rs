//! Writes what the user exports or saves, off the main thread, and never over a file that was read.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::exit::ExitError;
use super::notices::Notices;
use crate::gui::pace::Pace;
use crate::gui::platform::threads::{Task, receive};
use crate::input::InputError;
use crate::output::Output;
use crate::progress::Progress;
use crate::save::{SaveFile, Snapshot};
use crate::war::stored::{SavedWar, is_saved_war};

pub fn plugin(app: &mut App) {
    app.init_resource::<FileWriter>()
        .add_systems(Update, report_writes);
}

#[derive(Resource)]
pub struct FileWriter {
    /// Every file that this window has read.
    inputs: BTreeSet<PathBuf>,
    /// Each ends in what to tell the user.
    writing: Vec<Task<Vec<String>>>,
    exit_error: ExitError,
}

impl FromWorld for FileWriter {
    fn from_world(world: &mut World) -> Self {
        let inputs = world.resource::<DataFolder>().files().collect();
        Self {
            inputs,
            writing: Vec::new(),
            exit_error: world.resource::<ExitError>().clone(),
        }
    }
}

impl FileWriter {
    pub fn protect(&mut self, inputs: impl IntoIterator<Item = PathBuf>) {
        self.inputs.extend(inputs);
    }

    /// A strategy that is typed as `@FILE` is read from that file.
    pub fn protect_strategy(&mut self, typed: &str) {
        self.protect(typed.trim().strip_prefix('@').map(PathBuf::from));
    }

    /// For work that writes by itself.
    pub fn guarded(&self, path: &Path) -> Result<Output, InputError> {
        Output::guarded_early(path, &self.inputs)
    }

    pub fn export<E: Error + 'static>(
        &mut self,
        path: PathBuf,
        text: impl FnOnce() -> Result<String, E> + Send + 'static,
    ) {
        let inputs = self.inputs.clone();
        let write = Task::start(move |_| -> Result<_, Box<dyn Error>> {
            let output = Output::guarded(&path, inputs)?;
            output.write(text()?.as_bytes())?;
            Ok(vec![wrote(&path)])
        });
        self.writing.push(write);
    }

    /// `war` comes from its own thread. It may replace a saved war, even the one that was opened.
    pub fn save_war(&mut self, path: PathBuf, war: Receiver<SavedWar>) {
        let mut inputs = self.inputs.clone();
        let write = Task::start(move |_| -> Result<_, Box<dyn Error>> {
            if is_saved_war(&path) {
                inputs.clear();
            }
            let output = Output::guarded(&path, inputs)?;
            let war = receive(&war).ok_or("the war stopped before it could be saved")?;
            output.write(&war.to_bytes())?;
            Ok(vec![wrote(&path)])
        });
        self.writing.push(write);
    }

    /// A save replaces only a save, and keeps any other fight beside it.
    pub fn save(&mut self, path: PathBuf, fight: Snapshot) {
        let write = Task::start(move |progress| write_save(&path, &fight, progress));
        self.writing.push(write);
    }
}

impl Drop for FileWriter {
    fn drop(&mut self) {
        for write in &mut self.writing {
            if let Some(Err(error)) = write.wait() {
                self.exit_error.set(error);
            }
        }
    }
}

/// Returns what to tell the user.
fn write_save(
    path: &Path,
    fight: &Snapshot,
    progress: &Progress,
) -> Result<Vec<String>, Box<dyn Error>> {
    let save = fight.to_save()?;
    let output = Output::guarded(path, None::<&Path>)?;
    let mut lines = vec![wrote(path)];
    if output.is_stdout() {
        output.write(save.to_text()?.as_bytes())?;
    } else if let Some(backup_notice) = SaveFile::at(path).write(&save, progress)? {
        lines.push(backup_notice.to_string());
    }
    Ok(lines)
}

fn wrote(path: &Path) -> String {
    format!("Wrote {}", path.display())
}

fn report_writes(
    mut writer: ResMut<FileWriter>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    pace.poll_if(!writer.writing.is_empty());
    for result in writer.writing.iter_mut().filter_map(Task::poll) {
        match result {
            Ok(lines) => {
                for line in lines {
                    notices.info(line);
                }
            }
            Err(error) => notices.error(error),
        }
    }
    writer.writing.retain(Task::is_busy);
}
