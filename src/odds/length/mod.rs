//! How long a pilot's fights last, found by following all of them at once (docs/balance.md).

mod chain;
mod fights;
mod lives;
mod prospect;
mod questions;

pub(crate) use questions::{ChancesWithin, Stalemate, chances_within, is_unwinnable, mean_length};
