//! Writing files so that nothing is lost: not to a failure, and not to a slip in naming one.

mod closed_pipe;
mod destination;
mod error;
mod links;
mod replace;
mod user_path;

pub(crate) use closed_pipe::IgnoreClosedPipe;
pub(crate) use error::WriteError;
pub(crate) use links::link_target;
pub(crate) use replace::{abandon_unfinished_files, check_writable, write_atomically};
pub(crate) use user_path::Output;
