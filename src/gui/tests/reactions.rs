//! Triggers, cooldowns, blows and a foe's strategy, as the window shows them.

use bevy::time::TimeUpdateStrategy;
use egui::Key;

use super::{FRAME, Player};
use crate::scenario::Scenario;

/// It has no dice, so each turn can be worked out on paper.
const BOUT: &str = "
hero = 'Pupil'
array = ['Master']
rules = { magick = false, overheal = false }
[moves]
flurry = { damage = 2, times = 3 }
parry = { guard = 3, quick = true, cooldown = 2 }
cut = { damage = 5 }
rage = { damage = 9 }
[triggers]
thorns = { on = 'hurt', when = 'blocked > 0', damage = 'blocked' }
[creatures]
Pupil = { life = 30, moves = ['flurry', 'parry'], triggers = ['thorns'] }
Master = { life = 40, moves = ['cut'], strategy = 'rage if life < 35' }";

fn bout() -> Player {
    Player::fighting(Scenario::from_toml(BOUT).unwrap(), 1)
}

#[test]
fn a_card_counts_every_blow_and_says_how_long_it_cools() {
    let mut player = bout();
    player.wait_for("Flurry: 6 damage, kill 0%, die 0%, 3 blows");
    player.wait_for("cooldown 2, quick, you take no hit");

    player.press(&[Key::Num2]);
    player.wait_for("Parry: rests 2 turns more");
    player.press(&[Key::Num2, Key::Num1]);
    player.wait_for("Parry: ready in 2 turns");
    assert_eq!(player.status().turns, 2);
}

#[test]
fn a_trigger_has_a_chip_and_a_line_and_the_intent_follows_the_strategy() {
    let mut player = bout();
    player.wait_for("Hero thorns");
    player.wait_for("Next: cut · 5 damage");
    assert!(
        !player.sees("may set off"),
        "there is no guard for thorns to answer"
    );

    player.press(&[Key::Num2]);
    player.wait_for("Next: cut · 2 damage, may set off thorns");
    player.press(&[Key::Num1]);
    player.wait_for("Pupil sets off thorns");
    player.wait_for("Next: rage · 9 damage");
    assert_eq!(player.status().foe_stats.life, 31);
}

#[test]
fn the_log_and_the_guard_chip_keep_time_with_the_animation() {
    let mut player = bout();
    player.press(&[Key::Num2]);
    player.wait_for("Hero guard 3");

    player.harness.key_press(Key::Num1);
    player.stop_the_clock();
    player.frames(4);
    assert!(player.sees("Turn 2: flurry") && player.sees("Hero guard 3"));
    assert!(!player.sees("You are hit for"));

    player
        .world()
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    player.wait_for("You are hit for 5.");
    player.wait_until("the spent guard has gone", |player| {
        !player.sees("Hero guard")
    });
}
