//! The commands that give a report's figures again.

use super::study::{BEST_PLAY_TOLERANCE, Brief, Chapter};
use crate::sim::DEFAULT_MAX_TURNS;
use crate::text::printable_lines;

/// The commands for each figure of a chapter.
pub(super) fn for_chapter(chapter: &Chapter, brief: &Brief) -> Vec<String> {
    let command = |name: &str| format!("dwemthy {name} {}{}", file(chapter), set_flags(chapter));
    let simulation = |name: &str, strategies: &[String], runs: u64| {
        let dice = dice_flags(brief, Some(runs));
        format!("{}{}{dice}", command(name), strategy_flags(strategies))
    };
    let runs = chapter.paired.runs();
    let studied = &chapter.strategies[..1];

    let mut commands = vec![command("check")];
    if chapter.strategies.len() > 1 {
        commands.push(simulation("compare", &chapter.strategies, runs));
    }
    commands.push([command("odds"), flag("tolerance", BEST_PLAY_TOLERANCE)].concat());
    commands.push(simulation("sim", studied, chapter.why.runs) + " --why");
    commands.push(simulation("sim", studied, runs) + " --weights");
    if !chapter.verdicts.is_empty() {
        commands.push(command("verify"));
    }
    commands
}

/// The command for the whole page.
pub(super) fn for_page(chapters: &[Chapter], brief: &Brief) -> String {
    let files: Vec<String> = chapters.iter().map(file).collect();
    format!(
        "dwemthy report {}{}{}{} --html report.html",
        files.join(" "),
        set_flags(chapters.first().expect("a report has a scenario")),
        strategy_flags(&brief.strategies),
        dice_flags(brief, brief.runs),
    )
}

/// A name that starts with a dash must not pass for a flag.
fn file(chapter: &Chapter) -> String {
    if chapter.argument.starts_with('-') {
        shell_word(&format!("./{}", chapter.argument))
    } else {
        shell_word(&chapter.argument)
    }
}

fn set_flags(chapter: &Chapter) -> String {
    let settings = chapter.scenario.setting_texts();
    settings.iter().map(|text| flag("set", text)).collect()
}

fn strategy_flags(strategies: &[String]) -> String {
    strategies
        .iter()
        .map(|strategy| flag("strategy", strategy))
        .collect()
}

fn dice_flags(brief: &Brief, runs: Option<u64>) -> String {
    let mut flags = flag("seed", brief.seed);
    if let Some(runs) = runs {
        flags += &flag("runs", runs);
    }
    if brief.max_turns != DEFAULT_MAX_TURNS {
        flags += &flag("max-turns", brief.max_turns);
    }
    flags
}

/// A flag, after a space. A value that starts with a dash must not pass for another.
fn flag(name: &str, value: impl ToString) -> String {
    let value = value.to_string();
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!(" --{name}{separator}{}", shell_word(&value))
}

/// The text as one word of a POSIX shell.
fn shell_word(text: &str) -> String {
    let text = printable_lines(text);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@%+=:,./_-".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text
    } else {
        format!("'{}'", text.replace('\'', "'\\''"))
    }
}
