//! The kinds of ground that a draft can be painted with.

use super::war_draft::WarDraft;
use crate::scenario::limits::MAX_GROUND_KINDS;
use crate::scenario::terrain::Tile;
use crate::scenario::{GroundKind, GroundLook};

/// The trait that cover adds to, in rules that have it.
const ARMOUR: &str = "ac";

/// Each with its symbol, its name, how much it slows, and its cover.
const USUAL_KINDS: [(GroundLook, char, &str, u32, i32); 4] = [
    (GroundLook::Hill, '^', "Hill", 2, 2),
    (GroundLook::Forest, 'T', "Forest", 2, 1),
    (GroundLook::Marsh, ',', "Marsh", 3, 0),
    (GroundLook::Road, '+', "Road", 1, 0),
];

impl GroundKind {
    /// A trait goes by its place in the rulebook.
    pub fn added_to(&self, place: usize) -> i32 {
        let mut traits = self.traits.iter();
        let found = traits.find(|&&(known, _)| known == place);
        found.map_or(0, |&(_, added)| added)
    }

    pub fn set_added_to(&mut self, place: usize, added: i32) {
        self.traits.retain(|&(known, _)| known != place);
        if added != 0 {
            self.traits.push((place, added));
        }
    }
}

impl WarDraft {
    /// Its own kinds, and a usual one for each look that it lacks. No two share a symbol.
    pub fn ground_on_offer(&self) -> Vec<GroundKind> {
        let traits = &self.library.rulebook().traits;
        let armour = traits.iter().position(|key| key == ARMOUR);

        let mut kinds = self.armies.terrain.kinds.clone();
        for (look, usual_symbol, name, slow, cover) in USUAL_KINDS {
            if kinds.len() == MAX_GROUND_KINDS || kinds.iter().any(|kind| kind.look == look) {
                continue;
            }
            let mut symbols = [usual_symbol].into_iter().chain('a'..='z').chain('A'..='S');
            let symbol = symbols.find(|&symbol| kinds.iter().all(|kind| kind.symbol != symbol));
            let cover = armour.filter(|_| cover != 0).map(|armour| (armour, cover));
            kinds.push(GroundKind {
                symbol: symbol.expect("there are more symbols than kinds"),
                name: name.into(),
                look,
                slow,
                traits: cover.into_iter().collect(),
            });
        }
        kinds
    }

    /// The tile of a kind on offer, which becomes the draft's own if it wasn't.
    pub fn adopt_ground(&mut self, symbol: char) -> Option<Tile> {
        let offered = self
            .ground_on_offer()
            .into_iter()
            .find(|kind| kind.symbol == symbol)?;
        let kinds = &mut self.armies.terrain.kinds;
        if !kinds.contains(&offered) {
            kinds.push(offered);
        }
        let place = kinds.iter().position(|kind| kind.symbol == symbol)?;
        Some(Tile::Own(place as u8))
    }
}
