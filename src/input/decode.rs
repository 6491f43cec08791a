//! Text files as editors and spreadsheets save them.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{InputError, Spot, file_near};
use crate::text::quoted;
use crate::warnings::Warnings;

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a text file of at most [`MAX_FILE_BYTES`], with every line ending in `\n`.
pub(crate) fn read_text(path: &Path, warnings: &Warnings) -> Result<String, InputError> {
    decode_file(&read_bytes(path, MAX_FILE_BYTES)?, path.display(), warnings)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let refuse = |cause: String| InputError::new(cause).within(path.display());
    let unreadable = |error: std::io::Error| {
        let meant = (error.kind() == std::io::ErrorKind::NotFound)
            .then(|| file_near(path))
            .flatten();
        let hint = meant.map_or_else(String::new, |name| {
            format!("; did you mean {}?", quoted(&name))
        });
        refuse(format!("can't be read: {error}{hint}"))
    };
    let too_large = || {
        refuse(format!(
            "the file is larger than the limit of {} MiB",
            limit >> 20
        ))
    };
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device states no length.
    let mut bytes = Vec::new();
    file.take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// As [`decode`], naming the `source` in an error. Windows-1252 is only a guess, so it gets a warning.
pub(crate) fn decode_file(
    bytes: &[u8],
    source: impl Display,
    warnings: &Warnings,
) -> Result<String, InputError> {
    let text = decode(bytes).map_err(|error| error.within(&source))?;
    if encoding_of(bytes) == WINDOWS_1252 {
        let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
        warnings.add(format!(
            "{source} is not UTF-8, and was read as Windows-1252; if {} looks wrong, save it as UTF-8",
            quoted(words.find(|word| !word.is_ascii()).unwrap_or_default())
        ));
    }
    Ok(text)
}

/// Decodes UTF-8, UTF-16 or Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    if is_workbook(bytes) {
        return Err(InputError::new(
            "this is a workbook or a document, not text; save it as plain text, or for a table of creatures run `dwemthy new FILE --from TABLE`",
        ));
    }
    decode_as(bytes, encoding_of(bytes))
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0")
}

pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        format!(
            "unknown encoding {}; it takes a label such as utf-8, windows-1251, shift_jis or gbk",
            quoted(label)
        )
    })
}

/// A mark at the start wins over the encoding given.
pub(super) fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> Result<String, InputError> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((encoding, 0));
    let body = &bytes[mark..];
    let (text, damaged) = encoding.decode_without_bom_handling(body);
    let refuse = |offset, cause: String| {
        Err(InputError::at(
            Spot::at_offset(text.as_bytes(), offset),
            cause,
        ))
    };
    if damaged {
        let cause = format!(
            "the text is not valid {}; save the file again as UTF-8",
            encoding.name()
        );
        return refuse(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), cause);
    }
    if let Some(offset) = text.find('\0') {
        return refuse(
            offset,
            "it holds NUL bytes, so it is binary or UTF-32; save it as UTF-8 text".into(),
        );
    }
    // A second mark comes from re-saving, and a last Ctrl-Z from DOS tools.
    let text = text
        .trim_start_matches('\u{FEFF}')
        .trim_end_matches('\u{1A}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or_else(|| guess_encoding(bytes), |(encoding, _)| encoding)
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let opening = &bytes[..bytes.len().min(512)];
    let zeros = |parity| {
        opening
            .iter()
            .skip(parity)
            .step_by(2)
            .filter(|&&byte| byte == 0)
            .count()
    };
    if zeros(1) * 8 > opening.len() {
        return UTF_16LE;
    }
    if zeros(0) * 8 > opening.len() {
        return UTF_16BE;
    }
    // Text with any real UTF-8 in it is UTF-8, and a stray byte is damage, not another encoding.
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    if has_utf8 || bytes.is_ascii() {
        UTF_8
    } else {
        WINDOWS_1252
    }
}
