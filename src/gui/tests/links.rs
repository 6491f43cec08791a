//! What a link to the game's page opens.

use egui::Key;

use super::Player;
use crate::battle::{BattleInternals, Dice};
use crate::gui::shared::links::{FollowLink, Link};
use crate::gui::shared::navigation::Screen;

const DUEL: &str = "name = '<b>Gnat</b>'\narray = ['ScubaArgentine']";

fn duel_link(seed: u64) -> FollowLink {
    let text = DUEL.into();
    FollowLink(
        Link::Scenario {
            text,
            seed: Some(seed),
        }
        .fragment(),
    )
}

#[test]
fn a_code_fills_in_the_outset() {
    let mut player = Player::new();
    player.send(FollowLink("code=7K2MQ9.3".into()));
    player.wait_for_field_with("7K2MQ9.3");
    assert!(!player.file("expedition.json").exists());
}

#[test]
fn a_scenario_opens_on_its_seed_and_asks_before_it_replaces_a_fight() {
    let mut player = Player::new();
    player.send(duel_link(7));
    player.wait_for("<b>Gnat</b>");
    assert_eq!(
        player.world().ledger().dice,
        Dice::Seeded { seed: 7, run: 0 }
    );

    let mut player = Player::fighting_built_in("crypt", 1);
    player.press(&[Key::Num1]);
    let mut player = player.restart();
    player.send(duel_link(7));
    player.wait_for("A fight is under way");
    assert_eq!(player.screen(), Screen::Title);
}

#[test]
fn a_link_that_a_page_has_given_out_still_opens() {
    let fragment = include_str!("../../../tests/data/links-1/sandbox.txt");
    let mut player = Player::new();
    player.send(FollowLink(fragment.trim().into()));
    player.wait_for_field_with("3,200");
    assert_eq!(player.screen(), Screen::War);
}

#[test]
fn a_war_opens_on_the_war_screen() {
    let text = format!(
        "{DUEL}\n[war]\nsize = [20, 9]\nheroes = [{{ count = 4, at = [0, 0, 4, 4] }}]\narrays = [{{ count = 4, at = [9, 0, 4, 4] }}]"
    );
    let mut player = Player::new();
    player.send(FollowLink(
        Link::Scenario {
            text,
            seed: Some(77),
        }
        .fragment(),
    ));
    player.wait_for_field_with("77");
    assert_eq!(player.screen(), Screen::War);
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let packed = |text: String| Link::Scenario { text, seed: None }.fragment();
    let FollowLink(whole) = duel_link(7);
    for (fragment, cause) in [
        ("hello".into(), "no code, scenario or save"),
        ("code=7K2MQ9.99".into(), "no rank 99"),
        (whole[..30].into(), "cut short"),
        (whole.replace("seed=7", "seed=x"), "is no seed"),
        (format!("save={}", "A".repeat(40_000)), "longer than"),
        (
            packed(format!("include = ['/etc/passwd']\n{DUEL}")),
            "only a scenario file can name",
        ),
    ] {
        let mut player = Player::new();
        player.send(FollowLink(fragment));
        player.wait_for(cause);
    }
}
