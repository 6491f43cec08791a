//! A question for the lab, answered on a thread that shows its findings as they grow.

use std::error::Error;
use std::sync::{Arc, Mutex};

use crate::gui::look::widgets::whole;
use crate::gui::platform::threads::lock;
use crate::input::chance;
use crate::lab::{Paired, Point, Sweep, Tune, Vary, Weight, contenders, default_tolerance, weights};
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::rules::dice::fresh_seed;
use crate::scenario::Scenario;
use crate::sim::{Extent, Job, Tally};
use crate::strategy;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Question {
    #[default]
    Simulate,
    Compare,
    Sweep,
    Tune,
    Weights,
}

/// The form, as typed.
#[derive(Clone)]
pub struct Form {
    pub question: Question,
    pub strategy: String,
    /// One to a line.
    pub rivals: String,
    pub runs: String,
    pub seed: String,
    pub vary: [String; 2],
    pub target: String,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            question: Question::default(),
            strategy: "default".into(),
            rivals: "default\ncareful\nbomb".into(),
            runs: "100,000".into(),
            seed: String::new(),
            vary: Default::default(),
            target: "50%".into(),
        }
    }
}

/// The win rate after so many runs.
#[derive(Clone, Copy)]
pub struct Estimate {
    pub runs: u64,
    pub win_rate: f64,
    pub interval: [f64; 2],
}

pub enum Findings {
    Simulation { job: Job, tally: Box<Tally>, estimates: Vec<Estimate> },
    Comparison { names: Vec<String>, paired: Paired },
    Sweep { sweep: Sweep, points: Vec<Point> },
    Tuning { vary: Vary, target: f64, points: Vec<Point>, verdict: Option<String> },
    Weights(Vec<Weight>),
}

/// The seed, and what has been found with it.
pub type SharedFindings = Arc<Mutex<Option<(u64, Findings)>>>;

pub fn answer(
    form: &Form,
    scenario: Arc<Scenario>,
    findings: &SharedFindings,
    progress: &Progress,
) -> Result<(), Box<dyn Error>> {
    let seed = if form.seed.trim().is_empty() { fresh_seed() } else { whole("the seed", &form.seed)? };
    let runs = Some(whole("runs", &form.runs)?).filter(|&runs| runs > 0).ok_or("runs must be at least 1")?;
    let extent = Extent { first_run: 0, runs, target_error: None };
    progress.warnings().extend(scenario.warnings());
    let strategy = if form.question == Question::Compare { strategy::DEFAULT } else { &form.strategy };
    let job = Job::new(scenario.clone(), Pilot::from_argument(strategy, &scenario, &progress.part())?, seed);
    let post = |found| *lock(findings) = Some((seed, found));
    match form.question {
        Question::Simulate => {
            let mut estimates = Vec::new();
            progress.restart(extent.runs);
            job.run_watched(extent, progress, |tally| {
                estimates.push(Estimate { runs: tally.runs(), win_rate: tally.win_rate(), interval: tally.interval() });
                post(Findings::Simulation {
                    job: job.clone(),
                    tally: Box::new(tally.clone()),
                    estimates: estimates.clone(),
                });
            });
        }
        Question::Compare => {
            let names: Vec<String> =
                form.rivals.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
            Paired::play(&contenders(&job, &names, progress)?, extent, progress, |paired| {
                post(Findings::Comparison { names: names.clone(), paired: paired.clone() })
            });
        }
        Question::Sweep => {
            let axes = form.vary.iter().filter(|text| !text.trim().is_empty()).map(|text| Vary::parse(text, &scenario));
            let sweep = Sweep::new(&job, axes.collect::<Result<_, _>>()?)?;
            post(Findings::Sweep { sweep: sweep.clone(), points: Vec::new() });
            for point in sweep.points(&job, extent, progress) {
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
            let tune = Tune { job: &job, vary: &vary, target, tolerance: default_tolerance(target), extent, progress };
            let tuned = tune.run(|points| {
                seen.extend(points.into_iter().map(|point| (point.values[0], point)));
                post(Findings::Tuning {
                    vary: vary.clone(),
                    target,
                    points: seen.values().cloned().collect(),
                    verdict: None,
                });
            })?;
            post(Findings::Tuning {
                verdict: tuned.map(|tuned| tuned.verdict(&vary, target)),
                vary,
                target,
                points: seen.into_values().collect(),
            });
        }
        Question::Weights => drop(weights(&job, extent, progress, |weights| post(Findings::Weights(weights)))?),
    }
    Ok(())
}
