//! Following symbolic links, even to a file that isn't there yet.

use std::io;
use std::path::{Path, PathBuf};

const MAX_LINKS: usize = 40;

/// The path, and then each path that its chain of symbolic links leads through.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| {
        // What can't be read as a link is the end of the chain.
        let target = std::fs::read_link(link).ok()?;
        Some(link.parent()?.join(target))
    };
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Where a chain of symbolic links ends.
pub(crate) fn link_target(path: &Path) -> io::Result<PathBuf> {
    link_chain(path)
        .find(|step| !step.is_symlink())
        .ok_or_else(|| io::Error::other("its symbolic links go round in a circle"))
}

/// The true name of the folder that holds a path, if that folder exists.
pub(crate) fn real_folder(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    absolute.parent()?.canonicalize().ok()
}
