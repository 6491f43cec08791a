//! Users' files and words: reading them, reporting their faults, and showing them safely.

mod decode;
mod error;
mod text;

pub(crate) use decode::{MAX_FILE_BYTES, decode, read_text, read_text_up_to};
pub use error::InputError;
pub(crate) use error::Spot;
pub(crate) use text::{
    chance, curly_quote_hint, folded, grouped, normalised, percent, plural, printable, printable_lines, quoted,
    shortened, spreadsheet_safe, spreadsheet_unguarded, unknown,
};
