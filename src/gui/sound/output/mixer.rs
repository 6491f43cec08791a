//! Sums effects and music. Every change of level is a ramp, as a step would click.

use super::synth::SAMPLE_RATE;

/// The time that a ramp from 0 to 1 takes.
const GAIN_SECONDS: f32 = 0.05;
const MUSIC_FADE_SECONDS: f32 = 0.6;
/// Bounds the work of a callback, and what piles up while a device stalls.
const MAXIMUM_EFFECTS: usize = 8;

#[derive(Default)]
struct Ramp {
    level: f32,
    target: f32,
}

impl Ramp {
    fn advance(&mut self, seconds: f32) -> f32 {
        let step = 1.0 / (seconds * SAMPLE_RATE as f32);
        self.level = self.target.clamp(self.level - step, self.level + step);
        self.level
    }

    fn is_off(&self) -> bool {
        self.level == 0.0 && self.target == 0.0
    }
}

struct PlayingEffect {
    samples: std::vec::IntoIter<f32>,
    hushes_music: bool,
}

struct PlayingMusic {
    samples: Vec<f32>,
    position: usize,
    is_stopping: bool,
    fade: Ramp,
}

impl PlayingMusic {
    fn add_to(&mut self, output: &mut [f32], is_hushed: bool) {
        let is_fading_out = self.is_stopping || is_hushed;
        self.fade.target = if is_fading_out { 0.0 } else { 1.0 };
        for sum in output {
            *sum += self.samples[self.position] * self.fade.advance(MUSIC_FADE_SECONDS);
            self.position = (self.position + 1) % self.samples.len();
        }
    }
}

#[derive(Default)]
pub struct Mixer {
    effects: Vec<PlayingEffect>,
    /// The theme, after any that are still fading out.
    music: Vec<PlayingMusic>,
    gain: Ramp,
}

impl Mixer {
    pub fn set_gain(&mut self, gain: f32) {
        self.gain.target = gain;
    }

    /// Whether the gain has come to rest at 0.
    pub fn is_muted(&self) -> bool {
        self.gain.is_off()
    }

    pub fn play(&mut self, samples: Vec<f32>, hushes_music: bool) {
        if self.effects.len() < MAXIMUM_EFFECTS {
            self.effects.push(PlayingEffect {
                samples: samples.into_iter(),
                hushes_music,
            });
        }
    }

    pub fn start_music(&mut self, samples: Vec<f32>) {
        self.music.push(PlayingMusic {
            samples,
            position: 0,
            is_stopping: false,
            fade: Ramp::default(),
        });
    }

    pub fn stop_music(&mut self) {
        for music in &mut self.music {
            music.is_stopping = true;
        }
    }

    pub fn fill(&mut self, output: &mut [f32]) {
        output.fill(0.0);
        let is_hushed = self.effects.iter().any(|effect| effect.hushes_music);
        for music in &mut self.music {
            music.add_to(output, is_hushed);
        }
        for effect in &mut self.effects {
            for (sum, sample) in output.iter_mut().zip(&mut effect.samples) {
                *sum += sample;
            }
        }
        for sum in output {
            // Rounds off a pile of effects that would otherwise clip.
            *sum = sum.tanh() * self.gain.advance(GAIN_SECONDS);
        }

        self.effects.retain(|effect| effect.samples.len() > 0);
        self.music
            .retain(|music| !(music.is_stopping && music.fade.is_off()));
    }
}
