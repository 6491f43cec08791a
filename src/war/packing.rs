//! Long lists of numbers, made small.

use std::io::{Read, Write};

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(super) fn pack(value: &impl Serialize) -> Vec<u8> {
    const IN_MEMORY: &str = "writing to memory doesn't fail";

    let plain = postcard::to_stdvec(value).expect("every length is known");
    let mut encoder = FrameEncoder::new(Vec::new());
    encoder.write_all(&plain).expect(IN_MEMORY);
    let mut packed = encoder.finish().expect(IN_MEMORY);
    packed.shrink_to_fit();
    packed
}

/// `None` if they are no such value, or come to more than `max_bytes`. Memory is taken only for
/// bytes that are there, whatever lengths they claim.
pub(super) fn unpack<T: DeserializeOwned>(packed: &[u8], max_bytes: u64) -> Option<T> {
    let mut plain = Vec::new();
    FrameDecoder::new(packed)
        .take(max_bytes)
        .read_to_end(&mut plain)
        .ok()?;
    postcard::from_bytes(&plain).ok()
}
