//! Rules that react, as a user meets them. `own_engines` holds the engines to each other on them.

use proptest::prelude::{any, prop_assert, proptest};
use serde_json::Value;

use crate::random;
use crate::random_rules::{Size, rules};
use crate::sim::is_plausible;
use crate::support::{Folder, data};

/// `Hero` against `Foe`, with no magick. `lines` define the two and their rules.
fn duel(lines: &str) -> Folder {
    let head = "hero = 'Hero'\narray = ['Foe']\nrules = { magick = false, overheal = false }";
    Folder::with("s.toml", format!("{head}\n{lines}"))
}

/// The hero's life and the foe's after each of some moves.
fn lives_after(folder: &Folder, moves: &str) -> Vec<[i64; 2]> {
    let played = folder.pipe("play s.toml --seed 1 --json", moves.replace(' ', "\n"));
    let lives = |turn: &Value| ["life", "foe_life"].map(|key| turn[key].as_i64().unwrap_or(0));
    played.turns().iter().map(lives).collect()
}

#[test]
fn a_quick_guard_lasts_the_whole_turn_and_thorns_return_what_it_stops() {
    let folder = duel(
        "moves.parry = { guard = 3, quick = true, cooldown = 1 }
        moves.jab = { damage = 2 }
        moves.claws = { damage = 4, times = 2 }
        triggers.thorns = { on = 'hurt', when = 'blocked > 0', damage = 'blocked' }
        creatures.Hero = { life = 30, moves = ['jab', 'parry'], triggers = ['thorns'] }
        creatures.Foe = { life = 30, moves = ['claws'] }",
    );
    let lives = lives_after(&folder, "parry jab jab parry");
    assert_eq!(lives, [[30, 30], [28, 22], [20, 20], [20, 20]]);

    let too_soon = folder.pipe("play s.toml --seed 1", "parry\njab\nparry\n");
    assert!(too_soon.err.contains("for 1 more turn"), "{}", too_soon.err);
}

#[test]
fn a_creature_with_no_life_heals_from_0_and_fights_on() {
    let folder = duel(
        "counters.spent = 1
        moves.smash = { damage = 50 }
        moves.rest = {}
        triggers.rise = { on = 'hurt', when = 'life == 0 and not spent', heal = 4, set.spent = 1 }
        triggers.leech = { on = 'hit', heal = 'dealt' }
        creatures.Hero = { life = 9, max_life = 200, moves = ['smash'], triggers = ['leech'] }
        creatures.Foe = { life = 10, moves = ['rest'], triggers = ['rise'] }",
    );
    assert_eq!(lives_after(&folder, "smash"), [[59, 4]]);
}

#[test]
fn a_hero_who_dies_with_its_foe_has_lost() {
    let folder = duel(
        "moves.jab = { damage = 5 }
        triggers.burst = { on = 'hurt', when = 'life == 0', damage = 9 }
        creatures.Hero = { life = 9, moves = ['jab'] }
        creatures.Foe = { life = 5, moves = ['jab'], triggers = ['burst'] }",
    );
    assert_eq!(folder.run("sim s.toml --runs 40 --json").json()["wins"], 0);
    let odds = folder.run("odds s.toml --json").json();
    assert!(odds["upper"].as_f64().unwrap() < 1e-9, "{odds}");
}

#[test]
fn a_foes_pattern_waits_while_its_strategy_picks() {
    let folder = duel(
        "moves = { jab = { damage = 3 }, one = { damage = 1 }, two = { damage = 2 }, ten = { damage = 10 } }
        creatures.Hero = { life = 50, moves = ['jab'] }
        creatures.Foe = { life = 30, moves = ['one', 'two'], strategy = 'ten if life == 27' }",
    );
    let lives = lives_after(&folder, "jab jab jab");
    assert_eq!(lives, [[49, 27], [39, 24], [37, 21]]);
}

#[test]
fn pools_of_dice_have_their_known_chances() {
    for (test, chance) in [
        ("2d20kh >= 11", 0.75),
        ("2d20kl1 >= 11", 0.25),
        ("4d6kh3 == 18", 21.0 / 1296.0),
        ("d6! > 8", 4.0 / 36.0),
        ("d2! == 12", 1.0 / 64.0),
        ("d6!=6", 5.0 / 6.0),
        ("d% <= 35", 0.35),
        ("max(d4, d4, d4) == 1", 1.0 / 64.0),
    ] {
        let folder = duel(&format!(
            "moves = {{ try = {{ hits = '{test}', damage = 1 }}, end = {{ damage = 1 }} }}
            creatures = {{ Hero = {{ life = 1, moves = ['try'] }}, Foe = {{ life = 1, moves = ['end'] }} }}"
        ));
        let lower = folder.run("odds s.toml --json").json()["lower"].as_f64();
        assert!((lower.unwrap() - chance).abs() < 1e-6, "{test}: {lower:?}");

        let sim = folder.run("sim s.toml --seed 1 --runs 50000 --json").json();
        let wins = sim["wins"].as_u64().unwrap();
        assert!(is_plausible(wins, 50_000, chance, chance), "{test}: {wins}");
    }
}

#[test]
fn a_save_keeps_cooldowns_intents_and_looted_triggers() {
    for name in ["briar", "fencer", "ogre"] {
        let folder = Folder::with("s.toml", data(&format!("reactions/{name}.toml")));
        let play = "play s.toml --seed 3 --strategy default --json";
        let whole = folder.run(&format!("{play} --save kept.json")).ok();
        assert_eq!(folder.run("replay kept.json --json").ok(), whole, "{name}");
    }
}

#[test]
fn every_command_takes_them() {
    for name in ["briar", "fencer", "ogre"] {
        let folder = Folder::with("s.toml", data(&format!("reactions/{name}.toml")));
        for command in [
            "check s.toml",
            "sim s.toml --seed 1 --runs 200 --why",
            "matchups s.toml --seed 1 --runs 50",
            "sweep s.toml --seed 1 --runs 50 --vary hero.life=12..13",
            "optimize s.toml --seed 1 --effort 0.01 --runs 200",
            "report s.toml --seed 1 --runs 100 --html page.html",
            "war s.toml --seed 1 --heroes 30 --arrays 30",
        ] {
            let ran = folder.run(command);
            assert_eq!(ran.status, Some(0), "{name}: {command}: {}", ran.err);
        }
    }
}

#[test]
fn why_names_a_trigger_that_does_damage() {
    let folder = Folder::with("s.toml", data("reactions/briar.toml"));
    let why = folder.run("sim s.toml --seed 1 --runs 200 --why").ok();
    for name in ["burst (trigger)", "thorns (trigger)"] {
        assert!(why.contains(name), "{why}");
    }
}

const PLAIN_PAIR: &str = "moves.jab = { damage = 1 }
creatures.Hero = { life = 9, moves = ['jab'] }
creatures.Foe = { life = 9, moves = ['jab'] }";

#[test]
fn a_slip_gets_its_line_its_cause_and_a_suggestion() {
    for (line, words) in [
        (
            "triggers.t = { heal = 1 }",
            &["doesn't say when", "on = "][..],
        ),
        ("triggers.t = { on = 'hitt' }", &["hitt", "hit"]),
        ("triggers.t = { on = 'turn', heal = 'dealt' }", &["dealt"]),
        (
            "triggers.t = { on = 'hit', cooldown = 1 }",
            &["only a move", "when"],
        ),
        ("moves.m = { on = 'hit' }", &["[triggers]"]),
        ("moves.m = { cooldown = 16 }", &["cooldown", "15"]),
        ("moves.m = { times = 9 }", &["times", "8"]),
        ("moves.m = { damage = '2d6kh3' }", &["from 1 to 2"]),
        ("items.Pin = { triggers = ['none'] }", &["trigger", "none"]),
        ("creatures.B = { strategy = 'jabb' }", &["jabb", "jab"]),
        (
            "creatures.B = { strategy = 'jab if bombs > 0' }",
            &["only a hero's"],
        ),
        (
            "creatures.B = { strategy = 'jab if chance > 5%' }",
            &["chance < 25%"],
        ),
    ] {
        let folder = duel(&format!("{line}\n{PLAIN_PAIR}"));
        let words = [words, &["s.toml", "4"]].concat();
        folder.run("check s.toml").refused(&words);
    }
}

#[test]
fn a_hero_needs_a_move_that_is_always_ready() {
    for key in ["cooldown = 1", "quick = true"] {
        let lines = PLAIN_PAIR.replace("damage = 1", &format!("damage = 1, {key}"));
        duel(&lines).run("check s.toml").refused(&["always play"]);
    }
}

#[test]
fn a_rule_that_can_never_fire_is_named() {
    let warnings = |trigger: &str, strategy: &str| {
        let own = format!("life = 9, triggers = ['t'], strategy = '{strategy}',");
        let lines = PLAIN_PAIR.replace("Foe = { life = 9,", &format!("Foe = {{ {own}"));
        let checked =
            duel(&format!("triggers.t = {{ {trigger}, heal = 1 }}\n{lines}")).run("check s.toml");
        assert_eq!(checked.status, Some(0), "{}", checked.err);
        checked.err
    };
    assert_eq!(warnings("on = 'hurt'", "jab if life < 5"), "");

    let no_guard = warnings("on = 'hurt', when = 'blocked > 0'", "");
    assert!(no_guard.contains("\"t\" can never fire"), "{no_guard}");
    let too_much_life = warnings("on = 'hurt'", "jab if life > 9");
    assert!(
        too_much_life.contains("life is from 1 to 9"),
        "{too_much_life}"
    );
}

/// Holds `odds --max-turns` to what `sim --max-turns` samples. `job` is a scenario and its strategy.
fn agree_within(folder: &Folder, job: &str, max_turns: u64) -> bool {
    const RUNS: u64 = 20_000;

    let job = format!("{job} --max-turns {max_turns} --json");
    let odds = folder.run(&format!("odds {job}")).json();
    let sim = folder
        .run(&format!("sim {job} --seed 1 --runs {RUNS}"))
        .json();
    let [wins, unfinished] = ["wins", "unfinished"].map(|key| sim[key].as_u64().unwrap());
    let counts = [
        ("win", wins),
        ("unfinished", unfinished),
        ("loss", RUNS - wins - unfinished),
    ];
    counts.into_iter().all(|(key, count)| {
        let [lower, upper] = ["lower", "upper"].map(|end| odds[key][end].as_f64().unwrap());
        upper - lower < 1e-6 && is_plausible(count, RUNS, lower, upper)
    })
}

#[test]
fn the_odds_after_so_many_turns_are_those_that_sim_samples() {
    let folder = Folder::with("s.toml", data("reactions/fencer.toml"));
    for (job, max_turns) in [
        ("s.toml --strategy default", 9),
        ("s.toml --strategy best", 12),
        ("scuba --strategy bomb", 1),
        ("fighters --strategy careful", 6),
    ] {
        assert!(agree_within(&folder, job, max_turns), "{job}");
    }
}

proptest! {
    #![proptest_config(random::seeded(25))]

    #[test]
    fn so_are_those_of_random_rules(seed in any::<u64>(), max_turns in 1..7_u64) {
        let (text, strategy) = rules(seed, Size::Small);
        let folder = Folder::with("s.toml", &text);
        folder.write("plan", &strategy);
        prop_assert!(agree_within(&folder, "s.toml --strategy @plan", max_turns), "{text}\n{strategy}");
    }
}
