//! Each effect of a file's own moves, with scripted rolls.

use bevy::prelude::*;
use dwemthy::battle::{Battle, Dice, Guard, Hero, Outcome, Poison, Stun};
use dwemthy::{Move, Scenario};
use serde_json::json;

use crate::support::{Folder, data, json_lines, pipe, run};

struct Fight(World, Scenario);

/// A hero of life 20 with `act` and `rest`, against two foes of life 10 that play `answer`.
fn file(act: &str, answer: &str) -> String {
    format!(
        "hero = 'Hero'\narray = [{{ creature = 'Imp', cargo = ['Ring'] }}, 'Imp']\nrules.magick = false
traits = {{ ac = 3, bite = 'd4' }}\ncounters.rage = 5\nitems.Ring = {{ ac = -5, bite = 10 }}
moves.act = {{ {act} }}\nmoves.answer = {{ {answer} }}\nmoves.rest = {{}}
creatures.Hero = {{ life = 20, max_life = 25, strength = 7, moves = ['act', 'rest'] }}
creatures.Imp = {{ life = 10, ac = 12, moves = ['answer'] }}"
    )
}

impl Fight {
    fn new(act: &str, answer: &str, rolls: &[i64]) -> Self {
        Self::of(&file(act, answer), rolls)
    }

    fn of(text: &str, rolls: &[i64]) -> Self {
        let (mut world, scenario) = (World::new(), Scenario::from_toml(text).unwrap());
        world.start_battle(
            scenario.clone(),
            Dice::Scripted {
                rolls: rolls.into(),
            },
        );
        Self(world, scenario)
    }

    /// The hero's life and the foe's after a turn.
    fn play(&mut self, key: &str) -> [i32; 2] {
        self.0.play(self.1.move_id(key).unwrap()).unwrap();
        let status = self.0.status();
        [status.hero_stats.life, status.foe_stats.life]
    }

    fn heros<C: Component + Copy>(&mut self) -> C {
        *self
            .0
            .query_filtered::<&C, With<Hero>>()
            .single(&self.0)
            .unwrap()
    }
}

#[test]
fn formulas_mean_what_the_manual_says() {
    for (formula, rolls, value) in [
        ("2 + 3 * 4 - -1", &[][..], 15),
        ("-7 / 2", &[], -4),
        ("7 / -2", &[], -4),
        ("-7 % 3", &[], 2),
        ("7 % -3", &[], -2),
        ("5 / 0 + 5 % 0", &[], 0),
        ("1 + 1 == 2 and not 3 < 2", &[], 1),
        ("1 or 0 and 0", &[], 1),
        ("not 5", &[], 0),
        ("min(3, max(-2, 1)) + if(-1, 10, 20)", &[], 11),
        ("2D6 + d4", &[6, 5, 1], 12),
        ("roll(5) + roll(-3)", &[4, 0], 4),
        ("bite * 10 + bite", &[2, 3], 23),
        ("strength + ac + target.ac + rage", &[], 22),
        ("target.life / 8", &[], 125),
    ] {
        let text =
            file(&format!("damage = '100 + ({formula})'"), "").replace("life = 10", "life = 1000");
        assert_eq!(
            Fight::of(&text, rolls).play("act")[1],
            900 - value,
            "{formula}"
        );
    }
}

#[test]
fn a_check_is_rolled_once_and_a_miss_ends_the_action_but_not_the_heal() {
    let act =
        "heal = 2, check = 'd20', hits = 'check >= target.ac', damage = 'check - 10', poison = 1";
    let mut fight = Fight::new(act, "", &[11, 13]);
    assert_eq!([fight.play("act"), fight.play("act")], [[22, 10], [24, 6]]);
}

#[test]
fn gains_stop_at_max_life_and_nothing_counts_below_0() {
    assert_eq!(Fight::new("heal = 9", "", &[]).play("act"), [25, 10]);
    assert_eq!(
        Fight::new(
            "heal = -9, damage = -9, guard = -9, poison = -9",
            "damage = 1",
            &[]
        )
        .play("act"),
        [19, 10]
    );
}

#[test]
fn guard_lasts_until_its_owner_next_acts() {
    let mut fight = Fight::new("guard = 3", "damage = 'd6', poison = 0", &[5, 2, 5]);
    assert_eq!([fight.play("act"), fight.play("act")], [[18, 10], [18, 10]]);
    assert_eq!(fight.heros::<Guard>(), Guard(3));
    assert_eq!(
        (fight.play("rest"), fight.heros::<Guard>()),
        ([13, 10], Guard(0))
    );
}

#[test]
fn poison_adds_up_ignores_guard_and_fades() {
    let mut fight = Fight::new("guard = 9", "damage = 1, poison = 2", &[]);
    assert_eq!([fight.play("act"), fight.play("act")], [[18, 10], [15, 10]]);
    assert_eq!(fight.heros::<Poison>(), Poison(2));
}

#[test]
fn a_foe_that_emerges_after_poison_waits_and_a_win_by_poison_spares_the_hero() {
    let mut fight = Fight::new("poison = 10", "damage = 1, poison = 9", &[]);
    assert_eq!(fight.play("act"), [10, 10]);
    assert_eq!(
        (fight.play("act")[0], fight.0.status().outcome),
        (9, Some(Outcome::Won))
    );
}

#[test]
fn stun_costs_actions_but_no_use_and_the_pattern_moves_on() {
    let text = file("stun = 2, uses = 1", "damage = 4")
        .replace("['answer']", "['answer', 'rest', 'answer']");
    let mut fight = Fight::of(&text, &[]);
    assert_eq!(
        ["act", "rest", "rest", "rest", "rest"].map(|key| fight.play(key)[0]),
        [20, 20, 16, 12, 12]
    );

    let mut fight = Fight::new("damage = 3, uses = 1", "stun = 'd2 - 1'", &[2, 1, 1]);
    assert_eq!(
        (fight.play("rest"), fight.heros::<Stun>()),
        ([20, 10], Stun(1))
    );
    assert_eq!([fight.play("act"), fight.play("act")], [[20, 10], [20, 7]]);
    let refusal = fight
        .0
        .play(fight.1.move_id("act").unwrap())
        .unwrap_err()
        .to_string();
    assert!(
        refusal.contains("uses") && fight.0.status().turns == 3,
        "{refusal}"
    );
}

#[test]
fn counters_are_read_as_the_action_began_and_held_to_their_maximum() {
    let mut fight = Fight::new(
        "damage = 'rage', set.rage = 'rage + 3', inflict.rage = -1",
        "",
        &[],
    );
    assert_eq!([(); 3].map(|()| fight.play("act")[1]), [10, 7, 2]);
    let mut fight = Fight::new("inflict.rage = 'target.rage + 2'", "damage = 'rage'", &[]);
    assert_eq!([(); 3].map(|()| fight.play("act")[0]), [18, 14, 9]);
}

#[test]
fn an_item_changes_a_trait_at_every_mention() {
    let mut fight = Fight::new(
        "damage = 10",
        "damage = 'target.bite + target.bite + target.ac - 15'",
        &[1, 2],
    );
    assert_eq!(fight.play("act"), [14, 10]);
}

#[test]
fn magick_comes_first_even_for_a_hit_of_0() {
    let text = file("damage = 0", "")
        .replace("rules.magick = false", "")
        .replace("life =", "charisma = 40, life =");
    let text = text.replace("max_charisma = 40, life", "max_life");
    assert_eq!(Fight::of(&text, &[34]).play("act"), [20, 18]);
}

#[test]
fn a_move_that_the_hero_lacks_is_refused() {
    let mut fight = Fight::new("", "", &[]);
    assert!(
        fight
            .0
            .play(Move::Sword)
            .unwrap_err()
            .to_string()
            .contains("its moves are act, rest")
    );
    assert!(fight.0.play(fight.1.move_id("answer").unwrap()).is_err());
    run("sim crypt --strategy sword").refused(&["sword", "attack"]);
}

#[test]
fn no_own_move_allocates() {
    let text = file(
        "damage = 'bite', poison = 1, set.rage = 1",
        "guard = 1, heal = 'd2'",
    )
    .replace("] }, 'Imp'", "], count = 900 }");
    let (scenario, mut world) = (
        std::sync::Arc::new(Scenario::from_toml(&text).unwrap()),
        World::new(),
    );
    let act = scenario.move_id("act").unwrap();
    let counts = [(); 2].map(|()| {
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });
        allocation_counter::measure(|| (0..500).for_each(|_| assert!(world.play(act).is_ok())))
            .count_total
    });
    assert_eq!(counts[1], 0);
}

#[test]
fn a_bad_formula_or_key_gets_its_place_and_a_suggestion() {
    for (act, words) in [
        (
            "damage = 'd6 + strenght'",
            &["line 7", "column 30", "strength"][..],
        ),
        ("damge = 1", &["line 7", "damage"]),
        ("damage = 'life'", &["target.life"]),
        ("heal = 'target.life'", &["heal"]),
        ("damage = 'check'", &["check"]),
        ("hits = '1 < 2 < 3'", &["and"]),
        ("damage = '101d6'", &["100"]),
        ("damage = '(1'", &["closing bracket"]),
        ("set.rag = 1", &["rage"]),
        ("uses = 256", &["255"]),
    ] {
        Folder::with("a.toml", file(act, ""))
            .run("check a.toml")
            .refused(&[words, &["a.toml"]].concat());
    }
}

#[test]
fn keys_are_played_saved_and_replayed() {
    let folder = Folder::new();
    let first = folder
        .pipe(
            "play marsh --seed 4 --json --save a.json",
            "dart\nSLASH\nplay(\"slash\")\nbrace",
        )
        .turns();
    assert_eq!(
        first.iter().map(|turn| &turn["move"]).collect::<Vec<_>>(),
        ["dart", "slash", "slash", "brace"]
    );
    let save: serde_json::Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(
        (&save["format"], &save["commands"]),
        (&json!(2), &json!(["dart slash:2 brace"]))
    );
    assert_eq!(folder.run("replay a.json --json").turns(), first);
}

#[test]
fn the_console_reads_conditions_traits_and_intent() {
    let script = "brace\n`${[rabbit.guard, rabbit.max_life, uses(\"dart\"), array.intent]} ${rabbit.moves.len}`";
    assert!(
        pipe("play marsh --seed 1", script)
            .ok()
            .contains(r#"[9, 24, 1, "coil"] 4"#)
    );
    let script = "summon(Ghoul, #{place: 1, ac: 3, blow: \"d2\"})\nprint(`armour ${array.ac}`)";
    assert!(
        pipe("play crypt --seed 1", script)
            .ok()
            .contains("armour 3")
    );
}

#[test]
fn check_gives_each_moves_chance_and_mean() {
    let result = run("check crypt --json").json();
    let first = &result["attacks"][0];
    assert_eq!(
        (
            &first["by"],
            &first["move"],
            &result["hero"]["traits"]["ac"]
        ),
        (&json!("hero"), &json!("attack"), &json!(15))
    );
    // 13 faces hit armour 13, and one of them doubles d8 + 3.
    let near = |key: &str, value: f64| (first[key].as_f64().unwrap() - value).abs() < 1e-12;
    assert!(near("hits", 0.65) && near("mean", 0.7 * 7.5), "{first}");
}

#[test]
fn a_trait_is_swept_and_weighed() {
    let sheet =
        run("sweep crypt --strategy attack --vary Knight.ac=10..22:12 --runs 4000 --seed 1 --json")
            .json();
    let rate = |point: usize| sheet["points"][point]["win_rate"].as_f64().unwrap();
    assert!(rate(0) < 0.02 && rate(1) > 0.5, "{sheet}");
    assert!(
        run("sim crypt --weights --runs 4000 --seed 1")
            .ok()
            .contains("+1 to_hit")
    );
}

#[test]
fn a_users_file_wins_over_a_new_built_in() {
    let folder = Folder::with("crypt.toml", "name = 'Mine'\narray = ['Dragon']");
    assert_eq!(folder.run("check crypt --json").json()["name"], "Mine");
    Folder::with("a.toml", "array = ['Wight']")
        .run("check a.toml")
        .refused(&["Wight"]);
}

#[test]
fn stored_fights_with_own_rules_still_play_the_same() {
    let folder = Folder::with("save.json", data("format-2/save.json"));
    assert_eq!(
        folder.run("replay save.json --json").turns(),
        json_lines(&data("format-2/save-turns.jsonl"))
    );

    let sim = "sim mixed --strategy 'bomb; sword if foe_digit >= 6' --seed 1 --json";
    folder.write("old.json", data("format-2/shard.json"));
    folder.write(
        "new.json",
        folder
            .run(&format!("{sim} --first-run 1000 --runs 500"))
            .ok(),
    );
    assert_eq!(
        folder.run("merge old.json new.json --json").untimed(),
        run(&format!("{sim} --runs 1500")).untimed()
    );

    let war = run(
        "war spire --heroes 300 --arrays 300 --formation melee --strategy strike --seed 1 --json",
    )
    .json();
    assert_eq!(war["checksum"], "4e69e096750838a7");
}
