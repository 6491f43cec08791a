//! A draft as the window stores it. Unlike a scenario file, this can hold one that can't be played.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::war_draft::WarDraft;
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::limits::{self, MAX_CELLS, MAX_GROUND_KINDS};
use crate::scenario::terrain::{Area, Terrain, Tile};
use crate::scenario::{
    Armies, Blueprint, Direction, Entry, FormulaText, Goal, GroundKind, Key, Melee, Order,
    OrderTask, Regiment, Scenario, TimeLimit, UNIT_SPEED,
};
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

/// Every key that a stored draft may lack has a default, so that all of them open.
#[derive(Serialize, Deserialize)]
struct StoredDraft {
    name: String,
    /// Without these two, the library's stand.
    story: Option<String>,
    tip: Option<String>,
    #[serde(default)]
    cleared: bool,
    /// Width and height, in cells.
    size: [u32; 2],
    /// A line for each row of tiles, as in a scenario file.
    terrain: String,
    /// Their traits go by their places in the library's rulebook.
    #[serde(default)]
    tiles: Vec<GroundKind>,
    mingle: bool,
    #[serde(default)]
    melee: Melee,
    limit: Option<TimeLimit>,
    goal: Option<StoredGoal>,
    pace: Option<u32>,
    /// Left, top, width and height.
    zone: Option<[u32; 4]>,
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
    /// In thousandths of a cell a tick.
    speed: Option<u32>,
    facing: Option<Direction>,
    morale: Option<u32>,
    #[serde(default)]
    arrives: u64,
    #[serde(default)]
    vital: bool,
    /// Not as text, since a draft's regiments may lack names, or share them.
    #[serde(default)]
    orders: Vec<Order>,
}

#[derive(Serialize, Deserialize)]
struct StoredGoal {
    side: Side,
    at: [u32; 4],
    count: u64,
}

impl StoredDraft {
    fn of(draft: &WarDraft) -> Self {
        let regiments = |side: Side| {
            let regiments = &draft.armies.regiments[side as usize];
            regiments.iter().map(StoredRegiment::of).collect()
        };
        Self {
            name: draft.name.clone(),
            story: Some(draft.story.clone()),
            tip: Some(draft.tip.clone()),
            cleared: draft.is_cleared,
            size: draft.armies.terrain.size(),
            terrain: draft.armies.terrain.map(),
            tiles: draft.armies.terrain.kinds.clone(),
            mingle: draft.armies.mingle,
            melee: draft.armies.melee,
            limit: draft.armies.limit,
            goal: draft.armies.goal.as_ref().map(StoredGoal::of),
            pace: draft.armies.pace,
            zone: draft.armies.zone.as_ref().map(Area::corner_and_size),
            heroes: regiments(Side::Hero),
            arrays: regiments(Side::Array),
            library: draft.library.blueprint.clone(),
        }
    }

    /// It refuses only what the sandbox's tools can't make, and so couldn't mend.
    fn check(mut self) -> Result<WarDraft, InputError> {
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
        let story = self.story.or(self.library.story.take());
        let tip = self.tip.or(self.library.tip.take());
        let library = Scenario::from_blueprint(self.library)?;
        check_tiles(&self.tiles, &library).map_err(InputError::new)?;
        let zone_on_field = |at| {
            area_on_field(at, size).ok_or_else(|| InputError::new("the zone is not on the field"))
        };
        let armies = Armies {
            terrain: Terrain::parse(&FormulaText::new(self.terrain), size, self.tiles)?,
            mingle: self.mingle,
            melee: self.melee,
            limit: self.limit,
            goal: self.goal.map(|goal| goal.check(size)).transpose()?,
            pace: self.pace,
            zone: self.zone.map(zone_on_field).transpose()?,
            regiments: [heroes, arrays],
        };
        check_orders(&armies)?;
        Ok(WarDraft {
            library: library.into(),
            name: self.name,
            story: story.unwrap_or_default(),
            tip: tip.unwrap_or_default(),
            is_cleared: self.cleared,
            armies,
        })
    }
}

impl StoredRegiment {
    fn of(regiment: &Regiment<Entry>) -> Self {
        Self {
            name: regiment.name.clone(),
            count: regiment.count,
            at: regiment.area.corner_and_size(),
            creatures: regiment.groups.clone(),
            strategy: regiment.strategy.clone(),
            speed: Some(regiment.speed),
            facing: regiment.facing,
            morale: regiment.morale,
            arrives: regiment.arrives,
            vital: regiment.is_vital,
            orders: regiment.orders.clone(),
        }
    }

    fn check(self, side: Side, field_size: [u32; 2]) -> Result<Regiment<Entry>, InputError> {
        let refusal = |cause: &str| {
            let name = quoted(&self.name.text);
            InputError::new(format!("the regiment {name} {cause}"))
        };
        let area =
            area_on_field(self.at, field_size).ok_or_else(|| refusal("is not on the field"))?;
        if !(1..=MAX_CELLS).contains(&self.count) {
            return Err(refusal("has a count that no field can hold"));
        }
        if side == Side::Hero && self.creatures.len() != 1 {
            return Err(refusal("must have one hero"));
        }
        Ok(Regiment {
            name: self.name,
            count: self.count,
            area,
            groups: self.creatures,
            strategy: self.strategy,
            speed: self.speed.unwrap_or(UNIT_SPEED),
            facing: self.facing,
            morale: self.morale,
            arrives: self.arrives,
            is_vital: self.vital,
            orders: self.orders,
        })
    }
}

impl StoredGoal {
    fn of(goal: &Goal) -> Self {
        Self {
            side: goal.side,
            at: goal.area.corner_and_size(),
            count: goal.count,
        }
    }

    fn check(self, field_size: [u32; 2]) -> Result<Goal, InputError> {
        let area = area_on_field(self.at, field_size);
        Ok(Goal {
            side: self.side,
            area: area.ok_or_else(|| InputError::new("the goal is not on the field"))?,
            count: self.count,
        })
    }
}

fn area_on_field(at: [u32; 4], field_size: [u32; 2]) -> Option<Area> {
    let [left, top, width, height] = at;
    let right = left.saturating_add(width);
    let bottom = top.saturating_add(height);
    let is_on_field = width > 0 && height > 0 && right <= field_size[0] && bottom <= field_size[1];
    is_on_field.then_some(Area([left..right, top..bottom]))
}

fn check_tiles(kinds: &[GroundKind], library: &Scenario) -> Result<(), String> {
    if kinds.len() > MAX_GROUND_KINDS {
        return Err(format!("it has more than {MAX_GROUND_KINDS} kinds of tile"));
    }
    let trait_count = library.rulebook().traits.len();
    for kind in kinds {
        Tile::check_own_symbol(kind.symbol)?;
        limits::check_slow(kind.slow.into())?;
        if kind.traits.iter().any(|&(place, _)| place >= trait_count) {
            return Err(format!(
                "the tile {} has an unknown trait",
                quoted(&kind.name)
            ));
        }
    }
    Ok(())
}

fn check_orders(armies: &Armies<Entry>) -> Result<(), InputError> {
    let regiment_count = armies.all().count();
    let [width, height] = armies.terrain.size();
    let is_astray = |order: &Order| {
        let leaves_field = matches!(order.task, OrderTask::Go([x, y]) if x >= width || y >= height);
        leaves_field || order.named_regiments().any(|place| place >= regiment_count)
    };
    for (_, regiment) in armies.all() {
        if regiment.orders.iter().any(is_astray) {
            return Err(InputError::new(format!(
                "the regiment {} has an order for a cell or a regiment that doesn't exist",
                quoted(&regiment.name.text)
            )));
        }
    }
    Ok(())
}
