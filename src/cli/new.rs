use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::failure::Outcome;
use super::output::print;
use crate::input::InputError;
use crate::output::{Output, WriteError, link_target};
use crate::text::printable;

/// Write a commented starter scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dwemthy new mine.toml")]
pub(super) struct New {
    /// The file to make. One that exists is left alone
    file: PathBuf,
}

impl New {
    pub fn run(self) -> Outcome {
        const STARTER: &[u8] = include_bytes!("../../assets/starter.toml");
        let output = Output::guarded(&self.file, None::<PathBuf>)?;
        if output.is_stdout() {
            return Ok(output.write(STARTER)?);
        }
        let written = link_target(&self.file).and_then(|path| {
            // A stump would stand in the way of the next try.
            std::fs::File::create_new(&path)?.write_all(STARTER).inspect_err(|_| drop(std::fs::remove_file(&path)))
        });
        match written {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Err(InputError::new("it exists already, and is left as it was").within(self.file.display()).into())
            }
            Err(error) => Err(WriteError::new(&self.file, error).into()),
            Ok(()) => {
                Ok(print(format!("Wrote {0}. Next: dwemthy check {0}\n", printable(&self.file.to_string_lossy())))?)
            }
        }
    }
}
