//! From a scenario to a draft, and back.

use super::war_draft::{DENSITY, WarDraft, one_of, spread_over};
use crate::input::InputError;
use crate::rules::Side;
use crate::scenario::limits::{MAX_CELLS, MAX_CREATURES};
use crate::scenario::terrain::{Area, Terrain};
use crate::scenario::{Armies, Blueprint, Entry, Key, Melee, Regiment, Scenario};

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
                with_entries(&resolved.with_counts(counts)?, &declared.armies)
            }
            _ => {
                let mut armies = face_to_face(counts);
                // As the scenario is played, unless its moves need blows that land together.
                if scenario.check_fit_for_turns().is_ok() {
                    armies.melee = Melee::Turns;
                }
                armies
            }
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
            story: None,
            tip: None,
            war: None,
            ..blueprint.clone()
        })?;
        Ok(Self {
            library: library.into(),
            name: blueprint.name.clone(),
            story: blueprint.story.clone().unwrap_or_default(),
            tip: blueprint.tip.clone().unwrap_or_default(),
            is_cleared: false,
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

/// Armies as they have been scaled, with their creatures as they were declared.
fn with_entries(scaled: &Armies, declared: &Armies<Entry>) -> Armies<Entry> {
    let regiments = [0, 1].map(|side| {
        let pairs = scaled.regiments[side].iter().zip(&declared.regiments[side]);
        pairs
            .map(|(scaled, declared)| scaled.with_groups(declared.groups.clone()))
            .collect()
    });
    let mut armies = scaled.with_regiments(regiments);

    let is_manned: Vec<bool> = scaled
        .all()
        .map(|(_, regiment)| regiment.count > 0)
        .collect();
    armies.keep_regiments(&is_manned);
    // A file can hold only tiles that are evenly spread.
    armies.resize_terrain(spread_over(&scaled.terrain, scaled.terrain.size()));
    armies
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
        Regiment::new(Key::new(name), count, Area([columns, rows]), Vec::new())
    };
    let heroes = regiment("Heroes", heroes, MARGIN);
    let arrays = regiment("Arrays", arrays, FIELD_WIDTH - MARGIN - REGIMENT_WIDTH);
    let terrain = Terrain::bare([FIELD_WIDTH * side, FIELD_HEIGHT * side]);
    Armies::new(terrain, [vec![heroes], vec![arrays]])
}
