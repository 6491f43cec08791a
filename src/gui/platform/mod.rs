//! All that the window asks of the operating system. Another platform replaces these three files.

pub mod clock;
pub mod files;
pub mod threads;
