//! Plays a job's runs, on the engine that suits its rules.

use std::ops::Range;

use super::classic::ClassicPlayer;
use super::compiled::CompiledPlayer;
use super::doubts::Doubts;
use super::ecs::EcsPlayer;
use super::engine::{Engine, check_size};
use super::extent::Extent;
use super::job::Job;
use super::share::SharedRuns;
use super::tally::Tally;
use crate::progress::Progress;
use crate::rules::KernelKind;

impl Job {
    /// Plays these runs, and counts them in `progress`. If it is cancelled, the tally is of the
    /// unbroken range finished by then.
    pub fn run(&self, runs: Range<u64>, progress: &Progress) -> Tally {
        self.run_into(&Tally::default(), runs, progress)
    }

    /// As [`Self::run`], and lists the runs won.
    pub(crate) fn run_listing_winners(&self, runs: Range<u64>, progress: &Progress) -> Tally {
        let listing = Tally {
            winners: Some(Vec::new()),
            ..Tally::default()
        };
        self.run_into(&listing, runs, progress)
    }

    /// Plays an extent, up to its target error if it has one.
    pub(crate) fn run_extent(&self, extent: Extent, progress: &Progress) -> Tally {
        match extent.target_error {
            Some(_) => self.run_stretches(extent, progress, |_| {}),
            None => self.run(extent.first_run..extent.first_run + extent.runs, progress),
        }
    }

    /// Plays an extent as an answer of its own, with its warnings.
    /// `watch` sees the tally so far after each stretch.
    pub(crate) fn run_watched(
        &self,
        extent: Extent,
        progress: &Progress,
        watch: impl FnMut(&Tally),
    ) -> Tally {
        self.warn_of_dead_rules(progress);
        let tally = self.run_stretches(extent, progress, watch);
        Doubts::of([&tally]).report(self, extent, progress);
        tally
    }

    fn run_stretches(
        &self,
        extent: Extent,
        progress: &Progress,
        mut watch: impl FnMut(&Tally),
    ) -> Tally {
        let mut tally = Tally::default();
        for runs in extent.stretches(u64::MAX) {
            tally.absorb(self.run(runs, progress));
            watch(&tally);
            if progress.is_cancelled() || extent.is_met(&Doubts::of([&tally])) {
                break;
            }
        }
        tally
    }

    /// Every simulation comes through here, so none can change its engine without the warning.
    fn run_into(&self, empty_tally: &Tally, runs: Range<u64>, progress: &Progress) -> Tally {
        let lineup = self.scenario.lineup();
        let engine = self.engine.or_stand_in(&lineup);
        if engine != self.engine
            && let Err(too_large) = check_size(&lineup)
        {
            let warning = format!("{too_large}, so the ecs engine plays them, far more slowly");
            progress.warnings().add(warning);
        }

        let shared = SharedRuns {
            runs: runs.start..runs.end.max(runs.start),
            threads: self.threads,
            empty_tally,
            progress,
        };
        match (engine, lineup.rulebook.rule_set.kernel) {
            (Engine::Ecs, _) => shared.play(|| EcsPlayer::new(self)),
            (Engine::Fast(vectors), KernelKind::HandWritten) => {
                shared.play(|| ClassicPlayer::new(vectors, self, &lineup))
            }
            (Engine::Fast(vectors), KernelKind::Compiled) => {
                shared.play(|| CompiledPlayer::new(vectors, self, &lineup, 0))
            }
        }
    }
}
