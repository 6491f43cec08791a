//! Notes as samples. Each rises from silence and falls back to it, so that no sum of them clicks.

use std::f32::consts::TAU;

use crate::gui::platform::threads::give_way;

pub const SAMPLE_RATE: u32 = 48_000;

#[derive(Clone, Copy)]
enum Waveform {
    /// Sines, each as a multiple of the note's frequency and a level.
    Partials(&'static [(f32, f32)]),
    /// A band of noise about the note's frequency.
    Noise,
}

#[derive(Clone, Copy)]
pub struct Timbre {
    waveform: Waveform,
    /// In seconds.
    attack: f32,
    /// Over a note its level falls by `e` to this power. That of its overtones falls twice as fast.
    decay: f32,
}

const fn tone(partials: &'static [(f32, f32)], attack: f32, decay: f32) -> Timbre {
    Timbre {
        waveform: Waveform::Partials(partials),
        attack,
        decay,
    }
}

pub const PLUCK: Timbre = tone(&[(1.0, 1.0), (2.0, 0.5), (3.0, 0.25)], 0.006, 3.5);
pub const BELL: Timbre = tone(&[(1.0, 1.0), (2.0, 0.15), (4.0, 0.2)], 0.004, 4.0);
pub const FLUTE: Timbre = tone(&[(1.0, 1.0), (2.0, 0.25), (3.0, 0.08)], 0.04, 0.9);
pub const REED: Timbre = tone(&[(1.0, 1.0), (3.0, 0.33), (5.0, 0.16)], 0.012, 1.5);
pub const PAD: Timbre = tone(&[(1.0, 1.0), (2.0, 0.2)], 0.45, 0.6);
/// Its overtones carry it on a laptop's speakers.
pub const DRUM: Timbre = tone(&[(1.0, 1.0), (2.0, 0.45), (3.1, 0.25)], 0.003, 4.5);
pub const METAL: Timbre = tone(
    &[(1.0, 1.0), (1.51, 0.6), (2.76, 0.6), (4.07, 0.3)],
    0.002,
    5.0,
);
pub const BURST: Timbre = Timbre {
    waveform: Waveform::Noise,
    attack: 0.003,
    decay: 5.0,
};
pub const WHOOSH: Timbre = Timbre {
    waveform: Waveform::Noise,
    attack: 0.08,
    decay: 1.5,
};

#[derive(Clone, Copy)]
pub struct Note {
    pub timbre: Timbre,
    /// In seconds.
    pub start: f32,
    pub length: f32,
    /// As in MIDI: 60 is middle C, and 1 is a semitone.
    pub pitch: f32,
    /// The semitones that it slides over its length.
    pub slide: f32,
    pub level: f32,
}

/// The part of a note over which it fades to nothing.
const RELEASE: f32 = 0.3;

pub fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE as f32).round() as usize
}

fn smoothstep(x: f32) -> f32 {
    if x >= 1.0 {
        1.0
    } else {
        x * x * (3.0 - 2.0 * x)
    }
}

impl Timbre {
    /// The wave after so many cycles, when the note has faded to `fade`.
    fn wave(&self, cycles: f64, cycles_a_sample: f64, fade: f32, noise: &mut Noise) -> f32 {
        let Waveform::Partials(partials) = self.waveform else {
            return noise.next(cycles_a_sample as f32);
        };
        let mut sum = 0.0;
        for &(multiple, level) in partials {
            let is_overtone = multiple > 1.0;
            let level = if is_overtone { level * fade } else { level };
            let phase = (cycles * f64::from(multiple)).fract() as f32;
            sum += level * (TAU * phase).sin();
        }
        sum
    }
}

impl Note {
    fn hertz(&self) -> f64 {
        const CONCERT_A_PITCH: f32 = 69.0;
        const CONCERT_A_HERTZ: f64 = 440.0;
        CONCERT_A_HERTZ * f64::from((self.pitch - CONCERT_A_PITCH) / 12.0).exp2()
    }

    /// What runs past the end of `samples` comes round to their start, as a loop needs.
    fn add_to(&self, samples: &mut [f32]) {
        let first = sample_count(self.start);
        let count = sample_count(self.length);
        let attack = self.timbre.attack * SAMPLE_RATE as f32;
        let release = RELEASE * count as f32;

        // In `f64`, as these are compounded at every sample.
        let slide = (f64::from(self.slide) / 12.0 / count as f64).exp2();
        let decay = (-f64::from(self.timbre.decay) / count as f64).exp();
        let mut cycles_a_sample = self.hertz() / f64::from(SAMPLE_RATE);
        let mut cycles = 0.0;
        let mut fade = 1.0_f64;
        let mut noise = Noise::new(first);

        for index in 0..count {
            let wave = self
                .timbre
                .wave(cycles, cycles_a_sample, fade as f32, &mut noise);
            let rise = smoothstep(index as f32 / attack);
            let fall = smoothstep((count - 1 - index) as f32 / release);
            samples[(first + index) % samples.len()] +=
                wave * rise * fall * fade as f32 * self.level;

            cycles += cycles_a_sample;
            cycles_a_sample *= slide;
            fade *= decay;
        }
    }
}

/// White noise through a state-variable filter, and a low-pass that takes the hiss off.
struct Noise {
    random: u32,
    low: f32,
    band: f32,
    smoothed: f32,
}

impl Noise {
    fn new(seed: usize) -> Self {
        Self {
            random: seed as u32,
            low: 0.0,
            band: 0.0,
            smoothed: 0.0,
        }
    }

    fn next(&mut self, cycles_a_sample: f32) -> f32 {
        // A linear congruential generator.
        self.random = self
            .random
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        let white = self.random as i32 as f32 / i32::MAX as f32;
        // Any higher and the filter would be unstable.
        let tuning = (TAU * cycles_a_sample).min(0.8);
        self.low += tuning * self.band;
        self.band += tuning * (white - self.low - self.band);
        self.smoothed += tuning * (self.band - self.smoothed);
        // A lower band is narrower, and would be quieter.
        2.0 * self.smoothed / tuning.sqrt()
    }
}

pub fn render(notes: &[Note], seconds: f32) -> Vec<f32> {
    let mut samples = vec![0.0; sample_count(seconds)];
    for note in notes {
        note.add_to(&mut samples);
        give_way();
    }
    samples
}

pub fn peak(samples: &[f32]) -> f32 {
    samples
        .iter()
        .fold(0.0, |peak, sample| peak.max(sample.abs()))
}

pub fn scaled_to_peak(mut samples: Vec<f32>, wanted: f32) -> Vec<f32> {
    let scale = wanted / peak(&samples);
    for sample in &mut samples {
        *sample *= scale;
    }
    samples
}
