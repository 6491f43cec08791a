//! Writing to a terminal or a pipe. Unlike with `println!`, a closed pipe is no failure.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::output::{IgnoreClosedPipe, Output};
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::text::{Table, grouped, json_text};

/// The unit of the solver's progress.
pub(super) const CELLS: &str = "cells solved";

/// Where a command's report goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Standard output, unless an output flag has taken it.
    pub fn beside(output: Option<&Output>) -> Self {
        if output.is_some_and(Output::is_stdout) {
            Self::Stderr
        } else {
            Self::Stdout
        }
    }

    pub fn writer(self) -> BufWriter<Box<dyn Write + Send>> {
        const BUFFER_BYTES: usize = 64 << 10;

        let writer: Box<dyn Write + Send> = match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        };
        let is_closed = self.closed_flag();
        let writer = Box::new(IgnoreClosedPipe { writer, is_closed });
        BufWriter::with_capacity(BUFFER_BYTES, writer)
    }

    /// Whether its reader has gone, so that work which would only be printed may stop.
    pub fn is_closed(self) -> bool {
        self.closed_flag().load(Relaxed)
    }

    fn closed_flag(self) -> &'static AtomicBool {
        static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);
        static IS_STDERR_CLOSED: AtomicBool = AtomicBool::new(false);

        match self {
            Self::Stdout => &IS_STDOUT_CLOSED,
            Self::Stderr => &IS_STDERR_CLOSED,
        }
    }

    pub fn print(self, text: impl Display) -> io::Result<()> {
        let mut out = self.writer();
        write!(out, "{text}")?;
        out.flush()
    }

    pub fn print_json(self, value: &impl Serialize) -> io::Result<()> {
        self.print(json_text(value)? + "\n")
    }
}

/// A line on standard error. If that is closed, there is nowhere to say so.
pub(super) fn note(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub(super) fn print(text: impl Display) -> io::Result<()> {
    Stream::Stdout.print(text)
}

pub(super) fn print_json(value: &impl Serialize) -> io::Result<()> {
    Stream::Stdout.print_json(value)
}

/// Rows in columns. `align` has `<` or `>` for each.
pub(super) fn table(align: &str, rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.width())
            .max()
            .unwrap_or(0)
    };
    let columns: Vec<(char, usize)> = align
        .chars()
        .enumerate()
        .map(|(column, side)| (side, width(column)))
        .collect();
    let line = |row: &Vec<String>| {
        let cell = |(cell, &(side, width)): (&String, &(char, usize))| {
            let padding = " ".repeat(width - cell.width());
            if side == '<' {
                format!("  {cell}{padding}")
            } else {
                format!("  {padding}{cell}")
            }
        };
        row.iter()
            .zip(&columns)
            .map(cell)
            .collect::<String>()
            .trim_end()
            .to_owned()
            + "\n"
    };
    rows.iter().map(line).collect()
}

/// A table's titles and rows.
pub(super) fn columns(
    Table {
        align,
        titles,
        rows,
        ..
    }: &Table,
) -> String {
    table(
        align,
        &[titles]
            .into_iter()
            .filter(|titles| !titles.is_empty())
            .chain(rows)
            .cloned()
            .collect::<Vec<_>>(),
    )
}

/// Each table that has rows, under a blank line and its caption.
pub(super) fn captioned(tables: &[Table]) -> String {
    let filled = tables.iter().filter(|table| !table.rows.is_empty());
    filled
        .map(|table| format!("\n{}\n{}", table.caption, columns(table)))
        .collect()
}

/// A JSON object, with the names of what was played.
pub(super) fn named(
    mut result: Value,
    scenario: &Scenario,
    strategy: Option<&dyn Display>,
) -> Value {
    result["scenario"] = scenario.name().into();
    if let Some(strategy) = strategy {
        result["strategy"] = strategy.to_string().into();
    }
    if !scenario.settings.is_empty() {
        result["set"] = scenario.setting_texts().into();
    }
    result
}

pub(super) fn titles<const N: usize>(titles: [&str; N]) -> Vec<String> {
    titles.map(String::from).into()
}

/// A bar of up to 30 marks for `count` out of `most`.
pub(super) fn bar(count: u64, most: u64) -> String {
    "#".repeat((count as f64 / most.max(1) as f64 * 30.0).ceil() as usize)
}

/// Does `work`, with a progress bar on a terminal once it has taken a moment.
pub(super) fn with_bar<T>(progress: &Progress, unit: &str, work: impl FnOnce() -> T) -> T {
    let (finished, waiting) = mpsc::channel::<()>();
    let solved_before = progress.cells_solved();
    let show = move || {
        let mut bar = None;
        while waiting.recv_timeout(Duration::from_millis(150)) == Err(RecvTimeoutError::Timeout) {
            let template = match progress.total() {
                0 => format!("{{spinner}} {{human_pos}} {unit}, {{elapsed}}{{msg}}"),
                _ => {
                    format!("{{wide_bar}} {{percent}}%  {{human_pos}} {unit}, {{eta}} left{{msg}}")
                }
            };
            let bar = bar.get_or_insert_with(ProgressBar::no_length);
            bar.set_style(
                ProgressStyle::with_template(&template)
                    .unwrap_or_else(|_| ProgressStyle::default_bar()),
            );
            bar.set_length(progress.total());
            bar.set_position(progress.done());
            // Work that is counted in runs stands still while it solves for best play.
            if unit != CELLS && progress.cells_solved() > solved_before {
                bar.set_message(format!(
                    ", {} {CELLS}",
                    grouped(progress.cells_solved() - solved_before)
                ));
            }
            bar.tick();
        }
        bar.inspect(ProgressBar::finish_and_clear);
    };
    std::thread::scope(|scope| {
        let _ = std::thread::Builder::new().spawn_scoped(scope, show);
        let result = work();
        drop(finished);
        result
    })
}
