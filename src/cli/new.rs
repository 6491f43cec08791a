use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::failure::Outcome;
use super::output::print;
use crate::input::InputError;
use crate::output::WriteError;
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
        let written = std::fs::File::create_new(&self.file).and_then(|mut file| {
            // A stump would stand in the way of the next try.
            file.write_all(include_bytes!("../../assets/starter.toml"))
                .inspect_err(|_| drop(std::fs::remove_file(&self.file)))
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
