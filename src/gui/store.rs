//! The player's folder: progress, and the fight in progress.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::action::Kit;
use super::profile::Profile;
use super::task::Task;
use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::save::Save;

const AUTOSAVE_SECONDS: f64 = 1.0;

pub(super) fn data_folder() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "dwemthy")?.data_dir().to_owned());
    std::env::var_os("DWEMTHY_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from).or_else(usual)
}

/// What is to become of the autosave.
pub(super) enum Keep {
    Fight(Save),
    /// The fight is over.
    Nothing,
}

/// A file that can't be read is never written: its path is dropped, and the player told.
#[derive(Default)]
pub(super) struct Store {
    pub profile: Profile,
    /// The fight that the autosave holds.
    pub unfinished: Option<Save>,
    stored_profile: Profile,
    profile_path: Option<PathBuf>,
    autosave_path: Option<PathBuf>,
    reading: Task<Save>,
    writing: Task<()>,
    last_write: Option<f64>,
    problem: Option<String>,
    has_warned: bool,
}

impl Store {
    pub fn open(folder: Option<PathBuf>, may_write: bool) -> Self {
        let mut store = Self::default();
        let Some(folder) = folder else { return store };
        let (profile, autosave) = (folder.join("progress.json"), folder.join("autosave.json"));
        let read = || {
            read_text(&profile, &Default::default())
                .and_then(|text| Profile::parse(&text))
                .map_err(|error: InputError| error.within(profile.display()))
        };
        match profile.exists().then(read).transpose() {
            Ok(found) => {
                (store.profile, store.profile_path) = (found.unwrap_or_default(), may_write.then_some(profile))
            }
            Err(error) => {
                store.problem =
                    Some(format!("{error}. It is left as it was, and no progress is kept until it is moved away."))
            }
        }
        store.stored_profile = store.profile.clone();
        store.autosave_path = may_write.then(|| autosave.clone());
        if autosave.exists() {
            store.reading = Task::start(move |progress| Save::read(&autosave, progress));
        }
        store
    }

    pub fn update(&mut self, kit: &mut Kit) {
        match self.reading.poll() {
            Some(Ok(save)) => self.unfinished = Some(save),
            Some(Err(error)) => {
                self.autosave_path = None;
                kit.notices.error(format!(
                    "{error}. It is left as it was, and fights aren't saved as they go until it is moved away."
                ));
            }
            None => {}
        }
        if let Some(Err(error)) = self.writing.poll() {
            // Once is enough. It is still tried again, in case the disk has been cleared.
            if !std::mem::replace(&mut self.has_warned, true) {
                kit.notices.error(format!("The fight isn't being saved: {error}"));
            }
        }
        self.profile.settings = kit.settings;
        if self.profile != self.stored_profile {
            self.stored_profile = self.profile.clone();
            self.problem = self.write_profile().err().map(|error| format!("Progress isn't being kept: {error}"));
        }
        if let Some(problem) = self.problem.take() {
            kit.notices.error(problem);
        }
        kit.pace.poll_if(self.reading.is_busy() || self.writing.is_busy());
    }

    fn write_profile(&self) -> Result<(), WriteError> {
        let Some(path) = &self.profile_path else { return Ok(()) };
        make_folder(path)?;
        write_atomically(
            path,
            &serde_json::to_vec_pretty(&self.profile).map_err(|error| WriteError::new(path, error.into()))?,
        )
    }

    /// Whether an autosave may be written now. If not, a frame is asked for when it may.
    pub fn is_ready(&self, kit: &mut Kit) -> bool {
        let wait = self.last_write.map_or(0.0, |last| last + AUTOSAVE_SECONDS - kit.now);
        kit.pace.within(Duration::from_secs_f64(wait.max(0.1)));
        wait <= 0.0 && !self.reading.is_busy() && !self.writing.is_busy()
    }

    pub fn autosave(&mut self, keep: Keep, now: f64) {
        self.last_write = Some(now);
        self.unfinished = if let Keep::Fight(save) = &keep { Some(save.clone()) } else { None };
        let Some(path) = self.autosave_path.clone() else { return };
        self.writing = Task::start(move |_| match keep {
            Keep::Fight(save) => make_folder(&path)
                .and_then(|()| save.to_text().map_err(|error| WriteError::new(&path, error)))
                .and_then(|text| write_atomically(&path, text.as_bytes())),
            Keep::Nothing if path.exists() => {
                std::fs::remove_file(&path).map_err(|error| WriteError::new(&path, error))
            }
            Keep::Nothing => Ok(()),
        });
    }

    /// Writes the last of it, as the window closes.
    pub fn finish(&mut self, keep: Option<Keep>) {
        self.writing.wait();
        if let Some(keep) = keep.filter(|_| !matches!(self.reading.wait(), Some(Err(_)))) {
            self.autosave(keep, 0.0);
            self.writing.wait();
        }
    }
}

fn make_folder(file: &Path) -> Result<(), WriteError> {
    file.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(|error| WriteError::new(file, error))
}
