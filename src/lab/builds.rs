//! Who meets in a comparison: each strategy, with each build.

use std::sync::Arc;

use crate::input::InputError;
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::scenario::{Scenario, Setting};
use crate::sim::Job;
use crate::text::quoted;

const MAX_COMPARED: usize = 32;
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

/// A build is settings with commas between them. If there are any, the scenario as it is takes part too.
pub(crate) fn contenders(
    job: &Job,
    strategies: &[String],
    builds: &[String],
    progress: &Progress,
) -> Result<Vec<Contender>, InputError> {
    let count = strategies.len() * (builds.len() + 1);
    if !(2..=MAX_COMPARED).contains(&count) {
        let what = if builds.is_empty() {
            "strategies"
        } else {
            "pairs of a strategy and a build"
        };
        return Err(InputError::new(format!(
            "a comparison takes from 2 to {MAX_COMPARED} {what}, not {count}"
        )));
    }
    let mut scenarios = vec![(None, job.scenario.clone())];
    for build in builds {
        scenarios.push((Some(build), built(build, &job.scenario, progress)?));
    }
    let mut contenders = Vec::new();
    for (build, scenario) in scenarios {
        for strategy in strategies {
            let pilot = Pilot::from_argument(strategy, &scenario, &progress.part())?;
            let job = Job {
                scenario: scenario.clone(),
                pilot,
                ..*job
            };
            job.warn_of_dead_rules(progress);
            let name = match build.map_or(UNCHANGED, String::as_str) {
                _ if builds.is_empty() => strategy.clone(),
                build if strategies.len() == 1 => build.into(),
                build => format!("{build}: {strategy}"),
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

fn built(
    build: &str,
    scenario: &Scenario,
    progress: &Progress,
) -> Result<Arc<Scenario>, InputError> {
    let refuse = |cause| InputError::new(cause).within(format!("--build {}", quoted(build)));
    let settings = split(build)
        .into_iter()
        .map(|text| Setting::parse(text, scenario).map_err(refuse));
    let settings: Vec<Setting> = settings.collect::<Result<_, _>>()?;
    let built = scenario.with(settings.clone())?;
    settings
        .iter()
        .for_each(|setting| setting.warn(&built, progress.warnings()));
    Ok(built.into())
}

/// A comma may also stand in a key, between thousands, or in brackets.
fn split(build: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in build.char_indices() {
        let (is_in_value, rest) = (
            || build[start..at].contains('='),
            &build[at + c.len_utf8()..],
        );
        let is_thousands = || {
            rest.get(..3)
                .is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
        };
        match c {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' | ';' if depth <= 0 && is_in_value() && (c == ';' || !is_thousands()) => {
                parts.push(&build[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.extend(Some(&build[start..]).filter(|last| parts.is_empty() || !last.trim().is_empty()));
    parts
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_comma_after_a_value_ends_a_setting() {
        let parts = ["Dragon, Red.life=1,200", " A.blow=max(d4, d6)", "B.life=3"];
        assert_eq!(
            super::split(&format!("{},{};{},", parts[0], parts[1], parts[2])),
            parts
        );
    }
}
