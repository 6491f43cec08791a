//! What the console shares with the functions that it gives to Rhai.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::fight::{FightListener, LiveFight};
use super::watchdog::Watchdog;

pub(super) struct ScriptHost<L> {
    fight: Mutex<LiveFight<L>>,
    pub watchdog: Arc<Watchdog>,
}

impl<L: FightListener> ScriptHost<L> {
    pub fn new(fight: LiveFight<L>, watchdog: Arc<Watchdog>) -> Arc<Self> {
        let fight = Mutex::new(fight);
        Arc::new(Self { fight, watchdog })
    }

    pub fn fight(&self) -> MutexGuard<'_, LiveFight<L>> {
        self.fight.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn say(&self, text: &str) {
        self.fight().listener.said(text);
    }
}
