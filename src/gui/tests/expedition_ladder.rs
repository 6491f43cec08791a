//! Shops, events and rests in the window, and what a win opens.

use egui::Key;

use super::Player;

/// The jab wins each fight in two turns. The Sandman stuns first.
const MARKET: &str = r#"
name = "The Market"
rules.magick = false
rest_upgrades = 1
loot = []
shop = ["item"]
coins.start = 12
builds.thorns = { name = "Thorns" }

[moves]
jab = { damage = "3 + strength" }
slam = { damage = "4 + strength", guard = 2 }
nip = { damage = 4 }
lull = { stun = 1 }

[triggers]
prick = { on = "hurt", poison = 0 }

[creatures]
Page = { life = 20, strength = 2, moves = ["jab"] }
Squire = { life = 30, moves = ["jab"] }
Sandman = { life = 10, moves = ["lull", "nip"] }

[items]
Pin = { triggers = ["prick"] }

[rewards]
slam = { move = "slam", replaces = "jab", text = "Hit for {damage}, behind {guard}." }
pin = { item = "Pin", price = 10, builds = ["thorns"] }

[events.well]
name = "The Well"
choices = [{ text = "Dive", life = -5, coins = 9 }, { text = "Wish", coins = -99, life = 1 }]

[kits]
page = { hero = "Page" }
squire = { hero = "Squire", unlock = 1 }

[[ranks]]
text = "Everything is dearer."
prices = 100

[[regions]]
name = "The Square"
bosses = ["Sandman"]
events = ["well"]
layout = [["event"], ["shop"], ["rest"], ["boss"]]
"#;

fn at_market() -> Player {
    let mut player = Player::new();
    std::fs::write(player.file("market.toml"), MARKET).unwrap();
    player.open(player.file("market.toml"));
    player.wait_for("Set out as Page");
    player
}

#[test]
fn a_run_goes_through_each_kind_of_stop_and_its_win_opens_a_rank_a_kit_and_the_compendium() {
    let mut player = at_market();
    player.choose(&[Key::Num2, Key::Equals]);
    assert!(
        player.sees("Win 1 fight more") && player.sees("Set out as Page") && player.sees("Rank 0")
    );

    player.choose(&[Key::Enter, Key::Num1, Key::Num2]);
    assert!(player.sees("Dive: +9 coins"));
    player.choose(&[Key::Num1, Key::Num1]);
    assert!(player.sees("You have 21 coins") && player.sees("Life 15 / 20"));
    player.choose(&[Key::Num1]);

    let mut player = player.restart();
    player.choose(&[Key::Enter, Key::Num1]);
    assert!(player.sees("You have 11 coins") && player.sees("Sold"));
    player.pick("Leave the shop");
    player.pick("Rest");
    assert!(player.sees("Sleep: +5 life"));
    player.pick("Upgrade: slam. Hit for 6, behind 2.");

    // The turn that is lost to stun needs no card.
    player.choose(&[Key::Num1, Key::Num1]);
    player.wait_for("Turn 2");
    player.fight_with(Key::Num1, "Go home");
    player.choose(&[Key::Escape]);
    assert!(player.sees("Sandman has fallen."));
    player.choose(&[Key::Enter]);
    player.wait_for("A good plan keeps about 11 life, and you kept 11.");
    player.choose(&[Key::Enter]);
    for text in [
        "Your build was Thorns: Pin.",
        "The dearest win was over Sandman, for 4 life.",
        "Luck: the dice dealt your foes the usual damage",
        "Rank 1 is open: Everything is dearer.",
        "Unlocked: the Squire kit",
    ] {
        assert!(player.sees(text), "{text}");
    }

    player.choose(&[Key::Enter, Key::E]);
    assert!(player.sees("You have met 1 of 1") && player.sees("Sandman"));
    player.choose(&[Key::Escape, Key::Num2, Key::Enter]);
    assert_eq!((player.run().kit, player.run().code.rank), (1, 1));
}

#[test]
fn a_friends_code_brings_its_rank_and_its_unlocks() {
    let mut player = at_market();
    player.enter("Code", "7K2MQ9.2");
    assert!(player.sees("there is no rank 2"));
    player.enter("Code", "7K2MQ9.1");
    assert!(player.sees("Copy code 7K2MQ9.1") && player.sees("Rank 1"));
}

#[test]
fn a_newcomers_compendium_gives_nothing_away() {
    let mut player = Player::at_outset();
    player.choose(&[Key::E]);
    assert!(player.sees("You have met 0 of 26") && !player.sees("Dragon"));
}
