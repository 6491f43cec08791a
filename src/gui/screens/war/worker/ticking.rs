//! The war's thread. It ticks, and between ticks reads its world for the window.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use super::mailbox::{WarControls, WarMailbox, WarRequest, WarUpdate};
use super::observer::{WantedParts, WarObserver};
use super::timer::TickTimer;
use crate::gui::platform::clock::Stopwatch;
use crate::gui::platform::threads::{Task, Waker, lock, wait_until};
use crate::input::InputError;
use crate::progress::Progress;
use crate::survey::Population;
use crate::war::stored::SavedWar;
use crate::war::timeline::WarTimeline;
use crate::war::{Plan, War};

/// After this a cancellation is noticed.
const LONGEST_SLEEP: Duration = Duration::from_millis(250);
/// The sleep while some work is throttled.
const SHORT_SLEEP: Duration = Duration::from_millis(4);
/// A window that is silent for so long isn't being drawn.
const WINDOW_SILENCE: Duration = Duration::from_secs(1);

pub enum WarSource {
    Fresh(Box<Plan>),
    Saved(Box<SavedWar>),
}

impl WarSource {
    fn start(self) -> Result<War, InputError> {
        match self {
            Self::Fresh(mut plan) => {
                plan.detail = true;
                plan.lives = true;
                plan.is_watched = true;
                War::muster(&plan)
            }
            Self::Saved(mut saved) => {
                saved.plan.is_watched = true;
                saved.resume()
            }
        }
    }
}

/// The window's hold on the thread, which ends when this is dropped.
pub struct WarThread {
    mailbox: Arc<WarMailbox>,
    requests: Sender<WarRequest>,
    task: Task<()>,
}

impl WarThread {
    pub fn start(source: WarSource, population: Arc<Population>, waker: Waker) -> Self {
        let mailbox = Arc::<WarMailbox>::default();
        let shared = mailbox.clone();
        let (requests, inbox) = channel();
        let task = Task::start(move |progress| {
            let observer = WarObserver::new(WarTimeline::new(source.start()?), population);
            run(observer, &shared, &inbox, &waker, progress);
            Ok::<_, InputError>(())
        });
        Self {
            mailbox,
            requests,
            task,
        }
    }

    /// The thread sees the controls no sooner than the request.
    pub fn ask(&self, request: WarRequest, controls: &WarControls) {
        let mut mail = lock(&self.mailbox.mail);
        mail.controls = controls.clone();
        mail.has_news = true;
        // It fails only if the thread has stopped, and the next exchange says why.
        _ = self.requests.send(request);
        drop(mail);
        self.mailbox.news.notify_one();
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
    mut observer: WarObserver,
    mailbox: &WarMailbox,
    inbox: &Receiver<WarRequest>,
    waker: &Waker,
    progress: &Progress,
) {
    let mut timer = TickTimer::new();
    let mut since_news = Stopwatch::start();

    loop {
        let (mut controls, mut wanted) = read_mail(mailbox, &mut since_news);
        // A save that was asked for before the cancellation is still made.
        let is_last_round = progress.is_cancelled();
        let mut was_asked = false;
        for request in inbox.try_iter() {
            observer.serve(request);
            was_asked = true;
        }
        if is_last_round {
            return;
        }
        if was_asked {
            (controls, wanted) = read_mail(mailbox, &mut since_news);
        }
        mailbox.tick.store(observer.war().census().tick, Relaxed);

        let is_stopped = observer.is_stopped(&controls);
        timer.follow(&controls, is_stopped);
        let update = observer.observe(&controls, wanted, &timer);
        if !update.is_empty() {
            let mut mail = lock(&mailbox.mail);
            mail.update = update.or(std::mem::take(&mut mail.update));
            drop(mail);
            waker.wake();
        }

        if was_asked {
            // Another request may have come with the latest controls.
            continue;
        }
        if !is_stopped && timer.take_tick_if_due(controls.steps) {
            observer.play_tick(&controls);
        } else if observer.is_behind {
            wait_for_news(mailbox, timer.until_tick().min(SHORT_SLEEP));
        } else {
            wait_for_news(mailbox, timer.until_tick().min(LONGEST_SLEEP));
        }
    }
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
        story: mail.update.story.is_none(),
        records: since_news.elapsed() < WINDOW_SILENCE,
    };
    (mail.controls.clone(), wanted)
}

fn wait_for_news(mailbox: &WarMailbox, timeout: Duration) {
    wait_until(&mailbox.mail, &mailbox.news, timeout, |mail| mail.has_news);
}
