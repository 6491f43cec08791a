//! The file in which a fight is kept as it goes. No turn that was in it is ever lost.

use std::fmt;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::backup::{back_up, free_name_beside};
use super::lock::SaveLock;
use super::stored::{MAX_BYTES, Save};
use crate::input::{InputError, read_bytes};
use crate::output::{WriteError, write_atomically};
use crate::platform::files;
use crate::progress::Progress;
use crate::text::printable;

#[derive(Clone)]
pub(crate) struct SaveFile {
    path: PathBuf,
    /// What this process last read there, or wrote.
    seen: Option<HashedSave>,
}

/// A save, and the hash of the file that held it.
#[derive(Clone)]
struct HashedSave {
    hash: u64,
    save: Save,
}

/// What must be done about a file's content, before another save takes its place.
enum Precaution {
    None,
    /// The file holds that very save.
    SkipWriting(HashedSave),
    BackUp,
    /// Another program has written it, so the save goes elsewhere.
    Divert,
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
        let mut file = Self::at(path);
        let found = file.read(progress)?;
        file.seen = Some(found.clone());
        Ok((file, found.save))
    }

    /// Where the fight is being written, which changes with [`Notice::Diverted`].
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&mut self, save: &Save, progress: &Progress) -> Result<Option<Notice>, SaveError> {
        if self
            .seen
            .as_ref()
            .is_some_and(|seen| save.is_same_as(&seen.save))
        {
            return Ok(None);
        }
        let file = self.path.clone();
        let text = save
            .to_text()
            .map_err(|cause| WriteError::new(&file, cause))?;

        let _lock = SaveLock::acquire(&file);
        let notice = match self.precaution_for(save, progress)? {
            Precaution::None => None,
            Precaution::SkipWriting(found) => {
                self.seen = Some(found);
                return Ok(None);
            }
            Precaution::BackUp => {
                let backup = back_up(&file).map_err(|cause| WriteError::new(&file, cause))?;
                Some(Notice::BackedUp { file, backup })
            }
            Precaution::Divert => {
                let to = free_name_beside(&file);
                self.path = to.clone();
                Some(Notice::Diverted { file, to })
            }
        };

        write_atomically(&self.path, text.as_bytes())?;
        self.seen = Some(HashedSave {
            hash: xxh3_64(text.as_bytes()),
            save: save.clone(),
        });
        Ok(notice)
    }

    /// Deletes the file, unless it holds something that this process hasn't seen.
    pub fn remove(&mut self) -> Result<(), WriteError> {
        let Some(seen) = self.seen.take() else {
            return Ok(());
        };
        let _lock = SaveLock::acquire(&self.path);
        if read_bytes(&self.path, MAX_BYTES).is_ok_and(|bytes| xxh3_64(&bytes) == seen.hash) {
            files::remove_file(&self.path).map_err(|cause| WriteError::new(&self.path, cause))?;
        }
        Ok(())
    }

    fn precaution_for(&self, save: &Save, progress: &Progress) -> Result<Precaution, SaveError> {
        if !self.holds_anything() {
            return Ok(Precaution::None);
        }
        let found = match self.read(progress) {
            Ok(found) => found,
            Err(_) if self.seen.is_some() => return Ok(Precaution::Divert),
            Err(error) => {
                let cause = format!("{error}; it is left as it was, so save under another name");
                return Err(SaveError::NotASave(InputError::new(cause)));
            }
        };
        if save.is_same_as(&found.save) {
            return Ok(Precaution::SkipWriting(found));
        }
        if save.continues(&found.save) {
            return Ok(Precaution::None);
        }

        let was_never_played = found.save.record.len() == 0;
        let was_taken_back = save.is_same_fight(&found.save) && save.marks.rewound;
        Ok(match &self.seen {
            Some(seen) if seen.hash != found.hash => Precaution::Divert,
            Some(_) if was_never_played || was_taken_back => Precaution::None,
            _ => Precaution::BackUp,
        })
    }

    fn holds_anything(&self) -> bool {
        files::length_and_stamp(&self.path).is_some_and(|(length, _)| length > 0)
    }

    /// Spares the replay where the file is as it was last seen.
    fn read(&self, progress: &Progress) -> Result<HashedSave, InputError> {
        let bytes = read_bytes(&self.path, MAX_BYTES)?;
        let hash = xxh3_64(&bytes);
        let save = match &self.seen {
            Some(seen) if seen.hash == hash => seen.save.clone(),
            _ => Save::from_bytes(&bytes, &self.path, progress)?,
        };
        Ok(HashedSave { hash, save })
    }
}

/// Something that saving did, of which the player should hear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    BackedUp { file: PathBuf, backup: PathBuf },
    Diverted { file: PathBuf, to: PathBuf },
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::BackedUp { file, backup } => format!(
                "{} held another fight, which is kept as {}.",
                file.display(),
                backup.display()
            ),
            Self::Diverted { file, to } => format!(
                "{} was changed by another program, and is left as it is. This fight is saved as {}.",
                file.display(),
                to.display()
            ),
        };
        f.write_str(&printable(&text))
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum SaveError {
    #[error("{0}")]
    NotASave(InputError),
    #[error(transparent)]
    Write(#[from] WriteError),
}
