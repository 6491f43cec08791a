//! All that differs between a computer and a page in a browser, below the window: files, threads and memory.
//!
//! Both halves have the same names. The window's own share is in `gui/platform`.

#[cfg(target_family = "wasm")]
mod browser;
pub(crate) mod buffer;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub(crate) use browser::{files, page, threads};
#[cfg(not(target_family = "wasm"))]
pub(crate) use native::{files, threads};
