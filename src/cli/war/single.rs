//! Fighting one war, with a row of CSV for each tick.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::cli::failure::CommandResult;
use crate::cli::output::{titles, with_bar};
use crate::output::Output;
use crate::progress::Progress;
use crate::text::{csv_text, printable};
use crate::war::{Census, Plan, War};

pub struct SingleWar<'a> {
    pub plan: &'a Plan,
    pub war: War,
    pub max_ticks: u64,
    /// Without the time spent in writing.
    pub time_in_ticks: Duration,
}

impl<'a> SingleWar<'a> {
    /// Fights until the war is over, reaches `max_ticks`, or is cancelled.
    pub fn fight(
        plan: &'a Plan,
        max_ticks: u64,
        csv: Option<&Output>,
        progress: &Progress,
    ) -> CommandResult<Self> {
        let mut single = Self {
            plan,
            war: War::muster(plan)?,
            max_ticks,
            time_in_ticks: Duration::ZERO,
        };
        progress.restart(max_ticks);
        with_bar(progress, "ticks", || match csv {
            Some(csv) => csv.stream(|out| single.fight_and_write(out, progress)),
            None => {
                while single.goes_on(progress) {
                    single.tick(progress);
                }
                Ok(())
            }
        })?;
        Ok(single)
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
    }

    fn write_titles(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut row = titles(["tick", "heroes", "arrays", "foes", "turns"]);
        if self.plan.has_regiments() {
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
        if self.plan.has_regiments() {
            for regiment in self.war.regiments() {
                write!(out, ",{}", regiment.lost)?;
            }
        }
        writeln!(out)
    }
}
