//! `new --from` turns a table that was made for another game into a fair fight.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::random;
use crate::support::{Folder, as_saved};
use crate::tables::with_table;

/// A folder in which `new` has made `s.toml` of a table, and what it said.
struct Imported {
    folder: Folder,
    report: String,
}

impl Imported {
    #[track_caller]
    fn from(table: impl AsRef<[u8]>) -> Self {
        let folder = Folder::with("t", table);
        let ran = folder.run("new s.toml --from t");
        let report = ran.err.clone() + &*ran.ok();
        Self { folder, report }
    }

    /// One row as `check` shows it, with its traits among its stats.
    fn row(&self, key: &str) -> Value {
        let scenario = format!(
            "include = 's.toml'\nhero = 'Rabbit'\narray = [{}]",
            json!(key)
        );
        self.folder.write("row.toml", scenario);
        let mut row = self.folder.run("check row.toml --json").json()["array"][0].clone();
        let traits = row["traits"].as_object().cloned().unwrap_or_default();
        row.as_object_mut().unwrap().extend(traits);
        row
    }

    #[track_caller]
    fn assert_row(&self, key: &str, expected: Value) {
        let row = self.row(key);
        for (stat, value) in expected.as_object().unwrap() {
            assert_eq!(
                &row[stat],
                value,
                "{stat} of {key} in\n{}",
                self.folder.read("s.toml")
            );
        }
    }

    #[track_caller]
    fn assert_written(&self, formula: &str) {
        let text = self.folder.read("s.toml");
        assert!(text.contains(formula), "{formula} in\n{text}");
    }

    #[track_caller]
    fn assert_reported(&self, words: &str) {
        assert!(self.report.contains(words), "{words} in\n{}", self.report);
    }

    /// The hero is an even match for the middle row, the array can go either way, and every fight ends.
    #[track_caller]
    fn assert_fair(&self) {
        let text = self.folder.read("s.toml");
        let played = self
            .folder
            .run("matchups s.toml --seed 7 --runs 400 --json")
            .json();
        let ranked = played["matchups"].as_array().unwrap();
        let win_rate = |result: &Value| result["win_rate"].as_f64().unwrap();
        let median =
            win_rate(&ranked[(ranked.len() - 1) / 2]).midpoint(win_rate(&ranked[ranked.len() / 2]));
        assert!((0.2..=0.8).contains(&median), "{median} for\n{text}");
        assert_eq!(played["stalemates"], json!([]), "{text}");

        let whole = self
            .folder
            .run("sim s.toml --seed 7 --runs 1000 --json")
            .json();
        assert!(
            (0.2..=0.8).contains(&win_rate(&whole)),
            "{whole} for\n{text}"
        );
    }
}

/// A row for each level from 0 to 24, named `M0` and so on.
fn by_level(header: &str, cells: impl Fn(i64) -> String) -> String {
    let rows = (0..25).map(|level| format!("M{level},{}\n", cells(level)));
    format!("{header}\n{}", rows.collect::<String>())
}

/// A number from 0 to 4 that doesn't rise with the level.
fn scatter(level: i64) -> i64 {
    level * 7 % 5
}

#[test]
fn a_tabletop_sheet_keeps_every_row_that_has_life() {
    let imported = Imported::from(
        "Name,Form,Hit Dice,AC,Attack,Damage
Sprite,,1/2 d8 (2 hp),15,+1,1d3
Drake,Young,10d8+3 (68 hp),18,+12,2d6+5
Drake,Old,20d8+40 (130 hp),24,+22,2d10+9
Shade,,5d8 + -1,12,+4,1d8−1
Echo,,,11,+2,1d4
Mist,,lots,11,+2,1d4
",
    );
    imported.assert_row(
        "Drake Young",
        json!({ "life": 68, "strength": 0, "armour": 18, "to_hit": 12, "damage_roll": "2d6 + 5" }),
    );
    imported.assert_row("Shade", json!({ "life": 21, "damage_roll": "d8 - 1" }));
    imported.assert_row("Sprite", json!({ "life": 2 }));
    imported.assert_written("check + to_hit >= target.armour");
    imported.assert_reported("4 rows can fight, and 2 are skipped");
    imported.assert_reported("row 6, column A: \"Echo\" can't fight: it has no life");
    imported.assert_reported("row 7, column C: \"Mist\" is skipped");
    imported.assert_fair();
}

#[test]
fn a_stat_blocks_attack_line_gives_the_bonus_and_the_damage() {
    let imported = Imported::from(by_level(
        "Name,Hit Dice,Armor Class,Base Attack,Melee,Ranged",
        |level| {
            let life = format!("{}d8+{level} ({} hp)", level + 1, 5 + 6 * level);
            let armour = format!(
                "\"{} (-2 size, +7 natural), touch 9\"",
                11 + level + scatter(level)
            );
            match level {
                3 => format!("{life},{armour},+3,—,bow +6 (1d8/x3)"),
                4 => format!("{life},{armour},+4,—,"),
                _ => format!(
                    "{life},{armour},+{level},+1 axe +{}/+0 melee (1d6+{level} plus slime),",
                    level + 2
                ),
            }
        },
    ));
    imported.assert_row(
        "M10",
        json!({ "life": 65, "armour": 21, "to_hit": 12, "damage_roll": "d6 + 10" }),
    );
    imported.assert_row("M3", json!({ "to_hit": 6, "damage_roll": "d8" }));
    imported.assert_reported("no attack for 1 row, whose hits do the least damage: \"M4\"");
    imported.assert_fair();
}

#[test]
fn a_table_without_damage_has_it_estimated_from_rating_and_strength() {
    let imported = Imported::from(by_level("name,cr,ac,hp,str,cha", |level| {
        let rating = if level == 0 {
            "1/4".into()
        } else {
            level.to_string()
        };
        format!(
            "{rating},{},{},{},0",
            11 + level / 3 + scatter(level),
            7 + 15 * level,
            8 + level / 2
        )
    }));
    imported.assert_row("M0", json!({ "life": 7, "level": 0, "strength": 8 }));
    imported.assert_written("damage_roll + 2 * level + (strength - 10) / 2");
    imported.assert_fair();
}

#[test]
fn a_list_of_actions_gives_its_first_attack() {
    let multiattack = json!({ "name": "Multiattack", "desc": "It attacks twice." });
    for attack in [
        json!({ "attack_bonus": 6, "damage": [{ "damage_type": { "name": "Fire" }, "damage_dice": "2d8+4" }] }),
        json!({ "attack_bonus": 6, "damage_dice": "2d8", "damage_bonus": 4 }),
        json!({ "desc": "Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 13 (2d8 + 4) damage." }),
    ] {
        let monsters = json!({ "count": 2, "results": [
            { "name": "Mudling", "hit_points": 7, "armor_class": 12, "actions": [attack] },
            { "name": "Giant", "hit_points": 59, "armor_class": [{ "type": "natural", "value": 14 }], "actions": [multiattack, attack] },
        ]});
        let imported = Imported::from(monsters.to_string());
        imported.assert_row(
            "Giant",
            json!({ "life": 59, "armour": 14, "to_hit": 6, "damage_roll": "2d8 + 4" }),
        );
        imported.assert_fair();
    }
}

#[test]
fn old_games_have_hit_dice_and_armour_that_counts_down() {
    let imported = Imported::from("Name,HD,AC,Damage\nKobold,1,7,1-4\nBear,5+5,6,1-3/1-3/1-6\n");
    imported.assert_row(
        "Kobold",
        json!({ "life": 4, "level": 1, "damage_roll": "d4" }),
    );
    imported.assert_row(
        "Bear",
        json!({ "life": 27, "level": 5, "damage_roll": "d3 + d3 + d6" }),
    );
    imported.assert_written("a lower armour class is better");
    imported.assert_fair();

    let with_thac0 = Imported::from(by_level("Name,HD,AC,THAC0,Damage", |level| {
        format!(
            "{},{},{},2-{}",
            1 + level / 2,
            9 - level / 3 - scatter(level),
            19 - level / 2,
            4 + level
        )
    }));
    with_thac0.assert_written("check + target.armour >= thac0");
    with_thac0.assert_fair();
}

#[test]
fn attack_meets_defence_in_the_way_that_suits_their_sizes() {
    let small = Imported::from(
        "name,hp,defense,power\norc,10,0,3\ntroll,16,1,4\nfungus,5,0,0\ndragon,80,5,14\n",
    );
    small.assert_written("strength - target.defence");
    small.assert_fair();

    let entry = |level: i64| {
        let base = json!({ "Sp. Attack": 1, "HP": 30 + 4 * level, "Attack": 40 + 20 * scatter(level), "Defense": 45 + 3 * level });
        json!({ "id": level, "name": { "chinese": "丹", "english": format!("M{}", level / 2) }, "base": base })
    };
    let alike = Imported::from((0..25).map(entry).collect::<Value>().to_string());
    alike.assert_row("M0 2", json!({ "life": 34, "strength": 80, "defence": 48 }));
    alike.assert_written("+ target.defence)");
    alike.assert_fair();
}

#[test]
fn accuracy_meets_evasion() {
    let imported = Imported::from(by_level(
        "Name,HP,Accuracy,Evasion,Min Damage,Max Damage,Armor",
        |level| {
            format!(
                "{}d8,{}%,{level},{},{},{}",
                level + 1,
                70 + level,
                level + 1,
                2 * level + 3,
                level / 4
            )
        },
    ));
    imported.assert_row(
        "M8",
        json!({ "life": 40, "to_hit": 78, "evasion": 8, "maximum_damage": 19, "defence": 2 }),
    );
    imported.assert_written("check = \"d100\"");
    imported.assert_fair();
}

#[test]
fn rpg_makers_enemies_fight_by_its_formula() {
    let enemy = |name: &str, life, attack, defence| json!({ "battlerName": "Art", "name": name, "params": [life, 0, attack, defence, 10, 10, 10, 10] });
    let enemies = json!([
        null,
        enemy("-----Cave", 100, 10, 10),
        enemy("Blob", 120, 14, 9),
        enemy("", 100, 10, 10),
        enemy("Wasp", 90, 21, 6),
        enemy("Metal", 9999, 1, 999),
    ]);
    let imported = Imported::from(enemies.to_string());
    imported.assert_row("Wasp", json!({ "life": 90, "strength": 21, "defence": 6 }));
    imported.assert_written("4 * strength - 2 * target.defence");
    imported.assert_reported("entry 4: skipped");
    assert!(!imported.folder.read("s.toml").contains("Cave"));
    imported.assert_fair();
}

#[test]
fn a_missing_attack_is_reported_with_the_columns_that_could_give_it() {
    let imported =
        Imported::from("name,health,speed,bite,colour\nMoth,8,3,2,grey\nToad,20,1,6,green\n");
    imported.assert_reported("no column gave the attack");
    imported.assert_reported("could be read from \"speed\", \"bite\"\n");
    imported.assert_fair();
}

#[test]
fn each_kind_of_file_gives_the_right_lives_from_another_folder() {
    for (table, flags, lives, warning) in [
        (
            "tabletop.csv",
            "",
            &[9, 66, 1200][..],
            "row 4, column G: \"weather\" is skipped",
        ),
        ("collectible.csv", "", &[40, 62, 80, 90], ""),
        (
            "collectible.csv",
            "--key name --key 3",
            &[40, 62, 80, 90],
            "",
        ),
        ("crawler.csv", "", &[3, 13, 200], ""),
        ("cyrillic-1251.csv", "", &[35, 100], "Windows-1251"),
        (
            "cyrillic-1251.csv",
            "--encoding windows-1251",
            &[35, 100],
            "",
        ),
        ("workbook.xlsx", "", &[12, 48, 1200], ""),
    ] {
        let folder = with_table(table);
        std::fs::create_dir(folder.path("levels")).unwrap();
        folder
            .run(&format!("new levels/s.toml --from {table} {flags}"))
            .ok();
        assert!(
            folder.read("levels/s.toml").contains("# a guess"),
            "{table}"
        );

        let ran = folder.run("check levels/s.toml --json");
        assert!(ran.err.contains(warning), "{table}: {}", ran.err);
        assert_eq!(
            ran.err.is_empty(),
            warning.is_empty(),
            "{table}: {}",
            ran.err
        );
        let foes = ran.json()["array"].as_array().unwrap().clone();
        let mut read: Vec<i64> = foes
            .iter()
            .map(|foe| foe["life"].as_i64().unwrap())
            .collect();
        read.sort_unstable();
        assert_eq!(read, lives, "{table}");

        let played = folder
            .run("sim levels/s.toml --seed 1 --runs 1000 --json")
            .json();
        let win_rate = played["win_rate"].as_f64().unwrap();
        assert!((0.2..0.8).contains(&win_rate), "{table}: {win_rate}");
    }
}

#[test]
fn headers_of_other_games_are_recognised() {
    for (table, key) in [
        (
            "Monster Name,Hit Points (avg),HP regen,STR\nImp,12,1,4\n",
            "Imp",
        ),
        (
            "id,identifier,spAttack,maxHp,baseAttack\n7,imp,50,12,4\n",
            "imp",
        ),
        (
            "name\tweapon\tcargo\tmoves\thp\tattack\nImp\tlong sword\tgold\trun\t12\t4\n",
            "Imp",
        ),
        (",name,hp,hp,atk\n0,Imp,12,24,4\n", "Imp"),
        ("name,level,hp,atk\nImp,1,12,4\nImp,2,20,5\n", "Imp 1"),
        ("name,hp,atk\nImp,12,4\nImp,20,5\n", "Imp"),
        (
            "name,hp,atk\ndragon,12,4\nHero,1,1\nmonster,1,1\n",
            "dragon",
        ),
        ("名前,ＨＰ,攻撃力\nImp,１２,4\n", "Imp"),
        (
            "Species,English Name,HD,HP (avg),STR\nfiend,Imp,3,11.5,4\n",
            "Imp",
        ),
        (
            r#"{"imp": {"name": "Imp", "baseStats": {"hp": 12, "atk": 4, "spa": 9}}}"#,
            "Imp",
        ),
        (
            r#"{"Imp": {"hp": 12, "atk": 4}, "Elk": {"hp": 9, "atk": 2}}"#,
            "Imp",
        ),
    ] {
        Imported::from(table).assert_row(key, json!({ "life": 12, "strength": 4 }));
    }

    let below_notes = "My bestiary\nmade in 2020,by me\n\nNo.;Type;Who;Health;Dmg\n1;beast;Imp;12;1d6+1\n2;beast;Ox;9;2\n3;beast;Elk;9;2";
    Imported::from(below_notes).assert_row("Imp", json!({ "life": 12, "damage_roll": "d6 + 1" }));
}

#[test]
fn headings_and_totals_stay_out_of_the_array() {
    let imported = Imported::from("name,hp,atk\nBEASTS,,\nImp,12,—\nTotal,12,4\n");
    imported.assert_written("array = [\n  \"Imp\",\n]");
    imported.assert_row("Imp", json!({ "strength": 1 }));
}

#[test]
fn a_table_gives_the_same_file_however_it_is_saved() {
    let clean = "Name,HP,Attack\nOgré,\"1,200\",7\n";
    let expected = Imported::from(clean).folder.read("s.toml");
    for bytes in as_saved(clean) {
        assert_eq!(Imported::from(bytes).folder.read("s.toml"), expected);
    }
}

#[test]
fn nothing_is_written_where_there_is_no_monster() {
    let folder = with_table("workbook.xlsx");
    folder.write("words.csv", "a,b\nc,d\n");
    folder.write("commas.csv", "name;hp\nImp;1,500\n");
    folder.write(
        "dex.js",
        "exports.dex = {\nimp: {num: 1, hp: 5, atk: 3},\n7\n};",
    );
    for (flags, words) in [
        ("words.csv", &["words.csv", "no table"][..]),
        ("dex.js", &["dex.js", "no table"]),
        ("commas.csv", &["no row", "--decimal"]),
        (
            "workbook.xlsx --sheet Monstres",
            &["did you mean \"Monsters\""],
        ),
        ("workbook.xlsx --key Nmae", &["did you mean \"Name\""]),
        ("words.csv --encoding klingon", &["unknown encoding"]),
        ("words.csv --sheet One", &["no workbook"]),
    ] {
        folder
            .run(&format!("new s.toml --from {flags}"))
            .refused(words);
        assert!(!folder.path("s.toml").exists());
    }
    folder.run("new s.toml --from commas.csv --decimal .").ok();
}

proptest! {
    #![proptest_config(random::seeded(60))]

    #[test]
    fn any_table_gives_a_scenario_that_loads_or_a_refusal(
        header in prop::collection::vec("name|hp|HP|atk|def|AC|HD|level|str|to hit|damage|weapon|extends|cargo|life|x|", 1..6),
        rows in prop::collection::vec(prop::collection::vec("Imp|imp|Rabbit|Hero|[0-9]{1,2}|2d6|2-5|[+]3|0|-|\"a\nb\"|9 \\(x\\)|", 1..7), 0..6),
    ) {
        let lines: Vec<String> = [header].into_iter().chain(rows).map(|row| row.join(",")).collect();
        let folder = Folder::with("t.csv", lines.join("\n"));
        let ran = folder.run("new s.toml --from t.csv");
        prop_assert!(ran.status == Some(0) || (ran.status == Some(2) && ran.err.contains("t.csv")), "{}", ran.err);
        prop_assert_eq!(folder.run("sim s.toml --runs 5 --max-turns 9").status, ran.status);
    }
}
