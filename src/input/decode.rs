//! Text files as editors and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{InputError, Spot};

pub(crate) const MAX_FILE_BYTES: u64 = 16 << 20;

/// Reads a text file of at most [`MAX_FILE_BYTES`], with every line ending in `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String, InputError> {
    read_text_up_to(path, MAX_FILE_BYTES)
}

pub(crate) fn read_text_up_to(path: &Path, limit: u64) -> Result<String, InputError> {
    read_bytes(path, limit).and_then(|bytes| decode(&bytes)).map_err(|error| error.within(path.display()))
}

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let unreadable = |error: std::io::Error| InputError::new(format!("can't be read: {error}"));
    let too_large = || InputError::new(format!("the file is larger than the limit of {} MiB", limit >> 20));
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > limit {
        return Err(too_large());
    }
    // A pipe or a device states no length.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}

/// Decodes UTF-8, UTF-16 or Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, InputError> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
        return Err(InputError::new("this is a workbook or a document, not text; save it as CSV or plain text"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let body = &bytes[mark..];
    let (text, damaged) = encoding.decode_without_bom_handling(body);
    let refuse = |offset, cause: String| Err(InputError::at(Spot::at_offset(text.as_bytes(), offset), cause));
    if damaged {
        let cause = format!("the text is not valid {}; save the file again as UTF-8", encoding.name());
        return refuse(text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), cause);
    }
    if let Some(offset) = text.find('\0') {
        return refuse(offset, "it holds NUL bytes, so it is binary or UTF-32; save it as UTF-8 text".into());
    }
    // A second mark comes from re-saving, and a last Ctrl-Z from DOS tools.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let opening = &bytes[..bytes.len().min(512)];
    let zeros = |parity| opening.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    if zeros(1) * 8 > opening.len() {
        return UTF_16LE;
    }
    if zeros(0) * 8 > opening.len() {
        return UTF_16BE;
    }
    // Text with any real UTF-8 in it is UTF-8, and a stray byte is damage, not another encoding.
    let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    if has_utf8 || bytes.is_ascii() { UTF_8 } else { WINDOWS_1252 }
}
