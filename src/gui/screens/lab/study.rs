//! Answers a question of the Lab's, on a thread that posts its findings as they grow.

use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;

use super::findings::{LabFindings, RunningEstimate, SearchSoFar, SharedFindings, TuningSoFar};
use super::form::{LabForm, lines};
use super::question::LabQuestion;
use crate::gui::platform::threads::lock;
use crate::input::chance;
use crate::lab::{
    Claim, MATCHUP_TURNS, Matchups, Paired, Sweep, Tune, VERIFY_SEED, Vary, contenders,
    default_tolerance, stop_at_stalemate, weights,
};
use crate::odds::Pilot;
use crate::optimize::Optimize;
use crate::progress::Progress;
use crate::scenario::Scenario;
use crate::sim::Job;
use crate::strategy;

pub fn answer(
    form: &LabForm,
    scenario: &Arc<Scenario>,
    findings: &SharedFindings,
    progress: &Progress,
) -> Result<(), Box<dyn Error>> {
    let study = LabStudy {
        job: job_for(form, scenario, progress)?,
        form,
        findings,
        progress,
    };
    match form.question {
        LabQuestion::Simulate => study.simulate(),
        LabQuestion::Why => study.explain(),
        LabQuestion::Compare => study.compare(),
        LabQuestion::Matchups => study.play_matchups(),
        LabQuestion::Sweep => study.sweep(),
        LabQuestion::Tune => study.tune(),
        LabQuestion::Weights => study.weigh_stats(),
        LabQuestion::Optimize => study.optimize(),
        LabQuestion::Verify => study.verify(),
    }
}

fn job_for(
    form: &LabForm,
    scenario: &Arc<Scenario>,
    progress: &Progress,
) -> Result<Job, Box<dyn Error>> {
    let seed = match form.question {
        LabQuestion::Verify => form.seed()?.unwrap_or(VERIFY_SEED),
        _ => form.seed_or_fresh()?,
    };
    progress.warnings().extend(scenario.warnings());
    let scenario = form.changed(scenario, progress)?;

    let strategy = match form.question {
        LabQuestion::Compare | LabQuestion::Optimize | LabQuestion::Verify => strategy::DEFAULT,
        // Best play against the whole array is not wanted, and may be out of reach.
        LabQuestion::Matchups if Pilot::names_best(&form.strategy) => strategy::DEFAULT,
        _ => &form.strategy,
    };
    let pilot = Pilot::from_argument(strategy, &scenario, &progress.part())?;
    Ok(Job::new(scenario, pilot, seed))
}

struct LabStudy<'a> {
    /// Of the changed scenario.
    job: Job,
    form: &'a LabForm,
    findings: &'a SharedFindings,
    progress: &'a Progress,
}

impl LabStudy<'_> {
    fn post(&self, findings: LabFindings) {
        *lock(self.findings) = Some((self.job.seed, findings));
    }

    fn simulate(&self) -> Result<(), Box<dyn Error>> {
        let extent = self.form.extent()?;
        let job = stop_at_stalemate(&self.job, self.progress);
        self.progress.restart(extent.runs);
        let mut estimates = Vec::new();
        job.run_watched(extent, self.progress, |tally| {
            estimates.push(RunningEstimate {
                runs: tally.runs(),
                win_rate: tally.win_rate(),
                interval: tally.interval(),
            });
            self.post(LabFindings::Simulation {
                job: self.job.clone(),
                tally: Box::new(tally.clone()),
                estimates: estimates.clone(),
            });
        });
        Ok(())
    }

    fn explain(&self) -> Result<(), Box<dyn Error>> {
        let runs = self.form.extent()?.runs;
        self.job.warn_of_dead_rules(self.progress);
        let job = stop_at_stalemate(&self.job, self.progress);
        self.progress.restart(runs);
        self.post(LabFindings::Why {
            explanation: job.explain(0..runs, self.progress).into(),
            job,
        });
        Ok(())
    }

    fn compare(&self) -> Result<(), Box<dyn Error>> {
        let strategies = lines(&self.form.rivals);
        let builds = lines(&self.form.builds);
        let rivals = contenders(&self.job, &strategies, &builds, self.progress)?;
        let names: Vec<String> = rivals.iter().map(|rival| rival.name.clone()).collect();
        let jobs: Vec<Job> = rivals.into_iter().map(|rival| rival.job).collect();

        Paired::play(&jobs, self.form.extent()?, self.progress, |paired| {
            self.post(LabFindings::Comparison {
                names: names.clone(),
                paired: paired.clone(),
            });
        });
        Ok(())
    }

    fn play_matchups(&self) -> Result<(), Box<dyn Error>> {
        let job = Job {
            max_turns: MATCHUP_TURNS,
            ..self.job.clone()
        };
        let extent = self.form.extent()?;
        let matchups = Matchups::play(&job, &self.form.strategy, extent, self.progress)?;
        self.post(LabFindings::Matchups(matchups));
        Ok(())
    }

    fn sweep(&self) -> Result<(), Box<dyn Error>> {
        let mut axes = Vec::new();
        for typed in &self.form.vary {
            if !typed.trim().is_empty() {
                axes.push(Vary::parse(typed, &self.job.scenario)?);
            }
        }
        let sweep = Sweep::new(&self.job, axes)?;
        self.post(LabFindings::Sweep {
            sweep: sweep.clone(),
            points: Vec::new(),
        });

        // There may be 100,000 points, so each is added to those that were posted.
        for point in sweep.points(&self.job, self.form.extent()?, self.progress) {
            let point = point?;
            if let Some((_, LabFindings::Sweep { points, .. })) = &mut *lock(self.findings) {
                points.push(point);
            }
        }
        Ok(())
    }

    fn tune(&self) -> Result<(), Box<dyn Error>> {
        let vary = Vary::parse(&self.form.vary[0], &self.job.scenario)?;
        let target = chance(self.form.target.trim()).map_err(|why| format!("the target: {why}"))?;
        let tune = Tune {
            job: &self.job,
            vary: &vary,
            target,
            tolerance: default_tolerance(target),
            extent: self.form.extent()?,
            progress: self.progress,
        };
        let post = |points, tuned| {
            self.post(LabFindings::Tuning(TuningSoFar {
                vary: vary.clone(),
                target,
                points,
                tuned,
            }));
        };

        let mut by_value = BTreeMap::new();
        let tuned = tune.run(|points| {
            by_value.extend(points.into_iter().map(|point| (point.values[0], point)));
            post(by_value.values().cloned().collect(), None);
        })?;
        post(by_value.into_values().collect(), tuned);
        Ok(())
    }

    fn weigh_stats(&self) -> Result<(), Box<dyn Error>> {
        let post = |weights| self.post(LabFindings::Weights(weights));
        weights(&self.job, self.form.extent()?, self.progress, post)?;
        Ok(())
    }

    fn optimize(&self) -> Result<(), Box<dyn Error>> {
        let optimize = Optimize {
            job: &self.job,
            effort: 1.0,
            runs: None,
            progress: self.progress,
        };
        let post = |search| {
            let job = self.job.clone();
            self.post(LabFindings::Search { job, search });
        };

        let found = optimize.run(|best, win_rate| {
            let best = best.clone();
            post(SearchSoFar::Going { best, win_rate });
        })?;
        post(SearchSoFar::Ended(found.into()));
        Ok(())
    }

    fn verify(&self) -> Result<(), Box<dyn Error>> {
        let claims = Claim::all(&self.job.scenario, self.progress)?;
        if claims.is_empty() {
            return Err(Claim::NONE.into());
        }
        let mut verdicts = Vec::new();
        for claim in &claims {
            let Some(decided) = claim.decide(self.job.seed, self.job.threads, self.progress) else {
                break;
            };
            verdicts.extend(decided);
            self.post(LabFindings::Verdicts(verdicts.clone()));
        }
        Ok(())
    }
}
