//! What the fight screen tells a player, and when.

use std::time::Duration;

use bevy::time::TimeUpdateStrategy;
use egui::{Key, Rect, Shape};
use egui_kittest::kittest::Queryable;

use super::Player;
use crate::battle::{BattleInternals, DwemthysArray, Happening, Life};
use crate::gui::look::art::Picture;
use crate::gui::look::scenery::Scenery;
use crate::profile::PlayerProfile;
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

fn with_six_cards_changed(old: &str, new: &str) -> Player {
    assert!(SIX_CARDS.contains(old));
    let scenario = Scenario::from_toml(&SIX_CARDS.replace(old, new));
    Player::fighting(scenario.unwrap(), 1)
}

impl Player {
    /// Where text that starts so was painted in the last frame, with a label or without.
    fn painted(&self, text: &str) -> Option<Rect> {
        for clipped in &self.harness.output().shapes {
            if let Shape::Text(shape) = &clipped.shape
                && shape.galley.text().starts_with(text)
            {
                return Some(shape.visual_bounding_rect());
            }
        }
        None
    }

    fn creature_rects(&self) -> Vec<Rect> {
        let figures = self.harness.query_all_by_label_contains("Figure of");
        figures.map(|figure| figure.rect()).collect()
    }

    /// Runs a frame, and finds the foremost figure of a picture in it.
    fn rect_in_next_frame(&mut self, picture: &Picture) -> Option<Rect> {
        self.frames(1);
        let mut figures = self.world().resource::<Scenery>().figures.iter();
        let figure = figures.rfind(|figure| figure.picture == *picture)?;
        Some(figure.rect)
    }

    fn set_reduced_motion(&mut self, is_reduced: bool) {
        let mut profile = self.world().resource_mut::<PlayerProfile>();
        profile.settings.reduce_motion = is_reduced;
    }
}

#[test]
fn neither_a_cards_details_nor_the_result_covers_a_creature() {
    let mut player = with_six_cards();
    player.wait_for("1–4 damage");
    player.harness.get_by_label_contains("1–4 damage").hover();
    player.wait_for("Damage taken");
    player.frames(2);

    let first_line = player.painted("Damage dealt").unwrap();
    let last_line = player.painted("tallest bar").unwrap();
    let details = first_line.union(last_line);
    assert_eq!(player.creature_rects().len(), 3);
    for creature in player.creature_rects() {
        assert!(creature.top() > details.bottom());
    }

    player.press(&[Key::Num6, Key::Num6]);
    player.wait_for("Defeat");
    let heading = player.painted("Defeat").unwrap();
    for creature in player.creature_rects() {
        assert!(creature.bottom() < heading.top());
    }
}

/// Plays until magick comes, and returns its power.
fn play_until_magick(player: &mut Player) -> i32 {
    for _ in 0..100 {
        player.press(&[Key::Num3]);
        for happening in player.world().happenings() {
            if let Happening::Magick(_, power) = *happening {
                return power;
            }
        }
    }
    panic!("no magick in 100 turns");
}

#[test]
fn magick_floats_the_logs_number_with_the_life_that_it_is_worth() {
    let mut player = Player::fighting_built_in("skirmish", 1);
    player.set_reduced_motion(true);
    let power = play_until_magick(&mut player);
    let life = magick_gain(power);

    let logged = format!("magick powers up {power}! That is worth {life} life.");
    let floated = format!("magick {power}: +{life} life");
    assert!(player.sees(&logged));
    assert!(player.painted(&floated).is_some());
}

#[test]
fn an_item_is_named_in_words_and_gives_one_bomb() {
    let text = SIX_CARDS.replace("life = 40,", "life = 1, cargo = ['PowderKeg'],");
    let text = text + "\n[items]\nPowderKeg = { bombs = 1 }";
    let mut player = Player::fighting(Scenario::from_toml(&text).unwrap(), 1);
    assert!(player.sees("Drops Powder Keg: +1 bomb") && !player.sees("+1 bombs"));

    player.press(&[Key::Num1]);
    player.wait_for("Monk picks up Powder Keg.");
}

#[test]
fn a_foe_jumps_clear_of_a_miss_and_stays_down_for_a_hit() {
    const SHORT_FRAME: Duration = Duration::from_millis(50);
    const JUMP_HEIGHT: f32 = 25.0;

    for (hits, is_miss) in [("d2 == 3", true), ("d2 < 3", false)] {
        let attack = format!("idle = {{ hits = '{hits}', damage = 1 }}");
        let mut player = with_six_cards_changed("idle = {}", &attack);
        let time = TimeUpdateStrategy::ManualDuration(SHORT_FRAME);
        player.world().insert_resource(time);

        let scenario = &player.world().cast().scenario;
        let ogre = Picture::of_creature(scenario, &scenario.array[0].creature);
        let top_of_ogre = |player: &mut Player| player.rect_in_next_frame(&ogre).unwrap().top();

        let standing = top_of_ogre(&mut player);
        player.harness.key_press(Key::Num6);
        let jumps = (0..20).any(|_| top_of_ogre(&mut player) < standing - JUMP_HEIGHT);
        assert_eq!(jumps, is_miss);
    }
}

#[test]
fn cards_give_the_mean_and_the_hit_to_come_and_traits_show_unless_zero() {
    let mut player = with_six_cards();
    player.wait_for("1–4 damage, kill 0%, die 0%, 2.5 on average, you take 7");
    assert!(player.sees("guard 4, kill 0%, die 0%, you take 3"));
    assert!(player.sees("stun 1, kill 0%, die 0%, you take no hit"));
    assert!(player.sees("Foe armour 1") && !player.sees("Hero armour"));

    player.press(&[Key::Num2]);
    player.wait_for("Iron Ogre uses club.");
}

#[test]
fn a_move_has_the_art_of_its_key_unless_that_names_an_icon() {
    let scenario = Scenario::from_toml(SIX_CARDS).unwrap();
    let rulebook = scenario.rulebook();
    let art = |key| Picture::of_move(rulebook.rule(rulebook.find(key).unwrap()));

    assert!(matches!(art("kick_plus"), Picture::Asset(path) if path.ends_with("kick.svg")));
    assert_eq!(art("cover"), Picture::of_icon(Icon::Shield));
    assert_eq!(art("shield"), Picture::of_icon(Icon::Spark));
}

#[test]
fn an_arrow_leads_straight_to_the_cards() {
    let mut player = with_six_cards();
    player.press(&[Key::ArrowRight, Key::ArrowRight, Key::Enter]);
    assert!(player.sees("Turn 1: cover"));
}

#[test]
fn the_tip_shows_on_request_and_after_a_loss() {
    const TIP: &str = "Mind the club.";

    let mut player = with_six_cards();
    assert!(!player.sees(TIP));

    player.press(&[Key::G]);
    assert!(player.sees(TIP));

    player.press(&[Key::G, Key::Num6]);
    assert!(!player.sees(TIP));

    // The second blow of the club kills the hero.
    player.press(&[Key::Num6]);
    assert!(player.sees(TIP));
}

#[test]
fn help_opens_on_either_key_and_keeps_the_keys_from_the_fight() {
    let mut player = with_six_cards();
    player.press(&[Key::F1, Key::Num1]);
    assert!(player.sees("How to fight"));
    assert_eq!(player.status().turns, 0);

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

    let label = "Figure of Dwarven Angel";
    player.harness.get_by_label(label).hover();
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
        (Key::Num1, Picture::icon("spark")),
        (Key::Num2, Picture::of_icon(Icon::Shield)),
        (Key::Num3, Picture::of_icon(Icon::Poison)),
        (Key::Num4, Picture::icon("star")),
    ];
    for (key, prop) in props {
        for is_reduced in [false, true] {
            let mut player = with_six_cards();
            player.set_reduced_motion(is_reduced);
            player.harness.key_press(key);
            let is_seen = (0..10).any(|_| player.rect_in_next_frame(&prop).is_some());
            assert_eq!(is_seen, !is_reduced, "{key:?}");
        }
    }
}
