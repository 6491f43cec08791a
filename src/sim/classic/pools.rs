//! Runs in flight, and the pools in which they wait.

use crate::rules::action::is_dead;
use crate::rules::dice::Stream;
use crate::rules::lanes::Lanes;
use crate::rules::lanes::pool::Pool;

/// The state of a vector of runs.
#[derive(Clone, Copy)]
pub(super) struct RunLanes<L> {
    /// Each run's number, less that of its batch's first.
    pub offset: L,
    /// The turns that may yet be finished, as an unsigned number.
    pub turns_left: L,
    pub life: L,
    pub bombs: L,
    pub foe_life: L,
    pub dice: Stream<L>,
}

/// The columns of [`RunLanes`], in the order of its fields.
pub(super) type WaitingPool = Pool<9>;
/// The first three of them, which are all that the tally needs.
pub(super) type EndedPool = Pool<3>;

pub(super) struct RunPools {
    pub fighting: WaitingPool,
    /// Those who have killed the foe, and have another to meet.
    pub victors: WaitingPool,
    pub won: EndedPool,
    pub lost: EndedPool,
    pub unfinished: EndedPool,
}

impl RunPools {
    pub fn new() -> Self {
        Self {
            fighting: Pool::new(),
            victors: Pool::new(),
            won: Pool::new(),
            lost: Pool::new(),
            unfinished: Pool::new(),
        }
    }

    /// The vector of fighting runs from row `at` on.
    #[inline(always)]
    pub fn load_fighting<L: Lanes>(&self, lanes: L, at: usize) -> RunLanes<L> {
        let [offset, turns_left, life, bombs, foe_life, dice @ ..] = self.fighting.load(lanes, at);
        RunLanes {
            offset,
            turns_left,
            life,
            bombs,
            foe_life,
            dice: Stream(dice),
        }
    }

    /// Puts the lanes of `survivors` into the pools, by whether the hero's hit has killed the foe.
    #[inline(always)]
    pub fn push_after_hit<L: Lanes>(
        &mut self,
        runs: &RunLanes<L>,
        survivors: u64,
        is_last_foe: bool,
    ) {
        let Stream(dice) = runs.dice;
        let columns = [
            runs.offset,
            runs.turns_left,
            runs.life,
            runs.bombs,
            runs.foe_life,
            dice[0],
            dice[1],
            dice[2],
            dice[3],
        ];
        let has_killed = L::bits(is_dead(runs.foe_life));
        if is_last_foe {
            let ended = [runs.offset, runs.turns_left, runs.life];
            self.won.push(&ended, survivors & has_killed);
        } else {
            self.victors.push(&columns, survivors & has_killed);
        }
        self.fighting.push(&columns, survivors & !has_killed);
    }
}
