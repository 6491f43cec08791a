//! Times one engine, or one war, once in each round.

use std::time::{Duration, Instant};

use bevy::log::info_span;

use super::figures::{EngineSpeed, Samples, TickTimes, WarSpeed};
use crate::input::InputError;
use crate::progress::Progress;
use crate::sim::{Engine, Job};
use crate::war::{Plan, War};

/// The engines differ 500-fold, so all play these few runs for the checksum.
const CHECKSUM_RUNS: u64 = 16;
const CHECKSUM_TICK: u64 = 50;

pub(super) struct EngineCase {
    job: Job,
    /// They grow until they take `min_time`.
    runs: u64,
    min_time: Duration,
    pub speed: EngineSpeed,
}

impl EngineCase {
    pub fn new(job: Job, min_time: Duration) -> Self {
        let runs_a_thread = if job.engine == Engine::Ecs { 4 } else { 256 };
        Self {
            runs: job.threads as u64 * runs_a_thread,
            min_time,
            speed: EngineSpeed {
                engine: job.engine.name().into(),
                threads: job.threads,
                turns_per_second: 0.0,
                samples: Samples::default(),
                checksum: String::new(),
            },
            job,
        }
    }

    pub fn sample(&mut self, progress: &Progress) {
        const HEADROOM: f64 = 1.5;
        const MAX_GROWTH: f64 = 100.0;
        let _span = info_span!("case", name = self.speed.name()).entered();
        if self.speed.checksum.is_empty() {
            let checksum = self.job.run(0..CHECKSUM_RUNS, progress).checksum();
            self.speed.checksum = format!("{checksum:016x}");
        }
        loop {
            let started = Instant::now();
            let turns = self.job.run(0..self.runs, progress).turns();
            let elapsed = started.elapsed();
            if progress.is_cancelled() {
                return;
            }
            if elapsed >= self.min_time {
                self.speed.samples.add(turns as f64 / elapsed.as_secs_f64());
                self.speed.turns_per_second = self.speed.samples.median();
                return;
            }
            let growth = HEADROOM * self.min_time.div_duration_f64(elapsed);
            self.runs = (self.runs as f64 * growth.min(MAX_GROWTH)) as u64;
        }
    }
}

pub(super) struct WarCase {
    plan: Plan,
    wanted_ticks: u64,
    /// Of every round so far.
    tick_times: Vec<Duration>,
    pub speed: WarSpeed,
}

impl WarCase {
    /// It times the first `wanted_ticks` ticks in which somebody fights.
    pub fn new(formation: &str, plan: Plan, wanted_ticks: u64) -> Self {
        debug_assert!(wanted_ticks >= CHECKSUM_TICK);
        Self {
            speed: WarSpeed {
                formation: formation.into(),
                creatures: plan.heroes + plan.arrays,
                threads: plan.threads,
                ticks: 0,
                idle_ticks: 0,
                turns: 0,
                ms_per_tick: 0.0,
                samples: Samples::default(),
                tick_ms: None,
                checksum: String::new(),
            },
            plan,
            wanted_ticks,
            tick_times: Vec::new(),
        }
    }

    pub fn sample(&mut self, progress: &Progress) -> Result<(), InputError> {
        let _span = info_span!("case", name = self.speed.name()).entered();
        let mut war = info_span!("muster").in_scope(|| War::muster(&self.plan))?;
        let mut fighting = FightingTime::default();
        fighting.play(&mut war, progress, |tick, _| tick < CHECKSUM_TICK);
        if self.speed.checksum.is_empty() {
            self.speed.checksum = format!("{:016x}", war.checksum());
        }
        fighting.play(&mut war, progress, |_, ticks| ticks < self.wanted_ticks);
        if progress.is_cancelled() || fighting.ticks.is_empty() {
            return Ok(());
        }

        let speed = &mut self.speed;
        speed.ticks = fighting.ticks.len() as u64;
        speed.idle_ticks = war.census().tick - speed.ticks;
        speed.turns = war.census().turns;
        let elapsed: Duration = fighting.ticks.iter().sum();
        let milliseconds = elapsed.as_secs_f64() * 1e3;
        speed.samples.add(milliseconds / speed.ticks as f64);
        speed.ms_per_tick = speed.samples.median();
        self.tick_times.extend(fighting.ticks);
        speed.tick_ms = Some(TickTimes::of(&mut self.tick_times));
        Ok(())
    }
}

/// The ticks in which somebody fought, and what they took. On a large field, armies may march for
/// hundreds of ticks before they meet.
#[derive(Default)]
struct FightingTime {
    ticks: Vec<Duration>,
    /// The war's turns, and the time, as the last tick began.
    tick_began: Option<(u64, Instant)>,
}

impl FightingTime {
    /// Plays for as long as `goes_on` holds of the war's tick and the ticks of fighting.
    fn play(
        &mut self,
        war: &mut War,
        progress: &Progress,
        goes_on: impl Fn(u64, u64) -> bool + Sync,
    ) {
        war.tick_while(u64::MAX, |census| {
            self.end_tick(census.turns);
            self.tick_began = Some((census.turns, Instant::now()));
            goes_on(census.tick, self.ticks.len() as u64) && !progress.is_cancelled()
        });
        // The tick that ends a war isn't followed by a question.
        self.end_tick(war.census().turns);
    }

    fn end_tick(&mut self, turns: u64) {
        if let Some((turns_before, began)) = self.tick_began.take()
            && turns > turns_before
        {
            self.ticks.push(began.elapsed());
        }
    }
}
