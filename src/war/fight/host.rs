//! Gathers pairings from their columns for the compiled machine, and scatters what it makes of them.

use std::ops::Range;

use super::report::TaskReport;
use super::scene::{FightScene, Pairing};
use crate::machine::{
    CompiledExit, ExitKind, Host, LaneSet, Register, StateColumn, store_turn_dice,
};
use crate::rules::dice::{self, Stream};
use crate::rules::lanes::Lanes;
use crate::rules::turn::Death;
use crate::rules::{Move, Side, Vitals};

/// A row of the machine's is a pairing.
pub(super) struct PairingHost<'a> {
    scene: &'a FightScene<'a>,
    pairings: &'a [Pairing],
    /// Those that are being played.
    block: &'a [Pairing],
    /// Where each of their heads is in its pattern as the turn starts.
    pattern_place: usize,
    buffers: &'a mut HostBuffers,
    report: &'a mut TaskReport,
}

pub(super) struct HostBuffers {
    dice_ids: Register,
    dice_words: [Register; dice::SLOTS],
    leaving_lanes: Vec<usize>,
}

impl HostBuffers {
    pub fn new() -> Self {
        Self {
            dice_ids: Register::ZERO,
            dice_words: [Register::ZERO; dice::SLOTS],
            leaving_lanes: Vec::new(),
        }
    }
}

impl<'a> PairingHost<'a> {
    /// There must be some pairings, and all of one program.
    #[inline(always)]
    pub fn new(
        scene: &'a FightScene<'a>,
        pairings: &'a [Pairing],
        buffers: &'a mut HostBuffers,
        report: &'a mut TaskReport,
    ) -> Self {
        Self {
            scene,
            pairings,
            block: &[],
            pattern_place: scene.pattern_place(pairings[0].head),
            buffers,
            report,
        }
    }
}

impl Host for PairingHost<'_> {
    /// Draws the dice.
    #[inline(always)]
    fn begin_block<L: Lanes>(&mut self, lanes: L, rows: Range<usize>) {
        self.block = &self.pairings[rows];
        let scene = self.scene;
        let orders = scene.orders;
        let buffers = &mut *self.buffers;

        gather(self.block, &mut buffers.dice_ids, |rows| {
            scene.dice_id_of(rows.hero)
        });
        for at in (0..self.block.len()).step_by(L::WIDTH) {
            let dice_ids = lanes.load(&buffers.dice_ids.0[at..]);
            let stream = Stream::for_war(orders.seed, scene.tick, dice_ids);
            let scheme = orders.rulebook.rule_set.dice;
            store_turn_dice(scheme, stream, &mut buffers.dice_words, at);
        }
    }

    #[inline(always)]
    fn load<L: Lanes, const SIZE: usize>(
        &self,
        _: L,
        column: StateColumn,
        register: &mut Register,
    ) {
        let scene = self.scene;
        match column {
            StateColumn::Vital(Side::Hero, vital) => {
                let column = scene.heroes.column(vital);
                gather(self.block, register, |rows| column.get(rows.hero));
            }
            StateColumn::Vital(Side::Array, vital) => {
                let column = scene.heads.column(vital);
                gather(self.block, register, |rows| column.get(rows.head));
            }
            StateColumn::HeroTrait(index) => {
                let traits = scene.hero_traits;
                gather(self.block, register, |rows| {
                    traits[rows.hero as usize].0[index]
                });
            }
            StateColumn::ArrayPlace => {
                gather(self.block, register, |rows| {
                    scene.array_place(rows.head) as i32
                });
            }
            StateColumn::DiceWord(word) => {
                register.0[..SIZE].copy_from_slice(&self.buffers.dice_words[word].0[..SIZE]);
            }
            StateColumn::TurnsBegun | StateColumn::RowLabel => {
                unreachable!("a war traces one turn, and takes back only vitals")
            }
        }
    }

    fn choose_move(&self, _: &Vitals<i32>, _: &Vitals<i32>, _: usize) -> Move {
        unreachable!("every regiment has a strategy")
    }

    #[inline(always)]
    fn store<L: Lanes, const SIZE: usize>(
        &mut self,
        _: L,
        exit: &CompiledExit,
        leaving: LaneSet,
        registers: &[Register],
    ) {
        let scene = self.scene;
        let block = self.block;
        self.buffers.leaving_lanes.clear();
        leaving.list_into(&mut self.buffers.leaving_lanes);
        let leaving_lanes = &self.buffers.leaving_lanes[..];

        for output in &exit.outputs {
            let values = &registers[output.register].0;
            match output.column {
                StateColumn::Vital(Side::Hero, vital) => {
                    let column = scene.heroes.column(vital);
                    for &lane in leaving_lanes {
                        column.set(block[lane].hero, values[lane]);
                    }
                }
                StateColumn::Vital(Side::Array, vital) => {
                    let column = scene.heads.column(vital);
                    for &lane in leaving_lanes {
                        column.set(block[lane].head, values[lane]);
                    }
                }
                _ => unreachable!("a war takes back only vitals"),
            }
        }
        if exit.pattern_place != self.pattern_place {
            for &lane in leaving_lanes {
                scene.set_pattern_place(block[lane].head, exit.pattern_place);
            }
        }

        let ExitKind::Died(death) = exit.kind else {
            return;
        };
        for &lane in leaving_lanes {
            match death {
                Death::Hero => self.report.add_dead_hero(block[lane].hero),
                // The next foe has another program, so the rest of the turn is played plainly.
                Death::Foe(cause) => scene.finish_turn(block[lane], cause, self.report),
            }
        }
    }
}

#[inline(always)]
fn gather(pairings: &[Pairing], register: &mut Register, read: impl Fn(Pairing) -> i32) {
    for (value, &pairing) in register.0.iter_mut().zip(pairings) {
        *value = read(pairing);
    }
}
