//! Users' files and words: reading them, and reporting their faults.

mod decode;
mod error;
mod file;
mod kind;
mod number;
mod spot;
mod table;
mod words;

pub(crate) use decode::{SAVED_WAR_OPENING, decode, decode_file, encoding_named};
pub use error::InputError;
pub(crate) use file::{
    MAX_FILE_BYTES, file_near, kind_at, opening_of, read_bytes, read_text, refuse_saved_war,
};
pub(crate) use kind::FileKind;
pub(crate) use number::{ScientificNumber, chance, whole_number};
pub(crate) use spot::Spot;
pub(crate) use table::{JSON_KEY_TITLE, Row, TableGrid, trimmed};
pub(crate) use words::{curly_quote_hint, folded, normalised, unknown};
