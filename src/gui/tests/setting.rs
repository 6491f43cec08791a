//! A fight that is part of a run.

use bevy::prelude::{MessageReader, ResMut, Resource, Update};
use egui::Key;

use super::Player;
use crate::battle::{BattleInternals, Dice, Record};
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Scenery;
use crate::gui::shared::navigation::{FightMarks, FightSource, LeaveFight, Setting, StartFight};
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

fn in_a_run() -> Player {
    let setting = Setting {
        scene: "lair".into(),
        caption: "The Lair, fight 9".into(),
        after_win: "Take a reward",
        after_loss: "End the run",
        is_boss: false,
        is_in_run: true,
        carries_life: true,
    };
    let (scenario, dice) = (
        Scenario::from_toml(ENCOUNTER).unwrap().into(),
        Dice::Seeded { seed: 1, run: 0 },
    );
    let mut player = Player::new();
    let count = |mut left: MessageReader<LeaveFight>, mut seen: ResMut<Departures>| {
        seen.0 += left.read().count()
    };
    player
        .harness
        .state_mut()
        .init_resource::<Departures>()
        .add_systems(Update, count);
    player.send(StartFight::new(
        FightSource::Part(scenario, dice, Record::default(), setting),
        None,
    ));
    player
}

#[test]
fn it_shows_its_setting_and_enter_leaves_it() {
    let mut player = in_a_run();
    assert!(
        [
            "The Lair, fight 9",
            "Hero life 10 / 30",
            "marks the run as aided"
        ]
        .iter()
        .all(|text| player.sees(text))
    );
    assert_eq!(
        player.world().resource::<Scenery>().figures[0].picture,
        Picture::scene("lair")
    );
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
    assert_eq!(
        (player.status().turns, player.world().ledger().dice.clone()),
        (1, Dice::Seeded { seed: 1, run: 0 })
    );
}

#[test]
fn a_loss_is_reviewed_and_rewinding_from_there_is_marked() {
    let mut player = in_a_run();
    player.press(&[Key::Num2, Key::Num2]);
    player.wait_for("your choices cost 100 points and the dice gave nothing; on turn 1, jab was better than idle");
    assert!(
        player.sees("End the run") && player.sees("Hero life 0 / 30") && !player.sees("new dice")
    );
    player.click("A. Turn 1");
    assert!(player.status().turns == 0 && player.world().resource::<FightMarks>().0.rewound);
}

#[test]
fn a_hint_and_autoplay_are_each_marked() {
    let mut player = in_a_run();
    player.press(&[Key::H]);
    player.wait_for("★ keeps ≈5 life");
    assert_eq!(
        player.world().resource::<FightMarks>().0,
        Marks {
            hinted: true,
            ..Marks::default()
        }
    );
    let mut player = in_a_run();
    player.press(&[Key::A, Key::T]);
    assert_eq!(
        player.world().resource::<FightMarks>().0,
        Marks {
            autoplayed: true,
            ..Marks::default()
        }
    );
}
