//! Commanding a battle: placing, orders, saves, the debrief and the best results.

use egui::{Event, Key, Modifiers, PointerButton};

use super::Player;
use crate::gui::screens::war::{CurrentWar, FLAT_OUT, Speed};
use crate::gui::shared::scenarios::{BuiltIn, Scenarios};
use crate::scenario::{Direction, Order, Scenario};
use crate::war::stored::SavedWar;
use crate::war::{Plan, War};

/// Its Ogres crush a charge, and fall to blows from behind. Water fills 20,20 to 29,29.
const AMBUSH: &str = r#"
    name = "The Ambush"
    story = "They never look round."
    rules = { magick = false }
    moves.cut = { damage = "d2 + 900 * (flank == 2)" }
    moves.club = { damage = "d6 + 6" }
    creatures.Soldier = { life = 30, moves = ["cut"] }
    creatures.Ogre = { life = 900, moves = ["club"] }
    hero = "Soldier"
    array = ["Ogre"]

    [war]
    size = [60, 30]
    terrain = """
    ......
    ......
    ..~...
    """
    zone = [0, 0, 18, 30]
    limit = { ticks = 300, winner = "arrays" }
    heroes = [
        { name = "Left", count = 20, at = [4, 2, 5, 5], orders = "attack" },
        { name = "Right", count = 20, at = [4, 14, 5, 5] },
    ]

    [[war.arrays]]
    name = "Ogres"
    count = 90
    at = [40, 12, 5, 18]
    facing = "west"
    morale = 1
    orders = "hold"
"#;
const LEFT: [f32; 2] = [6.5, 4.5];
const OGRES: [f32; 2] = [42.5, 26.5];

impl Player {
    /// With [`AMBUSH`] as the second of the built-in battles.
    fn at_list(home: tempfile::TempDir) -> Self {
        let mut player = Self::at_title(home);
        player.world().resource_mut::<Scenarios>().battles[1] = BuiltIn {
            name: "ambush",
            scenario: Scenario::from_toml(AMBUSH).unwrap().into(),
        };
        player.click("Battles");
        player
    }

    fn commanding() -> Self {
        let mut player = Self::at_list(tempfile::tempdir().unwrap());
        player.take_the_field("The Ambush");
        player
    }

    fn take_the_field(&mut self, battle: &str) {
        self.click(battle);
        self.leave_briefing();
    }

    pub(super) fn leave_briefing(&mut self) {
        self.wait_for("You win if");
        // A click at once would be taken for the last screen's.
        self.frames(4);
        self.click("To the field");
        self.wait_for("holding");
        assert!(!self.sees("You win if"));
    }

    fn press_with_shift(&mut self, key: Key) {
        self.harness.key_press_modifiers(Modifiers::SHIFT, key);
        self.frames(2);
    }

    fn click_cell(&mut self, cell: [f32; 2], button: PointerButton, modifiers: Modifiers) {
        let pos = self.on_screen(cell);
        self.harness.event(Event::PointerMoved(pos));
        self.frames(1);
        for pressed in [true, false] {
            let event = Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            };
            self.harness.event_modifiers(event, modifiers);
            self.frames(1);
        }
        self.frames(2);
    }

    fn right_click(&mut self, cell: [f32; 2], modifiers: Modifiers) {
        self.click_cell(cell, PointerButton::Secondary, modifiers);
    }

    fn drag_cells(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|cell| self.on_screen(cell));
        self.settle_war();
        self.drag(from, to);
        self.settle_war();
    }

    /// Until the war's thread has heard all that was sent.
    fn settle_war(&mut self) {
        self.wait_until("the war's thread", |player| {
            let current = player.harness.state().world().resource::<CurrentWar>();
            current.0.as_ref().unwrap().is_settled()
        });
        self.frames(2);
    }

    fn battle_plan(&self) -> Plan {
        let current = self.harness.state().world().resource::<CurrentWar>();
        current.0.as_ref().unwrap().plan_so_far()
    }

    fn place_of(&self, regiment: usize) -> [u32; 4] {
        let armies = self.battle_plan().armies().unwrap();
        armies.regiments[0][regiment].area.corner_and_size()
    }

    fn orders_of(&mut self, regiment: usize) -> String {
        self.settle_war();
        let war = self.world().resource::<CurrentWar>().0.as_ref().unwrap();
        let orders = &war.report.as_ref().unwrap().regiments[regiment].orders;
        Order::list_text(orders, &|place| war.armies.name_at(place))
    }

    fn send_left_round_behind(&mut self) {
        self.press(&[Key::Num1]);
        self.right_click([54.5, 3.5], Modifiers::NONE);
        self.right_click([54.5, 21.5], Modifiers::SHIFT);
        self.right_click(OGRES, Modifiers::SHIFT);
        assert_eq!(self.orders_of(0), "go 54,3; go 54,21; attack Ogres; hold");
    }

    fn play_out(&mut self) {
        self.world().insert_resource(Speed(Some(FLAT_OUT)));
        self.press(&[Key::Space]);
        self.wait_for("checksum");
    }

    fn save_battle(&mut self) -> SavedWar {
        self.click("Save…");
        self.answer("battle.war");
        self.wait_for("Wrote");
        SavedWar::open(&self.file("battle.war")).unwrap()
    }
}

#[test]
fn the_pointer_places_selects_and_orders() {
    let mut player = Player::commanding();
    assert_eq!(player.orders_of(0), "hold");

    player.drag_cells(LEFT, [50.0, 6.5]);
    assert_eq!(player.place_of(0), [13, 4, 5, 5]);
    player.drag_cells([15.5, 6.5], [6.5, 16.5]);
    player.wait_for("it would be on \"Right\"");
    assert_eq!(player.place_of(0), [13, 4, 5, 5]);

    player.drag_cells([19.5, 11.0], [1.0, 28.0]);
    assert!(player.sees("2. Right: 20, holding, selected"));
    assert!(!player.sees("1. Left: 20, holding, selected"));
    player.click_cell([15.5, 6.5], PointerButton::Primary, Modifiers::SHIFT);
    player.right_click([33.5, 8.5], Modifiers::NONE);
    assert_eq!(player.orders_of(0), "go 33,5; hold");
    assert_eq!(player.orders_of(1), "go 33,11; hold");

    player.right_click([25.5, 25.5], Modifiers::NONE);
    player.wait_for("25,25 is in water");
    assert_eq!(player.orders_of(0), "go 33,5; hold");
    player.press(&[Key::Escape, Key::H]);
    assert!(player.sees("Select a regiment first"));
}

#[test]
fn keys_alone_do_it_all() {
    let mut player = Player::commanding();
    player.press(&[
        Key::Num2,
        Key::V,
        Key::ArrowRight,
        Key::ArrowRight,
        Key::Enter,
        Key::Q,
    ]);
    player.wait_until("the turn", |player| {
        let armies = player.battle_plan().armies().unwrap();
        armies.regiments[0][1].facing == Some(Direction::South)
    });
    let [left, top, ..] = player.place_of(1);
    assert!(left > 4 && top == 14);

    player.press(&[Key::M]);
    player.press(&[Key::ArrowRight; 12]);
    player.press(&[Key::Enter, Key::K]);
    player.press_with_shift(Key::Enter);
    let orders = player.orders_of(1);
    assert!(
        orders.starts_with("go ") && orders.ends_with("; attack Ogres; hold"),
        "{orders}"
    );

    player.press(&[Key::Escape]);
    player
        .harness
        .key_press_modifiers(Modifiers::COMMAND, Key::A);
    player.frames(2);
    player.press(&[Key::C]);
    assert_eq!(
        [player.orders_of(0), player.orders_of(1)],
        ["attack", "attack"]
    );
    player.play_out();
    player.wait_for("Defeat");
    player.wait_for("Left: lost");
    assert!(!player.file("battles.json").exists());
}

#[test]
fn orders_play_to_the_same_checksum_from_the_saved_plan() {
    let mut player = Player::commanding();
    player.drag_cells(LEFT, [12.5, 4.5]);
    player.send_left_round_behind();
    player.press(&[Key::Space]);
    player.wait_until("a tick", |player| !player.sees("Tick 0,"));
    player.press(&[Key::Space, Key::Num2]);
    player.right_click([33.5, 8.5], Modifiers::NONE);
    assert_eq!(player.orders_of(1), "go 33,8; hold");
    let saved = player.save_battle();
    assert!(saved.plan.edits.last().unwrap().tick > 0);
    player.play_out();

    let mut war = War::muster(&saved.plan).unwrap();
    war.tick_while(1_000, |_| true);
    let checksum = format!("checksum {:016x}", war.checksum());
    assert!(player.sees(&checksum));

    // It opens as a battle again, and ends alike.
    let mut player = Player::at_list(player.close());
    player.open(player.file("battle.war"));
    player.wait_for("2. Right: 20, marching");
    player.play_out();
    player.wait_for("Your best");
    assert!(player.sees(&checksum));

    player.press(&[Key::R]);
    assert_eq!(player.place_of(0), [10, 2, 5, 5]);
    assert_eq!(player.orders_of(0), "go 54,3; go 54,21; attack Ogres; hold");
    assert_eq!(player.orders_of(1), "hold");
}

#[test]
fn the_debrief_tells_skill_from_luck_and_leads_back_to_the_turning_point() {
    let mut player = Player::commanding();
    player.send_left_round_behind();
    player.play_out();
    player.wait_for("A new best");
    assert!(player.sees("Victory"));

    player.press(&[Key::H]);
    player.wait_for("Your plan beats a plain charge. It wins on most dice: that was skill.");
    player.wait_for("A plain charge wins 0 of 100, 95% interval 0% to 3.7%");

    player.wait_for("It turned between ticks");
    let turn = player.labels("It turned").remove(0);
    assert!(turn.contains("Ogres lost"), "{turn}");
    let first_tick = turn.split(' ').nth(4).unwrap();
    player.press(&[Key::J]);
    player.wait_for(&format!("Tick {first_tick}, paused"));

    // Other orders there make another ending.
    player.press(&[Key::Num1]);
    player.right_click([2.5, 2.5], Modifiers::NONE);
    assert_eq!(player.orders_of(0), "go 2,2; hold");
    player.play_out();
    let plan = player.battle_plan();
    assert_eq!(plan.edits.last().unwrap().tick.to_string(), first_tick);
    player.wait_for("Your best");
    assert!(!player.read("battles.json").contains("true"));

    let player = Player::at_list(player.close());
    assert!(player.sees("The Ambush: Won") && player.sees("The Pass: Not won yet"));
}

#[test]
fn results_that_cannot_be_read_are_never_written_over() {
    for (text, cause) in [
        (r#"{"dwemthy": "battles", "format": 2}"#, "newer dwemthy"),
        (r#"{"dwemthy": "bat"#, "damaged"),
    ] {
        let home = Player::with_files(&[("battles.json", text)]).close();
        let mut player = Player::at_list(home);
        assert!(player.sees(cause));
        player.click("Dismiss");
        player.take_the_field("The Ambush");
        player.send_left_round_behind();
        player.play_out();
        assert!(player.sees("Victory"));
        assert_eq!(player.read("battles.json"), text);
    }
}

#[test]
fn each_prompt_of_the_first_battle_waits_for_its_deed() {
    let mut player = Player::at_list(tempfile::tempdir().unwrap());
    player.take_the_field("The Pass");
    let deeds: [&[Key]; 9] = [
        &[Key::Num1],
        &[Key::V, Key::ArrowLeft, Key::Enter],
        &[Key::K, Key::Enter],
        &[Key::H],
        &[Key::M, Key::ArrowDown, Key::Enter],
        &[],
        &[Key::Space],
        &[Key::Space],
        &[Key::Space],
    ];
    for (keys, number) in deeds.into_iter().zip(1..) {
        player.frames(5);
        assert!(player.sees(&format!("{number} of 9.")), "{number}");
        player.press(keys);
        if keys.is_empty() {
            player.right_click([80.5, 52.5], Modifiers::SHIFT);
        }
        if keys == [Key::Space] {
            player.wait_until("a tick", |player| !player.sees("Tick 0,"));
        }
    }
    assert!(!player.sees("of 9."));
}

#[test]
fn a_file_of_ones_own_is_commanded_and_waits_in_a_stalemate() {
    let endless = AMBUSH.replace("limit =", "# limit =");
    let files = [
        ("own.toml", endless.as_str()),
        ("duel.toml", "array = ['Dragon']"),
    ];
    let mut player = Player::with_files(&files);
    player.click("Battles");
    player.open(player.file("duel.toml"));
    player.wait_for("no regiments to command");
    player.click("Dismiss");

    player.open(player.file("own.toml"));
    player.wait_for("They never look round.");
    player.leave_briefing();
    player.world().insert_resource(Speed(Some(FLAT_OUT)));
    player.press(&[Key::Space]);
    player.wait_for("Nothing more will happen until you give an order");
    // An order sets it going again, and the next ones must be given before that is done.
    player.world().insert_resource(Speed(Some(0.1)));
    player.send_left_round_behind();
    player.world().insert_resource(Speed(Some(FLAT_OUT)));
    player.wait_for("Victory");
    assert!(!player.file("battles.json").exists());

    player.click("‹ Back");
    player.click("‹ Back");
    player.click("War");
    player.wait_for("Start the war");
}
