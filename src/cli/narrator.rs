//! Tells a fight on standard output, in words or as JSON.

use std::io::{self, BufWriter, Write};

use bevy::prelude::World;
use serde::Serialize;

use super::output::{ReportStream, note};
use crate::battle::{Battle, BattleInternals, Command, Dice};
use crate::console::{self, FightChange};
use crate::rules::Move;
use crate::text::{json_text, printable, printable_lines};

/// A script that plays on and on would spend most of its time limit on status blocks.
const STATUSES_PER_COMMAND: u64 = 1_000;

pub(super) struct Narrator {
    stream: ReportStream,
    out: BufWriter<Box<dyn Write + Send>>,
    is_json: bool,
    /// The turns that may yet end with the status of the hero and the foe.
    statuses_left: u64,
}

/// One turn under `--json`.
#[derive(Serialize)]
struct TurnLine<'a> {
    turn: u64,
    #[serde(rename = "move")]
    choice: String,
    lines: Vec<String>,
    life: i32,
    bombs: i32,
    foe: &'a str,
    foe_life: i32,
}

impl Narrator {
    pub fn new(stream: ReportStream, is_json: bool) -> Self {
        Self {
            stream,
            out: stream.writer(),
            is_json,
            statuses_left: u64::MAX,
        }
    }

    pub fn begin_command(&mut self) {
        self.statuses_left = STATUSES_PER_COMMAND;
    }

    /// The scenario, the dice and the creatures. Under `--json`, only the dice, on standard error.
    pub fn introduce(&mut self, world: &World) -> io::Result<()> {
        let dice = match &world.ledger().dice {
            Dice::Seeded { seed, run } => format!("seed {seed}, run {run}"),
            Dice::Scripted { .. } => "scripted rolls".into(),
        };
        let blueprint = &world.cast().scenario.blueprint;
        self.say(&format!("{} ({dice})", printable(&blueprint.name)))?;
        if self.is_json {
            return Ok(());
        }

        for text in blueprint.story.iter().chain(&blueprint.tip) {
            self.say(text)?;
        }
        self.show_status(world)
    }

    /// Tells of a change that `world` has just had.
    pub fn tell(&mut self, change: &FightChange, world: &World) -> io::Result<()> {
        match *change {
            FightChange::Start(..) => self.introduce(world),
            _ if self.is_unheard() => Ok(()),
            FightChange::Command(Command::Play(choice)) if self.is_json => {
                self.show_turn_as_json(choice, world)
            }
            FightChange::Command(Command::Play(choice)) => self.show_turn(choice, world),
            _ if self.is_json => Ok(()),
            FightChange::Command(Command::Edit(_)) | FightChange::Rewind(_) => {
                self.show_status(world)
            }
        }
    }

    /// Anything but a turn. Under `--json` it goes to standard error.
    pub fn say(&mut self, text: &str) -> io::Result<()> {
        if !self.is_json {
            return writeln!(self.out, "{}", printable_lines(text));
        }
        self.flush()?;
        note(printable_lines(text));
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Whether the reader has gone.
    pub fn is_unheard(&self) -> bool {
        self.stream.is_closed()
    }

    fn show_turn(&mut self, choice: Move, world: &World) -> io::Result<()> {
        let name = printable(&world.cast().rulebook().rule(choice).name);
        writeln!(self.out, "Turn {}: {name}", world.ledger().record.turns())?;
        for line in happening_lines(world) {
            writeln!(self.out, "{}", printable(&line))?;
        }

        self.statuses_left = self.statuses_left.saturating_sub(1);
        if self.statuses_left > 0 {
            self.show_status(world)?;
        }
        Ok(())
    }

    fn show_turn_as_json(&mut self, choice: Move, world: &World) -> io::Result<()> {
        let status = world.status();
        let line = TurnLine {
            turn: status.turns,
            choice: world.cast().rulebook().token(choice),
            lines: happening_lines(world).collect(),
            life: status.hero_stats.life,
            bombs: status.hero_stats.bombs,
            foe: world.cast().name(status.foe),
            foe_life: status.foe_stats.life,
        };
        writeln!(self.out, "{}", json_text(&line)?)
    }

    fn show_status(&mut self, world: &World) -> io::Result<()> {
        writeln!(self.out, "{}\n", console::status(world))
    }
}

fn happening_lines(world: &World) -> impl Iterator<Item = String> {
    let happenings = world.happenings().iter();
    happenings.map(|happening| happening.line(world.cast()))
}
