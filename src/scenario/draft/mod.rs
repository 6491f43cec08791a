//! A war as the sandbox edits it. It may be unsound, and is played only by way of the file that it writes.

mod adopt;
mod stored;
mod text;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::stored::StoredDraft;
use super::limits::{self, MAX_CELLS, MAX_CREATURES, MAX_NAME};
use super::terrain::{Area, MAX_TILES, Terrain, Tile};
use super::{Armies, Blueprint, Entry, Key, Overrides, Regiment, Scenario};
use crate::input::InputError;
use crate::rules::Side;

/// The percentage of its open cells that a new regiment fills.
const DENSITY: u64 = 60;
/// A coarser map is cut into about so many columns before it is painted on.
const PAINTED_COLUMNS: usize = 64;

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "StoredDraft", try_from = "StoredDraft")]
pub(crate) struct Draft {
    /// Its creatures, items and rules. It has no `[war]` table.
    pub library: Arc<Scenario>,
    pub name: String,
    pub armies: Armies<Entry>,
}

impl PartialEq for Draft {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.library, &other.library)
            && self.name == other.name
            && self.armies == other.armies
    }
}

fn entry(creature: Key) -> Entry {
    Entry {
        creature,
        count: 1,
        overrides: Overrides::default(),
    }
}

impl Draft {
    /// A scenario's war at these sizes. `strategy` is for the heroes that have none.
    pub fn new(
        scenario: &Scenario,
        counts: [u64; 2],
        strategy: Option<&str>,
    ) -> Result<Self, InputError> {
        let (blueprint, counts) = (
            &scenario.blueprint,
            counts.map(|count| count.clamp(1, MAX_CREATURES)),
        );
        let mut armies = match blueprint.war.as_ref().zip(scenario.armies.as_ref()) {
            Some((declared, resolved)) => scaled(declared.clone(), resolved.with_counts(counts)?),
            None => face_to_face(counts),
        };
        for side in Side::BOTH {
            for regiment in &mut armies.regiments[side as usize] {
                if regiment.groups.is_empty() {
                    regiment.groups =
                        [vec![entry(blueprint.hero.clone())], blueprint.array.clone()]
                            [side as usize]
                            .clone();
                }
                regiment.strategy = regiment
                    .strategy
                    .take()
                    .or(strategy.filter(|_| side == Side::Hero).map(Key::new));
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
        if let Some(side) = Side::BOTH
            .into_iter()
            .find(|&side| self.armies.regiments[side as usize].is_empty())
        {
            return Err(InputError::new(format!(
                "a war needs a regiment of {}",
                side.army()
            )));
        }
        // Nobody has seen the text, so a line and a column would say nothing.
        Scenario::from_toml(&self.to_toml()).map_err(|error| InputError::new(error.cause()))
    }

    /// The open cells of an area.
    pub fn room(&self, area: &Area) -> u64 {
        self.armies
            .terrain
            .open_within(area)
            .map(|(_, cells)| cells)
            .sum()
    }

    /// Adds a regiment of one of the library's creatures, and returns its place on its side.
    pub fn enlist(&mut self, side: Side, key: &str, area: Area) -> usize {
        let catalogue = &self.library.catalogue;
        let first = catalogue
            .find(key)
            .map_or(key, |id| &catalogue.template(id).name);
        let first: String = first.chars().take(MAX_NAME - 10).collect();
        let mut names = [first.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{first} {number}")));
        let name = names.find(|name| {
            self.armies
                .all()
                .all(|(_, regiment)| regiment.name.text != *name)
        });
        let regiment = Regiment {
            name: Key::new(&name.unwrap_or_default()),
            count: (self.room(&area) * DENSITY / 100).clamp(1, MAX_CREATURES),
            area,
            groups: vec![entry(Key::new(key))],
            strategy: None,
        };
        self.armies.regiments[side as usize].push(regiment);
        self.armies.regiments[side as usize].len() - 1
    }

    /// Makes a creature a regiment's hero, or puts it at the end of its array.
    pub fn recruit(&mut self, side: Side, place: usize, key: &str) {
        let Regiment {
            groups, strategy, ..
        } = &mut self.armies.regiments[side as usize][place];
        if side == Side::Hero {
            // Its moves may be others.
            (*groups, *strategy) = (Vec::new(), None);
        }
        groups.push(entry(Key::new(key)));
    }

    /// Sets every tile whose middle is within `radius` cells of a point, and the one under it.
    pub fn paint(&mut self, point: [f32; 2], radius: f32, tile: Tile) {
        self.refine();
        let terrain = &mut self.armies.terrain;
        for index in 0..terrain.tiles.len() {
            let Area(spans) = terrain.area_of(index);
            let [across, down] =
                [0, 1].map(|axis| (spans[axis].start + spans[axis].end) as f32 / 2.0 - point[axis]);
            let is_under = [0, 1]
                .map(|axis| point[axis] >= 0.0 && spans[axis].contains(&(point[axis] as u32)));
            if is_under == [true; 2] || across * across + down * down <= radius * radius {
                terrain.tiles[index] = tile;
            }
        }
    }

    /// Cuts each tile into whole parts, which moves no edge.
    fn refine(&mut self) {
        let terrain = &self.armies.terrain;
        let (before, size) = (terrain.counts(), terrain.size());
        let side = (size[0].max(size[1]) as usize).div_ceil(PAINTED_COLUMNS);
        let parts =
            [0, 1].map(|axis| ((size[axis] as usize / side).min(MAX_TILES) / before[axis]).max(1));
        let counts = [0, 1].map(|axis| before[axis] * parts[axis]);
        let source =
            |index: usize| index / counts[0] / parts[1] * before[0] + index % counts[0] / parts[0];
        let tiles = (0..counts[0] * counts[1])
            .map(|index| terrain.tiles[source(index)])
            .collect();
        self.armies.terrain = Terrain::stretched(tiles, counts, size);
    }

    /// Stretches the terrain and every rectangle to a new size of field, if that is within the limits.
    pub fn stretch(&mut self, size: [u32; 2]) {
        let Armies {
            terrain, regiments, ..
        } = &mut self.armies;
        let (before, counts) = (terrain.size(), terrain.counts());
        let size = [0, 1].map(|axis| size[axis].max(counts[axis] as u32));
        if limits::check_field(size.map(u64::from)).is_err() {
            return;
        }
        for (axis, span) in regiments
            .iter_mut()
            .flatten()
            .flat_map(|regiment| regiment.area.0.iter_mut().enumerate())
        {
            let [start, end] = [span.start, span.end].map(|edge| edge * size[axis] / before[axis]);
            *span = start..end.max(start + 1);
        }
        *terrain = Terrain::stretched(std::mem::take(&mut terrain.tiles), counts, size);
    }

    /// Bare ground, with nobody on it.
    pub fn clear(&mut self) {
        self.armies = Armies {
            terrain: Terrain::bare(self.armies.terrain.size()),
            mingle: false,
            regiments: Default::default(),
        };
    }
}

/// The regiments as they were declared, with the names, counts and rectangles that they have come to.
fn scaled(
    mut armies: Armies<Entry>,
    Armies {
        terrain, regiments, ..
    }: Armies,
) -> Armies<Entry> {
    armies.terrain = Terrain::stretched(terrain.tiles.clone(), terrain.counts(), terrain.size());
    for (declared, resolved) in armies.regiments.iter_mut().zip(regiments) {
        for (
            declared,
            Regiment {
                name, count, area, ..
            },
        ) in declared.iter_mut().zip(resolved)
        {
            (declared.name, declared.count, declared.area) = (name, count, area);
        }
        declared.retain(|regiment| regiment.count > 0);
    }
    armies
}

/// A regiment on each side of a bare field, with room around them.
fn face_to_face(counts: [u64; 2]) -> Armies<Entry> {
    let unit = (counts[0].max(counts[1]) * 100 / DENSITY / 20)
        .isqrt()
        .clamp(3, (MAX_CELLS / (14 * 9)).isqrt() - 1) as u32
        + 1;
    let regiment = |name, count, left: u32| {
        let area = Area([left * unit..(left + 3) * unit, unit..8 * unit]);
        vec![Regiment {
            name: Key::new(name),
            count,
            area,
            groups: Vec::new(),
            strategy: None,
        }]
    };
    let regiments = [
        regiment("Heroes", counts[0], 1),
        regiment("Arrays", counts[1], 10),
    ];
    Armies {
        terrain: Terrain::bare([14 * unit, 9 * unit]),
        mingle: false,
        regiments,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::{example_names, level_names};
    use crate::war::{Plan, War};

    fn built_ins() -> Vec<Scenario> {
        example_names()
            .into_iter()
            .chain(level_names())
            .filter_map(Scenario::built_in)
            .collect()
    }

    fn checksum(scenario: Scenario) -> u64 {
        let mut war = War::muster(&Plan::of_regiments(scenario, 1).unwrap()).unwrap();
        war.tick_while(|census| census.tick < 90);
        war.checksum()
    }

    #[test]
    fn an_untouched_draft_is_the_same_duel_and_the_same_war() {
        for scenario in built_ins() {
            let mut draft = Draft::new(
                &scenario,
                scenario.armies.as_ref().map_or([50, 7], Armies::counts),
                None,
            )
            .unwrap();
            draft.refine();
            let written = draft.to_scenario().unwrap();
            assert_eq!(
                written.fingerprint(),
                scenario.fingerprint(),
                "{}",
                scenario.name()
            );
            if scenario.armies.is_some() {
                assert_eq!(checksum(written), checksum(scenario));
            }
        }
    }

    #[test]
    fn any_built_in_creature_joins_a_war_of_either_kind_of_rules() {
        for (host, source) in ["ford", "brawl"]
            .into_iter()
            .flat_map(|host| built_ins().into_iter().map(move |it| (host, it)))
        {
            let draft = Draft::new(&Scenario::open(host).unwrap(), [10, 10], None).unwrap();
            for side in Side::BOTH {
                for creature in source.recruits(side).filter(|it| {
                    draft
                        .library
                        .catalogue
                        .find_folded(source.key_of(it))
                        .is_err()
                }) {
                    let (mut draft, key) = (draft.clone(), source.key_of(&creature));
                    draft
                        .adopt(&source, &creature)
                        .unwrap_or_else(|error| panic!("{key} in {host}: {error}"));
                    draft.recruit(side, 0, key);
                    let armies = draft.to_scenario().unwrap().armies.unwrap();
                    let joined = &armies.regiments[side as usize][0]
                        .groups
                        .last()
                        .unwrap()
                        .creature;
                    assert_eq!(
                        (joined.stats, joined.profile.moves.len()),
                        (creature.stats, creature.profile.moves.len())
                    );
                }
            }
        }
    }

    #[test]
    fn a_stored_draft_comes_back_the_same_even_if_it_cannot_be_played() {
        for scenario in built_ins() {
            let mut draft = Draft::new(&scenario, [50, 7], Some("no such move")).unwrap();
            draft.paint([3.0, 3.0], 2.0, Tile::Water);
            draft.name.clear();
            draft.armies.regiments[Side::Array as usize].clear();
            assert!(draft.to_scenario().is_err());

            let text = serde_json::to_string(&draft).unwrap();
            let read: Draft = serde_json::from_str(&text).unwrap();
            assert_eq!(read.armies, draft.armies, "{}", scenario.name());
            assert_eq!(read.to_toml(), draft.to_toml());
        }
    }

    #[test]
    fn a_stored_draft_that_no_tool_could_make_is_refused() {
        let draft = Draft::new(&Scenario::open("brawl").unwrap(), [5, 5], None).unwrap();
        for (pointer, value, cause) in [
            ("/size/0", "0", "width and height"),
            ("/terrain", r#""?""#, "no tile"),
            ("/heroes/0/at/0", "4294967295", "not on the field"),
            ("/arrays/0/at/3", "0", "not on the field"),
            ("/heroes/0/count", "0", "count"),
            ("/library/hero", r#""Nobody""#, "Nobody"),
        ] {
            let mut stored = serde_json::to_value(&draft).unwrap();
            *stored.pointer_mut(pointer).unwrap() = serde_json::from_str(value).unwrap();
            let error = serde_json::from_value::<Draft>(stored).err().unwrap();
            assert!(error.to_string().contains(cause), "{pointer}: {error}");
        }
    }

    #[test]
    fn awkward_names_and_any_size_come_back_from_the_text() {
        let text = "name = 'a \"b\"\\'\narray = [{ creature = 'x.y z', life = 7, count = 2 }]\n\
            creatures.'x.y z' = { extends = 'Dragon', name = \"\\u0007'\" }\ncreatures.Rabbit = { extends = 'Rabbit', life = 3 }";
        let scenario = Scenario::from_toml(text).unwrap();
        for counts in [[1, 1], [1_000, 3], [77, 10_000_000]] {
            let written = Draft::new(&scenario, counts, Some("bomb\nsword"))
                .unwrap()
                .to_scenario()
                .unwrap();
            assert_eq!(
                (written.name(), written.fingerprint()),
                (scenario.name(), scenario.fingerprint())
            );
            assert_eq!(written.armies.unwrap().counts(), counts);
        }
    }
}
