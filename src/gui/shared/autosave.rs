//! Keeps the fight in progress in `autosave.json`: at most once a second, and once more as it is dropped.

use std::convert::Infallible;
use std::error::Error;
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use super::data_folder::DataFolder;
use super::exit::ExitError;
use super::notices::Notices;
use crate::gui::pace::{POLL_WAIT, Pace};
use crate::gui::platform::clock::Clock;
use crate::gui::platform::files;
use crate::gui::platform::host::SECONDS_BETWEEN_SAVES;
use crate::gui::platform::threads::Task;
use crate::progress::Progress;
use crate::save::{Notice, Save, SaveFile, Snapshot};

pub fn plugin(app: &mut App) {
    app.init_resource::<Autosave>()
        .add_systems(
            PostUpdate,
            (take_finished_read, take_finished_write, write_if_due).chain(),
        )
        .add_systems(
            Last,
            finish_early
                .after(ExitSystems)
                .run_if(on_message::<AppExit>),
        );
}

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
    writing: Task<AutosaveWrite>,
    next_write_at: f64,
    has_warned: bool,
    exit_error: ExitError,
}

impl FromWorld for Autosave {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>();
        let reading = match folder.autosave() {
            Some(path) if files::exists(&path) => {
                Task::start(move |progress| SaveFile::open(&path, progress))
            }
            _ => Task::default(),
        };
        Self {
            file: folder.if_writable(folder.autosave()).map(SaveFile::at),
            unfinished: None,
            waiting: Vec::new(),
            unconfirmed: Vec::new(),
            reading,
            writing: Task::default(),
            next_write_at: 0.0,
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
        let is_another_fight = |earlier: &&Snapshot| !earlier.is_same_fight(&fight);
        let last_fight = self.waiting.iter().rfind(is_another_fight).cloned();
        self.waiting = Vec::from_iter(last_fight);
        self.waiting.push(fight);
    }

    pub fn is_busy(&self) -> bool {
        self.reading.is_busy() || self.writing.is_busy()
    }

    fn take_read(&mut self, read: Result<(SaveFile, Save), String>) -> Result<(), String> {
        let may_write = self.file.take().is_some();
        let (file, save) = read?;
        if may_write {
            self.file = Some(file);
        }
        self.unfinished = Some(save);
        Ok(())
    }

    fn take_write(&mut self, write: AutosaveWrite) -> Result<Vec<Notice>, String> {
        self.file = write.file;
        self.unfinished = write.unfinished;
        if let Some(error) = write.error {
            return Err(error);
        }
        self.unconfirmed.clear();
        Ok(write.notices)
    }

    /// Waits for the last of it to be written.
    fn finish(&mut self) {
        if let Some(Ok(write)) = self.writing.wait() {
            // One that failed stays unconfirmed, and is tried once more below.
            _ = self.take_write(write);
        }
        let mut fights = std::mem::take(&mut self.unconfirmed);
        fights.append(&mut self.waiting);
        if !fights.is_empty()
            && let Err(error) = self.write_now(&fights)
        {
            self.exit_error
                .set(format!("the fight wasn't saved: {error}"));
        }
    }

    fn write_now(&mut self, fights: &[Snapshot]) -> Result<(), String> {
        if let Some(read) = self.reading.wait() {
            self.take_read(read)?;
        }
        // It is too late for a notice about a backup.
        self.take_write(AutosaveWrite::of(fights, self.file.clone()))?;
        Ok(())
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        self.finish();
    }
}

/// What came of writing some fights, one after another.
struct AutosaveWrite {
    file: Option<SaveFile>,
    unfinished: Option<Save>,
    notices: Vec<Notice>,
    /// That of the last fight, which is the one that the file is to hold.
    error: Option<String>,
}

impl AutosaveWrite {
    fn of(fights: &[Snapshot], file: Option<SaveFile>) -> Self {
        let mut write = Self {
            file,
            unfinished: None,
            notices: Vec::new(),
            error: None,
        };
        for fight in fights {
            write.error = write.add(fight).err().map(|error| error.to_string());
        }
        write
    }

    fn add(&mut self, fight: &Snapshot) -> Result<(), Box<dyn Error>> {
        let save = fight.to_save()?;
        self.unfinished = (!fight.is_over()).then(|| save.clone());
        let Some(file) = &mut self.file else {
            return Ok(());
        };

        files::make_folder_for(file.path())?;
        // Even a fight that is over is written, so that any other in the file is backed up and not removed.
        let backup_notice = file.write(&save, &Progress::default())?;
        self.notices.extend(backup_notice);
        if fight.is_over() {
            file.remove()?;
        }
        Ok(())
    }
}

fn take_finished_read(
    mut autosave: ResMut<Autosave>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    let Some(read) = autosave.reading.poll() else {
        return;
    };
    pace.at_once();
    if let Err(error) = autosave.take_read(read) {
        notices.error(format!(
            "{error}. It is left as it was, and fights aren't saved as they go until it is moved away."
        ));
    }
}

fn take_finished_write(
    mut autosave: ResMut<Autosave>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    let Some(finished) = autosave.writing.poll() else {
        return;
    };
    pace.at_once();
    match finished.and_then(|write| autosave.take_write(write)) {
        Ok(backup_notices) => {
            for notice in backup_notices {
                notices.info(notice);
            }
        }
        // Once is enough. It is still tried again, in case the disk has been cleared.
        Err(_) if autosave.has_warned => {}
        Err(error) => {
            autosave.has_warned = true;
            notices.error(format!("The fight isn't being saved: {error}"));
        }
    }
}

fn write_if_due(mut autosave: ResMut<Autosave>, clock: Res<Clock>, mut pace: ResMut<Pace>) {
    if !autosave.waiting.is_empty() {
        let seconds_left = (autosave.next_write_at - clock.now).max(0.0);
        if seconds_left > 0.0 || autosave.is_busy() {
            pace.within(Duration::from_secs_f64(seconds_left).max(POLL_WAIT));
        } else {
            let file = autosave.file.clone();
            let fights = std::mem::take(&mut autosave.waiting);
            autosave.unconfirmed = fights.clone();
            autosave.next_write_at = clock.now + SECONDS_BETWEEN_SAVES;
            autosave.writing =
                Task::start(move |_| Ok::<_, Infallible>(AutosaveWrite::of(&fights, file)));
        }
    }
    pace.poll_if(autosave.is_busy());
}

/// A hung GPU could keep the world from ever being dropped.
fn finish_early(mut autosave: ResMut<Autosave>) {
    autosave.finish();
}
