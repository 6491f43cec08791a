//! The expedition under way and those that have ended, kept in `expedition.json` and `history.json`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::data_folder::DataFolder;
use super::navigation::Screen;
use super::notices::Notices;
use super::own_file::OwnFile;
use crate::expedition::{Expedition, ExpeditionRun, PastRun, RunHistory, RunPhase, ShareCode};
use crate::gui::pace::Pace;
use crate::gui::platform::{clock, files};
use crate::input::InputError;

pub fn plugin(app: &mut App) {
    app.init_resource::<ExpeditionRuns>()
        .add_message::<OfferExpedition>()
        .add_systems(Last, pass_on_notices);
}

/// Shows the start of an expedition from a user's file, on a given code or a fresh one.
#[derive(Message, Clone)]
pub struct OfferExpedition(pub Arc<Expedition>, pub Option<ShareCode>);

#[derive(Resource)]
pub struct ExpeditionRuns {
    /// One that is over stays, for its ending to be shown.
    current: Option<ExpeditionRun>,
    history: RunHistory,
    /// `None` where nothing may be written.
    run_file: Option<OwnFile>,
    history_file: Option<PathBuf>,
    has_warned: bool,
    /// Notices that are yet to be passed on.
    errors: Vec<String>,
    infos: Vec<String>,
}

impl FromWorld for ExpeditionRuns {
    fn from_world(world: &mut World) -> Self {
        let folder = world.resource::<DataFolder>();
        let mut runs = Self {
            current: None,
            history: RunHistory::default(),
            run_file: folder.if_writable(folder.run()).map(OwnFile::at),
            history_file: folder.if_writable(folder.history()),
            has_warned: false,
            errors: Vec::new(),
            infos: Vec::new(),
        };
        if let Some(path) = folder.history() {
            runs.load_history(&path);
        }
        if let Some(path) = folder.run()
            && files::exists(&path)
        {
            runs.load_run(&path);
        }
        runs.finish_cut_short();
        runs
    }
}

impl ExpeditionRuns {
    pub fn current(&self) -> Option<&ExpeditionRun> {
        self.current.as_ref()
    }

    pub fn unfinished(&self) -> Option<&ExpeditionRun> {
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
    pub fn start(&mut self, run: ExpeditionRun) {
        let given_up = self.unfinished().map(ended_today);
        self.current = Some(run);
        self.save();
        if let Some(past) = given_up {
            self.record(past);
        }
    }

    /// Lets `change` at the unfinished run, and saves it if that says that it changed.
    pub fn change(&mut self, change: impl FnOnce(&mut ExpeditionRun) -> bool) -> bool {
        let Some(run) = &mut self.current else {
            return false;
        };
        if is_over(run) || !change(run) {
            return false;
        }
        let ended = is_over(run).then(|| ended_today(run));
        self.save();
        if let Some(past) = ended
            && self.record(past)
        {
            self.remove_run_file();
        }
        true
    }

    fn load_history(&mut self, path: &Path) {
        match read_history(path) {
            Ok(history) => self.history = history,
            Err(error) => self.errors.push(format!(
                "{error}. It is left as it was, and no run is added until it is moved away."
            )),
        }
    }

    fn load_run(&mut self, path: &Path) {
        match ExpeditionRun::read(path) {
            Ok(run) => self.current = Some(run),
            Err(error) => {
                if let Some(file) = &mut self.run_file {
                    file.disown();
                }
                self.errors.push(format!(
                    "{error}. It is left as it was, and a new expedition keeps it as a backup."
                ));
            }
        }
    }

    /// A run's file outlasts its end only if the app was killed just then, or the history couldn't be written.
    fn finish_cut_short(&mut self) {
        let Some(run) = self.current.take_if(|run| is_over(run)) else {
            return;
        };
        let past = ended_today(&run);
        let is_listed = self.past().last().is_some_and(|last| {
            let on_that_day = PastRun {
                date: last.date.clone(),
                ..past.clone()
            };
            *last == on_that_day
        });
        if is_listed || self.record(past) {
            self.remove_run_file();
        }
    }

    fn remove_run_file(&self) {
        if let Some(file) = &self.run_file
            && file.is_own()
        {
            // One that stays is tried again at the next start.
            _ = files::remove(file.path());
        }
    }

    fn save(&mut self) {
        match self.write_run() {
            Ok(()) => self.has_warned = false,
            Err(_) if self.has_warned => {}
            Err(error) => {
                self.has_warned = true;
                let notice = format!("The expedition isn't being saved: {error}");
                self.errors.push(notice);
            }
        }
    }

    fn write_run(&mut self) -> Result<(), Box<dyn Error>> {
        let run = self.current.as_ref().expect("only a run is saved");
        let Some(file) = &mut self.run_file else {
            return Ok(());
        };
        if let Some(backup) = file.make_room()? {
            let notice = format!(
                "The run that was stored is kept as {}",
                files::name_of(&backup)
            );
            self.infos.push(notice);
        }
        run.write(file.path())?;
        file.claim();
        Ok(())
    }

    /// Returns whether it was written.
    fn record(&mut self, past: PastRun) -> bool {
        self.history.runs.push(past.clone());
        let Some(path) = &self.history_file else {
            return false;
        };
        match append_to_history(path, past) {
            Ok(history) => {
                self.history = history;
                true
            }
            Err(error) => {
                let notice = format!("The run isn't in the history: {error}");
                self.errors.push(notice);
                false
            }
        }
    }
}

fn is_over(run: &ExpeditionRun) -> bool {
    matches!(run.phase(), RunPhase::Over(_))
}

fn ended_today(run: &ExpeditionRun) -> PastRun {
    PastRun::of(run, clock::today())
}

fn read_history(path: &Path) -> Result<RunHistory, InputError> {
    if files::exists(path) {
        RunHistory::read(path)
    } else {
        Ok(RunHistory::default())
    }
}

/// It is read afresh, since another window may have added to it, and a damaged one must stay.
fn append_to_history(path: &Path, past: PastRun) -> Result<RunHistory, Box<dyn Error>> {
    let mut history = read_history(path)?;
    history.runs.push(past);
    files::make_folder_for(path)?;
    history.write(path)?;
    Ok(history)
}

fn pass_on_notices(
    mut runs: ResMut<ExpeditionRuns>,
    mut notices: ResMut<Notices>,
    mut pace: ResMut<Pace>,
) {
    if runs.errors.is_empty() && runs.infos.is_empty() {
        return;
    }
    for error in runs.errors.drain(..) {
        notices.error(error);
    }
    for info in runs.infos.drain(..) {
        notices.info(info);
    }
    pace.at_once();
}
