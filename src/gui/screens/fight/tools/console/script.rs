//! The console's thread. A script plays a twin of the fight, and the window replays its changes
//! as fast as frames allow, so it never waits for one.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex};

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Cast, Dice, Record};
use crate::console::{Console, FightChange, FightListener};
use crate::gui::platform::threads;
use crate::progress::Progress;
use crate::save::Marks;
use crate::scenario::Scenario;

/// How many replies a script may run ahead of the window.
const MAXIMUM_BACKLOG: usize = 1 << 16;
const MAXIMUM_PRINTED_CHARACTERS: usize = 4_000;

pub struct ScriptThread {
    requests: Sender<ScriptRequest>,
    /// Locked only because a resource must be `Sync`.
    replies: Mutex<Receiver<ScriptReply>>,
    progress: Progress,
}

/// A line, and the fight to run it on.
struct ScriptRequest {
    line: String,
    scenario: Arc<Scenario>,
    dice: Dice,
    record: Record,
}

pub enum ScriptReply {
    Changed(FightChange),
    Printed(String),
    Finished(FinishedLine),
}

pub struct FinishedLine {
    pub error: Option<String>,
    /// The help that the line had.
    pub marks: Marks,
    pub vocabulary: Vec<String>,
}

impl ScriptThread {
    pub fn spawn() -> std::io::Result<Self> {
        let (request_sender, request_receiver) = mpsc::channel();
        let (reply_sender, reply_receiver) = mpsc::sync_channel(MAXIMUM_BACKLOG);
        let progress = Progress::default();

        let thread_progress = progress.clone();
        threads::spawn_for_scripts(move || {
            serve(request_receiver, ReplySender(reply_sender), thread_progress)
        })?;
        Ok(Self {
            requests: request_sender,
            replies: reply_receiver.into(),
            progress,
        })
    }

    /// Runs a line on a twin of the fight in `world`.
    pub fn run(&self, line: String, world: &World) {
        self.progress.resume();
        let ledger = world.ledger();
        let request = ScriptRequest {
            line,
            scenario: world.cast().scenario.clone(),
            dice: ledger.dice.clone(),
            record: ledger.record.clone(),
        };
        // This fails only if the thread has died, which `next_reply` reports.
        let _ = self.requests.send(request);
    }

    pub fn next_reply(&self) -> Result<ScriptReply, TryRecvError> {
        threads::lock(&self.replies).try_recv()
    }

    pub fn stop(&self) {
        self.progress.cancel();
    }

    pub fn is_stopped(&self) -> bool {
        self.progress.is_cancelled()
    }
}

impl Drop for ScriptThread {
    fn drop(&mut self) {
        self.stop();
    }
}

#[derive(Clone)]
struct ReplySender(SyncSender<ScriptReply>);

impl ReplySender {
    fn send(&self, reply: ScriptReply) {
        // This fails only when the fight has been left, which stops the script too.
        let _ = threads::send(&self.0, reply);
    }
}

impl FightListener for ReplySender {
    fn changed(&mut self, change: FightChange, _: &World, _: Marks) {
        self.send(ScriptReply::Changed(change));
    }

    fn said(&mut self, text: &str) {
        let text = text.chars().take(MAXIMUM_PRINTED_CHARACTERS).collect();
        self.send(ScriptReply::Printed(text));
    }
}

/// The thread's whole life.
fn serve(requests: Receiver<ScriptRequest>, replies: ReplySender, progress: Progress) {
    let mut console = Console::new(World::new(), Marks::default(), replies.clone(), progress);
    while let Some(request) = threads::receive(&requests) {
        let line = run_line(&mut console, &request);
        replies.send(ScriptReply::Finished(line));
    }
}

fn run_line(console: &mut Console<ReplySender>, request: &ScriptRequest) -> FinishedLine {
    catch_up(&mut console.fight().world, request);
    console.fight().marks = Marks::default();

    let result = console.run_line(&request.line);
    let marks = console.fight().marks;
    FinishedLine {
        error: result.err().map(|error| error.to_string()),
        marks,
        vocabulary: console.vocabulary(),
    }
}

/// Makes `twin` hold the window's fight, unless it does already.
fn catch_up(twin: &mut World, request: &ScriptRequest) {
    let is_up_to_date = twin.contains_resource::<Cast>()
        && Arc::ptr_eq(&twin.cast().scenario, &request.scenario)
        && twin.ledger().dice == request.dice
        && twin.ledger().record == request.record;
    if is_up_to_date {
        return;
    }

    twin.start_battle(request.scenario.clone(), request.dice.clone());
    let replayed = twin.replay(&request.record);
    debug_assert!(replayed.is_ok(), "the window has played this record");
}
