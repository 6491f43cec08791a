//! Turns bytes into text, however an editor or a spreadsheet saved them.

use std::fmt::Display;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::error::InputError;
use super::spot::Spot;
use crate::text::quoted;
use crate::warnings::Warnings;

/// How the two containers of workbooks start.
pub(super) const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
pub(super) const COMPOUND_FILE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";
/// It is no text in any encoding, and a transfer that changes line ends spoils it at once.
pub(crate) const SAVED_WAR_OPENING: &[u8] = b"\x89DWEMTHY WAR\r\n\0";

/// Where a few accents leave the encoding open, this makes the detector take it for Western European.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// Decodes text in whatever encoding it seems to have.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    decode_as(bytes, encoding_of(bytes))
}

/// As [`decode`], naming the `source` in an error. Any encoding but Unicode is a guess, and gets a warning.
pub(crate) fn decode_file(
    bytes: &[u8],
    source: impl Display,
    warnings: &Warnings,
) -> Result<String, InputError> {
    let encoding = encoding_of(bytes);
    let text = decode_as(bytes, encoding).map_err(|error| error.within(&source))?;

    let is_guess = ![UTF_8, UTF_16LE, UTF_16BE].contains(&encoding);
    let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    if is_guess && let Some(word) = words.find(|word| !word.is_ascii()) {
        warnings.add(format!(
            "{source} is not UTF-8, and was read as {}; if {} looks wrong, save it as UTF-8",
            encoding.name().replace("windows", "Windows"),
            quoted(word)
        ));
    }
    Ok(text)
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!(
            "unknown encoding {}; it takes a label such as utf-8, windows-1251, shift_jis or gbk",
            quoted(label)
        )
    })
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_FILE_SIGNATURE)
}

/// A byte order mark wins over the encoding given.
pub(super) fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String, InputError> {
    if is_workbook(bytes) {
        return Err(InputError::new(
            "this is a workbook or a document, not text; save it as plain text, or for a table of creatures run `dwemthy new FILE --from TABLE`",
        ));
    }

    let (text, encoding, is_damaged) = encoding.decode(bytes);
    let spot_of = |offset| Spot::at_offset(text.as_bytes(), offset);
    if is_damaged && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        let name = encoding.name();
        let cause = format!("the text is not valid {name}; save the file again as UTF-8");
        return Err(InputError::at(spot_of(offset), cause));
    }
    if let Some(offset) = text.find('\0') {
        let cause = "it holds NUL bytes, so it is binary or UTF-32; save it as UTF-8 text";
        return Err(InputError::at(spot_of(offset), cause));
    }

    // A second mark comes from re-saving, and a last Ctrl-Z from DOS tools.
    let text = text
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches('\u{1A}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    if let Some(encoding) = unmarked_utf16(bytes) {
        return encoding;
    }
    // The detector would say the same, but takes seconds over a large file.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// The detector knows no UTF-16. There, each ASCII character has a zero on one side.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    const PAIRS_SAMPLED: usize = 256;
    let pairs = || bytes.chunks_exact(2).take(PAIRS_SAMPLED);
    let is_often_zero =
        |side: usize| 4 * pairs().filter(|pair| pair[side] == 0).count() > pairs().len();

    if is_often_zero(1) {
        Some(UTF_16LE)
    } else if is_often_zero(0) {
        Some(UTF_16BE)
    } else {
        None
    }
}
