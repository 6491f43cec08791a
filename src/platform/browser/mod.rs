//! A page in a browser, which has one thread and no file system.

pub(crate) mod files;
pub(crate) mod page;
pub(crate) mod threads;
