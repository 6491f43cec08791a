//! The keys that play moves. A digit that is held repeats, but not in a lesson or a run, where every turn counts.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use super::command::FightCommand;
use super::sets::FightPanel;
use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::pace::Pace;
use crate::gui::platform::clock::Clock;
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::Move;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        play_by_keys.in_set(FightPanel::Keys),
    );
}

/// In seconds.
const REPEAT_AFTER: f64 = 0.45;
const REPEAT_EVERY: f64 = 0.09;

/// The digit that is down, its move, and when that next repeats.
#[derive(Default)]
struct Held(Option<(usize, Move, f64)>);

fn play_by_keys(
    keys: Res<Hotkeys>,
    clock: Res<Clock>,
    (cast, setting): (Res<Cast>, Res<CurrentSetting>),
    mut held: Local<Held>,
    mut orders: MessageWriter<FightCommand>,
    mut pace: ResMut<Pace>,
) {
    let moves = cast.scenario.hero_moves();
    for press in keys.presses() {
        // Some layouts put a move's symbol on another move's digit. The symbol was what was meant.
        let by_symbol = Move::parse(&press.text).filter(|id| moves.contains(id));
        let by_digit = press
            .digit
            .and_then(|digit| moves.get(digit.checked_sub(1)?).copied());
        if let Some(choice) = by_symbol.or(by_digit) {
            orders.write(FightCommand::Play(choice));
            held.0 = press
                .digit
                .filter(|_| by_symbol.is_none())
                .map(|digit| (digit, choice, clock.now + REPEAT_AFTER));
        }
    }
    held.0
        .take_if(|(digit, ..)| setting.0.is_some() || !keys.is_digit_down(*digit));
    if let Some((_, choice, next)) = &mut held.0 {
        if clock.now >= *next {
            *next = clock.now + REPEAT_EVERY;
            orders.write(FightCommand::Play(*choice));
        }
        pace.at_once();
    }
}
