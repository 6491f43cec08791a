//! Sorts what is to be played by the program that plays it, by counting.

use std::ops::Range;

/// Each thread keeps a count for every program, and with more than this few turns would share one.
pub(super) const MAX_PROGRAMS: usize = 1 << 16;

/// Keeps its memory from one use to the next.
#[derive(Default)]
pub(super) struct Sorter<T> {
    /// Each with the index of its program.
    unsorted: Vec<(usize, T)>,
    /// By program: how many items it has, and then where its next one goes. All are 0 between sorts.
    cursors: Vec<u32>,
}

/// Items in groups that share a program. Within a group they keep their order.
#[derive(Default)]
pub(super) struct Sorted<T> {
    pub items: Vec<T>,
    /// Each program, with the places of its items.
    pub groups: Vec<(usize, Range<usize>)>,
}

impl<T> Sorted<T> {
    pub fn iter(&self) -> impl Iterator<Item = (usize, &[T])> {
        let groups = self.groups.iter();
        groups.map(|(program, places)| (*program, &self.items[places.clone()]))
    }
}

impl<T: Copy + Default> Sorter<T> {
    #[inline(always)]
    pub fn push(&mut self, program: usize, item: T) {
        self.unsorted.push((program, item));
    }

    /// Takes all that was pushed since the last sort. Every program is below `program_count`.
    pub fn sort_into(&mut self, program_count: usize, sorted: &mut Sorted<T>) {
        sorted.groups.clear();
        sorted.items.resize(self.unsorted.len(), T::default());
        // Where blows land together, a pairing has a program for each side.
        if program_count <= 2 * MAX_PROGRAMS {
            self.cursors
                .resize(program_count.max(self.cursors.len()), 0);
            self.sort_by_counting(sorted);
        } else {
            self.sort_by_comparing(sorted);
        }
        self.unsorted.clear();
    }

    fn sort_by_counting(&mut self, sorted: &mut Sorted<T>) {
        for &(program, _) in &self.unsorted {
            if self.cursors[program] == 0 {
                sorted.groups.push((program, 0..0));
            }
            self.cursors[program] += 1;
        }

        let mut start = 0;
        for (program, places) in &mut sorted.groups {
            let count = std::mem::replace(&mut self.cursors[*program], start as u32);
            *places = start..start + count as usize;
            start = places.end;
        }

        for &(program, item) in &self.unsorted {
            let cursor = &mut self.cursors[program];
            sorted.items[*cursor as usize] = item;
            *cursor += 1;
        }
        for &(program, _) in &sorted.groups {
            self.cursors[program] = 0;
        }
    }

    fn sort_by_comparing(&mut self, sorted: &mut Sorted<T>) {
        self.unsorted.sort_by_key(|&(program, _)| program);
        for (place, &(program, item)) in self.unsorted.iter().enumerate() {
            sorted.items[place] = item;
            match sorted.groups.last_mut() {
                Some((last, places)) if *last == program => places.end += 1,
                _ => sorted.groups.push((program, place..place + 1)),
            }
        }
    }
}
