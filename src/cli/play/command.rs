//! The flags of `play`, and its course from opening a fight to the last save.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bevy::prelude::World;

use super::line_editor::LineEditor;
use super::listener::TerminalListener;
use super::piped::run_piped_commands;
use super::prompt::run_prompt;
use crate::battle::{Battle, BattleInternals, Dice};
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::narrator::Narrator;
use crate::cli::options::{STRATEGY_HELP, Settings, count, open_pilot};
use crate::cli::output::ReportStream;
use crate::cli::signals;
use crate::console::{Console, FightListener};
use crate::input::{InputError, read_text};
use crate::odds::Pilot;
use crate::output::Output;
use crate::platform::threads;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::save::{Marks, Save};
use crate::sim::DEFAULT_MAX_TURNS;

/// Fight in the terminal, by moves or by Rhai
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  dwemthy play
  dwemthy play scuba --seed 7 --save fight.json
  dwemthy play scuba --strategy bomb --json
  echo 'while array.len > 0 && rabbit.life > 0 { rabbit * array }' | dwemthy play scuba")]
pub struct PlayArgs {
    /// A built-in's name, a TOML file, or a save to go on with [default: classic]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Fixes every roll [default: a fresh one, which is reported]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    seed: Option<u64>,
    /// Which of the seed's runs to play, as sim numbers them [default: 0]
    #[arg(long, value_name = "K", value_parser = count::<u64>(0..=u64::MAX))]
    run: Option<u64>,
    /// Take the rolls from a file of whitespace-separated integers
    #[arg(long, value_name = "FILE")]
    rolls: Option<PathBuf>,
    #[arg(long, value_name = "S", help = STRATEGY_HELP)]
    strategy: Option<String>,
    /// Where --strategy stops an undecided fight [default: 1000000]
    #[arg(long, value_name = "N", value_parser = count::<u64>(1..=u64::MAX))]
    max_turns: Option<u64>,
    /// Run a Rhai file, and end
    #[arg(long, value_name = "FILE", conflicts_with = "strategy")]
    script: Option<PathBuf>,
    /// Keep the fight in this file as it goes; - is standard output
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one line of JSON a turn, and nothing else
    #[arg(long)]
    json: bool,
}

/// Where the hero's moves come from.
enum MoveSource<'a> {
    Pilot(Box<Pilot>),
    Script { path: &'a Path, code: String },
    StandardInput,
}

impl PlayArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        let progress = progress.clone();
        let thread = threads::for_scripts()
            .spawn(move || self.run_on_console_thread(&progress))
            .map_err(|error| Failure::Other(format!("can't start the console: {error}")))?;

        signals::leave_ctrl_c_to_others();
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn run_on_console_thread(&self, progress: &Progress) -> CommandResult {
        let (world, marks) = self.open_fight(progress)?;
        let source = self.move_source(&world, progress)?;
        let save = match &self.save {
            Some(path) => Some(Output::guarded(path, self.inputs(&world, &source))?),
            None => None,
        };

        let narrator = Narrator::new(ReportStream::beside(&save), self.json);
        let mut listener = TerminalListener::new(narrator, save, progress.clone());
        // A file that can't be written is found out before the fight, not after it.
        listener.save(&world, marks)?;
        listener.narrator.introduce(&world)?;

        let mut console = Console::new(world, marks, listener, progress.clone());
        let played = match source {
            MoveSource::Pilot(pilot) => self.autoplay(&console, &pilot, progress),
            MoveSource::Script { path, code } => run_script(&mut console, path, &code),
            MoveSource::StandardInput => run_standard_input(&mut console, progress),
        };
        self.finish(&console, played, progress)
    }

    fn open_fight(&self, progress: &Progress) -> CommandResult<(World, Marks)> {
        let name = self.scenario.as_deref().unwrap_or(Path::new("classic"));
        let mut world = World::new();
        if !Save::is_at(name) {
            let scenario = self.settings.open(name, progress)?;
            world.start_battle(scenario, self.dice(progress)?);
            return Ok((world, Marks::default()));
        }

        if self.seed.is_some() || self.run.is_some() || self.rolls.is_some() {
            let cause = "a save brings its own dice, so it takes no --seed, --run or --rolls";
            return Err(InputError::new(cause).into());
        }
        self.settings.refuse_for("a save")?;
        let save = Save::read(name, progress)?;
        save.restore(&mut world);
        Ok((world, save.marks))
    }

    fn dice(&self, progress: &Progress) -> Result<Dice, InputError> {
        let Some(path) = &self.rolls else {
            return Ok(Dice::Seeded {
                seed: self.seed.unwrap_or_else(fresh_seed),
                run: self.run.unwrap_or(0),
            });
        };
        let warnings = progress.warnings();
        for (flag, value) in [("--seed", self.seed), ("--run", self.run)] {
            if value.is_some() {
                warnings.add(format!("{flag} is ignored, since --rolls gives every roll"));
            }
        }
        let rolls = read_text(path, warnings)?;
        Dice::parse_rolls(&rolls).map_err(|error| error.within(path.display()))
    }

    fn move_source(&self, world: &World, progress: &Progress) -> CommandResult<MoveSource<'_>> {
        let warnings = progress.warnings();
        if let Some(strategy) = &self.strategy {
            let scenario = &world.cast().scenario;
            let lineup = world.lineup();
            let pilot = open_pilot(strategy, scenario, &lineup, progress)?;
            pilot.warn_of_dead_rules(scenario, &lineup, warnings);
            return Ok(MoveSource::Pilot(Box::new(pilot)));
        }

        if self.max_turns.is_some() {
            warnings.add("--max-turns is ignored, since it stops only --strategy");
        }
        let Some(path) = &self.script else {
            return Ok(MoveSource::StandardInput);
        };
        let code = read_text(path, warnings)?;
        Ok(MoveSource::Script { path, code })
    }

    /// The files that the save must not replace.
    fn inputs(&self, world: &World, source: &MoveSource) -> Vec<PathBuf> {
        let mut inputs = world.cast().scenario.inputs();
        if let MoveSource::Pilot(pilot) = source
            && let Some(strategy) = pilot.strategy()
        {
            inputs.extend(strategy.file.clone());
        }
        inputs.extend(self.script.clone());
        inputs.extend(self.rolls.clone());
        inputs
    }

    fn autoplay(
        &self,
        console: &Console<TerminalListener>,
        pilot: &Pilot,
        progress: &Progress,
    ) -> CommandResult {
        let mut fight = console.fight();
        fight.marks.autoplayed = true;

        let max_turns = self.max_turns.unwrap_or(DEFAULT_MAX_TURNS.get().into());
        for _ in 0..max_turns {
            if fight.world.ledger().outcome.is_some() || progress.is_cancelled() {
                return Ok(());
            }
            let choice = fight.world.choose(pilot);
            fight.play(choice).map_err(InputError::new)?;
        }
        if fight.world.ledger().outcome.is_none() {
            fight
                .listener
                .said("The fight is undecided at the turn limit.");
        }
        Ok(())
    }

    /// Saves whatever has gone wrong, and then gives the first cause of it.
    fn finish(
        &self,
        console: &Console<TerminalListener>,
        played: CommandResult,
        progress: &Progress,
    ) -> CommandResult {
        let fight = &mut *console.fight();
        let flushed = fight.listener.narrator.flush();
        fight.listener.save_at_end(&fight.world, fight.marks)?;

        if let Some(failure) = fight.listener.failure.take() {
            // The failure cancelled the script, which must not pass for Ctrl-C.
            signals::forget_ctrl_c(progress);
            return Err(failure);
        }
        if let Some(cause) = fight.bad_roll.take() {
            // Without `--rolls`, they came from a save.
            let rolls = self.rolls.as_deref().unwrap_or(Path::new("the rolls"));
            return Err(InputError::new(cause).within(rolls.display()).into());
        }
        played?;
        Ok(flushed?)
    }
}

fn run_script(console: &mut Console<TerminalListener>, path: &Path, code: &str) -> CommandResult {
    console.fight().listener.begin_command();
    let result = console.run_code(code);
    Ok(result.map_err(|error| error.within(path.display()))?)
}

fn run_standard_input(
    console: &mut Console<TerminalListener>,
    progress: &Progress,
) -> CommandResult {
    // A terminal that can't edit lines is read as a pipe is.
    if io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && let Ok(editor) = LineEditor::new()
    {
        run_prompt(console, editor, progress)
    } else {
        run_piped_commands(console, progress)
    }
}
