use std::path::PathBuf;

use super::failure::Outcome;
use super::output::{print, print_json};
use super::sim::readable;
use crate::progress::Progress;
use crate::sim::Report;

/// Join the --json results of sim shards into the whole job's
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dwemthy sim scuba --seed 1 --runs 5000 --json > a.json\n  dwemthy sim scuba --seed 1 --runs 5000 --first-run 5000 --json > b.json\n  dwemthy merge a.json b.json"
)]
pub(super) struct Merge {
    /// The shards, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the result as JSON, which can be merged again
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn run(self, progress: &Progress) -> Outcome {
        let shards = self.files.iter().map(|path| {
            Ok((
                path.display().to_string(),
                Report::read(path, progress.warnings())?,
            ))
        });
        let report = Report::merge(shards.collect::<Outcome<_>>()?)?;
        Ok(if self.json {
            print_json(&report)
        } else {
            print(readable(&report, None))
        }?)
    }
}
