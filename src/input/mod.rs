//! Users' files and words: reading them, and reporting their faults.

mod decode;
mod error;
mod grid;
mod kind;
mod number;
mod words;

pub(crate) use decode::{
    MAX_FILE_BYTES, decode, decode_file, encoding_named, read_bytes, read_text,
};
pub use error::InputError;
pub(crate) use error::Spot;
pub(crate) use grid::{Grid, Row, trimmed};
pub(crate) use kind::{FileKind, file_near};
pub(crate) use number::{chance, scientific, whole_number};
pub(crate) use words::{curly_quote_hint, folded, normalised, unknown};
