use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bevy::prelude::World;
use clap::value_parser;

use super::failure::{Failure, Outcome};
use super::lines::Lines;
use super::narrator::Narrator;
use super::options::{STRATEGY_HELP, open_pilot, open_scenario};
use super::output::note;
use super::prompt::Prompt;
use crate::battle::{Battle, BattleInternals, Command, Dice};
use crate::console::{self, Change, Console, Listener, is_unfinished};
use crate::input::{InputError, Spot, read_text};
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::save::{Marks, Save};
use crate::sim::DEFAULT_MAX_TURNS;

/// One command from a pipe may span this many lines.
const MAX_COMMAND_LINES: u32 = 1_000;

/// Fight in the terminal, by moves or by Rhai
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  dwemthy play\n  dwemthy play scuba --seed 7 --save fight.json\n  dwemthy play scuba --strategy bomb --json\n  echo 'while array.len > 0 && rabbit.life > 0 { rabbit * array }' | dwemthy play scuba"
)]
pub(super) struct Play {
    /// A built-in's name, a TOML file, or a save to go on with [default: classic]
    scenario: Option<PathBuf>,
    /// Fixes every roll [default: a fresh one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Which of the seed's runs to play, as sim numbers them [default: 0]
    #[arg(long, value_name = "K")]
    run: Option<u64>,
    /// Take the rolls from a file of whitespace-separated integers
    #[arg(long, value_name = "FILE")]
    rolls: Option<PathBuf>,
    #[arg(long, value_name = "S", help = STRATEGY_HELP)]
    strategy: Option<String>,
    /// Where --strategy stops an undecided fight [default: 1000000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    max_turns: Option<u64>,
    /// Run a Rhai file, and end
    #[arg(long, value_name = "FILE", conflicts_with = "strategy")]
    script: Option<PathBuf>,
    /// Keep the fight in this file as it goes
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one line of JSON a turn, and nothing else
    #[arg(long)]
    json: bool,
}

/// Narrates the fight and keeps its save.
struct Terminal {
    narrator: Narrator,
    save: Option<PathBuf>,
    /// When the first change that is not in the save was made.
    unsaved_since: Option<Instant>,
    /// A failure to write, which also stops the script that caused it.
    failure: Option<Failure>,
    stop: Progress,
}

impl Terminal {
    fn save(&mut self, world: &World, marks: Marks) -> Outcome {
        self.unsaved_since = None;
        Ok(self.save.as_ref().map_or(Ok(()), |path| Save::of(world, marks).write(path))?)
    }

    fn save_if_due(&mut self, world: &World, marks: Marks) -> Outcome {
        if self.unsaved_since.is_some_and(|since| since.elapsed() >= Duration::from_secs(1)) {
            self.save(world, marks)
        } else {
            Ok(())
        }
    }

    fn check(&mut self, outcome: Outcome) {
        if let Err(failure) = outcome {
            self.failure.get_or_insert(failure);
            self.stop.cancel();
        }
    }
}

impl Listener for Terminal {
    fn changed(&mut self, change: Change, world: &World, marks: Marks) {
        self.unsaved_since.get_or_insert_with(Instant::now);
        let outcome =
            self.narrator.tell(&change, world).map_err(Failure::from).and_then(|()| self.save_if_due(world, marks));
        self.check(outcome);
    }

    fn said(&mut self, text: &str) {
        let outcome = self.narrator.say(text).and_then(|()| self.narrator.flush()).map_err(Failure::from);
        self.check(outcome);
    }
}

impl Play {
    pub fn run(self, progress: &Progress) -> Outcome {
        let progress = progress.clone();
        let thread = console::thread().spawn(move || self.run_here(&progress));
        let thread = thread.map_err(|error| Failure::Other(format!("can't start the console: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn run_here(&self, progress: &Progress) -> Outcome {
        let (world, marks) = self.open(progress)?;
        let pilot = self
            .strategy
            .as_ref()
            .map(|strategy| open_pilot(strategy, &world.cast().scenario, progress))
            .transpose()?;
        let script = self.script.as_ref().map(|path| read_text(path).map(|code| (path, code))).transpose()?;
        self.save.as_ref().map(|path| Save::check_replaceable(path, progress)).transpose()?;
        let mut terminal = Terminal {
            narrator: Narrator::new(self.json),
            save: self.save.clone(),
            unsaved_since: None,
            failure: None,
            stop: progress.clone(),
        };
        // A file that can't be written is found out before the fight, not after it.
        if self.save.as_ref().is_some_and(|path| !path.exists()) {
            terminal.save(&world, marks)?;
        }
        terminal.narrator.introduce(&world)?;

        let mut console = Console::new(world, marks, terminal, progress.clone());
        let prompt = (io::stdin().is_terminal() && io::stdout().is_terminal()).then(Prompt::new).flatten();
        let outcome = match (pilot, script, prompt) {
            (Some(pilot), ..) => self.autoplay(&console, &pilot, progress),
            (_, Some((path, code)), _) => {
                console.fight().listener.narrator.begin_command();
                console.run_code(&code).map_err(|error| error.within(path.display()).into())
            }
            (_, _, Some(prompt)) => converse(&mut console, prompt, progress),
            _ => read_commands(&mut console, progress),
        };

        let fight = &mut *console.fight();
        let saved = fight.listener.save(&fight.world, fight.marks);
        let flushed = fight.listener.narrator.flush();
        saved?;
        if let Some(failure) = fight.listener.failure.take() {
            progress.resume();
            return Err(failure);
        }
        if let Some(cause) = fight.bad_roll.take() {
            return Err(InputError::new(cause)
                .within(self.rolls.as_deref().unwrap_or(Path::new("the rolls")).display())
                .into());
        }
        outcome.and(flushed.map_err(Failure::from))
    }

    fn open(&self, progress: &Progress) -> Outcome<(World, Marks)> {
        let (mut world, name) = (World::new(), self.scenario.as_deref().unwrap_or(Path::new("classic")));
        if Save::is_at(name) {
            if self.seed.is_some() || self.run.is_some() || self.rolls.is_some() {
                return Err(
                    InputError::new("a save brings its own dice, so it takes no --seed, --run or --rolls").into()
                );
            }
            let save = Save::read(name, progress)?;
            save.restore(&mut world);
            return Ok((world, save.marks));
        }
        let scenario = open_scenario(name)?;
        let dice = match &self.rolls {
            Some(path) => Dice::parse_rolls(&read_text(path)?).map_err(|error| error.within(path.display()))?,
            None => Dice::Seeded { seed: self.seed.unwrap_or_else(fresh_seed), run: self.run.unwrap_or(0) },
        };
        world.start_battle(scenario, dice);
        Ok((world, Marks::default()))
    }

    fn autoplay(&self, console: &Console<Terminal>, pilot: &Pilot, progress: &Progress) -> Outcome {
        let mut fight = console.fight();
        fight.marks.autoplayed = true;
        for _ in 0..self.max_turns.unwrap_or(DEFAULT_MAX_TURNS.get().into()) {
            if fight.world.ledger().outcome.is_some() || progress.is_cancelled() {
                return Ok(());
            }
            let choice = fight.world.choose(pilot);
            fight.change(Change::Command(Command::Play(choice))).map_err(InputError::new)?;
        }
        if fight.world.ledger().outcome.is_none() {
            fight.listener.said("The fight is undecided at the turn limit.");
        }
        Ok(())
    }
}

fn run_line(console: &mut Console<Terminal>, line: &str) -> Result<(), InputError> {
    console.fight().listener.narrator.begin_command();
    console.run_line(line)
}

/// Whether output or the dice have failed, which ends the game.
fn is_broken(console: &Console<Terminal>) -> bool {
    let fight = console.fight();
    fight.listener.failure.is_some() || fight.bad_roll.is_some()
}

fn converse(console: &mut Console<Terminal>, mut prompt: Prompt, progress: &Progress) -> Outcome {
    console.fight().listener.said("Moves: ^ boomerang, / sword, % lettuce, * bomb. Type help for more, or quit.");
    loop {
        console.fight().listener.narrator.flush()?;
        let Some(line) = prompt.read(console.vocabulary())?.filter(|line| !console::is_quit(line)) else {
            return Ok(());
        };
        let result = run_line(console, &line);
        if is_broken(console) {
            return Ok(());
        }
        // Here Ctrl-C stops a script, and the game goes on.
        progress.resume();
        let fight = &mut *console.fight();
        fight.listener.narrator.flush()?;
        result.unwrap_or_else(|error| note(format_args!("error: {error}")));
        if fight.listener.unsaved_since.is_some() {
            fight.listener.save(&fight.world, fight.marks)?;
        }
    }
}

fn read_commands(console: &mut Console<Terminal>, progress: &Progress) -> Outcome {
    let lines = Lines::from_stdin();
    let next = |console: &Console<Terminal>| {
        lines.next(progress, || {
            let fight = &mut *console.fight();
            fight.listener.narrator.flush()?;
            fight.listener.save_if_due(&fight.world, fight.marks)
        })
    };
    let (mut number, mut any_failed) = (0, false);
    while let Some(mut command) = next(console)?.filter(|line| !console::is_quit(line)) {
        number += 1;
        let first = number;
        while number - first < MAX_COMMAND_LINES && is_unfinished(&command) {
            let Some(line) = next(console)? else { break };
            command.extend(["\n", &line]);
            number += 1;
        }
        let result = run_line(console, &command);
        if is_broken(console) {
            break;
        }
        if let Err(error) = result {
            any_failed = true;
            console.fight().listener.narrator.flush()?;
            let within = if let Spot::Line(line) = error.spot() { line - 1 } else { 0 };
            note(format_args!("error: {}", error.moved_to(Spot::Line(first + within))));
        }
    }
    if any_failed && !io::stdin().is_terminal() { Err(Failure::Reported) } else { Ok(()) }
}
