//! Balance as a test, and as a page.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, data};

const SCUBA: &str = "array = ['ScubaArgentine']\n";
/// Whoever strikes first wins, and no solver can count the outcomes.
const BEYOND_THE_SOLVER: &str = "hero = 'A'\narray = ['A']\nrules.magick = false
    creatures.A = { life = 1000000000, moves = ['hit'] }
    moves.hit = { hits = 'd2 == 1', damage = '1000000000 + 50d1000000' }\n";

fn with_expectation(scenario: &str, expectation: &str) -> Folder {
    Folder::with("s.toml", format!("{scenario}\n[[expect]]\n{expectation}"))
}

/// What `verify` found for the first band. Its exit status must follow from its results.
fn verdict(folder: &Folder) -> Value {
    let ran = folder.run("verify s.toml --json");
    let mut report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
    let status = if report["failed"] == 0 { 0 } else { 3 };
    assert_eq!(ran.status, Some(status), "{report}");
    let verdict = report["expectations"][0].take();
    assert!(status == 3 || verdict["result"] == "pass", "{verdict}");
    verdict
}

#[track_caller]
fn assert_decided(scenario: &str, expectation: &str, result: &str, method: &str) {
    let verdict = verdict(&with_expectation(scenario, expectation));
    let found = json!([verdict["result"], verdict["method"], verdict["clear"]]);
    let expected = json!([result, method, result != "undecided"]);
    assert_eq!(found, expected, "{expectation}: {verdict}");
}

#[test]
fn a_solvable_band_is_decided_exactly_however_near_its_end() {
    // The bomb wins 57.9158%.
    for (band, result) in [
        ("55%..65%", "pass"),
        ("55 .. 65%", "pass"),
        ("0.5791..0.5792", "pass"),
        ("57.915%..", "pass"),
        ("57.917%..", "fail"),
        ("..57.915%", "fail"),
        ("0%..10%", "fail"),
    ] {
        let expectation = format!("strategy = 'bomb'\nwin_rate = '{band}'");
        assert_decided(SCUBA, &expectation, result, "exact");
    }
    for expectation in [
        "set = 'ScubaArgentine.strength=0'\nwin_rate = '99%..'",
        "set = ['ScubaArgentine.strength=0', 'ScubaArgentine.weapon=1']\nwin_rate = '100%..100%'",
    ] {
        assert_decided(SCUBA, expectation, "pass", "exact");
    }
}

#[test]
fn one_band_that_fails_fails_its_table() {
    let folder = with_expectation(
        SCUBA,
        "strategy = 'bomb'\nwin_rate = '50%..'\nturns = '3..'",
    );
    assert_eq!(folder.run("verify s.toml").status, Some(3));
}

#[test]
fn a_mean_length_is_solved_and_counts_rare_long_fights() {
    // The second blow kills, unless the foe has dug in: then one blow in 1,000 lands.
    let rarely_long =
        "hero = 'H'\narray = ['F']\nrules.magick = false\ncounters = { dug = 1, met = 1 }
        moves.poke.damage = 'if(target.dug, d1000 == 1, 1)'
        moves.dig.set = { dug = 'dug or (met == 0 and d100000 == 1)', met = 1 }
        creatures = { H = { life = 5, moves = ['poke'] }, F = { life = 2, moves = ['dig'] } }";
    // 2 turns, and 999 more in one fight of 100,000.
    assert_decided(rarely_long, "turns = '2.0099..2.01'", "pass", "exact");
    assert_decided(rarely_long, "turns = '..2.005'", "fail", "exact");

    let always_two_turns = rarely_long.replace("d100000 == 1", "0");
    assert_decided(&always_two_turns, "turns = '2..2'", "pass", "exact");
}

#[test]
fn a_solved_length_is_what_sim_measures() {
    // Loot, poison, stun, healing up to a ceiling, and a move that reads a life.
    let own_moves =
        "hero = 'H'\narray = [{ creature = 'F', cargo = ['Bun'] }, 'F']\nitems.Bun.life = 4
        rules.overheal = false
        moves.sting = { damage = 'd3', poison = 'd2' }
        moves.bash = { damage = 'd6', stun = 'd4 == 1' }
        moves.mend = { uses = 2, heal = 'if(life < 4, 6, 2)' }
        creatures.H = { life = 16, charisma = 20, moves = ['sting', 'mend'] }
        creatures.F = { life = 7, charisma = 20, moves = ['bash', 'sting'] }";
    for (scenario, strategy) in [
        (SCUBA, "bomb"),
        (SCUBA, "careful"),
        (own_moves, "mend if life < 7; sting"),
        (own_moves, "best"),
    ] {
        let folder = with_expectation(
            scenario,
            &format!("strategy = '{strategy}'\nturns = '1..99'"),
        );
        let verdict = verdict(&folder);
        assert_eq!(verdict["method"], "exact");

        let line = format!("sim s.toml --strategy '{strategy}' --runs 100000 --seed 1 --json");
        let simulated = folder.run(&line).json()["turns"].as_f64().unwrap() / 100_000.0;
        let solved = verdict["value"].as_f64().unwrap();
        assert!(
            (simulated / solved - 1.0).abs() < 0.015,
            "{strategy}: {simulated}, {solved}"
        );
    }
}

#[test]
fn a_fight_that_may_never_end_breaks_every_upper_end() {
    let rare_stalemate = data("stalemates/stalemate.toml");
    let rarer = rare_stalemate.replace("roll(50000) == 0", "d50000 == 1 and d50000 == 1");
    for scenario in [rare_stalemate, rarer] {
        let folder = Folder::with("s.toml", scenario.replace("1..3", "1..1000000000"));
        let verdict = verdict(&folder);
        let found = json!([verdict["result"], verdict["method"], verdict["value"]]);
        assert_eq!(found, json!(["fail", "exact", null]));
        assert!(folder.run("verify s.toml").out.contains("never end"));
    }
    let endless = data("stalemates/armoured.toml");
    assert_decided(&endless, "turns = '1..30'", "fail", "exact");
    assert_decided(&endless, "turns = '30..'", "pass", "exact");
}

#[test]
fn a_sample_decides_only_what_it_can_prove() {
    // The hero wins two fights in three, and they last 4/3 of a turn.
    for (expectation, result) in [
        ("win_rate = '66%..67%'", "pass"),
        ("win_rate = '67%..'", "fail"),
        ("turns = '1.2..'", "pass"),
        ("turns = '..1.2'", "fail"),
        ("turns = '1..100'", "undecided"),
    ] {
        assert_decided(BEYOND_THE_SOLVER, expectation, result, "simulation");
    }

    let best_play = with_expectation(
        BEYOND_THE_SOLVER,
        "strategy = 'best'\nwin_rate = '66%..67%'",
    );
    let verdict = verdict(&best_play);
    assert!(verdict["result"] == "undecided" && verdict["method"] != "simulation");
}

#[test]
fn a_sample_without_a_loss_does_not_prove_a_certain_win() {
    let never_misses = BEYOND_THE_SOLVER.replace("hits = 'd2 == 1', ", "");
    let never_misses = never_misses.replace("50d1000000", "5d1000000");
    assert_decided(
        &never_misses,
        "win_rate = '100%..'",
        "undecided",
        "simulation",
    );
}

#[test]
fn every_file_is_reported_and_a_strategy_file_is_beside_its_scenario() {
    let folder = Folder::with("bare.toml", SCUBA);
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.write("in/plan.txt", "bomb");
    folder.write(
        "in/good.toml",
        format!("{SCUBA}expect = [{{ strategy = '@plan.txt', win_rate = '55%..60%' }}]"),
    );
    folder.write(
        "bad.toml",
        format!("{SCUBA}expect = [{{ name = 'A stroll', win_rate = '90%..' }}]"),
    );

    let Ran { status, out, err } = folder.run("verify bad.toml bare.toml in/good.toml");
    assert_eq!(status, Some(3));
    assert!(out.contains("FAILED  A stroll"), "{out}");
    assert!(out.contains("1 of 2"), "{out}");
    assert!(err.contains("bare.toml has no"), "{err}");

    let changed = folder.run("verify in/good.toml --set Rabbit.life=99");
    assert_eq!(changed.status, Some(3));
    folder
        .run("verify bare.toml")
        .refused(&["nothing to verify"]);
    folder
        .run("verify a.toml in/good.toml b.toml")
        .refused(&["a.toml", "b.toml"]);
    folder
        .run("report in/good.toml --html in/plan.txt --strategy bomb")
        .refused(&["overwrite the input"]);
}

#[test]
fn a_malformed_expectation_is_refused_by_check_with_its_line() {
    let folder = |lines: &str| Folder::with("s.toml", format!("{SCUBA}[[expect]]\n{lines}"));
    for (lines, words) in [
        ("win_rate = '55..65'", "55%..65%"),
        ("win_rate = '65%..55%'", "empty"),
        ("win_rate = 0.6", "a band in quotes"),
        ("win_rate = '60%'", "55%..65%"),
        ("turns = '0...5'", "10..40"),
        ("winrate = '1%..2%'", "did you mean \"win_rate\""),
        ("strategy = 'bmob'\nturns = '1..'", "did you mean \"bomb\""),
        (
            "set = 'Rabit.life=1'\nturns = '1..'",
            "did you mean \"Rabbit\"",
        ),
    ] {
        folder(lines)
            .run("check s.toml")
            .refused(&["s.toml, line 3", words]);
    }
    folder("strategy = 'bomb'")
        .run("verify s.toml --json")
        .refused(&["line 2", "needs a band"]);
}

/// A folder with `r.html`, a report on a scenario whose names are all markup.
#[cfg(unix)]
fn report_on_awkward_names() -> Folder {
    let name = r#""<img src=x onerror=alert(1)>&'\u001B""#;
    let scenario = format!(
        "name = {name}
        story = {name}
        array = [{{ creature = 'ScubaArgentine', name = {name}, cargo = [{name}] }}]
        items.{name}.life = 1
        expect = [{{ name = {name}, strategy = 'bomb; sword', win_rate = '99%..' }}]"
    );
    let folder = Folder::with("it's.toml", scenario);
    let flags = "--seed 5 --runs 2000 --set Rabbit.bombs=2 --html r.html";
    let line = format!(r#"report "it's.toml" 01-turnips {flags}"#);
    folder.run(&line).ok();
    folder
}

#[test]
#[cfg(unix)]
fn a_report_stands_alone_and_keeps_names_as_text() {
    let page = report_on_awkward_names().read("r.html");
    for forbidden in [
        "<img", "<script", "<link", "http:", "https:", "url(", "\u{1B}",
    ] {
        assert!(!page.contains(forbidden), "{forbidden}");
    }
    for part in ["&lt;img src=x", "<svg", "FAILED", "0 of 1 met"] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
#[cfg(unix)]
fn the_commands_of_a_report_give_its_figures() {
    let folder = report_on_awkward_names();
    let page = folder.read("r.html");

    let mut printed = String::new();
    for text in page.split(['<', '>']) {
        if let Some(arguments) = text.strip_prefix("dwemthy ") {
            let ran = folder.run(&arguments.replace("&quot;", "\""));
            assert!(matches!(ran.status, Some(0 | 3)), "{}", ran.err);
            printed += &ran.out;
        }
    }
    assert_eq!(folder.read("report.html"), page);

    let figures: Vec<&str> = printed.lines().filter_map(figure_in).collect();
    assert_eq!(figures.len(), 8, "{figures:?}");
    for figure in figures {
        assert!(page.contains(figure), "{figure}");
    }
}

/// What a line of a command's output has that the page must have too.
#[cfg(unix)]
fn figure_in(line: &str) -> Option<&str> {
    let line = line.trim();
    if let Some(rest) = line.strip_prefix("Win rate ") {
        rest.split(' ').next()
    } else if let Some(weight) = line.strip_prefix("+1 life") {
        Some(weight.trim())
    } else {
        line.starts_with("The hero deals").then_some(line)
    }
}
