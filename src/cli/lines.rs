//! Lines from a pipe or a file, read so that Ctrl-C is seen while waiting for one.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::failure::{Failure, Outcome};
use crate::input::{InputError, MAX_FILE_BYTES, decode_file};
use crate::progress::Progress;
use crate::warnings::Warnings;

pub(super) struct Lines(Receiver<Outcome<String>>);

impl Lines {
    pub fn from_stdin(warnings: Warnings) -> Self {
        let (sender, receiver) = mpsc::sync_channel(4096);
        std::thread::spawn(move || {
            if let Err(failure) = read(&warnings, |line| sender.send(Ok(line)).is_ok()) {
                let _ = sender.send(Err(failure));
            }
        });
        Self(receiver)
    }

    /// The next line, less its line end. `while_idle` is called whenever none is ready.
    pub fn next(
        &self,
        progress: &Progress,
        mut while_idle: impl FnMut() -> Outcome,
    ) -> Outcome<Option<String>> {
        let mut patience = Duration::ZERO;
        while !progress.is_cancelled() {
            match self.0.recv_timeout(patience) {
                Ok(line) => return line.map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => while_idle()?,
            }
            patience = Duration::from_millis(100);
        }
        Err(Failure::Interrupted)
    }
}

fn read(warnings: &Warnings, mut deliver: impl FnMut(String) -> bool) -> Outcome {
    let unreadable =
        |error: io::Error| Failure::Other(format!("can't read standard input: {error}"));
    let mut input = io::stdin().lock();
    // UTF-16 can't be split at a byte, so it is read whole.
    let opening = input.fill_buf().map_err(unreadable)?;
    let is_wide = matches!(
        opening,
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, ..] | [_, 0, ..]
    );
    let doubts = Warnings::default();
    loop {
        let (mut bytes, mut limited) = (Vec::new(), input.by_ref().take(MAX_FILE_BYTES + 1));
        let length = if is_wide {
            limited.read_to_end(&mut bytes)
        } else {
            limited.read_until(b'\n', &mut bytes)
        }
        .map_err(unreadable)?;
        if length as u64 > MAX_FILE_BYTES {
            return Err(InputError::new(format!(
                "a line is longer than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            ))
            .within("standard input")
            .into());
        }
        let text = decode_file(&bytes, "standard input", &doubts)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        // Lines are decoded one by one, and only the first doubtful one is shown.
        warnings.extend(doubts.all().first());
        if length == 0 || !text.lines().all(|line| deliver(line.into())) {
            return Ok(());
        }
    }
}
