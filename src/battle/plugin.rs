//! Puts the fight in an app's frame loop.

use bevy::prelude::*;

use super::components::register_components;
use super::drive;
use super::happening::Happening;
use super::schedule::StoredSchedule;
use super::world_methods::{Battle, BattleInternals};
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
                (handle_outside_deaths, play_moves)
                    .chain()
                    .in_set(BattleSystems)
                    .run_if(resource_exists::<StoredSchedule>),
            );
    }
}

/// The place in [`Update`] where [`PlayMove`] messages are played.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BattleSystems;

/// Asks for a turn. One that is refused does nothing, and logs a warning that says why.
#[derive(Message, Clone, Copy, Debug)]
pub struct PlayMove(pub Move);

fn handle_outside_deaths(world: &mut World) {
    if drive::handle_outside_deaths(world) {
        world.write_message_batch(world.happenings().to_vec());
    }
}

fn play_moves(
    world: &mut World,
    mut asked: Local<Vec<PlayMove>>,
    mut happenings: Local<Vec<Happening>>,
) {
    asked.extend(world.resource_mut::<Messages<PlayMove>>().drain());
    for PlayMove(choice) in asked.drain(..) {
        match world.play(choice) {
            Ok(played) => happenings.extend(played),
            Err(refusal) => warn!("{choice} was refused: {refusal}"),
        }
        world.write_message_batch(happenings.drain(..));
    }
}
