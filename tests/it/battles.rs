//! What makes a war a battle: its keys, its expectations, and the built-in battles.

use dwemthy::Scenario;
use dwemthy::war::{Plan, War};

use crate::support::Folder;

const EXTRA_LINE: usize = 6;

/// A valid war, with more lines at its end. Columns 40 to 49 are water but for a ford.
fn war(riders: &str, extra: &str) -> String {
    format!(
        r#"[war]
size = [100, 30]
terrain = "....~.....\n....=.....\n....~....."
heroes = [{{ name = "Old Riders", count = 50, at = [0, 0, 10, 10]{riders} }}]
arrays = [{{ name = "Divers", array = ["ScubaArgentine"], count = 9, at = [90, 0, 10, 10] }}]
{extra}
"#
    )
}

fn checksum(scenario: Scenario) -> u64 {
    let mut war = War::muster(&Plan::of_regiments(scenario, 1).unwrap()).unwrap();
    for _ in 0..30 {
        war.tick();
    }
    war.checksum()
}

#[test]
fn new_orders_fight_the_war_that_the_file_would_with_them() {
    let plain = Scenario::from_toml(&war("", "")).unwrap();
    let written = Scenario::from_toml(&war(r#", orders = "go 5,25; hold""#, "")).unwrap();
    let given = plain.with_orders("old riders", "go 5,25; hold").unwrap();

    let expected = checksum(written);
    assert_eq!(checksum(given), expected);
    assert_ne!(checksum(plain), expected);
}

#[test]
fn new_orders_are_checked() {
    let scenario = Scenario::from_toml(&war("", "")).unwrap();
    for (regiment, orders, cause) in [
        ("Diver", "hold", "did you mean \"Divers\""),
        (
            "Divers",
            "go 45,0",
            "in the orders of \"Divers\", 45,0 is in water",
        ),
        ("Divers", "", "there is no order"),
    ] {
        let error = scenario.with_orders(regiment, orders).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let duel = Scenario::open("classic").unwrap();
    let error = duel.with_orders("Divers", "hold").unwrap_err();
    assert!(error.to_string().contains("no [war] table"), "{error}");
}

#[test]
fn a_mistake_in_a_battles_keys_gets_its_line() {
    let expect = |keys: &str| format!("expect = [{{ {keys} }}]");
    let with_orders = |orders: &str| expect(&format!("win_rate = '70%..', orders = {orders}"));
    for (line, cause) in [
        ("pace = 0".into(), "pace must be from 1 to 120"),
        (
            "zone = [0, 0, 101, 5]".into(),
            "zone is [x, y, width, height], so",
        ),
        ("zone = [0, 0, 0, 5]".into(), "at least 1"),
        (expect("orders = {}"), "[[war.expect]] needs a band"),
        (expect("win_rate = 70"), "a band in quotes"),
        (expect("win_rate = '80%..70%'"), "is empty"),
        (expect("winrate = '70%..'"), "did you mean \"win_rate\""),
        (expect("turns = '1..9'"), "unknown key \"turns\""),
        (with_orders("'hold'"), "a table of regiments' names"),
        (with_orders("{ Diver = 'hold' }"), "did you mean \"Divers\""),
        (with_orders("{ Divers = 'hodl' }"), "did you mean \"hold\""),
        (with_orders("{ Divers = 3 }"), "text in quotes"),
        (with_orders("{ Divers = 'hold', divers = 'hold' }"), "twice"),
    ] {
        let place = format!("w.toml, line {EXTRA_LINE},");
        let folder = Folder::with("w.toml", war("", &line));
        folder.run("check w.toml").refused(&[&place, cause]);
    }
}

#[test]
fn orders_in_a_duels_expectation_point_to_the_wars() {
    let text = war("", "[[expect]]\norders = { Divers = 'hold' }");
    let error = Scenario::from_toml(&text).unwrap_err();
    assert!(error.to_string().contains("[[war.expect]]"), "{error}");
}

#[test]
fn a_battle_opens_by_its_name_unless_a_file_has_it() {
    let folder = Folder::with("w.toml", "");
    assert!(folder.run("list").ok().contains("1-pass"));
    assert!(folder.run("check 1-pass").ok().contains("Its war"));

    let folder = Folder::with("1-pass.toml", war("", ""));
    assert!(folder.run("check 1-pass").ok().contains("Old Riders"));
}
