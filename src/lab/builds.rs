//! Who meets in a comparison: each strategy, with each build.

use std::sync::Arc;

use crate::input::InputError;
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::scenario::{Scenario, Setting};
use crate::sim::Job;
use crate::text::quoted;

const MAX_CONTENDERS: usize = 32;
const UNCHANGED: &str = "as it is";

/// A strategy as it was given, and the build that it plays, unless that is the scenario as it is.
#[derive(Clone, Debug)]
pub(crate) struct Contender {
    /// What tells it from the others.
    pub name: String,
    pub strategy: String,
    pub build: Option<String>,
    pub job: Job,
}

/// A build is settings with commas between them. The scenario as it is always takes part.
pub(crate) fn contenders(
    job: &Job,
    strategies: &[String],
    builds: &[String],
    progress: &Progress,
) -> Result<Vec<Contender>, InputError> {
    check_count(strategies.len(), builds.len())?;
    let mut scenarios = vec![(None, job.scenario.clone())];
    for build in builds {
        scenarios.push((Some(build), with_build(&job.scenario, build, progress)?));
    }

    let mut contenders = Vec::new();
    for (build, scenario) in scenarios {
        let build_name = build.map_or(UNCHANGED, String::as_str);
        for strategy in strategies {
            let job = Job {
                scenario: scenario.clone(),
                pilot: Pilot::from_argument(strategy, &scenario, &progress.part())?,
                ..*job
            };
            job.warn_of_dead_rules(progress);
            let name = if builds.is_empty() {
                strategy.clone()
            } else if strategies.len() == 1 {
                build_name.into()
            } else {
                format!("{build_name}: {strategy}")
            };
            contenders.push(Contender {
                name,
                strategy: strategy.clone(),
                build: build.cloned(),
                job,
            });
        }
    }
    Ok(contenders)
}

fn check_count(strategies: usize, builds: usize) -> Result<(), InputError> {
    let count = strategies * (builds + 1);
    if (2..=MAX_CONTENDERS).contains(&count) {
        return Ok(());
    }
    let what = if builds == 0 {
        "strategies"
    } else {
        "pairs of a strategy and a build"
    };
    Err(InputError::new(format!(
        "a comparison takes from 2 to {MAX_CONTENDERS} {what}, not {count}"
    )))
}

fn with_build(
    scenario: &Scenario,
    build: &str,
    progress: &Progress,
) -> Result<Arc<Scenario>, InputError> {
    let refuse = |cause| InputError::new(cause).within(format!("--build {}", quoted(build)));
    let mut settings = Vec::new();
    for text in split_settings(build) {
        settings.push(Setting::parse(text, scenario).map_err(refuse)?);
    }
    let changed = scenario.with(settings.clone())?;
    for setting in &settings {
        setting.warn(&changed, progress.warnings());
    }
    Ok(changed.into())
}

/// A comma may also stand in a key, between thousands, or in brackets.
fn split_settings(build: &str) -> Vec<&str> {
    let mut settings = Vec::new();
    let mut start = 0;
    let mut open_brackets = 0;
    for (offset, character) in build.char_indices() {
        match character {
            '(' => open_brackets += 1,
            ')' => open_brackets -= 1,
            ',' if starts_with_three_digits(&build[offset + 1..]) => {}
            ',' | ';' if open_brackets <= 0 && build[start..offset].contains('=') => {
                settings.push(&build[start..offset]);
                start = offset + 1;
            }
            _ => {}
        }
    }
    let last = &build[start..];
    if settings.is_empty() || !last.trim().is_empty() {
        settings.push(last);
    }
    settings
}

fn starts_with_three_digits(text: &str) -> bool {
    text.bytes().take(3).filter(u8::is_ascii_digit).count() == 3
}

#[cfg(test)]
mod tests {
    use super::split_settings;

    #[test]
    fn only_a_comma_after_a_value_ends_a_setting() {
        let settings = ["Dragon, Red.life=1,200", " A.blow=max(d4, d6)", "B.life=3"];
        let build = format!("{},{};{},", settings[0], settings[1], settings[2]);
        assert_eq!(split_settings(&build), settings);
    }
}
