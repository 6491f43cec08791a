//! Writing in large pieces.

use std::io::{self, BufWriter, Write};

pub(crate) fn buffered<T>(
    out: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
) -> io::Result<T> {
    let mut out = BufWriter::new(out);
    let result = fill(&mut out)?;
    out.flush()?;
    Ok(result)
}
