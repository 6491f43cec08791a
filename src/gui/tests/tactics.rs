//! Orders, ground, latecomers, routs and every ending, on the war screen and in the sandbox.

use egui::{Event, Key};

use super::Player;
use crate::cli::war_report;
use crate::gui::sound::{SoundEffect, SoundOrder, Speaker};
use crate::scenario::{Direction, GroundLook, Melee, Order};

const TACTICS: &str = include_str!("../../../tests/data/tactics.toml");

impl Player {
    fn point_at(&mut self, cell: [f32; 2]) {
        let point = self.on_screen(cell);
        self.harness.event(Event::PointerMoved(point));
        self.frames(2);
    }

    fn select_regiment_at(&mut self, cell: [f32; 2]) {
        let point = self.on_screen(cell);
        self.drag(point, point);
    }

    fn in_sandbox_of_tactics() -> Self {
        let mut player = Self::at_war_of(TACTICS);
        player.press(&[Key::B]);
        player.frames(60);
        player
    }
}

#[test]
fn a_side_that_has_yet_to_arrive_can_be_watched_and_inspected() {
    let mut player = Player::at_war_of(TACTICS);
    assert!(player.sees("Orcs: 0 of 60, arrives at tick 10"));
    assert!(player.sees("Arrays  0, with 60 to come, 100% life"));
    assert!(player.sees("0 of 20 arrays at the goal"));
    assert!(player.sees("The heroes must last to tick 400"));

    player.press(&[Key::I]);
    player.wait_for("84 creatures");
    for view in ["Histogram", "Groups", "Kills", "ECS", "Table"] {
        player.click(view);
        player.begin_export("Export CSV");
        player.write_to(&format!("{view}.csv"));
    }

    player.step_to(11);
    player.wait_for("144 creatures");
    assert!(player.sees("Orcs: 60 of 60, go 40,15, morale 100%"));
    assert!(player.sees("Orcs arrived at tick 10"));
    assert!(player.sees("Arrays  60, with 100% of their life"));
}

#[test]
fn an_empty_field_can_be_watched_and_inspected() {
    let all_late = TACTICS.replace("orders = \"hold", "arrives = 5\norders = \"hold");
    let mut player = Player::at_war_of(&all_late);
    player.press(&[Key::I]);
    player.wait_for("0 creatures");
    player.step_to(5);
    player.wait_for("84 creatures");
}

#[test]
fn pointing_at_ground_says_what_it_does() {
    let mut player = Player::at_war_of(TACTICS);
    player.point_at([15.0, 15.0]);
    assert!(player.sees("Ridge: 1/2 speed, ac +2"));
    player.point_at([30.0, 15.0]);
    assert!(!player.sees("Ridge"));
}

#[test]
fn a_volley_is_heard_and_a_rout_is_told() {
    let mut player = Player::at_war_of(TACTICS);
    let (speaker, heard) = std::sync::mpsc::channel();
    player.world().insert_resource(Speaker(speaker));
    assert!(player.sees("Bowmen: 80 of 80, hold until Orcs engaged"));

    let mut tick = 10;
    while !heard
        .try_iter()
        .any(|order| order == SoundOrder::Play(SoundEffect::Swing))
    {
        tick += 2;
        player.step_to(tick);
        player.frames(4);
    }

    player.press(&[Key::P]);
    player.wait_for("checksum");
    let report = war_report(&[player.file("war.toml").to_str().unwrap(), "--seed=1"]);
    let orcs = &report["regiments"][2];
    let (ticks, standing) = (&report["ticks"], &orcs["standing"]);
    assert!(player.sees(&format!(
        "The arrays are routed, with {standing} of the arrays still"
    )));
    assert!(player.sees(&format!("Orcs: {standing} of 60, routed")));
    assert!(player.sees(&format!("Orcs routed at tick {ticks}")));
    assert!(player.sees("Arrived at tick 10. First loss"));
    assert!(player.sees(&format!("routed at {ticks}.")));
}

/// One hero and one array, which kill with a blow.
fn duel_with(war_keys: &str, hero_keys: &str, array_keys: &str) -> String {
    format!(
        "rules = {{ magick = false }}
        moves.cut = {{ damage = 1 }}
        creatures.Soldier = {{ life = 1, moves = ['cut'] }}
        creatures.Giant = {{ life = 9, moves = ['cut'] }}
        hero = 'Soldier'
        array = ['Soldier']
        [war]
        size = [20, 5]
        {war_keys}
        heroes = [{{ name = 'West', count = 1, at = [4, 2, 1, 1], {hero_keys} }}]
        arrays = [{{ name = 'East', count = 1, at = [15, 2, 1, 1], {array_keys} }}]"
    )
}

#[test]
fn every_ending_is_explained_and_counted() {
    const HOLD: &str = "orders = 'hold'";
    const ATTACK: &str = "orders = 'attack'";
    const GIANT: &str = "hero = 'Giant'";

    let limit = "limit = { ticks = 30, winner = 'arrays' }";
    let goal = "goal = { side = 'heroes', at = [0, 0, 2, 5], count = 1 }";
    let wars = [
        (
            duel_with("", GIANT, HOLD),
            "The arrays are wiped out.",
            "100 by slaughter",
        ),
        (
            duel_with("", GIANT, "vital = true"),
            "vital regiment, East, is wiped out",
            "100 by slaughter",
        ),
        (duel_with("", ATTACK, HOLD), "A draw", "100 drawn"),
        (duel_with("", HOLD, HOLD), "Stalemate", "100 in stalemate"),
        (
            duel_with(limit, HOLD, HOLD),
            "The arrays have lasted",
            "100 by the time limit",
        ),
        (
            duel_with(goal, "orders = 'go 0,2; hold'", HOLD),
            "reached their goal, with 1 of",
            "100 by the goal",
        ),
    ];
    for (war, explanation, count) in wars {
        let mut player = Player::at_war_of(&war);
        player.click("Run 100 times");
        player.wait_for(count);
        player.fight_it_out();
        assert!(player.sees(explanation), "{explanation}");
    }
}

#[test]
fn the_sandbox_edits_ground_conduct_and_the_terms() {
    let mut player = Player::in_sandbox_of_tactics();
    player.click("Forest");
    player.drag_over([35.0, 3.0], [35.0, 8.0]);
    player.point_at([35.5, 5.5]);
    assert!(player.sees("Cell 35,5. Forest: 1/2 speed, ac +1"));

    player.click("Select");
    player.select_regiment_at([14.0, 8.0]);
    player.enter("Orders", "GO 5, 5 ;attack orcs");
    assert!(player.has_field_with("go 5,5; attack Orcs"));
    for control in ["Vital", "Can rout", "Comes late", "North", "Time limit"] {
        player.click(control);
    }

    let armies = player.saved("edited.toml").armies.unwrap();
    let bowmen = &armies.regiments[0][0];
    let orders = Order::list_text(&bowmen.orders, &|place| armies.name_at(place));
    assert_eq!(orders, "go 5,5; attack Orcs");
    assert!(bowmen.is_vital && bowmen.morale.is_some() && bowmen.arrives > 0);
    assert_eq!(bowmen.facing, Some(Direction::North));
    assert_eq!((armies.melee, armies.limit), (Melee::Together, None));
    let looks = [[15, 5], [35, 5]].map(|cell| armies.terrain.kind_at(cell).unwrap().look);
    assert_eq!(looks, [GroundLook::Hill, GroundLook::Forest]);

    player.click("In turns");
    assert!(!player.sees("Start the war"));
}

#[test]
fn orders_that_cannot_be_read_are_kept_and_change_nothing() {
    let mut player = Player::in_sandbox_of_tactics();
    player.select_regiment_at([14.0, 8.0]);
    player.enter("Orders", "attack Orks");
    assert!(player.sees("Bowmen keeps its old orders") && player.sees("did you mean \"Orcs\""));

    player.select_regiment_at([52.0, 8.0]);
    assert!(player.has_field_with("go 40,15; attack Bowmen") && player.sees("Bowmen keeps"));
    player.select_regiment_at([14.0, 8.0]);
    assert!(player.has_field_with("attack Orks"));
    let armies = player.saved("unchanged.toml").armies.unwrap();
    assert_eq!(armies.regiments[0][0].orders.len(), 2);
}

#[test]
fn removing_a_regiment_says_whose_orders_named_it() {
    let mut player = Player::in_sandbox_of_tactics();
    player.select_regiment_at([14.0, 8.0]);
    player.press(&[Key::Delete]);
    player.wait_for("What named \"Bowmen\" is gone from the orders of \"Orcs\"");
    player.select_regiment_at([52.0, 8.0]);
    assert!(player.has_field_with("go 40,15"));
}

#[test]
fn those_who_flee_are_counted_while_the_war_goes_on() {
    let reserve =
        "[[war.arrays]]\nname = 'Reserve'\ncount = 1\nat = [59, 0, 1, 1]\norders = 'hold'";
    let mut player = Player::at_war_of(&format!("{TACTICS}\n{reserve}"));
    player.fight_it_out();

    let report = war_report(&[player.file("war.toml").to_str().unwrap(), "--seed=1"]);
    let fled = &report["regiments"][2]["fled"];
    assert!(player.sees(&format!("Orcs: 0 of 60, routed, {fled} fled")));
}
