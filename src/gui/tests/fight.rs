use egui::Key;

use super::Player;
use crate::battle::{
    Battle, BattleInternals, Command, DwemthysArray, Edit, Life, Outcome, Strength,
};
use crate::odds::{Pilot, Policy};
use crate::rules::Move;

#[test]
fn the_plates_read_live_components() {
    let mut player = Player::fighting_built_in("classic", 1);
    for text in [
        "Industrial Raver Monkey",
        "Hero life 10 / 10",
        "Foe life 46 / 46",
        "Hero bombs 3",
        "Foe charisma 91",
        "1 of 6",
    ] {
        assert!(player.sees(text), "{text}");
    }
    let foe = player.world().resource::<DwemthysArray>().head().unwrap();
    player
        .world()
        .entity_mut(foe)
        .insert((Life(17), Strength(1234)));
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

/// A key as `bevy_egui` reports it: its text, then what the layout makes of it and where it lies.
fn strike(player: &mut Player, text: &str, [down, up]: [Key; 2], physical: Key) {
    let event = |key, pressed| egui::Event::Key {
        key,
        physical_key: Some(physical),
        pressed,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    };
    for events in [
        vec![egui::Event::Text(text.into()), event(down, true)],
        vec![event(up, false)],
    ] {
        player.harness.input_mut().events = events;
        player.frames(1);
    }
    player.frames(5);
}

#[test]
fn moves_follow_the_physical_digits_one_move_a_press() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    // AZERTY's 4, then its 3 with Shift let go first, then a Swiss Shift-3, then the number pad without Num Lock.
    strike(&mut player, "'", [Key::Quote; 2], Key::Num4);
    strike(&mut player, "3", [Key::Num3, Key::Quote], Key::Num3);
    strike(&mut player, "*", [Key::Num3; 2], Key::Num3);
    strike(&mut player, "", [Key::ArrowLeft; 2], Key::Num4);
    assert!(
        ["Turn 1: bomb", "Turn 2: lettuce", "Turn 3: bomb"]
            .iter()
            .all(|turn| player.sees(turn))
    );
    assert_eq!(player.status().turns, 3);
}

#[test]
fn best_plays_the_fight_as_an_edit_left_it() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::A]);
    player.fill("Strategy", "best");
    player.click("Step");
    player.wait_until("the first turn", |player| player.status().turns == 1);
    let scuba = Edit::Summon {
        template: crate::scenario::Key::new("ScubaArgentine"),
        traits: Default::default(),
        place: 1,
    };
    player.click("Inspect");
    player.click("Spawn");
    player.fill("Template", "ScubaArgentine");
    player.click("Spawn it");

    let mut twin = Player::fighting_built_in("fighters", 1);
    let (first, twin) = (player.world().ledger().record.first(1), twin.world());
    twin.replay(&first)
        .and_then(|()| twin.apply(&Command::Edit(scuba.into())))
        .unwrap();
    let best = Pilot::Best(Policy::find(&twin.lineup(), &Default::default()).unwrap());
    while twin.status().outcome.is_none() {
        twin.play(twin.choose(&best)).unwrap();
    }
    player.click("Play");
    player.wait_until("the end", |player| player.status().outcome.is_some());
    assert_eq!(player.world().ledger().record, twin.ledger().record);
}

#[test]
fn autoplay_warns_of_a_rule_that_never_fires() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::A]);
    player.enter("Strategy", "sword; bomb");
    player.wait_for("never");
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
    assert_eq!(
        (player.status().turns, player.status().hero_stats.bombs),
        (2, 2)
    );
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
fn a_retry_can_be_undone_with_the_fights_marks() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num1, Key::Num2, Key::Num3, Key::Z]);
    let before = player.status();
    assert!(!player.sees("Undo retry"));
    player.press(&[Key::R, Key::R]);
    assert!(player.status().turns == 0 && !player.sees("rewound") && player.sees("Copy the seed"));
    player.click("Undo retry");
    assert!(player.status() == before && player.sees("rewound") && player.sees("seed 1"));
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
    player.click("Watch the Dragon fall");
    player.wait_until("the end", |player| player.status().outcome.is_some());
    assert_eq!(
        (player.status().outcome, player.status().turns),
        (Some(Outcome::Won), 201_397)
    );
}

#[test]
fn an_idle_fight_asks_for_no_frame() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::Num1]);
    assert!(player.take_pace().is_zero());
    let falls_asleep = (0..5_000).any(|_| {
        player.frames(1);
        player.take_pace().as_secs() > 60
    });
    assert!(falls_asleep);
}
