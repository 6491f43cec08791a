//! The notes of each effect. Those with a tune keep to the white keys, as the music mostly does.

use super::synth::{self, BELL, BURST, DRUM, FLUTE, METAL, Note, PAD, PLUCK, REED, Timbre, WHOOSH};
use crate::gui::sound::order::SoundEffect;

/// The fields of a [`Note`]: timbre, start, length, pitch, slide and level.
type NoteRow = (Timbre, f32, f32, u8, i8, f32);

/// Its peak, and its notes.
fn table(effect: SoundEffect) -> (f32, &'static [NoteRow]) {
    match effect {
        SoundEffect::Button => (
            0.16,
            &[
                (BELL, 0.0, 0.06, 79, 0, 1.0),
                (DRUM, 0.0, 0.04, 67, -5, 0.5),
            ],
        ),
        SoundEffect::Swing => (0.16, &[(WHOOSH, 0.0, 0.17, 72, 14, 1.0)]),
        SoundEffect::Miss => (
            0.26,
            &[
                (WHOOSH, 0.0, 0.28, 96, -20, 1.0),
                (FLUTE, 0.04, 0.2, 76, -7, 0.25),
            ],
        ),
        SoundEffect::Guard => (
            0.34,
            &[
                (REED, 0.0, 0.14, 55, 7, 0.7),
                (METAL, 0.1, 0.36, 67, 0, 0.6),
                (PLUCK, 0.1, 0.36, 62, 0, 0.7),
            ],
        ),
        SoundEffect::Heal => (
            0.32,
            &[
                (FLUTE, 0.0, 0.2, 72, 0, 0.8),
                (FLUTE, 0.08, 0.2, 76, 0, 0.8),
                (FLUTE, 0.16, 0.22, 79, 0, 0.8),
                (BELL, 0.24, 0.45, 84, 0, 0.8),
            ],
        ),
        SoundEffect::Poison => (
            0.34,
            &[
                (PLUCK, 0.0, 0.1, 62, 9, 1.0),
                (PLUCK, 0.09, 0.1, 56, 9, 0.9),
                (PLUCK, 0.16, 0.1, 64, 9, 0.7),
                (PLUCK, 0.26, 0.14, 53, 10, 0.9),
                (WHOOSH, 0.0, 0.42, 100, -6, 0.08),
            ],
        ),
        SoundEffect::Stun => (
            0.3,
            &[
                (BELL, 0.0, 0.18, 88, -1, 1.0),
                (BELL, 0.08, 0.18, 83, 1, 0.9),
                (BELL, 0.16, 0.18, 87, -1, 0.7),
                (BELL, 0.24, 0.18, 82, 1, 0.6),
                (BELL, 0.32, 0.26, 86, -2, 0.45),
            ],
        ),
        SoundEffect::Block => (
            0.46,
            &[
                (METAL, 0.0, 0.3, 76, 0, 1.0),
                (BURST, 0.0, 0.05, 100, 0, 0.7),
                (DRUM, 0.0, 0.1, 57, -5, 0.6),
            ],
        ),
        SoundEffect::Reward => (
            0.34,
            &[
                (BELL, 0.0, 0.16, 79, 0, 0.8),
                (BELL, 0.08, 0.5, 84, 0, 1.0),
                (BELL, 0.16, 0.55, 91, 0, 0.5),
            ],
        ),
        SoundEffect::Hit => (
            0.55,
            &[
                (DRUM, 0.0, 0.17, 57, -14, 1.0),
                (BURST, 0.0, 0.11, 90, -12, 1.1),
            ],
        ),
        SoundEffect::HeavyHit => (
            0.7,
            &[
                (DRUM, 0.0, 0.38, 50, -16, 1.0),
                (BURST, 0.0, 0.28, 86, -24, 1.2),
                (DRUM, 0.05, 0.25, 45, -9, 0.5),
            ],
        ),
        SoundEffect::Bomb => (
            0.75,
            &[
                (BURST, 0.0, 0.18, 92, -20, 0.7),
                (BURST, 0.01, 1.0, 69, -30, 1.5),
                (DRUM, 0.0, 0.7, 45, -16, 1.0),
            ],
        ),
        SoundEffect::Death => (
            0.42,
            &[
                (REED, 0.0, 0.45, 69, -21, 0.8),
                (DRUM, 0.36, 0.26, 48, -9, 1.0),
                (BURST, 0.36, 0.3, 70, -9, 0.5),
            ],
        ),
        SoundEffect::Defeat => (
            0.4,
            &[
                (FLUTE, 0.0, 0.4, 69, 0, 0.8),
                (FLUTE, 0.34, 0.4, 65, 0, 0.8),
                (FLUTE, 0.68, 0.4, 64, 0, 0.8),
                (FLUTE, 1.02, 1.2, 57, 0, 0.9),
                (PLUCK, 0.0, 1.0, 50, 0, 0.6),
                (PLUCK, 1.02, 1.3, 45, 0, 0.6),
                (PAD, 0.9, 1.4, 60, 0, 0.35),
            ],
        ),
        SoundEffect::Victory => (
            0.5,
            &[
                (REED, 0.0, 0.15, 67, 0, 0.8),
                (REED, 0.13, 0.15, 72, 0, 0.8),
                (REED, 0.26, 0.15, 76, 0, 0.8),
                (REED, 0.39, 0.28, 79, 0, 0.8),
                (REED, 0.65, 0.15, 74, 0, 0.8),
                (BELL, 0.78, 1.3, 84, 0, 0.8),
                (REED, 0.78, 1.1, 76, 0, 0.5),
                (FLUTE, 0.78, 1.2, 67, 0, 0.4),
                (PLUCK, 0.39, 0.4, 55, 0, 0.6),
                (PLUCK, 0.78, 1.3, 48, 0, 0.7),
            ],
        ),
    }
}

fn note_of(row: &NoteRow) -> Note {
    let &(timbre, start, length, pitch, slide, level) = row;
    Note {
        timbre,
        start,
        length,
        pitch: pitch.into(),
        slide: slide.into(),
        level,
    }
}

pub fn render(effect: SoundEffect) -> Vec<f32> {
    let (peak, rows) = table(effect);
    let notes: Vec<Note> = rows.iter().map(note_of).collect();
    let seconds = notes
        .iter()
        .map(|note| note.start + note.length)
        .fold(0.0, f32::max);
    synth::scaled_to_peak(synth::render(&notes, seconds), peak)
}
