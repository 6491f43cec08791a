//! A creature as a turn sees it.

use super::{LIFE_CAP, Number, Stats};

/// Guard, poison and stun stop here.
pub(crate) const MAX_CONDITION: i32 = 1_000_000;
/// A trait is held within this, of either sign.
pub(crate) const MAX_TRAIT: i32 = 1_000_000;
pub(crate) const MAX_COUNTERS: usize = 4;
pub(crate) const MAX_HERO_MOVES: usize = 8;
/// See [`Vitals::changing`].
pub(crate) const CHANGING: usize = 5 + MAX_COUNTERS + MAX_HERO_MOVES;

/// `T` is `()` where only built-in moves are played, which keeps a vector of fighters in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Vitals<N, T = MoveCounters<N>> {
    pub life: N,
    pub max_life: N,
    pub strength: N,
    pub charisma: N,
    pub weapon: N,
    pub bombs: N,
    pub guard: N,
    pub poison: N,
    pub stun: N,
    pub counters: T,
}

/// The numbers that only a file's own moves change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct MoveCounters<N> {
    pub values: [N; MAX_COUNTERS],
    /// What is left of each move, by its place in the hero's list.
    pub uses: [N; MAX_HERO_MOVES],
}

impl<N: Number, T> Vitals<N, T> {
    /// A creature with these stats in every lane, and no condition.
    #[inline(always)]
    pub fn new(lanes: N, stats: &Stats, counters: T) -> Self {
        let none = lanes.splat(0);
        Self {
            life: lanes.splat(stats.life),
            max_life: lanes.splat(LIFE_CAP),
            strength: lanes.splat(stats.strength),
            charisma: lanes.splat(stats.charisma),
            weapon: lanes.splat(stats.weapon),
            bombs: lanes.splat(stats.bombs),
            guard: none,
            poison: none,
            stun: none,
            counters,
        }
    }
}

impl<N> Vitals<N> {
    /// The numbers that turns change. Loot alone changes the rest.
    pub fn changing(&mut self) -> [&mut N; CHANGING] {
        let Self {
            life,
            bombs,
            guard,
            poison,
            stun,
            counters:
                MoveCounters {
                    values: [a, b, c, d],
                    uses,
                },
            ..
        } = self;
        let [e, f, g, h, i, j, k, l] = uses;
        [
            life, bombs, guard, poison, stun, a, b, c, d, e, f, g, h, i, j, k, l,
        ]
    }
}

impl Vitals<i32> {
    pub fn stats(&self) -> Stats {
        let Self {
            life,
            strength,
            charisma,
            weapon,
            bombs,
            ..
        } = *self;
        Stats {
            life,
            strength,
            charisma,
            weapon,
            bombs,
        }
    }

    pub fn with_stats(
        self,
        Stats {
            life,
            strength,
            charisma,
            weapon,
            bombs,
        }: Stats,
    ) -> Self {
        Self {
            life,
            strength,
            charisma,
            weapon,
            bombs,
            ..self
        }
    }

    /// The same creature in every lane.
    pub fn in_lanes<N: Number>(&self, lanes: N) -> Vitals<N> {
        let (
            MoveCounters {
                values: counters,
                uses,
            },
            splat,
        ) = (self.counters, |value| lanes.splat(value));
        Vitals {
            max_life: splat(self.max_life),
            guard: splat(self.guard),
            poison: splat(self.poison),
            stun: splat(self.stun),
            ..Vitals::new(
                lanes,
                &self.stats(),
                MoveCounters {
                    values: counters.map(splat),
                    uses: uses.map(splat),
                },
            )
        }
    }
}
