//! Fighting one war, with a row of CSV for each tick.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::remote::RemoteServer;
use crate::cli::failure::CommandResult;
use crate::cli::output::{titles, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::text::{csv_text, printable};
use crate::war::{Census, War};

pub struct SingleWar {
    pub war: War,
    /// Above 0 for a war that is resumed.
    pub first_tick: u64,
    pub max_ticks: u64,
    /// A war that keeps lives has detail, whether or not it was asked for.
    pub shows_detail: bool,
    /// Without the time spent in writing and in answering.
    pub time_in_ticks: Duration,
    pub server: Option<RemoteServer>,
}

impl SingleWar {
    pub fn new(war: War, max_ticks: u64, shows_detail: bool) -> Self {
        Self {
            first_tick: war.census().tick,
            war,
            max_ticks,
            shows_detail,
            time_in_ticks: Duration::ZERO,
            server: None,
        }
    }

    /// Fights until the war is over, reaches `max_ticks`, or is cancelled.
    pub fn fight(&mut self, csv: Option<&Output>, progress: &Progress) -> CommandResult {
        progress.restart(self.max_ticks.saturating_sub(self.first_tick));
        with_bar(progress, "ticks", || match csv {
            Some(csv) => csv.stream(|out| self.fight_and_write(out, progress)),
            None => {
                while self.goes_on(progress) {
                    self.tick(progress);
                }
                Ok(())
            }
        })?;
        Ok(())
    }

    fn fight_and_write(&mut self, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
        self.write_titles(out)?;
        self.write_row(out)?;
        while self.goes_on(progress) {
            self.tick(progress);
            self.write_row(out)?;
        }
        Ok(())
    }

    fn goes_on(&self, progress: &Progress) -> bool {
        self.war.census().tick < self.max_ticks && !self.war.is_over() && !progress.is_cancelled()
    }

    fn tick(&mut self, progress: &Progress) {
        let started = Instant::now();
        self.war.tick_within(self.max_ticks);
        self.time_in_ticks += started.elapsed();
        progress.advance(1);
        if let Some(server) = &mut self.server {
            server.answer_between_ticks(self.war.world_mut());
        }
    }

    fn write_titles(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut row = titles(["tick", "heroes", "arrays", "foes", "turns"]);
        if self.war.plan().has_regiments() {
            for regiment in self.war.regiments() {
                row.push(format!("lost: {}", printable(&regiment.name)));
            }
        }
        out.write_all(csv_text([row]).as_bytes())
    }

    fn write_row(&self, out: &mut dyn Write) -> io::Result<()> {
        let Census {
            tick,
            heroes,
            arrays,
            foes,
            turns,
        } = self.war.census();
        write!(out, "{tick},{heroes},{arrays},{foes},{turns}")?;
        if self.war.plan().has_regiments() {
            for regiment in self.war.regiments() {
                write!(out, ",{}", regiment.lost)?;
            }
        }
        writeln!(out)
    }
}
