//! What the fight screen tells a player, and when.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use egui::{Key, Rect, Shape};
use egui_kittest::kittest::Queryable;

use super::Player;
use crate::battle::{BattleInternals, DwemthysArray, Happening, Life};
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Scenery;
use crate::profile::Profile;
use crate::rules::Icon;
use crate::rules::action::magick_gain;
use crate::scenario::Scenario;

const SIX_CARDS: &str = "
hero = 'Monk'
array = ['IronOgre', 'IronOgre']
tip = 'Mind the club.'
rules = { magick = false }
traits = { armour = 0 }
[moves]
kick_plus = { damage = 'd4 - target.armour + 1' }
cover = { guard = 4 }
spit = { poison = 2 }
trip = { stun = 1 }
shield = { icon = 'spark' }
idle = {}
club = { damage = 7 }
[creatures]
Monk = { life = 10, moves = ['kick_plus', 'cover', 'spit', 'trip', 'shield', 'idle'] }
IronOgre = { life = 40, armour = 1, moves = ['club'] }";

fn with_six_cards() -> Player {
    Player::fighting(Scenario::from_toml(SIX_CARDS).unwrap(), 1)
}

impl Player {
    /// Where text that starts so was painted in the last frame, with a label or without.
    fn painted(&self, text: &str) -> Option<Rect> {
        self.harness
            .output()
            .shapes
            .iter()
            .find_map(|clipped| match &clipped.shape {
                Shape::Text(shape) if shape.galley.text().starts_with(text) => {
                    Some(shape.visual_bounding_rect())
                }
                _ => None,
            })
    }

    fn fighters(&self) -> Vec<Rect> {
        self.harness
            .query_all_by_label_contains("Figure of")
            .map(|figure| figure.rect())
            .collect()
    }
}

#[test]
fn neither_a_cards_details_nor_the_result_covers_a_fighter() {
    let mut player = with_six_cards();
    player.wait_for("1–4 damage");
    player.harness.get_by_label_contains("1–4 damage").hover();
    player.wait_for("Damage taken");
    player.frames(2);
    let details = player
        .painted("Damage dealt")
        .unwrap()
        .union(player.painted("tallest bar").unwrap());
    assert!(
        player.fighters().len() == 3
            && player
                .fighters()
                .iter()
                .all(|figure| figure.top() > details.bottom())
    );

    player.press(&[Key::Num6, Key::Num6]);
    player.wait_for("Defeat");
    let heading = player.painted("Defeat").unwrap();
    assert!(
        player
            .fighters()
            .iter()
            .all(|figure| figure.bottom() < heading.top())
    );
}

#[test]
fn magick_floats_the_logs_number_with_the_life_that_it_is_worth() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player
        .world()
        .resource_mut::<Profile>()
        .settings
        .reduce_motion = true;
    let power = (0..100).find_map(|_| {
        player.press(&[Key::Num3]);
        player
            .world()
            .happenings()
            .iter()
            .find_map(|happening| match *happening {
                Happening::Magick(_, power) => Some(power),
                _ => None,
            })
    });
    let (power, life) = power.map(|power| (power, magick_gain(power))).unwrap();
    assert!(player.sees(&format!(
        "magick powers up {power}!] That is worth {life} life."
    )));
    assert!(
        player
            .painted(&format!("magick {power}: +{life} life"))
            .is_some()
    );
}

#[test]
fn an_item_is_named_in_words_and_gives_one_bomb() {
    let text = SIX_CARDS.replace("life = 40,", "life = 1, cargo = ['PowderKeg'],");
    let scenario =
        Scenario::from_toml(&format!("{text}\n[items]\nPowderKeg = {{ bombs = 1 }}")).unwrap();
    let mut player = Player::fighting(scenario, 1);
    assert!(player.sees("Drops Powder Keg: +1 bomb") && !player.sees("+1 bombs"));
    player.press(&[Key::Num1]);
    player.wait_for("[Monk picks up Powder Keg.]");
}

#[test]
fn a_foe_jumps_clear_of_a_miss_and_stays_down_for_a_hit() {
    for (hits, jumps) in [("d2 == 3", true), ("d2 < 3", false)] {
        let text = SIX_CARDS.replace(
            "idle = {}",
            &format!("idle = {{ hits = '{hits}', damage = 1 }}"),
        );
        let mut player = Player::fighting(Scenario::from_toml(&text).unwrap(), 1);
        player
            .world()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(
                50,
            )));
        let ogre = {
            let scenario = &player.world().cast().scenario;
            Picture::of_creature(scenario, &scenario.array[0].creature)
        };
        let top = |player: &mut Player| {
            player.frames(1);
            player
                .world()
                .resource::<Scenery>()
                .figures
                .iter()
                .rfind(|figure| figure.picture == ogre)
                .unwrap()
                .rect
                .top()
        };
        let standing = top(&mut player);
        player.harness.key_press(Key::Num6);
        assert_eq!((0..20).any(|_| top(&mut player) < standing - 25.0), jumps);
    }
}

#[test]
fn cards_give_the_mean_and_the_hit_to_come_and_traits_show_unless_zero() {
    let mut player = with_six_cards();
    player.wait_for("1–4 damage, kill 0%, die 0%, 2.5 on average, you take 7");
    assert!(
        player.sees("guard 4, kill 0%, die 0%, you take 3")
            && player.sees("stun 1, kill 0%, die 0%, you take no hit")
    );
    assert!(player.sees("Foe armour 1") && !player.sees("Hero armour"));
    player.press(&[Key::Num2]);
    assert!(player.sees("[Iron Ogre uses club.]"));
}

#[test]
fn a_move_has_the_art_of_its_key_unless_that_names_an_icon() {
    let scenario = Scenario::from_toml(SIX_CARDS).unwrap();
    let art = |key| {
        Picture::of_move(
            scenario
                .rulebook()
                .rule(scenario.rulebook().find(key).unwrap()),
        )
    };
    assert!(matches!(art("kick_plus"), Picture::Asset(path) if path.ends_with("kick.svg")));
    assert_eq!(
        [art("cover"), art("shield")],
        [Icon::Shield, Icon::Spark].map(Picture::of_icon)
    );
}

#[test]
fn an_arrow_leads_straight_to_the_cards() {
    let mut player = with_six_cards();
    player.press(&[Key::ArrowRight, Key::ArrowRight, Key::Enter]);
    assert!(player.sees("Turn 1: cover"));
}

#[test]
fn the_tip_shows_on_request_and_after_a_loss() {
    let mut player = with_six_cards();
    for (keys, is_shown) in [
        (&[][..], false),
        (&[Key::G], true),
        (&[Key::G, Key::Num6], false),
        (&[Key::Num6], true),
    ] {
        player.press(keys);
        assert_eq!(player.sees("Mind the club."), is_shown, "{keys:?}");
    }
}

#[test]
fn help_opens_on_either_key_and_keeps_the_keys_from_the_fight() {
    let mut player = with_six_cards();
    player.press(&[Key::F1, Key::Num1]);
    assert!(player.sees("How to fight") && player.status().turns == 0);
    player.press(&[Key::Escape]);
    assert!(!player.sees("How to fight") && player.sees("Hero life"));
    player.harness.event(egui::Event::Text("?".into()));
    player.wait_for("How to fight");
}

#[test]
fn a_foe_in_the_queue_shows_its_live_stats_on_hover() {
    let mut player = Player::fighting_built_in("classic", 1);
    let (angel, _) = player.world().resource::<DwemthysArray>().standing()[1];
    player.world().entity_mut(angel).insert(Life(77));
    player
        .harness
        .get_by_label("Figure of Dwarven Angel")
        .hover();
    player.wait_for("life 77, strength 6, charisma 144, weapon 50");
}

#[test]
fn damage_shows_in_a_life_bar_that_has_been_above_its_start() {
    let mut player = Player::fighting_built_in("classic", 1);
    let foe = player.world().resource::<DwemthysArray>().head().unwrap();
    for life in [90, 40] {
        player.world().entity_mut(foe).insert(Life(life));
        player.frames(1);
    }
    assert!(player.sees("Foe life 40") && !player.sees("Foe life 40 / 46"));
}

#[test]
fn each_effect_has_its_own_props_unless_motion_is_reduced() {
    let props = [
        Picture::icon("spark"),
        Picture::of_icon(Icon::Shield),
        Picture::of_icon(Icon::Poison),
        Picture::icon("star"),
    ];
    for (key, prop) in [Key::Num1, Key::Num2, Key::Num3, Key::Num4]
        .into_iter()
        .zip(props)
    {
        for is_reduced in [false, true] {
            let mut player = with_six_cards();
            player
                .world()
                .resource_mut::<Profile>()
                .settings
                .reduce_motion = is_reduced;
            player.harness.key_press(key);
            let is_seen = (0..10).any(|_| {
                player.frames(1);
                player
                    .world()
                    .resource::<Scenery>()
                    .figures
                    .iter()
                    .any(|figure| figure.picture == prop)
            });
            assert_eq!(is_seen, !is_reduced, "{key:?}");
        }
    }
}
