//! The public plugin, with nothing else of the window.

use bevy::prelude::*;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::harness_over;
use crate::battle::{Battle, CreatureId, Dice, DwemthysArray, Life, Roster};
use crate::gui::StatusPanelPlugin;
use crate::scenario::Scenario;

fn sees(harness: &mut Harness<App>, text: &str) -> bool {
    harness.run_steps(2);
    harness.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn it_needs_no_fight_no_font_and_no_creature() {
    let mut app = App::new();
    app.add_plugins(StatusPanelPlugin);
    let mut harness = harness_over(app);
    assert!(!sees(&mut harness, "life"));

    let world = harness.state_mut().world_mut();
    world.start_battle(
        Scenario::open("classic").unwrap(),
        Dice::Seeded { seed: 1, run: 0 },
    );
    let hero = Roster::find(world, CreatureId::HERO).unwrap().id();
    let foe = world.resource::<DwemthysArray>().head().unwrap();
    world.entity_mut(hero).insert(Life(7));
    for text in [
        "Rabbit",
        "Hero life 7 / 10",
        "Hero bombs 3",
        "Industrial Raver Monkey",
        "Foe life 46 / 46",
        "1 of 6",
    ] {
        assert!(sees(&mut harness, text), "{text}");
    }

    harness.state_mut().world_mut().despawn(foe);
    assert!(sees(&mut harness, "Hero life"));
    assert!(!sees(&mut harness, "Industrial Raver Monkey"));

    harness.state_mut().world_mut().despawn(hero);
    assert!(!sees(&mut harness, "Hero life"));
}
