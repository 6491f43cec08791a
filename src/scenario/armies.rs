//! A scenario's `[war]` table: regiments, and the ground that they start on.

use std::collections::HashSet;

use super::blueprint::{Blueprint, Entry, Key, Overrides};
use super::limits::{self, MAX_CELLS, MAX_FIELD_SIDE, MAX_NAME};
use super::terrain::{Area, Terrain};
use super::{Catalogue, CreatureGroup};
use crate::input::InputError;
use crate::rules::Side;
use crate::text::{grouped, plural, quoted};

type Result<T> = std::result::Result<T, InputError>;

/// `T` is an [`Entry`] as declared, and a [`CreatureGroup`] once resolved.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Regiment<T = CreatureGroup> {
    /// Until it is resolved, it may be empty.
    pub name: Key,
    /// Of heroes, or of arrays.
    pub count: u64,
    pub area: Area,
    /// The one hero, or the array. Until it is resolved, none means the scenario's own.
    pub groups: Vec<T>,
    pub strategy: Option<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Armies<T = CreatureGroup> {
    pub terrain: Terrain,
    /// Whether regiments may share ground.
    pub mingle: bool,
    /// By [`Side`].
    pub regiments: [Vec<Regiment<T>>; 2],
}

impl<T> Armies<T> {
    pub fn all(&self) -> impl Iterator<Item = (Side, &Regiment<T>)> + Clone {
        Side::BOTH.into_iter().flat_map(|side| {
            self.regiments[side as usize]
                .iter()
                .map(move |regiment| (side, regiment))
        })
    }

    /// By [`Side`].
    pub fn counts(&self) -> [u64; 2] {
        self.regiments
            .each_ref()
            .map(|side| side.iter().map(|regiment| regiment.count).sum())
    }
}

impl Armies<Entry> {
    pub(super) fn resolve(&self, blueprint: &Blueprint, catalogue: &Catalogue) -> Result<Armies> {
        let hero = [Entry {
            creature: blueprint.hero.clone(),
            count: 1,
            overrides: Overrides::default(),
        }];
        let mut names = HashSet::new();
        for (_, Regiment { name, .. }) in self
            .all()
            .filter(|(_, regiment)| !regiment.name.text.is_empty())
        {
            if !names.insert(name.text.clone()) {
                return Err(name.fault(format!("two regiments are named {}", quoted(&name.text))));
            }
        }
        let mut armies = Armies {
            terrain: self.terrain.clone(),
            mingle: self.mingle,
            regiments: Default::default(),
        };
        let mut foes = 0;
        for (
            side,
            Regiment {
                name,
                count,
                area,
                groups,
                strategy,
            },
        ) in self.all()
        {
            let usual = if side == Side::Hero {
                &hero[..]
            } else {
                &blueprint.array
            };
            let groups = catalogue.groups(if groups.is_empty() { usual } else { groups }, side)?;
            foes += groups
                .iter()
                .filter(|_| side == Side::Array)
                .map(|group| u64::from(group.count))
                .sum::<u64>();
            limits::check_array(foes, 0)
                .map_err(|cause| name.fault(format!("counting one of each regiment's, {cause}")))?;
            let mut name = name.clone();
            if name.text.is_empty() {
                let first: String = groups[0]
                    .creature
                    .name
                    .chars()
                    .take(MAX_NAME - 10)
                    .collect();
                let mut numbered = [first.clone()]
                    .into_iter()
                    .chain((2..).map(|number| format!("{first} {number}")));
                name.text = numbered
                    .find(|name| names.insert(name.clone()))
                    .unwrap_or_default();
            }
            let regiment = Regiment {
                name,
                count: *count,
                area: area.clone(),
                groups,
                strategy: strategy.clone(),
            };
            armies.regiments[side as usize].push(regiment);
        }
        armies.check_room().map(|()| armies)
    }
}

impl Armies {
    /// Checks that every regiment finds its cells, wherever the dice put those before it.
    fn check_room(&self) -> Result<()> {
        let mut mustered_over = 0;
        for (
            index,
            (
                _,
                Regiment {
                    name, count, area, ..
                },
            ),
        ) in self.all().enumerate()
        {
            let mut room: u64 = self.terrain.open_within(area).map(|(_, cells)| cells).sum();
            let mut beside = "";
            for (_, earlier) in self.all().take(index) {
                let shared = area.overlap(&earlier.area).cells();
                if shared > 0 && !self.mingle {
                    return Err(name.fault(format!(
                        "the regiments {} and {} overlap in {}; move one, or put mingle = true under [war] to mix them",
                        quoted(&earlier.name.text),
                        quoted(&name.text),
                        plural(shared, "cell")
                    )));
                } else if shared > 0 {
                    (room, beside) = (
                        room.saturating_sub(shared.min(earlier.count)),
                        " beside those that it mingles with",
                    );
                }
            }
            if *count > room {
                return Err(name.fault(format!(
                    "the regiment {} doesn't fit: it counts {}, and its rectangle has {}{beside}",
                    quoted(&name.text),
                    grouped(count),
                    plural(room, "open cell")
                )));
            }
            // Mustering rolls a die for each cell of each rectangle.
            mustered_over += area.cells();
            if mustered_over > 4 * MAX_CELLS {
                return Err(name.fault(format!(
                    "the rectangles together pass the limit of {} cells",
                    grouped(4 * MAX_CELLS)
                )));
            }
        }
        Ok(())
    }

    /// The regiments that can't walk to any enemy's rectangle.
    pub fn stranded(&self) -> impl Iterator<Item = &Regiment> {
        let islands = self.terrain.islands();
        let mut held = vec![[false; 2]; islands.len()];
        let mustered = || self.all().filter(|(_, regiment)| regiment.count > 0);
        for (side, regiment) in mustered() {
            self.terrain
                .open_within(&regiment.area)
                .for_each(|(tile, _)| held[islands[tile]][side as usize] = true);
        }
        let is_stranded = move |regiment: &&Regiment| {
            self.terrain
                .open_within(&regiment.area)
                .all(|(tile, _)| held[islands[tile]] != [true; 2])
        };
        mustered().map(|(_, regiment)| regiment).filter(is_stranded)
    }

    /// The same armies with each side's regiments in proportion, on a field that has grown if either side has.
    pub fn with_counts(&self, counts: [u64; 2]) -> Result<Self> {
        const PARTS: u64 = 256;
        let (before, mut recounted) = (self.counts(), self.clone());
        for (side, regiments) in recounted.regiments.iter_mut().enumerate() {
            // Rounding the running total makes the shares add up.
            let (mut had, mut given) = (0, 0);
            for regiment in regiments {
                had += regiment.count;
                regiment.count = (had * counts[side] + before[side] / 2) / before[side] - given;
                given += regiment.count;
            }
        }
        let growth = |side: usize| (PARTS * PARTS * counts[side] / before[side]).isqrt();
        let mut zoom = growth(0).max(growth(1)).max(PARTS);
        loop {
            let size = self
                .terrain
                .size()
                .map(|length| u64::from(length) * zoom / PARTS);
            limits::check_field(size).map_err(|_| {
                InputError::new(format!(
                    "in these proportions so many would need a field past the limit of {} cells, or {} a side",
                    grouped(MAX_CELLS),
                    grouped(MAX_FIELD_SIDE)
                ))
            })?;
            let mut grown = recounted.clone();
            let spans = grown
                .regiments
                .iter_mut()
                .flatten()
                .flat_map(|regiment| &mut regiment.area.0);
            for edge in spans
                .flat_map(|span| [&mut span.start, &mut span.end])
                .chain(grown.terrain.edges.iter_mut().flatten())
            {
                *edge = (u64::from(*edge) * zoom / PARTS) as u32;
            }
            if grown.check_room().is_ok() {
                return Ok(grown);
            }
            zoom += zoom / 32;
        }
    }
}
