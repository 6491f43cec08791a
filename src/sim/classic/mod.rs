//! Simulates a fight of the built-in moves alone, on a hand-written kernel.
//!
//! It takes every step of a turn from `rules`, and differs from the compiled machine in keeping a
//! run in the CPU's registers from turn to turn. With AVX2 that makes it 3.5 times as fast for
//! `farmer` on `classic`, and 1.4 times for `bomb` on `scuba`. To measure it, give a copy of the
//! scenario a trait that nothing reads, which sends it to the machine.
//!
//! A batch of runs meets the foes one at a time, so every lane faces the same foe: its stats and
//! the hero's are constants, and the strategy is compiled for it. A vector plays until one of its
//! lanes is decided, then is packed back into the pool, so the loop needs no mask and stays full.
//! Runs wait in the middle of a turn, between the hero's hit and the retaliation, where a foe's
//! death hands them on to the next.

mod kernel;
mod player;
mod pools;
mod turn;

pub(super) use player::ClassicPlayer;
