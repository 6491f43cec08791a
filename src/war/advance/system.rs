//! The system that has both sides take their steps.

use std::cell::RefCell;

use bevy::ecs::system::SystemParam;
use bevy::math::I64Vec2;
use bevy::prelude::*;
use rayon::prelude::*;

use super::conduct::{Conduct, MarchPurpose, StepTime, destinations};
use super::guidance::Guidance;
use super::guides::Guides;
use super::march::March;
use super::pull::{WAY_LENGTH, way_along};
use super::steps::StepGranter;
use super::wish_lists::{Round, WishLists};
use super::wishes::{StepScene, Wisher};
use crate::rules::Side;
use crate::rules::dice::Stream;
use crate::scenario::UNIT_SPEED;
use crate::scenario::terrain::Direction;
use crate::war::census::Census;
use crate::war::columns::Columns;
use crate::war::dice::{self, TickUse};
use crate::war::field::{Battlefield, Grid, Occupants};
use crate::war::queries::{CreatureQueries, PositionQueries};
use crate::war::range::{Engagement, Reaches, SightLines};
use crate::war::regiments::{Activity, Duty, Regiments};
use crate::war::war_tables::WarTables;

/// Fewer chunks than this aren't worth waking another thread for.
const MIN_CHUNKS_A_TASK: usize = 8;
/// A regiment has a heading only if the mean of its ways is this long, in percent of one way.
const MIN_AGREEMENT_PERCENT: i64 = 70;
/// And only if at most one in so many of it are blocked: in a queue each finds its own way.
const MARCHERS_FOR_ONE_BLOCKED: i64 = 4;
/// For those who see the enemy.
const STEPS_FOR_ONE_ASIDE: i32 = 4;

thread_local! {
    static WISHER: RefCell<Box<Wisher>> = RefCell::default();
}

/// Memory that is kept from one step to the next.
#[derive(Resource)]
pub struct StepBuffers {
    /// For each chunk that the stepping side holds, and perhaps more that are stale.
    wishes: Vec<WishLists>,
    granter: StepGranter,
}

impl StepBuffers {
    pub fn new(grid: Grid) -> Self {
        Self {
            wishes: Vec::new(),
            granter: StepGranter::new(grid),
        }
    }
}

#[derive(SystemParam)]
pub struct Advance<'w> {
    field: ResMut<'w, Battlefield>,
    occupants: ResMut<'w, Occupants>,
    regiments: ResMut<'w, Regiments>,
    guides: ResMut<'w, Guides>,
    buffers: ResMut<'w, StepBuffers>,
    war_tables: Res<'w, WarTables>,
    reaches: Res<'w, Reaches>,
    sight_lines: Res<'w, SightLines>,
}

/// In each step the seed says which side goes first, and in which order the directions are tried.
/// So nobody has an edge, and yet the second sees where the first has gone, and they meet.
pub fn advance(
    mut advance: Advance,
    census: Res<Census>,
    mut activity: ResMut<Activity>,
    mut creatures: CreatureQueries,
    mut positions: PositionQueries,
) {
    let tick = census.tick;
    let columns = creatures.columns();
    let positions = positions.columns();
    // Nobody may be standing still only for an old map's sake, if the war is to be called over.
    if activity.quiet_ticks == advance.war_tables.slowest_step {
        advance.guides.forget();
    }
    let purposes = advance.begin_tick(tick);

    let speeds = advance
        .war_tables
        .regiments
        .iter()
        .map(|regiment| regiment.speed);
    let top_speed = speeds.max().expect("a war has regiments");
    for step in 0..top_speed.div_ceil(UNIT_SPEED) {
        let mut dice = dice::stream(advance.war_tables.seed, tick, TickUse::Step(step));
        for side in shuffled(Side::BOTH, &mut dice) {
            let time = StepTime { side, tick, step };
            let chunks = advance.find_wishes(time, &purposes, &columns);
            advance.grant_wishes(side, chunks, &purposes, shuffled(Direction::ALL, &mut dice));

            let granter = &mut advance.buffers.granter;
            let grid = advance.field.grid;
            advance.war_tables.vectors.run(March {
                grid,
                steps: &granter.taken,
                exchanges: &granter.exchanges,
                occupants: &mut advance.occupants,
                positions: positions[side as usize],
            });
            activity.has_changed |= !granter.taken.is_empty() || !granter.exchanges.is_empty();
            granter.forget_steps(grid);
        }
    }
}

fn shuffled<T, const N: usize>(mut items: [T; N], dice: &mut Stream<i32>) -> [T; N] {
    for last in (1..N).rev() {
        items.swap(last, dice.roll(last as i32 + 1) as usize);
    }
    items
}

impl Advance<'_> {
    /// Returns each regiment's purpose.
    fn begin_tick(&mut self, tick: u64) -> Vec<MarchPurpose> {
        for side in Side::BOTH {
            let regiments = self.regiments.of_side(side).map(|(_, regiment)| regiment);
            let on_field = regiments.filter(|regiment| regiment.census.standing() > 0);
            let wanted = on_field.flat_map(|regiment| destinations(regiment.duty));
            self.guides.begin_tick(side, tick, wanted.flatten());
        }

        let purpose_of = |number: usize| {
            let speed = self.war_tables.regiments[number].speed;
            MarchPurpose::new(
                self.regiments[number].duty,
                speed,
                self.reaches.regiments[number].longest,
            )
        };
        (0..self.regiments.len()).map(purpose_of).collect()
    }

    /// Fills the wish lists, and returns how many of them.
    fn find_wishes(
        &mut self,
        time: StepTime,
        purposes: &[MarchPurpose],
        columns: &Columns,
    ) -> usize {
        let field = &*self.field;
        let regiments = self.regiments.iter().zip(purposes);
        let conducts = regiments
            .map(|(regiment, &purpose)| Conduct::new(regiment, purpose, time, field, &self.guides));
        let conducts: Vec<Option<Conduct>> = conducts.collect();
        let mut on_field = conducts.iter().flatten();
        if !on_field.clone().any(Conduct::is_due_anywhere) {
            return 0;
        }

        let first_purpose = on_field.next().expect("one is due").purpose;
        let is_stopped_by_contact =
            conducts
                .iter()
                .zip(&self.reaches.regiments)
                .all(|(conduct, reach)| {
                    let always_fights = |conduct: &Conduct| {
                        reach.is_fixed && reach.longest > 0 && conduct.duty != Duty::Flee
                    };
                    conduct.as_ref().is_none_or(always_fights)
                });
        let scene = StepScene {
            field,
            side: time.side,
            conducts: &conducts,
            guidance: Guidance::new(field, time.side, &self.guides),
            engagement: Engagement {
                field,
                occupants: &self.occupants,
                columns,
                war_tables: &self.war_tables,
                reaches: &self.reaches,
                sight_lines: &self.sight_lines,
            },
            axis_phase: axis_phase(self.war_tables.seed, time),
            is_restless: dice::stream(self.war_tables.seed, time.tick, TickUse::Restless)
                .roll(STEPS_FOR_ONE_ASIDE)
                == 0,
            is_stopped_by_contact,
            has_several_purposes: on_field.any(|conduct| conduct.purpose != first_purpose),
        };

        let chunks = field.chunks_held(time.side);
        let wishes = &mut self.buffers.wishes;
        if wishes.len() < chunks.len() {
            wishes.resize_with(chunks.len(), WishLists::default);
        }
        let vectors = self.war_tables.vectors;
        let tasks = chunks
            .par_iter()
            .zip(wishes)
            .with_min_len(MIN_CHUNKS_A_TASK);
        tasks.for_each(|(&chunk, lists)| {
            WISHER.with_borrow_mut(|wisher| {
                vectors.enable(
                    #[inline(always)]
                    || wisher.wish(&scene, chunk, lists),
                )
            });
        });
        chunks.len()
    }

    fn grant_wishes(
        &mut self,
        side: Side,
        chunks: usize,
        purposes: &[MarchPurpose],
        directions: [Direction; 4],
    ) {
        let field = &mut *self.field;
        let StepBuffers {
            wishes, granter, ..
        } = &mut *self.buffers;
        let wishes = &wishes[..chunks];
        let mut sums = vec![MarchSums::default(); purposes.len()];

        self.war_tables.vectors.enable(
            #[inline(always)]
            || {
                for round in [Round::FirstChoice, Round::SecondChoice, Round::Aside] {
                    match round {
                        Round::FirstChoice => {
                            // Along one axis in each step, so that those who are carried get on too.
                            for direction in [directions[0], directions[0].opposite()] {
                                granter.carry_along(field, side, wishes, direction);
                            }
                        }
                        Round::SecondChoice => {
                            for direction in directions {
                                granter.let_through(field, side, wishes, purposes, direction);
                            }
                        }
                        // A step aside is no progress, so the queues are counted before it.
                        Round::Aside => {
                            for (marchers, blocks) in wishes.iter().flat_map(WishLists::marchers) {
                                let mut count = 0;
                                let mut blocked = 0;
                                for &creatures in blocks {
                                    count += creatures.cells.count_ones();
                                    blocked += granter.unmoved(field, side, creatures).count_ones();
                                }
                                self.guides.count_steps(
                                    side,
                                    marchers.patch,
                                    blocked,
                                    count - blocked,
                                );
                                sums[marchers.regiment].add(marchers.way, count, blocked);
                            }
                        }
                    }
                    for direction in directions {
                        granter.grant(field, side, wishes, round, direction);
                    }
                }
            },
        );

        for (regiment, sums) in self.regiments.iter_mut().zip(sums) {
            if sums.count > 0 {
                regiment.heading = sums.heading();
            }
            // Strays who go back to the ground that it holds don't turn it.
            if !matches!(regiment.duty, Duty::Hold(_)) {
                regiment.marched += sums.ways;
            }
        }
    }
}

/// Multiples of two irrational numbers, which no speed's rhythm can fall in with.
fn axis_phase(seed: u64, time: StepTime) -> u16 {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    const ROOT_OF_TWO: u32 = 0x6A09_E667;

    let start = dice::stream(seed, 1, TickUse::Field).word() as u32;
    let by_tick = (time.tick as u32).wrapping_mul(GOLDEN_RATIO);
    let by_step = time.step.wrapping_mul(ROOT_OF_TWO);
    (start.wrapping_add(by_tick).wrapping_add(by_step) >> u16::BITS) as u16
}

/// Over those of a regiment who pressed on by the map in one step.
#[derive(Clone, Copy, Default)]
struct MarchSums {
    ways: I64Vec2,
    count: i64,
    blocked: i64,
}

impl MarchSums {
    #[inline(always)]
    fn add(&mut self, way: IVec2, count: u32, blocked: u32) {
        self.ways += (way * count as i32).as_i64vec2();
        self.count += i64::from(count);
        self.blocked += i64::from(blocked);
    }

    fn heading(self) -> Option<IVec2> {
        let mean_percent = 100 * self.ways / (self.count * i64::from(WAY_LENGTH));
        let do_agree = mean_percent.length_squared() >= MIN_AGREEMENT_PERCENT.pow(2);
        let is_queueing = self.blocked * MARCHERS_FOR_ONE_BLOCKED > self.count;
        (do_agree && !is_queueing).then(|| way_along(self.ways.as_vec2()))
    }
}
