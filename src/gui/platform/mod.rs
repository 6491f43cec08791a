//! All that the window asks of the system that it runs on. `host` is a desktop, or a page in a browser.

pub mod clock;
pub mod files;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
pub mod host;
pub mod threads;
