//! Sorts what is to be played by the program that plays it, by counting.

use std::ops::Range;

/// Each thread keeps a count for every program, and with more than this few turns would share one.
pub(super) const MAX_PROGRAMS: usize = 1 << 16;

/// Keeps its memory from one use to the next.
#[derive(Default)]
pub(super) struct Sorter<T> {
    /// Past `count` they are stale, as are the programs.
    items: Vec<T>,
    programs: Vec<usize>,
    count: usize,
    /// By program: how many items it has, and then where its next one goes. All are 0 between sorts.
    cursors: Vec<u32>,
}

/// Items in groups that share a program. Within a group they keep their order.
#[derive(Default)]
pub(super) struct Sorted<T> {
    /// Past the last group they are stale.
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
    pub fn count(&self) -> usize {
        self.count
    }

    #[inline(always)]
    pub fn push(&mut self, program: usize, item: T) {
        self.add_blanks(1)[0] = item;
        self.programs[self.count - 1] = program;
    }

    /// Adds items that are to be filled in, and then given their programs by [`Self::assign`].
    #[inline(always)]
    pub fn add_blanks(&mut self, count: usize) -> &mut [T] {
        let start = self.count;
        self.count += count;
        if self.items.len() < self.count {
            self.grow();
        }
        &mut self.items[start..self.count]
    }

    #[inline(always)]
    pub fn added_since(&self, first: usize) -> &[T] {
        &self.items[first..self.count]
    }

    #[cold]
    fn grow(&mut self) {
        self.items.resize(2 * self.count, T::default());
        self.programs.resize(2 * self.count, 0);
    }

    /// Gives a program to each item from a place on.
    #[inline(always)]
    pub fn assign(&mut self, first: usize, program_of: impl Fn(&T) -> usize) {
        let items = &self.items[first..self.count];
        for (program, item) in self.programs[first..].iter_mut().zip(items) {
            *program = program_of(item);
        }
    }

    /// Takes all that was added since the last sort. Every program is below `program_count`.
    pub fn sort_into(&mut self, program_count: usize, sorted: &mut Sorted<T>) {
        sorted.groups.clear();
        if sorted.items.len() < self.count {
            sorted.items.resize(self.count, T::default());
        }
        // Where blows land together, a pairing has a program for each side.
        if program_count <= 2 * MAX_PROGRAMS {
            self.cursors
                .resize(program_count.max(self.cursors.len()), 0);
            self.sort_by_counting(sorted);
        } else {
            self.sort_by_comparing(sorted);
        }
        self.count = 0;
    }

    fn sort_by_counting(&mut self, sorted: &mut Sorted<T>) {
        let programs = &self.programs[..self.count];
        let cursors = &mut self.cursors[..];
        for &program in programs {
            cursors[program] += 1;
            if cursors[program] == 1 {
                sorted.groups.push((program, 0..0));
            }
        }

        let mut start = 0;
        for (program, places) in &mut sorted.groups {
            let count = std::mem::replace(&mut cursors[*program], start as u32);
            *places = start..start + count as usize;
            start = places.end;
        }

        let items = &mut sorted.items[..];
        for (&program, &item) in programs.iter().zip(&self.items) {
            items[cursors[program] as usize] = item;
            cursors[program] += 1;
        }
        for &(program, _) in &sorted.groups {
            cursors[program] = 0;
        }
    }

    fn sort_by_comparing(&self, sorted: &mut Sorted<T>) {
        let mut order: Vec<usize> = (0..self.count).collect();
        order.sort_by_key(|&index| self.programs[index]);
        for (place, index) in order.into_iter().enumerate() {
            sorted.items[place] = self.items[index];
            match sorted.groups.last_mut() {
                Some((last, places)) if *last == self.programs[index] => places.end += 1,
                _ => sorted.groups.push((self.programs[index], place..place + 1)),
            }
        }
    }
}
