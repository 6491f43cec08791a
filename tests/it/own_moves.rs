//! Each effect of a file's own moves, with scripted rolls.

use std::sync::Arc;

use bevy::prelude::*;
use dwemthy::battle::{Battle, Dice, Guard, Hero, Outcome, Poison, Refusal, Stun};
use dwemthy::{Move, Scenario};
use serde_json::json;

use crate::support::{Folder, data, json_lines, pipe, run};

struct Fight {
    world: World,
    scenario: Scenario,
}

#[derive(Debug, PartialEq)]
struct Lives {
    hero: i32,
    foe: i32,
}

/// A hero of life 20 with `act` and `rest`, against two foes of life 10 that play `answer`.
fn scenario_text(act: &str, answer: &str) -> String {
    format!(
        "hero = 'Hero'
array = [{{ creature = 'Imp', cargo = ['Ring'] }}, 'Imp']
rules.magick = false
traits = {{ ac = 3, bite = 'd4' }}
counters.rage = 5
items.Ring = {{ ac = -5, bite = 10 }}
moves.act = {{ {act} }}
moves.answer = {{ {answer} }}
moves.rest = {{}}
creatures.Hero = {{ life = 20, max_life = 25, strength = 7, moves = ['act', 'rest'] }}
creatures.Imp = {{ life = 10, ac = 12, moves = ['answer'] }}"
    )
}

impl Fight {
    fn new(act: &str, answer: &str, rolls: &[i64]) -> Self {
        Self::from_toml(&scenario_text(act, answer), rolls)
    }

    fn from_toml(text: &str, rolls: &[i64]) -> Self {
        let scenario = Scenario::from_toml(text).unwrap();
        let rolls = rolls.into();
        let mut world = World::new();
        world.start_battle(scenario.clone(), Dice::Scripted { rolls });
        Self { world, scenario }
    }

    fn play(&mut self, key: &str) -> Lives {
        let choice = self.scenario.move_id(key).unwrap();
        self.world.play(choice).unwrap();
        let status = self.world.status();
        Lives {
            hero: status.hero_stats.life,
            foe: status.foe_stats.life,
        }
    }

    fn refusal_of(&mut self, key: &str) -> Refusal {
        let choice = self.scenario.move_id(key).unwrap();
        self.world.play(choice).unwrap_err()
    }

    fn hero_component<C: Component + Copy>(&mut self) -> C {
        let mut heroes = self.world.query_filtered::<&C, With<Hero>>();
        *heroes.single(&self.world).unwrap()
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
        let act = format!("damage = '100 + ({formula})'");
        let text = scenario_text(&act, "").replace("life = 10", "life = 1000");
        let lives = Fight::from_toml(&text, rolls).play("act");
        assert_eq!(lives.foe, 900 - value, "{formula}");
    }
}

#[test]
fn a_check_is_rolled_once_and_a_miss_ends_the_action_but_not_the_heal() {
    let act =
        "heal = 2, check = 'd20', hits = 'check >= target.ac', damage = 'check - 10', poison = 1";
    let mut fight = Fight::new(act, "", &[11, 13]);
    assert_eq!(fight.play("act"), Lives { hero: 22, foe: 10 });
    assert_eq!(fight.play("act"), Lives { hero: 24, foe: 6 });
}

#[test]
fn gains_stop_at_max_life_and_nothing_counts_below_0() {
    let mut fight = Fight::new("heal = 9", "", &[]);
    assert_eq!(fight.play("act"), Lives { hero: 25, foe: 10 });

    let act = "heal = -9, damage = -9, guard = -9, poison = -9";
    let mut fight = Fight::new(act, "damage = 1", &[]);
    assert_eq!(fight.play("act"), Lives { hero: 19, foe: 10 });
}

#[test]
fn guard_lasts_until_its_owner_next_acts() {
    let mut fight = Fight::new("guard = 3", "damage = 'd6', poison = 0", &[5, 2, 5]);
    assert_eq!(fight.play("act"), Lives { hero: 18, foe: 10 });
    assert_eq!(fight.play("act"), Lives { hero: 18, foe: 10 });
    assert_eq!(fight.hero_component::<Guard>(), Guard(3));

    assert_eq!(fight.play("rest"), Lives { hero: 13, foe: 10 });
    assert_eq!(fight.hero_component::<Guard>(), Guard(0));
}

#[test]
fn poison_adds_up_ignores_guard_and_fades() {
    let mut fight = Fight::new("guard = 9", "damage = 1, poison = 2", &[]);
    assert_eq!(fight.play("act"), Lives { hero: 18, foe: 10 });
    assert_eq!(fight.play("act"), Lives { hero: 15, foe: 10 });
    assert_eq!(fight.hero_component::<Poison>(), Poison(2));
}

#[test]
fn a_foe_that_emerges_after_poison_waits_and_a_win_by_poison_spares_the_hero() {
    let mut fight = Fight::new("poison = 10", "damage = 1, poison = 9", &[]);
    assert_eq!(fight.play("act"), Lives { hero: 10, foe: 10 });
    assert_eq!(fight.play("act").hero, 9);
    assert_eq!(fight.world.status().outcome, Some(Outcome::Won));
}

#[test]
fn stun_costs_actions_but_no_use_and_the_pattern_moves_on() {
    let text = scenario_text("stun = 2, uses = 1", "damage = 4")
        .replace("['answer']", "['answer', 'rest', 'answer']");
    let mut fight = Fight::from_toml(&text, &[]);
    let hero_lives = ["act", "rest", "rest", "rest", "rest"].map(|key| fight.play(key).hero);
    assert_eq!(hero_lives, [20, 20, 16, 12, 12]);

    let mut fight = Fight::new("damage = 3, uses = 1", "stun = 'd2 - 1'", &[2, 1, 1]);
    assert_eq!(fight.play("rest"), Lives { hero: 20, foe: 10 });
    assert_eq!(fight.hero_component::<Stun>(), Stun(1));
    assert_eq!(fight.play("act"), Lives { hero: 20, foe: 10 });
    assert_eq!(fight.play("act"), Lives { hero: 20, foe: 7 });

    let refusal = fight.refusal_of("act").to_string();
    assert!(refusal.contains("uses"), "{refusal}");
    assert_eq!(fight.world.status().turns, 3);
}

#[test]
fn counters_are_read_as_the_action_began_and_held_to_their_maximum() {
    let mut fight = Fight::new(
        "damage = 'rage', set.rage = 'rage + 3', inflict.rage = -1",
        "",
        &[],
    );
    for foe_life in [10, 7, 2] {
        assert_eq!(fight.play("act").foe, foe_life);
    }

    let mut fight = Fight::new("inflict.rage = 'target.rage + 2'", "damage = 'rage'", &[]);
    for hero_life in [18, 14, 9] {
        assert_eq!(fight.play("act").hero, hero_life);
    }
}

#[test]
fn an_item_changes_a_trait_at_every_mention() {
    let mut fight = Fight::new(
        "damage = 10",
        "damage = 'target.bite + target.bite + target.ac - 15'",
        &[1, 2],
    );
    assert_eq!(fight.play("act"), Lives { hero: 14, foe: 10 });
}

#[test]
fn magick_comes_first_even_for_a_hit_of_0() {
    let text = scenario_text("damage = 0", "")
        .replace("rules.magick = false", "")
        .replace("life =", "charisma = 40, life =");
    let text = text.replace("max_charisma = 40, life", "max_life");
    let mut fight = Fight::from_toml(&text, &[34]);
    assert_eq!(fight.play("act"), Lives { hero: 20, foe: 18 });
}

#[test]
fn a_move_that_the_hero_lacks_is_refused() {
    let mut fight = Fight::new("", "", &[]);
    let refusal = fight.world.play(Move::Sword).unwrap_err().to_string();
    assert!(refusal.contains("its moves are act, rest"), "{refusal}");

    let foe_move = fight.scenario.move_id("answer").unwrap();
    assert!(fight.world.play(foe_move).is_err());

    run("sim crypt --strategy sword").refused(&["sword", "attack"]);
}

#[test]
fn no_own_move_allocates() {
    let text = scenario_text(
        "damage = 'bite', poison = 1, set.rage = 1",
        "guard = 1, heal = 'd2'",
    )
    .replace("] }, 'Imp'", "], count = 900 }");
    let scenario = Arc::new(Scenario::from_toml(&text).unwrap());
    let act = scenario.move_id("act").unwrap();
    let mut world = World::new();
    let mut count_allocations = || {
        world.start_battle(scenario.clone(), Dice::Seeded { seed: 1, run: 0 });
        let allocations = allocation_counter::measure(|| {
            for _ in 0..500 {
                assert!(world.play(act).is_ok());
            }
        });
        allocations.count_total
    };

    // The first fight makes the room that the second reuses.
    count_allocations();
    assert_eq!(count_allocations(), 0);
}

#[test]
fn a_bad_formula_or_key_gets_its_place_and_a_suggestion() {
    for (act, words) in [
        (
            "damage = 'd6 + strenght'",
            &["line 7", "column 30", "strength"][..],
        ),
        ("damge = 1", &["line 7", "damage"]),
        ("heal = 'dealt'", &["dealt", "trigger"]),
        ("damage = 'check'", &["check"]),
        ("hits = '1 < 2 < 3'", &["and"]),
        ("damage = '101d6'", &["100"]),
        ("damage = '(1'", &["closing bracket"]),
        ("set.rag = 1", &["rage"]),
        ("uses = 256", &["255"]),
    ] {
        Folder::with("a.toml", scenario_text(act, ""))
            .run("check a.toml")
            .refused(&[words, &["a.toml"]].concat());
    }
}

#[test]
fn keys_are_played_saved_and_replayed() {
    let folder = Folder::new();
    let script = "dart\nSLASH\nplay(\"slash\")\nbrace";
    let turns = folder
        .pipe("play marsh --seed 4 --json --save a.json", script)
        .turns();
    let moves: Vec<_> = turns.iter().map(|turn| &turn["move"]).collect();
    assert_eq!(moves, ["dart", "slash", "slash", "brace"]);

    let save: serde_json::Value = serde_json::from_str(&folder.read("a.json")).unwrap();
    assert_eq!(save["format"], json!(2));
    assert_eq!(save["commands"], json!(["dart slash:2 brace"]));
    assert_eq!(folder.run("replay a.json --json").turns(), turns);
}

#[test]
fn the_console_reads_conditions_traits_and_intent() {
    let script = "brace\n`${[rabbit.guard, rabbit.max_life, uses(\"dart\"), array.intent]} ${rabbit.moves.len}`";
    let output = pipe("play marsh --seed 1", script).ok();
    assert!(output.contains(r#"[9, 24, 1, "coil"] 4"#), "{output}");

    let script = "summon(Ghoul, #{place: 1, ac: 3, blow: \"d2\"})\nprint(`armour ${array.ac}`)";
    let output = pipe("play crypt --seed 1", script).ok();
    assert!(output.contains("armour 3"), "{output}");
}

#[test]
fn check_gives_each_moves_chance_and_mean() {
    let result = run("check crypt --json").json();
    let first = &result["attacks"][0];
    assert_eq!(first["by"], "hero");
    assert_eq!(first["move"], "attack");
    assert_eq!(result["hero"]["traits"]["ac"], 15);

    // 13 faces hit armour 13, and one of them doubles d8 + 3.
    let near = |key: &str, value: f64| (first[key].as_f64().unwrap() - value).abs() < 1e-12;
    assert!(near("hits", 0.65), "{first}");
    assert!(near("mean", 0.7 * 7.5), "{first}");
}

#[test]
fn a_trait_is_swept_and_weighed() {
    let sheet =
        run("sweep crypt --strategy attack --vary Knight.ac=10..22:12 --runs 4000 --seed 1 --json")
            .json();
    let rate = |point: usize| sheet["points"][point]["win_rate"].as_f64().unwrap();
    assert!(rate(0) < 0.02, "{sheet}");
    assert!(rate(1) > 0.5, "{sheet}");

    let weights = run("sim crypt --weights --runs 4000 --seed 1").ok();
    assert!(weights.contains("+1 to_hit"), "{weights}");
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
    let new_shard = folder
        .run(&format!("{sim} --first-run 1000 --runs 500"))
        .ok();
    folder.write("new.json", new_shard);
    assert_eq!(
        folder.run("merge old.json new.json --json").untimed(),
        run(&format!("{sim} --runs 1500")).untimed()
    );
}
