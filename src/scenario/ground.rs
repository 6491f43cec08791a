//! The kinds of ground that a war defines for itself.

use serde::{Deserialize, Serialize};

use crate::input::folded;

/// Open ground that slows whoever stands on it, or adds to their traits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GroundKind {
    /// What stands for it in the terrain's map.
    pub symbol: char,
    pub name: String,
    pub look: GroundLook,
    /// It divides a creature's speed.
    pub slow: u32,
    /// What it adds to traits, each by its place in the rulebook.
    pub traits: Vec<(usize, i32)>,
}

/// How a kind of ground is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GroundLook {
    Hill,
    Forest,
    Marsh,
    Road,
}

impl GroundLook {
    pub const ALL: [Self; 4] = [Self::Hill, Self::Forest, Self::Marsh, Self::Road];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Hill => "hill",
            Self::Forest => "forest",
            Self::Marsh => "marsh",
            Self::Road => "road",
        }
    }

    /// For ground whose file gives no look: the one in its name, or else one that suits what it does.
    pub(super) fn fitting(name: &str, slow: u32, has_traits: bool) -> Self {
        let name = folded(name);
        match Self::ALL
            .into_iter()
            .find(|look| name.contains(look.name()))
        {
            Some(named) => named,
            None if has_traits => Self::Hill,
            None if slow > 1 => Self::Marsh,
            None => Self::Road,
        }
    }
}
