//! A creature's numbers, as a turn reads and changes them.

use super::number::Number;
use super::stats::{Bonus, LIFE_CAP, Stats};

/// Guard, poison and stun stop here.
pub(crate) const MAX_CONDITION: i32 = 1_000_000;
/// A trait is held within this, of either sign.
pub(crate) const MAX_TRAIT: i32 = 1_000_000;
/// Of one move.
pub(crate) const MAX_USES: i32 = 255;
pub(crate) const MAX_COUNTERS: usize = 8;
/// In whole turns.
pub(crate) const MAX_COOLDOWN: i32 = 15;
/// Of one action.
pub(crate) const MAX_BLOWS: usize = 8;
pub(crate) const MAX_HERO_MOVES: usize = 8;

/// `N` is one number, or one in each lane.
/// `C` is `()` where only built-in moves are played, which keeps a vector of these in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Vitals<N, C = MoveCounters<N>> {
    pub life: N,
    pub max_life: N,
    pub strength: N,
    pub charisma: N,
    pub weapon: N,
    pub bombs: N,
    pub guard: N,
    pub poison: N,
    pub stun: N,
    pub counters: C,
}

/// The numbers that only a file's own moves change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MoveCounters<N> {
    /// Of the rulebook's counters, in its order.
    pub values: [N; MAX_COUNTERS],
    /// What is left of each move, by its place in the hero's list.
    pub uses: [N; MAX_HERO_MOVES],
    /// Likewise: the whole turns that must end before it can be chosen, with the present one.
    pub cooldowns: [N; MAX_HERO_MOVES],
    /// 1 where the hero's guard has dropped already in this whole turn, and stays as it next acts.
    pub holds_guard: N,
    /// What a foe with a strategy has picked. See [`foe_strategy`](super::foe_strategy).
    pub intent: N,
}

impl<N: Number, C> Vitals<N, C> {
    /// A creature with these stats in every lane, and no condition.
    #[inline(always)]
    pub fn new(lanes: N, stats: &Stats, counters: C) -> Self {
        let zero = lanes.splat(0);
        Self {
            life: lanes.splat(stats.life),
            max_life: lanes.splat(LIFE_CAP),
            strength: lanes.splat(stats.strength),
            charisma: lanes.splat(stats.charisma),
            weapon: lanes.splat(stats.weapon),
            bombs: lanes.splat(stats.bombs),
            guard: zero,
            poison: zero,
            stun: zero,
            counters,
        }
    }
}

impl Vitals<i32> {
    /// One creature with these stats, and no condition.
    #[inline]
    pub fn of(stats: &Stats) -> Self {
        Self::new(0, stats, MoveCounters::default())
    }

    /// A creature whose every stat is 0, for where there is none to read.
    #[inline]
    pub fn blank() -> Self {
        Self::of(&Stats::default())
    }

    pub fn stats(&self) -> Stats {
        Stats {
            life: self.life,
            strength: self.strength,
            charisma: self.charisma,
            weapon: self.weapon,
            bombs: self.bombs,
        }
    }

    pub fn with_stats(self, stats: Stats) -> Self {
        Self {
            life: stats.life,
            strength: stats.strength,
            charisma: stats.charisma,
            weapon: stats.weapon,
            bombs: stats.bombs,
            ..self
        }
    }

    /// The hero after using up an item, or a whole cargo.
    pub fn boosted(self, bonus: Bonus) -> Self {
        let mut stats = self.stats().boosted(bonus);
        stats.life = stats.life.min(self.max_life);
        self.with_stats(stats)
    }

    /// The same creature in every lane.
    pub fn in_lanes<N: Number>(&self, lanes: N) -> Vitals<N> {
        let splat = |value: i32| lanes.splat(value);
        let counters = MoveCounters {
            values: self.counters.values.map(splat),
            uses: self.counters.uses.map(splat),
            cooldowns: self.counters.cooldowns.map(splat),
            holds_guard: splat(self.counters.holds_guard),
            intent: splat(self.counters.intent),
        };
        Vitals {
            max_life: splat(self.max_life),
            guard: splat(self.guard),
            poison: splat(self.poison),
            stun: splat(self.stun),
            ..Vitals::new(lanes, &self.stats(), counters)
        }
    }
}
