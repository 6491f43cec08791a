//! The lab's loop: from a table or a file to a tuned, played and saved fight.

use egui::Key;

use super::Player;
use crate::{Scenario, Strategy};

const POND: &str = "name = 'Pond'
array = ['Frog']

[creatures.Frog] # the only foe
life = 12
strength = 6
charisma = 9

[[expect]]
strategy = 'default'
win_rate = '55%..65%'
";

pub(super) fn lab_with_pond() -> Player {
    let mut player = Player::new();
    player.click("Lab");
    std::fs::write(player.file("pond.toml"), POND).unwrap();
    player.open(player.file("pond.toml"));
    player.wait_for_field_with("Pond");
    player.fill("Seed", "1");
    player
}

fn ask(player: &mut Player, question: &str, answer: &str) {
    player.click(question);
    player.click("Run");
    player.wait_for(answer);
}

#[test]
fn a_tuned_value_is_applied_verified_played_and_saved() {
    let mut player = lab_with_pond();
    ask(&mut player, "Verify", "0 of 1 expectation met");
    player.click("Tune");
    player.fill("Vary", "Frog.life=1..300");
    player.enter("Target chance", "60%");
    player.wait_for("Apply it");
    player.click("Apply it");
    ask(&mut player, "Verify", "1 of 1 expectation met");
    assert_eq!(player.read("pond.toml"), POND);

    player.click("▶ Play it");
    player.frames(3);
    let played = player.status().foe_stats.life;
    player.press(&[Key::Escape]);
    player.click("Save the changes");
    player.wait_for("Wrote ");
    assert!(
        !player.sees("expectation met"),
        "findings outlived their scenario"
    );
    assert!(played > 12);
    let tuned = POND.replace("life = 12", &format!("life = {played}"));
    assert_eq!(player.read("pond.toml"), tuned);
    ask(&mut player, "Verify", "1 of 1 expectation met");
}

#[test]
fn a_found_strategy_is_saved_and_used() {
    let mut player = lab_with_pond();
    player.fill("Changes, one to a line", "Frog.life=90");
    player.click("Optimize");
    player.click("Run");
    player.wait_for("Use it");
    player.click("Cancel");
    player.wait_for("Cancelled");
    player.click("Save it…");
    let saved = player.write_to("plan.txt");
    let pond = Scenario::from_toml(POND).unwrap();
    let strategy = Strategy::parse(&saved, &pond).unwrap().to_string();
    player.click("Use it");
    player.click("Simulate");
    assert!(player.has_field_with(&strategy), "{strategy}");
}

#[test]
fn a_table_becomes_a_scenario_whose_answers_are_exported() {
    let mut player = Player::new();
    player.click("Lab");
    std::fs::write(
        player.file("beasts.csv"),
        "Name,Hit Points,Strength,Charisma\nRat,7 (2d6),2,3\nOgre,59,19,7\n",
    )
    .unwrap();
    player.click("From a table…");
    player.answer("beasts.csv");
    player.frames(3);
    assert!(player.write_to("beasts.toml").contains("Hit Points"));
    player.fill("Runs", "300");
    ask(&mut player, "Matchups", "Against 2 creatures");
    player.click("Export CSV…");
    assert_eq!(player.write_to("ranked.csv").lines().count(), 3);
    ask(&mut player, "Why", "over 300 runs");
    player.click("Export a row for each run…");
    assert_eq!(player.write_to("runs.csv").lines().count(), 301);
    player.click("Report…");
    assert!(player.write_to("page.html").contains("Ogre"));
    player.click("Report…");
    player.answer("beasts.csv");
    player.wait_for("would overwrite the input");
}

#[test]
fn a_table_that_is_opened_on_another_screen_leads_to_the_lab() {
    let tables: [(&str, &[u8]); 3] = [
        ("beasts.CSV", b"Name,Hit Points\nRat,7\nOgre,59\n"),
        (
            "beasts.json",
            br#"[{"name": "Rat", "hp": 7}, {"name": "Ogre", "hp": 59}]"#,
        ),
        (
            "beasts.xlsx",
            include_bytes!("../../../tests/data/tables/merged.xlsx"),
        ),
    ];
    for (name, bytes) in tables {
        let mut player = Player::new();
        std::fs::write(player.file(name), bytes).unwrap();
        player.open(player.file(name));
        player.wait_for("Where is the table's scenario to go?");
        player.frames(3);
        assert!(player.write_to("beasts.toml").contains(name));

        player.fill("Runs", "300");
        ask(&mut player, "Matchups", "Against 2 creatures");
    }
}

#[test]
fn builds_are_compared_and_a_built_in_is_saved_as_a_copy() {
    let mut player = Player::new();
    player.click("Lab");
    player.click("Compare");
    player.fill("Strategies, one to a line", "bomb");
    player.fill("Builds, one to a line", "Rabbit.life=500");
    player.enter("Runs", "2000");
    player.wait_for("\"Rabbit.life=500\" is the best");
    player.fill("Changes, one to a line", "Rabit.life=77");
    player.click("Run");
    player.wait_for("did you mean \"Rabbit\"");
    player.fill("Changes, one to a line", "Rabbit.life=77");
    player.click("Save a copy…");
    let copy = Scenario::from_toml(&player.write_to("mine.toml")).unwrap();
    assert_eq!(copy.hero.stats.life, 77);
}
