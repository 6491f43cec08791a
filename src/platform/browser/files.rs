//! Files without a file system.
//!
//! Those in [`STORAGE`] are kept by the browser. Any other is known by its name alone, and only until
//! the page is closed: it was opened or dropped, or it was written, and then it is downloaded too.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use js_sys::{Array, Promise};
use wasm_bindgen::JsCast;
use xxhash_rust::xxh3::xxh3_128;

use super::page::{self, PageFile};
use super::threads;

/// The folder whose files last. Messages show its name.
pub(crate) const STORAGE: &str = "this browser's storage";

thread_local! {
    static IN_MEMORY: RefCell<BTreeMap<String, Arc<[u8]>>> = RefCell::default();
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn read(path: &Path) -> io::Result<Arc<[u8]>> {
    let name = name_of(path);
    let bytes = if path.starts_with(STORAGE) {
        page::stored(&name).map(|text| text.into_bytes().into())
    } else {
        IN_MEMORY.with_borrow(|files| files.get(&name).cloned())
    };
    bytes.ok_or_else(|| {
        io::Error::new(
            ErrorKind::NotFound,
            "no such file has been opened on this page",
        )
    })
}

/// Without any bytes it deletes the file.
fn put(path: &Path, bytes: Option<Arc<[u8]>>) -> io::Result<()> {
    let name = name_of(path);
    if path.starts_with(STORAGE) {
        let text = bytes.as_deref().map(str::from_utf8).transpose();
        return match page::store(&name, text.map_err(io::Error::other)?) {
            Some(cause) => Err(io::Error::other(cause)),
            None => Ok(()),
        };
    }
    IN_MEMORY.with_borrow_mut(|files| match bytes {
        Some(bytes) => files.insert(name, bytes),
        None => files.remove(&name),
    });
    Ok(())
}

/// Waits for the files that one of the page's promises gives, keeps them, and returns their names.
pub(crate) fn receive(promise: &Promise) -> Vec<PathBuf> {
    let mut names = Vec::new();
    for file in Array::from(&threads::wait_for(promise)) {
        let file: PageFile = file.unchecked_into();
        IN_MEMORY.with_borrow_mut(|files| files.insert(file.name(), file.bytes().to_vec().into()));
        names.push(file.name().into());
    }
    names
}

pub(crate) fn is_file(path: &Path) -> bool {
    read(path).is_ok()
}

pub(crate) use {is_file as exists, is_file as is_taken};

pub(crate) fn is_folder(_: &Path) -> bool {
    true
}

/// Asks the user for a file that hasn't been opened.
pub(crate) fn obtain(path: &Path) -> bool {
    if !is_file(path) && threads::can_wait() {
        receive(&page::ask_for_file(&name_of(path)));
    }
    is_file(path)
}

/// A download replaces nothing of the user's, so no file needs guarding.
pub(crate) fn is_same_file(_: &Path, _: &Path) -> bool {
    false
}

pub(crate) fn absolute(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(Path::new("/").join(name_of(path.as_ref())))
}

pub(crate) fn canonical(path: &Path) -> io::Result<PathBuf> {
    absolute(path)
}

pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::once(path.to_owned())
}

pub(crate) fn link_target(path: &Path) -> io::Result<PathBuf> {
    Ok(path.to_owned())
}

pub(crate) fn real_folder(_: &Path) -> Option<PathBuf> {
    Some("/".into())
}

pub(crate) fn open(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let bytes = read(path)?;
    let length = bytes.len() as u64;
    Ok((Cursor::new(bytes), length))
}

pub(crate) fn names_in(_: &Path) -> impl Iterator<Item = String> + use<> {
    IN_MEMORY
        .with_borrow(|files| Vec::from_iter(files.keys().cloned()))
        .into_iter()
}

pub(crate) fn length_and_stamp(path: &Path) -> Option<(u64, u128)> {
    let bytes = read(path).ok()?;
    Some((bytes.len() as u64, xxh3_128(&bytes)))
}

pub(crate) fn create_dir_all(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) use create_dir_all as check_writable;

pub(crate) fn remove_file(path: &Path) -> io::Result<()> {
    put(path, None)
}

pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    put(to, Some(read(from)?))
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    copy(from, to)?;
    remove_file(from)
}

pub(crate) fn replace<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut bytes = Vec::new();
    let result = fill(&mut bytes)?;
    if !path.starts_with(STORAGE) {
        page::download(&name_of(path), &bytes);
    }
    put(path, Some(bytes.into()))?;
    Ok(result)
}
