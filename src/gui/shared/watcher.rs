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

/// The watched scenario has changed, and is sound.
#[derive(Message)]
pub struct ScenarioReloaded(pub Arc<Scenario>);

/// Polls a few files from a thread, which survives editors that save by renaming.
#[derive(Resource)]
pub struct Watcher {
    watched: Arc<Mutex<Watched>>,
    /// What `--set` gave, which outlasts a reload.
    settings: Vec<String>,
    reloading: Task<Scenario>,
    _ticker: Ticker,
}

#[derive(Default)]
struct Watched {
    /// The scenario's own is first.
    files: Vec<(PathBuf, Version)>,
    is_changing: bool,
    has_changed: bool,
}

impl FromWorld for Watcher {
    fn from_world(world: &mut World) -> Self {
        let (watched, waker) = (
            Arc::<Mutex<Watched>>::default(),
            world.resource::<Waker>().clone(),
        );
        let shared = watched.clone();
        let ticker = Ticker::start(Duration::from_millis(200), move || {
            let (watched, mut is_changing) = (&mut *lock(&shared), false);
            for (path, seen) in &mut watched.files {
                let now = files::version(path);
                is_changing |= std::mem::replace(seen, now) != now;
            }
            // Only once it has held still, so that half a file isn't read.
            if std::mem::replace(&mut watched.is_changing, is_changing) && !is_changing {
                watched.has_changed = true;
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
        let files = scenario
            .files
            .iter()
            .map(|path| (path.clone(), files::version(path)))
            .collect();
        (*lock(&self.watched), self.reloading) = (Watched { files, ..default() }, Task::default());
        self.settings = scenario.setting_texts();
    }

    fn take_change(&self) -> Option<PathBuf> {
        let watched = &mut *lock(&self.watched);
        watched
            .files
            .first()
            .filter(|_| std::mem::take(&mut watched.has_changed))
            .map(|(path, _)| path.clone())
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
