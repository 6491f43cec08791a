//! The expedition under way and those that have ended, kept in `expedition.json` and `history.json`.

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::navigation::Screen;
use super::notices::Notices;
use crate::expedition::{Expedition, History, PastRun, Phase, Run};
use crate::gui::pace::Pace;
use crate::gui::platform::{clock, files};

pub fn plugin(app: &mut App) {
    app.init_resource::<Runs>()
        .add_message::<OfferExpedition>()
        .add_systems(Last, report);
}

/// Shows the start of an expedition from a user's file, on a given seed or a fresh one.
#[derive(Message, Clone)]
pub struct OfferExpedition(pub Arc<Expedition>, pub Option<u64>);

#[derive(Resource)]
pub struct Runs {
    /// One that is over stays, for its ending to be shown.
    current: Option<Run>,
    history: History,
    /// `None` where nothing may be written.
    run_file: Option<PathBuf>,
    history_file: Option<PathBuf>,
    /// The run's file as this window last read or wrote it. Any other is damaged or another window's, and is kept.
    own_version: Option<files::Version>,
    has_warned: bool,
    errors: Vec<String>,
    infos: Vec<String>,
}

impl FromWorld for Runs {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>();
        let mut runs = Self {
            current: None,
            history: History::default(),
            run_file: folder.run().filter(|_| folder.may_write),
            history_file: folder.history().filter(|_| folder.may_write),
            own_version: folder.run().map(|path| files::version(&path)),
            has_warned: false,
            errors: Vec::new(),
            infos: Vec::new(),
        };
        match folder
            .history()
            .filter(|path| files::exists(path))
            .map(|path| History::read(&path))
            .transpose()
        {
            Ok(history) => runs.history = history.unwrap_or_default(),
            Err(error) => runs.errors.push(format!(
                "{error}. It is left as it was, and no run is added until it is moved away."
            )),
        }
        match folder
            .run()
            .filter(|path| files::exists(path))
            .map(|path| Run::read(&path))
            .transpose()
        {
            Ok(run) => runs.current = run,
            Err(error) => {
                runs.own_version = None;
                runs.errors.push(format!(
                    "{error}. It is left as it was, and a new expedition keeps it as a backup."
                ));
            }
        }
        runs.finish_cut_short();
        runs
    }
}

fn is_over(run: &Run) -> bool {
    matches!(run.phase(), Phase::Over(_))
}

impl Runs {
    pub fn current(&self) -> Option<&Run> {
        self.current.as_ref()
    }

    pub fn unfinished(&self) -> Option<&Run> {
        self.current().filter(|run| !is_over(run))
    }

    /// Where going to the expedition leads.
    pub fn screen(&self) -> Screen {
        if self.unfinished().is_some() {
            Screen::Expedition
        } else {
            Screen::Outset
        }
    }

    /// The oldest first.
    pub fn past(&self) -> &[PastRun] {
        &self.history.runs
    }

    /// Any unfinished run is given up.
    pub fn start(&mut self, run: Run) {
        let given_up = self
            .unfinished()
            .map(|old| PastRun::of(old, clock::today()));
        self.current = Some(run);
        self.save();
        if let Some(past) = given_up {
            self.record(past);
        }
    }

    /// Lets `change` at the unfinished run, and saves it if that says that it changed.
    pub fn change(&mut self, change: impl FnOnce(&mut Run) -> bool) -> bool {
        let has_changed = self
            .current
            .as_mut()
            .filter(|run| !is_over(run))
            .is_some_and(change);
        if has_changed {
            self.save();
            let ended = self
                .current()
                .filter(|run| is_over(run))
                .map(|run| PastRun::of(run, clock::today()));
            if ended.is_some_and(|past| self.record(past)) {
                self.remove_file();
            }
        }
        has_changed
    }

    /// A run's file outlasts its end only if the app was killed just then, or the history couldn't be written.
    fn finish_cut_short(&mut self) {
        let Some(run) = self.current.take_if(|run| is_over(run)) else {
            return;
        };
        let past = PastRun::of(&run, clock::today());
        let is_listed = self.past().last().is_some_and(|last| {
            *last
                == PastRun {
                    date: last.date.clone(),
                    ..past.clone()
                }
        });
        if is_listed || self.record(past) {
            self.remove_file();
        }
    }

    fn remove_file(&self) {
        if let Some(path) = self
            .run_file
            .as_ref()
            .filter(|path| self.own_version == Some(files::version(path)))
        {
            // One that stays is tried again at the next start.
            let _ = files::remove(path);
        }
    }

    fn save(&mut self) {
        match self.write_run() {
            Ok(()) => self.has_warned = false,
            Err(_) if std::mem::replace(&mut self.has_warned, true) => {}
            Err(error) => self
                .errors
                .push(format!("The expedition isn't being saved: {error}")),
        }
    }

    fn write_run(&mut self) -> Result<(), Box<dyn Error>> {
        let (Some(run), Some(path)) = (&self.current, &self.run_file) else {
            return Ok(());
        };
        if self.own_version != Some(files::version(path)) && files::exists(path) {
            self.infos.push(format!(
                "The run that was stored is kept as {}",
                files::set_aside(path)?.display()
            ));
        }
        files::make_folder_for(path)?;
        run.write(path)?;
        self.own_version = Some(files::version(path));
        Ok(())
    }

    /// Returns whether it was written.
    fn record(&mut self, past: PastRun) -> bool {
        self.history.runs.push(past.clone());
        let Some(path) = &self.history_file else {
            return false;
        };
        // It is read afresh, since another window may have added to it, and a damaged one must stay.
        let append = || -> Result<History, Box<dyn Error>> {
            let mut history = if files::exists(path) {
                History::read(path)?
            } else {
                History::default()
            };
            history.runs.push(past);
            files::make_folder_for(path)?;
            history.write(path)?;
            Ok(history)
        };
        let written = append().map_err(|error| {
            self.errors
                .push(format!("The run isn't in the history: {error}"))
        });
        written.map(|history| self.history = history).is_ok()
    }
}

fn report(mut runs: ResMut<Runs>, mut notices: ResMut<Notices>, mut pace: ResMut<Pace>) {
    if !(runs.errors.is_empty() && runs.infos.is_empty()) {
        runs.errors.drain(..).for_each(|error| notices.error(error));
        runs.infos.drain(..).for_each(|info| notices.info(info));
        pace.at_once();
    }
}
