//! Arranges a tune as a loop.

use super::synth::{self, BURST, DRUM, Note, PAD, PLUCK, Timbre};
use super::tunes::{STEPS_A_BAR, ThemeScore, tune};
use crate::gui::sound::order::Theme;

/// Well under the effects.
const PEAK: f32 = 0.2;
const ECHO_STEPS: f32 = 3.0;
const ECHO_LEVEL: f32 = 0.22;

/// The first so many bars come again at the end without their melody, so that it wears less.
const RESTING_BARS: usize = 4;
const SEMITONES: [&str; 12] = [
    "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B",
];

pub fn render(theme: Theme) -> Vec<f32> {
    let score = tune(theme);
    let mut arrangement = Arrangement {
        score: &score,
        notes: Vec::new(),
        bars: 0,
    };
    for (chord, melody) in score.bars {
        arrangement.add_bar(chord, melody);
    }
    for (chord, _) in &score.bars[..RESTING_BARS] {
        arrangement.add_bar(chord, "");
    }

    let dry = synth::render(&arrangement.notes, arrangement.seconds());
    let wet = with_echo(&dry, ECHO_STEPS * score.step_seconds);
    synth::scaled_to_peak(wet, PEAK)
}

/// The echo of a loop's end is heard at its start.
fn with_echo(dry: &[f32], delay_seconds: f32) -> Vec<f32> {
    let delay = synth::sample_count(delay_seconds);
    let echoes = dry.iter().cycle().skip(dry.len() - delay);
    let mix = |(dry, echo): (&f32, &f32)| dry + ECHO_LEVEL * echo;
    dry.iter().zip(echoes).map(mix).collect()
}

/// The pitch of a name such as `A4` or `G#3`.
fn pitch(name: &str) -> f32 {
    let (letter, octave) = name.split_at(name.len() - 1);
    let semitone = SEMITONES.iter().position(|&known| known == letter);
    let semitone = semitone.expect("a note's name starts with its letter");
    let octave: usize = octave.parse().expect("a note's name ends in its octave");
    (12 * (octave + 1) + semitone) as f32
}

struct Arrangement<'a> {
    score: &'a ThemeScore,
    notes: Vec<Note>,
    /// Those that are finished.
    bars: usize,
}

impl Arrangement<'_> {
    fn seconds(&self) -> f32 {
        self.bars as f32 * (STEPS_A_BAR as f32 * self.score.step_seconds)
    }

    fn add_bar(&mut self, chord: &str, melody: &str) {
        self.add_chord(chord);
        self.add_drums();
        self.add_melody(melody);
        self.bars += 1;
    }

    fn add_chord(&mut self, chord: &str) {
        let chord: Vec<f32> = chord.split(' ').map(pitch).collect();
        for &pitch in &chord[1..] {
            self.add_note(PAD, 0, STEPS_A_BAR as f32 + 1.5, pitch, 0.16);
        }
        for (step, mark) in self.score.accompaniment.char_indices() {
            match mark.to_digit(10) {
                Some(0) => self.add_note(PLUCK, step, 3.0, chord[0], 0.6),
                Some(index) => self.add_note(PLUCK, step, 2.5, chord[index as usize], 0.3),
                None => continue,
            };
        }
    }

    fn add_drums(&mut self) {
        for (step, mark) in self.score.drums.char_indices() {
            if mark == 'o' {
                let drum = self.add_note(DRUM, step, 0.7, 45.0, 0.5);
                drum.slide = -10.0;
            } else if mark == 'x' {
                self.add_note(BURST, step, 0.3, 105.0, 0.16);
            }
        }
    }

    fn add_melody(&mut self, melody: &str) {
        let words: Vec<&str> = melody.split_whitespace().collect();
        for (step, &word) in words.iter().enumerate() {
            if word == "-" || word == "." {
                continue;
            }
            let holds = words[step + 1..].iter().take_while(|&&next| next == "-");
            let steps = holds.count() as f32 + self.score.lead_steps;
            self.add_note(self.score.lead, step, steps, pitch(word), 0.5);
        }
    }

    /// It starts at `step` of the unfinished bar, and lasts for `steps`.
    fn add_note(
        &mut self,
        timbre: Timbre,
        step: usize,
        steps: f32,
        pitch: f32,
        level: f32,
    ) -> &mut Note {
        let note = Note {
            timbre,
            start: self.seconds() + step as f32 * self.score.step_seconds,
            length: steps * self.score.step_seconds,
            pitch,
            slide: 0.0,
            level,
        };
        self.notes.push_mut(note)
    }
}
