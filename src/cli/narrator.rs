//! Tells a fight on standard output, in words or as JSON.

use std::io::{self, BufWriter, Write};

use bevy::prelude::World;
use serde::Serialize;

use super::output::{Stream, note};
use crate::battle::{Battle, BattleInternals, Command, Dice};
use crate::console::{self, Change};
use crate::text::{json_text, printable, printable_lines};

pub(super) struct Narrator {
    out: BufWriter<Box<dyn Write + Send>>,
    stream: Stream,
    json: bool,
    /// The turns that may yet end with both fighters' status.
    statuses_left: u64,
}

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
    pub fn new(stream: Stream, json: bool) -> Self {
        Self {
            out: stream.writer(),
            stream,
            json,
            statuses_left: u64::MAX,
        }
    }

    /// A script that plays on and on would spend most of its time limit on status blocks.
    pub fn begin_command(&mut self) {
        self.statuses_left = 1_000;
    }

    /// The scenario, the dice and the fighters. Under `--json`, only the dice, on standard error.
    pub fn introduce(&mut self, world: &World) -> io::Result<()> {
        let dice = match &world.ledger().dice {
            Dice::Seeded { seed, run } => format!("seed {seed}, run {run}"),
            Dice::Scripted { .. } => "scripted rolls".into(),
        };
        let blueprint = &world.cast().scenario.blueprint;
        self.say(&format!("{} ({dice})", printable(&blueprint.name)))?;
        if self.json {
            return Ok(());
        }
        [&blueprint.story, &blueprint.tip]
            .into_iter()
            .flatten()
            .try_for_each(|text| self.say(text))?;
        self.show_status(world)
    }

    pub fn tell(&mut self, change: &Change, world: &World) -> io::Result<()> {
        let lines = || {
            world
                .happenings()
                .iter()
                .map(|happening| happening.line(world.cast()))
        };
        match *change {
            Change::Start(..) => self.introduce(world),
            Change::Command(Command::Play(choice)) if self.json => {
                let status = world.status();
                let (hero, foe) = (status.hero_stats, world.cast().name(status.foe));
                let line = TurnLine {
                    turn: status.turns,
                    choice: world.cast().rulebook().token(choice),
                    lines: lines().collect(),
                    life: hero.life,
                    bombs: hero.bombs,
                    foe,
                    foe_life: status.foe_stats.life,
                };
                writeln!(self.out, "{}", json_text(&line)?)
            }
            Change::Command(Command::Play(choice)) => {
                let name = printable(&world.cast().rulebook().rule(choice).name);
                writeln!(self.out, "Turn {}: {name}", world.ledger().record.turns())?;
                lines().try_for_each(|line| writeln!(self.out, "{}", printable(&line)))?;
                self.statuses_left = self.statuses_left.saturating_sub(1);
                if self.statuses_left > 0 {
                    self.show_status(world)
                } else {
                    Ok(())
                }
            }
            _ if self.json => Ok(()),
            Change::Command(Command::Edit(_)) | Change::Rewind(_) => self.show_status(world),
        }
    }

    /// Anything but a turn. Under `--json` it goes to standard error.
    pub fn say(&mut self, text: &str) -> io::Result<()> {
        if !self.json {
            return writeln!(self.out, "{}", printable_lines(text));
        }
        self.flush().inspect(|()| note(printable_lines(text)))
    }

    /// Whether the reader has gone.
    pub fn is_unheard(&self) -> bool {
        self.stream.is_closed()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }

    fn show_status(&mut self, world: &World) -> io::Result<()> {
        writeln!(self.out, "{}\n", console::status(world))
    }
}
