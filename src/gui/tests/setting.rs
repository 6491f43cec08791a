//! A fight that is part of a run.

use bevy::prelude::{MessageReader, ResMut, Resource, Update};
use egui::Key;

use super::Player;
use crate::battle::{BattleInternals, Dice, Record};
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Scenery;
use crate::gui::shared::navigation::{
    FightMarks, FightSetting, FightSource, LeaveFight, StartFight,
};
use crate::save::Marks;
use crate::scenario::Scenario;

/// Two jabs win, and two turns of idling lose.
const ENCOUNTER: &str = "
hero = 'Monk'
array = ['Ogre']
rules = { magick = false }
[moves]
jab = { damage = 2 }
idle = {}
club = { damage = 5 }
[creatures]
Monk = { life = 10, max_life = 30, moves = ['jab', 'idle'] }
Ogre = { life = 4, moves = ['club'] }";

#[derive(Resource, Default)]
struct Departures(usize);

fn count_departures(mut left: MessageReader<LeaveFight>, mut departures: ResMut<Departures>) {
    departures.0 += left.read().count();
}

fn marks(player: &mut Player) -> Marks {
    player.world().resource::<FightMarks>().0
}

fn in_a_run() -> Player {
    let setting = FightSetting {
        scene: "lair".into(),
        caption: "The Lair, fight 9".into(),
        after_win: "Take a reward",
        after_loss: "End the run",
        is_boss: false,
        is_in_run: true,
        carries_life: true,
        notes: Default::default(),
    };
    let scenario = Scenario::from_toml(ENCOUNTER).unwrap().into();
    let dice = Dice::Seeded { seed: 1, run: 0 };
    let source = FightSource::Part(scenario, dice, Record::default(), setting);

    let mut player = Player::new();
    let app = player.harness.state_mut();
    app.init_resource::<Departures>();
    app.add_systems(Update, count_departures);
    player.send(StartFight::new(source, None));
    player
}

#[test]
fn it_shows_its_setting_and_enter_leaves_it() {
    let mut player = in_a_run();
    assert!(player.sees("The Lair, fight 9"));
    assert!(player.sees("Hero life 10 / 30"));
    assert!(player.sees("marks the run as aided"));
    let backdrop = &player.world().resource::<Scenery>().figures[0];
    assert_eq!(backdrop.picture, Picture::scene("lair"));

    player.press(&[Key::Num1, Key::Num1]);
    player.wait_for("Take a reward");
    player.press(&[Key::Enter]);
    assert_eq!(player.world().resource::<Departures>().0, 1);
}

#[test]
fn nothing_puts_it_on_new_dice() {
    let mut player = in_a_run();
    player.press(&[Key::Num1, Key::R, Key::C]);
    player.enter("Console input", "restart()");
    player.wait_for("part of a run");
    assert_eq!(player.status().turns, 1);
    let dice = player.world().ledger().dice.clone();
    assert_eq!(dice, Dice::Seeded { seed: 1, run: 0 });
}

#[test]
fn a_loss_is_reviewed_and_rewinding_from_there_is_marked() {
    let mut player = in_a_run();
    player.press(&[Key::Num2, Key::Num2]);
    player.wait_for("Turn 1: idle cost 5 life, 100% of a win; jab was better");
    assert!(player.sees("End the run"));
    assert!(player.sees("Hero life 0 / 30"));
    assert!(!player.sees("new dice"));

    player.click("A. Turn 1");
    assert_eq!(player.status().turns, 0);
    assert!(marks(&mut player).rewound);
}

#[test]
fn a_hint_and_autoplay_are_each_marked() {
    let mut player = in_a_run();
    player.press(&[Key::H]);
    player.wait_for("★ keeps ≈5 life");
    let only_hinted = Marks {
        hinted: true,
        ..Marks::default()
    };
    assert_eq!(marks(&mut player), only_hinted);

    let mut player = in_a_run();
    player.press(&[Key::A, Key::T]);
    let only_autoplayed = Marks {
        autoplayed: true,
        ..Marks::default()
    };
    assert_eq!(marks(&mut player), only_autoplayed);
}
