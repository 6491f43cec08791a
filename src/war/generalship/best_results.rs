//! The player's best win of each battle. It is a stored format.

use std::collections::BTreeMap;
use std::path::Path;

use bevy::prelude::Resource;
use serde::{Deserialize, Serialize};

use crate::input::{InputError, read_text};
use crate::output::{WriteError, write_atomically};
use crate::rules::Side;
use crate::save::parse_stored;
use crate::war::census::RegimentCensus;
use crate::warnings::Warnings;

const KIND: &str = "battles";
const FORMAT: u64 = 1;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BestResults {
    dwemthy: String,
    format: u64,
    /// By the name of a built-in battle.
    pub wins: BTreeMap<String, BattleWin>,
}

impl Default for BestResults {
    fn default() -> Self {
        Self {
            dwemthy: KIND.into(),
            format: FORMAT,
            wins: BTreeMap::new(),
        }
    }
}

impl BestResults {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        read_text(path, &Warnings::default())
            .and_then(|text| parse_stored(&text, KIND, FORMAT))
            .map_err(|error| error.within(path.display()))
    }

    pub fn write(&self, path: &Path) -> Result<(), WriteError> {
        let json = serde_json::to_vec_pretty(self).expect("its keys are strings");
        write_atomically(path, &json)
    }

    /// Keeps a win if it is the battle's best, and returns whether it is.
    pub fn record(&mut self, battle: &str, win: BattleWin) -> bool {
        let best = self.wins.get(battle);
        let is_best = best.is_none_or(|best| win.rank() < best.rank());
        if is_best {
            self.wins.insert(battle.into(), win);
        }
        is_best
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BattleWin {
    pub ticks: u64,
    /// The heroes who fell.
    pub lost: u64,
    pub mustered: u64,
    /// Whether the player took back any of it, or went on from a save.
    pub rewound: bool,
}

impl BattleWin {
    /// From the last census of every regiment.
    pub fn new<'a>(
        regiments: impl Iterator<Item = &'a RegimentCensus>,
        ticks: u64,
        rewound: bool,
    ) -> Self {
        let mut win = Self {
            ticks,
            lost: 0,
            mustered: 0,
            rewound,
        };
        for regiment in regiments.filter(|regiment| regiment.side == Side::Hero) {
            win.lost += regiment.lost;
            win.mustered += regiment.mustered;
        }
        win
    }

    /// The lower the better: not rewound first, then the fewest lost, then the fewest ticks.
    fn rank(self) -> impl Ord {
        (self.rewound, self.lost, self.ticks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/data/battles-1/battles.json"
    );

    fn win(rewound: bool, lost: u64, ticks: u64) -> BattleWin {
        BattleWin {
            ticks,
            lost,
            mustered: 1_800,
            rewound,
        }
    }

    #[test]
    fn a_released_file_still_opens() {
        let results = BestResults::read(Path::new(RELEASED)).unwrap();
        assert_eq!(results.wins["1-pass"], win(false, 412, 905));
        assert!(results.wins["2-anvil"].rewound);
    }

    #[test]
    fn the_best_win_is_not_rewound_then_cheapest_then_quickest() {
        let mut results = BestResults::default();
        for (next, is_best) in [
            (win(true, 10, 100), true),
            (win(false, 500, 900), true),
            (win(true, 0, 1), false),
            (win(false, 499, 990), true),
            (win(false, 499, 989), true),
            (win(false, 499, 989), false),
        ] {
            assert_eq!(results.record("1-pass", next), is_best, "{next:?}");
        }
        assert_eq!(results.wins["1-pass"], win(false, 499, 989));
    }
}
