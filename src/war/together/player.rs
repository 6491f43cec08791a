//! Plays one part of a matchup's acts: in blocks on the machine, or one by one on plain numbers.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use bevy::math::IVec2;

use super::act::Act;
use super::matchup::{ActPart, CastMatchup};
use super::scene::ActScene;
use crate::machine::{BLOCK_LANES, CompiledExit, Host, Inputs, LaneSet, Register, StateColumn};
use crate::rules::lanes::Lanes;
use crate::rules::{Move, Side, TraitValue, Vitals};
use crate::war::compilable::MIN_ROWS_A_BLOCK;

/// For each result of a [`ActPart`], its value in each of some acts.
pub(super) type Results<'a> = [&'a [i32]];
type ResultList<'a> = SmallVec<[&'a [i32]; 32]>;

/// Hands the acts to `take` in their order, some at a time, with their results.
#[inline(always)]
pub(super) fn play<L: Lanes>(
    lanes: L,
    reader: ActReader,
    part: ActPart,
    acts: &mut [Act],
    registers: &mut Vec<Register>,
    take: impl FnMut(&mut [Act], &Results),
) {
    let mut host = ActHost {
        reader,
        acts,
        block: 0..0,
        take,
    };
    // A matchup that is rare isn't worth compiling.
    let program = if host.acts.len() >= MIN_ROWS_A_BLOCK {
        reader.matchup.program(part)
    } else {
        None
    };
    if let Some(program) = program {
        return program.run(lanes, registers, 0..host.acts.len(), &mut host);
    }

    for act in host.acts.chunks_mut(1) {
        let values = reader.calculate_plainly(part, &act[0]);
        let results: ResultList = values.chunks(1).collect();
        (host.take)(act, &results);
    }
}

/// Finds the numbers that a matchup asks for.
#[derive(Clone, Copy)]
pub(super) struct ActReader<'a> {
    pub scene: &'a ActScene<'a>,
    pub matchup: &'a CastMatchup<'a>,
    /// The north-west cell of the acts' chunk.
    pub origin: IVec2,
    /// Whether any ground on which they or their targets may stand adds to a trait.
    pub may_have_bonuses: bool,
}

impl ActReader<'_> {
    #[inline(never)]
    fn calculate_plainly(self, part: ActPart, act: &Act) -> Vec<i32> {
        self.matchup
            .calculate(part, &mut PlainInputs { reader: self, act })
    }

    #[inline(always)]
    fn gather(self, column: StateColumn, acts: &[Act], values: &mut [i32]) {
        /// A macro, since a closure wouldn't get the vector kind's instructions.
        macro_rules! for_each_act {
            ($act:ident => $value:expr) => {
                for (value, $act) in values.iter_mut().zip(acts) {
                    *value = $value;
                }
            };
        }
        let Self { scene, matchup, .. } = self;
        let actor_side = matchup.actor.side;
        let row = |act: &Act, side: Side| {
            if side == actor_side {
                act.actor
            } else {
                act.target
            }
        };

        match column {
            StateColumn::Vital(side, vital) => {
                let column = scene.columns.of(side).column(vital);
                for_each_act!(act => column.get(row(act, side)));
            }
            StateColumn::Trait(side, index) => {
                let traits = &*scene.columns.of(side).traits;
                for_each_act!(act => traits[row(act, side) as usize].0[index]);
                if self.may_have_bonuses {
                    self.add_ground_bonuses(side, index, acts, values);
                }
            }
            StateColumn::ArrayPlace => {
                for_each_act!(act => scene.columns.array_place(row(act, Side::Array)) as i32);
            }
            StateColumn::DiceWord(word) if matchup.actor.may_aim_again => {
                for_each_act!(act => {
                    let dice = scene.blow_dice[act.splash()].at(self.origin + act.cell_in_chunk());
                    [dice.clock, dice.key][word]
                });
            }
            StateColumn::DiceWord(0) => {
                let dice = scene.blow_dice[0];
                for_each_act!(act => dice.at(self.origin + act.cell_in_chunk()).clock);
            }
            StateColumn::DiceWord(_) => {
                values[..acts.len()].fill(scene.blow_dice[0].at(IVec2::ZERO).key)
            }
            StateColumn::Choice => for_each_act!(act => act.choice() as i32),
            StateColumn::NearestDistance => for_each_act!(act => act.nearest() as i32),
            StateColumn::Distance => for_each_act!(act => act.distance()),
            StateColumn::Flank => {
                let facing = scene.regiments[matchup.target.regiment].facing;
                for_each_act!(act => act.bearing().flank(facing));
            }
            _ => unreachable!("an act doesn't read {column:?}"),
        }
    }

    #[inline(always)]
    fn add_ground_bonuses(self, side: Side, index: usize, acts: &[Act], values: &mut [i32]) {
        let field = self.scene.field;
        let bonus_in = |bonuses: &[(usize, i32)]| {
            bonuses
                .iter()
                .find(|(raised, _)| *raised == index)
                .map(|&(_, bonus)| bonus)
        };
        if field
            .terrain
            .kinds
            .iter()
            .all(|kind| bonus_in(&kind.traits).is_none())
        {
            return;
        }
        let is_actor = side == self.matchup.actor.side;
        for (value, act) in values.iter_mut().zip(acts) {
            let from = self.origin + act.cell_in_chunk();
            let cell = if is_actor { from } else { from + act.offset() };
            if let Some(bonus) = bonus_in(field.trait_bonuses(cell)) {
                *value = TraitValue::with_bonus(*value, bonus);
            }
        }
    }
}

struct PlainInputs<'a> {
    reader: ActReader<'a>,
    act: &'a Act,
}

impl Inputs<i32> for PlainInputs<'_> {
    fn constant(&self, value: i32) -> i32 {
        value
    }

    fn read(&mut self, column: StateColumn, range: RangeInclusive<i32>) -> i32 {
        let mut value = [0];
        self.reader
            .gather(column, std::slice::from_ref(self.act), &mut value);
        debug_assert!(
            range.contains(&value[0]),
            "{column:?} is {value:?}, outside {range:?}"
        );
        value[0]
    }
}

/// A row of the machine's is an act.
struct ActHost<'a, F> {
    reader: ActReader<'a>,
    acts: &'a mut [Act],
    block: Range<usize>,
    take: F,
}

impl<F: FnMut(&mut [Act], &Results)> Host for ActHost<'_, F> {
    const MAX_ROWS_IN_SHORT_BLOCKS: usize = BLOCK_LANES / 2;

    #[inline(always)]
    fn begin_block<L: Lanes>(&mut self, _: L, rows: Range<usize>) {
        self.block = rows;
    }

    #[inline(always)]
    fn load<L: Lanes, const SIZE: usize>(
        &self,
        _: L,
        column: StateColumn,
        register: &mut Register,
    ) {
        self.reader
            .gather(column, &self.acts[self.block.clone()], &mut register.0);
    }

    fn choose_move(&self, _: &Vitals<i32>, _: &Vitals<i32>, _: usize) -> Move {
        unreachable!("every regiment of heroes has a strategy")
    }

    #[inline(always)]
    fn store<L: Lanes, const SIZE: usize>(
        &mut self,
        _: L,
        exit: &CompiledExit,
        _: LaneSet,
        registers: &[Register],
    ) {
        let outputs = exit.outputs.iter();
        let results: ResultList = outputs
            .map(|output| &registers[output.register].0[..self.block.len()])
            .collect();
        (self.take)(&mut self.acts[self.block.clone()], &results);
    }
}
