//! What a trace can count in each fight, as it goes.

use super::column::StateColumn;
use crate::rules::action::is_dead;
use crate::rules::program::{NodeId, Term};
use crate::rules::{DamageSource, Move, Number, Side};

/// A count stops here, so one that has this value may be short.
pub(crate) const COUNT_LIMIT: i32 = 1 << 29;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TurnCount {
    /// By the rule's place in the strategy. The place after the last means that none fits.
    Fired(usize),
    Plays(Move),
    /// By the victim's side.
    LifeLostTo(Side, DamageSource),
}

pub(super) struct TracedCounts<'a, 'g> {
    counted: &'a [TurnCount],
    /// One for each of those, as is the next.
    values: Vec<Term<'g>>,
    pub may_grow: Vec<bool>,
    /// By [`Side`], the place among the counts of the last that left it with no life.
    killers: [Term<'g>; 2],
}

impl<'a, 'g> TracedCounts<'a, 'g> {
    pub fn new(
        counted: &'a [TurnCount],
        zero: Term<'g>,
        start: impl FnMut(usize) -> Term<'g>,
    ) -> Self {
        Self {
            counted,
            values: (0..counted.len()).map(start).collect(),
            may_grow: vec![false; counted.len()],
            killers: [zero; 2],
        }
    }

    pub fn is_empty(&self) -> bool {
        self.counted.is_empty()
    }

    /// Adds 1 where a mask is set. No fight has [`COUNT_LIMIT`] turns.
    pub fn add_turn(&mut self, count: TurnCount, mask: Term<'g>) {
        if let Some(index) = self.index_if_needed(count, mask) {
            // A set mask is -1.
            self.values[index] = self.values[index].minus(mask);
        }
    }

    /// Where a mask is set, a victim that `had` so much life is `left` with less.
    pub fn add_loss(
        &mut self,
        victim: Side,
        by: DamageSource,
        mask: Term<'g>,
        [had, left]: [Term<'g>; 2],
    ) {
        let zero = had.splat(0);
        let limit = had.splat(COUNT_LIMIT);
        let loss = had
            .maximum(zero)
            .minus(left.maximum(zero))
            .minimum(limit)
            .only(mask);
        let Some(index) = self.index_if_needed(TurnCount::LifeLostTo(victim, by), loss) else {
            return;
        };
        self.values[index] = self.values[index].plus(loss).minimum(limit);

        let is_deadly = mask & is_dead(left) & had.not(is_dead(had));
        let killer = &mut self.killers[victim as usize];
        *killer = match killer.value() {
            // Nothing before it could kill, so it is the one wherever there is any.
            Some(0) if index > 0 => had.splat(index as i32),
            _ => Term::select(is_deadly, had.splat(index as i32), *killer),
        };
    }

    /// Both are known to live.
    pub fn forget_killer(&mut self, side: Side) {
        self.killers[side as usize] = self.killers[side as usize].splat(0);
    }

    fn index_if_needed(&mut self, count: TurnCount, added: Term<'g>) -> Option<usize> {
        let index = self.counted.iter().position(|&known| known == count)?;
        let is_needed = added.value() != Some(0);
        self.may_grow[index] |= is_needed;
        is_needed.then_some(index)
    }

    pub fn columns(&self) -> impl Iterator<Item = (StateColumn, NodeId)> {
        let counts = self.values.iter().enumerate();
        let counts = counts.map(|(index, value)| (StateColumn::Count(index), value.id));
        let killers =
            Side::BOTH.map(|side| (StateColumn::Killer(side), self.killers[side as usize].id));
        counts.chain(killers)
    }
}
