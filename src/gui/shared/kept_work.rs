//! Keeps the Lab's edits and the sandbox's drafts from one start to the next.
//!
//! Each is written at most once a second, off the main thread, and once more as the app ends.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy::window::ExitSystems;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::data_folder::DataFolder;
use super::exit::ExitError;
use super::notices::Notices;
use super::own_file::OwnFile;
use crate::gui::pace::{POLL_WAIT, Pace};
use crate::gui::platform::clock::Clock;
use crate::gui::platform::files;
use crate::gui::platform::host::SECONDS_BETWEEN_SAVES;
use crate::gui::platform::threads::{Task, lock};
use crate::input::{InputError, MAX_FILE_BYTES, read_text};
use crate::output::write_atomically;
use crate::save::parse_stored;
use crate::warnings::Warnings;

pub fn plugin(app: &mut App) {
    app.init_resource::<KeptWork>()
        .add_systems(PostUpdate, write_changes)
        .add_systems(
            Last,
            finish_early
                .after(ExitSystems)
                .run_if(on_message::<AppExit>),
        );
}

const FORMAT: u64 = 1;

#[derive(Resource)]
pub struct KeptWork {
    pub lab: WorkFile,
    pub sandbox: WorkFile,
}

impl FromWorld for KeptWork {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>();
        let work_file = |kind, path: Option<PathBuf>| WorkFile {
            kind,
            file: path.map(|path| Arc::new(Mutex::new(OwnFile::at(path)))),
            may_write: folder.may_write,
            waiting: None,
            unconfirmed: None,
            writing: Task::default(),
            next_write_at: 0.0,
            has_warned: false,
            read_error: None,
            exit_error: world.resource::<ExitError>().clone(),
        };
        Self {
            lab: work_file("lab", folder.lab()),
            sandbox: work_file("sandbox", folder.sandbox()),
        }
    }
}

/// Makes a file's bytes from a copy of the work, on whichever thread writes it.
type EncodeWork = Arc<dyn Fn() -> serde_json::Result<Vec<u8>> + Send + Sync>;

#[derive(Serialize)]
struct WorkWithHeader<T> {
    dwemthy: &'static str,
    format: u64,
    #[serde(flatten)]
    work: T,
}

pub struct WorkFile {
    /// Its name in the file's header, and in messages.
    kind: &'static str,
    file: Option<Arc<Mutex<OwnFile>>>,
    may_write: bool,
    waiting: Option<EncodeWork>,
    /// What was last handed to a write, until that write is known to have worked.
    unconfirmed: Option<EncodeWork>,
    /// It ends in the new path of any file that was in the way.
    writing: Task<Option<PathBuf>>,
    next_write_at: f64,
    has_warned: bool,
    read_error: Option<InputError>,
    exit_error: ExitError,
}

impl WorkFile {
    /// What the last start left. A file that can't be read gets a notice, and is never written over.
    pub fn read<T: DeserializeOwned>(&mut self) -> Option<T> {
        let mut file = lock(self.file.as_ref()?);
        if !files::exists(file.path()) {
            return None;
        }
        match read_work(file.path(), self.kind) {
            Ok(work) => Some(work),
            Err(error) => {
                file.disown();
                self.read_error = Some(error);
                None
            }
        }
    }

    /// From here on this work is saved however the app ends.
    pub fn keep(&mut self, work: impl Serialize + Send + Sync + 'static) {
        if self.may_write {
            let stored = WorkWithHeader {
                dwemthy: self.kind,
                format: FORMAT,
                work,
            };
            self.waiting = Some(Arc::new(move || serde_json::to_vec(&stored)));
        }
    }

    fn report(&mut self, notices: &mut Notices, pace: &mut Pace) {
        let kind = self.kind;
        if let Some(error) = self.read_error.take() {
            notices.error(format!(
                "{error}. It is left as it was, and new work in the {kind} keeps it as a backup."
            ));
            pace.at_once();
        }
        match self.writing.poll() {
            Some(Ok(backup)) => {
                self.unconfirmed = None;
                self.has_warned = false;
                if let Some(backup) = backup {
                    let backup = files::name_of(&backup);
                    notices.info(format!("The {kind}'s stored work is kept as {backup}"));
                    pace.at_once();
                }
            }
            // Once is enough. It is still tried again, in case the disk has been cleared.
            Some(Err(error)) if !self.has_warned => {
                self.has_warned = true;
                notices.error(format!("The {kind}'s work isn't being kept: {error}"));
                pace.at_once();
            }
            Some(Err(_)) | None => {}
        }
    }

    fn write_if_due(&mut self, now: f64, pace: &mut Pace) {
        let (Some(file), Some(encode)) = (&self.file, &self.waiting) else {
            return;
        };
        if now < self.next_write_at || self.writing.is_busy() {
            let wait = Duration::from_secs_f64((self.next_write_at - now).max(0.0));
            pace.within(wait.max(POLL_WAIT));
            return;
        }
        let file = file.clone();
        let encode = encode.clone();
        self.writing = Task::start(move |_| write_work(&file, &encode));
        self.unconfirmed = self.waiting.take();
        self.next_write_at = now + SECONDS_BETWEEN_SAVES;
    }

    /// Waits for the last of it to be written.
    fn finish(&mut self) {
        // A write that failed is tried once more below.
        if let Some(Ok(_)) = self.writing.wait() {
            self.unconfirmed = None;
        }
        let unconfirmed = self.unconfirmed.take();
        if let Some(encode) = self.waiting.take().or(unconfirmed)
            && let Some(file) = &self.file
            && let Err(error) = write_work(file, &encode)
        {
            let kind = self.kind;
            self.exit_error
                .set(format!("the {kind}'s work wasn't kept: {error}"));
        }
    }
}

impl Drop for WorkFile {
    fn drop(&mut self) {
        self.finish();
    }
}

fn read_work<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<T, InputError> {
    let text = read_text(path, &Warnings::default())?;
    parse_stored(&text, kind, FORMAT).map_err(|error| error.within(path.display()))
}

/// Returns the new path of any file that was in the way.
fn write_work(
    file: &Mutex<OwnFile>,
    encode: &EncodeWork,
) -> Result<Option<PathBuf>, Box<dyn Error>> {
    let bytes = encode()?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(format!("it is larger than the limit of {limit} MiB").into());
    }
    let mut file = lock(file);
    let backup = file.make_room()?;
    write_atomically(file.path(), &bytes)?;
    file.claim();
    Ok(backup)
}

fn write_changes(
    mut kept: ResMut<KeptWork>,
    clock: Res<Clock>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    let KeptWork { lab, sandbox } = &mut *kept;
    for file in [lab, sandbox] {
        file.report(&mut notices, &mut pace);
        file.write_if_due(clock.now, &mut pace);
        pace.poll_if(file.writing.is_busy());
    }
}

/// A hung GPU could keep the world from ever being dropped.
fn finish_early(mut kept: ResMut<KeptWork>) {
    kept.lab.finish();
    kept.sandbox.finish();
}
