//! Writing files so that nothing is lost: not to a failure, and not to a slip in naming one.

mod closed_pipe;
mod destination;
mod error;
mod own_file;
mod user_path;

pub(crate) use closed_pipe::IgnoreClosedPipe;
pub(crate) use error::WriteError;
pub(crate) use own_file::write_atomically;
pub(crate) use user_path::Output;
