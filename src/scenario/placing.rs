//! What a player may do before a battle, and how fast it is then played.

use super::armies::{Armies, Regiment};
use super::limits::MAX_PACE;
use super::resolved::Scenario;
use super::terrain::{Area, Direction};
use crate::input::InputError;
use crate::rules::Side;
use crate::text::{grouped, plural, quoted};

/// Without a `pace`, it takes so long to walk the length of the field.
const SECONDS_TO_CROSS: u32 = 40;
const SLOWEST_DEFAULT_PACE: u32 = 3;

impl<T> Armies<T> {
    /// Its `pace`, or one that suits its field.
    pub fn ticks_a_second(&self) -> u32 {
        let [width, height] = self.terrain.size();
        let fitting = width.max(height) / SECONDS_TO_CROSS;
        self.pace
            .unwrap_or(fitting.clamp(SLOWEST_DEFAULT_PACE, MAX_PACE as u32))
    }

    /// Its `zone`, or the rectangle round the heroes that start on the field. With none, it is empty.
    pub fn placing_zone(&self) -> Area {
        if let Some(zone) = &self.zone {
            return zone.clone();
        }
        let heroes = self.regiments[Side::Hero as usize].iter();
        let starters = heroes.filter(|regiment| regiment.arrives == 0);
        let areas = starters.map(|regiment| regiment.area.clone());
        areas
            .reduce(|around, area| around.joined_with(&area))
            .unwrap_or(Area([0..0, 0..0]))
    }

    /// Checks that the regiment at a place in [`Self::all`] is the player's to place.
    pub fn check_movable(&self, place: usize) -> Result<(), String> {
        let regiment = self.own_regiment(place)?;
        let name = quoted(&regiment.name.text);
        if regiment.arrives > 0 {
            let tick = grouped(regiment.arrives);
            return Err(format!("{name} can't be placed: it arrives at tick {tick}"));
        }
        if !self.placing_zone().contains(&regiment.area) {
            return Err(format!(
                "{name} can't be moved: its post is outside the zone"
            ));
        }
        Ok(())
    }

    /// The rectangle that a regiment would have with its north-west corner here, or why it can't.
    pub fn check_place(&self, place: usize, corner: [u32; 2]) -> Result<Area, String> {
        self.check_movable(place)?;
        let regiment = self.own_regiment(place)?;
        let refusal = |cause: &str| {
            let name = quoted(&regiment.name.text);
            Err(format!("{name} can't stand there: {cause}"))
        };

        let area = regiment.area.moved_to(corner);
        if !self.placing_zone().contains(&area) {
            return refusal("it would be outside the zone");
        }
        let room = self.terrain.open_cells(&area);
        if room < regiment.count {
            let room = plural(room, "open cell");
            let count = grouped(regiment.count);
            return refusal(&format!("walls or water leave {room} for its {count}"));
        }
        let overlaps = |other: &Area| area.overlap(other).cells() > 0;
        if let Some(goal) = &self.goal
            && goal.side == Side::Hero
            && overlaps(&goal.area)
        {
            return refusal("it would start on the goal");
        }
        for (other_place, (side, other)) in self.all().enumerate() {
            let may_share = other.arrives > 0 || (self.mingle && side == Side::Hero);
            if other_place != place && !may_share && overlaps(&other.area) {
                return refusal(&format!("it would be on {}", quoted(&other.name.text)));
            }
        }
        Ok(area)
    }

    fn own_regiment(&self, place: usize) -> Result<&Regiment<T>, String> {
        let refusal = || format!("{} is the enemy's", quoted(&self.name_at(place)));
        let heroes = &self.regiments[Side::Hero as usize];
        heroes.get(place).ok_or_else(refusal)
    }
}

impl Scenario {
    /// Whether its file means it to be commanded.
    pub(crate) fn is_battle(&self) -> bool {
        let armies = self.armies.as_ref();
        armies.is_some_and(|armies| armies.zone.is_some() || armies.pace.is_some())
    }

    /// Whether the two differ only in where their heroes stand and which way they face.
    pub(crate) fn is_placing_of(&self, other: &Self) -> bool {
        let unplaced = |scenario: &Self| {
            let mut blueprint = scenario.blueprint.clone();
            if let Some(war) = &mut blueprint.war {
                for regiment in &mut war.armies.regiments[Side::Hero as usize] {
                    regiment.area = regiment.area.moved_to([0, 0]);
                    regiment.facing = None;
                }
            }
            blueprint
        };
        unplaced(self) == unplaced(other)
    }

    /// The scenario as if its file had the north-west corner of a regiment of heroes here.
    pub(crate) fn with_place(&self, place: usize, corner: [u32; 2]) -> Result<Self, InputError> {
        let armies = self.armies_or_error()?;
        let area = armies.check_place(place, corner).map_err(InputError::new)?;
        let placed = self.with_war(|war| {
            // A zone that is drawn round the regiments would shrink as they move.
            war.armies.zone = Some(armies.placing_zone());
            war.armies.regiments[Side::Hero as usize][place].area = area;
        });
        // The file's line is not at fault.
        placed.map_err(|error| InputError::new(error.cause()))
    }

    /// Likewise with its `facing`.
    pub(crate) fn with_facing(&self, place: usize, facing: Direction) -> Result<Self, InputError> {
        let armies = self.armies_or_error()?;
        armies.own_regiment(place).map_err(InputError::new)?;
        self.with_war(|war| war.armies.regiments[Side::Hero as usize][place].facing = Some(facing))
    }
}

impl Direction {
    pub const fn turned_right(self) -> Self {
        match self {
            Self::North => Self::East,
            Self::East => Self::South,
            Self::South => Self::West,
            Self::West => Self::North,
        }
    }
}

impl Area {
    fn contains(&self, other: &Self) -> bool {
        self.overlap(other) == *other
    }

    /// The smallest that holds both.
    fn joined_with(&self, other: &Self) -> Self {
        Self([0, 1].map(|axis| {
            let start = self.0[axis].start.min(other.0[axis].start);
            let end = self.0[axis].end.max(other.0[axis].end);
            start..end
        }))
    }

    fn moved_to(&self, corner: [u32; 2]) -> Self {
        Self([0, 1].map(|axis| {
            let length = self.0[axis].end - self.0[axis].start;
            corner[axis]..corner[axis].saturating_add(length)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PIKES: usize = 0;
    const PICKETS: usize = 2;
    const RELIEF: usize = 3;
    const DIVERS: usize = 4;

    /// The cells from 10,20 to 19,29 are a wall.
    fn war(keys: &str) -> Scenario {
        let text = format!(
            r#"
            array = ["ScubaArgentine"]
            [war]
            size = [400, 40]
            terrain = "{open}\n{open}\n.#{rest}\n{open}"
            heroes = [
                {{ name = "Pikes", count = 50, at = [0, 0, 10, 10] }},
                {{ name = "Bows", count = 50, at = [20, 10, 10, 10] }},
                {{ name = "Pickets", count = 5, at = [70, 30, 5, 5] }},
                {{ name = "Relief", count = 50, at = [0, 30, 10, 10], arrives = 20 }},
            ]
            arrays = [{{ name = "Divers", count = 50, at = [390, 0, 10, 10] }}]
            {keys}"#,
            open = ".".repeat(40),
            rest = ".".repeat(38),
        );
        Scenario::from_toml(&text).unwrap()
    }

    fn armies(scenario: &Scenario) -> &Armies {
        scenario.armies.as_ref().unwrap()
    }

    #[test]
    fn a_place_and_a_facing_outlast_later_changes() {
        let placed = war("zone = [0, 0, 50, 40]").with_place(PIKES, [0, 30]);
        let turned = placed.unwrap().with_facing(PIKES, Direction::North);
        let ordered = turned.unwrap().with_orders("pikes", "hold").unwrap();

        let pikes = &armies(&ordered).regiments[0][PIKES];
        assert_eq!(pikes.area.corner_and_size(), [0, 30, 10, 10]);
        assert_eq!(pikes.facing, Some(Direction::North));
        assert_eq!(pikes.orders.len(), 1);
    }

    #[test]
    fn a_place_that_is_refused_has_its_reason() {
        let scenario = war(r#"zone = [0, 0, 50, 40]
            goal = { side = "heroes", at = [45, 0, 10, 10], count = 5 }"#);
        for (regiment, corner, reason) in [
            (PIKES, [41, 20], "outside the zone"),
            (PIKES, [u32::MAX, 0], "outside the zone"),
            (PIKES, [12, 20], "leave 20 open cells for its 50"),
            (PIKES, [11, 1], "on \"Bows\""),
            (PIKES, [36, 0], "on the goal"),
            (PICKETS, [40, 30], "its post is outside the zone"),
            (RELIEF, [40, 30], "arrives at tick 20"),
            (DIVERS, [40, 30], "the enemy's"),
        ] {
            let error = scenario.with_place(regiment, corner).unwrap_err();
            assert!(error.to_string().contains(reason), "{corner:?}: {error}");
        }
        assert!(scenario.with_facing(DIVERS, Direction::East).is_err());
    }

    #[test]
    fn any_war_has_a_pace_and_a_zone_that_stays_as_regiments_move() {
        let scenario = war("");
        assert_eq!(armies(&scenario).ticks_a_second(), 10);
        let zone = armies(&scenario).placing_zone();
        assert_eq!(zone.corner_and_size(), [0, 0, 75, 35]);

        let moved = scenario.with_place(PIKES, [40, 20]).unwrap();
        assert_eq!(armies(&moved).placing_zone(), zone);
    }

    #[test]
    fn the_zone_and_the_pace_grow_with_the_field() {
        let scenario = war("zone = [0, 0, 50, 40]\npace = 4");
        let counts = armies(&scenario).counts().map(|count| 4 * count);
        let grown = armies(&scenario).with_counts(counts).unwrap();
        assert_eq!(grown.placing_zone().corner_and_size(), [0, 0, 100, 80]);
        assert_eq!(grown.ticks_a_second(), 8);
    }
}
