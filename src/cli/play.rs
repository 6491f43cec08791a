use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bevy::prelude::World;

use super::failure::{Failure, Outcome};
use super::lines::Lines;
use super::narrator::Narrator;
use super::options::{STRATEGY_HELP, Settings, count, open_pilot};
use super::output::{Stream, note};
use super::prompt::Prompt;
use super::signals;
use super::terminal::{SaveTarget, Terminal};
use crate::battle::{Battle, BattleInternals, Command, Dice};
use crate::console::{self, Change, Console, Listener, is_unfinished};
use crate::input::{InputError, Spot, read_text};
use crate::odds::Pilot;
use crate::output::Output;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::save::{Marks, Save};
use crate::sim::DEFAULT_MAX_TURNS;

/// One command from a pipe may span this many lines.
const MAX_COMMAND_LINES: u32 = 1_000;
/// Commands go on after the output's reader has gone, for the sake of the save and the exit status.
/// But their source may be endless, as `yes` is.
const MAX_UNHEARD_COMMANDS: u32 = 100_000;

/// Fight in the terminal, by moves or by Rhai
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  dwemthy play\n  dwemthy play scuba --seed 7 --save fight.json\n  dwemthy play scuba --strategy bomb --json\n  echo 'while array.len > 0 && rabbit.life > 0 { rabbit * array }' | dwemthy play scuba"
)]
pub(super) struct Play {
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

impl Play {
    pub fn run(self, progress: &Progress) -> Outcome {
        let progress = progress.clone();
        let thread = console::thread().spawn(move || self.run_here(&progress));
        let thread =
            thread.map_err(|error| Failure::Other(format!("can't start the console: {error}")))?;
        signals::leave_ctrl_c_to_others();
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    fn run_here(&self, progress: &Progress) -> Outcome {
        let (world, marks) = self.open(progress)?;
        let (scenario, warnings) = (world.cast().scenario.clone(), progress.warnings());
        let open_pilot = |strategy: &String| -> Outcome<Pilot> {
            let lineup = world.lineup();
            open_pilot(strategy, &scenario, &lineup, progress)
                .inspect(|pilot| pilot.warn_of_dead_rules(&scenario, &lineup, warnings))
        };
        let pilot = self.strategy.as_ref().map(open_pilot).transpose()?;
        if pilot.is_none() && self.max_turns.is_some() {
            warnings.add("--max-turns is ignored, since it stops only --strategy");
        }
        let script = self
            .script
            .as_ref()
            .map(|path| read_text(path, warnings).map(|code| (path, code)))
            .transpose()?;
        let rules = pilot
            .as_ref()
            .and_then(|pilot| pilot.strategy()?.file.clone());
        let inputs = scenario
            .inputs()
            .into_iter()
            .chain(rules)
            .chain(self.script.clone())
            .chain(self.rolls.clone());
        let output = self
            .save
            .as_deref()
            .map(|path| Output::guarded(path, inputs))
            .transpose()?;
        let narrator = Narrator::new(Stream::beside(output.as_ref()), self.json);
        let mut terminal = Terminal::new(narrator, output.map(SaveTarget::new), progress.clone());
        // A file that can't be written is found out before the fight, not after it.
        terminal.save(&world, marks)?;
        terminal.narrator.introduce(&world)?;

        let mut console = Console::new(world, marks, terminal, progress.clone());
        let prompt = (io::stdin().is_terminal() && io::stdout().is_terminal())
            .then(Prompt::new)
            .flatten();
        let outcome = match (pilot, script, prompt) {
            (Some(pilot), ..) => self.autoplay(&console, &pilot, progress),
            (_, Some((path, code)), _) => {
                console.fight().listener.begin_command();
                console
                    .run_code(&code)
                    .map_err(|error| error.within(path.display()).into())
            }
            (_, _, Some(prompt)) => converse(&mut console, prompt, progress),
            _ => read_commands(&mut console, progress),
        };

        let fight = &mut *console.fight();
        let flushed = fight.listener.narrator.flush().map_err(Failure::from);
        fight.listener.finish(&fight.world, fight.marks)?;
        if let Some(failure) = fight.listener.failure.take() {
            // The failure cancelled the script, which must not pass for Ctrl-C.
            signals::forget_ctrl_c(progress);
            return Err(failure);
        }
        if let Some(cause) = fight.bad_roll.take() {
            return Err(InputError::new(cause)
                .within(
                    self.rolls
                        .as_deref()
                        .unwrap_or(Path::new("the rolls"))
                        .display(),
                )
                .into());
        }
        outcome.and(flushed)
    }

    fn open(&self, progress: &Progress) -> Outcome<(World, Marks)> {
        let (mut world, name) = (
            World::new(),
            self.scenario.as_deref().unwrap_or(Path::new("classic")),
        );
        if Save::is_at(name) {
            if self.seed.is_some() || self.run.is_some() || self.rolls.is_some() {
                return Err(InputError::new(
                    "a save brings its own dice, so it takes no --seed, --run or --rolls",
                )
                .into());
            }
            self.settings.refuse_for("a save")?;
            let save = Save::read(name, progress)?;
            save.restore(&mut world);
            return Ok((world, save.marks));
        }
        let scenario = self.settings.open(name, progress)?;
        let dice = match &self.rolls {
            Some(path) => {
                for (flag, _) in [("--seed", self.seed), ("--run", self.run)]
                    .iter()
                    .filter(|(_, value)| value.is_some())
                {
                    progress
                        .warnings()
                        .add(format!("{flag} is ignored, since --rolls gives every roll"));
                }
                Dice::parse_rolls(&read_text(path, progress.warnings())?)
                    .map_err(|error| error.within(path.display()))?
            }
            None => Dice::Seeded {
                seed: self.seed.unwrap_or_else(fresh_seed),
                run: self.run.unwrap_or(0),
            },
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
            fight
                .change(Change::Command(Command::Play(choice)))
                .map_err(InputError::new)?;
        }
        if fight.world.ledger().outcome.is_none() {
            fight
                .listener
                .said("The fight is undecided at the turn limit.");
        }
        Ok(())
    }
}

fn run_line(console: &mut Console<Terminal>, line: &str) -> Result<(), InputError> {
    console.fight().listener.begin_command();
    console.run_line(line)
}

/// Whether output or the dice have failed, which ends the game.
fn is_broken(console: &Console<Terminal>) -> bool {
    let fight = console.fight();
    fight.listener.failure.is_some() || fight.bad_roll.is_some()
}

fn converse(console: &mut Console<Terminal>, mut prompt: Prompt, progress: &Progress) -> Outcome {
    let moves = crate::console::moves(&console.fight().world);
    console
        .fight()
        .listener
        .said(&format!("Moves: {moves}. Type help for more, or quit."));
    loop {
        console.fight().listener.narrator.flush()?;
        let typed = signals::at_prompt(|| prompt.read(console.vocabulary()))?;
        let Some(line) = typed.filter(|line| !console::is_quit(line)) else {
            return Ok(());
        };
        let result = run_line(console, &line);
        if is_broken(console) {
            return Ok(());
        }
        // Here Ctrl-C stops a script, and the game goes on.
        if progress.is_cancelled() {
            prompt.drop_rest_of_paste();
        }
        signals::forget_ctrl_c(progress);
        let fight = &mut *console.fight();
        fight.listener.save(&fight.world, fight.marks)?;
        fight.listener.narrator.flush()?;
        result.unwrap_or_else(|error| note(format_args!("error: {error}")));
    }
}

fn read_commands(console: &mut Console<Terminal>, progress: &Progress) -> Outcome {
    let lines = Lines::from_stdin(progress.warnings().clone());
    let next = |console: &Console<Terminal>| {
        lines.next(progress, || {
            let fight = &mut *console.fight();
            fight.listener.narrator.flush()?;
            fight.listener.save_if_due(&fight.world, fight.marks)
        })
    };
    let (mut number, mut any_failed) = (0, false);
    let mut unheard_commands = 0;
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
            let within = if let Spot::Line(line) = error.spot() {
                line - 1
            } else {
                0
            };
            note(format_args!(
                "error: {}",
                error.moved_to(Spot::Line(first + within))
            ));
        }
        if console.fight().listener.narrator.is_unheard() {
            unheard_commands += 1;
            if unheard_commands == MAX_UNHEARD_COMMANDS || io::stdin().is_terminal() {
                note(format_args!(
                    "The output was closed, so play stopped after line {number}."
                ));
                break;
            }
        }
    }
    if any_failed && !io::stdin().is_terminal() {
        Err(Failure::Reported)
    } else {
        Ok(())
    }
}
