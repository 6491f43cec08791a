//! Who killed whom. Counting slows a war, so a twin on the same seed is counted instead, and follows as it can.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::gui::inspector::KillReport;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, Waker, lock, sleep};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::{Grouping, Population};
use crate::war::{DamageTotal, Plan, War};

/// Between one count and the next that the window hears of.
const COUNT_INTERVAL: Duration = Duration::from_millis(100);

pub struct KillCounter {
    pub report: KillReport,
    /// What each regiment did. It is empty until the whole war is counted.
    pub by_regiment: Vec<Vec<DamageTotal>>,
    ticks_counted: u64,
    /// Until it is first needed.
    unstarted: Option<TwinWar>,
    mail: Arc<Mutex<TwinMail>>,
    task: Task<()>,
}

#[derive(Default)]
struct TwinMail {
    /// The tick that the twin is to go on to.
    goal: u64,
    count: Option<KillCount>,
}

struct KillCount {
    tick: u64,
    totals: Vec<DamageTotal>,
    by_regiment: Vec<Vec<DamageTotal>>,
}

impl KillCounter {
    pub fn new(mut plan: Plan, population: Arc<Population>, waker: Waker) -> Self {
        plan.detail = true;
        plan.threads = plan.threads.div_ceil(2);
        Self {
            report: KillReport::default(),
            by_regiment: Vec::new(),
            ticks_counted: 0,
            unstarted: Some(TwinWar {
                plan,
                population,
                waker,
            }),
            mail: Arc::default(),
            task: Task::default(),
        }
    }

    /// Until the next call of [`Self::follow`].
    pub fn pause(&self) {
        lock(&self.mail).goal = 0;
    }

    /// Takes in the latest count. `ticks_played` are those of the war that is watched.
    pub fn follow(&mut self, ticks_played: u64, is_wanted: bool) {
        if is_wanted && let Some(twin) = self.unstarted.take() {
            let mail = self.mail.clone();
            self.task = Task::start(move |progress| twin.run(&mail, progress));
        }

        let mut mail = lock(&self.mail);
        mail.goal = if is_wanted { ticks_played } else { 0 };
        if let Some(count) = mail.count.take() {
            self.ticks_counted = count.tick;
            self.report.rows = count.totals;
            self.by_regiment = count.by_regiment;
        }
        drop(mail);

        let is_lagging = self.ticks_counted < ticks_played;
        self.report.lag = is_lagging.then_some([self.ticks_counted, ticks_played]);
        if let Some(Err(cause)) = self.task.poll() {
            self.report.error = Some(cause);
        }
    }
}

struct TwinWar {
    plan: Plan,
    population: Arc<Population>,
    waker: Waker,
}

impl TwinWar {
    fn run(&self, mail: &Mutex<TwinMail>, progress: &Progress) -> Result<(), InputError> {
        let mut war = War::muster(&self.plan)?;
        while !progress.is_cancelled() && !war.is_over() {
            let goal = lock(mail).goal;
            if war.census().tick >= goal {
                sleep(COUNT_INTERVAL / 2);
                continue;
            }

            let started = Stopwatch::start();
            war.tick_while(goal, |_| started.elapsed() < COUNT_INTERVAL);
            let count = self.count(&war);
            lock(mail).count = Some(count);
            self.waker.wake();
        }
        Ok(())
    }

    fn count(&self, war: &War) -> KillCount {
        const HAS_LEDGER: &str = "the twin's plan asks for detail";

        let population = &self.population;
        let mut by_regiment = Vec::new();
        if war.is_over() {
            for regiment in 0..population.groups(Grouping::Regiment).len() {
                let is_member =
                    |cast_id| population.index_in(Grouping::Regiment, cast_id) == regiment;
                by_regiment.push(war.damage_by(is_member).expect(HAS_LEDGER));
            }
        }
        KillCount {
            tick: war.census().tick,
            totals: war.damage_totals().expect(HAS_LEDGER),
            by_regiment,
        }
    }
}
