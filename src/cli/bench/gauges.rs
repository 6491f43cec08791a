//! Fixed loops that use none of the game's code, and so show how the machine's own speed drifts.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::figures::{GaugeSpeed, Samples};
use crate::parallel::on_each_thread;

/// Threads share out a gauge's tasks, of which each takes about a tenth of a millisecond.
const TASKS: usize = 1_000;
const QUICK_TASKS: usize = 40;
/// More than a core's own caches hold.
const MEMORY_WORDS: usize = 1 << 22;

pub(super) struct Gauges {
    memory: Vec<u64>,
    tasks_a_thread: usize,
    gauges: Vec<(GaugeTask, GaugeSpeed)>,
}

type GaugeTask = fn(memory: &[u64], task: usize) -> u64;

impl Gauges {
    pub fn new(thread_counts: &[usize], is_quick: bool) -> Self {
        let tasks: [(&str, GaugeTask); 2] = [("arithmetic", calculate), ("memory", read_memory)];
        let mut gauges = Vec::new();
        for (name, task) in tasks {
            for &threads in thread_counts {
                let speed = GaugeSpeed {
                    gauge: name.into(),
                    threads,
                    samples: Samples::default(),
                };
                gauges.push((task, speed));
            }
        }
        Self {
            memory: vec![1; MEMORY_WORDS],
            tasks_a_thread: if is_quick { QUICK_TASKS } else { TASKS },
            gauges,
        }
    }

    pub fn sample(&mut self) {
        for (task, speed) in &mut self.gauges {
            let tasks = self.tasks_a_thread * speed.threads;
            let next_task = AtomicUsize::new(0);
            let started = Instant::now();
            on_each_thread(speed.threads, || {
                loop {
                    let number = next_task.fetch_add(1, Relaxed);
                    if number >= tasks {
                        break;
                    }
                    black_box(task(&self.memory, black_box(number)));
                }
            });
            speed
                .samples
                .add(tasks as f64 / started.elapsed().as_secs_f64());
        }
    }

    pub fn into_speeds(self) -> Vec<GaugeSpeed> {
        self.gauges.into_iter().map(|(_, speed)| speed).collect()
    }
}

/// Independent chains keep a core busy, as the engines do, so that a neighbour on the same core shows.
fn calculate(_memory: &[u64], task: usize) -> u64 {
    const STEPS: u32 = 20_000;
    let mut chains: [u64; 8] = std::array::from_fn(|chain| (task + chain + 1) as u64);
    for _ in 0..STEPS {
        for word in &mut chains {
            *word ^= *word << 7;
            *word ^= *word >> 9;
        }
    }
    chains.into_iter().fold(0, u64::wrapping_add)
}

/// Reads far apart, as a tick of a large war does.
fn read_memory(memory: &[u64], task: usize) -> u64 {
    const READS: usize = 10_000;
    const STRIDE: usize = 1_000_003;
    (task * READS..(task + 1) * READS)
        .map(|read| memory[read.wrapping_mul(STRIDE) % MEMORY_WORDS])
        .sum()
}
