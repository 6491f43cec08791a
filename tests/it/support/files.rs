//! The files that tests read, and the forms that a text file comes in.

use std::path::{Path, PathBuf};

use serde_json::Value;

/// A path in the checkout.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of a file in `tests/data`.
pub fn data(name: &str) -> String {
    std::fs::read_to_string(project("tests/data").join(name)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// A text file as various editors save it.
pub fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let from_windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    vec![
        text.into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        from_windows.clone().into(),
        utf16(&from_windows, u16::to_le_bytes),
        utf16(&from_windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ]
}
