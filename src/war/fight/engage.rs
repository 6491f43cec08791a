//! Who attacks whom, in a melee in turns.

use std::cell::RefCell;

use bevy::prelude::*;
use rayon::prelude::*;

use crate::rules::Side;
use crate::rules::lanes::{Lanes, first_lanes, set_lanes};
use crate::scenario::{Direction, Until};
use crate::war::field::{
    Battlefield, BlockCells, Board, Chunk, Grid, Occupants, Whereabouts, cells,
};
use crate::war::regiments::Regiments;
use crate::war::war_tables::WarTables;

const MIN_CHUNKS_A_TASK: usize = 16;
/// With fewer lanes it is quicker to visit a block's attacks one by one than to pack all of its cells.
const MIN_WIDTH_TO_PACK: usize = 16;

thread_local! {
    static BOARDS: RefCell<Box<[Board; 4]>> = RefCell::default();
}

/// This tick's attacks, for each chunk in which the sides may touch.
#[derive(Resource, Default)]
pub(in crate::war) struct Contacts(pub(super) Vec<ChunkContacts>);

impl Contacts {
    /// Some arrays that are attacked, with the way that their attackers face.
    #[cfg(feature = "gui")]
    pub fn attacked(&self) -> impl Iterator<Item = (BlockCells, Direction)> {
        self.0.iter().flat_map(|contacts| {
            set_lanes(contacts.blocks).flat_map(move |bit| {
                let block = contacts.chunk.block(bit);
                let cells = move |facing| contacts.attacked[facing as usize][bit];
                Direction::ALL.map(|facing| {
                    (
                        BlockCells {
                            block,
                            cells: cells(facing),
                        },
                        facing,
                    )
                })
            })
        })
    }
}

/// Each hero picks the first array that it finds beside it, looking in the order of [`Direction::ALL`].
pub(in crate::war) fn engage(
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    mut regiments: ResMut<Regiments>,
    mut contacts: ResMut<Contacts>,
) {
    let field = &*field;
    let mut chunks = field.chunks_held(Side::Array);
    chunks.retain(|&chunk| {
        field.blocks_held(Side::Array, chunk) & field.blocks_near(Side::Hero, chunk, 1) != 0
    });
    contacts.0.resize_with(chunks.len(), ChunkContacts::new);

    let is_any_routed = regiments
        .of_side(Side::Hero)
        .any(|(_, regiment)| regiment.census.is_routed());
    let routed = is_any_routed.then_some(&*regiments);
    let tasks = contacts
        .0
        .par_iter_mut()
        .zip(chunks)
        .with_min_len(MIN_CHUNKS_A_TASK);
    tasks.for_each(|(contacts, chunk)| {
        BOARDS.with_borrow_mut(|boards| {
            war_tables.vectors.enable(
                #[inline(always)]
                || contacts.find(field, chunk, routed, boards),
            );
        });
    });

    note_awaited_contact(field, &war_tables, &mut regiments);
}

/// Only the regiments that an order waits for are looked at.
fn note_awaited_contact(field: &Battlefield, war_tables: &WarTables, regiments: &mut Regiments) {
    let whereabouts = Whereabouts::new(field);
    for order in war_tables
        .regiments
        .iter()
        .flat_map(|regiment| &regiment.orders)
    {
        if let Some(Until::Engaged(awaited)) = order.until
            && !regiments[awaited].has_engaged
        {
            let side = war_tables.side_of(awaited);
            let touches = |some: &BlockCells| {
                field
                    .next_to(side.other(), some.block)
                    .iter()
                    .any(|cells| cells & some.cells != 0)
            };
            regiments[awaited].has_engaged = whereabouts.members(side, awaited).iter().any(touches);
        }
    }
}

/// The attacks on the arrays of one chunk.
pub(super) struct ChunkContacts {
    chunk: Chunk,
    /// A bit for each block in which an array is attacked.
    blocks: u64,
    /// For each [`Direction`] and block, the arrays that a hero attacks facing that way.
    attacked: [[u64; cells::COUNT]; 4],
}

impl ChunkContacts {
    fn new() -> Self {
        Self {
            chunk: Chunk::default(),
            blocks: 0,
            attacked: [[0; _]; _],
        }
    }

    pub fn is_quiet(&self) -> bool {
        self.blocks == 0
    }

    /// At least the attacks from any one direction, and at most what a pool holds.
    pub fn max_attacks(&self) -> usize {
        cells::COUNT * self.blocks.count_ones() as usize
    }

    /// `routed` is given if any regiment of heroes is.
    #[inline(always)]
    fn find(
        &mut self,
        field: &Battlefield,
        chunk: Chunk,
        routed: Option<&Regiments>,
        boards: &mut [Board; 4],
    ) {
        let [looking, arrays, ..] = boards;
        looking.load(field.grid, field.plane(Side::Hero), chunk);
        arrays.load(field.grid, field.plane(Side::Array), chunk);
        if let Some(regiments) = routed {
            for (at, block) in Board::blocks(chunk) {
                for (regiment, members) in field.by_regiment(
                    Side::Hero,
                    BlockCells {
                        block,
                        cells: looking[at],
                    },
                ) {
                    if regiments[regiment].census.is_routed() {
                        looking[at] ^= members.cells;
                    }
                }
            }
        }

        self.chunk = chunk;
        self.blocks = 0;
        // Written out, so that each loop knows its direction.
        self.find_facing(Direction::East, boards);
        self.find_facing(Direction::West, boards);
        self.find_facing(Direction::South, boards);
        self.find_facing(Direction::North, boards);
    }

    #[inline(always)]
    fn find_facing(&mut self, facing: Direction, boards: &mut [Board; 4]) {
        let [looking, arrays, attackers, attacked] = boards;
        for at in Board::ALL {
            attackers[at] = looking[at] & arrays.look(at, facing);
            looking[at] ^= attackers[at];
        }
        for at in Board::ALL {
            attacked[at] = attackers.look(at, facing.opposite());
        }
        self.blocks |= attacked.blocks_set();
        for bit in 0..cells::COUNT {
            self.attacked[facing as usize][bit] = attacked[Board::place(bit)];
        }
    }

    /// Writes the table rows of each hero who faces one way, and of its target, and returns how
    /// many there are. The columns need a vector's slack.
    #[inline(always)]
    pub fn list_attacks<L: Lanes>(
        &self,
        lanes: L,
        facing: Direction,
        grid: Grid,
        occupants: &Occupants,
        heroes: &mut [i32],
        heads: &mut [i32],
    ) -> usize {
        let [to_attacker, to_attacker_from_edge] = grid.index_changes(facing.opposite());
        let edge = cells::edge(facing.opposite());
        let is_at_edge: [i32; cells::COUNT] = std::array::from_fn(|bit| (edge >> bit & 1) as i32);

        let mut count = 0;
        for bit in set_lanes(self.blocks) {
            let attacked = self.attacked[facing as usize][bit];
            if attacked == 0 {
                continue;
            }

            let first_cell = cells::COUNT * grid.word(self.chunk.block(bit));
            let rows_from = |change: isize| {
                &occupants.0[first_cell.wrapping_add_signed(change)..][..cells::COUNT]
            };
            let targets = rows_from(0);
            let attackers = rows_from(to_attacker);
            let attackers_beyond = rows_from(to_attacker_from_edge);
            if L::WIDTH < MIN_WIDTH_TO_PACK {
                for cell in set_lanes(attacked) {
                    heads[count] = targets[cell];
                    heroes[count] =
                        [attackers[cell], attackers_beyond[cell]][is_at_edge[cell] as usize & 1];
                    count += 1;
                }
                continue;
            }
            for cell in (0..cells::COUNT).step_by(L::WIDTH) {
                let chosen = attacked >> cell & first_lanes::<L>(L::WIDTH);
                lanes
                    .load(&targets[cell..])
                    .store_packed(chosen, &mut heads[count..]);
                let is_inside = lanes.load(&is_at_edge[cell..]).equals(lanes.splat(0));
                let attacker_rows = L::select(
                    is_inside,
                    lanes.load(&attackers[cell..]),
                    lanes.load(&attackers_beyond[cell..]),
                );
                attacker_rows.store_packed(chosen, &mut heroes[count..]);
                count += chosen.count_ones() as usize;
            }
        }
        count
    }
}
