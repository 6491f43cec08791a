//! Where `war` begins: at a scenario's first tick, or with a saved war.

use std::path::{Path, PathBuf};

use super::plan_flags::PlanFlags;
use crate::input::InputError;
use crate::progress::Progress;
use crate::text::grouped;
use crate::war::stored::{SavedWar, is_saved_war};
use crate::war::{Plan, War};

pub enum WarStart {
    Fresh(Plan),
    /// A saved war's plan, from its first tick.
    Replayed(Plan, PathBuf),
    Resumed(Box<SavedWar>, PathBuf),
}

impl WarStart {
    pub fn open(
        name: &Path,
        flags: &PlanFlags,
        is_replay: bool,
        progress: &Progress,
    ) -> Result<Self, InputError> {
        let refusal = |cause: &str| Err(InputError::new(cause).within(name.display()));
        if !is_saved_war(name) {
            let plan = flags.plan(name, progress)?;
            if is_replay {
                return refusal("--replay takes a saved war, and this is a scenario");
            }
            return Ok(Self::Fresh(plan));
        }

        if let Some(flag) = flags.first_given() {
            return Err(Self::refusal_of(flag, name));
        }
        let mut saved = SavedWar::open(name)?;
        saved.plan.threads = flags.seed_and_threads.threads();
        if !is_replay {
            return Ok(Self::Resumed(saved.into(), name.into()));
        }
        if !saved.plan.is_replayable {
            return refusal(
                "another release began this war, and this one would play it differently; leave out --replay to go on from where it was saved",
            );
        }
        saved.plan.lives = false;
        saved.plan.detail = false;
        Ok(Self::Replayed(saved.plan, name.into()))
    }

    pub fn refusal_of(flag: &str, saved_war: &Path) -> InputError {
        let cause = format!(
            "a saved war brings its own scenario, armies, orders and seed, so it takes no {flag}"
        );
        InputError::new(cause).within(saved_war.display())
    }

    pub fn plan(&self) -> &Plan {
        match self {
            Self::Fresh(plan) | Self::Replayed(plan, _) => plan,
            Self::Resumed(saved, _) => &saved.plan,
        }
    }

    /// A war that is resumed keeps both already.
    pub fn keep(&mut self, detail: bool, lives: bool) {
        if let Self::Fresh(plan) | Self::Replayed(plan, _) = self {
            plan.detail = detail || lives;
            plan.lives = lives;
        }
    }

    /// The saved war's file, if there is one.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Fresh(_) => None,
            Self::Replayed(_, file) | Self::Resumed(_, file) => Some(file),
        }
    }

    /// The war, ready for its next tick.
    pub fn into_war(self, max_ticks: u64, progress: &Progress) -> Result<War, InputError> {
        let (saved, file) = match self {
            Self::Fresh(plan) | Self::Replayed(plan, _) => return War::muster(&plan),
            Self::Resumed(saved, file) => (saved, file),
        };
        let war = saved
            .resume()
            .map_err(|error| error.within(file.display()))?;
        let tick = war.census().tick;
        if tick > max_ticks {
            progress.warnings().add(format!(
                "the war was saved at tick {}, so it stays there: --ticks counts from its start, and --replay goes back",
                grouped(tick)
            ));
        }
        Ok(war)
    }
}
