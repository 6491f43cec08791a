//! The keys by which position decides a war: how they are read, checked and shown.

use dwemthy::Scenario;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::random;
use crate::support::{Folder, Ran};

const MOVE_LINE: usize = 5;
const WAR_LINE: usize = 10;
const RIDERS_LINE: usize = 15;

/// A valid war, with a line more for its moves, for its table and for the regiment Riders.
/// Columns 40 to 49 are wall in the north, and water in the south but for a ford.
fn war(moves: &str, table: &str, riders: &str) -> String {
    format!(
        r#"hero = "Soldier"
array = ["Soldier"]
rules = {{ magick = false }}
traits = {{ ac = 10 }}
moves = {{ cut = {{ damage = "d6"{moves} }} }}
creatures.Soldier = {{ life = 12, moves = ["cut"] }}
[war]
size = [100, 30]
terrain = "....#.....\n....=.....\n....~....."
{table}
[[war.heroes]]
name = "Riders"
count = 50
at = [0, 0, 10, 10]
{riders}
[[war.heroes]]
name = "Pikes"
count = 50
at = [0, 20, 10, 10]
[[war.arrays]]
name = "North bows"
count = 60
at = [90, 0, 10, 10]
[[war.arrays]]
count = 60
at = [90, 20, 10, 10]
"#
    )
}

fn with_orders(orders: &str) -> String {
    war("", "", &format!("orders = {}", json!(orders)))
}

fn without_ford(text: &str) -> String {
    text.replace("....=", "....~")
}

fn check(text: &str) -> Ran {
    Folder::with("w.toml", text).run("check w.toml")
}

#[track_caller]
fn assert_refused(text: &str, line: usize, words: &[&str]) {
    let place = format!("w.toml, line {line},");
    check(text).refused(&[&[place.as_str()], words].concat());
}

/// What `check` says that the first regiment with orders has for them.
fn orders_shown(text: &str) -> String {
    let out = check(text).ok();
    let (_, rest) = out.split_once("orders = \"").unwrap();
    let line = rest.lines().next().unwrap();
    line.strip_suffix('"').unwrap().to_owned()
}

#[test]
fn check_shows_every_key() {
    let table = r#"tiles."é" = { name = "Old forest", slow = 2, traits = { ac = -2 } }
limit = { ticks = 1500, winner = "heroes" }
goal = { side = "arrays", at = [0, 10, 10, 10], count = 25 }"#;
    let riders = r#"speed = 1.5
facing = "north"
morale = 60
arrives = 7
vital = true
orders = "HOLD Until pikes Engaged;go 80, 10 until enemy within 5\n attack north  bows until lost 30 %; attack 'Soldier' until tick 1_000;""#;
    let text = war(", range = 8, blast = 2", table, riders).replace("....=", "éé..=");
    let ran = check(&text);
    assert_eq!(ran.err, "");
    let out = ran.ok();
    for line in [
        "Blows land together.",
        "The arrays win with 25 in the rectangle [0, 10, 10, 10].",
        "The heroes win if it is undecided after 1,500 ticks.",
        "é Old forest: look forest, slow 2, ac -2",
        "cut: range 8, blast 2",
        "Riders: speed = 1.5, facing = \"north\", morale = 60, arrives = 7, vital = true, orders = \
         \"hold until Pikes engaged; go 80,10 until enemy within 5; \
         attack North bows until lost 30%; attack Soldier until tick 1000\"",
    ] {
        assert!(out.contains(line), "{line}\n{out}");
    }
}

#[test]
fn a_mistake_in_an_order_gets_its_line_its_cause_and_a_way_out() {
    let too_many = "go 1,1;".repeat(33);
    let endless = "attack ".repeat(10_000);
    for (orders, cause, advice) in [
        ("", "there is no order", "leave the key out"),
        ("go 1,1;; hold", "an order is empty", "take out"),
        ("atack", "unknown order", "did you mean \"attack\"?"),
        ("attack North bow", "unknown regiment", "\"North bows\"?"),
        ("attack Pikes", "its own side", "a regiment of arrays"),
        ("attack 'North bows", "never closes", "end the name"),
        ("attack “North bows”", "curly quote", "straight quotes"),
        ("hold fast", "not \"fast\"", "\"until\" or \";\""),
        ("go", "column and row", "go 130,10"),
        ("go 5 5", "column and row", "go 130,10"),
        ("go 100,5", "outside the field", "from 0,0 to 99,29"),
        ("go -1,5", "outside the field", "from 0,0 to 99,29"),
        ("go 41,2", "in a wall", "nearest open cell is 39,2"),
        ("go 48,28", "in water", "nearest open cell is 50,28"),
        ("hold until", "until goes on", "\"tick N\""),
        ("hold until engaged", "until goes on", "NAME engaged"),
        ("hold until Pike engaged", "unknown regiment", "\"Pikes\"?"),
        ("hold until tick soon", "whole number", "tick 30"),
        ("hold until lost 30", "whole number", "lost 30%"),
        ("hold until lost 101%", "not 101", "from 1 to 100"),
        ("hold until enemy within 0", "not 0", "from 1 to"),
        (
            "hold until tick 1 until tick 2",
            "one until",
            "take one out",
        ),
        (&too_many, "orders", "at most 32"),
        (&endless, "runs on", "between orders"),
    ] {
        let words = ["the orders of \"Riders\"", cause, advice];
        assert_refused(&with_orders(orders), RIDERS_LINE, &words);
    }
}

#[test]
fn a_mistake_in_orders_of_several_lines_gets_its_own_line() {
    let text = war(
        "",
        "",
        "orders = '''\ngo 1,1\n  go 2,2;\n  attack Nobody'''",
    );
    assert_refused(&text, RIDERS_LINE + 3, &["column 10", "\"Nobody\""]);
}

#[test]
fn names_that_differ_only_in_case_matter_only_to_an_order_that_fits_both() {
    let rename = |text: String| text.replace("\"Pikes\"", "\"NORTH BOWS\"");
    let exact = rename(with_orders("attack North bows"));
    assert_eq!(orders_shown(&exact), "attack North bows");

    let loose = rename(with_orders("attack north bows"));
    let words = ["could be \"NORTH BOWS\" or \"North bows\"", "letter case"];
    assert_refused(&loose, RIDERS_LINE, &words);
}

#[test]
fn an_order_that_can_come_to_nothing_gets_a_warning() {
    let ran = check(&with_orders("hold; go 5,5"));
    for word in ["w.toml, line 15,", "\"go 5,5\" is never reached", "until"] {
        assert!(ran.err.contains(word), "{}", ran.err);
    }
    ran.ok();

    let limit = "limit = { ticks = 9, winner = \"heroes\" }";
    let ran = check(&without_ford(&war("", limit, "orders = \"go 80,5\"")));
    assert!(ran.err.contains("keep it from 80,5"), "{}", ran.err);
}

#[test]
fn a_mistake_in_a_regiment_is_refused() {
    for (line, cause) in [
        ("speed = 0.05", "from 0.1 to 4 cells a tick, not 0.05"),
        ("speed = 5", "from 0.1 to 4"),
        ("speed = nan", "from 0.1 to 4"),
        ("speed = \"fast\"", "such as 1.5"),
        ("facing = \"nort\"", "did you mean \"north\"?"),
        ("morale = 301", "from 1 to 300"),
        ("arrives = -1", "from 0 to"),
        ("vital = 1", "true or false"),
        ("orders = [\"hold\"]", "text in quotes"),
        ("order = \"hold\"", "did you mean \"orders\"?"),
    ] {
        assert_refused(&war("", "", line), RIDERS_LINE, &[cause]);
    }
}

#[test]
fn a_mistake_in_the_wars_table_is_refused() {
    let kinds: Vec<String> = ('α'..)
        .take(33)
        .map(|symbol| format!("'{symbol}' = {{}}"))
        .collect();
    let too_many = format!("tiles = {{ {} }}", kinds.join(", "));
    let goal =
        |at: &str, count: u32| format!("goal = {{ side = 'heroes', at = {at}, count = {count} }}");
    for (line, cause) in [
        ("melee = 'turn'", "did you mean \"turns\"?"),
        (
            "tiles.'#' = { slow = 2 }",
            "can't be redefined; choose another",
        ),
        ("tiles.' ' = { slow = 2 }", "can't be a space"),
        ("tiles.hill = { slow = 2 }", "one character"),
        ("tiles.'^' = { slow = 9 }", "from 1 to 8"),
        ("tiles.'^' = { look = 'hills' }", "did you mean \"hill\"?"),
        ("tiles.'^' = { traits.acc = 1 }", "did you mean \"ac\"?"),
        ("tiles.'^' = { traits.ac = 'd4' }", "a whole number"),
        (&too_many, "at most 32 kinds"),
        ("limit = 100", "a table such as"),
        ("limit = { ticks = 100 }", "needs the key winner"),
        ("limit = { ticks = 0, winner = 'heroes' }", "from 1 to"),
        ("limit = { ticks = 9, winner = 'hero' }", "\"heroes\"?"),
        (&goal("[0, 0, 30, 30]", 101), "the heroes number 100; lower"),
        (&goal("[39, 0, 5, 5]", 6), "has 5 open cells; lower"),
        (&goal("[99, 0, 5, 5]", 1), "outside the field"),
    ] {
        assert_refused(&war("", line, ""), WAR_LINE, &[cause]);
    }

    let undefined = war("", "", "").replace("....#", "^...#");
    assert_refused(&undefined, WAR_LINE - 1, &["no tile", "tiles.\"^\" ="]);
}

#[test]
fn a_mistake_in_a_move_is_refused() {
    for (keys, cause) in [
        (", range = 65", "from 1 to 64"),
        (", blast = 0", "from 1 to 4"),
        (", rnage = 3", "did you mean \"range\"?"),
        (", hits = 'distanse < 3'", "did you mean \"distance\"?"),
        (", hits = 'target.flank'", "did you mean \"flank\"?"),
    ] {
        assert_refused(&war(keys, "", ""), MOVE_LINE, &[cause]);
    }
}

#[test]
fn a_range_or_a_blast_in_play_needs_blows_that_land_together() {
    let turns = "melee = 'turns'";
    for keys in [", range = 2", ", blast = 1"] {
        let words = ["\"cut\"", "needs melee = \"together\""];
        assert_refused(&war(keys, turns, ""), MOVE_LINE, &words);
    }
    check(&war(", range = 1", turns, "")).ok();
    check(&war(" }, unused = { range = 9, damage = 1", turns, "")).ok();
}

#[test]
fn a_foe_spends_the_uses_of_at_most_eight_moves() {
    let keys: Vec<String> = (1..=9).map(|number| format!("m{number}")).collect();
    let moves: String = keys
        .iter()
        .map(|key| format!(" }}, {key} = {{ uses = 1"))
        .collect();
    let text = |table| {
        war(&moves, table, "")
            + format!("array = [{{ creature = 'Soldier', moves = {keys:?} }}]").as_str()
    };
    check(&text("")).refused(&["9 different moves with uses", "limit is 8"]);
    check(&text("melee = 'turns'")).ok();
}

#[test]
fn a_latecomer_needs_only_an_open_cell() {
    let late = |at: &str| war("", "", "arrives = 5").replace("[0, 0, 10, 10]", at);
    check(&late("[0, 20, 2, 2]")).ok();
    assert_refused(&late("[40, 0, 5, 5]"), WAR_LINE + 1, &["can never arrive"]);
}

#[test]
fn a_war_that_is_cut_off_stands_if_something_else_can_decide_it() {
    check(&without_ford(&war("", "", ""))).refused(&["cut off"]);

    let stranded = |text: String| {
        let ran = check(&without_ford(&text));
        let count = ran.err.matches("can't walk to any enemy").count();
        ran.ok();
        count
    };
    let limit = "limit = { ticks = 9, winner = 'arrays' }";
    let goal = "goal = { side = 'heroes', at = [20, 0, 9, 9], count = 9 }";
    assert_eq!(stranded(war(", range = 20", "", "")), 0);
    assert_eq!(stranded(war("", limit, "")), 4);
    assert_eq!(stranded(war("", limit, "orders = 'hold'")), 3);
    assert_eq!(stranded(war("", goal, "")), 2);
}

/// A duel in which the hero's `cut` has these keys.
fn duel(tables: &str, cut: &str) -> Folder {
    let text = format!(
        r#"hero = "Soldier"
array = ["Soldier"]
rules = {{ magick = false }}
moves.cut = {{ {cut} }}
moves.poke = {{ damage = "d4" }}
creatures.Soldier = {{ life = 12, moves = ["cut", "poke"] }}
{tables}"#
    );
    Folder::with("d.toml", text)
}

/// What the solver and each engine make of a duel.
fn results(folder: &Folder, strategy: &str) -> Vec<serde_json::Value> {
    let run = |command: &str| {
        folder
            .run(&format!("{command} d.toml --strategy '{strategy}' --json"))
            .json()
    };
    let chance = run("odds")["lower"].as_f64().unwrap();
    let mut results = vec![json!(format!("{chance:.4}"))];
    for engine in ["fast", "ecs"] {
        results.push(run(&format!("sim --seed 1 --runs 200 --engine {engine}"))["wins"].clone());
    }
    assert!(
        results.iter().all(|result| !result.is_null()),
        "{results:?}"
    );
    results
}

#[test]
fn a_duel_is_fought_head_on_and_in_contact() {
    let plain = duel("", "damage = 'd6 + 1'");
    let placed = duel(
        "",
        "range = 9, blast = 2, damage = 'd6 + distance + 7 * flank'",
    );
    let strategy = "poke if distance > 1; cut if distance == 1; poke";
    assert_eq!(results(&placed, strategy), results(&plain, "cut"));
}

#[test]
fn a_classic_duel_has_a_distance_too() {
    let folder = Folder::new();
    let sim = |strategy: &str| {
        folder.run(&format!(
            "sim fighters --seed 1 --runs 200 --json --strategy '{strategy}'"
        ))
    };
    let ran = sim("lettuce if distance > 1; sword if distance == 1");
    assert!(ran.err.contains("distance is always 1"), "{}", ran.err);
    assert_eq!(ran.json()["wins"], sim("sword").json()["wins"]);
}

#[test]
fn a_scenarios_own_distance_or_flank_wins() {
    let own = duel(
        "traits.flank = 3\ncounters.distance = 5",
        "damage = 'd6 + flank + distance'",
    );
    let plain = duel("", "damage = 'd6 + 3'");
    assert_eq!(
        results(&own, "cut if distance == 0; poke"),
        results(&plain, "cut")
    );
    Scenario::from_toml("array = ['Dragon']\nmoves = { distance = {}, flank = {} }").unwrap();
}

#[test]
fn in_a_war_a_rule_may_fire_at_any_distance() {
    let archer = "hero = { creature = 'Soldier', moves = ['cut', 'bow'] }";
    let warnings = |strategy: &str| {
        let riders = format!("{archer}\nstrategy = '{strategy}'");
        let text = war(" }, bow = { range = 9, damage = 1", "", &riders);
        // Dead rules are looked for against one regiment of arrays.
        check(text.rsplit_once("[[war.arrays]]").unwrap().0).err
    };
    assert_eq!(warnings("bow if distance > 1; cut"), "");
    assert_eq!(warnings("cut; bow"), "");
    assert!(warnings("bow; cut").contains("always fits first"));
}

#[test]
fn the_default_strategy_shoots_when_its_best_blow_cannot_reach() {
    let folder = duel("", "range = 9, damage = 1");
    let scenario = Scenario::open(folder.path("d.toml")).unwrap();
    let strategy = dwemthy::Strategy::parse("default", &scenario).unwrap();
    assert_eq!(strategy.to_string(), "poke; cut");
}

/// Names made of all that means something in an order.
fn awkward_name() -> impl Strategy<Value = String> {
    let parts = [
        "until", "engaged", "tick", "lost", "Éa", "5%", " ", " ", ";", "'", "\"", ",",
    ];
    let name = vec(select(parts.to_vec()), 1..5).prop_map(|parts| parts.concat());
    name.prop_filter("a name isn't blank", |name| !name.trim().is_empty())
}

/// An order, in which NAME stands for a regiment of arrays.
fn order() -> impl Strategy<Value = String> {
    let task = prop_oneof![
        select(vec!["attack", "attack NAME", "hold"]).prop_map(String::from),
        (0..40, 0..30).prop_map(|(x, y)| format!("go {x},{y}")),
    ];
    let until = prop_oneof![
        select(vec!["", " until NAME engaged"]).prop_map(String::from),
        (0..1_000_000).prop_map(|tick| format!(" until tick {tick}")),
        (1..100).prop_map(|cells| format!(" until enemy within {cells}")),
        (1..=100).prop_map(|percent| format!(" until lost {percent}%")),
    ];
    (task, until).prop_map(|(task, until)| format!("{task}{until}"))
}

proptest! {
    #![proptest_config(random::seeded(48))]

    #[test]
    fn the_orders_that_are_shown_read_back_the_same(name in awkward_name(), orders in vec(order(), 1..6)) {
        let shown = |orders: &str| {
            let named = format!("name = {}", json!(name));
            orders_shown(&with_orders(orders).replace("name = \"North bows\"", &named))
        };
        let orders = format!("attack NAME; {}", orders.join("; "));
        let in_quotes = format!("\"{}\"", name.replace('"', "\"\""));
        let canonical = shown(&orders.replace("NAME", &in_quotes));

        let spellings = [name.clone(), format!("'{}'", name.replace('\'', "''"))];
        let is_as_written = spellings.iter().any(|name| canonical == orders.replace("NAME", name));
        prop_assert!(is_as_written, "{canonical}");
        prop_assert_eq!(shown(&canonical), canonical);
    }
}
