//! The header that every stored JSON file starts with.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::input::{InputError, Spot};
use crate::text::shortened;

/// Reads a JSON file that starts `{"dwemthy": KIND, "format": N`, refusing other kinds and newer formats.
pub(crate) fn parse_stored<T: DeserializeOwned>(
    text: &str,
    kind: &str,
    newest: u64,
) -> Result<T, InputError> {
    #[derive(Deserialize)]
    struct Header {
        dwemthy: Option<String>,
        format: Option<u64>,
    }
    let damaged = |error: serde_json::Error| {
        let cause = format!(
            "not a {kind} file, or a damaged one: {}",
            shortened(&error.to_string(), 160)
        );
        InputError::at(Spot::Line(error.line().max(1) as u32), cause)
    };
    match serde_json::from_str(text).map_err(damaged)? {
        Header { dwemthy, .. } if dwemthy.as_deref() != Some(kind) => {
            Err(InputError::new(format!("not a dwemthy {kind} file")))
        }
        Header {
            format: Some(format),
            ..
        } if format > newest => Err(InputError::new(format!(
            "this {kind} file is in format {format}, from a newer dwemthy; this one reads up to format {newest}"
        ))),
        Header {
            format: None | Some(0),
            ..
        } => Err(InputError::new(format!(
            "the {kind} file is damaged: it names no format"
        ))),
        Header { .. } => serde_json::from_str(text).map_err(damaged),
    }
}
