//! The keys that play moves.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;

use crate::battle::Cast;
use crate::gui::keys::Hotkeys;
use crate::gui::pace::Pace;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{FightCommand, FightPanel};
use crate::gui::shared::navigation::CurrentSetting;
use crate::rules::Move;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        play_by_keys.in_set(FightPanel::Keys),
    );
}

const SECONDS_BEFORE_REPEAT: f64 = 0.45;
const SECONDS_BETWEEN_REPEATS: f64 = 0.09;

/// A digit that is down, and so plays its move again and again.
struct HeldDigit {
    digit: usize,
    choice: Move,
    repeats_at: f64,
}

fn play_by_keys(
    keys: Res<Hotkeys>,
    clock: Res<Clock>,
    cast: Res<Cast>,
    setting: Res<CurrentSetting>,
    mut held: Local<Option<HeldDigit>>,
    mut fight_commands: MessageWriter<FightCommand>,
    mut pace: ResMut<Pace>,
) {
    let moves = cast.scenario.hero_moves();
    for press in keys.presses() {
        // Some layouts put a move's symbol on another move's digit. The symbol is what was meant.
        if let Some(choice) = Move::parse(&press.text)
            && moves.contains(&choice)
        {
            fight_commands.write(FightCommand::Play(choice));
            *held = None;
        } else if let Some(digit @ 1..) = press.digit
            && let Some(&choice) = moves.get(digit - 1)
        {
            fight_commands.write(FightCommand::Play(choice));
            *held = Some(HeldDigit {
                digit,
                choice,
                repeats_at: clock.now + SECONDS_BEFORE_REPEAT,
            });
        }
    }

    // In a lesson or an expedition every turn counts, so no key repeats.
    let may_repeat = setting.0.is_none();
    held.take_if(|held| !may_repeat || !keys.is_digit_down(held.digit));

    if let Some(held) = &mut *held {
        if clock.now >= held.repeats_at {
            held.repeats_at = clock.now + SECONDS_BETWEEN_REPEATS;
            fight_commands.write(FightCommand::Play(held.choice));
        }
        pace.at_once();
    }
}
