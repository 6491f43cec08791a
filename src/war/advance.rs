//! Creatures out of contact take a step. Heroes go first, so that two never circle each other.

use bevy::prelude::*;
use rayon::prelude::*;

use super::field::{Direction, Field, Grid, Occupants, Position};
use super::orders::Orders;
use super::routes::Routes;
use super::scout::{BAND, Band, scout};
use super::shared::Shared;
use super::{ArrayPlace, Census};
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH, WORDS_A_LINE, first_lanes, set_lanes};

#[derive(Resource)]
pub(super) struct Steps {
    /// The cells that a creature has left in this tick.
    left: Vec<u64>,
    /// By [`Side`]. Once the steps are planned, only the wishes that are granted are left.
    bands: [Vec<Band>; 2],
    /// Each side and direction in which somebody steps, in order.
    taken: Vec<(Side, Direction)>,
    /// Bare ground needs none.
    routes: Option<Routes>,
}

impl Steps {
    pub fn new(Field { grid, terrain, .. }: &Field) -> Self {
        let routes = (!terrain.is_bare()).then(|| Routes::new(*grid, terrain));
        Self {
            left: vec![0; grid.words()],
            bands: Default::default(),
            taken: Vec::new(),
            routes,
        }
    }
}

pub(super) fn plan_steps(
    mut field: ResMut<Field>,
    mut steps: ResMut<Steps>,
    census: Res<Census>,
    orders: Res<Orders>,
) {
    let Steps {
        left,
        bands,
        taken,
        routes,
    } = &mut *steps;
    if !std::mem::take(taken).is_empty() {
        left.par_chunks_mut(BAND * field.grid.stride)
            .for_each(|left| left.fill(0));
    }
    // The axes take turns to go first, which makes a diagonal march straight.
    let mut order = Direction::ALL;
    order.rotate_left(2 * (census.tick % 2) as usize);
    for (side, bands) in Side::BOTH.into_iter().zip(bands) {
        scout(&field, side, bands, routes.as_mut(), orders.vectors);
        taken.extend(
            order
                .map(|direction| (side, direction))
                .into_iter()
                .filter(|&step| take(&mut field, step, bands, left)),
        );
    }
}

/// Steps in one direction can't collide. Returns whether anyone takes one.
fn take(
    field: &mut Field,
    (side, direction): (Side, Direction),
    bands: &mut [Band],
    left: &mut [u64],
) -> bool {
    let (grid, own, free) = (field.grid, &mut field.sides[side as usize], &mut field.free);
    let is_wished = |bands: &[Band]| {
        bands
            .iter()
            .any(|band| !band.wishes[direction as usize].is_empty())
    };
    if !is_wished(bands) {
        return false;
    }
    bands.par_iter_mut().for_each(|band| {
        let (wishes, mut granted) = (&mut band.wishes[direction as usize], 0);
        // Without a branch, since in a crowd nothing predicts who can move.
        for index in 0..wishes.len() {
            let (word, wishers) = wishes[index];
            let movers = wishers & !left[word] & grid.look(free, word, direction);
            wishes[granted] = (word, movers);
            granted += usize::from(movers != 0);
        }
        wishes.truncate(granted);
    });
    if !is_wished(bands) {
        return false;
    }
    let (span, size) = (grid.span(), BAND * grid.stride);
    let planes = (
        left[span.clone()].par_chunks_mut(size),
        own[span.clone()].par_chunks_mut(size),
        free[span.clone()].par_chunks_mut(size),
        bands.par_iter(),
    );
    let stepped = planes
        .into_par_iter()
        .enumerate()
        .map(|(index, (left, own, free, band))| {
            let (first, mut crossings) = (span.start + index * size, Vec::new());
            for &(word, movers) in &band.wishes[direction as usize] {
                left[word - first] |= movers;
                for (word, changed) in grid.stepped(word, movers, direction) {
                    let within = word.wrapping_sub(first);
                    match own.get_mut(within).zip(free.get_mut(within)) {
                        Some((own, free)) => (*own, *free) = (*own ^ changed, *free ^ changed),
                        None => crossings.push((word, changed)),
                    }
                }
            }
            crossings
        });
    // A step over the edge of a band is finished here.
    for (word, changed) in stepped.collect::<Vec<_>>().into_iter().flatten() {
        own[word] ^= changed;
        free[word] ^= changed;
    }
    true
}

/// Moves the creatures whose cells have moved, in the same order, since one may step where another stood.
pub(super) fn march(
    (field, steps, orders): (Res<Field>, Res<Steps>, Res<Orders>),
    mut occupants: ResMut<Occupants>,
    mut heroes: Query<&mut Position, Without<ArrayPlace>>,
    mut heads: Query<&mut Position, With<ArrayPlace>>,
) -> Result {
    let (Some(mut heroes), Some(mut heads)) = (
        heroes.contiguous_iter_mut()?.next(),
        heads.contiguous_iter_mut()?.next(),
    ) else {
        return Ok(());
    };
    let positions: [Shared; 2] = [
        heroes.bypass_change_detection().into(),
        heads.bypass_change_detection().into(),
    ];
    let (grid, first, size) = (
        field.grid,
        64 * field.grid.span().start,
        64 * BAND * field.grid.stride,
    );
    for &(side, direction) in &steps.taken {
        let bands = occupants.0[first..]
            .par_chunks_mut(size)
            .zip(&steps.bands[side as usize])
            .enumerate();
        let marched = bands.map(|(index, (cells, band))| {
            let (steps, positions) = (&band.wishes[direction as usize], positions[side as usize]);
            orders.vectors.run(March {
                grid,
                direction,
                steps,
                first: first + index * size,
                cells,
                positions,
            })
        });
        marched
            .collect::<Vec<_>>()
            .into_iter()
            .flatten()
            .for_each(|(cell, row)| occupants.0[cell] = row);
    }
    Ok(())
}

/// One band's steps in one direction.
struct March<'a> {
    grid: Grid,
    direction: Direction,
    steps: &'a [(usize, u64)],
    /// The band's first cell.
    first: usize,
    cells: &'a mut [i32],
    positions: Shared<'a>,
}

/// Fewer movers in a word than this are quicker one by one.
const CROWD: u32 = 6;
/// The movers whose positions are changed in one loop.
const BATCH: usize = 1024;
/// The words ahead whose cells are asked for.
const LOOKAHEAD: usize = 16;

impl Kernel for March<'_> {
    /// The cells outside the band that are stepped into, each with its new occupant.
    type Output = Vec<(usize, i32)>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Self::Output {
        let Self {
            grid,
            direction,
            steps,
            first,
            cells,
            positions,
        } = self;
        let (offset, stride) = (grid.offset(direction) as isize, direction.stride());
        let advance = |rows: &[i32]| {
            for row in rows.iter().map(|&row| row as u32 as usize) {
                positions.set(row, positions.get(row).wrapping_add(stride));
            }
        };
        let lane_bits = lanes.load(&std::array::from_fn::<_, MAX_WIDTH, _>(|lane| {
            1 << (lane % 32)
        }));
        let (mut crossings, mut moved, mut count) = (Vec::new(), [0; BATCH + 64 + MAX_WIDTH], 0);
        for (index, &(word, movers)) in steps.iter().enumerate() {
            // Steps come column by column, an order that the CPU doesn't foresee.
            if let Some(&(ahead, _)) = steps
                .get(index + LOOKAHEAD)
                .filter(|(_, movers)| movers.count_ones() >= CROWD)
            {
                let ahead = cells.as_ptr().wrapping_add(64 * ahead - first);
                for at in (0..=64).step_by(WORDS_A_LINE) {
                    lanes.prefetch(ahead.wrapping_add(at));
                }
            }
            let (from, to) = (
                64 * word - first,
                (64 * word - first).wrapping_add_signed(offset),
            );
            if movers.count_ones() >= CROWD && L::WIDTH > 1 && to < cells.len() - 64 {
                let (rows, goals): ([i32; 64], _) = (
                    *cells[from..].first_chunk().unwrap_or(&[0; 64]),
                    &mut cells[to..][..64],
                );
                let position = positions
                    .0
                    .as_ptr()
                    .wrapping_add(rows[movers.trailing_zeros() as usize] as u32 as usize);
                for at in (0..=movers.count_ones() as usize).step_by(WORDS_A_LINE) {
                    lanes.prefetch(position.wrapping_add(at));
                }
                for at in (0..64).step_by(L::WIDTH) {
                    let (bits, rows) = (
                        movers >> at & first_lanes::<L>(L::WIDTH),
                        lanes.load(&rows[at..]),
                    );
                    let moves = (lanes.splat(bits as i32) & lane_bits).equals(lane_bits);
                    L::select(moves, rows, lanes.load(&goals[at..])).store(&mut goals[at..]);
                    rows.store_packed(bits, &mut moved[count..]);
                    count += bits.count_ones() as usize;
                }
            } else {
                for bit in set_lanes(movers) {
                    let row = cells[from + bit];
                    match cells.get_mut(to.wrapping_add(bit)) {
                        Some(goal) => *goal = row,
                        None => crossings.push((first.wrapping_add(to).wrapping_add(bit), row)),
                    }
                    (moved[count], count) = (row, count + 1);
                }
            }
            if count >= BATCH {
                advance(&moved[..std::mem::take(&mut count)]);
            }
        }
        advance(&moved[..count]);
        crossings
    }
}
