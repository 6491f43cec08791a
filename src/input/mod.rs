//! Users' files and words: reading them, and reporting their faults.

mod decode;
mod error;
mod words;

pub(crate) use decode::{MAX_FILE_BYTES, decode, read_text, read_text_up_to};
pub use error::InputError;
pub(crate) use error::Spot;
pub(crate) use words::{chance, curly_quote_hint, folded, normalised, unknown};
