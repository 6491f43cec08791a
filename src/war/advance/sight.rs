//! The shortest walk to the nearest of some cells, for those who are close to one.

use crate::scenario::terrain::Direction;
use crate::war::field::Board;

/// How many steps away a creature sees its way exactly. A board's border is this wide.
pub(super) const SIGHT: u32 = 8;
/// Distances are kept modulo 3, which is enough to tell a nearer neighbour from the others.
const RINGS: usize = 3;

/// A breadth-first search over one chunk.
#[derive(Default)]
pub(super) struct Sight {
    /// The cells within the distance searched so far. It is filled with the goals before a search.
    pub reached: Board,
    /// The search ends once it has reached all of these.
    pub seekers: Board,
    /// After a search, by [`Direction`]: the cells from which a step that way leads closer.
    pub closer: [Board; 4],
    newly_reached: Board,
    /// The cells reached, by their distance modulo [`RINGS`].
    rings: [Board; RINGS],
}

impl Sight {
    #[inline(always)]
    pub fn search(&mut self, open: &Board) {
        self.rings[0].clone_from(&self.reached);
        self.rings[1].clear();
        self.rings[2].clear();
        for distance in 1..=SIGHT as usize {
            if !self.spread(open, distance % RINGS) {
                break;
            }
        }

        self.find_closer(Direction::East);
        self.find_closer(Direction::West);
        self.find_closer(Direction::South);
        self.find_closer(Direction::North);
    }

    /// Goes one step further, and returns whether it still misses a seeker.
    #[inline(always)]
    fn spread(&mut self, open: &Board, ring: usize) -> bool {
        for at in Board::ALL {
            self.newly_reached[at] = self.reached.beside(at) & open[at] & !self.reached[at];
        }
        let ring = &mut self.rings[ring];
        let mut missed = 0;
        for at in Board::ALL {
            ring[at] |= self.newly_reached[at];
            self.reached[at] |= self.newly_reached[at];
            missed |= self.seekers[at] & !self.reached[at];
        }
        missed != 0
    }

    #[inline(always)]
    fn find_closer(&mut self, direction: Direction) {
        let [first, second, third] = &self.rings;
        let closer = &mut self.closer[direction as usize];
        for at in Board::ALL {
            closer[at] = second[at] & first.look(at, direction)
                | third[at] & second.look(at, direction)
                | first[at] & third.look(at, direction);
        }
    }
}
