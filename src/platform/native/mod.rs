//! A computer, with its own files and threads.

pub(crate) mod files;
mod links;
mod replace;
pub(crate) mod threads;
