//! The fight screen, with the classic moves.

use egui::Key;

use super::Player;
use crate::battle::{
    Battle, BattleInternals, Command, DwemthysArray, Edit, Life, Outcome, Strength,
};
use crate::odds::{Pilot, Policy};
use crate::rules::Move;
use crate::scenario;

impl Player {
    /// Presses one key again and again.
    #[track_caller]
    pub(super) fn press_until_decided(&mut self, key: Key) {
        const MAXIMUM_PRESSES: usize = 1_000;

        for _ in 0..MAXIMUM_PRESSES {
            if self.status().outcome.is_some() {
                return;
            }
            self.press(&[key]);
        }
        panic!("{MAXIMUM_PRESSES} presses of {key:?} left the fight undecided");
    }

    /// Whether the window stops asking for frames within so many.
    pub(super) fn falls_asleep_within(&mut self, frames: usize) -> bool {
        for _ in 0..frames {
            self.frames(1);
            if self.take_pace().as_secs() > 60 {
                return true;
            }
        }
        false
    }
}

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
    assert!(player.sees("Foe life 17 / 46"));
    assert!(player.sees("Foe strength 1234"));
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
    assert!(player.sees("Turn 4: bomb"));
    assert!(player.sees("Healthy lettuce gives you"));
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
    assert!(turns > 5);
    assert_eq!(player.status().turns, turns);
}

/// A key as `bevy_egui` reports it.
struct Keystroke {
    text: &'static str,
    /// What the layout makes of it as it goes down, and as it comes up.
    down_as: Key,
    up_as: Key,
    /// Where it lies on the keyboard.
    physical: Key,
}

impl Keystroke {
    fn new(text: &'static str, logical: Key, physical: Key) -> Self {
        Self {
            text,
            down_as: logical,
            up_as: logical,
            physical,
        }
    }

    fn send_to(&self, player: &mut Player) {
        let key_event = |key, pressed| egui::Event::Key {
            key,
            physical_key: Some(self.physical),
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        };

        let text_event = egui::Event::Text(self.text.into());
        player.harness.input_mut().events = vec![text_event, key_event(self.down_as, true)];
        player.frames(1);
        player.harness.input_mut().events = vec![key_event(self.up_as, false)];
        player.frames(6);
    }
}

#[test]
fn moves_follow_the_physical_digits_one_move_a_press() {
    let azerty_4 = Keystroke::new("'", Key::Quote, Key::Num4);
    let azerty_3_with_shift_let_go_first = Keystroke {
        up_as: Key::Quote,
        ..Keystroke::new("3", Key::Num3, Key::Num3)
    };
    let swiss_shift_3 = Keystroke::new("*", Key::Num3, Key::Num3);
    let number_pad_without_num_lock = Keystroke::new("", Key::ArrowLeft, Key::Num4);

    let mut player = Player::fighting_built_in("skirmish", 1);
    azerty_4.send_to(&mut player);
    azerty_3_with_shift_let_go_first.send_to(&mut player);
    swiss_shift_3.send_to(&mut player);
    number_pad_without_num_lock.send_to(&mut player);

    for turn in ["Turn 1: bomb", "Turn 2: lettuce", "Turn 3: bomb"] {
        assert!(player.sees(turn), "{turn}");
    }
    assert_eq!(player.status().turns, 3);
}

#[test]
fn best_plays_the_fight_as_an_edit_left_it() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::A]);
    player.fill("Strategy", "best");
    player.click("Step");
    player.wait_until("the first turn", |player| player.status().turns == 1);

    player.click("Inspect");
    player.click("Spawn");
    player.fill("Template", "ScubaArgentine");
    player.click("Spawn it");

    let first_turn = player.world().ledger().record.first(1);
    let spawn = Edit::Summon {
        template: scenario::Key::new("ScubaArgentine"),
        traits: Default::default(),
        place: 1,
    };
    let mut twin = Player::fighting_built_in("fighters", 1);
    let twin = twin.world();
    twin.replay(&first_turn).unwrap();
    twin.apply(&Command::Edit(spawn.into())).unwrap();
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
    assert_eq!(player.status().turns, 1);
    assert!(player.sees("rewound"));

    player.press(&[Key::Y, Key::Num3]);
    assert_eq!(player.status(), end);

    // Another move leaves nothing to go forward to.
    player.press(&[Key::Z, Key::Z, Key::Num4, Key::Y]);
    assert_eq!(player.status().turns, 2);
    assert_eq!(player.status().hero_stats.bombs, 2);
}

#[test]
fn a_defeat_is_reviewed_and_retried_on_new_dice() {
    let mut player = Player::fighting_built_in("scuba", 1);
    player.press(&[Key::H]);
    player.wait_for("★ wins 58%");

    player.press_until_decided(Key::Num1);
    player.wait_for("Turn 1: boomerang cost");
    assert!(player.sees("Defeat"));
    assert!(player.sees("Marked as hinted"));

    let dice = player.world().ledger().dice.clone();
    player.press(&[Key::Enter]);
    assert_eq!(player.status().turns, 0);
    assert!(player.world().ledger().dice != dice);
}

#[test]
fn a_retry_can_be_undone_with_the_fights_marks() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.press(&[Key::Num1, Key::Num2, Key::Num3, Key::Z]);
    let before = player.status();
    assert!(!player.sees("Undo retry"));

    player.press(&[Key::R, Key::R]);
    assert_eq!(player.status().turns, 0);
    assert!(!player.sees("rewound"));
    assert!(player.sees("Copy the seed"));

    player.click("Undo retry");
    assert_eq!(player.status(), before);
    assert!(player.sees("rewound"));
    assert!(player.sees("seed 1"));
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
    assert!(player.status().foe_stats.life < 100);
    assert_eq!(player.status().fallen, 1);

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
    assert_eq!(player.status().outcome, Some(Outcome::Won));
    assert_eq!(player.status().turns, 201_397);
}

#[test]
fn an_idle_fight_asks_for_no_frame() {
    let mut player = Player::fighting_built_in("fighters", 1);
    player.press(&[Key::Num1]);
    assert!(player.take_pace().is_zero());
    assert!(player.falls_asleep_within(5_000));
}
