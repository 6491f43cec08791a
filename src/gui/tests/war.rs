//! The war screen and its inspector, held to what `dwemthy war` says of the same war.

use egui::{Event, Key, PointerButton, Pos2, Rect, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::Value;

use super::Player;
use crate::cli::war_report;
use crate::gui::screens::war::{CurrentWar, FLAT_OUT, Field, Speed};
use crate::gui::sound::{Effect, Order, Speaker};
use crate::text::grouped;

/// It has moves of its own, poison, and arrays of several kinds.
const BRAWL: [&str; 7] = [
    "brawl",
    "--heroes=150",
    "--arrays=150",
    "--seed=1",
    "--detail",
    "--json",
    "--threads=1",
];

impl Player {
    pub(super) fn at_war() -> Self {
        let mut player = Self::new();
        player.click("War");
        player.wait_for("Tick 0, ready");
        player
    }

    fn at_brawl() -> Self {
        let mut player = Self::at_war();
        player.click("Brawl");
        player.fill("Heroes", "150");
        player.enter("Arrays", "150");
        player.wait_for("Arrays  150");
        player
    }

    pub(super) fn fight_it_out(&mut self) {
        self.world().insert_resource(Speed(Some(FLAT_OUT)));
        self.click("Start the war");
        self.wait_for("checksum");
    }

    fn step_to(&mut self, tick: usize) {
        self.world()
            .resource_mut::<CurrentWar>()
            .0
            .as_mut()
            .unwrap()
            .wishes
            .steps = tick as u64;
        self.wait_for(&format!("Tick {tick}, paused"));
    }

    pub(super) fn labels(&self, containing: &str) -> Vec<String> {
        let text = |node: egui_kittest::Node| {
            node.accesskit_node()
                .label()
                .or(node.accesskit_node().value())
        };
        self.harness
            .query_all_by_label_contains(containing)
            .filter_map(text)
            .collect()
    }

    fn rect_of(&self, label: &str) -> Rect {
        self.harness
            .query_all_by_label_contains(label)
            .next()
            .unwrap()
            .rect()
    }

    pub(super) fn on_screen(&mut self, [x, y]: [f32; 2]) -> Pos2 {
        self.world()
            .resource::<Field>()
            .lens
            .unwrap()
            .to_screen(pos2(x, y))
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        for event in [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ] {
            self.harness.event(event);
            self.frames(1);
        }
        self.frames(3);
    }

    /// The rows of an export, each by its columns' titles. Counts are numbers.
    pub(super) fn exported(&mut self, button: &str) -> Vec<Value> {
        self.wait_until(button, |player| {
            !player.sees("counting…") && !player.sees("counted up to")
        });
        self.click(button);
        let name = format!("{}.csv", self.home.path().read_dir().unwrap().count());
        let text = self.write_to(&name);
        let mut sheet = csv::Reader::from_reader(text.as_bytes());
        let titles = sheet.headers().unwrap().clone();
        let cell = |(title, text): (&str, &str)| {
            (
                title.to_owned(),
                text.parse::<u64>()
                    .map_or_else(|_| text.into(), Value::from),
            )
        };
        sheet
            .records()
            .map(|row| Value::Object(titles.iter().zip(&row.unwrap()).map(cell).collect()))
            .collect()
    }
}

pub(super) fn sum<'a>(rows: impl IntoIterator<Item = &'a Value>, column: &str) -> u64 {
    rows.into_iter()
        .map(|row| row[column].as_u64().unwrap())
        .sum()
}

#[test]
fn every_view_agrees_with_the_terminal_in_the_middle_of_a_war() {
    let (mut player, report) = (
        Player::at_brawl(),
        war_report(&[&BRAWL[..], &["--ticks=260"]].concat()),
    );
    let [heroes, arrays] = ["heroes", "arrays"].map(|side| report[side].as_u64().unwrap());
    assert!(heroes < 150 && arrays < 150 && report["ending"] == "tick_limit");
    player.step_to(260);
    player.press(&[Key::I]);
    player.wait_for(&format!("{} creatures", heroes + arrays));
    let table = player.exported("Export CSV");
    assert_eq!(table.len() as u64, heroes + arrays);

    player.click("Histogram");
    let bins = player.exported("Export CSV");
    assert_eq!(
        [sum(&bins, "heroes"), sum(&bins, "arrays")],
        [heroes, arrays]
    );

    player.click("Groups");
    let groups = player.exported("Export CSV");
    let regiments = report["regiments"].as_array().unwrap();
    assert_eq!(groups.len(), regiments.len());
    for (group, regiment) in groups.iter().zip(regiments) {
        assert_eq!(
            [&group["regiment"], &group["count"]],
            [&regiment["name"], &regiment["standing"]]
        );
        let lives = table
            .iter()
            .filter(|row| row["regiment"] == regiment["name"])
            .map(|row| row["life"].as_u64().unwrap());
        assert_eq!(
            [group["min"].as_u64(), group["max"].as_u64()],
            [lives.clone().min(), lives.max()]
        );
    }
    // The course was kept before anybody asked for it.
    let course = player.exported("Export the course");
    assert_eq!(
        sum(course.iter().filter(|row| row["tick"] == 0), "count"),
        300
    );
    assert_eq!(course[course.len() - groups.len()..], groups);

    // The count begins only now, and still has every blow.
    player.click("Kills");
    assert_eq!(
        &player.exported("Export CSV"),
        report["detail"].as_array().unwrap()
    );

    player.click("ECS");
    let storage = player.exported("Export CSV");
    let entities = |marker: &str| {
        sum(
            storage.iter().filter(|row| {
                row["components"]
                    .as_str()
                    .unwrap()
                    .split(" | ")
                    .any(|it| it == marker)
            }),
            "entities",
        )
    };
    assert_eq!([entities("Hero"), entities("Foe")], [heroes, arrays]);
    assert!(
        storage
            .iter()
            .any(|row| row["what"] == "resource" && row["name"] == "Census")
    );
    let times = player.exported("Export the times");
    for system in report["timing"]["systems"].as_object().unwrap().keys() {
        assert!(
            times
                .iter()
                .any(|row| row["system"] == **system && row["tick"] == 260),
            "{system}"
        );
    }
}

#[test]
fn a_war_ends_with_each_regiments_story_and_is_heard() {
    let (mut player, report) = (Player::at_brawl(), war_report(&BRAWL));
    let (speaker, heard) = std::sync::mpsc::channel();
    player.world().insert_resource(Speaker(speaker));
    player.step_to(60);
    player.frames(4);
    assert!(heard.try_iter().any(|order| matches!(
        order,
        Order::Play(Effect::Hit | Effect::HeavyHit | Effect::Death)
    )));

    player.world().insert_resource(Speed(Some(FLAT_OUT)));
    player.press(&[Key::P]);
    player.wait_for(&format!(
        "checksum {}",
        report["checksum"].as_str().unwrap()
    ));
    assert!(player.sees(&format!("The {} win", report["winner"].as_str().unwrap())));
    player.wait_for("Slew");
    for regiment in report["regiments"].as_array().unwrap() {
        assert!(player.sees(&format!(
            "{}: {} of {}",
            regiment["name"].as_str().unwrap(),
            regiment["standing"],
            regiment["mustered"]
        )));
    }
    let slain = |story: &String| {
        story
            .split("Slew ")
            .nth(1)
            .unwrap()
            .split(':')
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert_eq!(
        player.labels("Slew").iter().map(slain).sum::<u64>(),
        sum(report["detail"].as_array().unwrap(), "kills")
    );
    assert!(player.sees(&format!("iped out at {}", grouped(&report["ticks"]))));
    let verdicts = heard
        .try_iter()
        .filter(|order| matches!(order, Order::Play(effect) if effect.is_verdict()));
    assert_eq!(verdicts.count(), 1);

    player.click("Again, on new dice");
    player.wait_until("another war", |player| {
        player.sees("checksum") && !player.sees(report["checksum"].as_str().unwrap())
    });
}

#[test]
fn a_drag_over_the_histogram_filters_and_a_bad_filter_shows_no_rows() {
    let mut player = Player::at_war();
    player.press(&[Key::I]);
    player.wait_for("Row 0");
    let table = player.exported("Export CSV");
    player.click("Histogram");
    player.wait_for("Histogram of");
    let plot = player.rect_of("Histogram of");
    player.drag(plot.lerp_inside([0.7, 0.5]), plot.lerp_inside([0.01, 0.5]));
    let filter = player
        .harness
        .query_all_by_label("Filter")
        .find_map(|node| node.value().filter(|it| it.contains("life")))
        .unwrap();
    let most: u64 = filter
        .strip_prefix("life >= 0 and life <= ")
        .unwrap()
        .parse()
        .unwrap();
    let matches = table
        .iter()
        .filter(|row| row["life"].as_u64().unwrap() <= most)
        .count();
    assert!(matches > 0 && matches < table.len());
    player.wait_for(&format!("{} creatures", grouped(matches)));
    assert!(player.sees(&format!("Histogram of {}", grouped(table.len()))));

    player.click("Table");
    player.wait_for("Row ");
    player.fill("Filter", "lief < 3");
    assert!(
        player.sees("did you mean \"life\"") && !player.sees("Row ") && !player.sees(" creatures")
    );
}

#[test]
fn a_row_takes_the_camera_to_its_creature_and_a_click_there_finds_it_again() {
    let mut player = Player::at_war();
    assert!(!player.sees("Minimap"));
    player.press(&[Key::I]);
    player.wait_for("Row 2");
    player.click("Row 2:");
    player.click("Components");
    player.wait_for("x: ");
    let position = player.labels("x: ").remove(0);
    let [x, y] = [0, 1].map(|axis| {
        position.split(", ").nth(axis).unwrap()[3..]
            .parse::<f32>()
            .unwrap()
            + 0.5
    });
    player.wait_until("the camera", |player| {
        let lens = player
            .harness
            .state()
            .world()
            .resource::<Field>()
            .lens
            .unwrap();
        lens.is_close() && lens.middle.distance(pos2(x, y)) < 0.01
    });
    assert!(player.sees("Minimap"));

    player.press(&[Key::F]);
    player.click("Row 0:");
    player.press(&[Key::Num0]);
    player.wait_until("another creature", |player| !player.sees(&position));
    let point = player.on_screen([x, y]);
    player.drag(point, point);
    player.wait_for(&position);
}

#[test]
fn the_table_stays_full_and_its_count_true_while_creatures_die() {
    let mut player = Player::at_brawl();
    player.press(&[Key::I]);
    player.wait_for("Row 0");
    let page = player.labels("Row ").len();
    player.click("Sort by life");
    for tick in [150, 300, 450] {
        let report = war_report(&[&BRAWL[..], &[&format!("--ticks={tick}")]].concat());
        player.step_to(tick);
        player.wait_for(&format!(
            "{} creatures",
            report["heroes"].as_u64().unwrap() + report["arrays"].as_u64().unwrap()
        ));
        let lives: Vec<u32> = player
            .labels("Row ")
            .iter()
            .map(|row| row.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert!(lives.len() == page && lives.is_sorted(), "{lives:?}");
    }
    // The weakest has been hurt, though it was not selected then.
    player.click("Row ");
    player.click("Plots");
    player.wait_for("at its start");
    assert!(!player.sees("Nothing has happened"));
}

#[test]
fn a_war_without_regiments_is_the_terminals_too_and_a_bad_plan_says_why() {
    let mut player = Player::at_war();
    let skirmish = player.file("mine.toml");
    std::fs::write(&skirmish, "array = ['ScubaArgentine']").unwrap();
    player.open(skirmish.clone());
    player.wait_for("Melee");
    player.enter("Heroes", "30,000,000");
    assert!(player.sees("limited to 20,000,000") && !player.sees("Start the war"));
    player.fill("Heroes", "4_0");
    player.fill("Arrays", "2e1");
    player.enter("Strategy", "sword; bomb");
    player.click("Melee");
    assert!(player.sees("never"));
    player.fight_it_out();
    let flags = [
        "--heroes=40",
        "--arrays=20",
        "--seed=1",
        "--formation=melee",
        "--strategy=sword",
    ];
    let report = war_report(&[&[skirmish.to_str().unwrap()][..], &flags].concat());
    assert!(player.sees(report["checksum"].as_str().unwrap()));
}
