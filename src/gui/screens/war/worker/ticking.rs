//! The war's thread. It ticks, and between ticks reads its world for the window.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::mailbox::{WarControls, WarMailbox, WarUpdate};
use super::painter::{FieldPainter, PaintingRequest, nearest_creature};
use super::report::WarReporter;
use super::throttle::Throttle;
use crate::gui::inspector::{InspectorQuestion, WorldMoment, WorldReader};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, Waker, lock};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::Population;
use crate::war::chronicle::Chronicle;
use crate::war::{Plan, War};

/// After this a cancellation is noticed.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// The sleep while some work is throttled.
const SHORT_SLEEP: Duration = Duration::from_millis(4);
/// A window that is silent for so long isn't being drawn.
const WINDOW_SILENCE: Duration = Duration::from_secs(1);

/// The window's hold on the thread, which ends when this is dropped.
pub struct WarThread {
    mailbox: Arc<WarMailbox>,
    task: Task<()>,
}

impl WarThread {
    pub fn start(mut plan: Plan, population: Arc<Population>, waker: Waker) -> Self {
        plan.detail = true;
        plan.is_watched = true;
        let mailbox = Arc::<WarMailbox>::default();
        let shared = mailbox.clone();
        let task = Task::start(move |progress| run(&plan, population, &shared, &waker, progress));
        Self { mailbox, task }
    }

    pub fn tick(&self) -> u64 {
        self.mailbox.tick.load(Relaxed)
    }

    /// Sends the controls, and takes what has come since the last call, or why the thread has stopped.
    pub fn exchange(&mut self, controls: &WarControls) -> Result<WarUpdate, String> {
        let mut mail = lock(&self.mailbox.mail);
        mail.controls = controls.clone();
        mail.has_news = true;
        let update = std::mem::take(&mut mail.update);
        drop(mail);
        self.mailbox.news.notify_one();

        match self.task.poll() {
            Some(Err(cause)) => Err(cause),
            Some(Ok(())) | None => Ok(update),
        }
    }

    pub fn pause(&self) {
        lock(&self.mailbox.mail).controls.is_playing = false;
    }
}

fn run(
    plan: &Plan,
    population: Arc<Population>,
    mailbox: &WarMailbox,
    waker: &Waker,
    progress: &Progress,
) -> Result<(), InputError> {
    let mut war = War::muster(plan)?;
    let mut observer = WarObserver::new(&war, population);
    let mut timer = TickTimer::new();
    let mut since_news = Stopwatch::start();

    while !progress.is_cancelled() {
        let (controls, wanted) = read_mail(mailbox, &mut since_news);
        timer.follow(&controls, war.is_over());

        let update = observer.observe(&war, &controls, wanted, &timer);
        if !update.is_empty() {
            let mut mail = lock(&mailbox.mail);
            mail.update = update.or(std::mem::take(&mut mail.update));
            drop(mail);
            waker.wake();
        }

        if !war.is_over() && timer.take_tick_if_due(controls.steps) {
            war.tick();
            observer.note_tick(&war);
            mailbox.tick.store(war.census().tick, Relaxed);
        } else if observer.is_behind {
            wait_for_news(mailbox, timer.until_tick().min(SHORT_SLEEP));
        } else {
            wait_for_news(mailbox, timer.until_tick().min(LONGEST_SLEEP));
        }
    }
    Ok(())
}

/// What the window has room for.
#[derive(Clone, Copy)]
struct WantedParts {
    painting: bool,
    report: bool,
    answer: bool,
    /// The groups' course and the systems' times, which it may ask for later.
    records: bool,
}

fn read_mail(mailbox: &WarMailbox, since_news: &mut Stopwatch) -> (WarControls, WantedParts) {
    let mut mail = lock(&mailbox.mail);
    if std::mem::take(&mut mail.has_news) {
        *since_news = Stopwatch::start();
    }
    let wanted = WantedParts {
        painting: mail.update.painting.is_none(),
        report: mail.update.report.is_none(),
        answer: mail.update.answer.is_none(),
        records: since_news.elapsed() < WINDOW_SILENCE,
    };
    (mail.controls.clone(), wanted)
}

fn wait_for_news(mailbox: &WarMailbox, timeout: Duration) {
    let mail = lock(&mailbox.mail);
    let news = &mailbox.news;
    let woken = news.wait_timeout_while(mail, timeout, |mail| !mail.has_news);
    drop(woken.unwrap_or_else(PoisonError::into_inner));
}

/// When the next tick is due.
struct TickTimer {
    clock: Stopwatch,
    /// By that clock.
    next_tick: Duration,
    period: Duration,
    is_playing: bool,
    steps_taken: u64,
}

impl TickTimer {
    fn new() -> Self {
        Self {
            clock: Stopwatch::start(),
            next_tick: Duration::ZERO,
            period: Duration::ZERO,
            is_playing: false,
            steps_taken: 0,
        }
    }

    fn follow(&mut self, controls: &WarControls, is_over: bool) {
        // A quicker speed doesn't wait out the slower one's period.
        if controls.period != self.period || !controls.is_playing {
            self.next_tick = self.next_tick.min(self.clock.elapsed() + controls.period);
        }
        self.period = controls.period;
        self.is_playing = controls.is_playing && !is_over;
    }

    fn until_tick(&self) -> Duration {
        if self.is_playing {
            self.next_tick.saturating_sub(self.clock.elapsed())
        } else {
            Duration::MAX
        }
    }

    /// Whether to tick, because it is time or because a single step has been asked for.
    fn take_tick_if_due(&mut self, steps_asked: u64) -> bool {
        if self.steps_taken < steps_asked {
            self.steps_taken += 1;
        } else if !self.until_tick().is_zero() {
            return false;
        }

        // A tick that is late doesn't put off the next, nor is more than one made up for.
        let earliest = self.clock.elapsed() + self.period / 2;
        self.next_tick = (self.next_tick + self.period).max(earliest);
        true
    }
}

/// All that reads the war between ticks.
struct WarObserver {
    chronicle: Chronicle,
    painter: FieldPainter,
    reporter: WarReporter,
    reader: WorldReader,
    // Together they take 15% of the time of a war that has none to spare.
    painting: Throttle<PaintingRequest>,
    answering: Throttle<InspectorQuestion>,
    reporting: Throttle<()>,
    recording: Throttle<()>,
    clicks_answered: u64,
    /// Whether any work that is wanted was throttled last time.
    is_behind: bool,
}

impl WarObserver {
    fn new(war: &War, population: Arc<Population>) -> Self {
        let chronicle = Chronicle::new(war);
        Self {
            painter: FieldPainter::new(war, population.clone()),
            reporter: WarReporter::new(war, &chronicle, population.clone()),
            reader: WorldReader::new(population),
            chronicle,
            painting: Throttle::new(0.07, Duration::from_millis(15)),
            answering: Throttle::new(0.04, Duration::from_millis(60)),
            reporting: Throttle::new(0.02, Duration::from_millis(50)),
            recording: Throttle::new(0.02, Duration::ZERO),
            clicks_answered: 0,
            is_behind: false,
        }
    }

    fn note_tick(&mut self, war: &War) {
        self.chronicle.note_tick(war);
        self.painter.note_tick(war);
        self.reporter.note_tick(war);
    }

    /// Does the work that is wanted and due.
    fn observe(
        &mut self,
        war: &War,
        controls: &WarControls,
        wanted: WantedParts,
        timer: &TickTimer,
    ) -> WarUpdate {
        let tick = war.census().tick;
        let mut update = WarUpdate::default();
        self.is_behind = false;

        let click = controls.last_click;
        if click.number != self.clicks_answered {
            self.clicks_answered = click.number;
            update.clicked = nearest_creature(war, click.point, click.reach);
        }

        if wanted.painting
            && let Some(lens) = controls.lens
        {
            let request = PaintingRequest {
                lens,
                filter: controls.filter.clone(),
                selected: controls.selected,
            };
            let paint = || self.painter.paint(war, &self.chronicle, &request);
            let spare = timer.until_tick();
            update.painting = self.painting.run_if_due(tick, &request, spare, paint);
            self.is_behind |= self.painting.is_behind(tick, &request);
        }

        if wanted.records || war.is_over() {
            let spare = timer.until_tick();
            self.recording.run_if_due(tick, &(), spare, || {
                self.reader.record_course(war.world(), tick);
                self.reporter.note_times(war);
            });
            self.is_behind |= self.recording.is_behind(tick, &());
        }

        if wanted.report {
            let report = || self.reporter.report(war, &self.chronicle);
            let spare = timer.until_tick();
            update.report = self.reporting.run_if_due(tick, &(), spare, report);
            self.is_behind |= self.reporting.is_behind(tick, &());
        }

        if wanted.answer
            && let Some(question) = &controls.question
        {
            let moment = WorldMoment {
                revision: tick,
                time: tick,
            };
            let read = || self.reader.read(war.world(), question, moment, None);
            let spare = timer.until_tick();
            update.answer = self.answering.run_if_due(tick, question, spare, read);
            self.is_behind |= self.answering.is_behind(tick, question);
        }
        update
    }
}
