//! Which ways lead towards the enemy.
//!
//! Within [`SIGHT`] a creature takes a shortest path to the nearest enemy. No friend can block the
//! closest pair, since that friend would be closer, so they always meet. Further off, it heads for
//! the nearest block of the coarse map that holds an enemy, or follows the routes round the terrain.

use std::ops::Range;

use rayon::prelude::*;

use super::coarse_map::{CoarseMap, held};
use super::field::{BLOCK, Direction, Field, Grid, MARGIN, SIGHT};
use super::routes::Routes;
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes, VectorKind};

/// The rows that one task scouts and moves.
pub(super) const BAND: usize = 96;

/// One side's creatures in a band of rows.
#[derive(Default)]
pub(super) struct Band {
    /// For each [`Direction`], the words that hold creatures who want to go that way, with those creatures.
    pub wishes: [Vec<(usize, u64)>; 4],
    /// Those who see no enemy.
    lost: Vec<u64>,
    /// The row of the planes at which it starts.
    top: usize,
}

/// Finds, band by band, the wishes of every creature of a side that is out of contact.
pub(super) fn scout(
    field: &Field,
    side: Side,
    bands: &mut Vec<Band>,
    routes: Option<&mut Routes>,
    vectors: VectorKind,
) {
    let (grid, [own, enemy]) = (
        field.grid,
        [side, side.other()].map(|side| &field.sides[side as usize][..]),
    );
    let (map, is_bare) = (&CoarseMap::new(grid, enemy), routes.is_none());
    bands.resize_with(grid.height.div_ceil(BAND), Band::default);
    own[grid.span()]
        .par_chunks(BAND * grid.stride)
        .zip(&mut *bands)
        .enumerate()
        .for_each(|(index, (own, band))| {
            band.top = MARGIN + index * BAND;
            band.wishes.iter_mut().for_each(Vec::clear);
            own.clone_into(&mut band.lost);
            vectors.run(Scouting {
                grid,
                map,
                is_bare,
                enemy,
                open: &field.open,
                band,
            });
        });
    if let Some(routes) = routes.filter(|_| {
        bands
            .iter()
            .any(|band| band.lost.iter().any(|&lost| lost != 0))
    }) {
        routes.lead_to(grid, enemy);
        bands.par_iter_mut().for_each(|band| {
            for (row, rows) in routes.rows_within(band.rows(grid)) {
                band.guide(grid, rows, |column| routes.ways(row, column));
            }
        });
    }
}

impl Band {
    fn rows(&self, grid: Grid) -> Range<usize> {
        self.top..self.top + self.lost.len() / grid.stride
    }

    /// Sends the lost of some rows the `ways` that each word across them has.
    #[inline(always)]
    fn guide(
        &mut self,
        Grid { stride, .. }: Grid,
        rows: Range<usize>,
        ways: impl Fn(usize) -> [u64; 4],
    ) {
        let lost = &self.lost[(rows.start - self.top) * stride..(rows.end - self.top) * stride];
        for column in (0..stride).filter(|&column| held(lost, stride, column) != 0) {
            for (wishes, way) in self
                .wishes
                .iter_mut()
                .zip(ways(column))
                .filter(|&(_, way)| way != 0)
            {
                let words = (0..rows.len()).map(|row| row * stride + column);
                wishes.extend(words.map(|word| (rows.start * stride + word, lost[word] & way)));
            }
        }
    }
}

struct Scouting<'a> {
    grid: Grid,
    map: &'a CoarseMap,
    is_bare: bool,
    enemy: &'a [u64],
    open: &'a [u64],
    band: &'a mut Band,
}

impl Kernel for Scouting<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, _: L) {
        let (grid, map, rows) = (self.grid, self.map, self.band.rows(self.grid));
        let blocks = rows
            .clone()
            .step_by(BLOCK)
            .map(|top| top..rows.end.min(top + BLOCK));
        let mut window: Option<[Range<usize>; 2]> = None;
        for (rows, own) in blocks
            .clone()
            .zip(self.band.lost.chunks(BLOCK * grid.stride))
        {
            if let Some(words) = map.may_see(rows.start / BLOCK, own) {
                let [known, above] = window.unwrap_or([words.clone(), rows.clone()]);
                window = Some([
                    known.start.min(words.start)..known.end.max(words.end),
                    above.start..rows.end,
                ]);
            }
        }
        if let Some([words, rows]) = window {
            self.look_near(words, rows);
        }
        for rows in blocks.filter(|_| self.is_bare) {
            let row = rows.start / BLOCK;
            self.band.guide(grid, rows, |column| map.ways(row, column));
        }
    }
}

impl Scouting<'_> {
    /// Grows the enemy's cells a step at a time, in a copy of a window of the field with a halo round it.
    /// A creature that is reached wishes for the ways that it was reached from, and is lost no longer.
    #[inline(always)]
    fn look_near(&mut self, words: Range<usize>, rows: Range<usize>) {
        const HALO: usize = SIGHT + 1;
        let (grid, stride) = (self.grid, words.len() + 2);
        let size = (rows.len() + 2 * HALO) * stride;
        let mut planes = vec![0; 7 * size];
        let mut planes = planes.chunks_mut(size);
        // Cells by their distance modulo 3, which is enough to tell a nearer neighbour from the others.
        let [mut near, mut grown, open, seeking, rings @ ..] =
            [(); 7].map(|()| planes.next().unwrap_or_default());
        let first_lost = |row: usize| (row - self.band.top) * grid.stride + words.start;
        for (row, at) in (rows.start - HALO..rows.end + HALO).zip((0..).step_by(stride)) {
            let from = row * grid.stride + words.start - 1;
            near[at..][..stride].copy_from_slice(&self.enemy[from..][..stride]);
            open[at..][..stride].copy_from_slice(&self.open[from..][..stride]);
            if rows.contains(&row) {
                seeking[at + 1..][..words.len()]
                    .copy_from_slice(&self.band.lost[first_lost(row)..][..words.len()]);
            }
        }
        for distance in 1..=SIGHT {
            let (from, count) = (distance * stride, size - 2 * distance * stride);
            let around = |offset: usize| &near[offset..][..count];
            let (own, east, west, south, north) = (
                around(from),
                around(from + 1),
                around(from - 1),
                around(from + stride),
                around(from - stride),
            );
            let (open, ring) = (
                &open[from..][..count],
                &mut rings[distance % 3][from..][..count],
            );
            let (reach, seekers, mut unreached) =
                (&mut grown[from..][..count], &seeking[from..][..count], 0);
            for i in 0..count {
                let now = (own[i]
                    | own[i] >> 1
                    | east[i] << 63
                    | own[i] << 1
                    | west[i] >> 63
                    | south[i]
                    | north[i])
                    & open[i];
                (reach[i], ring[i]) = (now, ring[i] | now ^ own[i]);
                unreached |= seekers[i] & !now;
            }
            std::mem::swap(&mut near, &mut grown);
            if distance == 1 {
                seeking
                    .iter_mut()
                    .zip(&*near)
                    .for_each(|(seeking, in_contact)| *seeking &= !in_contact);
            }
            if unreached == 0 {
                break;
            }
        }
        let window = Grid { stride, ..grid };
        for (row, at) in rows.zip((HALO * stride + 1..).step_by(stride)) {
            let lost = (row - self.band.top) * grid.stride + words.start;
            for (column, word) in (at..at + words.len()).enumerate() {
                self.band.lost[lost + column] = seeking[word] & !near[word];
                if seeking[word] & near[word] == 0 {
                    continue;
                }
                for (wishes, direction) in self.band.wishes.iter_mut().zip(Direction::ALL) {
                    let inward = |ring: usize| {
                        rings[ring][word] & window.look(rings[(ring + 2) % 3], word, direction)
                    };
                    wishes.push((
                        row * grid.stride + words.start + column,
                        seeking[word] & (inward(0) | inward(1) | inward(2)),
                    ));
                }
            }
        }
    }
}
