//! What a player's past runs have opened. It is worked out from the history, and stored nowhere else.

use super::definition::Expedition;
use super::history::{PastRun, Sightings};
use super::seed::ShareCode;

#[derive(Default)]
pub(crate) struct Career {
    /// The highest that is open.
    pub rank: usize,
    pub fights_won: usize,
    /// The unlocks that are still to come.
    pub locked: usize,
    pub met: Sightings,
}

impl Career {
    /// `past` is the oldest first, and may hold other expeditions' runs.
    pub fn of(expedition: &Expedition, past: &[PastRun]) -> Self {
        let mut career = Self::default();
        for run in past
            .iter()
            .filter(|run| run.expedition == expedition.name())
        {
            // A friend's code may be of any rank, and still opens only the next.
            if run.won && run.rank >= career.rank && career.rank < expedition.twists.len() {
                career.rank += 1;
            }
            career.fights_won = career.fights_won.saturating_add(run.fights_won);
            career.met.add(&run.met);
        }
        let unlocks = expedition.unlocks().into_iter();
        career.locked = unlocks.filter(|&fights| fights > career.fights_won).count();
        career
    }

    /// At the highest open rank, with what has been unlocked.
    pub fn code(&self, seed: u64) -> ShareCode {
        ShareCode {
            seed,
            rank: self.rank,
            locked: self.locked,
        }
    }
}
