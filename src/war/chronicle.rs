//! What a war forgets as it goes: where the fallen lie, and when each regiment broke.
//!
//! Only a watcher keeps one.

use std::ops::Range;

use super::components::ArrayPlace;
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Identity, Life};
use crate::rules::Side;
use crate::scenario::{CreatureGroup, Regiment};

pub(crate) struct Chronicle {
    field_width: usize,
    /// By cell, the bits of its [`CellDeaths`].
    deaths: Vec<u8>,
    /// By regiment.
    pub milestones: Vec<Milestones>,
    /// For each place in each regiment's array, the life of the foes who wait behind it.
    life_behind: Vec<u64>,
}

/// The ticks at which a regiment came, and at which its losses came to so much.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Milestones {
    /// Only for one that was not there from the start.
    pub arrived: Option<u64>,
    pub first_loss: Option<u64>,
    pub halved: Option<u64>,
    pub wiped_out: Option<u64>,
}

/// How many of each side have fallen in a cell, up to 15.
#[derive(Clone, Copy)]
pub(crate) struct CellDeaths(u8);

impl CellDeaths {
    const BITS_A_SIDE: u8 = 4;
    const MAX: u8 = (1 << Self::BITS_A_SIDE) - 1;

    pub fn fallen(self, side: Side) -> u8 {
        self.0 >> (Self::BITS_A_SIDE * side as u8) & Self::MAX
    }

    fn with_one_more(self, side: Side) -> Self {
        let has_room = self.fallen(side) < Self::MAX;
        Self(self.0 + (u8::from(has_room) << (Self::BITS_A_SIDE * side as u8)))
    }
}

impl Chronicle {
    pub fn new(war: &War) -> Self {
        let [width, height] = war.field_size();
        Self {
            field_width: width,
            deaths: vec![0; width * height],
            milestones: war.regiments().map(|_| Milestones::default()).collect(),
            life_behind: life_behind_each_place(war.world().resource()),
        }
    }

    /// To be called after every tick. It takes time in step with the tick's deaths.
    pub fn note_tick(&mut self, war: &War) {
        for (position, cast_id) in war.last_fallen() {
            let cell = usize::from(position.y) * self.field_width + usize::from(position.x);
            let side = Identity::side_of(cast_id);
            self.deaths[cell] = CellDeaths(self.deaths[cell]).with_one_more(side).0;
        }

        let tick = war.census().tick;
        let plans = &war.world().resource::<WarTables>().regiments;
        let regiments = war.regiments().zip(plans);
        for (milestones, (regiment, plan)) in self.milestones.iter_mut().zip(regiments) {
            if plan.arrives > 0 && regiment.waiting < regiment.mustered {
                milestones.arrived.get_or_insert(tick);
            }
            if regiment.lost == 0 {
                continue;
            }
            milestones.first_loss.get_or_insert(tick);
            if 2 * regiment.lost >= regiment.mustered {
                milestones.halved.get_or_insert(tick);
            }
            if regiment.lost == regiment.mustered {
                milestones.wiped_out.get_or_insert(tick);
            }
        }
    }

    /// The cells of part of a row in which anyone has fallen, each with its column.
    pub fn deaths_in_row(
        &self,
        y: u32,
        columns: Range<u32>,
    ) -> impl Iterator<Item = (u32, CellDeaths)> {
        /// Most cells are empty, so they are passed over this many at a time.
        const STRETCH: usize = 32;

        let row = &self.deaths[y as usize * self.field_width..];
        let row = &row[columns.start as usize..columns.end as usize];
        let stretches = row.chunks(STRETCH).zip(columns.step_by(STRETCH));
        let marked = stretches.filter(|(cells, _)| **cells != [0; STRETCH]);
        marked.flat_map(|(cells, first_column)| {
            let cells = (first_column..).zip(cells);
            let marked = cells.filter(|&(_, &deaths)| deaths != 0);
            marked.map(|(x, &deaths)| (x, CellDeaths(deaths)))
        })
    }

    /// The life that each regiment has left, with that of every foe still queued in its arrays
    /// and of all who are still to arrive.
    pub fn life_left(&self, war: &War) -> Vec<u64> {
        let world = war.world();
        let war_tables = world.resource::<WarTables>();
        let query = world.try_query::<(&Identity, &Life, Option<&ArrayPlace>)>();
        let mut query = query.expect("a war has spawned all of these components");
        let tables = query.contiguous_iter(world);

        let mut by_regiment = Vec::new();
        for (regiment, plan) in war.regiments().zip(&war_tables.regiments) {
            by_regiment.push(regiment.waiting * life_of_one(plan));
        }
        for (identities, lives, places) in tables.expect("all is stored in tables") {
            for (row, (identity, life)) in identities.iter().zip(lives).enumerate() {
                let life = life.0 as u64;
                match places {
                    None => by_regiment[Identity::hero_regiment(identity.cast_id)] += life,
                    Some(places) => {
                        let foe = war_tables.foe(identity.cast_id);
                        let place = foe.first_placed_foe + places[row].0 as usize - 1;
                        let regiment = foe.regiment;
                        by_regiment[regiment] += life + self.life_behind[place];
                    }
                }
            }
        }
        by_regiment
    }
}

/// That of one of its heroes, or of one whole array, unhurt.
fn life_of_one(regiment: &Regiment) -> u64 {
    let life = |group: &CreatureGroup| u64::from(group.count) * group.creature.stats.life as u64;
    regiment.groups.iter().map(life).sum()
}

fn life_behind_each_place(war_tables: &WarTables) -> Vec<u64> {
    let mut life_behind = vec![0; war_tables.placed_foes.len()];
    let mut waiting = 0;
    for (behind, place) in life_behind.iter_mut().zip(&war_tables.placed_foes).rev() {
        *behind = waiting;
        let is_end_of_array = place.cast_id == 0;
        if is_end_of_array {
            waiting = 0;
        } else {
            waiting += war_tables.foe(place.cast_id).foe_group.foe.start_life as u64;
        }
    }
    life_behind
}

#[cfg(test)]
mod tests {
    use std::collections::{HashMap, HashSet};

    use super::*;
    use crate::scenario::Scenario;
    use crate::scenario::terrain::Area;
    use crate::war::Plan;

    /// Every move is an attack, and nobody flees.
    const SKIRMISH: &str = r#"
        rules = { magick = false }
        moves.cut = { damage = "d6" }
        moves.bow = { range = 9, damage = "d3" }
        creatures.Archer = { life = 10, moves = ["bow"] }
        creatures.Soldier = { life = 12, moves = ["cut"] }
        hero = "Archer"
        array = ["Soldier", "Soldier"]

        [war]
        size = [80, 30]
        heroes = [{ count = 200, at = [20, 0, 14, 30] }]
        arrays = [{ count = 100, at = [60, 0, 14, 30], arrives = 5 }]
    "#;

    /// Checks that the areas, which cover the field, show every creature and blow of a tick.
    fn check_tick(war: &War, areas: &[Area], turns: u64) {
        let mut sides = HashMap::new();
        for (position, cast_id) in war.last_fallen() {
            sides.insert(position, Identity::side_of(cast_id));
        }
        let dead = sides.len() as u64;
        for area in areas {
            war.each_within(area, |position, side, _| {
                sides.insert(position, side);
            });
        }
        let census = war.census();
        assert_eq!(sides.len() as u64, census.heroes + census.arrays + dead);

        // One that crosses from one area to the next is in both.
        let mut blows = HashSet::new();
        for area in areas {
            war.each_blow_within(area, |blow| {
                let seen = [blow.from, blow.to].map(|position| sides.get(&position));
                assert_eq!(seen, [Some(&blow.side), Some(&blow.side.other())]);
                blows.insert(blow.from);
            });
        }
        assert_eq!(blows.len() as u64, turns);
    }

    #[test]
    fn a_watcher_sees_everyone_every_blow_and_every_death() {
        let mut plan = Plan::of_regiments(Scenario::from_toml(SKIRMISH).unwrap(), 1).unwrap();
        plan.is_watched = true;
        let [width, height] = [80, 30];

        let mut war = War::muster(&plan).unwrap();
        let mut chronicle = Chronicle::new(&war);
        assert_eq!(chronicle.life_left(&war), [2_000, 2_400]);

        let halves = [0..36, 36..width].map(|columns| Area([columns, 0..height]));
        while !war.is_over() {
            let turns_before = war.census().turns;
            war.tick();
            chronicle.note_tick(&war);
            check_tick(&war, &halves, war.census().turns - turns_before);
        }

        let fallen = |side| -> u64 {
            let cells = (0..height).flat_map(|y| chronicle.deaths_in_row(y, 0..width));
            cells.map(|(_, cell)| u64::from(cell.fallen(side))).sum()
        };
        assert_eq!(fallen(Side::Hero), 200 - war.census().heroes);
        assert_eq!(fallen(Side::Array), 100 - war.census().arrays);
        assert_eq!(chronicle.milestones[1].arrived, Some(5));

        let milestones = chronicle.milestones.iter();
        let last_wiped_out = milestones.filter_map(|regiment| regiment.wiped_out).max();
        assert_eq!(last_wiped_out, Some(war.census().tick));
    }
}
