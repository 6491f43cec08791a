//! Sorts pairings by the program that plays them, by counting.

use super::programs::MAX_PROGRAMS;
use super::scene::Pairing;

/// Keeps its memory from one use to the next.
pub(super) struct PairingSorter {
    /// Each with the index of its program.
    unsorted: Vec<(u32, Pairing)>,
    sorted: Vec<Pairing>,
    /// By program: how many pairings it has, and then where its next one goes. All are 0 between
    /// sorts.
    cursors: Vec<u32>,
    /// The programs that have any pairing, in the order of `sorted`.
    groups: Vec<PairingGroup>,
}

struct PairingGroup {
    program: usize,
    /// In `sorted`. It starts where the group before it ends.
    end: usize,
}

impl PairingSorter {
    pub fn new() -> Self {
        Self {
            unsorted: Vec::new(),
            sorted: Vec::new(),
            cursors: vec![0; MAX_PROGRAMS],
            groups: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn push(&mut self, program: usize, pairing: Pairing) {
        self.unsorted.push((program as u32, pairing));
    }

    /// Gives each program with its pairings, of all those pushed since the last sort.
    pub fn sort(&mut self) -> impl Iterator<Item = (usize, &[Pairing])> {
        self.groups.clear();
        for &(program, _) in &self.unsorted {
            let program = program as usize;
            if self.cursors[program] == 0 {
                self.groups.push(PairingGroup { program, end: 0 });
            }
            self.cursors[program] += 1;
        }

        let mut start = 0;
        for group in &mut self.groups {
            let count = std::mem::replace(&mut self.cursors[group.program], start);
            start += count;
            group.end = start as usize;
        }

        if self.sorted.len() < self.unsorted.len() {
            self.sorted.resize(self.unsorted.len(), Pairing::default());
        }
        for &(program, pairing) in &self.unsorted {
            let cursor = &mut self.cursors[program as usize];
            self.sorted[*cursor as usize] = pairing;
            *cursor += 1;
        }

        self.unsorted.clear();
        for group in &self.groups {
            self.cursors[group.program] = 0;
        }

        let sorted = &self.sorted;
        let mut start = 0;
        self.groups.iter().map(move |group| {
            let pairings = &sorted[start..group.end];
            start = group.end;
            (group.program, pairings)
        })
    }
}
