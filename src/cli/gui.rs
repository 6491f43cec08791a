use std::path::PathBuf;

use super::failure::{Failure, Outcome};
use super::options::STRATEGY_HELP;
use super::output::note;
use super::play::Play;
use crate::progress::Progress;

/// Open the window
#[derive(clap::Args, Default)]
#[command(
    after_help = "Examples:\n  dwemthy gui\n  dwemthy gui scuba --seed 7 --strategy bomb\n  dwemthy gui fight.json --screenshot fight.png"
)]
pub(super) struct Gui {
    /// A built-in's name, a TOML file or a save [default: the title screen]
    scenario: Option<PathBuf>,
    /// Fixes every roll [default: a fresh one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Which of the seed's runs to play, as sim numbers them [default: 0]
    #[arg(long, value_name = "K")]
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
        self.open(progress)?.map_err(|NoWindow(why)| Failure::Other(format!("no window can open: {why}")))
    }

    /// What `dwemthy` alone does.
    pub fn run_or_play(progress: &Progress) -> Outcome {
        Self::default().open(progress)?.or_else(|NoWindow(why)| {
            note(format_args!("No window can open: {why}. Playing in the terminal instead."));
            Play::default().run(progress)
        })
    }

    #[cfg(not(feature = "gui"))]
    fn open(self, _: &Progress) -> Outcome<Result<(), NoWindow>> {
        Ok(Err(NoWindow("this build has no gui feature; build it without --no-default-features".into())))
    }

    #[cfg(feature = "gui")]
    fn open(self, progress: &Progress) -> Outcome<Result<(), NoWindow>> {
        use super::options::{open_pilot, open_scenario};
        use crate::battle::Dice;
        use crate::gui::{Fault, Launch, Opening};
        use crate::input::InputError;
        use crate::rules::dice::fresh_seed;
        use crate::save::Save;

        let has_dice = self.seed.is_some() || self.run.is_some();
        let name = self.scenario.or_else(|| (has_dice || self.strategy.is_some()).then(|| "classic".into()));
        let fight = match name {
            Some(name) if Save::is_at(&name) && has_dice => {
                return Err(InputError::new("a save brings its own dice, so it takes no --seed or --run").into());
            }
            Some(name) if Save::is_at(&name) => Some(Opening::Save(Save::read(&name, progress)?)),
            Some(name) => {
                let dice = Dice::Seeded { seed: self.seed.unwrap_or_else(fresh_seed), run: self.run.unwrap_or(0) };
                Some(Opening::Fresh(open_scenario(&name, progress)?.into(), dice))
            }
            None => None,
        };
        let pilot = self
            .strategy
            .as_ref()
            .zip(fight.as_ref())
            .map(|(text, fight)| open_pilot(text, fight.scenario(), &fight.scenario().lineup(), progress))
            .transpose()?;
        match crate::gui::run(Launch { fight, pilot, screenshot: self.screenshot, interrupt: progress.clone() }) {
            Ok(()) => Ok(Ok(())),
            Err(Fault::NoWindow(why)) => Ok(Err(NoWindow(why))),
            Err(Fault::Other(cause)) => Err(Failure::Other(cause)),
        }
    }
}
