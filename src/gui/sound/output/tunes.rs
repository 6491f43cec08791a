//! The notes of each theme.

use super::synth::{BELL, FLUTE, REED, Timbre};
use crate::gui::sound::order::Theme;

pub const STEPS_A_BAR: usize = 8;

pub struct ThemeScore {
    pub step_seconds: f32,
    pub lead: Timbre,
    /// How long a note of the melody sounds, unless it is held.
    pub lead_steps: f32,
    /// For each step of a bar, which note of its chord is plucked.
    pub accompaniment: &'static str,
    /// For each step of a bar, `o` is a drum and `x` a shaker.
    pub drums: &'static str,
    /// A chord and its melody, in which `-` holds a note and `.` rests.
    pub bars: [(&'static str, &'static str); 16],
}

pub fn tune(theme: Theme) -> ThemeScore {
    match theme {
        Theme::Title => TITLE,
        Theme::Fight => FIGHT,
        Theme::Arcade => ARCADE,
        Theme::Lair => LAIR,
        Theme::Boss => BOSS,
    }
}

// A bass note, and three above it.
const C_MAJOR: &str = "C3 G3 C4 E4";
const D_MINOR: &str = "D3 A3 D4 F4";
const E_MINOR: &str = "E3 G3 B3 E4";
const E_MAJOR: &str = "E3 G#3 B3 E4";
const F_MAJOR: &str = "F2 A3 C4 F4";
const G_MAJOR: &str = "G2 G3 B3 D4";
const A_MINOR: &str = "A2 A3 C4 E4";

/// A music box, in C major.
const TITLE: ThemeScore = ThemeScore {
    step_seconds: 0.38,
    lead: BELL,
    lead_steps: 3.0,
    accompaniment: "0.1.2.3.",
    drums: "",
    bars: [
        (C_MAJOR, "E5  -   G5  -   C5  -   D5  E5"),
        (A_MINOR, "A4  -   -   -   C5  -   E5  -"),
        (F_MAJOR, "F5  -   E5  -   C5  -   A4  C5"),
        (G_MAJOR, "D5  -   -   -   .   .   G4  -"),
        (C_MAJOR, "E5  -   G5  -   C6  -   B5  G5"),
        (A_MINOR, "A5  -   -   -   E5  -   C5  -"),
        (D_MINOR, "D5  -   F5  -   A5  -   G5  F5"),
        (G_MAJOR, "D5  -   -   -   B4  -   D5  -"),
        (F_MAJOR, "C5  -   F5  -   A5  -   -   G5"),
        (E_MINOR, "G5  -   E5  -   B4  -   -   -"),
        (D_MINOR, "A4  -   D5  -   F5  -   E5  D5"),
        (G_MAJOR, "B4  -   D5  -   G5  -   -   -"),
        (C_MAJOR, "E5  -   G5  -   C5  -   D5  E5"),
        (F_MAJOR, "A5  -   -   -   F5  -   C5  -"),
        (G_MAJOR, "D5  -   E5  D5  B4  -   G4  -"),
        (C_MAJOR, "C5  -   -   -   -   -   .   ."),
    ],
};

/// A walking tune, in A minor.
const FIGHT: ThemeScore = ThemeScore {
    step_seconds: 0.28,
    lead: FLUTE,
    lead_steps: 1.1,
    accompaniment: "0.210.23",
    drums: "o..xo.x.",
    bars: [
        (A_MINOR, "A4  -   C5  D5  E5  -   -   ."),
        (G_MAJOR, "D5  -   B4  -   G4  -   -   ."),
        (F_MAJOR, "A4  -   C5  -   F5  -   E5  C5"),
        (E_MINOR, "B4  -   -   -   .   .   .   ."),
        (A_MINOR, "A4  -   C5  D5  E5  -   A5  -"),
        (G_MAJOR, "G5  -   D5  -   B4  -   D5  -"),
        (F_MAJOR, "C5  -   A4  -   F4  -   A4  C5"),
        (E_MINOR, "E5  -   -   -   .   .   .   ."),
        (C_MAJOR, "G5  -   E5  .   G5  -   E5  C5"),
        (G_MAJOR, "D5  -   -   .   B4  C5  D5  -"),
        (D_MINOR, "F5  -   D5  .   F5  -   D5  A4"),
        (A_MINOR, "C5  -   -   .   A4  B4  C5  -"),
        (F_MAJOR, "A4  -   C5  -   F5  -   -   E5"),
        (G_MAJOR, "D5  -   B4  -   G4  -   B4  -"),
        (E_MINOR, "E5  -   -   D5  B4  -   G4  -"),
        (A_MINOR, "A4  -   -   -   -   .   .   ."),
    ],
};

/// A slot machine, in G mixolydian.
const ARCADE: ThemeScore = ThemeScore {
    step_seconds: 0.25,
    lead: REED,
    lead_steps: 0.8,
    accompaniment: "0.20.310",
    drums: "o.x.o.xx",
    bars: [
        (G_MAJOR, "G4  .   B4  D5  .   B4  D5  ."),
        (F_MAJOR, "F5  -   .   C5  .   A4  C5  ."),
        (C_MAJOR, "E5  .   C5  G4  .   C5  E5  ."),
        (G_MAJOR, "D5  -   -   .   .   .   .   ."),
        (G_MAJOR, "G4  .   B4  D5  .   B4  G5  ."),
        (F_MAJOR, "F5  -   .   C5  .   A4  F5  ."),
        (C_MAJOR, "E5  .   G5  E5  .   D5  C5  ."),
        (G_MAJOR, "B4  -   G4  -   .   .   .   ."),
        (E_MINOR, "E5  E5  .   B4  .   G4  B4  ."),
        (A_MINOR, "C5  C5  .   E5  .   C5  A4  ."),
        (D_MINOR, "D5  D5  .   F5  .   D5  A4  ."),
        (F_MAJOR, "C5  -   A4  -   C5  -   F5  ."),
        (G_MAJOR, "G5  .   D5  B4  .   D5  G5  ."),
        (F_MAJOR, "F5  .   C5  A4  .   C5  F5  ."),
        (C_MAJOR, "E5  .   D5  C5  .   G4  A4  ."),
        (G_MAJOR, "G4  -   -   .   .   .   .   ."),
    ],
};

/// Drips in the dark, in D dorian.
const LAIR: ThemeScore = ThemeScore {
    step_seconds: 0.34,
    lead: BELL,
    lead_steps: 3.5,
    accompaniment: "0..20.1.",
    drums: "o.....x.",
    bars: [
        (D_MINOR, "D5  -   -   -   A4  -   -   -"),
        (D_MINOR, "F5  -   E5  -   D5  -   .   ."),
        (C_MAJOR, "E5  -   -   -   G4  -   -   -"),
        (A_MINOR, "A4  -   -   -   .   .   .   ."),
        (D_MINOR, "D5  -   -   -   A5  -   -   -"),
        (F_MAJOR, "G5  -   F5  -   C5  -   .   ."),
        (E_MINOR, "B4  -   -   -   E5  -   G5  -"),
        (A_MINOR, "E5  -   -   -   .   .   .   ."),
        (F_MAJOR, "A5  -   -   -   F5  -   C5  -"),
        (G_MAJOR, "B4  -   -   -   D5  -   .   ."),
        (D_MINOR, "F5  -   -   -   D5  -   A4  -"),
        (A_MINOR, "C5  -   -   -   .   .   E5  -"),
        (D_MINOR, "F5  -   E5  -   D5  -   A4  -"),
        (C_MAJOR, "G4  -   -   -   C5  -   E5  -"),
        (A_MINOR, "E5  -   -   -   C5  -   A4  -"),
        (D_MINOR, "D5  -   -   -   .   .   .   ."),
    ],
};

/// A march, in A harmonic minor.
const BOSS: ThemeScore = ThemeScore {
    step_seconds: 0.22,
    lead: REED,
    lead_steps: 1.0,
    accompaniment: "00201032",
    drums: "o.xoo.x.",
    bars: [
        (A_MINOR, "A4  -   -   E4  A4  -   B4  C5"),
        (A_MINOR, "B4  -   A4  -   E4  -   -   ."),
        (F_MAJOR, "F4  -   -   A4  C5  -   D5  C5"),
        (E_MAJOR, "B4  -   -   -   G#4 -   -   ."),
        (A_MINOR, "A4  -   -   E4  A4  -   C5  E5"),
        (D_MINOR, "F5  -   E5  -   D5  -   A4  ."),
        (F_MAJOR, "C5  -   -   D5  C5  -   A4  -"),
        (E_MAJOR, "B4  -   -   -   -   .   .   ."),
        (D_MINOR, "D5  -   D5  .   F5  -   D5  ."),
        (A_MINOR, "C5  -   C5  .   E5  -   C5  ."),
        (F_MAJOR, "A4  -   C5  -   F5  -   E5  D5"),
        (E_MAJOR, "E5  -   -   -   B4  -   G#4 -"),
        (A_MINOR, "A4  -   C5  -   E5  -   A5  -"),
        (D_MINOR, "F5  -   -   E5  D5  -   F5  -"),
        (E_MAJOR, "E5  -   D5  -   B4  -   G#4 -"),
        (A_MINOR, "A4  -   -   -   -   .   .   ."),
    ],
};
