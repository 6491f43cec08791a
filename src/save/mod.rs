//! Stored fights: the scenario, the dice, the commands, and a checksum of where they lead.

mod backup;
pub(crate) mod commands;
mod file;
mod header;
mod lock;
mod marks;
mod snapshot;
mod stored;

pub(crate) use file::{Notice, SaveError, SaveFile};
pub(crate) use header::parse_stored;
pub(crate) use marks::Marks;
pub(crate) use snapshot::Snapshot;
pub(crate) use stored::Save;
