//! Lines from a pipe or a file, read so that Ctrl-C is seen while waiting for one.

use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use super::failure::{CommandResult, Failure};
use crate::input::{InputError, MAX_FILE_BYTES, decode_file};
use crate::progress::Progress;
use crate::warnings::Warnings;

const SOURCE: &str = "standard input";
const LINES_READ_AHEAD: usize = 4096;
const LOOK_FOR_CTRL_C_EVERY: Duration = Duration::from_millis(100);

pub(super) struct InputLines(Receiver<CommandResult<String>>);

impl InputLines {
    pub fn from_stdin(warnings: Warnings) -> Self {
        let (sender, receiver) = mpsc::sync_channel(LINES_READ_AHEAD);
        std::thread::spawn(move || {
            if let Err(failure) = send_lines(&sender, &warnings) {
                // A command that has stopped reading has no use for it.
                let _ = sender.send(Err(failure));
            }
        });
        Self(receiver)
    }

    /// The next line, less its line end. `while_idle` is called whenever none is ready.
    pub fn next(
        &self,
        progress: &Progress,
        mut while_idle: impl FnMut() -> CommandResult,
    ) -> CommandResult<Option<String>> {
        let mut patience = Duration::ZERO;
        while !progress.is_cancelled() {
            match self.0.recv_timeout(patience) {
                Ok(line) => return line.map(Some),
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
                Err(RecvTimeoutError::Timeout) => while_idle()?,
            }
            patience = LOOK_FOR_CTRL_C_EVERY;
        }
        Err(Failure::Interrupted)
    }
}

fn send_lines(sender: &SyncSender<CommandResult<String>>, warnings: &Warnings) -> CommandResult {
    let mut input = io::stdin().lock();
    let is_utf16 = matches!(
        input.fill_buf().map_err(unreadable)?,
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, ..] | [_, 0, ..]
    );
    let doubts = Warnings::default();
    loop {
        let bytes = read_piece(&mut input, is_utf16)?;
        if bytes.is_empty() {
            return Ok(());
        }
        // A damaged line still reaches the command, which says what it makes of it.
        let text = decode_file(&bytes, SOURCE, &doubts)
            .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into_owned());
        // Lines are decoded one by one, and only the first doubtful one is shown.
        warnings.extend(doubts.all().first());

        for line in text.lines() {
            if sender.send(Ok(line.into())).is_err() {
                return Ok(());
            }
        }
    }
}

/// One line, or all that is left of UTF-16, which can't be split at a byte.
fn read_piece(input: &mut impl BufRead, is_utf16: bool) -> CommandResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut limited = input.take(MAX_FILE_BYTES + 1);
    let length = if is_utf16 {
        limited.read_to_end(&mut bytes)
    } else {
        limited.read_until(b'\n', &mut bytes)
    };
    if length.map_err(unreadable)? as u64 > MAX_FILE_BYTES {
        let mebibytes = MAX_FILE_BYTES >> 20;
        let cause = format!("a line is longer than the limit of {mebibytes} MiB");
        return Err(InputError::new(cause).within(SOURCE).into());
    }
    Ok(bytes)
}

fn unreadable(error: io::Error) -> Failure {
    Failure::Other(format!("can't read {SOURCE}: {error}"))
}
