//! Keeps the fight in progress in `autosave.json`: at most once a second, and once more as it is dropped.

use std::error::Error;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use super::data_folder::DataFolder;
use super::exit::ExitError;
use super::notices::Notices;
use crate::gui::pace::Pace;
use crate::gui::platform::clock::Clock;
use crate::gui::platform::files;
use crate::gui::platform::threads::Task;
use crate::progress::Progress;
use crate::save::{Notice, Save, SaveFile, Snapshot};

pub fn plugin(app: &mut App) {
    app.init_resource::<Autosave>()
        .add_systems(PostUpdate, keep_up)
        .add_systems(
            Last,
            finish_early
                .after(ExitSystems)
                .run_if(on_message::<AppExit>),
        );
}

const SECONDS_BETWEEN_WRITES: f64 = 1.0;

#[derive(Resource)]
pub struct Autosave {
    /// `None` where it can't be read, so that it is never written over.
    file: Option<SaveFile>,
    unfinished: Option<Save>,
    /// The present fight, and before it the last if that one's end is yet to be written.
    waiting: Vec<Snapshot>,
    /// What was last handed to a write, until that write is known to have worked.
    unconfirmed: Vec<Snapshot>,
    reading: Task<(SaveFile, Save)>,
    writing: Task<Written>,
    last_write: Option<f64>,
    has_warned: bool,
    exit_error: ExitError,
}

struct Written {
    file: Option<SaveFile>,
    unfinished: Option<Save>,
    notices: Vec<Notice>,
    error: Option<String>,
}

impl FromWorld for Autosave {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>();
        let read =
            |path: std::path::PathBuf| Task::start(move |progress| SaveFile::open(&path, progress));
        Self {
            file: folder
                .autosave()
                .filter(|_| folder.may_write)
                .map(SaveFile::at),
            unfinished: None,
            waiting: Vec::new(),
            unconfirmed: Vec::new(),
            reading: folder
                .autosave()
                .filter(|path| files::exists(path))
                .map(read)
                .unwrap_or_default(),
            writing: Task::default(),
            last_write: None,
            has_warned: false,
            exit_error: world.resource::<ExitError>().clone(),
        }
    }
}

impl Autosave {
    /// The fight that the file holds.
    pub fn unfinished(&self) -> Option<&Save> {
        self.unfinished.as_ref()
    }

    /// From here on the fight is saved however the app ends.
    pub fn keep(&mut self, fight: Snapshot) {
        self.waiting
            .retain(|earlier| !earlier.is_same_fight(&fight));
        self.waiting.drain(..self.waiting.len().saturating_sub(1));
        self.waiting.push(fight);
    }

    fn take_read(&mut self, read: Result<(SaveFile, Save), String>) -> Result<(), String> {
        let (file, save) = read.inspect_err(|_| self.file = None)?;
        (self.file, self.unfinished) = (self.file.take().map(|_| file), Some(save));
        Ok(())
    }

    fn take_written(&mut self, written: Result<Written, String>) -> Result<Vec<Notice>, String> {
        let written = written?;
        (self.file, self.unfinished) = (written.file, written.unfinished);
        written.error.map_or(Ok(()), Err)?;
        self.unconfirmed.clear();
        Ok(written.notices)
    }

    /// Waits for the last of it to be written.
    fn finish(&mut self) {
        if let Some(written) = self.writing.wait() {
            // One that failed is tried once more below.
            let _ = self.take_written(written);
        }
        let mut fights = std::mem::take(&mut self.unconfirmed);
        fights.append(&mut self.waiting);
        if fights.is_empty() {
            return;
        }
        let read = self
            .reading
            .wait()
            .map_or(Ok(()), |read| self.take_read(read));
        let written = write(self.file.clone(), &fights);
        if let Err(error) = read.and(self.take_written(Ok(written))) {
            self.exit_error
                .set(format!("the fight wasn't saved: {error}"));
        }
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish();
    }
}

/// A hung GPU could keep the world from ever being dropped.
fn finish_early(mut autosave: ResMut<Autosave>) {
    autosave.finish();
}

fn write(file: Option<SaveFile>, fights: &[Snapshot]) -> Written {
    let mut written = Written {
        file,
        unfinished: None,
        notices: Vec::new(),
        error: None,
    };
    for fight in fights {
        written.error = write_one(fight, &mut written)
            .err()
            .map(|error| error.to_string());
    }
    written
}

fn write_one(fight: &Snapshot, written: &mut Written) -> Result<(), Box<dyn Error>> {
    let save = fight.to_save()?;
    written.unfinished = (!fight.is_over()).then(|| save.clone());
    let Some(file) = &mut written.file else {
        return Ok(());
    };
    files::make_folder_for(file.path())?;
    // Even a fight that is over is written, so that any other in the file is backed up and not removed.
    written
        .notices
        .extend(file.write(&save, &Progress::default())?);
    if fight.is_over() {
        file.remove()?;
    }
    Ok(())
}

fn keep_up(
    mut autosave: ResMut<Autosave>,
    clock: Res<Clock>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if let Some(read) = autosave.reading.poll() {
        pace.at_once();
        if let Err(error) = autosave.take_read(read) {
            notices.error(format!(
                "{error}. It is left as it was, and fights aren't saved as they go until it is moved away."
            ));
        }
    }
    if let Some(written) = autosave.writing.poll() {
        pace.at_once();
        match autosave.take_written(written) {
            Ok(said) => said.into_iter().for_each(|notice| notices.info(notice)),
            // Once is enough. It is still tried again, in case the disk has been cleared.
            Err(_) if std::mem::replace(&mut autosave.has_warned, true) => {}
            Err(error) => notices.error(format!("The fight isn't being saved: {error}")),
        }
    }
    if !autosave.waiting.is_empty() {
        let wait = autosave
            .last_write
            .map_or(0.0, |last| last + SECONDS_BETWEEN_WRITES - clock.now);
        pace.within(Duration::from_secs_f64(wait.max(0.1)));
        if wait <= 0.0 && !autosave.reading.is_busy() && !autosave.writing.is_busy() {
            let (file, fights) = (autosave.file.clone(), std::mem::take(&mut autosave.waiting));
            (autosave.unconfirmed, autosave.last_write) = (fights.clone(), Some(clock.now));
            autosave.writing = Task::start(move |_| Ok::<_, String>(write(file, &fights)));
        }
    }
    pace.poll_if(autosave.reading.is_busy() || autosave.writing.is_busy());
}
