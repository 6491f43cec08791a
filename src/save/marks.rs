//! The help that a player has had in a fight.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Marks {
    pub rewound: bool,
    pub hinted: bool,
    /// A strategy or a script played some of it.
    pub autoplayed: bool,
}
