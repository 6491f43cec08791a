//! A reader that has had enough, such as `head`, is no failure of the writer.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Drops what is written once the reader has gone, so that a command still writes its other
/// files and ends with its own status.
pub(crate) struct IgnoreClosedPipe<'flag, W> {
    pub writer: W,
    /// Set when the reader is found to have gone.
    pub is_closed: &'flag AtomicBool,
}

impl<W> IgnoreClosedPipe<'_, W> {
    fn attempt<T>(
        &mut self,
        when_closed: T,
        operation: impl FnOnce(&mut W) -> io::Result<T>,
    ) -> io::Result<T> {
        if self.is_closed.load(Relaxed) {
            return Ok(when_closed);
        }
        match operation(&mut self.writer) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.is_closed.store(true, Relaxed);
                Ok(when_closed)
            }
            result => result,
        }
    }
}

impl<W: Write> Write for IgnoreClosedPipe<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(bytes.len(), |writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt((), W::flush)
    }
}
