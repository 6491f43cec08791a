//! A scenario's `[war]` table: regiments, and the ground that they start on.

use serde::{Deserialize, Serialize};

use super::creature::CreatureGroup;
use super::key::Key;
use super::limits::MAX_CELLS;
use super::orders::{Order, OrderTask};
use super::terrain::{Area, Direction, Terrain};
use crate::input::InputError;
use crate::rules::Side;
use crate::text::{grouped, plural, quoted};

/// Of all regiments' rectangles together, since placing creatures rolls a die for each cell.
const MAX_STARTING_CELLS: u64 = 4 * MAX_CELLS;

/// The speed of a cell a tick.
pub(crate) const UNIT_SPEED: u32 = 1_000;

/// `T` is an [`Entry`](super::Entry) as declared, and a [`CreatureGroup`] once resolved.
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
    /// In thousandths of a cell a tick.
    pub speed: u32,
    /// `None` is towards the nearest enemy regiment.
    pub facing: Option<Direction>,
    /// The percentage of its count at which its shock routs it, if any does.
    pub morale: Option<u32>,
    /// The tick at which it comes onto the field. At 0 it is there from the start.
    pub arrives: u64,
    /// Whether its side loses once it is wiped out or routed.
    pub is_vital: bool,
    /// As written, without the `attack` that follows the last.
    pub orders: Vec<Order>,
}

impl<T> Regiment<T> {
    /// One with the default of every other key.
    pub fn new(name: Key, count: u64, area: Area, groups: Vec<T>) -> Self {
        Self {
            name,
            count,
            area,
            groups,
            strategy: None,
            speed: UNIT_SPEED,
            facing: None,
            morale: None,
            arrives: 0,
            is_vital: false,
            orders: Vec::new(),
        }
    }

    /// The same regiment of other creatures.
    pub(super) fn with_groups<U>(&self, groups: Vec<U>) -> Regiment<U> {
        Regiment {
            name: self.name.clone(),
            count: self.count,
            area: self.area.clone(),
            groups,
            strategy: self.strategy.clone(),
            speed: self.speed,
            facing: self.facing,
            morale: self.morale,
            arrives: self.arrives,
            is_vital: self.is_vital,
            orders: self.orders.clone(),
        }
    }

    /// Those of `speed`, `facing`, `morale`, `arrives` and `vital` that aren't at their defaults, with their values in TOML.
    pub fn tactical_keys(&self) -> Vec<(&'static str, String)> {
        let mut keys = Vec::new();
        if self.speed != UNIT_SPEED {
            let cells_a_tick = f64::from(self.speed) / f64::from(UNIT_SPEED);
            keys.push(("speed", cells_a_tick.to_string()));
        }
        if let Some(facing) = self.facing {
            keys.push(("facing", format!("\"{}\"", facing.name())));
        }
        if let Some(morale) = self.morale {
            keys.push(("morale", morale.to_string()));
        }
        if self.arrives > 0 {
            keys.push(("arrives", self.arrives.to_string()));
        }
        if self.is_vital {
            keys.push(("vital", true.to_string()));
        }
        keys
    }
}

/// How blows are traded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Melee {
    /// Everyone acts once a tick, and all blows land at once.
    #[default]
    Together,
    /// As in a duel: a hero strikes, and an array only answers.
    Turns,
}

impl Melee {
    pub const ALL: [Self; 2] = [Self::Together, Self::Turns];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Together => "together",
            Self::Turns => "turns",
        }
    }
}

/// `winner` wins if the war is undecided after `ticks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeLimit {
    pub ticks: u64,
    pub winner: Side,
}

/// `side` wins once `count` of it, not routed, stand in `area`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub side: Side,
    pub area: Area,
    pub count: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Armies<T = CreatureGroup> {
    pub terrain: Terrain,
    /// Whether regiments may share ground.
    pub mingle: bool,
    pub melee: Melee,
    pub limit: Option<TimeLimit>,
    pub goal: Option<Goal>,
    /// The ticks a second at which a player commands it.
    pub pace: Option<u32>,
    /// Where a player may place the heroes' regiments.
    pub zone: Option<Area>,
    /// By [`Side`].
    pub regiments: [Vec<Regiment<T>>; 2],
}

impl<T> Armies<T> {
    /// With the default of every other key.
    pub fn new(terrain: Terrain, regiments: [Vec<Regiment<T>>; 2]) -> Self {
        Self {
            terrain,
            mingle: false,
            melee: Melee::default(),
            limit: None,
            goal: None,
            pace: None,
            zone: None,
            regiments,
        }
    }

    /// The same war between other regiments.
    pub(super) fn with_regiments<U>(&self, regiments: [Vec<Regiment<U>>; 2]) -> Armies<U> {
        Armies {
            terrain: self.terrain.clone(),
            mingle: self.mingle,
            melee: self.melee,
            limit: self.limit,
            goal: self.goal.clone(),
            pace: self.pace,
            zone: self.zone.clone(),
            regiments,
        }
    }

    /// The heroes' first. An order names a regiment by its place here.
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

    /// The name of the regiment at a place in [`Self::all`].
    pub fn name_at(&self, place: usize) -> String {
        let [heroes, arrays] = &self.regiments;
        let regiment = heroes
            .get(place)
            .unwrap_or_else(|| &arrays[place - heroes.len()]);
        regiment.name.text.clone()
    }

    /// Every regiment's rectangle, the goal's and the zone.
    pub(super) fn areas_mut(&mut self) -> impl Iterator<Item = &mut Area> {
        let regiments = self.regiments.iter_mut().flatten();
        let of_goal = self.goal.as_mut().map(|goal| &mut goal.area);
        let of_regiments = regiments.map(|regiment| &mut regiment.area);
        of_regiments.chain(of_goal).chain(&mut self.zone)
    }

    /// Takes the same tiles at other sizes. The places in orders move with them.
    pub(super) fn resize_terrain(&mut self, resized: Terrain) {
        let regiments = self.regiments.iter_mut().flatten();
        for order in regiments.flat_map(|regiment| &mut regiment.orders) {
            if let OrderTask::Go(cell) = &mut order.task {
                *cell = self.terrain.cell_in(&resized, *cell);
            }
        }
        self.terrain = resized;
    }

    /// Checks that there are creatures and cells enough to meet it.
    pub(super) fn check_goal(&self, goal: &Goal) -> Result<(), String> {
        let number = self.counts()[goal.side as usize];
        let room = self.terrain.open_cells(&goal.area);
        let lack = if goal.count > number {
            let army = goal.side.army();
            format!("the {army} number {}; lower its count", grouped(number))
        } else if goal.count > room {
            let cells = plural(room, "open cell");
            format!("its rectangle has {cells}; lower its count, or widen it")
        } else {
            return Ok(());
        };
        let count = grouped(goal.count);
        Err(format!(
            "the goal can never be met: it asks for {count}, and {lack}"
        ))
    }
}

impl Armies {
    /// Checks that every regiment finds its cells, wherever the dice put those before it.
    pub(super) fn check_room(&self) -> Result<(), InputError> {
        let mut cells = 0;
        for (index, (_, regiment)) in self.all().enumerate() {
            self.check_room_of(regiment, index)?;
            cells += regiment.area.cells();
            if cells > MAX_STARTING_CELLS {
                return Err(regiment.name.fault(format!(
                    "the rectangles together pass the limit of {} cells",
                    grouped(MAX_STARTING_CELLS)
                )));
            }
        }
        Ok(())
    }

    /// `index` is how many regiments are placed before this one.
    fn check_room_of(&self, regiment: &Regiment, index: usize) -> Result<(), InputError> {
        let name = &regiment.name;
        let mut room = self.terrain.open_cells(&regiment.area);
        // A latecomer comes on as cells allow, so one is enough.
        if regiment.arrives > 0 {
            if room > 0 {
                return Ok(());
            }
            return Err(name.fault(format!(
                "the regiment {} can never arrive: its rectangle has no open cell; move it off the walls and water",
                quoted(&name.text)
            )));
        }

        let mut beside = "";
        for (_, earlier) in self.all().take(index) {
            let shared = regiment.area.overlap(&earlier.area).cells();
            if shared == 0 || earlier.arrives > 0 {
                continue;
            }
            if !self.mingle {
                return Err(name.fault(format!(
                    "the regiments {} and {} overlap in {}; move one, or put mingle = true under [war] to mix them",
                    quoted(&earlier.name.text),
                    quoted(&name.text),
                    plural(shared, "cell")
                )));
            }
            room = room.saturating_sub(shared.min(earlier.count));
            beside = " beside those that it mingles with";
        }
        if regiment.count > room {
            return Err(name.fault(format!(
                "the regiment {} doesn't fit: it counts {}, and its rectangle has {}{beside}",
                quoted(&name.text),
                grouped(regiment.count),
                plural(room, "open cell")
            )));
        }
        Ok(())
    }
}
