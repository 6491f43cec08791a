//! Gathers pairings from their columns for the compiled machine, and scatters its results.

use std::ops::Range;

use super::report::TaskReport;
use super::scene::{FightScene, Pairing};
use crate::machine::{
    BLOCK_LANES, CompiledExit, ExitKind, Host, LaneSet, Register, StateColumn, store_turn_dice,
};
use crate::rules::action::is_dead;
use crate::rules::dice::{self, Stream};
use crate::rules::lanes::Lanes;
use crate::rules::turn::{Cause, Death, Step};
use crate::rules::{DamageSource, Move, Side, Vital, Vitals};
use crate::war::ledger::{HarmKind, HarmSums};

/// A row of the machine's is a pairing.
pub(super) struct PairingHost<'a> {
    scene: &'a FightScene<'a>,
    pairings: &'a [Pairing],
    /// Where each of their heads is in its pattern as the turn starts.
    pattern_place: usize,
    block: &'a mut PairingBlock,
    report: &'a mut TaskReport,
}

/// The pairings that are being played, by lane.
pub(super) struct PairingBlock {
    len: usize,
    /// By [`Side`].
    table_rows: [[u32; BLOCK_LANES]; 2],
    dice_ids: Register,
    dice_words: [Register; dice::SLOTS],
}

impl PairingBlock {
    pub fn new() -> Self {
        Self {
            len: 0,
            table_rows: [[0; BLOCK_LANES]; 2],
            dice_ids: Register::ZERO,
            dice_words: [Register::ZERO; dice::SLOTS],
        }
    }

    #[inline(always)]
    fn pairing(&self, lane: u8) -> Pairing {
        let [heroes, heads] = &self.table_rows;
        Pairing {
            hero: heroes[usize::from(lane)],
            head: heads[usize::from(lane)],
        }
    }

    /// Fills a register with what `read` gives for one side's table row in each lane.
    #[inline(always)]
    fn gather(&self, side: Side, register: &mut Register, read: impl Fn(u32) -> i32) {
        let rows = &self.table_rows[side as usize][..self.len];
        for (value, &row) in register.0.iter_mut().zip(rows) {
            *value = read(row);
        }
    }
}

impl<'a> PairingHost<'a> {
    /// There must be some pairings, and all of one program.
    #[inline(always)]
    pub fn new(
        scene: &'a FightScene<'a>,
        pairings: &'a [Pairing],
        block: &'a mut PairingBlock,
        report: &'a mut TaskReport,
    ) -> Self {
        Self {
            scene,
            pairings,
            pattern_place: scene.columns.pattern_place(pairings[0].head),
            block,
            report,
        }
    }

    /// Enters in the ledger what was done in the turns that leave by an exit.
    fn count_harm(&mut self, exit: &CompiledExit, leaving: &[u8], registers: &[Register]) {
        let scene = self.scene;
        let pairing = self.block.pairing(leaving[0]);
        let entry = scene
            .entry_of(pairing.head)
            .expect("the head is still in its place");
        let cast_ids = [scene.columns.heroes.cast_id(pairing.hero), entry];
        let hero_moves = &scene.war_tables.heroes[scene.regiment_of(pairing.hero)]
            .hero
            .profile
            .moves;
        let intent = scene
            .war_tables
            .foe(entry)
            .foe_group
            .foe
            .profile
            .intent(self.pattern_place);

        let played = exit
            .outputs
            .iter()
            .find(|output| output.column == StateColumn::HeroMove);
        let played = &registers[played.expect("the program gives detail").register].0;
        let losses = exit
            .outputs
            .iter()
            .filter_map(|output| match output.column {
                StateColumn::Loss(step) => Some((step, &registers[output.register].0)),
                _ => None,
            });
        let mut losses = losses.peekable();
        while let Some((step, losses_by_lane)) = losses.next() {
            let victim = step.victim().expect("only a step with a victim has a loss");
            let is_fatal = losses.peek().is_none() && matches!(exit.kind, ExitKind::Died(_));
            let mut count = |by: DamageSource, only: Option<Move>| {
                let mut sums = HarmSums::default();
                for lane in leaving.iter().map(|&lane| usize::from(lane)) {
                    let is_counted = only.is_none_or(|only| played[lane] == only.in_lanes(0));
                    sums.add_loss(if is_counted { losses_by_lane[lane] } else { -1 });
                }
                sums.kills = if is_fatal { sums.hits } else { 0 };
                self.report
                    .ledger
                    .add(HarmKind::in_turn(cast_ids, victim, by), sums);
            };
            match step {
                Step::Wound(Side::Hero) => hero_moves
                    .iter()
                    .for_each(|&by| count(DamageSource::Move(by), Some(by))),
                Step::Wound(Side::Array) => count(DamageSource::Move(intent), None),
                _ => count(DamageSource::Poison, None),
            }
        }
    }
}

impl Host for PairingHost<'_> {
    const MAX_ROWS_IN_SHORT_BLOCKS: usize = BLOCK_LANES * 3 / 4;

    /// Notes the table rows, and draws the dice.
    #[inline(always)]
    fn begin_block<L: Lanes>(&mut self, lanes: L, rows: Range<usize>) {
        let scene = self.scene;
        let block = &mut *self.block;
        block.len = rows.len();
        for (lane, pairing) in self.pairings[rows].iter().enumerate() {
            block.table_rows[Side::Hero as usize][lane] = pairing.hero;
            block.table_rows[Side::Array as usize][lane] = pairing.head;
            block.dice_ids.0[lane] = scene.dice_id_of(pairing.hero);
        }

        let scheme = scene.war_tables.rulebook.rule_set.dice;
        for at in (0..block.len).step_by(L::WIDTH) {
            let dice_ids = lanes.load(&block.dice_ids.0[at..]);
            let stream = Stream::for_war(scene.war_tables.seed, scene.tick, dice_ids);
            store_turn_dice(scheme, stream, &mut block.dice_words, at);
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
        let block = &*self.block;
        match column {
            StateColumn::Vital(side, vital) => {
                let column = scene.columns.of(side).column(vital);
                block.gather(side, register, |row| column.get(row));
            }
            StateColumn::Trait(side, index) => {
                let traits = &*scene.columns.of(side).traits;
                block.gather(side, register, |row| traits[row as usize].0[index]);
            }
            StateColumn::ArrayPlace => {
                block.gather(Side::Array, register, |row| {
                    scene.columns.array_place(row) as i32
                });
            }
            StateColumn::DiceWord(word) => {
                register.0[..SIZE].copy_from_slice(&block.dice_words[word].0[..SIZE]);
            }
            _ => unreachable!("a turn of a war doesn't read {column:?}"),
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
        let mut list = [0; BLOCK_LANES];
        let leaving = leaving.list(&mut list);

        if scene.has_detail {
            self.count_harm(exit, leaving, registers);
        }
        let block = &*self.block;
        for output in &exit.outputs {
            let values = &registers[output.register].0;
            if output.column == StateColumn::PatternPlace {
                for &lane in leaving {
                    let place = values[usize::from(lane)] as usize;
                    scene
                        .columns
                        .set_pattern_place(block.pairing(lane).head, place);
                }
            }
            let StateColumn::Vital(side, vital) = output.column else {
                continue;
            };
            let column = scene.columns.of(side).column(vital);
            let rows = &block.table_rows[side as usize];
            for &lane in leaving {
                column.set(rows[usize::from(lane)], values[usize::from(lane)]);
            }
        }
        if let Some(place) = exit.pattern_place
            && place != self.pattern_place
        {
            for &lane in leaving {
                scene
                    .columns
                    .set_pattern_place(block.pairing(lane).head, place);
            }
        }

        let ExitKind::Died(death) = exit.kind else {
            return;
        };
        for &lane in leaving {
            let pairing = block.pairing(lane);
            match death {
                Death::Hero
                    if is_dead(scene.columns.heads.column(Vital::Life).get(pairing.head)) =>
                {
                    scene.finish_turn(pairing, Cause::Close, self.report);
                }
                Death::Hero => {
                    let killer = scene.killer(Side::Array, pairing.head);
                    self.report
                        .casualties
                        .add_dead_hero(pairing.hero, 0, killer);
                }
                // The next foe has another program, so the rest of the turn is played plainly.
                Death::Foe(cause) => scene.finish_turn(pairing, cause, self.report),
            }
        }
    }
}
