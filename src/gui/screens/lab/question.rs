//! The questions that the Lab can be asked.

use serde::{Deserialize, Serialize};

/// It is stored, so a variant keeps its name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LabQuestion {
    #[default]
    Simulate,
    Why,
    Compare,
    Matchups,
    Sweep,
    Tune,
    Weights,
    Optimize,
    Verify,
}

impl LabQuestion {
    pub const ALL: [Self; 9] = [
        Self::Simulate,
        Self::Why,
        Self::Compare,
        Self::Matchups,
        Self::Sweep,
        Self::Tune,
        Self::Weights,
        Self::Optimize,
        Self::Verify,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate => "Simulate",
            Self::Why => "Why",
            Self::Compare => "Compare",
            Self::Matchups => "Matchups",
            Self::Sweep => "Sweep",
            Self::Tune => "Tune",
            Self::Weights => "Weights",
            Self::Optimize => "Optimize",
            Self::Verify => "Verify",
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Simulate => "How often does this strategy win, and where does it die?",
            Self::Why => "Who deals the damage, with which moves, and which rules fire?",
            Self::Compare => "Which strategy or build is better, and by how much?",
            Self::Matchups => "How does the hero fare against each creature, one on one?",
            Self::Sweep => "How does the chance change with one stat, or two?",
            Self::Tune => "What should this number be?",
            Self::Weights => "What is one more point of each hero stat worth?",
            Self::Optimize => "Which short strategy wins most often?",
            Self::Verify => "Does the fight still meet its file's expectations?",
        }
    }
}
