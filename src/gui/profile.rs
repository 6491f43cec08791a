//! What is remembered of a player. It is a stored format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::input::InputError;
use crate::save::{Marks, parse_stored};

const KIND: &str = "progress";
const FORMAT: u64 = 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Settings {
    pub reduce_motion: bool,
    pub hints: bool,
}

/// A win.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Feat {
    pub turns: u64,
    pub life: i32,
    pub marks: Marks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Profile {
    dwemthy: String,
    format: u64,
    /// The best win of each built-in scenario, by its name.
    pub levels: BTreeMap<String, Feat>,
    #[serde(default)]
    pub settings: Settings,
}

impl Default for Profile {
    fn default() -> Self {
        Self { dwemthy: KIND.into(), format: FORMAT, levels: BTreeMap::new(), settings: Settings::default() }
    }
}

impl Profile {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        parse_stored(text, KIND, FORMAT)
    }

    /// Keeps a win if it is the best: unaided first, then the fewest turns, then the most life.
    pub fn record(&mut self, level: &str, feat: Feat) {
        let rank = |feat: &Feat| (feat.marks != Marks::default(), feat.turns, std::cmp::Reverse(feat.life));
        let best = self.levels.entry(level.into()).or_insert(feat);
        if rank(&feat) < rank(best) {
            *best = feat;
        }
    }
}

/// The help had in a fight, in words.
pub(super) fn mark_words(marks: Marks, is_edited: bool) -> Vec<&'static str> {
    let all =
        [(is_edited, "edited"), (marks.rewound, "rewound"), (marks.hinted, "hinted"), (marks.autoplayed, "autoplayed")];
    all.into_iter().filter_map(|(has, word)| has.then_some(word)).collect()
}
