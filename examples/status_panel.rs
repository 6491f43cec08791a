//! The status panel in an app of your own. Press Space to swing the sword.
//!
//! `cargo run --example status_panel`

use bevy::prelude::*;
use bevy_egui::EguiPlugin;
use dwemthy::battle::{Battle, BattlePlugin, Dice, PlayMove};
use dwemthy::{InputError, Move, Scenario, StatusPanelPlugin};

fn main() -> Result<AppExit, InputError> {
    let mut app = App::new();
    app.add_plugins((
        DefaultPlugins,
        EguiPlugin::default(),
        BattlePlugin,
        StatusPanelPlugin,
    ))
    .add_systems(Startup, spawn_camera)
    .add_systems(Update, swing_on_space);

    let scenario = Scenario::open("fighters")?;
    let dice = Dice::Seeded { seed: 1, run: 0 };
    app.world_mut().start_battle(scenario, dice);
    Ok(app.run())
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn(Camera2d);
}

fn swing_on_space(keys: Res<ButtonInput<KeyCode>>, mut moves: MessageWriter<PlayMove>) {
    if keys.just_pressed(KeyCode::Space) {
        moves.write(PlayMove(Move::Sword));
    }
}
