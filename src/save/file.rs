//! The file in which a fight is kept as it goes. No turn that was in it is ever lost.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::lock::SaveLock;
use super::{MAX_BYTES, Save};
use crate::input::{InputError, read_bytes};
use crate::output::{WriteError, check_writable, write_atomically};
use crate::progress::Progress;
use crate::text::printable;

const BACKUPS: usize = 9;

/// Something that saving did, of which the player should hear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    BackedUp { file: PathBuf, backup: PathBuf },
    Diverted { file: PathBuf, to: PathBuf },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&match self {
            Self::BackedUp { file, backup } => {
                format!("{} held another fight, which is kept as {}.", file.display(), backup.display())
            }
            Self::Diverted { file, to } => format!(
                "{} was changed by another program, and is left as it is. This fight is saved as {}.",
                file.display(),
                to.display()
            ),
        }))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{0}")]
    NotASave(InputError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A save, and the hash of the file that held it.
#[derive(Clone)]
struct Held {
    hash: u64,
    save: Save,
}

#[derive(Clone)]
pub(crate) struct SaveFile {
    path: PathBuf,
    /// What this process last read there, or wrote.
    seen: Option<Held>,
}

impl SaveFile {
    /// A file that this process has yet to look at.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            seen: None,
        }
    }

    /// Reads a save that is to be carried on in the same file.
    pub fn open(path: &Path, progress: &Progress) -> Result<(Self, Save), InputError> {
        let held = Self::at(path).read(progress)?;
        Ok((
            Self {
                path: path.into(),
                seen: Some(held.clone()),
            },
            held.save,
        ))
    }

    /// Where the fight is being written, which changes with [`Notice::Diverted`].
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, save: &Save, progress: &Progress) -> Result<Option<Notice>, SaveError> {
        if self
            .seen
            .as_ref()
            .is_some_and(|seen| save.continues(&seen.save) && save.equals(&seen.save))
        {
            return Ok(None);
        }
        let file = self.path.clone();
        let failed = |cause| WriteError::new(&file, cause);
        let text = save.to_text().map_err(failed)?;
        let _lock = SaveLock::acquire(&file);
        let found = self
            .holds_anything()
            .then(|| self.read(progress))
            .transpose();
        let notice = match (found, &self.seen) {
            (Ok(None), _) => None,
            (Ok(Some(found)), _) if save.continues(&found.save) => {
                if save.equals(&found.save) {
                    self.seen = Some(found);
                    return Ok(None);
                }
                None
            }
            (Ok(Some(found)), Some(seen))
                if found.hash == seen.hash && save.may_replace(&found.save) =>
            {
                None
            }
            (Ok(Some(found)), seen) if seen.as_ref().is_none_or(|seen| seen.hash == found.hash) => {
                Some(Notice::BackedUp {
                    file: file.clone(),
                    backup: back_up(&file).map_err(failed)?,
                })
            }
            (Err(error), None) => {
                let cause = format!("{error}; it is left as it was, so save under another name");
                return Err(SaveError::NotASave(InputError::new(cause)));
            }
            _ => {
                self.path = free_name_beside(&file);
                Some(Notice::Diverted {
                    file: file.clone(),
                    to: self.path.clone(),
                })
            }
        };
        write_atomically(&self.path, text.as_bytes())?;
        self.seen = Some(Held {
            hash: xxh3_64(text.as_bytes()),
            save: save.clone(),
        });
        Ok(notice)
    }

    /// Deletes the file, unless it holds something that this process hasn't seen.
    pub fn remove(&mut self) -> Result<(), WriteError> {
        let _lock = SaveLock::acquire(&self.path);
        let is_seen = |seen: Held| {
            read_bytes(&self.path, MAX_BYTES).is_ok_and(|bytes| xxh3_64(&bytes) == seen.hash)
        };
        if self.seen.take().is_some_and(is_seen) {
            std::fs::remove_file(&self.path).map_err(|cause| WriteError::new(&self.path, cause))?;
        }
        Ok(())
    }

    fn holds_anything(&self) -> bool {
        std::fs::metadata(&self.path).is_ok_and(|found| found.is_file() && found.len() > 0)
    }

    /// Spares the replay where the file is as it was last seen.
    fn read(&self, progress: &Progress) -> Result<Held, InputError> {
        let bytes = read_bytes(&self.path, MAX_BYTES)?;
        let hash = xxh3_64(&bytes);
        match self.seen.as_ref().filter(|seen| seen.hash == hash) {
            Some(seen) => Ok(seen.clone()),
            None => Ok(Held {
                hash,
                save: Save::from_bytes(&bytes, &self.path, progress)?,
            }),
        }
    }
}

impl Save {
    fn is_same_fight(&self, other: &Self) -> bool {
        self.dice == other.dice
            && (Arc::ptr_eq(&self.scenario, &other.scenario)
                || self.scenario.blueprint == other.scenario.blueprint)
    }

    fn continues(&self, earlier: &Self) -> bool {
        self.is_same_fight(earlier) && self.record.first(earlier.record.len()) == earlier.record
    }

    fn equals(&self, continued: &Self) -> bool {
        (self.record.len(), self.marks) == (continued.record.len(), continued.marks)
    }

    /// Whether the player has taken `earlier` back, or never played in it.
    fn may_replace(&self, earlier: &Self) -> bool {
        earlier.record.len() == 0 || (self.is_same_fight(earlier) && self.marks.rewound)
    }
}

/// Copies the file to `FILE.1.bak`, and moves the older copies up by one.
fn back_up(file: &Path) -> io::Result<PathBuf> {
    check_writable(file)?;
    let backup = |number: usize| file.with_added_extension(format!("{number}.bak"));
    let first_free = (1..BACKUPS)
        .find(|&number| !backup(number).exists())
        .unwrap_or(BACKUPS);
    for number in (1..first_free).rev() {
        std::fs::rename(backup(number), backup(number + 1))?;
    }
    std::fs::copy(file, backup(1))?;
    File::options().write(true).open(backup(1))?.sync_all()?;
    Ok(backup(1))
}

/// `fight.2.json` for `fight.json`, or the next number that is free.
fn free_name_beside(file: &Path) -> PathBuf {
    let numbered = |number: u64| {
        file.with_extension(number.to_string())
            .with_added_extension(file.extension().unwrap_or_default())
    };
    (2..)
        .map(numbered)
        .find(|path| path.symlink_metadata().is_err())
        .unwrap_or_else(|| file.into())
}
