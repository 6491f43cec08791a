//! What an expedition is made of: kits, rewards, regions, events and ranks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::seed::ShareCode;
use crate::rules::{Move, TriggerList};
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
    /// How many upgrades a rest offers in place of that. With none, it heals at once.
    pub rest_upgrades: usize,
    /// What a win offers, place by place.
    pub(super) loot: Vec<OfferKind>,
    /// Likewise for a shop.
    pub(super) stock: Vec<OfferKind>,
    pub(super) purse: Purse,
    pub kits: Vec<Kit>,
    pub builds: Vec<Build>,
    pub rewards: Vec<Reward>,
    pub regions: Vec<MapRegion>,
    pub events: Vec<MapEvent>,
    /// Of rank 1 and up.
    pub twists: Vec<Twist>,
    /// A line for the player, by the key of a move, a trigger, a trait, a counter or a creature.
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
        let teachers = self
            .rewards
            .iter()
            .filter(|reward| reward.gift.gained_move() == Some(hero_move));
        let texts = self
            .notes
            .get(key)
            .into_iter()
            .chain(teachers.map(|reward| &reward.text));
        texts.map(String::as_str).find(|text| !text.is_empty())
    }

    /// The move that this one is an upgrade of, however many times over, or else itself.
    pub fn plainest_form_of(&self, hero_move: Move) -> Move {
        let plainer = |&upgraded: &Move| {
            self.rewards.iter().find_map(|reward| match reward.gift {
                Gift::Upgrade { from, to } if to == upgraded => Some(from),
                _ => None,
            })
        };
        // A file's upgrades may go round in a circle.
        let forms = std::iter::successors(Some(hero_move), plainer).take(self.rewards.len() + 1);
        forms.last().expect("the move itself is the first")
    }

    /// Those of this rank and of all below it.
    pub fn twists_at(&self, rank: usize) -> &[Twist] {
        &self.twists[..rank]
    }

    /// The numbers of fights won at which something is unlocked, rising.
    pub fn unlocks(&self) -> BTreeSet<usize> {
        let of_kits = self.kits.iter().map(|kit| kit.unlock);
        let of_rewards = self.rewards.iter().map(|reward| reward.unlock);
        of_kits
            .chain(of_rewards)
            .filter(|&fights| fights > 0)
            .collect()
    }

    /// Whether a run on this code has what so many fights unlock.
    pub fn is_unlocked(&self, unlock: usize, code: ShareCode) -> bool {
        unlock == 0 || self.unlocks().range(unlock..).count() > code.locked
    }

    /// A code from another expedition may ask for what this one lacks.
    pub fn check_code(&self, code: ShareCode) -> Result<(), String> {
        if code.rank > self.twists.len() {
            let top = self.twists.len();
            return Err(format!(
                "there is no rank {}: this expedition's highest is {top}",
                code.rank
            ));
        }
        if code.locked > self.unlocks().len() {
            return Err(format!(
                "{code} is a code for another expedition, with more to unlock"
            ));
        }
        Ok(())
    }

    /// Whether coins can be had, or spent.
    pub fn has_coins(&self) -> bool {
        let mut choices = self.events.iter().flat_map(|event| &event.choices);
        self.purse != Purse::default() || choices.any(|choice| choice.terms.coins != 0)
    }

    pub fn key_of(&self, creature: &Creature) -> &str {
        &self.library.catalogue.template(creature.template).key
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
    /// The fights that a player must have won, in all its runs.
    pub unlock: usize,
}

/// The coins that a run starts with, and those that each kind of foe leaves.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Purse {
    pub start: i32,
    pub foe: i32,
    pub elite: i32,
    pub boss: i32,
}

/// A way to win, which some rewards serve together.
pub(crate) struct Build {
    pub key: String,
    pub name: String,
    pub text: String,
}

/// What may be offered after a win, in a shop, at a rest or by an event.
pub(crate) struct Reward {
    pub key: String,
    pub name: String,
    pub text: String,
    /// Only a harder foe or a boss leaves it.
    pub is_rare: bool,
    /// Only a place for supplies offers it.
    pub is_supply: bool,
    /// In a shop.
    pub(super) price: i32,
    /// As for a [`Kit`].
    pub unlock: usize,
    /// The indices of those that it serves.
    pub builds: Vec<usize>,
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

impl Gift {
    pub fn gained_move(self) -> Option<Move> {
        match self {
            Self::Move(gained) | Self::Upgrade { to: gained, .. } => Some(gained),
            Self::Item { .. } => None,
        }
    }
}

/// What a place among some offers prefers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OfferKind {
    Move,
    Upgrade,
    Item,
    Supply,
    /// Any reward of the hero's leading build.
    Match,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StopKind {
    Foe,
    /// A harder foe, with better loot.
    Elite,
    Rest,
    Shop,
    Event,
    Boss,
}

/// A stretch of the map, which ends with a boss.
pub(crate) struct MapRegion {
    pub name: String,
    pub story: String,
    /// The name of a built-in backdrop.
    pub scene: String,
    pub(super) shape: RegionShape,
    pub(super) foes: Vec<Creature>,
    pub(super) elites: Vec<Creature>,
    pub(super) bosses: Vec<Creature>,
    /// By their indices.
    pub(super) events: Vec<usize>,
}

impl MapRegion {
    /// Each with the kind of stop at which it is met.
    pub fn creatures(&self) -> impl Iterator<Item = (StopKind, &Creature)> {
        let kinds = [
            (StopKind::Foe, &self.foes),
            (StopKind::Elite, &self.elites),
            (StopKind::Boss, &self.bosses),
        ];
        kinds
            .into_iter()
            .flat_map(|(kind, foes)| foes.iter().map(move |foe| (kind, foe)))
    }
}

pub(super) enum RegionShape {
    /// So many forks, where any stop leads to any of the next, and then each boss in order.
    Forks(usize),
    /// The stops of each fork, joined by paths that don't cross.
    Layout(Vec<Vec<StopKind>>),
}

/// A stop that offers some bargains.
pub(crate) struct MapEvent {
    pub key: String,
    pub name: String,
    pub text: String,
    pub choices: Vec<EventChoice>,
}

pub(crate) struct EventChoice {
    pub text: String,
    pub(super) terms: Terms,
    pub(super) prize: Option<Prize>,
}

/// What a choice gives besides a reward, or below 0 what it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    pub life: i32,
    pub max_life: i32,
    pub coins: i32,
}

#[derive(Clone, Copy)]
pub(super) enum Prize {
    /// By its index.
    Reward(usize),
    Drawn {
        kind: OfferKind,
        is_rare: bool,
    },
}

/// What one rank changes.
pub(crate) struct Twist {
    pub text: String,
    /// The kinds of stop whose foes get the next three.
    pub(super) foes: Vec<StopKind>,
    /// A percentage of their life.
    pub(super) life: i32,
    pub(super) strength: i32,
    pub(super) triggers: TriggerList,
    /// Added to the expedition's `rest`.
    pub(super) rest: i32,
    /// A percentage of a shop's prices.
    pub(super) prices: i32,
    /// Added to the hero's as it sets out.
    pub(super) max_life: i32,
    /// So many of a win's last offers are left out.
    pub(super) fewer_offers: usize,
}

/// So many hundredths of a number, rounded towards 0.
pub(super) fn percent_of(number: i32, percent: i32) -> i32 {
    let share = i64::from(number) * i64::from(percent) / 100;
    share.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
