//! The war screen and its inspector, held to what `dwemthy war` says of the same war.

use egui::{Event, Key, PointerButton, Pos2, Rect, pos2};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::{Map, Value};

use super::Player;
use crate::cli::war_report;
use crate::gui::screens::war::{CurrentWar, FLAT_OUT, FieldView, Speed};
use crate::gui::sound::{SoundEffect, SoundOrder, Speaker};
use crate::text::grouped;

const MELEE_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/melee.toml");
pub(super) const MELEE: &str = include_str!("../../../tests/data/melee.toml");

/// What the terminal says of the war of [`Player::at_melee`], stopped at a tick or played out.
fn melee_report(ticks: Option<u64>) -> Value {
    let mut arguments = vec![
        MELEE_FILE,
        "--heroes=150",
        "--arrays=150",
        "--seed=1",
        "--detail",
        "--json",
        "--threads=1",
    ];
    let tick_limit = ticks.map(|ticks| format!("--ticks={ticks}"));
    arguments.extend(tick_limit.as_deref());
    war_report(&arguments)
}

impl Player {
    pub(super) fn at_war() -> Self {
        let mut player = Self::new();
        player.click("War");
        player.wait_for("Tick 0, ready");
        player
    }

    /// Its file is `war.toml`.
    pub(super) fn at_war_of(scenario: &str) -> Self {
        let mut player = Self::with_files(&[("war.toml", scenario)]);
        player.click("War");
        player.open(player.file("war.toml"));
        player.wait_until("the war", |player| {
            let current = player.harness.state().world().resource::<CurrentWar>();
            let war = current.0.as_ref().expect("the war can be played");
            !war.plan.scenario.files.is_empty() && war.report.is_some()
        });
        player.frames(3);
        player
    }

    pub(super) fn at_melee() -> Self {
        let mut player = Self::at_war_of(MELEE);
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

    pub(super) fn step_to(&mut self, tick: u64) {
        let mut current = self.world().resource_mut::<CurrentWar>();
        let war = current.0.as_mut().unwrap();
        war.controls.steps += tick - war.tick();
        self.wait_for(&format!("Tick {tick}, paused"));
    }

    pub(super) fn labels(&self, containing: &str) -> Vec<String> {
        let text = |node: egui_kittest::Node| {
            let node = node.accesskit_node();
            node.label().or(node.value())
        };
        let nodes = self.harness.query_all_by_label_contains(containing);
        nodes.filter_map(text).collect()
    }

    pub(super) fn rect_of(&self, label: &str) -> Rect {
        let mut nodes = self.harness.query_all_by_label_contains(label);
        nodes.next().unwrap().rect()
    }

    /// Where a cell of the field is.
    pub(super) fn on_screen(&mut self, cell: [f32; 2]) -> Pos2 {
        let lens = self.world().resource::<FieldView>().lens.unwrap();
        lens.to_screen(cell.into())
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let events = [
            Event::PointerMoved(from),
            button(from, true),
            Event::PointerMoved(to),
            button(to, false),
        ];
        for event in events {
            self.harness.event(event);
            self.frames(1);
        }
        self.frames(3);
    }

    /// Clicks an export's button, once the view is ready, and leaves the file dialog open.
    pub(super) fn begin_export(&mut self, button: &str) {
        self.wait_until(button, |player| !player.sees("counting…"));
        self.click(button);
    }

    /// The rows of an export, each by its columns' titles. Counts are numbers.
    pub(super) fn exported(&mut self, button: &str) -> Vec<Value> {
        self.begin_export(button);
        let files_so_far = self.home.path().read_dir().unwrap().count();
        rows_of_csv(&self.write_to(&format!("{files_so_far}.csv")))
    }
}

fn rows_of_csv(text: &str) -> Vec<Value> {
    let mut sheet = csv::Reader::from_reader(text.as_bytes());
    let titles = sheet.headers().unwrap().clone();

    let mut rows = Vec::new();
    for record in sheet.records() {
        let mut row = Map::new();
        for (title, cell) in titles.iter().zip(&record.unwrap()) {
            let value = match cell.parse::<u64>() {
                Ok(count) => count.into(),
                Err(_) => cell.into(),
            };
            row.insert(title.to_owned(), value);
        }
        rows.push(Value::Object(row));
    }
    rows
}

pub(super) fn number(row: &Value, column: &str) -> u64 {
    row[column].as_u64().unwrap()
}

pub(super) fn text<'a>(row: &'a Value, column: &str) -> &'a str {
    row[column].as_str().unwrap()
}

fn list<'a>(report: &'a Value, key: &str) -> &'a [Value] {
    report[key].as_array().unwrap()
}

pub(super) fn sum<'a>(rows: impl IntoIterator<Item = &'a Value>, column: &str) -> u64 {
    rows.into_iter().map(|row| number(row, column)).sum()
}

fn standing(report: &Value) -> u64 {
    number(report, "heroes") + number(report, "arrays")
}

#[test]
fn every_view_agrees_with_the_terminal_in_the_middle_of_a_war() {
    const TICK: u64 = 260;

    let report = melee_report(Some(TICK));
    assert!(number(&report, "heroes") < 150 && number(&report, "arrays") < 150);
    assert_eq!(report["ending"], "tick_limit");

    let mut player = Player::at_melee();
    player.step_to(TICK);
    player.press(&[Key::I]);
    player.wait_for(&format!("{} creatures", standing(&report)));
    let table = player.exported("Export CSV");
    assert_eq!(table.len() as u64, standing(&report));

    player.click("Histogram");
    let bins = player.exported("Export CSV");
    assert_eq!(report["heroes"], sum(&bins, "heroes"));
    assert_eq!(report["arrays"], sum(&bins, "arrays"));

    player.click("Groups");
    check_groups(&mut player, &report, &table);

    player.click("Kills");
    assert_eq!(player.exported("Export CSV"), list(&report, "detail"));

    player.click("ECS");
    check_ecs(&mut player, &report);
}

fn check_groups(player: &mut Player, report: &Value, table: &[Value]) {
    let groups = player.exported("Export CSV");
    let regiments = list(report, "regiments");
    assert_eq!(groups.len(), regiments.len());
    for (group, regiment) in groups.iter().zip(regiments) {
        assert_eq!(group["regiment"], regiment["name"]);
        assert_eq!(group["count"], regiment["standing"]);

        let is_member = |row: &&Value| row["regiment"] == regiment["name"];
        let members = table.iter().filter(is_member);
        let lives = members.map(|row| number(row, "life"));
        assert_eq!(group["min"].as_u64(), lives.clone().min());
        assert_eq!(group["max"].as_u64(), lives.max());
    }

    // The course was kept before anybody asked for it.
    let course = player.exported("Export the course");
    let at_start = course.iter().filter(|row| row["tick"] == 0);
    assert_eq!(sum(at_start, "count"), 300);
    assert_eq!(course[course.len() - groups.len()..], groups);
}

fn check_ecs(player: &mut Player, report: &Value) {
    let storage = player.exported("Export CSV");
    let entities_with = |component: &str| {
        let has_it = |row: &&Value| {
            let mut components = text(row, "components").split(" | ");
            components.any(|own| own == component)
        };
        sum(storage.iter().filter(has_it), "entities")
    };
    assert_eq!(report["heroes"], entities_with("Hero"));
    assert_eq!(report["arrays"], entities_with("Foe"));
    let is_census = |row: &Value| row["what"] == "resource" && row["name"] == "Census";
    assert!(storage.iter().any(is_census));

    let times = player.exported("Export the times");
    for system in report["timing"]["systems"].as_object().unwrap().keys() {
        let is_latest = |row: &Value| row["system"] == **system && row["tick"] == report["ticks"];
        assert!(times.iter().any(is_latest), "{system}");
    }
}

#[test]
fn each_export_suggests_a_file_name_of_its_own() {
    let exports = [
        ("Table", "Export CSV", "table.csv", "id,name,"),
        ("Histogram", "Export CSV", "histogram.csv", "from,to,"),
        ("Groups", "Export CSV", "groups.csv", "tick,side,"),
        ("Groups", "Export the course", "course.csv", "tick,side,"),
        ("Kills", "Export CSV", "kills.csv", "side,attacker,"),
        ("ECS", "Export CSV", "ecs.csv", "what,name,"),
        ("ECS", "Export the times", "times.csv", "tick,system,"),
    ];

    let mut player = Player::at_melee();
    player.press(&[Key::I]);
    player.wait_for("Row 0");
    for (view, button, name, titles) in exports {
        player.click(view);
        player.begin_export(button);
        assert!(player.has_field_with(name), "{name}");
        assert!(player.write_to(name).starts_with(titles), "{name}");
    }
}

#[test]
fn a_war_ends_with_each_regiments_story_and_is_heard() {
    let report = melee_report(None);
    let checksum = text(&report, "checksum");
    let mut player = Player::at_melee();
    let (speaker, heard) = std::sync::mpsc::channel();
    player.world().insert_resource(Speaker(speaker));

    player.step_to(60);
    player.frames(4);
    assert!(heard.try_iter().any(|order| matches!(
        order,
        SoundOrder::Play(SoundEffect::Hit | SoundEffect::HeavyHit | SoundEffect::Death)
    )));

    player.world().insert_resource(Speed(Some(FLAT_OUT)));
    player.press(&[Key::P]);
    player.wait_for(&format!("checksum {checksum}"));
    assert!(player.sees(&format!("The {} win", text(&report, "winner"))));

    player.wait_for("Slew");
    for regiment in list(&report, "regiments") {
        let name = text(regiment, "name");
        let count = format!("{} of {}", regiment["standing"], regiment["mustered"]);
        assert!(player.sees(&format!("{name}: {count}")));
    }
    let stories = player.labels("Slew");
    let kills: u64 = stories.iter().map(|story| kills_in_story(story)).sum();
    assert_eq!(kills, sum(list(&report, "detail"), "kills"));
    assert!(player.sees(&format!("iped out at {}", grouped(&report["ticks"]))));

    let is_verdict =
        |order: &SoundOrder| matches!(order, SoundOrder::Play(effect) if effect.is_verdict());
    assert_eq!(heard.try_iter().filter(is_verdict).count(), 1);

    player.click("Again, on new dice");
    player.wait_until("another war", |player| {
        player.sees("checksum") && !player.sees(checksum)
    });
}

/// From "… Slew 12: chiefly …".
fn kills_in_story(story: &str) -> u64 {
    let (_, rest) = story.split_once("Slew ").unwrap();
    let (kills, _) = rest.split_once(':').unwrap();
    kills.parse().unwrap()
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
        .filter_map(|node| node.value())
        .find(|text| text.contains("life"))
        .unwrap();
    let max_life = filter.strip_prefix("life >= 0 and life <= ").unwrap();
    let max_life: u64 = max_life.parse().unwrap();
    let is_match = |row: &&Value| number(row, "life") <= max_life;
    let matches = table.iter().filter(is_match).count();
    assert!(matches > 0 && matches < table.len());
    player.wait_for(&format!("{} creatures", grouped(matches)));
    assert!(player.sees(&format!("Histogram of {}", grouped(table.len()))));

    player.click("Table");
    player.wait_for("Row ");
    player.fill("Filter", "lief < 3");
    assert!(player.sees("did you mean \"life\""));
    assert!(!player.sees("Row ") && !player.sees(" creatures"));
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
    let cell = centre_of_position(&position);
    player.wait_until("the camera", |player| {
        let field = player.harness.state().world().resource::<FieldView>();
        let lens = field.lens.unwrap();
        lens.is_close() && lens.middle.distance(cell) < 0.01
    });
    assert!(player.sees("Minimap"));

    player.press(&[Key::F]);
    player.click("Row 0:");
    player.press(&[Key::Num0]);
    player.wait_until("another creature", |player| !player.sees(&position));
    let point = player.on_screen(cell.into());
    player.drag(point, point);
    player.wait_for(&position);
}

/// From "x: 12, y: 34".
fn centre_of_position(text: &str) -> Pos2 {
    let numbers = text.strip_prefix("x: ").unwrap();
    let (x, y) = numbers.split_once(", y: ").unwrap();
    let centre = |cell: &str| cell.parse::<f32>().unwrap() + 0.5;
    pos2(centre(x), centre(y))
}

#[test]
fn the_table_stays_full_and_its_count_true_while_creatures_die() {
    let mut player = Player::at_melee();
    player.press(&[Key::I]);
    player.wait_for("Row 0");
    let page = player.labels("Row ").len();
    player.click("Sort by life");

    for tick in [150, 300, 450] {
        player.step_to(tick);
        let creatures = standing(&melee_report(Some(tick)));
        player.wait_for(&format!("{creatures} creatures"));

        let life_in = |label: &String| label.rsplit(' ').next().unwrap().parse().unwrap();
        let lives: Vec<u32> = player.labels("Row ").iter().map(life_in).collect();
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
    let path = player.file("mine.toml");
    std::fs::write(&path, "array = ['ScubaArgentine']").unwrap();
    player.open(path.clone());
    player.wait_for("Melee");

    player.enter("Heroes", "30,000,000");
    assert!(player.sees("limited to 20,000,000"));
    assert!(!player.sees("Start the war"));

    player.fill("Heroes", "4_0");
    player.fill("Arrays", "2e1");
    player.enter("Strategy", "sword; bomb");
    player.click("Melee");
    assert!(player.sees("never"));

    player.fight_it_out();
    let report = war_report(&[
        path.to_str().unwrap(),
        "--heroes=40",
        "--arrays=20",
        "--seed=1",
        "--formation=melee",
        "--strategy=sword",
    ]);
    assert!(player.sees(text(&report, "checksum")));
}
