//! From a scenario to a draft, and back.

use super::war_draft::{DENSITY, WarDraft, one_of};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::limits::{MAX_CELLS, MAX_CREATURES};
use crate::scenario::terrain::{Area, Terrain};
use crate::scenario::{Armies, Blueprint, Entry, Key, Regiment, Scenario};

impl WarDraft {
    /// A scenario's war at these sizes, by [`Side`]. `strategy` is for the heroes that have none.
    pub fn new(
        scenario: &Scenario,
        counts: [u64; 2],
        strategy: Option<&str>,
    ) -> Result<Self, InputError> {
        let blueprint = &scenario.blueprint;
        let counts = counts.map(|count| count.clamp(1, MAX_CREATURES));
        let mut armies = match (&blueprint.war, &scenario.armies) {
            (Some(declared), Some(resolved)) => {
                scaled(declared.clone(), resolved.with_counts(counts)?)
            }
            _ => face_to_face(counts),
        };

        // What a regiment leaves to the scenario is spelled out, so that it can be edited.
        let [heroes, arrays] = &mut armies.regiments;
        for regiment in heroes {
            if regiment.groups.is_empty() {
                regiment.groups.push(one_of(blueprint.hero.clone()));
            }
            if regiment.strategy.is_none() {
                regiment.strategy = strategy.map(Key::new);
            }
        }
        for regiment in arrays {
            if regiment.groups.is_empty() {
                regiment.groups.clone_from(&blueprint.array);
            }
        }

        let library = Scenario::from_blueprint(Blueprint {
            war: None,
            ..blueprint.clone()
        })?;
        Ok(Self {
            library: library.into(),
            name: blueprint.name.clone(),
            armies,
        })
    }

    /// The scenario that its file holds.
    pub fn to_scenario(&self) -> Result<Scenario, InputError> {
        for side in Side::BOTH {
            if self.armies.regiments[side as usize].is_empty() {
                let cause = format!("a war needs a regiment of {}", side.army());
                return Err(InputError::new(cause));
            }
        }
        // Nobody has seen the text, so a line and a column would say nothing.
        Scenario::from_toml(&self.to_toml()).map_err(|error| InputError::new(error.cause()))
    }
}

/// The regiments as they were declared, with the names, counts and rectangles that they have come to.
fn scaled(mut declared: Armies<Entry>, resolved: Armies) -> Armies<Entry> {
    // A file can hold only tiles that are evenly spread.
    let terrain = resolved.terrain;
    declared.terrain = Terrain::stretched(terrain.tiles.clone(), terrain.counts(), terrain.size());

    for (regiments, resolved) in declared.regiments.iter_mut().zip(resolved.regiments) {
        for (regiment, resolved) in regiments.iter_mut().zip(resolved) {
            regiment.name = resolved.name;
            regiment.count = resolved.count;
            regiment.area = resolved.area;
        }
        regiments.retain(|regiment| regiment.count > 0);
    }
    declared
}

/// A regiment on each side of a bare field, with room around them.
fn face_to_face(counts: [u64; 2]) -> Armies<Entry> {
    // All is laid out in squares, whose side follows from the larger count.
    const FIELD_WIDTH: u32 = 14;
    const FIELD_HEIGHT: u32 = 9;
    const REGIMENT_WIDTH: u32 = 3;
    const MARGIN: u32 = 1;
    /// Of the 21 that a regiment covers.
    const SQUARES_FILLED: u64 = 20;

    let [heroes, arrays] = counts;
    let cells_to_a_square = heroes.max(arrays) * 100 / DENSITY / SQUARES_FILLED;
    let largest_side = (MAX_CELLS / u64::from(FIELD_WIDTH * FIELD_HEIGHT)).isqrt();
    let side = (cells_to_a_square.isqrt() + 1).clamp(4, largest_side) as u32;

    let regiment = |name, count, left: u32| {
        let columns = left * side..(left + REGIMENT_WIDTH) * side;
        let rows = MARGIN * side..(FIELD_HEIGHT - MARGIN) * side;
        Regiment {
            name: Key::new(name),
            count,
            area: Area([columns, rows]),
            groups: Vec::new(),
            strategy: None,
        }
    };
    let heroes = regiment("Heroes", heroes, MARGIN);
    let arrays = regiment("Arrays", arrays, FIELD_WIDTH - MARGIN - REGIMENT_WIDTH);
    Armies {
        terrain: Terrain::bare([FIELD_WIDTH * side, FIELD_HEIGHT * side]),
        mingle: false,
        regiments: [vec![heroes], vec![arrays]],
    }
}
