//! Wars with a `[war]` table.

use dwemthy::war::{Plan, Position, War};
use dwemthy::{Scenario, Strategy};
use proptest::prelude::{any, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::random;
use crate::random_rules::{Size, rules};
use crate::support::{Folder, as_saved, data, json_lines, run, watch_this_test};

const SHIPPED: [&str; 4] = ["brawl", "ford", "horde", "siege"];
/// The side of a tile of [`on_terrain`], in cells.
const TILE: usize = 10;

/// A scenario with heroes on the north-west tile, and arrays on the north-east.
fn on_terrain(rows: &[&str]) -> String {
    let width = TILE * rows[0].len();
    let height = TILE * rows.len();
    let map = rows.join("\n");
    let last_tile = width - TILE;
    format!(
        r#"[war]
size = [{width}, {height}]
terrain = """
{map}
"""
[[war.heroes]]
name = "Rabbits"
count = 60
strategy = "bomb"
at = [0, 0, 10, 10]
[[war.arrays]]
array = ["ScubaArgentine"]
count = 10
at = [{last_tile}, 0, 10, 10]
"#
    )
}

fn start_war(text: &str) -> War {
    watch_this_test();
    let scenario = Scenario::from_toml(text).unwrap();
    War::muster(&Plan::of_regiments(scenario, 1).unwrap()).unwrap()
}

fn assert_refused_by_war_and_check(text: &str, words: &[&str]) {
    let folder = Folder::with("w.toml", text);
    folder.run("war w.toml").refused(words);
    folder.run("check w.toml").refused(words);
}

/// One number from each of a side's rows, in a report's `regiments` or `detail`.
fn column(rows: &Value, side: &str, key: &str) -> Vec<u64> {
    let rows = rows.as_array().unwrap().iter();
    rows.filter(|row| row["side"] == side)
        .map(|row| row[key].as_u64().unwrap())
        .collect()
}

fn sum(rows: &Value, side: &str, key: &str) -> u64 {
    column(rows, side, key).iter().sum()
}

#[test]
fn armies_find_their_way_through_a_maze_and_never_stand_in_it() {
    let rows = [".#...~.", ".#.#.~.", ".#.#.~.", "...#=.."];
    let mut war = start_war(&on_terrain(&rows));
    let mut positions = war.world().try_query::<&Position>().unwrap();

    while !war.is_over() {
        war.tick();
        assert!(war.census().tick < 1_000);
        for position in positions.iter(war.world()) {
            let row = rows[usize::from(position.y) / TILE].as_bytes();
            let tile = row[usize::from(position.x) / TILE];
            assert!(b".=".contains(&tile), "{position:?}");
        }
    }
    assert!(war.winner().is_some());
    assert!(war.census().tick > 60, "{:?}", war.census());
}

#[test]
fn a_war_that_starts_cut_off_is_refused() {
    for rows in [[".~.", ".~."], [".#.", "#.."]] {
        assert_refused_by_war_and_check(&on_terrain(&rows), &["w.toml", "cut off"]);
    }
}

#[test]
fn a_war_that_becomes_cut_off_says_why() {
    let beyond_the_moat = "[[war.arrays]]\nname = \"Hermits\"\ncount = 2\nat = [0, 20, 10, 10]\n";
    let text = on_terrain(&["...", "~~~", "..."]) + beyond_the_moat;
    let folder = Folder::with("w.toml", &text);

    let ran = folder.run("war w.toml --seed 1");
    assert!(ran.err.contains("\"Hermits\" can't walk to any enemy"));
    assert!(ran.ok().contains("Nobody wins"));

    let report = folder.run("war w.toml --seed 1 --json").json();
    assert_eq!(report["winner"], Value::Null);
    assert_eq!(report["ending"], "cut_off");
    assert_eq!(report["arrays"], 2);

    let many = folder.run("war w.toml --runs 5 --seed 1 --json").json();
    assert_eq!(many["cut_off"], 5);

    let mut war = start_war(&text);
    for _ in 0..1_000 {
        war.tick();
    }
    assert!(war.is_over() && war.winner().is_none());
    assert_eq!(report["ticks"], war.census().tick);
}

#[test]
fn faults_are_named_with_their_place() {
    let sound = on_terrain(&["...", ".#."]);
    let wide = format!("{}\n", ".".repeat(257));
    let faults = [
        (
            "at = [20, 0, 10, 10]",
            "at = [5, 5, 10, 10]",
            &[
                "line 12",
                "\"Rabbits\" and \"Scuba Argentine\" overlap in 25 cells",
                "mingle",
            ][..],
        ),
        (
            "count = 60",
            "count = 101",
            &["line 7", "doesn't fit", "101", "100 open cells"],
        ),
        (
            "at = [20, 0, 10, 10]",
            "at = [10, 10, 10, 10]",
            &["doesn't fit", "0 open cells"],
        ),
        (
            "at = [20, 0, 10, 10]",
            "at = [25, 0, 10, 10]",
            &["line 15", "outside the field of 30 by 20"],
        ),
        (
            "at = [20, 0, 10, 10]",
            "at = [20, 0, 10]",
            &["[x, y, width, height]"],
        ),
        (
            "at = [20, 0, 10, 10]",
            "at = [20, 0, 0, 10]",
            &["at least 1"],
        ),
        ("at = [20, 0, 10, 10]", "", &["needs a rectangle"]),
        ("count = 60", "cuont = 60", &["line 9", "count"]),
        (".#.", ".#", &["line 5", "2 tiles", "the first has 3"]),
        (".#.", ".X.", &["line 5, column 2", "\"X\"", "~ for water"]),
        ("...\n", &wide, &["limited to 256"]),
        (
            "size = [30, 20]",
            "size = [2, 20]",
            &["larger than the field"],
        ),
        ("size = [30, 20]", "size = [50000, 50000]", &["100,000,000"]),
        ("size = [30, 20]", "", &["needs the field's width"]),
        (
            "\"bomb\"",
            "\"bmob\"",
            &["w.toml, line 10", "\"Rabbits\"", "bomb"],
        ),
        ("\"bomb\"", "\"best\"", &["line 10", "solved for a duel"]),
        (
            "name = \"Rabbits\"",
            "hero = \"Rabit\"",
            &["line 8", "Rabbit"],
        ),
        (
            "count = 10",
            "count = 10\nname = \"Rabbits\"",
            &["two regiments"],
        ),
        (
            "count = 10",
            "count = 10\nstrategy = \"bomb\"",
            &["only heroes"],
        ),
        ("[[war.arrays]]", "[war.arrays]", &["[[war.arrays]]"]),
    ];
    for (old, new, words) in faults {
        assert!(sound.contains(old));
        assert_refused_by_war_and_check(&sound.replacen(old, new, 1), words);
    }
}

#[test]
fn flags_that_dont_suit_the_regiments_are_named() {
    run("war ford --formation lines").refused(&["--formation", "[war]"]);
    run("war horde --arrays 1000000").refused(&["field past the limit"]);

    let folder = Folder::with("w.toml", on_terrain(&["...", ".#."]));
    let ran = folder.run("war w.toml --strategy sword");
    assert!(ran.err.contains("not used"));
}

#[test]
fn a_file_reads_alike_however_it_is_saved_and_serves_as_a_duel() {
    let clean = on_terrain(&["...", ".#."]);
    let padded = clean.replace("\n.#.", "\n\t.#. \n");
    let report = |bytes| {
        let folder = Folder::with("w.toml", bytes);
        folder.run("war w.toml --seed 1 --json").untimed()
    };
    let expected = report(clean.into_bytes());
    for bytes in as_saved(&padded) {
        assert_eq!(report(bytes), expected);
    }

    let folder = Folder::with("w.toml", padded);
    let wins = |name: &str| {
        let report = folder.run(&format!("sim {name} --seed 1 --json")).json();
        report["wins"].clone()
    };
    assert_eq!(wins("w.toml"), wins("scuba"));
    let play = "play w.toml --seed 1 --save s.json";
    folder.pipe(play, "lettuce\n").ok();
    folder.run("replay s.json").ok();
}

#[test]
fn counts_scale_the_regiments_in_proportion_and_the_field_with_them() {
    for name in SHIPPED {
        let regiments = |flags: &str| {
            let report = run(&format!("war {name} --ticks 0 --json {flags}")).json();
            report["regiments"].clone()
        };
        let unscaled = regiments("");
        let all_heroes = sum(&unscaled, "heroes", "mustered");

        for heroes in [1, 777, 60_001] {
            let scaled = regiments(&format!("--heroes {heroes}"));
            assert_eq!(sum(&scaled, "heroes", "mustered"), heroes);
            assert_eq!(
                column(&scaled, "arrays", "mustered"),
                column(&unscaled, "arrays", "mustered")
            );

            let before = column(&unscaled, "heroes", "mustered");
            let after = column(&scaled, "heroes", "mustered");
            for (before, after) in before.into_iter().zip(after) {
                let share = (before * heroes) as f64 / all_heroes as f64;
                assert!((after as f64 - share).abs() < 1.0, "{name}: {scaled}");
            }
        }
    }
}

/// Two regiments whose heroes have different moves, of which only one names a strategy.
const TWO_KINDS_OF_HERO: &str = "
hero = 'Boxer'
array = ['Rat']
rules.magick = false

[moves]
tap = { damage = 1 }
punch = { damage = '2d6' }
nudge = { damage = 2 }
kick = { damage = '3d6' }

[creatures]
Boxer = { life = 30, moves = ['tap', 'punch'] }
Kicker = { life = 30, moves = ['tap', 'nudge', 'kick'] }
Rat = { life = 40, moves = ['punch'] }

[war]
size = [20, 12]
terrain = '..#.'
mingle = true
heroes = [
    { name = 'Boxers', count = 10, at = [0, 0, 10, 12] },
    { name = 'Kickers', hero = 'Kicker', count = 10, at = [0, 0, 10, 12] },
    { name = 'Nudgers', hero = 'Kicker', count = 10, at = [0, 0, 10, 12], strategy = 'nudge' },
]
arrays = [{ count = 15, at = [0, 0, 10, 12] }]
";

fn final_checksum(plan: &Plan) -> String {
    let mut war = War::muster(plan).unwrap();
    while !war.is_over() {
        war.tick();
    }
    format!("{:016x}", war.checksum())
}

#[test]
fn a_plan_fights_the_war_of_the_table_as_the_command_does() {
    let scenario = Scenario::from_toml(TWO_KINDS_OF_HERO).unwrap();
    let folder = Folder::with("w.toml", TWO_KINDS_OF_HERO);
    let checksum_of_command = |flags: &str| {
        let line = format!("war w.toml --seed 1 --json {flags}");
        folder.run(&line).json()["checksum"].clone()
    };

    for text in ["default", "tap"] {
        let strategy = Strategy::parse(text, &scenario).unwrap();
        let plan = Plan::new(scenario.clone(), strategy, 45, 20, 1);
        let flags = format!("--heroes 45 --arrays 20 --strategy {text}");
        assert_eq!(final_checksum(&plan), checksum_of_command(&flags), "{text}");
    }

    let mut plan = Plan::of_regiments(scenario.clone(), 1).unwrap();
    assert_eq!(final_checksum(&plan), checksum_of_command(""));
    plan.strategy = Strategy::parse("tap", &scenario).unwrap();
    assert_eq!(final_checksum(&plan), checksum_of_command("--strategy tap"));
    assert_ne!(final_checksum(&plan), checksum_of_command(""));
}

#[test]
fn a_plan_names_the_regiment_that_cant_play_its_strategy() {
    let scenario = Scenario::from_toml(TWO_KINDS_OF_HERO).unwrap();
    let punch = Strategy::parse("punch", &scenario).unwrap();
    let Err(error) = War::muster(&Plan::new(scenario, punch, 30, 15, 1)) else {
        panic!("a Kicker has no punch");
    };
    let error = error.to_string();
    assert!(
        error.contains("\"Kickers\"") && error.contains("punch"),
        "{error}"
    );
}

#[test]
fn a_plan_of_regiments_needs_the_table() {
    let error = Plan::of_regiments(Scenario::open("scuba").unwrap(), 1).unwrap_err();
    assert!(error.to_string().contains("no [war]"));
}

#[test]
fn each_shipped_war_is_won_and_its_losses_and_kills_add_up() {
    let recorded_wars = json_lines(&data("golden/wars-of-regiments.jsonl"));
    for (name, recorded) in SHIPPED.into_iter().zip(recorded_wars) {
        let folder = Folder::new();
        let line = format!("war {name} --seed 1 --json");
        let detailed = format!("{line} --csv ticks.csv --detail-csv detail.csv");
        let report = folder.run(&detailed).json();
        assert!(report["winner"].is_string(), "{name}");
        assert_eq!(report["checksum"], recorded["checksum"], "{name}");
        assert_eq!(folder.run(&line).json()["checksum"], recorded["checksum"]);

        let regiments = &report["regiments"];
        for (side, enemy) in [("heroes", "arrays"), ("arrays", "heroes")] {
            assert_eq!(report[side], sum(regiments, side, "standing"));
            assert_eq!(
                sum(regiments, side, "creatures_lost"),
                sum(&report["detail"], enemy, "kills")
            );
        }

        assert_ends_with_losses(&folder.read("ticks.csv"), regiments);
        let detail_rows = report["detail"].as_array().unwrap().len();
        assert_eq!(folder.read("detail.csv").lines().count(), 1 + detail_rows);
    }
}

/// After the census's columns, the last row of the sheet has what each regiment lost.
fn assert_ends_with_losses(sheet: &str, regiments: &Value) {
    const CENSUS_COLUMNS: usize = 5;

    let cells = |row: Option<&str>| -> Vec<String> {
        let cells = row.unwrap().split(',').skip(CENSUS_COLUMNS);
        cells.map(str::to_owned).collect()
    };
    let mut titles = Vec::new();
    let mut losses = Vec::new();
    for regiment in regiments.as_array().unwrap() {
        titles.push(format!("lost: {}", regiment["name"].as_str().unwrap()));
        losses.push(regiment["lost"].to_string());
    }
    assert_eq!(cells(sheet.lines().next()), titles);
    assert_eq!(cells(sheet.lines().last()), losses);
}

#[test]
fn detail_counts_the_life_that_each_move_and_poison_took() {
    let text = "hero = 'A'\narray = ['B']\nrules.magick = false\n\
        moves = { jab = { damage = 4, poison = 3 }, bite = { damage = 5 } }\n\
        creatures = { A = { life = 99, moves = ['jab'] }, B = { life = 13, moves = ['bite'] } }\n";
    let folder = Folder::with("s.toml", text);
    let line = "war s.toml --heroes 1 --arrays 1 --detail --json";

    // 13 less 4, 3 and 4 leaves 2 for the second bite of poison.
    let expected = json!([
        {
            "side": "heroes", "attacker": "A", "victim": "B", "move": "poison",
            "hits": 2, "damage": 5, "kills": 1,
        },
        {
            "side": "heroes", "attacker": "A", "victim": "B", "move": "jab",
            "hits": 2, "damage": 8, "kills": 0,
        },
        {
            "side": "arrays", "attacker": "B", "victim": "A", "move": "bite",
            "hits": 2, "damage": 10, "kills": 0,
        },
    ]);
    assert_eq!(folder.run(line).json()["detail"], expected);

    let twice = "war s.toml --csv x.csv --detail-csv ./x.csv";
    folder.run(twice).refused(&["same file"]);
    let over_scenario = "war s.toml --detail-csv s.toml";
    folder.run(over_scenario).refused(&["overwrite"]);
}

proptest! {
    #![proptest_config(random::seeded(60))]

    /// With `--detail` every turn is played on plain numbers, and without it on vectors.
    #[test]
    fn detail_changes_no_war_of_random_rules(seed in any::<u64>()) {
        let size = if seed % 2 == 0 { Size::Wild } else { Size::Small };
        let (text, strategy) = rules(seed, size);
        let folder = Folder::with("s.toml", &text);
        folder.write("plan.txt", &strategy);
        let line = format!(
            "war s.toml --strategy @plan.txt --formation melee --heroes 900 --arrays 400 \
             --ticks 25 --seed {seed} --json"
        );

        let mut detailed = folder.run(&format!("{line} --detail")).untimed();
        detailed.as_object_mut().unwrap().remove("detail");
        prop_assert_eq!(folder.run(&line).untimed(), detailed, "{}\n{}", text, strategy);
    }
}
