//! What an expedition is made of: kits, rewards and regions.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::rules::Move;
use crate::scenario::{Creature, ItemId, Scenario};

/// The most moves that a hero may hold.
pub(crate) const MAX_MOVES: usize = 6;

/// An expedition's file, checked.
pub(crate) struct Expedition {
    /// Holds every creature, item and move. Each fight's scenario gives them the same ids.
    pub library: Scenario,
    pub ending: String,
    /// The percentage of its greatest life that a rest gives the hero.
    pub rest: i32,
    pub kits: Vec<Kit>,
    pub rewards: Vec<Reward>,
    pub regions: Vec<MapRegion>,
    /// A line for the player, by the key of a move, a trait, a counter or a creature.
    pub notes: BTreeMap<String, String>,
    pub(super) source: ExpeditionSource,
}

impl Expedition {
    pub fn name(&self) -> &str {
        self.library.name()
    }

    /// Empty if the file tells none.
    pub fn story(&self) -> &str {
        self.library.blueprint.story.as_deref().unwrap_or("")
    }

    /// What the file says that a hero's move does: its note, or else the text of the reward that teaches it.
    pub fn text_of(&self, hero_move: Move) -> Option<&str> {
        let key = &self.library.rulebook().rule(hero_move).key;
        let teaches_it = |reward: &&Reward| reward.gift == Gift::Move(hero_move);
        let text = match self.notes.get(key) {
            Some(note) => note,
            None => &self.rewards.iter().find(teaches_it)?.text,
        };
        (!text.is_empty()).then_some(text)
    }

    pub fn is_built_in(&self) -> bool {
        self.source.folder.is_none()
    }

    /// The whole of its file.
    pub fn text(&self) -> &str {
        &self.source.text
    }
}

/// A stored run holds this, so that no later edit or release changes it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ExpeditionSource {
    pub name: String,
    /// Where its portraits are.
    pub folder: Option<PathBuf>,
    pub text: String,
}

/// A hero to set out with.
pub(crate) struct Kit {
    pub key: String,
    pub text: String,
    pub hero: Creature,
}

/// What may be offered after a win.
pub(crate) struct Reward {
    pub key: String,
    pub name: String,
    pub text: String,
    /// Only a harder foe or a boss leaves it.
    pub is_rare: bool,
    pub gift: Gift,
    /// If any are given, it is offered only to a hero who holds one.
    pub(super) needs: Vec<Move>,
}

/// What a reward does to the hero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gift {
    Move(Move),
    Upgrade { from: Move, to: Move },
    Item { item: ItemId, max_life: i32 },
}

/// A stretch of the map: some forks, and then its bosses.
pub(crate) struct MapRegion {
    pub name: String,
    pub story: String,
    /// The name of a built-in backdrop.
    pub scene: String,
    pub(super) forks: usize,
    pub(super) foes: Vec<Creature>,
    pub(super) elites: Vec<Creature>,
    /// Fought in order.
    pub(super) bosses: Vec<Creature>,
}
