//! Keys that act on the screen, as against those typed into a field.

use bevy::prelude::*;
use egui::{Event, Key, Ui};

pub fn plugin(app: &mut App) {
    app.init_resource::<Hotkeys>();
}

/// The digit keys, by their value.
const DIGITS: [Key; 10] = [
    Key::Num0,
    Key::Num1,
    Key::Num2,
    Key::Num3,
    Key::Num4,
    Key::Num5,
    Key::Num6,
    Key::Num7,
    Key::Num8,
    Key::Num9,
];

/// A key that went down in this pass.
#[derive(Default)]
pub struct Press {
    /// Set for a digit key, whatever the layout prints on it, but not for the system's repeats.
    pub digit: Option<usize>,
    pub text: String,
}

#[derive(Resource, Default)]
pub struct Hotkeys {
    /// Whether keys belong to a text field or a dialog, and so are no hotkeys.
    pub is_typing: bool,
    presses: Vec<Press>,
    /// egui's own record goes by the letter, which Shift may change between a press and its release.
    digits_down: [bool; DIGITS.len()],
}

impl Hotkeys {
    pub fn pressed(&self, ui: &Ui, key: Key) -> bool {
        if self.is_typing {
            return false;
        }
        match digit_of(key) {
            Some(digit) => self.presses().any(|press| press.digit == Some(digit)),
            None => ui.input(|input| {
                input.key_pressed(key) && !input.modifiers.command && !input.modifiers.alt
            }),
        }
    }

    pub fn presses(&self) -> impl Iterator<Item = &Press> {
        let presses: &[Press] = if self.is_typing { &[] } else { &self.presses };
        presses.iter()
    }

    pub fn is_digit_down(&self, digit: usize) -> bool {
        !self.is_typing && self.digits_down[digit]
    }

    /// Takes in a pass's events.
    pub fn read(&mut self, events: &[Event]) {
        self.presses.clear();
        let mut follows_text = false;
        for event in events {
            match *event {
                Event::Text(ref text) => self.presses.push(Press {
                    digit: None,
                    text: text.clone(),
                }),
                Event::WindowFocused(false) => self.digits_down = default(),
                Event::Key {
                    key,
                    physical_key,
                    pressed,
                    modifiers,
                    ..
                } => {
                    if let Some(digit) = physical_key.and_then(digit_of).or(digit_of(key)) {
                        let is_new_press = pressed && !self.digits_down[digit];
                        self.digits_down[digit] = pressed;
                        if is_new_press && !modifiers.command && !is_navigation(key) {
                            self.press_digit(digit, follows_text);
                        }
                    }
                }
                _ => {}
            }
            follows_text = matches!(event, Event::Text(_));
        }
    }

    /// A key's text comes just before it, and the two are one press.
    fn press_digit(&mut self, digit: usize, follows_text: bool) {
        if !follows_text {
            self.presses.push(Press::default());
        }
        let press = self.presses.last_mut().expect("a text is a press");
        press.digit = Some(digit);
    }
}

/// A dialog runs this before the screen is drawn, so that the screen sees no key.
pub fn take_keys(mut keys: ResMut<Hotkeys>) {
    keys.is_typing = true;
}

fn digit_of(key: Key) -> Option<usize> {
    DIGITS.iter().position(|&digit| digit == key)
}

/// What the number pad's keys are while Num Lock is off.
fn is_navigation(key: Key) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, End, Home, Insert, PageDown, PageUp};
    matches!(
        key,
        ArrowDown | ArrowLeft | ArrowRight | ArrowUp | End | Home | Insert | PageDown | PageUp
    )
}
