//! A draft as the window stores it. Unlike a scenario file, this can hold one that can't be played.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::text::{corner_and_size, terrain_map};
use super::war_draft::WarDraft;
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::limits::{self, MAX_CELLS};
use crate::scenario::terrain::{Area, Terrain};
use crate::scenario::{Armies, Blueprint, Entry, FormulaText, Key, Regiment, Scenario};
use crate::text::quoted;

impl Serialize for WarDraft {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredDraft::of(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WarDraft {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredDraft::deserialize(deserializer)?;
        stored.check().map_err(de::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDraft {
    name: String,
    /// Width and height, in cells.
    size: [u32; 2],
    /// A line for each row of tiles, as in a scenario file.
    terrain: String,
    mingle: bool,
    heroes: Vec<StoredRegiment>,
    arrays: Vec<StoredRegiment>,
    /// As a save stores a scenario.
    library: Blueprint,
}

#[derive(Serialize, Deserialize)]
struct StoredRegiment {
    name: Key,
    count: u64,
    /// Left, top, width and height, as in a scenario file.
    at: [u32; 4],
    creatures: Vec<Entry>,
    strategy: Option<Key>,
}

impl StoredDraft {
    fn of(draft: &WarDraft) -> Self {
        let regiments = |side: Side| {
            let regiments = &draft.armies.regiments[side as usize];
            regiments.iter().map(StoredRegiment::of).collect()
        };
        Self {
            name: draft.name.clone(),
            size: draft.armies.terrain.size(),
            terrain: terrain_map(&draft.armies.terrain),
            mingle: draft.armies.mingle,
            heroes: regiments(Side::Hero),
            arrays: regiments(Side::Array),
            library: draft.library.blueprint.clone(),
        }
    }

    /// It refuses only what the sandbox's tools can't make, and so couldn't mend.
    fn check(self) -> Result<WarDraft, InputError> {
        let size = self.size;
        limits::check_field(size.map(u64::from)).map_err(InputError::new)?;
        let regiments = |side: Side, stored: Vec<StoredRegiment>| {
            let checked = stored
                .into_iter()
                .map(|regiment| regiment.check(side, size));
            checked.collect::<Result<Vec<_>, _>>()
        };
        let heroes = regiments(Side::Hero, self.heroes)?;
        let arrays = regiments(Side::Array, self.arrays)?;
        let armies = Armies {
            terrain: Terrain::parse(&FormulaText::new(self.terrain), size)?,
            mingle: self.mingle,
            regiments: [heroes, arrays],
        };
        Ok(WarDraft {
            library: Scenario::from_blueprint(self.library)?.into(),
            name: self.name,
            armies,
        })
    }
}

impl StoredRegiment {
    fn of(regiment: &Regiment<Entry>) -> Self {
        Self {
            name: regiment.name.clone(),
            count: regiment.count,
            at: corner_and_size(&regiment.area),
            creatures: regiment.groups.clone(),
            strategy: regiment.strategy.clone(),
        }
    }

    fn check(self, side: Side, field_size: [u32; 2]) -> Result<Regiment<Entry>, InputError> {
        let refusal = |cause: &str| {
            let name = quoted(&self.name.text);
            InputError::new(format!("the regiment {name} {cause}"))
        };
        let [left, top, width, height] = self.at;
        let right = left.saturating_add(width);
        let bottom = top.saturating_add(height);
        if width == 0 || height == 0 || right > field_size[0] || bottom > field_size[1] {
            return Err(refusal("is not on the field"));
        }
        if !(1..=MAX_CELLS).contains(&self.count) {
            return Err(refusal("has a count that no field can hold"));
        }
        if side == Side::Hero && self.creatures.len() != 1 {
            return Err(refusal("must have one hero"));
        }
        Ok(Regiment {
            name: self.name,
            count: self.count,
            area: Area([left..right, top..bottom]),
            groups: self.creatures,
            strategy: self.strategy,
        })
    }
}
