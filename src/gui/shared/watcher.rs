//! Reads a scenario again when an editor saves it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;

use super::notices::Notices;
use super::scenarios::ScenarioLoaded;
use crate::gui::look::art::Art;
use crate::gui::pace::Pace;
use crate::gui::platform::files::{self, Version};
use crate::gui::platform::threads::{Task, Ticker, Waker, lock};
use crate::scenario::Scenario;

pub fn plugin(app: &mut App) {
    app.init_resource::<Watcher>()
        .add_message::<ScenarioReloaded>()
        .add_systems(Update, reload);
}

const CHECK_PERIOD: Duration = Duration::from_millis(200);

/// The watched scenario has changed, and has no error.
#[derive(Message)]
pub struct ScenarioReloaded(pub Arc<Scenario>);

/// Polls a few files from a thread, which survives editors that save by renaming.
#[derive(Resource)]
pub struct Watcher {
    watched: Arc<Mutex<WatchedFiles>>,
    /// What `--set` gave, which outlasts a reload.
    settings: Vec<String>,
    reloading: Task<Scenario>,
    _ticker: Ticker,
}

#[derive(Default)]
struct WatchedFiles {
    /// The scenario's own is first.
    versions: Vec<(PathBuf, Version)>,
    is_changing: bool,
    has_changed: bool,
}

impl WatchedFiles {
    /// Returns whether a change has just come to rest. Until then, only half of a file might be read.
    fn check(&mut self) -> bool {
        let was_changing = std::mem::take(&mut self.is_changing);
        for (path, last_seen) in &mut self.versions {
            let version = files::version(path);
            self.is_changing |= version != *last_seen;
            *last_seen = version;
        }
        let has_come_to_rest = was_changing && !self.is_changing;
        self.has_changed |= has_come_to_rest;
        has_come_to_rest
    }
}

impl FromWorld for Watcher {
    fn from_world(world: &mut World) -> Self {
        let waker = world.resource::<Waker>().clone();
        let watched = Arc::<Mutex<WatchedFiles>>::default();
        let shared = watched.clone();
        let ticker = Ticker::start(CHECK_PERIOD, move || {
            if lock(&shared).check() {
                waker.wake();
            }
        });
        Self {
            watched,
            settings: Vec::new(),
            reloading: Task::default(),
            _ticker: ticker,
        }
    }
}

impl Watcher {
    /// Watches this scenario's files, and no others.
    pub fn watch(&mut self, scenario: &Scenario) {
        let with_version = |path: &PathBuf| (path.clone(), files::version(path));
        *lock(&self.watched) = WatchedFiles {
            versions: scenario.files.iter().map(with_version).collect(),
            ..default()
        };
        self.reloading = Task::default();
        self.settings = scenario.setting_texts();
    }

    /// The scenario's own file, once for each change to any of its files.
    fn take_change(&self) -> Option<PathBuf> {
        let mut watched = lock(&self.watched);
        if !std::mem::take(&mut watched.has_changed) {
            return None;
        }
        let (path, _) = watched.versions.first().expect("a file has changed");
        Some(path.clone())
    }
}

fn reload(
    mut commands: Commands,
    mut watcher: ResMut<Watcher>,
    mut art: ResMut<Art>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if let Some(path) = watcher.take_change() {
        let settings = watcher.settings.clone();
        watcher.reloading = Task::start(move |_| Scenario::open(path)?.with_texts(&settings));
    }

    pace.poll_if(watcher.reloading.is_busy());
    match watcher.reloading.poll() {
        Some(Ok(scenario)) => {
            let scenario = Arc::new(scenario);
            notices.dismiss_errors();
            art.forget();
            watcher.watch(&scenario);
            commands.trigger(ScenarioLoaded(scenario.clone()));
            commands.write_message(ScenarioReloaded(scenario));
            pace.at_once();
        }
        Some(Err(error)) => notices.error(format!("{error}\nThe fight is kept as it was.")),
        None => {}
    }
}
