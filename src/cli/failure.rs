//! How a command fails, and the exit status of each way.

use std::io;
use std::process::ExitCode;

use super::output::note;
use crate::input::InputError;
use crate::output::WriteError;
use crate::save::SaveError;

/// Why a command didn't do all of its job.
#[derive(Debug)]
pub(super) enum Failure {
    Input(InputError),
    /// Bad input that has been reported already.
    Reported,
    /// An expectation doesn't hold, or a benchmark is too slow, as the report says.
    Unmet,
    Interrupted,
    Other(String),
}

pub(super) type CommandResult<T = ()> = Result<T, Failure>;

impl Failure {
    /// Says what is yet to be said of it, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match &self {
            Self::Input(error) => note(format_args!("error: {error}")),
            Self::Other(cause) => note(format_args!("error: {cause}")),
            Self::Reported | Self::Unmet | Self::Interrupted => {}
        }
        ExitCode::from(match self {
            Self::Other(_) => 1,
            Self::Input(_) | Self::Reported => 2,
            Self::Unmet => 3,
            Self::Interrupted => 130,
        })
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        Self::Other(error.to_string())
    }
}

impl From<SaveError> for Failure {
    fn from(error: SaveError) -> Self {
        match error {
            SaveError::NotASave(error) => error.into(),
            SaveError::Write(error) => error.into(),
        }
    }
}

/// An error in writing standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Other(format!("can't write the output: {error}"))
    }
}
