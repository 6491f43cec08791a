//! `--seed` and `--threads`, which every command that plays many fights takes.

use super::numbers::{count, thread_count};
use crate::parallel::all_cores;
use crate::rules::dice::fresh_seed;

#[derive(clap::Args, Clone, Copy)]
pub struct SeedAndThreads {
    /// Fixes every roll [default: a fresh one, which is reported]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    seed: Option<u64>,
    /// Threads to use; they never change a result [default: all cores]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
}

impl SeedAndThreads {
    /// The seed given, or a fresh one at each call.
    pub fn seed(self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }

    pub fn has_seed(self) -> bool {
        self.seed.is_some()
    }

    pub fn seed_or(self, default: u64) -> u64 {
        self.seed.unwrap_or(default)
    }

    pub fn threads(self) -> usize {
        self.threads.map_or_else(all_cores, usize::from)
    }
}
