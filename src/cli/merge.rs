//! `dwemthy merge`.

use std::path::PathBuf;

use super::failure::CommandResult;
use super::output::{print, print_json};
use super::sim::report_text;
use crate::progress::Progress;
use crate::sim::SimReport;

/// Join the --json results of sim shards into the whole job's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  dwemthy sim scuba --seed 1 --runs 5000 --json > a.json
  dwemthy sim scuba --seed 1 --runs 5000 --first-run 5000 --json > b.json
  dwemthy merge a.json b.json")]
pub(super) struct MergeArgs {
    /// The shards, in any order
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the result as JSON, which can be merged again
    #[arg(long)]
    json: bool,
}

impl MergeArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let mut shards = Vec::new();
        for path in &self.files {
            let shard = SimReport::read(path, progress.warnings())?;
            shards.push((path.display().to_string(), shard));
        }
        let report = SimReport::merge(shards)?;

        if self.json {
            print_json(&report)?;
        } else {
            print(report_text(&report, None))?;
        }
        Ok(())
    }
}
