//! `dwemthy gui`, and `dwemthy` alone.

use std::path::PathBuf;

use super::failure::{CommandResult, Failure};
use super::options::{STRATEGY_HELP, Settings, count};
use super::output::note;
use super::play::PlayArgs;
use crate::progress::Progress;

/// Open the window
#[derive(clap::Args, Default)]
#[command(after_help = "Examples:
  dwemthy gui
  dwemthy gui scuba --seed 7 --strategy bomb
  dwemthy gui siege
  dwemthy gui fight.json --screenshot fight.png")]
pub(super) struct GuiArgs {
    /// A built-in's name, a scenario's or an expedition's file, or a saved fight or war [default: the title screen]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    /// Fixes every roll [default: a fresh one]
    #[arg(long, value_name = "N", value_parser = count::<u64>(0..=u64::MAX))]
    seed: Option<u64>,
    /// Which of the seed's runs to play, as sim numbers them [default: 0]
    #[arg(long, value_name = "K", value_parser = count::<u64>(0..=u64::MAX))]
    run: Option<u64>,
    #[arg(long, value_name = "S", help = STRATEGY_HELP)]
    strategy: Option<String>,
    /// Save a picture of the window, and end
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
}

enum WindowEnding {
    Closed,
    /// With the reason, and how to mend it.
    NeverOpened(String),
}

impl GuiArgs {
    pub fn run(self, progress: &Progress) -> CommandResult {
        match self.show_window(progress)? {
            WindowEnding::Closed => Ok(()),
            WindowEnding::NeverOpened(why) => {
                Err(Failure::Other(format!("no window can open: {why}")))
            }
        }
    }

    /// What `dwemthy` alone does.
    pub fn run_or_play(progress: &Progress) -> CommandResult {
        match Self::default().show_window(progress)? {
            WindowEnding::Closed => Ok(()),
            WindowEnding::NeverOpened(why) => {
                note(format_args!(
                    "No window can open: {why}. Playing in the terminal instead."
                ));
                PlayArgs::default().run(progress)
            }
        }
    }

    #[cfg(not(feature = "gui"))]
    fn show_window(self, _: &Progress) -> CommandResult<WindowEnding> {
        let why = "this build has no gui feature; build it without --no-default-features";
        Ok(WindowEnding::NeverOpened(why.into()))
    }
}

#[cfg(feature = "gui")]
mod launch {
    use std::path::Path;
    use std::sync::Arc;

    use bevy::prelude::World;

    use super::{GuiArgs, WindowEnding};
    use crate::battle::{Battle, Dice};
    use crate::cli::failure::{CommandResult, Failure};
    use crate::cli::options::open_pilot;
    use crate::expedition::{Expedition, ShareCode};
    use crate::gui::{
        self, FightSource, Launch, OfferExpedition, OpenWar, StartFight, WindowError,
    };
    use crate::input::InputError;
    use crate::odds::Pilot;
    use crate::output::Output;
    use crate::progress::Progress;
    use crate::rules::dice::fresh_seed;
    use crate::save::Save;
    use crate::scenario::Scenario;
    use crate::war::Plan;
    use crate::war::stored::{SavedWar, is_saved_war};

    impl GuiArgs {
        pub(super) fn show_window(self, progress: &Progress) -> CommandResult<WindowEnding> {
            let mut launch = Launch {
                fight: None,
                expedition: None,
                war: None,
                files_read: Vec::new(),
                screenshot: None,
                interrupt: progress.clone(),
            };
            match self.scenario.as_deref() {
                Some(path) if is_saved_war(path) => self.add_saved_war(&mut launch, path)?,
                Some(path) if Expedition::is_at(path) => {
                    self.add_expedition(&mut launch, path, progress)?;
                }
                Some(name) => self.add_fight(&mut launch, name, progress)?,
                None if self.has_flags_for_a_fight() => {
                    self.add_fight(&mut launch, Path::new("classic"), progress)?;
                }
                None => {}
            }
            if let Some(path) = &self.screenshot {
                let own_files = gui::own_files();
                let inputs = launch.files_read.iter().chain(&own_files);
                launch.screenshot = Some(Output::guarded(path, inputs)?);
            }

            match gui::run(launch) {
                Ok(()) => Ok(WindowEnding::Closed),
                Err(WindowError::NoWindow(why)) => Ok(WindowEnding::NeverOpened(why)),
                Err(WindowError::Other(cause)) => Err(Failure::Other(cause)),
            }
        }

        fn has_dice(&self) -> bool {
            self.seed.is_some() || self.run.is_some()
        }

        fn has_flags_for_a_fight(&self) -> bool {
            self.has_dice() || self.strategy.is_some() || !self.settings.is_empty()
        }

        fn add_expedition(
            &self,
            launch: &mut Launch,
            path: &Path,
            progress: &Progress,
        ) -> Result<(), InputError> {
            if self.run.is_some() || self.strategy.is_some() {
                return Err(InputError::new(
                    "an expedition takes no --run or --strategy",
                ));
            }
            self.settings.refuse_for("an expedition")?;

            let expedition = Expedition::open(path, progress.warnings())?;
            launch.files_read.extend(expedition.library.inputs());
            launch.files_read.push(path.into());
            launch.expedition = Some(OfferExpedition(
                expedition.into(),
                self.seed.map(ShareCode::plain),
            ));
            Ok(())
        }

        fn add_fight(
            &self,
            launch: &mut Launch,
            name: &Path,
            progress: &Progress,
        ) -> Result<(), InputError> {
            let source = if Save::is_at(name) {
                launch.files_read.push(name.into());
                self.saved_fight(name, progress)?
            } else {
                self.fresh_fight(name, progress)?
            };
            launch.files_read.extend(source.scenario().inputs());
            if let FightSource::Fresh(scenario, _) = &source
                && scenario.armies.is_some()
            {
                launch.war = Some(self.fresh_war(scenario.clone(), progress)?);
                return Ok(());
            }

            let pilot = match &self.strategy {
                Some(strategy) => Some(pilot_for(strategy, &source, progress)?),
                None => None,
            };
            if let Some(strategy) = pilot.as_ref().and_then(Pilot::strategy) {
                launch.files_read.extend(strategy.file.clone());
            }
            launch.fight = Some(StartFight::new(source, pilot));
            Ok(())
        }

        fn add_saved_war(&self, launch: &mut Launch, path: &Path) -> Result<(), InputError> {
            if self.has_dice() || self.strategy.is_some() {
                let cause =
                    "a saved war goes on as it was, so it takes no --seed, --run or --strategy";
                return Err(InputError::new(cause));
            }
            self.settings.refuse_for("a saved war")?;
            launch.files_read.push(path.into());
            launch.war = Some(OpenWar::Saved(SavedWar::open(path)?.into()));
            Ok(())
        }

        fn fresh_war(
            &self,
            scenario: Arc<Scenario>,
            progress: &Progress,
        ) -> Result<OpenWar, InputError> {
            if self.run.is_some() {
                return Err(InputError::new("a war takes no --run; give it a --seed"));
            }
            // A bad strategy is refused here, and not in a window that has opened for nothing.
            let strategy = self.strategy.as_deref();
            Plan::of_scenario(scenario.clone(), strategy, 0, progress.warnings())?;
            Ok(OpenWar::Fresh {
                scenario,
                seed: self.seed,
                strategy: self.strategy.clone(),
            })
        }

        fn saved_fight(&self, path: &Path, progress: &Progress) -> Result<FightSource, InputError> {
            if self.has_dice() {
                let cause = "a save brings its own dice, so it takes no --seed or --run";
                return Err(InputError::new(cause));
            }
            self.settings.refuse_for("a save")?;
            Ok(FightSource::Save(Save::read(path, progress)?))
        }

        fn fresh_fight(&self, name: &Path, progress: &Progress) -> Result<FightSource, InputError> {
            let scenario = self.settings.open(name, progress)?;
            let dice = Dice::Seeded {
                seed: self.seed.unwrap_or_else(fresh_seed),
                run: self.run.unwrap_or(0),
            };
            Ok(FightSource::Fresh(scenario.into(), dice))
        }
    }

    /// The pilot for the fight as it stands, which in a save may be unlike its scenario.
    fn pilot_for(
        strategy: &str,
        source: &FightSource,
        progress: &Progress,
    ) -> Result<Pilot, InputError> {
        let scenario = source.scenario();
        let lineup = match source {
            FightSource::Fresh(..) | FightSource::Part(..) => scenario.lineup(),
            FightSource::Save(save) => {
                let mut world = World::new();
                save.restore(&mut world);
                world.lineup()
            }
        };
        let pilot = open_pilot(strategy, scenario, &lineup, progress)?;
        pilot.warn_of_dead_rules(scenario, &lineup, progress.warnings());
        Ok(pilot)
    }
}
