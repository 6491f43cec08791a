//! The dice are uniform, independent, and pinned.

use super::*;

const CELLS: usize = 16;
const SAMPLES: u64 = 100_000;

/// Pearson's statistic for pairs of words, as standard deviations from its mean.
fn surprise(sides: i32, mut pair: impl FnMut(u64) -> (i32, i32)) -> f64 {
    let mut counts = [0_u32; CELLS * CELLS];
    let cell = |word| roll(word, sides) as usize % CELLS;
    for sample in 0..SAMPLES {
        let (a, b) = pair(sample);
        counts[cell(a) * CELLS + cell(b)] += 1;
    }
    let expected = SAMPLES as f64 / counts.len() as f64;
    let chi: f64 = counts
        .iter()
        .map(|&n| (f64::from(n) - expected).powi(2) / expected)
        .sum();
    let freedom = (counts.len() - 1) as f64;
    (chi - freedom).abs() / (2.0 * freedom).sqrt()
}

/// Tries both a roll's leading bits and the trailing bits of the largest roll.
fn assert_uniform_and_independent(what: &str, pair: impl FnMut(u64) -> (i32, i32) + Clone) {
    for sides in [16, 2_000_000] {
        let z = surprise(sides, pair.clone());
        assert!(z < 4.5, "{what}, {sides} sides: {z:.1} deviations off");
    }
}

fn nth_word(seed: u64, run: u64, n: usize) -> i32 {
    let mut stream = Stream::for_run(seed, run);
    (0..=n).fold(0, |_, _| stream.word())
}

#[test]
fn the_statistic_catches_a_weak_link() {
    let z = surprise(16, |run| {
        (
            nth_word(1, run, 0),
            nth_word(1, run, usize::from(run % 20 > 0)),
        )
    });
    assert!(z > 10.0, "{z}");
}

#[test]
fn rolls_within_a_turn_and_across_turns_are_independent() {
    for first in 0..SLOTS {
        for second in first + 1..3 * SLOTS {
            let mut stream = Stream::for_run(7, first as u64);
            assert_uniform_and_independent(&format!("words {first} and {second}"), move |_| {
                let words: [i32; 3 * SLOTS] = std::array::from_fn(|_| stream.word());
                (words[first], words[second])
            });
        }
    }
}

#[test]
fn neighbouring_runs_and_seeds_are_independent() {
    for n in 0..SLOTS {
        let word = move |seed, run| nth_word(seed, run, n);
        assert_uniform_and_independent("runs", |k| (word(1, 2 * k), word(1, 2 * k + 1)));
        assert_uniform_and_independent("seeds", |k| (word(2 * k, 0), word(2 * k + 1, 0)));
        assert_uniform_and_independent("seed for run", |k| (word(k, 1), word(k + 1, 0)));
        assert_uniform_and_independent("far runs", |k| (word(3, k), word(3, k + (1 << 32))));
        assert_uniform_and_independent("far seeds", |k| (word(k, 0), word(k + (1 << 32), 0)));
        assert_uniform_and_independent("opening", |k| (word(5, k), nth_word(5, k, n + 1)));
    }
}

fn keyed_word(run: u64, turn: i32, slot: Slot) -> i32 {
    let dice = Keyed::new(Stream::for_run(9, run));
    Keyed {
        clock: dice.clock.wrapping_add(turn),
        ..dice
    }
    .word(slot)
}

#[test]
fn keyed_words_are_independent_across_slots_turns_and_runs() {
    let first = Slot::first(Side::Hero, Purpose::Heal);
    for other in (1..70).map(Slot) {
        assert_uniform_and_independent("slots", |k| {
            (keyed_word(k, 0, first), keyed_word(k, 0, other))
        });
    }
    for slot in [first, Slot(8), Slot(24)] {
        let word = move |run, turn| keyed_word(run, turn, slot);
        assert_uniform_and_independent("turns", |k| {
            (word(1, 2 * k as i32), word(1, 2 * k as i32 + 1))
        });
        assert_uniform_and_independent("runs", |k| (word(2 * k, 0), word(2 * k + 1, 0)));
    }
}

#[test]
fn dice_that_share_a_word_fall_every_way_equally_often() {
    let mut counts = [0; 6 * 20 * 20];
    for step in 0..counts.len() as u64 * 10 {
        let word = (((2 * step + 1) << 31) / (counts.len() as u64 * 10)) as i32;
        let face = |spent, sides| {
            Throw {
                spent,
                count: 1,
                sides,
            }
            .sum(word)
                - 1
        };
        assert_eq!(
            Throw {
                spent: 6,
                count: 2,
                sides: 20
            }
            .sum(word),
            face(6, 20) + face(120, 20) + 2
        );
        counts[(face(1, 6) * 400 + face(6, 20) * 20 + face(120, 20)) as usize] += 1;
    }
    assert!(counts.iter().all(|&count| count == 10));
}

#[test]
fn the_stream_is_rand_xoshiros_generator() {
    use rand::{Rng, SeedableRng};
    for run in 0..100 {
        let mut stream = Stream::for_run(3, run);
        let seed = stream.0.map(i32::to_le_bytes).concat().try_into().unwrap();
        let mut reference = rand_xoshiro::Xoshiro128Plus::from_seed(seed);
        for _ in 0..1_000 {
            assert_eq!(stream.word().cast_unsigned(), reference.next_u32());
        }
    }
}

#[test]
fn the_stream_is_pinned() {
    // Philox4x32-7 of a zero key and counter, as its authors publish it.
    let start = Stream::for_run(0, 0).0.map(i32::cast_unsigned);
    assert_eq!(start, [0x5f6f_b709, 0x0d89_3f64, 0x4f12_1f81, 0x4f73_0a48]);
    let mut stream = Stream([1, 2, 3, 4]);
    assert_eq!(
        [(); 4].map(|()| stream.word()),
        [5, 12_295, 25_178_119, 27_286_542]
    );
}
