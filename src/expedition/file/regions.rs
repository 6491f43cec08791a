//! Reads `[[regions]]`.

use super::lookup::{find_creature, find_place, find_stop_kind};
use super::table_reader::TableReader;
use crate::expedition::definition::{MapEvent, MapRegion, RegionShape, StopKind};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::limits::MAX_NAME;
use crate::scenario::{Key, Scenario};

pub(super) const REGION_KEYS: [&str; 9] = [
    "name", "story", "scene", "forks", "layout", "foes", "elites", "bosses", "events",
];
/// The first is the default.
const SCENES: [&str; 5] = ["arena", "allotments", "arcade", "stair", "lair"];

const DEFAULT_FORKS: i32 = 3;
const MAX_FORKS: i32 = 8;
const MAX_BOSSES: usize = 4;
const MAX_LAYOUT_FORKS: usize = 12;
const MAX_STOPS_A_FORK: usize = 4;

pub(super) fn read_region(
    table: &TableReader,
    events: &[MapEvent],
    library: &Scenario,
) -> Result<MapRegion, InputError> {
    let find_foe = |key: &Key| find_creature(key, Side::Array, library);
    let event_keys = events.iter().map(|event| event.key.as_str());
    let scene = match table.key("scene")? {
        Some(scene) => find_place(&scene, "scene", SCENES)?,
        None => 0,
    };
    let Some(name) = table.text("name", MAX_NAME)? else {
        return Err(table.fault("needs a name"));
    };

    let region = MapRegion {
        name,
        story: table.prose("story")?,
        scene: SCENES[scene].into(),
        shape: read_shape(table)?,
        foes: table.found("foes", find_foe)?,
        elites: table.found("elites", find_foe)?,
        bosses: boss_keys(table)?
            .iter()
            .map(find_foe)
            .collect::<Result<_, _>>()?,
        events: table.found("events", |key| find_place(key, "event", event_keys.clone()))?,
    };
    match what_it_lacks(&region) {
        Some(cause) => Err(table.fault(cause)),
        None => Ok(region),
    }
}

fn read_shape(table: &TableReader) -> Result<RegionShape, InputError> {
    let count = table.number("forks", 0..=MAX_FORKS)?;
    let Some(layout) = table.lists_of_keys("layout")? else {
        return Ok(RegionShape::Forks(count.unwrap_or(DEFAULT_FORKS) as usize));
    };
    if count.is_some() {
        return Err(table.fault("may have either forks or a layout"));
    }
    let has_good_forks = layout
        .iter()
        .all(|stops| (1..=MAX_STOPS_A_FORK).contains(&stops.len()));
    if !has_good_forks || !(1..=MAX_LAYOUT_FORKS).contains(&layout.len()) {
        let cause = format!(
            "needs a layout of 1 to {MAX_LAYOUT_FORKS} forks, each with 1 to {MAX_STOPS_A_FORK} stops"
        );
        return Err(table.fault(&cause));
    }

    let mut forks: Vec<Vec<StopKind>> = Vec::new();
    for stops in &layout {
        forks.push(stops.iter().map(find_stop_kind).collect::<Result<_, _>>()?);
    }
    if forks
        .last()
        .into_iter()
        .flatten()
        .any(|&kind| kind != StopKind::Boss)
    {
        return Err(table.fault("needs a layout whose last fork has only bosses"));
    }
    Ok(RegionShape::Layout(forks))
}

fn what_it_lacks(region: &MapRegion) -> Option<&'static str> {
    let forks = match &region.shape {
        RegionShape::Layout(forks) => forks,
        RegionShape::Forks(1..) if region.foes.is_empty() => {
            return Some("needs foes, a list of creatures, or else forks = 0");
        }
        RegionShape::Forks(_) if !region.events.is_empty() => {
            return Some("needs a layout, which says where its events are");
        }
        RegionShape::Forks(_) => return None,
    };
    forks.iter().flatten().find_map(|kind| match kind {
        StopKind::Foe if region.foes.is_empty() => Some("needs foes, since its layout has one"),
        StopKind::Elite if region.elites.is_empty() => {
            Some("needs elites, since its layout has one")
        }
        StopKind::Event if region.events.is_empty() => {
            Some("needs events, since its layout has one")
        }
        _ => None,
    })
}

pub(super) fn boss_keys(region: &TableReader) -> Result<Vec<Key>, InputError> {
    let keys = region.keys("bosses")?;
    if !(1..=MAX_BOSSES).contains(&keys.len()) {
        let cause = format!("needs bosses, a list of 1 to {MAX_BOSSES} creatures");
        return Err(region.fault(&cause));
    }
    Ok(keys)
}
