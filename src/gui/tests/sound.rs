//! What the interface asks to hear. The tests take the orders in place of a device.

use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use egui::Key;

use super::Player;
use crate::battle::{Dice, Record};
use crate::gui::shared::navigation::{FightSetting, FightSource, StartFight};
use crate::gui::sound::SoundEffect::{self, *};
use crate::gui::sound::{SoundOrder, Speaker, Theme};
use crate::profile::PlayerProfile;
use crate::scenario::Scenario;

/// Nothing is left to the dice.
const SPARRING: &str = "
hero = 'Monk'
array = ['Adder']
rules = { magick = false }
[moves]
jab = { damage = 1 }
smash = { damage = 10 }
brace = { guard = 9 }
dart = { poison = 1 }
trip = { stun = 1 }
tea = { heal = 1 }
flail = { hits = 'd2 == 3', damage = 1 }
blast = { damage = 1, icon = 'bomb' }
[creatures]
Monk = { life = 12, moves = ['jab', 'smash', 'brace', 'dart', 'trip', 'tea', 'flail', 'blast'] }
Adder = { life = 20, moves = ['jab'] }";

const FRAME: Duration = Duration::from_millis(50);

struct SoundListener {
    player: Player,
    orders: Receiver<SoundOrder>,
}

impl SoundListener {
    fn to(mut player: Player) -> Self {
        let (sender, orders) = channel();
        player.world().insert_resource(Speaker(sender));
        player
            .world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self { player, orders }
    }

    fn sparring() -> Self {
        Self::to(Player::fighting(Scenario::from_toml(SPARRING).unwrap(), 1))
    }

    fn orders(&mut self) -> Vec<SoundOrder> {
        self.player.frames(2);
        self.orders.try_iter().collect()
    }

    /// The effects of a turn, but for its swings.
    fn turn(&mut self, key: Key) -> Vec<SoundEffect> {
        self.player.press(&[key]);
        self.player.frames(45);
        let mut effects = Vec::new();
        for order in self.orders() {
            if let SoundOrder::Play(effect) = order
                && effect != Swing
            {
                effects.push(effect);
            }
        }
        effects
    }

    /// In percent.
    #[cfg(has_sound)]
    fn gains(&mut self) -> Vec<f32> {
        let mut gains = Vec::new();
        for order in self.orders() {
            if let SoundOrder::Gain(gain) = order {
                gains.push((gain * 100.0).round());
            }
        }
        gains
    }
}

#[test]
fn each_kind_of_beat_has_its_effect() {
    let mut listener = SoundListener::sparring();
    assert_eq!(listener.turn(Key::Num1), [Hit, Hit]);
    assert_eq!(listener.turn(Key::Num2), [HeavyHit, Hit]);
    assert_eq!(listener.turn(Key::Num3), [Guard, Block]);
    assert_eq!(listener.turn(Key::Num5), [Stun, Stun]);
    assert_eq!(listener.turn(Key::Num6)[0], Heal);
    assert_eq!(listener.turn(Key::Num7)[0], Miss);
    assert_eq!(listener.turn(Key::Num8)[0], Bomb);
    assert_eq!(listener.turn(Key::Num4)[0], Poison);
}

#[test]
fn a_blow_is_heard_when_it_lands_and_the_verdict_after_the_death() {
    let mut listener = SoundListener::sparring();
    listener.turn(Key::Num2);
    listener.player.press(&[Key::Num2]);
    let mut heard = Vec::new();
    for _ in 0..25 {
        heard.push(listener.orders());
    }
    heard.retain(|orders| !orders.is_empty());
    assert_eq!(
        heard,
        [Swing, HeavyHit, Death, Victory].map(|effect| [SoundOrder::Play(effect)])
    );
}

#[test]
fn a_loss_is_heard_with_reduced_motion_too() {
    let mut listener = SoundListener::sparring();
    let mut profile = listener.player.world().resource_mut::<PlayerProfile>();
    profile.settings.reduce_motion = true;
    listener.player.press(&[Key::Num1; 11]);
    listener.player.frames(45);
    listener.orders();
    assert_eq!(listener.turn(Key::Num1), [Defeat, Death]);
}

#[test]
fn the_music_follows_the_screen_and_the_setting() {
    let mut listener = SoundListener::to(Player::new());
    let orders = listener.orders();
    assert!(orders.contains(&SoundOrder::Music(Some(Theme::Title))));
    listener.player.click("Lab");
    assert_eq!(
        listener.orders(),
        [SoundOrder::Play(Button), SoundOrder::Music(None)]
    );
    for (scene, is_boss, theme) in [
        ("home", false, Theme::Fight),
        ("lair", false, Theme::Lair),
        ("lair", true, Theme::Boss),
    ] {
        let setting = FightSetting {
            scene: scene.into(),
            caption: String::new(),
            after_win: "On",
            after_loss: "End",
            is_boss,
            is_in_run: true,
            carries_life: false,
            notes: Default::default(),
        };
        let scenario = Scenario::from_toml(SPARRING).unwrap().into();
        let dice = Dice::Seeded { seed: 1, run: 0 };
        let source = FightSource::Part(scenario, dice, Record::default(), setting);
        listener.player.send(StartFight::new(source, None));
        assert_eq!(listener.orders(), [SoundOrder::Music(Some(theme))]);
    }
}

#[test]
fn progress_from_before_sound_opens_with_sound_on() {
    let profile: PlayerProfile =
        serde_json::from_str(include_str!("../../../tests/data/format-1/progress.json")).unwrap();
    assert_eq!(profile.settings.sound.volume, 70);
    assert!(!profile.settings.sound.muted);
}

#[cfg(has_sound)]
#[test]
fn volume_and_mute_are_obeyed_and_remembered() {
    use egui_kittest::kittest::Queryable;

    let mut listener = SoundListener::to(Player::new());
    assert_eq!(listener.gains(), [49.0]);
    listener.player.harness.get_by_label("Volume").focus();
    listener.player.frames(2);
    listener.player.press(&[Key::ArrowRight]);
    assert_eq!(listener.gains(), [64.0]);
    listener.player.press(&[Key::M]);
    assert_eq!(listener.gains(), [0.0]);

    let mut listener = SoundListener::to(listener.player.restart());
    let scenario = Scenario::from_toml(SPARRING).unwrap().into();
    listener.player.send(StartFight::on_new_dice(&scenario));
    assert!(listener.gains().is_empty());
    listener.player.click("Unmute");
    assert_eq!(listener.gains(), [64.0]);
}
