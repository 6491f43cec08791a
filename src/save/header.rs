//! The header that every stored JSON file starts with.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::input::{InputError, Spot};
use crate::text::shortened;

#[derive(Deserialize)]
struct StoredHeader {
    dwemthy: Option<String>,
    format: Option<u64>,
}

/// Reads a JSON file that starts `{"dwemthy": KIND, "format": N`, refusing other kinds and newer formats.
pub(crate) fn parse_stored<T: DeserializeOwned>(
    text: &str,
    kind: &str,
    newest_format: u64,
) -> Result<T, InputError> {
    let damaged = |error: serde_json::Error| {
        let cause = shortened(&error.to_string(), 160);
        let line = Spot::Line(error.line().max(1) as u32);
        InputError::at(
            line,
            format!("not a {kind} file, or a damaged one: {cause}"),
        )
    };

    let header: StoredHeader = serde_json::from_str(text).map_err(damaged)?;
    if header.dwemthy.as_deref() != Some(kind) {
        return Err(InputError::new(format!("not a dwemthy {kind} file")));
    }
    match header.format {
        None | Some(0) => Err(InputError::new(format!(
            "the {kind} file is damaged: it names no format"
        ))),
        Some(format) if format > newest_format => Err(InputError::new(format!(
            "this {kind} file is in format {format}, from a newer dwemthy; this one reads up to format {newest_format}"
        ))),
        Some(_) => serde_json::from_str(text).map_err(damaged),
    }
}
