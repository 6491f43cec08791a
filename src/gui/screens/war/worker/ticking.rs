//! The war's thread. It ticks, and between ticks reads its world for the window.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use super::link::{Delivery, Shared, Wishes};
use super::painter::{Painter, nearest};
use super::report::Reporter;
use super::rota::Rota;
use crate::gui::inspector::{Moment, WorldReader};
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, Waker, lock};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::Population;
use crate::war::chronicle::Chronicle;
use crate::war::{Plan, War};

/// The longest sleep, after which a cancellation is noticed.
const NAP: Duration = Duration::from_millis(250);
/// The sleep while some work waits for its turn.
const SHORT_NAP: Duration = Duration::from_millis(4);

/// A window that is silent for so long isn't being drawn.
const ABSENCE: Duration = Duration::from_secs(1);

/// The window's hold on the thread, which ends when this is dropped.
pub struct Link {
    shared: Arc<Shared>,
    task: Task<()>,
}

impl Link {
    pub fn start(plan: Plan, population: Arc<Population>, waker: Waker) -> Self {
        let shared = Arc::<Shared>::default();
        let own = shared.clone();
        Self {
            shared,
            task: Task::start(move |progress| run(&plan, population, &own, &waker, progress)),
        }
    }

    pub fn tick(&self) -> u64 {
        self.shared.tick.load(Relaxed)
    }

    /// Sends the wishes, and takes what has come since the last call, or why the thread has stopped.
    pub fn exchange(&mut self, wishes: &Wishes) -> Result<Delivery, String> {
        let mut mail = lock(&self.shared.mail);
        (mail.wishes, mail.has_news) = (wishes.clone(), true);
        let delivery = std::mem::take(&mut mail.delivery);
        drop(mail);
        self.shared.news.notify_one();
        self.task.poll().transpose().map(|_| delivery)
    }

    pub fn pause(&self) {
        lock(&self.shared.mail).wishes.is_playing = false;
    }
}

fn run(
    plan: &Plan,
    population: Arc<Population>,
    shared: &Shared,
    waker: &Waker,
    progress: &Progress,
) -> Result<(), InputError> {
    let mut war = War::muster(plan)?;
    let mut chronicle = Chronicle::new(&war);
    let (mut painter, mut reporter) = (
        Painter::new(&war, population.clone()),
        Reporter::new(&war, &chronicle, population.clone()),
    );
    let mut reader = WorldReader::new(population);
    // Together they take 15% of the time of a war that has none to spare.
    let (mut painting, mut answering) = (Rota::new(0.07, 15), Rota::new(0.04, 60));
    let (mut reporting, mut recording) = (Rota::new(0.02, 50), Rota::new(0.02, 0));
    let (clock, mut next_tick, mut steps, mut clicks) = (Stopwatch::start(), Duration::ZERO, 0, 0);
    let (mut last_period, mut last_news) = (Duration::ZERO, clock);

    while !progress.is_cancelled() {
        let mut mail = lock(&shared.mail);
        let Delivery {
            painting: painted,
            report,
            answer,
            ..
        } = &mail.delivery;
        let (wants_painting, wants_report, wants_answer) =
            (painted.is_none(), report.is_none(), answer.is_none());
        let wishes = mail.wishes.clone();
        if std::mem::take(&mut mail.has_news) {
            last_news = Stopwatch::start();
        }
        drop(mail);

        if std::mem::replace(&mut last_period, wishes.period) != wishes.period || !wishes.is_playing
        {
            next_tick = next_tick.min(clock.elapsed() + wishes.period);
        }
        let (tick, is_playing) = (war.census().tick, wishes.is_playing && !war.is_over());
        let until_tick = || {
            if is_playing {
                next_tick.saturating_sub(clock.elapsed())
            } else {
                Duration::MAX
            }
        };
        let mut made = Delivery::default();
        let (click, point, reach) = wishes.click;
        if std::mem::replace(&mut clicks, click) != click {
            made.picked = nearest(&war, point, reach);
        }
        let mut is_behind = false;
        if let Some(lens) = wishes.lens.filter(|_| wants_painting) {
            let key = (lens, wishes.lit.clone(), wishes.selected);
            made.painting = painting.take_turn(tick, &key, until_tick(), || {
                painter.paint(&war, &chronicle, lens, key.1.clone(), key.2)
            });
            is_behind |= painting.is_behind;
        }
        if last_news.elapsed() < ABSENCE || war.is_over() {
            recording.take_turn(tick, &(), until_tick(), || {
                reader.record(war.world(), tick);
                reporter.note_times(&war);
            });
            is_behind |= recording.is_behind;
        }
        if wants_report {
            made.report = reporting.take_turn(tick, &(), until_tick(), || {
                reporter.report(&war, &chronicle)
            });
            is_behind |= reporting.is_behind;
        }
        if let Some(question) = wishes.question.as_ref().filter(|_| wants_answer) {
            let read = || {
                reader.read(
                    war.world(),
                    question,
                    Moment {
                        revision: tick,
                        time: tick,
                    },
                    None,
                )
            };
            made.answer = answering.take_turn(tick, question, until_tick(), read);
            is_behind |= answering.is_behind;
        }
        deliver(shared, made, waker);

        let wait = until_tick();
        if !war.is_over() && (wait.is_zero() || steps < wishes.steps) {
            // A tick that is late doesn't put off the next, nor is more than one made up for.
            next_tick = (next_tick + wishes.period).max(clock.elapsed() + wishes.period / 2);
            steps = wishes.steps.min(steps + 1);
            war.tick();
            chronicle.note_tick(&war);
            painter.note_tick(&war);
            reporter.note_tick(&war);
            shared.tick.store(war.census().tick, Relaxed);
        } else {
            let nap = wait.min(if is_behind { SHORT_NAP } else { NAP });
            drop(
                shared
                    .news
                    .wait_timeout_while(lock(&shared.mail), nap, |mail| !mail.has_news)
                    .unwrap_or_else(PoisonError::into_inner),
            );
        }
    }
    Ok(())
}

fn deliver(
    shared: &Shared,
    Delivery {
        painting,
        report,
        answer,
        picked,
    }: Delivery,
    waker: &Waker,
) {
    if painting.is_some() || report.is_some() || answer.is_some() || picked.is_some() {
        let mut mail = lock(&shared.mail);
        let waiting = std::mem::take(&mut mail.delivery);
        mail.delivery = Delivery {
            painting: painting.or(waiting.painting),
            report: report.or(waiting.report),
            answer: answer.or(waiting.answer),
            picked: picked.or(waiting.picked),
        };
        drop(mail);
        waker.wake();
    }
}
