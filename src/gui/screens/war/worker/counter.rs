//! Who killed whom. Counting slows a war, so a twin on the same seed is counted instead, and follows as it can.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::gui::inspector::Tolls;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, Waker, lock, sleep};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::{Grouping, Population};
use crate::war::{DamageTotal, Plan, War};

/// Between one count and the next that the window hears of.
const STINT: Duration = Duration::from_millis(100);

struct Count {
    tick: u64,
    tolls: Vec<DamageTotal>,
    by_regiment: Vec<Vec<DamageTotal>>,
}

#[derive(Default)]
struct Mail {
    /// The tick to go on to.
    goal: u64,
    count: Option<Count>,
}

pub struct Counter {
    pub tolls: Tolls,
    /// What each regiment did. It is empty until the whole war is counted.
    pub by_regiment: Vec<Vec<DamageTotal>>,
    counted: u64,
    /// Until the twin is first needed.
    unstarted: Option<(Plan, Arc<Population>, Waker)>,
    mail: Arc<Mutex<Mail>>,
    task: Task<()>,
}

impl Counter {
    pub fn new(plan: Plan, population: Arc<Population>, waker: Waker) -> Self {
        let unstarted = Some((plan, population, waker));
        Self {
            tolls: Tolls::default(),
            by_regiment: Vec::new(),
            counted: 0,
            unstarted,
            mail: Arc::default(),
            task: Task::default(),
        }
    }

    pub fn rest(&self) {
        lock(&self.mail).goal = 0;
    }

    /// Takes in the latest count. `played` is the tick of the war that is watched.
    pub fn follow(&mut self, played: u64, is_wanted: bool) {
        if let Some((plan, population, waker)) = self.unstarted.take_if(|_| is_wanted) {
            let mail = self.mail.clone();
            self.task =
                Task::start(move |progress| count(plan, &population, &mail, &waker, progress));
        }
        let mail = &mut *lock(&self.mail);
        mail.goal = if is_wanted { played } else { 0 };
        if let Some(count) = mail.count.take() {
            (self.counted, self.tolls.rows, self.by_regiment) =
                (count.tick, count.tolls, count.by_regiment);
        }
        self.tolls.lag = (self.counted < played).then_some([self.counted, played]);
        self.tolls.error = self
            .task
            .poll()
            .and_then(Result::err)
            .or(self.tolls.error.take());
    }
}

fn count(
    mut plan: Plan,
    population: &Population,
    mail: &Mutex<Mail>,
    waker: &Waker,
    progress: &Progress,
) -> Result<(), InputError> {
    (plan.detail, plan.threads) = (true, plan.threads.div_ceil(2));
    let mut twin = War::muster(&plan)?;
    while !progress.is_cancelled() && !twin.is_over() {
        let (goal, started) = (lock(mail).goal, Stopwatch::start());
        if twin.census().tick >= goal {
            sleep(STINT / 2);
            continue;
        }
        twin.tick_while(|census| census.tick < goal && started.elapsed() < STINT);
        let regiments = if twin.is_over() {
            population.groups(Grouping::Regiment).len()
        } else {
            0
        };
        let of_regiment =
            |index| twin.damage_by(|role| population.index_in(Grouping::Regiment, role) == index);
        let by_regiment = (0..regiments).filter_map(of_regiment).collect();
        lock(mail).count = twin.tolls().map(|tolls| Count {
            tick: twin.census().tick,
            tolls,
            by_regiment,
        });
        waker.wake();
    }
    Ok(())
}
