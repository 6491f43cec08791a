//! The turns of any war: they are sorted by who meets whom, and each sort is played by its program.

use std::cell::RefCell;

use super::engage::ChunkContacts;
use super::host::{PairingBlock, PairingHost};
use super::programs::{WarPrograms, program_index};
use super::report::TaskReport;
use super::scene::{FightScene, Pairing};
use crate::machine::{Program, Register};
use crate::rules::VitalSet;
use crate::rules::lanes::pool::CAPACITY;
use crate::rules::lanes::{Kernel, Lanes, MAX_WIDTH};
use crate::scenario::Direction;
use crate::war::columns::ColumnAddress;
use crate::war::compilable::MIN_ROWS_A_BLOCK;
use crate::war::sorter::{Sorted, Sorter};

/// Without programs, every turn is played on plain numbers.
pub(super) fn play(
    scene: &FightScene,
    programs: Option<&WarPrograms>,
    chunks: &[ChunkContacts],
    report: &mut TaskReport,
) {
    BUFFERS.with_borrow_mut(|buffers| {
        scene.war_tables.vectors.run(CompiledTask {
            scene,
            programs,
            chunks,
            hero_columns: hero_columns_read(scene),
            head_columns: head_columns_read(scene),
            buffers,
            report,
        });
    });
}

struct CompiledBuffers {
    /// Those of one chunk's pairings.
    hero_rows: Vec<i32>,
    head_rows: Vec<i32>,
    sorter: Sorter<Pairing>,
    sorted: Sorted<Pairing>,
    registers: Vec<Register>,
    block: Box<PairingBlock>,
}

thread_local! {
    static BUFFERS: RefCell<CompiledBuffers> = RefCell::new(CompiledBuffers {
        hero_rows: vec![0; CAPACITY + MAX_WIDTH],
        head_rows: vec![0; CAPACITY + MAX_WIDTH],
        sorter: Sorter::default(),
        sorted: Sorted::default(),
        registers: Vec::new(),
        block: Box::new(PairingBlock::new()),
    });
}

struct CompiledTask<'a> {
    scene: &'a FightScene<'a>,
    programs: Option<&'a WarPrograms>,
    chunks: &'a [ChunkContacts],
    hero_columns: Vec<ColumnAddress>,
    head_columns: Vec<ColumnAddress>,
    buffers: &'a mut CompiledBuffers,
    report: &'a mut TaskReport,
}

impl Kernel for CompiledTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        for facing in Direction::ALL {
            for contacts in self.chunks {
                self.collect_pairings(lanes, contacts, facing);
            }
            if let Some(programs) = self.programs {
                self.play_sorted(lanes, programs);
            }
        }
    }
}

impl CompiledTask<'_> {
    /// Hands each pairing to the sorter, or without programs plays it at once.
    #[inline(always)]
    fn collect_pairings<L: Lanes>(
        &mut self,
        lanes: L,
        contacts: &ChunkContacts,
        facing: Direction,
    ) {
        let scene = self.scene;
        let CompiledBuffers {
            hero_rows,
            head_rows,
            sorter,
            ..
        } = self.buffers;
        let count = scene.list_attacks(lanes, contacts, facing, hero_rows, head_rows);
        let hero_rows = &hero_rows[..count];
        let head_rows = &head_rows[..count];

        // Programs read a few rows of a column at a time, and would wait for memory at each.
        prefetch(lanes, &self.hero_columns, hero_rows);
        prefetch(lanes, &self.head_columns, head_rows);

        let pattern_count = scene.war_tables.pattern_index_count();
        let mut turns = 0;
        for (&hero, &head) in hero_rows.iter().zip(head_rows) {
            let pairing = Pairing {
                hero: hero as u32,
                head: head as u32,
            };
            // An array emptied earlier in the tick takes no more turns.
            let Some(entry) = scene.entry_of(pairing.head) else {
                continue;
            };
            turns += 1;
            if self.programs.is_none() {
                scene.play_turn(pairing, self.report);
                continue;
            }
            let pattern_index = scene.war_tables.foe(entry).first_pattern_index
                + scene.columns.pattern_place(pairing.head);
            let regiment = scene.regiment_of(pairing.hero);
            sorter.push(
                program_index(regiment, pattern_index, pattern_count),
                pairing,
            );
        }
        self.report.turns += turns;
    }

    #[inline(always)]
    fn play_sorted<L: Lanes>(&mut self, lanes: L, programs: &WarPrograms) {
        let scene = self.scene;
        let CompiledBuffers {
            sorter,
            sorted,
            registers,
            block,
            ..
        } = self.buffers;

        sorter.sort_into(programs.count(), sorted);
        for (index, pairings) in sorted.iter() {
            let (in_blocks, one_by_one) = pairings.split_at(turns_worth_blocks(pairings.len()));
            if !in_blocks.is_empty() {
                let program = programs.get(index, scene.war_tables);
                let mut host = PairingHost::new(scene, in_blocks, block, self.report);
                program.run(lanes, registers, 0..in_blocks.len(), &mut host);
            }
            for &pairing in one_by_one {
                scene.play_turn(pairing, self.report);
            }
        }
    }
}

/// All of so many turns, unless the last block would hold too few.
#[inline(always)]
fn turns_worth_blocks(turns: usize) -> usize {
    let in_last_block = turns % Program::SHORT_BLOCK_LANES;
    if in_last_block < MIN_ROWS_A_BLOCK {
        turns - in_last_block
    } else {
        turns
    }
}

#[inline(always)]
fn prefetch<L: Lanes>(lanes: L, columns: &[ColumnAddress], rows: &[i32]) {
    for &column in columns {
        for &row in rows {
            lanes.prefetch(column.of_row(row as u32));
        }
    }
}

fn hero_columns_read(scene: &FightScene) -> Vec<ColumnAddress> {
    let mut varying = VitalSet::default();
    for regiment in &scene.war_tables.heroes {
        varying |= regiment.varying;
    }
    let mut columns = vec![ColumnAddress::of(scene.columns.heroes.identities)];
    if !scene.war_tables.looted_traits.is_empty() {
        columns.push(ColumnAddress::of(scene.columns.heroes.traits));
    }
    columns.extend(scene.columns.heroes.addresses(varying));
    columns
}

fn head_columns_read(scene: &FightScene) -> Vec<ColumnAddress> {
    let mut varying = VitalSet::default();
    for foe in &scene.war_tables.foes {
        varying |= foe.varying;
    }
    let mut columns = vec![
        ColumnAddress::of(scene.columns.heads.identities),
        ColumnAddress::of(scene.columns.array_places.0),
    ];
    if let Some(places) = scene.columns.pattern_places {
        columns.push(ColumnAddress::of(places.0));
    }
    columns.extend(scene.columns.heads.addresses(varying));
    columns
}
