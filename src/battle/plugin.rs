use bevy::prelude::*;

use super::components::register_components;
use super::schedule::Stored;
use super::{Battle, BattleInternals, Happening, drive};
use crate::rules::Move;

/// Lets an app's systems play by [`PlayMove`] messages, and hear the [`Happening`]s of those turns.
/// Each frame it also sees to a hero or a foe that the app has killed between turns.
pub struct BattlePlugin;

impl Plugin for BattlePlugin {
    fn build(&self, app: &mut App) {
        register_components(app.world_mut());
        app.add_message::<PlayMove>()
            .add_message::<Happening>()
            .add_systems(
                Update,
                (settle_deaths, play_moves)
                    .chain()
                    .in_set(BattleSystems)
                    .run_if(resource_exists::<Stored>),
            );
    }
}

/// The place in [`Update`] where [`PlayMove`] messages are played.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BattleSystems;

/// Asks for a turn. One that is refused does nothing.
#[derive(Message, Clone, Copy, Debug)]
pub struct PlayMove(pub Move);

fn settle_deaths(world: &mut World) {
    if drive::settle(world) {
        world.write_message_batch(world.happenings().to_vec());
    }
}

fn play_moves(world: &mut World, mut asked: Local<Vec<Move>>, mut told: Local<Vec<Happening>>) {
    asked.extend(
        world
            .resource_mut::<Messages<PlayMove>>()
            .drain()
            .map(|PlayMove(choice)| choice),
    );

    for choice in asked.drain(..) {
        told.extend(world.play(choice).unwrap_or_default());
        world.write_message_batch(told.drain(..));
    }
}
