//! Carries a change to a file's text over to its bytes, without encoding the rest again.

use super::splice::Splice;
use crate::input::{InputError, decode};

/// Characters that are one unit in every encoding, and never a part of another character.
/// In TOML, a key or a value is ASCII from the last of these before it.
const LANDMARKS: [char; 3] = ['"', '\'', '\n'];
const LINE_FEED: u16 = b'\n' as u16;
const CARRIAGE_RETURN: u16 = b'\r' as u16;
/// DOS tools end a file with it.
const CTRL_Z: u16 = 0x1A;

/// A file's bytes, and the text that they are read as.
pub(crate) struct FileContent {
    bytes: Vec<u8>,
    text: String,
    unit: CodeUnit,
}

impl FileContent {
    pub(super) fn new(bytes: Vec<u8>) -> Result<Self, InputError> {
        Ok(Self {
            text: decode(&bytes)?,
            unit: CodeUnit::of(&bytes),
            bytes,
        })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn is_unicode(&self) -> bool {
        self.unit != CodeUnit::Byte || str::from_utf8(&self.bytes).is_ok()
    }

    /// `None` unless the new bytes read as just the new text.
    pub(super) fn spliced(&self, splice: &Splice) -> Option<Self> {
        let units = self.unit.split(&self.bytes);
        let start = self.byte_offset(splice.range.start, &units)?;
        let end = self.byte_offset(splice.range.end, &units)?;
        let inserted = splice.text.replace('\n', line_ending(&units));
        let bytes = [
            self.bytes.get(..start)?,
            &self.unit.encode(&inserted),
            self.bytes.get(end..)?,
        ];
        let spliced = Self::new(bytes.concat()).ok()?;

        let mut expected = self.text.clone();
        expected.replace_range(splice.range.clone(), &splice.text);
        (spliced.text == expected).then_some(spliced)
    }

    /// Where an offset in the text lies in the file: so far past the same landmark.
    fn byte_offset(&self, offset: usize, units: &[u16]) -> Option<usize> {
        if offset == self.text.len() {
            let last = units.iter().rposition(|&unit| unit != CTRL_Z)?;
            return Some((last + 1) * self.unit.width());
        }
        let before = &self.text[..offset];
        let landmark_end = match before.matches(LANDMARKS).count() {
            // The text starts after any byte order mark.
            0 => units.iter().position(|&unit| is_ascii(unit))?,
            count => landmark_ends(units).nth(count - 1)?,
        };
        let since_landmark = before.rsplit(LANDMARKS).next()?;
        Some((landmark_end + since_landmark.len()) * self.unit.width())
    }
}

fn is_ascii(unit: u16) -> bool {
    unit < 0x80
}

/// The index after each landmark. Any line ending counts as one `\n`, as it does in the text.
fn landmark_ends(units: &[u16]) -> impl Iterator<Item = usize> {
    (1..=units.len()).filter(|&end| match units[end - 1] {
        CARRIAGE_RETURN => units.get(end) != Some(&LINE_FEED),
        unit => LANDMARKS.iter().any(|&landmark| landmark as u16 == unit),
    })
}

/// That of the first line.
fn line_ending(units: &[u16]) -> &'static str {
    let first_ending = units
        .iter()
        .position(|&unit| unit == CARRIAGE_RETURN || unit == LINE_FEED);
    match first_ending.map(|index| &units[index..]) {
        Some([CARRIAGE_RETURN, LINE_FEED, ..]) => "\r\n",
        Some([CARRIAGE_RETURN, ..]) => "\r",
        _ => "\n",
    }
}

/// How a file stores an ASCII character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum CodeUnit {
    Byte,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl CodeUnit {
    /// Only UTF-16 has zero bytes, as the high half of each ASCII character.
    fn of(bytes: &[u8]) -> Self {
        let zeros_from = |first: usize| {
            let halves = bytes.iter().skip(first).step_by(2);
            halves.filter(|&&byte| byte == 0).count()
        };
        if !bytes.contains(&0) {
            Self::Byte
        } else if zeros_from(1) > zeros_from(0) {
            Self::Utf16LittleEndian
        } else {
            Self::Utf16BigEndian
        }
    }

    fn width(self) -> usize {
        if self == Self::Byte { 1 } else { 2 }
    }

    fn split(self, bytes: &[u8]) -> Vec<u16> {
        let pairs = bytes.as_chunks::<2>().0.iter().copied();
        match self {
            Self::Byte => bytes.iter().copied().map(u16::from).collect(),
            Self::Utf16LittleEndian => pairs.map(u16::from_le_bytes).collect(),
            Self::Utf16BigEndian => pairs.map(u16::from_be_bytes).collect(),
        }
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Byte => text.into(),
            Self::Utf16LittleEndian => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
