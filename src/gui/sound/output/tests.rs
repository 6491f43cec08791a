//! The synthesis and the mixer, measured. No device is opened.

use super::mixer::Mixer;
use super::synth::{peak, sample_count};
use super::tunes::{STEPS_A_BAR, tune};
use super::{effects, music};
use crate::gui::sound::order::SoundEffect::{self, *};
use crate::gui::sound::order::Theme;

const EFFECTS: [SoundEffect; 15] = [
    Button, Swing, Miss, Guard, Heal, Poison, Stun, Block, Reward, Hit, HeavyHit, Bomb, Death,
    Defeat, Victory,
];
const THEMES: [Theme; 5] = [
    Theme::Title,
    Theme::Fight,
    Theme::Arcade,
    Theme::Lair,
    Theme::Boss,
];

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn loudness(samples: &[f32]) -> f32 {
    (dot(samples, samples) / samples.len() as f32).sqrt()
}

/// A click is a large step between two samples.
fn largest_step(samples: &[f32]) -> f32 {
    samples
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).abs())
        .fold(0.0, f32::max)
}

fn mixed(mixer: &mut Mixer, seconds: f32) -> Vec<f32> {
    let mut samples = vec![f32::NAN; sample_count(seconds)];
    for chunk in samples.chunks_mut(1000) {
        mixer.fill(chunk);
    }
    samples
}

#[test]
fn each_effect_is_short_audible_in_range_and_silent_at_both_ends() {
    for effect in EFFECTS {
        let samples = effects::render(effect);
        let longest_seconds = if effect.is_verdict() { 2.5 } else { 1.1 };
        assert!(samples.len() < sample_count(longest_seconds), "{effect:?}");

        let loudness = loudness(&samples);
        assert!(loudness > 0.025, "{effect:?}: {loudness}");
        assert!(peak(&samples) < 0.8, "{effect:?}");
        assert!(peak(&samples[..4]) < 0.005, "{effect:?}");
        assert!(peak(&samples[samples.len() - 4..]) < 0.005, "{effect:?}");

        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!(mean.abs() < 0.005, "{effect:?} is off centre");
    }
}

#[test]
fn no_two_effects_are_alike() {
    let all = EFFECTS.map(|effect| (effect, effects::render(effect)));
    for (index, (effect, a)) in all.iter().enumerate() {
        for (other, b) in &all[..index] {
            let likeness = dot(a, b).abs() / (dot(a, a) * dot(b, b)).sqrt();
            assert!(likeness < 0.5, "{effect:?} and {other:?}: {likeness}");
        }
    }
}

#[test]
fn each_theme_is_quiet_and_unbroken_and_joins_without_a_click() {
    for theme in THEMES {
        for (_, melody) in tune(theme).bars {
            assert_eq!(melody.split_whitespace().count(), STEPS_A_BAR, "{theme:?}");
        }

        let samples = music::render(theme);
        assert!(peak(&samples) < 0.25, "{theme:?}");
        assert!(largest_step(&samples) < 0.04, "{theme:?}");
        for second in samples.chunks(sample_count(1.0)) {
            assert!(loudness(second) > 0.01, "{theme:?}");
        }

        let end = &samples[samples.len() - 48..];
        let start = &samples[..48];
        let step = (start[0] - end[47]).abs();
        let usual_step = largest_step(end).max(largest_step(start));
        assert!(step <= 1.1 * usual_step, "{theme:?}: {step}");
    }
}

#[test]
fn music_loops_and_every_change_of_level_is_smooth() {
    let mut mixer = Mixer::default();
    let mut heard = vec![0.0];
    let mut settle = |mixer: &mut Mixer| {
        heard.extend(mixed(mixer, 1.0));
        (heard[heard.len() - 1] * 100.0).round()
    };
    mixer.set_gain(1.0);
    mixer.start_music(vec![0.1; 7]);
    assert_eq!(settle(&mut mixer), 10.0);
    mixer.play(vec![0.0; sample_count(1.1)], true);
    assert_eq!(
        [settle(&mut mixer), settle(&mut mixer)],
        [0.0, 10.0],
        "a verdict hushes the music for a while"
    );
    mixer.stop_music();
    mixer.start_music(vec![-0.2; 7]);
    assert_eq!(settle(&mut mixer), -20.0);
    mixer.set_gain(0.0);
    assert!(!mixer.is_muted());
    assert_eq!(settle(&mut mixer), 0.0);
    assert!(mixer.is_muted());
    assert!(largest_step(&heard) < 0.001);
}

#[test]
fn a_pile_of_effects_stays_in_range_and_ends() {
    let mut mixer = Mixer::default();
    mixer.set_gain(1.0);
    for _ in 0..20 {
        mixer.play(effects::render(Bomb), false);
    }
    assert!((0.9..=1.0).contains(&peak(&mixed(&mut mixer, 1.1))));
    assert_eq!(peak(&mixed(&mut mixer, 0.1)), 0.0);
}
