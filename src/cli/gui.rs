use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::options::{STRATEGY_HELP, Settings, count};
use super::output::note;
use super::play::Play;
#[cfg(feature = "gui")]
use crate::gui::FightSource;
use crate::progress::Progress;

/// Open the window
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  dwemthy gui\n  dwemthy gui scuba --seed 7 --strategy bomb\n  dwemthy gui fight.json --screenshot fight.png"
)]
pub(super) struct Gui {
    /// A built-in's name, a scenario's or an expedition's file, or a save [default: the title screen]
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

/// Why there is no window, and how to mend it.
struct NoWindow(String);

impl Gui {
    pub fn run(self, progress: &Progress) -> Outcome {
        self.open(progress)?
            .map_err(|NoWindow(why)| Failure::Other(format!("no window can open: {why}")))
    }

    /// What `dwemthy` alone does.
    pub fn run_or_play(progress: &Progress) -> Outcome {
        Self::default().open(progress)?.or_else(|NoWindow(why)| {
            note(format_args!(
                "No window can open: {why}. Playing in the terminal instead."
            ));
            Play::default().run(progress)
        })
    }

    #[cfg(not(feature = "gui"))]
    fn open(self, _: &Progress) -> Outcome<Result<(), NoWindow>> {
        Ok(Err(NoWindow(
            "this build has no gui feature; build it without --no-default-features".into(),
        )))
    }

    #[cfg(feature = "gui")]
    fn open(self, progress: &Progress) -> Outcome<Result<(), NoWindow>> {
        use crate::expedition::Expedition;
        use crate::gui::{Launch, OfferExpedition, StartFight, WindowError};
        use crate::input::InputError;
        use crate::output::Output;

        let has_dice = self.seed.is_some() || self.run.is_some();
        let wants_a_fight = has_dice || self.strategy.is_some() || !self.settings.is_empty();
        let name = self
            .scenario
            .clone()
            .or_else(|| wants_a_fight.then(|| "classic".into()));
        let (mut fight, mut expedition, mut files_read) = (None, None, Vec::new());
        if let Some(path) = name.as_ref().filter(|name| Expedition::is_at(name)) {
            if self.run.is_some() || self.strategy.is_some() {
                return Err(InputError::new("an expedition takes no --run or --strategy").into());
            }
            self.settings.refuse_for("an expedition")?;
            let opened = Expedition::open(path, progress.warnings())?;
            files_read.extend(opened.library.inputs().into_iter().chain([path.clone()]));
            expedition = Some(OfferExpedition(opened.into(), self.seed));
        } else if let Some(name) = name {
            let source = self.source(&name, progress)?;
            let pilot = self
                .strategy
                .as_ref()
                .map(|text| pilot(text, &source, progress))
                .transpose()?;
            files_read.extend(matches!(source, FightSource::Save(_)).then_some(name));
            files_read.extend(source.scenario().inputs());
            files_read.extend(
                pilot
                    .as_ref()
                    .and_then(|pilot| pilot.strategy()?.file.clone()),
            );
            fight = Some(StartFight::new(source, pilot));
        }
        let kept = crate::gui::own_files();
        let screenshot = self
            .screenshot
            .map(|path| Output::guarded(&path, files_read.iter().chain(&kept)))
            .transpose()?;
        match crate::gui::run(Launch {
            fight,
            expedition,
            files_read,
            screenshot,
            interrupt: progress.clone(),
        }) {
            Ok(()) => Ok(Ok(())),
            Err(WindowError::NoWindow(why)) => Ok(Err(NoWindow(why))),
            Err(WindowError::Other(cause)) => Err(Failure::Other(cause)),
        }
    }

    #[cfg(feature = "gui")]
    fn source(&self, name: &std::path::Path, progress: &Progress) -> Outcome<FightSource> {
        use crate::battle::Dice;
        use crate::input::InputError;
        use crate::rules::dice::fresh_seed;
        use crate::save::Save;

        if !Save::is_at(name) {
            let dice = Dice::Seeded {
                seed: self.seed.unwrap_or_else(fresh_seed),
                run: self.run.unwrap_or(0),
            };
            Ok(FightSource::Fresh(
                self.settings.open(name, progress)?.into(),
                dice,
            ))
        } else if self.seed.is_some() || self.run.is_some() {
            Err(
                InputError::new("a save brings its own dice, so it takes no --seed or --run")
                    .into(),
            )
        } else {
            self.settings.refuse_for("a save")?;
            Ok(FightSource::Save(Save::read(name, progress)?))
        }
    }
}

/// The pilot for the fight as it stands, which in a save may be unlike its scenario.
#[cfg(feature = "gui")]
fn pilot(strategy: &str, source: &FightSource, progress: &Progress) -> Outcome<crate::odds::Pilot> {
    use crate::battle::Battle;

    let lineup = match source {
        FightSource::Fresh(scenario, _) | FightSource::Part(scenario, ..) => scenario.lineup(),
        FightSource::Save(save) => {
            let mut world = bevy::prelude::World::new();
            save.restore(&mut world);
            world.lineup()
        }
    };
    let pilot = super::options::open_pilot(strategy, source.scenario(), &lineup, progress)?;
    pilot.warn_of_dead_rules(source.scenario(), &lineup, progress.warnings());
    Ok(pilot)
}
