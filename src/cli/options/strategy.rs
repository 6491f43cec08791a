//! `--strategy`.

use crate::cli::output::{CELLS, with_bar};
use crate::input::InputError;
use crate::odds::Pilot;
use crate::progress::Progress;
use crate::scenario::{Lineup, Scenario};

pub const STRATEGY_HELP: &str = "Rules such as \"lettuce if life < 20; sword\", @FILE, best, or a built-in: default, careful, farmer";

/// The pilot for a fight as it stands, which for a save is not as its scenario began.
pub fn open_pilot(
    strategy: &str,
    scenario: &Scenario,
    lineup: &Lineup,
    progress: &Progress,
) -> Result<Pilot, InputError> {
    let solving = progress.part();
    with_bar(&solving, CELLS, || {
        Pilot::for_lineup(strategy, scenario, lineup, &solving)
    })
}
