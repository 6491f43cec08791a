//! A stunned hero has nothing to choose, so its turn passes by itself once the last has been seen.

use bevy::prelude::*;

use super::animation::Animation;
use crate::battle::{Battle, BattleInternals};
use crate::gui::pace::Pace;
use crate::gui::platform::clock::Clock;
use crate::gui::screens::fight::state::{CurrentDuel, FightCommand, FightStep, OpenTools};
use crate::gui::shared::navigation::Screen;

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        pass_stunned_turn
            .in_set(FightStep::Summarise)
            .run_if(in_state(Screen::Fight)),
    );
}

fn pass_stunned_turn(world: &mut World) {
    let duel = world.resource::<CurrentDuel>();
    let tools = world.resource::<OpenTools>();
    // Whoever has rewound, or has a tool open, wants to look at this turn.
    let is_looked_at =
        duel.record_before_rewind.is_some() || tools.dock.is_some() || tools.shows_autoplay;
    if is_looked_at
        || duel.is_mid_turn()
        || world.status().is_over()
        || world.state().hero.stun == 0
    {
        return;
    }

    if !world
        .resource::<Animation>()
        .is_showing(world.resource::<Clock>().now)
    {
        let scenario = &world.cast().scenario;
        let any_move = scenario.rulebook().fallback(scenario.hero_moves());
        world.write_message(FightCommand::Play(any_move));
    }
    world.resource_mut::<Pace>().at_once();
}
