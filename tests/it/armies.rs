//! Wars with a `[war]` table.

use dwemthy::war::{Plan, Position, War};
use dwemthy::{Scenario, Strategy};
use proptest::prelude::{any, prop_assert_eq, proptest};
use serde_json::{Value, json};

use crate::random;
use crate::random_rules::{Size, rules};
use crate::support::{Folder, as_saved, json_lines, run};

const SHIPPED: [&str; 4] = ["brawl", "ford", "horde", "siege"];

/// Tiles of 10 by 10 cells, with heroes in the north-west and arrays in the north-east.
fn on_terrain(rows: &[&str]) -> String {
    let (width, height, map) = (10 * rows[0].len(), 10 * rows.len(), rows.join("\n"));
    format!(
        "[war]\nsize = [{width}, {height}]\nterrain = \"\"\"\n{map}\n\"\"\"\n\
         [[war.heroes]]\nname = \"Rabbits\"\ncount = 60\nstrategy = \"bomb\"\nat = [0, 0, 10, 10]\n\
         [[war.arrays]]\narray = [\"ScubaArgentine\"]\ncount = 10\nat = [{}, 0, 10, 10]\n",
        width - 10
    )
}

fn sum(rows: &Value, side: &str, key: &str) -> u64 {
    rows.as_array()
        .unwrap()
        .iter()
        .filter(|row| row["side"] == side)
        .map(|row| row[key].as_u64().unwrap())
        .sum()
}

#[test]
fn armies_find_their_way_through_a_maze_and_never_stand_in_it() {
    let rows = [".#...~.", ".#.#.~.", ".#.#.~.", "...#=.."];
    let mut war = War::muster(
        &Plan::of_regiments(Scenario::from_toml(&on_terrain(&rows)).unwrap(), 1).unwrap(),
    )
    .unwrap();
    while !war.is_over() {
        war.tick();
        assert!(war.census().tick < 1_000);
        for at in war
            .world()
            .try_query::<&Position>()
            .unwrap()
            .iter(war.world())
        {
            assert!(
                b".=".contains(&rows[usize::from(at.y) / 10].as_bytes()[usize::from(at.x) / 10]),
                "{at:?}"
            );
        }
    }
    assert!(
        war.winner().is_some() && war.census().tick > 60,
        "{:?}",
        war.census()
    );
}

#[test]
fn a_war_that_starts_cut_off_is_refused_and_one_that_becomes_so_says_why() {
    for rows in [[".~.", ".~."], [".#.", "#.."]] {
        let folder = Folder::with("w.toml", on_terrain(&rows));
        ["war", "check"].iter().for_each(|command| {
            folder
                .run(&format!("{command} w.toml"))
                .refused(&["w.toml", "cut off"])
        });
    }
    let moated = "[[war.arrays]]\nname = \"Hermits\"\ncount = 2\nat = [0, 20, 10, 10]\n";
    let folder = Folder::with("w.toml", on_terrain(&["...", "~~~", "..."]) + moated);
    let ran = folder.run("war w.toml --seed 1");
    assert!(
        ran.err.contains("\"Hermits\" can't walk to any enemy") && ran.ok().contains("Nobody wins")
    );
    let report = folder.run("war w.toml --seed 1 --json").json();
    assert_eq!(
        [&report["winner"], &report["ending"], &report["arrays"]],
        [&Value::Null, &json!("cut_off"), &json!(2)]
    );
    assert_eq!(
        folder.run("war w.toml --runs 5 --seed 1 --json").json()["cut_off"],
        5
    );

    let mut war = War::muster(
        &Plan::of_regiments(Scenario::open(folder.path("w.toml")).unwrap(), 1).unwrap(),
    )
    .unwrap();
    (0..1_000).for_each(|_| war.tick());
    assert!(war.is_over() && war.winner().is_none() && report["ticks"] == war.census().tick);
}

#[test]
fn faults_are_named_with_their_place() {
    let sound = on_terrain(&["...", ".#."]);
    let wide = format!("{}\n", ".".repeat(257));
    for (old, new, words) in [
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
    ] {
        assert!(sound.contains(old));
        let folder = Folder::with("w.toml", sound.replacen(old, new, 1));
        ["war", "check"]
            .iter()
            .for_each(|command| folder.run(&format!("{command} w.toml")).refused(words));
    }
    run("war ford --formation lines").refused(&["--formation", "[war]"]);
    run("war horde --arrays 1000000").refused(&["field past the limit"]);
    assert!(
        Folder::with("w.toml", sound)
            .run("war w.toml --strategy sword")
            .err
            .contains("not used")
    );
}

#[test]
fn a_file_reads_alike_however_it_is_saved_and_serves_as_a_duel() {
    let text = on_terrain(&["...", ".#."]).replace("\n.#.", "\n\t.#. \n");
    let report = |bytes| {
        Folder::with("w.toml", bytes)
            .run("war w.toml --seed 1 --json")
            .untimed()
    };
    let clean = report(on_terrain(&["...", ".#."]).into_bytes());
    as_saved(&text)
        .into_iter()
        .for_each(|bytes| assert_eq!(report(bytes), clean));

    let folder = Folder::with("w.toml", text);
    let rate =
        |name: &str| folder.run(&format!("sim {name} --seed 1 --json")).json()["wins"].clone();
    assert_eq!(rate("w.toml"), rate("scuba"));
    folder
        .pipe("play w.toml --seed 1 --save s.json", "lettuce\n")
        .ok();
    folder.run("replay s.json").ok();
}

#[test]
fn counts_scale_the_regiments_in_proportion_and_the_field_with_them() {
    for name in SHIPPED {
        let mustered = |flags: &str| {
            let report = run(&format!("war {name} --ticks 0 --json {flags}")).json();
            report["regiments"]
                .as_array()
                .unwrap()
                .iter()
                .map(|row| (row["side"] == "heroes", row["mustered"].as_f64().unwrap()))
                .collect::<Vec<_>>()
        };
        let own = mustered("");
        let all: f64 = own
            .iter()
            .filter(|(is_hero, _)| *is_hero)
            .map(|(_, count)| count)
            .sum();
        for heroes in [1.0, 777.0, 60_001.0] {
            let scaled = mustered(&format!("--heroes {heroes}"));
            assert_eq!(
                scaled
                    .iter()
                    .filter(|(is_hero, _)| *is_hero)
                    .map(|(_, count)| count)
                    .sum::<f64>(),
                heroes
            );
            for (&(is_hero, before), &(_, after)) in own.iter().zip(&scaled) {
                assert!(
                    (after
                        - if is_hero {
                            before * heroes / all
                        } else {
                            before
                        })
                    .abs()
                        < 1.0,
                    "{name}: {scaled:?}"
                );
            }
        }
    }
}

#[test]
fn a_plain_plan_passes_over_the_table() {
    let ford = Scenario::open("ford").unwrap();
    let war = War::muster(&Plan::new(
        ford.clone(),
        Strategy::parse("bomb", &ford).unwrap(),
        3,
        3,
        1,
    ))
    .unwrap();
    assert_eq!((war.field_size(), war.census().foes), ([9, 5], 6));
    assert!(
        Plan::of_regiments(Scenario::open("scuba").unwrap(), 1)
            .unwrap_err()
            .to_string()
            .contains("no [war]")
    );
}

#[test]
fn each_shipped_war_is_won_and_its_losses_and_kills_add_up() {
    for (name, pinned) in SHIPPED
        .into_iter()
        .zip(json_lines(&crate::support::data("format-2/wars.jsonl")))
    {
        let folder = Folder::new();
        let report = folder
            .run(&format!(
                "war {name} --seed 1 --csv t.csv --detail-csv d.csv --json"
            ))
            .json();
        assert_eq!(
            [&report["ending"], &report["checksum"]],
            [&json!("won"), &pinned["checksum"]],
            "{name}"
        );
        assert_eq!(
            folder.run(&format!("war {name} --seed 1 --json")).json()["checksum"],
            report["checksum"]
        );
        for (side, enemy) in [("heroes", "arrays"), ("arrays", "heroes")] {
            assert_eq!(report[side], sum(&report["regiments"], side, "standing"));
            assert_eq!(
                sum(&report["regiments"], side, "creatures_lost"),
                sum(&report["detail"], enemy, "kills")
            );
        }
        let (ticks, regiments) = (
            folder.read("t.csv"),
            report["regiments"].as_array().unwrap(),
        );
        let columns = ticks
            .lines()
            .next()
            .unwrap()
            .split(',')
            .zip(ticks.lines().last().unwrap().split(','))
            .skip(5);
        let losses = regiments.iter().map(|row| {
            (
                format!("lost: {}", row["name"].as_str().unwrap()),
                row["lost"].to_string(),
            )
        });
        assert_eq!(
            columns
                .map(|(head, last)| (head.to_owned(), last.to_owned()))
                .collect::<Vec<_>>(),
            losses.collect::<Vec<_>>()
        );
        assert_eq!(
            folder.read("d.csv").lines().count(),
            1 + report["detail"].as_array().unwrap().len()
        );
    }
}

#[test]
fn detail_counts_the_life_that_each_move_and_poison_took() {
    let text = "hero = 'A'\narray = ['B']\nrules.magick = false\n\
        moves = { jab = { damage = 4, poison = 3 }, bite = { damage = 5 } }\n\
        creatures = { A = { life = 99, moves = ['jab'] }, B = { life = 13, moves = ['bite'] } }\n";
    let folder = Folder::with("s.toml", text);
    let toll = |side, attacker, victim, by, [hits, damage, kills]: [u64; 3]| json!({ "side": side, "attacker": attacker, "victim": victim, "move": by, "hits": hits, "damage": damage, "kills": kills });
    // 13 less 4, 3 and 4 leaves 2 for the second bite of poison.
    let expected = [
        toll("heroes", "A", "B", "poison", [2, 5, 1]),
        toll("heroes", "A", "B", "jab", [2, 8, 0]),
        toll("arrays", "B", "A", "bite", [2, 10, 0]),
    ];
    assert_eq!(
        folder
            .run("war s.toml --heroes 1 --arrays 1 --detail --json")
            .json()["detail"],
        json!(expected)
    );
    folder
        .run("war s.toml --csv x.csv --detail-csv ./x.csv")
        .refused(&["same file"]);
    folder
        .run("war s.toml --detail-csv s.toml")
        .refused(&["overwrite"]);
}

proptest! {
    #![proptest_config(random::seeded(60))]

    /// With `--detail` every turn is played on plain numbers, and without it on vectors.
    #[test]
    fn detail_changes_no_war_of_random_rules(seed in any::<u64>()) {
        let (text, strategy) = rules(seed, if seed % 2 == 0 { Size::Wild } else { Size::Small });
        let folder = Folder::with("s.toml", &text);
        folder.write("plan.txt", &strategy);
        let line = format!("war s.toml --strategy @plan.txt --formation melee --heroes 900 --arrays 400 --ticks 25 --seed {seed} --json");
        let mut detailed = folder.run(&format!("{line} --detail")).untimed();
        detailed.as_object_mut().unwrap().remove("detail");
        prop_assert_eq!(folder.run(&line).untimed(), detailed, "{}\n{}", text, strategy);
    }
}
