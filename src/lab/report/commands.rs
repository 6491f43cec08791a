//! The commands that give a report's figures again.

use super::{BEST_PLAY_TOLERANCE, Brief, Chapter};
use crate::sim::DEFAULT_MAX_TURNS;
use crate::text::printable_lines;

/// A word for a POSIX shell.
fn word(text: &str) -> String {
    let text = printable_lines(text);
    let is_plain = !text.is_empty()
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c));
    if is_plain {
        text
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}

/// A value that starts with a dash must not pass for a flag.
fn flag(name: &str, value: impl ToString) -> String {
    let value = value.to_string();
    format!(
        " --{name}{}{}",
        if value.starts_with('-') { '=' } else { ' ' },
        word(&value)
    )
}

fn file(chapter: &Chapter) -> String {
    word(&format!(
        "{}{}",
        if chapter.argument.starts_with('-') {
            "./"
        } else {
            ""
        },
        chapter.argument
    ))
}

fn settings(chapter: &Chapter) -> String {
    chapter
        .scenario
        .setting_texts()
        .iter()
        .map(|setting| flag("set", setting))
        .collect()
}

fn strategies(all: &[String]) -> String {
    all.iter()
        .map(|strategy| flag("strategy", strategy))
        .collect()
}

fn dice(brief: &Brief, runs: Option<u64>) -> String {
    let max_turns =
        (brief.max_turns != DEFAULT_MAX_TURNS).then(|| flag("max-turns", brief.max_turns));
    [
        Some(flag("seed", brief.seed)),
        runs.map(|runs| flag("runs", runs)),
        max_turns,
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn of_chapter(chapter: &Chapter, brief: &Brief) -> Vec<String> {
    let start = |command: &str| format!("dwemthy {command} {}{}", file(chapter), settings(chapter));
    let played = |command: &str, by: &[String], runs: u64| {
        [start(command), strategies(by), dice(brief, Some(runs))].concat()
    };
    let (all, first, runs) = (
        &chapter.strategies[..],
        &chapter.strategies[..1],
        chapter.paired.runs(),
    );
    [
        Some(start("check")),
        (all.len() > 1).then(|| played("compare", all, runs)),
        Some([start("odds"), flag("tolerance", BEST_PLAY_TOLERANCE)].concat()),
        Some(played("sim", first, chapter.why.runs) + " --why"),
        Some(played("sim", first, runs) + " --weights"),
        (!chapter.verdicts.is_empty()).then(|| start("verify")),
    ]
    .into_iter()
    .flatten()
    .collect()
}

pub(super) fn of_page(chapters: &[Chapter], brief: &Brief) -> String {
    let files: Vec<String> = chapters.iter().map(file).collect();
    let settings = chapters.first().map(settings).unwrap_or_default();
    let flags = [
        settings,
        strategies(&brief.strategies),
        dice(brief, brief.runs),
    ]
    .concat();
    format!(
        "dwemthy report {}{flags} --html report.html",
        files.join(" ")
    )
}
