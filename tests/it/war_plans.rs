//! Plans as tests: `war --orders`, and `verify` on `[[war.expect]]`.

use serde_json::{Value, json};

use crate::support::wars::war_of;
use crate::support::{Folder, Ran, Running, project, run};

/// The Slayer wins if the two meet, and they meet only if one of them is told to.
fn standoff(slayers_orders: &str) -> String {
    war_of(&format!(
        "size = [12, 3]
        heroes = [{{ name = 'Van: left', hero = 'Slayer', count = 1, at = [0, 0, 1, 1], orders = '{slayers_orders}' }}]
        arrays = [{{ name = 'Straws', array = ['Straw'], count = 1, at = [11, 2, 1, 1], orders = 'hold' }}]"
    ))
}

/// The heroes win a little under half of these, since some are draws.
fn even_war() -> String {
    war_of(
        "size = [2, 1]
        heroes = [{ name = 'A', count = 1, at = [0, 0, 1, 1] }]
        arrays = [{ name = 'B', count = 1, at = [1, 0, 1, 1] }]",
    )
}

fn expecting(war: &str, tables: &[&str]) -> Folder {
    let tables = tables.join("\n[[war.expect]]\n");
    Folder::with("w.toml", format!("{war}\n[[war.expect]]\n{tables}"))
}

/// The exit status, and the expectations of the report.
fn verified(folder: &Folder, flags: &str) -> (i32, Value) {
    let ran = folder.run(&format!("verify w.toml --json {flags}"));
    let mut report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
    (ran.status.unwrap(), report["expectations"].take())
}

#[test]
fn orders_replace_a_regiments_own_on_either_side() {
    let fight = |war: &str, flags: &str| {
        let line = format!("war w.toml --seed 1 --json {flags}");
        Folder::with("w.toml", war).run(&line).untimed()
    };
    let waiting = standoff("hold");
    assert_eq!(fight(&waiting, "")["ending"], "stalemate");

    let ordered = fight(&waiting, "--orders 'van: left: go 5,2; attack'");
    assert_eq!(ordered["winner"], "heroes");
    assert_eq!(ordered, fight(&standoff("go 5,2; attack"), ""));

    let both = "--orders 'Van: left: go 0,2; hold' --orders 'Straws: go 1,2; hold' --runs 3";
    assert_eq!(fight(&waiting, both)["wins"], 3);
}

#[test]
fn bad_orders_are_refused() {
    let folder = Folder::with("w.toml", standoff("hold"));
    for (orders, cause) in [
        ("attack", "NAME: ORDERS"),
        ("Straw: hold", "did you mean \"Straws\""),
        ("Straws: atack", "attack"),
        ("Straws: go 99,0", "99,0"),
        ("Straws:", "no order"),
    ] {
        let ran = folder.run(&format!("war w.toml --orders '{orders}'"));
        ran.refused(&["--orders", cause]);
    }
    run("war skirmish --orders 'Heroes: hold'").refused(&["no [war] table"]);
}

#[test]
fn each_plan_is_decided_with_its_own_orders_and_settings() {
    let folder = expecting(
        &standoff("hold"),
        &[
            "orders = { 'Van: left' = 'attack' }\nwin_rate = '70%..'",
            "win_rate = '..25%'",
            "name = 'wishful'\nwin_rate = '50%..'",
            "orders = { 'Van: left' = 'attack' }\nset = ['Straw.life=1000000000']\nwin_rate = '..25%'",
        ],
    );
    folder.write(
        "w.toml",
        folder.read("w.toml").replace(
            "size = [12, 3]",
            "size = [12, 3]\nlimit = { ticks = 40, winner = 'arrays' }",
        ),
    );
    let (status, found) = verified(&folder, "");
    assert_eq!(status, 3);
    for (index, result) in ["pass", "pass", "fail", "pass"].into_iter().enumerate() {
        assert_eq!(found[index]["result"], result, "{}", found[index]);
    }
    let plan = &found[0];
    assert_eq!(plan["fight"], "war");
    assert_eq!(plan["orders"], json!({ "Van: left": "attack" }));
    assert_eq!(plan["method"], "simulation");
    assert_eq!(json!([plan["value"], plan["runs"]]), json!([1.0, 33]));

    let report = folder.run("verify w.toml").out;
    for words in ["Van: left: attack", "33 wars", "FAILED", "3 of 4"] {
        assert!(report.contains(words), "{report}");
    }
    assert!(folder.run("check w.toml").ok().contains("4 expectations"));
}

#[test]
fn a_verdict_rests_on_the_wars_of_runs_whatever_the_threads() {
    let folder = expecting(&even_war(), &["win_rate = '15%..65%'"]);
    let (status, found) = verified(&folder, "--threads 1 --seed 7");
    assert_eq!(status, 0);
    assert_eq!(verified(&folder, "--threads 3 --seed 7").1, found);

    let line = format!("war w.toml --seed 7 --json --runs {}", found[0]["runs"]);
    assert_eq!(folder.run(&line).json()["win_rate"], found[0]["value"]);
}

#[test]
#[ignore = "plays 10,000 wars; .ci/run does"]
fn a_band_that_no_sample_can_show_is_undecided() {
    let folder = expecting(&standoff("attack"), &["win_rate = '100%..'"]);
    let (status, found) = verified(&folder, "");
    assert_eq!(status, 3);
    assert_eq!(found[0]["result"], "undecided");
    assert_eq!(found[0]["runs"], 10_000);
}

#[test]
fn check_finds_a_strategy_or_a_setting_that_verify_would_refuse() {
    for (line, cause) in [
        ("strategy = 'fly'", "fly"),
        ("strategy = 'best'", "best"),
        ("set = ['Nobody.life=3']", "Nobody"),
    ] {
        let folder = expecting(&even_war(), &[&format!("{line}\nwin_rate = '50%..'")]);
        for command in ["check", "verify"] {
            let ran = folder.run(&format!("{command} w.toml"));
            ran.refused(&["w.toml", cause]);
        }
    }
}

#[test]
#[ignore = "plays hundreds of wars; .ci/run does"]
fn every_battle_is_won_by_its_plan_and_not_by_a_charge() {
    /// The largest takes three minutes on two cores.
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1_800);

    let folder = Folder::new();
    let mut battles = 0;
    let mut won_by_holding = 0;
    for entry in std::fs::read_dir(project("assets/battles")).unwrap() {
        let mut verify = folder.command("verify --json");
        verify.arg(entry.unwrap().path());
        let report = Ran::after(Running::start(verify).with_patience(PATIENCE));
        assert_eq!(report.status, Some(0), "{}{}", report.out, report.err);

        let report = report.json();
        let expectations = report["expectations"].as_array().unwrap();
        let band_with_all_on = |order: &str| {
            let gives_only_it = |expectation: &&Value| {
                let orders = expectation["orders"].as_object().unwrap();
                !orders.is_empty() && orders.values().all(|given| given == order)
            };
            let expectation = expectations.iter().find(gives_only_it).expect(order);
            [0, 1].map(|end| expectation["band"][end].as_f64().unwrap())
        };
        assert!(expectations[0]["band"][0].as_f64().unwrap() >= 0.7);
        assert!(band_with_all_on("attack")[1] <= 0.25);
        won_by_holding += usize::from(band_with_all_on("hold")[1] > 0.5);
        battles += 1;
    }
    assert!(battles >= 6 && won_by_holding <= 1);
}
