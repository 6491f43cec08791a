//! Runs in flight, and the pools in which they wait.

use crate::rules::action::is_dead;
use crate::rules::dice::Stream;
use crate::rules::lanes::Lanes;
use crate::rules::lanes::pool::Pool;

/// The state of a vector of runs.
#[derive(Clone, Copy)]
pub(super) struct Runs<L> {
    /// Counted from the batch's first run.
    pub run: L,
    /// The turns that may yet be finished, as an unsigned number.
    pub turns_left: L,
    pub life: L,
    pub bombs: L,
    pub foe_life: L,
    pub dice: Stream<L>,
}

/// The columns of [`Runs`], in the order of its fields.
pub(super) type Waiting = Pool<9>;
/// The first three of them, which are all that the tally needs.
pub(super) type Ended = Pool<3>;

pub(super) struct Pools {
    pub fighting: Waiting,
    /// Those who have killed the foe, and have another to meet.
    pub victors: Waiting,
    pub won: Ended,
    pub lost: Ended,
    pub unfinished: Ended,
}

impl Pools {
    pub fn new() -> Self {
        Self {
            fighting: Pool::new(),
            victors: Pool::new(),
            won: Pool::new(),
            lost: Pool::new(),
            unfinished: Pool::new(),
        }
    }

    #[inline(always)]
    pub fn fighters<L: Lanes>(&self, lanes: L, at: usize) -> Runs<L> {
        let [run, turns_left, life, bombs, foe_life, a, b, c, d] = self.fighting.load(lanes, at);
        Runs {
            run,
            turns_left,
            life,
            bombs,
            foe_life,
            dice: Stream([a, b, c, d]),
        }
    }

    /// Files the `alive` lanes by whether the hero's hit has killed the foe.
    #[inline(always)]
    pub fn sort<L: Lanes>(&mut self, runs: &Runs<L>, alive: u64, is_last_foe: bool) {
        let Runs {
            run,
            turns_left,
            life,
            bombs,
            foe_life,
            dice: Stream([a, b, c, d]),
        } = *runs;
        let killed = L::bits(is_dead(foe_life));
        let columns = [run, turns_left, life, bombs, foe_life, a, b, c, d];
        if is_last_foe {
            self.won.push(&[run, turns_left, life], alive & killed);
        } else {
            self.victors.push(&columns, alive & killed);
        }
        self.fighting.push(&columns, alive & !killed);
    }
}
