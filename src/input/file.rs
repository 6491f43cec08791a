//! Reads a user's file within a limit, and finds the file that a wrong name was meant for.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::decode::{SAVED_WAR_OPENING, ZIP_SIGNATURE, decode_file, is_workbook};
use super::error::InputError;
use super::kind::FileKind;
use super::words::nearest;
use crate::platform::files;
use crate::text::quoted;
use crate::warnings::Warnings;

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// The cap keeps a message prompt in a vast folder.
const NAMES_COMPARED: usize = 20_000;
const MAX_TYPOS_IN_A_NAME: usize = 2;

/// Reads a text file of at most [`MAX_FILE_BYTES`], with every line ending in `\n`.
pub(crate) fn read_text(path: &Path, warnings: &Warnings) -> Result<String, InputError> {
    refuse_saved_war(path)?;
    decode_file(&read_bytes(path, MAX_FILE_BYTES)?, path.display(), warnings)
}

/// Says what a saved war is to a reader of text, which would find it only too large, or no text.
pub(crate) fn refuse_saved_war(path: &Path) -> Result<(), InputError> {
    if opening_of(path, SAVED_WAR_OPENING.len()).is_none_or(|opening| opening != SAVED_WAR_OPENING)
    {
        return Ok(());
    }
    let kind = FileKind::SavedWar;
    let cause = format!("this is {}; {}", kind.name(), kind.advice(path));
    Err(InputError::new(cause).within(path.display()))
}

/// What a file seems to be, before it is read as anything.
pub(crate) fn kind_at(path: &Path) -> Option<FileKind> {
    if is_workbook(&opening_of(path, ZIP_SIGNATURE.len())?) {
        return Some(FileKind::Bestiary);
    }
    FileKind::of(path, &read_text(path, &Warnings::default()).ok()?)
}

/// Up to so many of a file's first bytes, if it can be read.
pub(crate) fn opening_of(path: &Path, length: usize) -> Option<Vec<u8>> {
    // Reading from a pipe would take its opening from whoever reads it next.
    if !files::is_file(path) {
        return None;
    }
    let mut opening = Vec::new();
    let (file, _) = files::open(path).ok()?;
    file.take(length as u64).read_to_end(&mut opening).ok()?;
    Some(opening)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let cause = match read_within(path, limit) {
        Ok(Some(bytes)) => return Ok(bytes),
        Ok(None) => format!("the file is larger than the limit of {} MiB", limit >> 20),
        Err(error) => why_unreadable(path, &error),
    };
    Err(InputError::new(cause).within(path.display()))
}

/// Gives `None` for a file that passes the limit.
fn read_within(path: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, length) = files::open(path)?;
    if length > limit {
        return Ok(None);
    }

    // A pipe or a device states no length.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= limit).then_some(bytes))
}

fn why_unreadable(path: &Path, error: &io::Error) -> String {
    if error.kind() == ErrorKind::NotFound
        && let Some(meant) = file_near(path)
    {
        return format!("can't be read: {error}; did you mean {}?", quoted(&meant));
    }
    format!("can't be read: {error}")
}

/// The file that a missing one was most likely meant to be: the same with an extension, or one spelt much alike.
pub(crate) fn file_near(missing: &Path) -> Option<String> {
    let wanted = missing.file_name()?.to_str()?;
    let mut names = names_beside(missing)?;
    names.sort_by_key(|name| (!name.ends_with(".toml"), name.clone()));
    let names = || names.iter().map(String::as_str);

    let stem = |name: &str| {
        Some(
            Path::new(name)
                .file_stem()?
                .to_string_lossy()
                .to_lowercase(),
        )
    };
    let same_stem = names().find(|name| stem(name) == stem(wanted));
    let is_close = |name: &&str| strsim::osa_distance(wanted, name) <= MAX_TYPOS_IN_A_NAME;
    let meant = same_stem.or_else(|| nearest(wanted, names()).filter(is_close))?;

    Some(missing.with_file_name(meant).to_string_lossy().into_owned())
}

/// The names in a file's folder.
fn names_beside(file: &Path) -> Option<Vec<String>> {
    let folder = Path::new(".").join(file.parent()?);
    Some(files::names_in(&folder).take(NAMES_COMPARED).collect())
}
