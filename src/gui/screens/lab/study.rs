//! A question for the lab, answered on a thread that shows its findings as they grow.

use std::error::Error;
use std::sync::{Arc, Mutex};

use super::answers::Search;
use super::form::{Form, Question, lines};
use crate::gui::platform::threads::lock;
use crate::input::chance;
use crate::lab::{
    Claim, MATCHUP_TURNS, Matchups, Paired, Point, Sweep, Tune, Tuned, VERIFY_SEED, Vary, Verdict,
    Weight, contenders, default_tolerance, weights,
};
use crate::odds::Pilot;
use crate::optimize::Optimize;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::{Explanation, Job, Tally};
use crate::strategy;

/// The win rate after so many runs.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub runs: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
}

pub enum Findings {
    Simulation {
        job: Job,
        tally: Box<Tally>,
        estimates: Vec<Estimate>,
    },
    Comparison {
        names: Vec<String>,
        paired: Paired,
    },
    Sweep {
        sweep: Sweep,
        points: Vec<Point>,
    },
    Tuning {
        vary: Vary,
        target: f64,
        points: Vec<Point>,
        tuned: Option<Tuned>,
    },
    Weights(Vec<Weight>),
    Why {
        job: Job,
        explanation: Box<Explanation>,
    },
    Matchups(Matchups),
    Search {
        job: Job,
        search: Search,
    },
    Verdicts(Vec<Verdict>),
}

/// The seed, and what has been found with it.
pub type SharedFindings = Arc<Mutex<Option<(u64, Findings)>>>;

pub fn answer(
    form: &Form,
    scenario: &Arc<Scenario>,
    findings: &SharedFindings,
    progress: &Progress,
) -> Result<(), Box<dyn Error>> {
    let seed = if form.question == Question::Verify {
        form.seed()?.unwrap_or(VERIFY_SEED)
    } else {
        form.seed_or_fresh()?
    };
    progress.warnings().extend(scenario.warnings());
    let scenario = form.changed(scenario, progress)?;
    let strategy = match form.question {
        Question::Compare | Question::Optimize | Question::Verify => strategy::DEFAULT,
        // Best play against the whole array is not wanted, and may be out of reach.
        Question::Matchups if Pilot::names_best(&form.strategy) => strategy::DEFAULT,
        _ => &form.strategy,
    };
    let job = Job::new(
        scenario.clone(),
        Pilot::from_argument(strategy, &scenario, &progress.part())?,
        seed,
    );
    let post = |found| *lock(findings) = Some((seed, found));
    match form.question {
        Question::Simulate => {
            let (mut estimates, extent) = (Vec::new(), form.extent()?);
            progress.restart(extent.runs);
            job.run_watched(extent, progress, |tally| {
                estimates.push(Estimate {
                    runs: tally.runs(),
                    win_rate: tally.win_rate(),
                    interval: tally.interval(),
                });
                post(Findings::Simulation {
                    job: job.clone(),
                    tally: Box::new(tally.clone()),
                    estimates: estimates.clone(),
                });
            });
        }
        Question::Compare => {
            let rivals = contenders(&job, &lines(&form.rivals), &lines(&form.builds), progress)?;
            let (names, jobs): (Vec<String>, Vec<Job>) = rivals
                .into_iter()
                .map(|rival| (rival.name, rival.job))
                .unzip();
            Paired::play(&jobs, form.extent()?, progress, |paired| {
                post(Findings::Comparison {
                    names: names.clone(),
                    paired: paired.clone(),
                })
            });
        }
        Question::Sweep => {
            let axes = form
                .vary
                .iter()
                .filter(|text| !text.trim().is_empty())
                .map(|text| Vary::parse(text, &scenario));
            let sweep = Sweep::new(&job, axes.collect::<Result<_, _>>()?)?;
            post(Findings::Sweep {
                sweep: sweep.clone(),
                points: Vec::new(),
            });
            for point in sweep.points(&job, form.extent()?, progress) {
                let point = point?;
                if let Some((_, Findings::Sweep { points, .. })) = &mut *lock(findings) {
                    points.push(point);
                }
            }
        }
        Question::Tune => {
            let (vary, target) = (
                Vary::parse(&form.vary[0], &scenario)?,
                chance(form.target.trim()).map_err(|why| format!("the target: {why}"))?,
            );
            let mut seen = std::collections::BTreeMap::new();
            let tune = Tune {
                job: &job,
                vary: &vary,
                target,
                tolerance: default_tolerance(target),
                extent: form.extent()?,
                progress,
            };
            let tuned = tune.run(|points| {
                seen.extend(points.into_iter().map(|point| (point.values[0], point)));
                post(Findings::Tuning {
                    vary: vary.clone(),
                    target,
                    points: seen.values().cloned().collect(),
                    tuned: None,
                });
            })?;
            post(Findings::Tuning {
                tuned,
                vary,
                target,
                points: seen.into_values().collect(),
            });
        }
        Question::Weights => drop(weights(&job, form.extent()?, progress, |weights| {
            post(Findings::Weights(weights))
        })?),
        Question::Why => {
            let runs = form.extent()?.runs;
            job.warn_of_dead_rules(progress);
            progress.restart(runs);
            post(Findings::Why {
                explanation: job.explain(0..runs, progress).into(),
                job,
            });
        }
        Question::Matchups => {
            let job = Job {
                max_turns: MATCHUP_TURNS,
                ..job
            };
            post(Findings::Matchups(Matchups::play(
                &job,
                &form.strategy,
                form.extent()?,
                progress,
            )?));
        }
        Question::Optimize => {
            let post = |search| {
                post(Findings::Search {
                    job: job.clone(),
                    search,
                })
            };
            let optimize = Optimize {
                job: &job,
                effort: 1.0,
                runs: None,
                progress,
            };
            post(Search::Ended(
                optimize
                    .run(|strategy, rate| post(Search::Going(strategy.clone(), rate)))?
                    .into(),
            ));
        }
        Question::Verify => {
            let (claims, mut verdicts) = (Claim::all(&scenario, progress)?, Vec::new());
            if claims.is_empty() {
                return Err(Claim::NONE.into());
            }
            for decided in claims
                .iter()
                .map_while(|claim| claim.decide(seed, job.threads, progress))
            {
                verdicts.extend(decided);
                post(Findings::Verdicts(verdicts.clone()));
            }
        }
    }
    Ok(())
}
