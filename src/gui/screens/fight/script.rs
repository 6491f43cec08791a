//! The console's thread. A script plays a twin of the fight, and the window replays its changes
//! as fast as frames allow, so it never waits for one.

use std::sync::mpsc::{self, Receiver, Sender, SyncSender, TryRecvError};
use std::sync::{Arc, Mutex};

use bevy::prelude::World;

use crate::battle::{Battle, BattleInternals, Cast, Dice, Ledger, Record};
use crate::console::{Change, Console, Listener};
use crate::gui::platform::threads;
use crate::progress::Progress;
use crate::save::Marks;
use crate::scenario::Scenario;

/// How far a script may run ahead of the window.
const BACKLOG: usize = 1 << 16;

struct Request {
    line: String,
    scenario: Arc<Scenario>,
    dice: Dice,
    record: Record,
}

pub enum Reply {
    Changed(Change),
    Said(String),
    Done {
        error: Option<String>,
        marks: Marks,
        vocabulary: Vec<String>,
    },
}

struct Relay(SyncSender<Reply>);

// A send fails only when the fight has been left, which cancels the script too.
impl Listener for Relay {
    fn changed(&mut self, change: Change, _: &World, _: Marks) {
        let _ = self.0.send(Reply::Changed(change));
    }

    fn said(&mut self, text: &str) {
        let _ = self.0.send(Reply::Said(text.chars().take(4_000).collect()));
    }
}

pub struct ScriptThread {
    requests: Sender<Request>,
    /// Locked only because a resource must be `Sync`.
    replies: Mutex<Receiver<Reply>>,
    pub stop: Progress,
}

impl ScriptThread {
    pub fn spawn() -> std::io::Result<Self> {
        let ((requests, inbox), (outbox, replies)) = (mpsc::channel(), mpsc::sync_channel(BACKLOG));
        let stop = Progress::default();
        let mut console = None;
        let shared = stop.clone();
        threads::spawn_for_scripts(move || {
            for request in inbox {
                let console = console.get_or_insert_with(|| {
                    Console::new(
                        World::new(),
                        Marks::default(),
                        Relay(outbox.clone()),
                        shared.clone(),
                    )
                });
                let _ = outbox.send(serve(console, request));
            }
        })?;
        Ok(Self {
            requests,
            replies: replies.into(),
            stop,
        })
    }

    pub fn next_reply(&self) -> Result<Reply, TryRecvError> {
        threads::lock(&self.replies).try_recv()
    }

    pub fn run(&self, line: String, world: &World) {
        self.stop.resume();
        let Ledger { dice, record, .. } = world.ledger();
        let _ = self.requests.send(Request {
            line,
            scenario: world.cast().scenario.clone(),
            dice: dice.clone(),
            record: record.clone(),
        });
    }
}

impl Drop for ScriptThread {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}

fn serve(
    console: &mut Console<Relay>,
    Request {
        line,
        scenario,
        dice,
        record,
    }: Request,
) -> Reply {
    let mut fight = console.fight();
    let is_twin = |ledger: &Ledger| {
        Arc::ptr_eq(&fight.world.cast().scenario, &scenario)
            && ledger.dice == dice
            && ledger.record == record
    };
    if !(fight.world.contains_resource::<Cast>() && is_twin(fight.world.ledger())) {
        fight.world.start_battle(scenario, dice);
        // The window has played this record already.
        let _ = fight.world.replay(&record);
    }
    fight.marks = Marks::default();
    drop(fight);
    let error = console.run_line(&line).err().map(|error| error.to_string());
    let marks = console.fight().marks;
    Reply::Done {
        error,
        marks,
        vocabulary: console.vocabulary(),
    }
}
