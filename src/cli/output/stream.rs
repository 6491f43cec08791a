//! Printing. Unlike with `println!`, a closed pipe is no failure: the text is dropped, and the
//! command goes on to write its files and to end with its own status.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Serialize;

use crate::output::{IgnoreClosedPipe, Output};
use crate::text::json_text;

const BUFFER_BYTES: usize = 64 << 10;

/// Where a command's report goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReportStream {
    Stdout,
    Stderr,
}

impl ReportStream {
    /// Standard output, unless an output flag has taken it.
    pub fn beside<'a>(outputs: impl IntoIterator<Item = &'a Output>) -> Self {
        if outputs.into_iter().any(Output::is_stdout) {
            Self::Stderr
        } else {
            Self::Stdout
        }
    }

    pub fn writer(self) -> BufWriter<Box<dyn Write + Send>> {
        let writer: Box<dyn Write + Send> = match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        };
        let is_closed = self.closed_flag();
        let writer = Box::new(IgnoreClosedPipe { writer, is_closed });
        BufWriter::with_capacity(BUFFER_BYTES, writer)
    }

    pub fn print(self, text: impl Display) -> io::Result<()> {
        let mut out = self.writer();
        write!(out, "{text}")?;
        out.flush()
    }

    pub fn print_json(self, value: &impl Serialize) -> io::Result<()> {
        self.print(json_text(value)? + "\n")
    }

    /// Whether its reader has gone, so that work which would only be printed may stop.
    pub fn is_closed(self) -> bool {
        self.closed_flag().load(Relaxed)
    }

    fn closed_flag(self) -> &'static AtomicBool {
        static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);
        static IS_STDERR_CLOSED: AtomicBool = AtomicBool::new(false);

        match self {
            Self::Stdout => &IS_STDOUT_CLOSED,
            Self::Stderr => &IS_STDERR_CLOSED,
        }
    }
}

pub fn print(text: impl Display) -> io::Result<()> {
    ReportStream::Stdout.print(text)
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    ReportStream::Stdout.print_json(value)
}

/// Prints a line on standard error.
pub fn note(text: impl Display) {
    // If this fails, there is nowhere left to say so.
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
