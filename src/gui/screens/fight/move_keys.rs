//! The keys that play moves. A digit that is held repeats.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::command::FightCommand;
use super::sets::FightPanel;
use crate::gui::keys::Hotkeys;
use crate::gui::pace::Pace;
use crate::gui::platform::clock::Clock;
use crate::rules::Move;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, play_by_keys.in_set(FightPanel::Keys));
}

/// In seconds.
const REPEAT_AFTER: f64 = 0.45;
const REPEAT_EVERY: f64 = 0.09;

/// The digit that plays a move.
pub fn digit_of(choice: Move) -> usize {
    choice as usize + 1
}

/// The move whose digit is down, and when it next repeats.
#[derive(Default)]
struct Held(Option<(Move, f64)>);

fn play_by_keys(
    keys: Res<Hotkeys>,
    clock: Res<Clock>,
    mut held: Local<Held>,
    mut orders: MessageWriter<FightCommand>,
    mut pace: ResMut<Pace>,
) {
    for press in keys.presses() {
        // Some layouts put a move's symbol on another move's digit. The symbol was what was meant.
        let by_symbol = Move::parse(&press.text);
        let by_digit = Move::ALL.into_iter().find(|&choice| press.digit == Some(digit_of(choice)));
        if let Some(choice) = by_symbol.or(by_digit) {
            orders.write(FightCommand::Play(choice));
            held.0 = by_symbol.is_none().then_some((choice, clock.now + REPEAT_AFTER));
        }
    }
    held.0.take_if(|(choice, _)| !keys.is_digit_down(digit_of(*choice)));
    if let Some((choice, next)) = &mut held.0 {
        if clock.now >= *next {
            *next = clock.now + REPEAT_EVERY;
            orders.write(FightCommand::Play(*choice));
        }
        pace.at_once();
    }
}
