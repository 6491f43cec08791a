//! Arranges a tune as a loop.

use super::synth::{self, BURST, DRUM, Note, PAD, PLUCK};
use super::tunes::{STEPS_A_BAR, Tune, tune};
use crate::gui::sound::order::Theme;

/// Well under the effects.
const PEAK: f32 = 0.2;
const ECHO_STEPS: f32 = 3.0;
const ECHO_LEVEL: f32 = 0.22;

/// The pitch of a name such as `A4` or `G#3`.
fn pitch(name: &str) -> f32 {
    let (letter, octave) = name.split_at(name.len() - 1);
    let semitone = [
        "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
    ]
    .iter()
    .position(|&it| it == letter);
    let octave: usize = octave.parse().expect("a note's name ends in its octave");
    (12 * (octave + 1) + semitone.expect("a note's name starts with its letter")) as f32
}

/// Adds one bar, from `start` in seconds.
fn arrange_bar(notes: &mut Vec<Note>, tune: &Tune, (chord, melody): (&str, &str), start: f32) {
    let mut add = |timbre, step: usize, steps: f32, pitch, slide, level| {
        let (start, length) = (
            start + step as f32 * tune.step_seconds,
            steps * tune.step_seconds,
        );
        notes.push(Note {
            timbre,
            start,
            length,
            pitch,
            slide,
            level,
        });
    };
    let chord: Vec<_> = chord.split(' ').map(pitch).collect();
    for &pitch in &chord[1..] {
        add(PAD, 0, STEPS_A_BAR as f32 + 1.5, pitch, 0.0, 0.16);
    }
    for (step, mark) in tune.accompaniment.char_indices() {
        match mark.to_digit(10) {
            Some(0) => add(PLUCK, step, 3.0, chord[0], 0.0, 0.6),
            Some(index) => add(PLUCK, step, 2.5, chord[index as usize], 0.0, 0.3),
            None => {}
        }
    }
    for (step, mark) in tune.drums.char_indices() {
        match mark {
            'o' => add(DRUM, step, 0.7, 45.0, -10.0, 0.5),
            'x' => add(BURST, step, 0.3, 105.0, 0.0, 0.16),
            _ => {}
        }
    }
    let words: Vec<_> = melody.split_whitespace().collect();
    for (step, word) in words
        .iter()
        .enumerate()
        .filter(|(_, word)| !["-", "."].contains(word))
    {
        let held = words[step + 1..]
            .iter()
            .take_while(|&&next| next == "-")
            .count();
        add(
            tune.lead,
            step,
            held as f32 + tune.lead_steps,
            pitch(word),
            0.0,
            0.5,
        );
    }
}

/// The melody rests for the last bars, so that it wears less.
pub fn render(theme: Theme) -> Vec<f32> {
    let tune = tune(theme);
    let bar_seconds = STEPS_A_BAR as f32 * tune.step_seconds;
    let rest = tune.bars[..4].iter().map(|&(chord, _)| (chord, ""));
    let bars: Vec<_> = tune.bars.iter().copied().chain(rest).collect();
    let mut notes = Vec::new();
    for (index, &bar) in bars.iter().enumerate() {
        arrange_bar(&mut notes, &tune, bar, index as f32 * bar_seconds);
    }
    let dry = synth::render(&notes, bars.len() as f32 * bar_seconds);
    let echo = dry
        .iter()
        .cycle()
        .skip(dry.len() - synth::sample_count(ECHO_STEPS * tune.step_seconds));
    synth::scaled_to_peak(
        dry.iter()
            .zip(echo)
            .map(|(dry, echo)| dry + ECHO_LEVEL * echo)
            .collect(),
        PEAK,
    )
}
