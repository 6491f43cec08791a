use egui::Key;

use super::Player;
use crate::battle::{Battle, BattleInternals, DwemthysArray, Life, Outcome, Strength};
use crate::gui::action::Action;
use crate::rules::Move;

#[test]
fn the_plates_read_live_components() {
    let mut player = Player::fighting_built_in("classic", 1);
    for text in
        ["IndustrialRaverMonkey", "Hero life 10 / 10", "Foe life 46 / 46", "Hero bombs 3", "Foe charisma 91", "1 of 6"]
    {
        assert!(player.sees(text), "{text}");
    }
    let foe = player.world().resource::<DwemthysArray>().head().unwrap();
    player.world().entity_mut(foe).insert((Life(17), Strength(1234)));
    player.frames(1);
    assert!(player.sees("Foe life 17 / 46") && player.sees("Foe strength 1234"));
}

#[test]
fn cards_and_keys_play_the_fight_that_the_seed_fixes() {
    let mut player = Player::fighting_built_in("fighters", 2);
    assert!(player.sees("Bomb: 0–87 damage, kill 86%, die 0%"));
    player.click("Lettuce");
    player.press(&[Key::Num1, Key::Num2]);
    player.harness.event(egui::Event::Text("*".into()));
    player.frames(3);

    let mut twin = Player::fighting_built_in("fighters", 2);
    for choice in [Move::Lettuce, Move::Boomerang, Move::Sword, Move::Bomb] {
        twin.world().play(choice).unwrap();
    }
    assert_eq!(player.status(), twin.status());
    assert!(player.sees("Turn 4: bomb") && player.sees("[Healthy lettuce gives you"));
}

#[test]
fn a_held_key_repeats_until_it_is_let_go() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.harness.key_down(Key::Num3);
    player.frames(10);
    player.harness.key_up(Key::Num3);
    player.frames(2);
    let turns = player.status().turns;
    player.frames(5);
    assert!(turns > 5 && player.status().turns == turns);
}

#[test]
fn a_rewind_keeps_the_dice_and_is_marked() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num1, Key::Num2, Key::Num3]);
    let end = player.status();
    player.press(&[Key::Z, Key::Z]);
    assert!(player.status().turns == 1 && player.sees("rewound"));
    player.press(&[Key::Y, Key::Num3]);
    assert_eq!(player.status(), end);
    player.press(&[Key::Z, Key::Z, Key::Num4, Key::Y]);
    assert_eq!((player.status().turns, player.status().hero_stats.bombs), (2, 2));
}

#[test]
fn a_defeat_is_reviewed_and_retried_on_new_dice() {
    let mut player = Player::fighting_built_in("scuba", 1);
    player.press(&[Key::H]);
    player.wait_for("★ wins 58%");
    while player.status().outcome.is_none() {
        player.press(&[Key::Num1]);
    }
    player.wait_for("Turn 1: boomerang cost");
    assert!(player.sees("Defeat") && player.sees("Marked as hinted"));
    let dice = player.world().ledger().dice.clone();
    player.press(&[Key::Enter]);
    assert!(player.status().turns == 0 && player.world().ledger().dice != dice);
}

#[test]
fn autoplay_steps_skips_pauses_on_a_condition_and_yields_to_the_player() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::A, Key::T]);
    assert_eq!(player.status().turns, 1);
    player.press(&[Key::F]);
    player.wait_until("the next foe", |player| player.status().fallen == 1);

    player.enter("Pause when", "foe_life < 100");
    player.press(&[Key::F]);
    player.wait_for("Paused: foe_life < 100");
    assert!(player.status().foe_stats.life < 100 && player.status().fallen == 1);

    player.press(&[Key::P, Key::Num3]);
    let turns = player.status().turns;
    player.frames(12);
    assert_eq!(player.status().turns, turns);
    player.enter("Strategy", "swrod");
    player.wait_for("did you mean \"sword\"");
}

#[test]
fn the_dragon_falls() {
    let mut player = Player::new();
    player.act(Action::WatchTheDragonFall);
    player.wait_until("the end", |player| player.status().outcome.is_some());
    assert_eq!((player.status().outcome, player.status().turns), (Some(Outcome::Won), 201_397));
}

#[test]
fn an_idle_fight_asks_for_no_frame() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::Num1]);
    assert!(player.harness.state_mut().0.take_pace().is_zero());
    let falls_asleep = (0..5_000).any(|_| {
        player.frames(1);
        player.harness.state_mut().0.take_pace().as_secs() > 60
    });
    assert!(falls_asleep);
}
