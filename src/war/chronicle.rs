//! What a watcher reads from a war's lives: where the fallen lie, and when each regiment broke.

use std::ops::Range;

use super::components::{ArrayPlace, Position};
use super::lives::{CreatureDeparture, Leaving};
use super::war_tables::WarTables;
use super::world::War;
use crate::battle::{Identity, Life};
use crate::rules::Side;
use crate::scenario::{CreatureGroup, Regiment};

pub(crate) struct Chronicle {
    field_width: usize,
    /// By cell, the bits of its [`CellDeaths`].
    deaths: Vec<u8>,
    pub toll: DeathToll,
    /// By regiment, as are the next two.
    pub milestones: Vec<Milestones>,
    lost: Vec<u64>,
    has_engaged: Vec<bool>,
    /// For each place in each regiment's array, the life of the foes who wait behind it.
    life_behind: Vec<u64>,
    arrivals_read: usize,
    departures_read: usize,
}

/// Something that happens to a regiment once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Milestone {
    Arrived,
    Engaged,
    FirstLoss,
    Halved,
    Routed,
    WipedOut,
}

/// The tick of each [`Milestone`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Milestones {
    /// Only for one that was not there from the start.
    pub arrived: Option<u64>,
    /// Only if this chronicle saw it, since lives don't tell.
    pub engaged: Option<u64>,
    pub first_loss: Option<u64>,
    pub halved: Option<u64>,
    pub routed: Option<u64>,
    pub wiped_out: Option<u64>,
}

impl Milestones {
    pub fn reached(self) -> impl Iterator<Item = (Milestone, u64)> {
        let all = [
            (Milestone::Arrived, self.arrived),
            (Milestone::Engaged, self.engaged),
            (Milestone::FirstLoss, self.first_loss),
            (Milestone::Halved, self.halved),
            (Milestone::Routed, self.routed),
            (Milestone::WipedOut, self.wiped_out),
        ];
        all.into_iter()
            .filter_map(|(kind, tick)| Some((kind, tick?)))
    }
}

/// How many creatures have died in each square of a coarse grid. Every foe of an array counts.
pub(crate) struct DeathToll {
    /// The logarithm of the cells along a square's side.
    shift: u32,
    /// In squares.
    pub size: [usize; 2],
    /// Row by row.
    pub counts: Vec<u32>,
}

impl DeathToll {
    const MAX_SQUARES_ALONG: usize = 96;

    fn new(field_size: [usize; 2]) -> Self {
        let longer_side = field_size[0].max(field_size[1]);
        let side = longer_side
            .div_ceil(Self::MAX_SQUARES_ALONG)
            .next_power_of_two();
        let size = field_size.map(|length| length.div_ceil(side));
        Self {
            shift: side.ilog2(),
            size,
            counts: vec![0; size[0] * size[1]],
        }
    }

    /// The cells along a square's side.
    pub fn square_side(&self) -> u32 {
        1 << self.shift
    }

    fn add(&mut self, cell: Position) {
        let column = usize::from(cell.x) >> self.shift;
        let row = usize::from(cell.y) >> self.shift;
        self.counts[row * self.size[0] + column] += 1;
    }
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
    /// Of a war at any tick. Its plan must have asked for lives.
    pub fn new(war: &War) -> Self {
        let [width, height] = war.field_size();
        let regiments = war.regiments().count();
        let mut chronicle = Self {
            field_width: width,
            deaths: vec![0; width * height],
            toll: DeathToll::new([width, height]),
            milestones: vec![Milestones::default(); regiments],
            lost: vec![0; regiments],
            has_engaged: vec![false; regiments],
            life_behind: life_behind_each_place(war.world().resource()),
            arrivals_read: 0,
            departures_read: 0,
        };
        chronicle.note_tick(war);
        for milestones in &mut chronicle.milestones {
            milestones.engaged = None;
        }
        chronicle
    }

    /// To be called after every tick. It takes time in step with the tick's deaths.
    pub fn note_tick(&mut self, war: &War) {
        let lives = war.kept_lives();
        let war_tables = war.world().resource::<WarTables>();
        let tick = war.census().tick;

        for arrival in &lives.arrivals[self.arrivals_read..] {
            if arrival.tick > 0 {
                let regiment = war_tables.regiment_of(arrival.cast_id);
                self.milestones[regiment]
                    .arrived
                    .get_or_insert(arrival.tick);
            }
        }
        self.arrivals_read = lives.arrivals.len();

        let is_any_unengaged = self.has_engaged.contains(&false);
        for departure in &lives.departures[self.departures_read..] {
            if departure.cause == Leaving::Fled {
                continue;
            }
            self.note_death(war, war_tables, departure);
            // One blow may end a contact within its first tick.
            if is_any_unengaged && let Some(killer) = departure.killer() {
                let cast_id = lives.arrivals[killer.id.0 as usize].cast_id;
                self.note_engaged(war_tables.regiment_of(cast_id), tick);
            }
        }
        self.departures_read = lives.departures.len();

        for regiment in war.newly_engaged(&self.has_engaged) {
            self.note_engaged(regiment, tick);
        }
        for (milestones, regiment) in self.milestones.iter_mut().zip(war.regiments()) {
            milestones.routed = regiment.routed_at;
        }
    }

    fn note_engaged(&mut self, regiment: usize, tick: u64) {
        if !std::mem::replace(&mut self.has_engaged[regiment], true) {
            self.milestones[regiment].engaged = Some(tick);
        }
    }

    fn note_death(&mut self, war: &War, war_tables: &WarTables, death: &CreatureDeparture) {
        let position = death.position;
        self.toll.add(position);
        let cast_id = war.kept_lives().arrivals[death.who.id.0 as usize].cast_id;
        let regiment = war_tables.regiment_of(cast_id);
        if !frees_cell(war_tables, regiment, death) {
            return;
        }

        let cell = usize::from(position.y) * self.field_width + usize::from(position.x);
        let side = Identity::side_of(cast_id);
        self.deaths[cell] = CellDeaths(self.deaths[cell]).with_one_more(side).0;

        self.lost[regiment] += 1;
        let mustered = war_tables.regiments[regiment].count;
        let milestones = &mut self.milestones[regiment];
        milestones.first_loss.get_or_insert(death.tick);
        if 2 * self.lost[regiment] >= mustered {
            milestones.halved.get_or_insert(death.tick);
        }
        if self.lost[regiment] == mustered {
            milestones.wiped_out = Some(death.tick);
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

/// The life that each regiment has when it is whole and unhurt.
pub(crate) fn first_lives(war: &War) -> Vec<u64> {
    let plans = war.regiment_plans().iter();
    plans.map(|plan| plan.count * life_of_one(plan)).collect()
}

/// Shows how many of each regiment were on the field, at each tick before the present at which
/// that changed, and at the tick before each of those.
pub(crate) fn each_past_standing(war: &War, mut visit: impl FnMut(u64, &[u64])) {
    let lives = war.kept_lives();
    let war_tables = war.world().resource::<WarTables>();
    let mut arrivals = lives.arrivals.iter().peekable();
    let mut departures = lives.departures.iter().peekable();
    let mut standing = vec![0; war_tables.regiments.len()];

    let mut tick = 0;
    while tick < war.census().tick {
        while let Some(arrival) = arrivals.next_if(|arrival| arrival.tick <= tick) {
            standing[war_tables.regiment_of(arrival.cast_id)] += 1;
        }
        while let Some(departure) = departures.next_if(|departure| departure.tick <= tick) {
            let cast_id = lives.arrivals[departure.who.id.0 as usize].cast_id;
            let regiment = war_tables.regiment_of(cast_id);
            if frees_cell(war_tables, regiment, departure) {
                // A save's lives may have been tampered with.
                standing[regiment] = u64::saturating_sub(standing[regiment], 1);
            }
        }
        visit(tick, &standing);

        let next_arrival = arrivals.peek().map_or(u64::MAX, |arrival| arrival.tick);
        let next_departure = departures
            .peek()
            .map_or(u64::MAX, |departure| departure.tick);
        tick = (next_arrival.min(next_departure) - 1).max(tick + 1);
    }
}

/// Whether a hero or a whole array has gone, and not just a foe who has another behind it.
fn frees_cell(war_tables: &WarTables, regiment: usize, departure: &CreatureDeparture) -> bool {
    let place = departure.who.place;
    place == 0 || departure.cause == Leaving::Fled || place == war_tables.array_length(regiment)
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
        plan.lives = true;
        let [width, height] = [80, 30];

        let mut war = War::muster(&plan).unwrap();
        let mut chronicle = Chronicle::new(&war);
        assert_eq!(chronicle.life_left(&war), [2_000, 2_400]);

        let halves = [0..36, 36..width].map(|columns| Area([columns, 0..height]));
        let mut standing = Vec::new();
        while !war.is_over() {
            let counts: Vec<u64> = war.regiments().map(|own| own.standing()).collect();
            standing.push(counts);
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

        assert!(chronicle.milestones[0].engaged.is_some());

        // One that is begun afterwards knows the same, but for the first contact.
        let late = Chronicle::new(&war);
        assert_eq!(late.deaths, chronicle.deaths);
        for (late, early) in late.milestones.iter().zip(&chronicle.milestones) {
            let engaged = early.engaged;
            assert_eq!(Milestones { engaged, ..*late }, *early);
        }
        let toll: u32 = late.toll.counts.iter().sum();
        let dead: u64 = war.regiments().map(|own| own.creatures_lost).sum();
        assert_eq!(u64::from(toll), dead);

        let mut samples = 0;
        each_past_standing(&war, |tick, counts| {
            assert_eq!(counts, standing[tick as usize], "at {tick}");
            samples += 1;
        });
        assert!(samples > 10);
    }
}
