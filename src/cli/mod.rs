//! Flags in, reports out. One file or folder a subcommand.

mod bench;
mod check;
mod compare;
mod expedition;
mod failure;
mod gui;
mod lines;
mod list;
mod matchups;
mod merge;
mod narrator;
mod new;
mod odds;
mod optimize;
mod options;
mod output;
mod play;
mod replay;
mod report;
mod sad;
mod signals;
mod sim;
mod sweep;
mod tune;
mod verify;
mod war;

use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser, Subcommand};
use failure::{CommandResult, Failure};

#[cfg(all(test, feature = "gui"))]
pub(crate) use self::war::war_report;
use crate::progress::Progress;
use crate::scenario::json_schema;
use crate::warnings::Warnings;

/// Dwemthy's Array: a small rabbit against a queue of absurd monsters. With no command, opens the window.
#[derive(Parser)]
#[command(name = "dwemthy", version)]
#[command(after_help = "Examples:
  dwemthy
  dwemthy play scuba
  dwemthy sim classic --strategy farmer
  dwemthy odds classic")]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    Gui(gui::GuiArgs),
    Play(play::PlayArgs),
    Replay(replay::ReplayArgs),
    List(list::ListArgs),
    New(new::NewArgs),
    Check(check::CheckArgs),
    Sim(sim::SimArgs),
    Merge(merge::MergeArgs),
    Odds(odds::OddsArgs),
    War(war::WarArgs),
    Expedition(expedition::ExpeditionArgs),
    Compare(compare::CompareArgs),
    Sweep(sweep::SweepArgs),
    Tune(tune::TuneArgs),
    Matchups(matchups::MatchupsArgs),
    Verify(verify::VerifyArgs),
    Report(report::ReportArgs),
    Optimize(optimize::OptimizeArgs),
    Bench(bench::BenchArgs),
    Sad(sad::SadArgs),
    /// Print the JSON Schema of scenario files, for an editor
    #[command(after_help = "Examples:\n  dwemthy schema > scenario.schema.json")]
    Schema,
    /// Print a shell's completions
    #[command(after_help = "Examples:\n  dwemthy completions bash > dwemthy.bash")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// Runs the `dwemthy` command on this process's arguments.
pub fn run_command_line() -> ExitCode {
    let command = Cli::parse().command;
    let progress = Progress::warning_to(Warnings::echoing(|warning| {
        output::note(format_args!("warning: {warning}"))
    }));
    if let Err(error) = signals::listen(progress.clone(), time_to_stop(command.as_ref())) {
        return Failure::Other(format!("can't listen for Ctrl-C: {error}")).report();
    }

    let result = run(command, &progress);
    let was_interrupted = progress.is_cancelled() || matches!(result, Err(Failure::Interrupted));
    let status = match result {
        // Other failures may be mere effects of the interruption.
        Err(failure @ Failure::Other(_)) => failure.report(),
        _ if was_interrupted => Failure::Interrupted.report(),
        Err(failure) => failure.report(),
        Ok(()) => ExitCode::SUCCESS,
    };
    signals::die_if_signalled(was_interrupted);
    status
}

/// How long a command may take to stop once the system tells it to. Saving a long fight or a large war is slow.
fn time_to_stop(command: Option<&CliCommand>) -> Duration {
    let saves = match command {
        None | Some(CliCommand::Gui(_) | CliCommand::Play(_)) => true,
        Some(CliCommand::War(war)) => war.saves(),
        Some(_) => false,
    };
    Duration::from_secs(if saves { 20 } else { 5 })
}

fn run(command: Option<CliCommand>, progress: &Progress) -> CommandResult {
    let Some(command) = command else {
        return gui::GuiArgs::run_or_play(progress);
    };
    match command {
        CliCommand::Gui(gui) => gui.run(progress),
        CliCommand::Play(play) => play.run(progress),
        CliCommand::Replay(replay) => replay.run(progress),
        CliCommand::List(list) => list.run(),
        CliCommand::New(new) => new.run(progress),
        CliCommand::Check(check) => check.run(progress),
        CliCommand::Sim(sim) => sim.run(progress),
        CliCommand::Merge(merge) => merge.run(progress),
        CliCommand::Odds(odds) => odds.run(progress),
        CliCommand::War(war) => war.run(progress),
        CliCommand::Expedition(expeditions) => expeditions.run(progress),
        CliCommand::Compare(compare) => compare.run(progress),
        CliCommand::Sweep(sweep) => sweep.run(progress),
        CliCommand::Tune(tune) => tune.run(progress),
        CliCommand::Matchups(matchups) => matchups.run(progress),
        CliCommand::Verify(verify) => verify.run(progress),
        CliCommand::Report(report) => report.run(progress),
        CliCommand::Optimize(optimize) => optimize.run(progress),
        CliCommand::Bench(bench) => bench.run(progress),
        CliCommand::Sad(sad) => sad.run(progress),
        CliCommand::Schema => Ok(output::print(format!("{:#}\n", json_schema()))?),
        CliCommand::Completions { shell } => print_completions(shell),
    }
}

fn print_completions(shell: clap_complete::Shell) -> CommandResult {
    // The generator panics if it can't write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dwemthy", &mut script);
    Ok(output::print(String::from_utf8_lossy(&script))?)
}
