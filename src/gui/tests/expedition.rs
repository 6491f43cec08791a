//! The expedition's screens, and the files that keep a run.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy::prelude::State;
use egui::Key;

use super::Player;
use crate::expedition::{Expedition, ExpeditionRun, Gift, RunHistory, RunPhase, ShareCode};
use crate::gui::look::art::Picture;
use crate::gui::shared::navigation::{Screen, StartFight};
use crate::gui::shared::runs::ExpeditionRuns;
use crate::scenario::Scenario;

/// The first move wins each fight in two turns, and the second never does. The hero's hand is full.
const ERRAND: &str = r#"
name = "The Errand"
ending = "The milk is fetched."
rest = 50

[rules]
magick = false

[moves]
jab = { damage = 5 }
hum = { guard = 1 }
sigh = { guard = 1 }
blink = { guard = 1 }
yawn = { guard = 1 }
shrug = { guard = 1 }
slam = { damage = 6 }
nip = { damage = 4 }

[creatures]
Page = { life = 20, moves = ["jab", "hum", "sigh", "blink", "yawn", "shrug"] }
Gnat = { life = 10, moves = ["nip"] }
Cow = { life = 10, moves = ["nip"] }

[rewards]
slam = { move = "slam", text = "Hit for 6." }

[kits.page]
hero = "Page"
text = "Willing."

[[regions]]
name = "The Lane"
scene = "allotments"
story = "Muddy."
forks = 1
foes = ["Gnat"]
bosses = ["Cow"]
"#;

impl Player {
    pub(super) fn run(&self) -> &ExpeditionRun {
        let world = self.harness.state().world();
        world.resource::<ExpeditionRuns>().current().unwrap()
    }

    pub(super) fn screen(&self) -> Screen {
        let world = self.harness.state().world();
        *world.resource::<State<Screen>>().get()
    }

    /// Presses each key after a moment's thought.
    pub(super) fn choose(&mut self, keys: &[Key]) {
        for &key in keys {
            self.frames(4);
            self.press(&[key]);
            self.frames(4);
        }
    }

    /// Clicks a button after a moment's thought.
    pub(super) fn pick(&mut self, label: &str) {
        self.frames(4);
        self.click(label);
        self.frames(4);
    }

    fn on_errand() -> Self {
        let mut player = Self::new();
        std::fs::write(player.file("errand.toml"), ERRAND).unwrap();
        player.open(player.file("errand.toml"));
        player.wait_for("Set out as Page");
        player.choose(&[Key::Enter]);
        player
    }

    pub(super) fn at_outset() -> Self {
        let mut player = Self::new();
        player.pick("Expedition");
        player.pick("Skip to the expedition");
        player
    }

    /// Plays one move until the fight is decided, and waits for the button that leaves it.
    pub(super) fn fight_with(&mut self, key: Key, button: &str) {
        self.press_until_decided(key);
        self.wait_for(button);
    }

    fn stored_run(&self, name: &str) -> ExpeditionRun {
        ExpeditionRun::read(&self.file(name)).unwrap()
    }

    fn history(&self) -> RunHistory {
        RunHistory::read(&self.file("history.json")).unwrap()
    }
}

#[test]
fn a_users_expedition_is_won_by_keys_alone_and_recorded_once() {
    let mut player = Player::on_errand();
    player.choose(&[Key::Num1]);
    player.fight_with(Key::Num1, "Take your reward");

    player.choose(&[Key::Enter, Key::Num1]);
    assert!(player.sees("Give up which move for slam?"));
    player.choose(&[Key::Escape]);
    assert!(player.sees("Take one reward"));
    player.choose(&[Key::ArrowRight, Key::Enter, Key::Num2]);
    assert!(player.sees("Your move: slam"));
    assert!(!player.sees("Your move: hum"));
    assert!(player.sees("Life 16 / 20"));

    player.choose(&[Key::Enter]);
    player.fight_with(Key::Num2, "Go home");
    player.choose(&[Key::Enter]);
    assert!(player.sees("The milk is fetched."));
    assert!(player.sees("2 fights won, 4 turns"));
    assert!(player.sees("Unaided"));
    assert!(player.sees("Your first homecoming"));

    let player = player.restart();
    assert!(!player.sees("Continue"));
    assert!(!player.file("expedition.json").exists());
    let wins: Vec<bool> = player.history().runs.iter().map(|run| run.won).collect();
    assert_eq!(wins, [true]);
}

#[test]
fn a_defeat_by_the_mouse_is_listed_as_aided_after_a_rewind() {
    let mut player = Player::on_errand();
    player.pick("Foe: Gnat");
    player.press(&[Key::Num2, Key::Z]);
    player.pick("Turn back");
    player.fight_with(Key::Num2, "End the expedition");
    player.pick("End the expedition");
    assert!(player.sees("Felled by Gnat in The Lane"));

    let code = player.run().code;
    player.pick("Past runs");
    assert!(player.sees(&format!("Page fell to Gnat, {code} aided")));

    player.pick("Page fell");
    player.pick("Set out as Page");
    assert_eq!(player.run().code, code);
    assert!(!player.run().is_aided());
}

#[test]
fn every_turn_is_stored_at_once_and_other_fights_leave_the_run_alone() {
    let mut player = Player::at_outset();
    player.choose(&[Key::Num2, Key::Enter, Key::Num1, Key::Num2]);
    let status = player.status();
    let stored = player.stored_run("expedition.json");
    assert_eq!(stored.kit, 1);
    assert!(matches!(stored.phase(), RunPhase::Fight(_, record) if record.turns() == 1));

    player.choose(&[Key::Escape]);
    assert!(player.sees("Back to the fight"));
    player.send(StartFight::on_new_dice(
        &Scenario::open("skirmish").unwrap().into(),
    ));
    player.choose(&[Key::H, Key::Num1, Key::Num1, Key::Escape, Key::Enter]);
    assert_eq!(player.screen(), Screen::Fight);
    assert_eq!(player.status(), status);

    let mut player = player.restart();
    player.pick("Continue the expedition");
    player.pick("Back to the fight");
    assert_eq!(player.status(), status);
    assert!(!player.run().is_aided());
}

#[test]
fn a_fight_that_was_left_shows_its_wounds_and_a_lost_run_can_be_had_again() {
    let mut player = Player::on_errand();
    player.choose(&[Key::Num1, Key::Num2, Key::Escape]);
    assert!(player.sees("Life 17 / 20"));

    let mut player = player.restart();
    player.choose(&[Key::Enter]);
    assert!(player.sees("Life 17 / 20"));

    player.choose(&[Key::Enter]);
    player.fight_with(Key::Num2, "End the expedition");
    let code = player.run().code;
    player.choose(&[Key::Enter, Key::R, Key::Enter]);
    assert!(player.sees("Life 20 / 20"));
    assert!(player.sees("Foe: Gnat"));
    assert_eq!(player.run().code, code);
}

#[test]
fn a_code_gives_its_seed_and_setting_out_again_asks_first() {
    let mut player = Player::at_outset();
    player.enter("Code", "oops");
    assert!(player.sees("is not a code"));
    assert_eq!(player.screen(), Screen::Outset);
    player.enter("Code", "7k2-mq9");
    assert!(player.sees("Copy code 7K2MQ9"));

    player.choose(&[Key::N, Key::D, Key::Enter, Key::Enter]);
    assert!(player.sees("Copy code 7K2MQ9"));
    assert!(!player.file("history.json").exists());
    player.choose(&[Key::N, Key::Enter]);
    player.pick("Give it up");
    assert!(!player.sees("Copy code 7K2MQ9"));
    assert_eq!(player.screen(), Screen::Expedition);
    player.choose(&[Key::N, Key::P]);
    assert!(player.sees("gave up, 7K2MQ9"));
    assert_eq!(player.history().runs.len(), 1);
}

#[test]
fn a_press_that_comes_with_the_last_one_chooses_nothing() {
    let mut player = Player::on_errand();
    player.choose(&[Key::Num1]);
    player.fight_with(Key::Num1, "Take your reward");
    player.stop_the_clock();
    player.choose(&[Key::Enter, Key::Enter, Key::Enter, Key::Num1, Key::S]);
    assert!(player.sees("Take one reward"));
}

#[test]
fn a_stray_key_neither_marks_a_run_nor_plays_twice() {
    let mut player = Player::on_errand();
    player.choose(&[Key::Num1]);
    player.harness.key_down(Key::Num2);
    player.frames(10);
    player.harness.key_up(Key::Num2);
    for key in [Key::Z, Key::H] {
        player.choose(&[key, Key::Num1]);
        assert!(player.sees("It marks this run as aided"));
        player.choose(&[Key::Enter]);
    }
    assert_eq!(player.status().turns, 1);
    assert!(!player.run().is_aided());

    player.choose(&[Key::H]);
    player.pick("Show the hint");
    player.wait_for("★ keeps ≈13 life");
    player.choose(&[Key::Z]);
    assert_eq!(player.status().turns, 0);
    assert!(player.run().is_aided());
}

#[test]
fn a_double_press_at_a_fork_plays_no_move() {
    let mut player = Player::on_errand();
    player.stop_the_clock();
    player.choose(&[Key::Num1, Key::Num1]);
    assert_eq!(player.screen(), Screen::Fight);
    assert_eq!(player.status().turns, 0);
}

/// By name: each kit's hero, and each foe on fifty maps.
fn pictures_of_creatures(expedition: &Arc<Expedition>) -> HashMap<String, Picture> {
    let foes = (0..50)
        .flat_map(|seed| ExpeditionRun::new(expedition.clone(), ShareCode::plain(seed), 0).map)
        .flat_map(|fork| fork.stops)
        .filter_map(|stop| stop.foe);
    let heroes = expedition.kits.iter().map(|kit| kit.hero.clone());

    let mut pictures = HashMap::new();
    for creature in foes.chain(heroes) {
        let picture = Picture::of_creature(&expedition.library, &creature);
        pictures.insert(creature.name.to_string(), picture);
    }
    pictures
}

/// By key: each move that a kit starts with, or that a reward teaches.
fn pictures_of_moves(expedition: &Expedition) -> HashMap<String, Picture> {
    let mut moves = Vec::new();
    for kit in &expedition.kits {
        moves.extend(kit.hero.profile.moves.iter().copied());
    }
    for reward in &expedition.rewards {
        if let Gift::Move(taught) = reward.gift {
            moves.push(taught);
        }
    }

    let rules = moves
        .into_iter()
        .map(|choice| expedition.library.rulebook().rule(choice));
    rules
        .map(|rule| (rule.key.clone(), Picture::of_move(rule)))
        .collect()
}

#[test]
fn everything_in_the_expedition_has_art_of_its_own() {
    let expedition = Arc::new(Expedition::built_in());
    let creatures = pictures_of_creatures(&expedition);
    let moves = pictures_of_moves(&expedition);
    assert!(creatures.len() >= 21);
    assert!(moves.len() >= 24);

    let items = expedition
        .rewards
        .iter()
        .filter_map(|reward| match reward.gift {
            Gift::Item { item, .. } => Some(&expedition.library.catalogue.item(item).key),
            _ => None,
        });
    let items = items.map(|key| (key.clone(), Picture::of_item(key)));
    let events =
        (expedition.events.iter()).map(|event| (event.key.clone(), Picture::of_event(&event.key)));

    let mut seen = HashSet::new();
    for (name, picture) in creatures
        .into_iter()
        .chain(moves)
        .chain(items)
        .chain(events)
    {
        assert!(matches!(picture, Picture::Asset(_)), "{name} has no art");
        assert!(seen.insert(picture), "{name} shares its art");
    }
}

#[test]
fn damaged_or_newer_files_are_reported_and_kept() {
    for (text, notice) in [
        ("{\"dwem", "damaged"),
        (r#"{"dwemthy":"expedition","format":99}"#, "newer dwemthy"),
    ] {
        let mut player = Player::with_files(&[("expedition.json", text), ("history.json", "[")]);
        assert!(player.sees(notice));
        assert!(player.sees("history.json"));
        assert!(!player.sees("Continue"));

        // Dismiss the notices, skip the lessons and set out. Then set out again, which ends a run.
        player.choose(&[Key::Escape, Key::Enter, Key::S, Key::Enter]);
        player.choose(&[Key::N, Key::Enter]);
        player.pick("Give it up");

        assert_eq!(player.read("expedition.json.1.bak"), text);
        assert_eq!(player.read("history.json"), "[");
        assert!(ExpeditionRun::read(&player.file("expedition.json")).is_ok());
    }
}

#[test]
fn another_windows_run_is_kept() {
    let mut player = Player::on_errand();
    let other = ExpeditionRun::new(Expedition::built_in().into(), ShareCode::plain(77), 0);
    other.write(&player.file("expedition.json")).unwrap();
    player.choose(&[Key::Num1, Key::Num1]);

    assert_eq!(player.stored_run("expedition.json.1.bak").code.seed, 77);
    let own = player.stored_run("expedition.json");
    assert_eq!(own.expedition.name(), "The Errand");
    assert!(!player.file("expedition.json.2.bak").exists());
}

#[test]
fn a_run_that_was_killed_as_it_ended_is_recorded_once() {
    let mut player = Player::on_errand();
    player.choose(&[Key::Num1]);
    player.fight_with(Key::Num2, "End the expedition");
    player.choose(&[Key::Enter]);
    let run = player.run().clone();

    for is_recorded in [true, false] {
        run.write(&player.file("expedition.json")).unwrap();
        if !is_recorded {
            std::fs::remove_file(player.file("history.json")).unwrap();
        }
        player = player.restart();
        assert_eq!(player.history().runs.len(), 1);
        assert!(!player.file("expedition.json").exists());
    }
}

#[test]
fn an_idle_map_draws_nothing() {
    let mut player = Player::at_outset();
    player.choose(&[Key::Enter]);
    assert!(player.sees("Which way?"));
    assert!(player.falls_asleep_within(20));
}
