//! Balance as a test, and as a page.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const SCUBA: &str = "array = ['ScubaArgentine']\n";

fn verify(expectation: &str) -> Ran {
    Folder::with("s.toml", format!("{SCUBA}[[expect]]\n{expectation}")).run("verify s.toml --json")
}

fn first(ran: Ran) -> (Option<i32>, Value) {
    (
        ran.status,
        serde_json::from_str::<Value>(&ran.out).expect(&ran.err)["expectations"][0].take(),
    )
}

#[test]
fn a_solvable_band_is_decided_exactly_however_near_its_end() {
    // The bomb wins 57.9158%.
    for (band, passes) in [
        ("55%..65%", true),
        ("55 .. 65%", true),
        ("0.5791..0.5792", true),
        ("57.915%..", true),
        ("57.917%..", false),
        ("..57.915%", false),
        ("0%..10%", false),
    ] {
        let (status, found) = first(verify(&format!("strategy = 'bomb'\nwin_rate = '{band}'")));
        let expected = if passes {
            (Some(0), json!(["pass", "exact"]))
        } else {
            (Some(3), json!(["fail", "exact"]))
        };
        assert_eq!(
            (status, json!([found["result"], found["method"]])),
            expected,
            "{band}"
        );
    }
    assert_eq!(
        verify("set = 'ScubaArgentine.strength=0'\nwin_rate = '99%..'").status,
        Some(0)
    );
    assert_eq!(
        verify("set = ['ScubaArgentine.strength=0', 'ScubaArgentine.weapon=1']\nwin_rate = '100%..100%'").status,
        Some(0)
    );
}

#[test]
fn lengths_and_fights_beyond_the_solver_are_simulated() {
    let (status, found) = first(verify("strategy = 'bomb'\nturns = '1..2'"));
    assert_eq!(
        (status, &found["method"], &found["clear"]),
        (Some(0), &json!("simulation"), &json!(true))
    );
    assert_eq!(
        verify("strategy = 'bomb'\nwin_rate = '50%..'\nturns = '3..'").status,
        Some(3)
    );

    // Whoever strikes first wins, and no solver can count the outcomes.
    let vast = "hero = 'A'\narray = ['A']\nrules.magick = false\ncreatures.A = { life = 1000000000, moves = ['hit'] }
        moves.hit = { hits = 'd2 == 1', damage = '1000000000 + 50d1000000' }\n[[expect]]\n";
    for (lines, status, result) in [
        ("win_rate = '66%..67%'", 0, "pass"),
        ("win_rate = '67%..'", 3, "fail"),
        ("strategy = 'best'\nwin_rate = '66%..67%'", 3, "undecided"),
    ] {
        let (found_status, found) =
            first(Folder::with("s.toml", [vast, lines].concat()).run("verify s.toml --json"));
        assert_eq!(
            (found_status, &found["result"]),
            (Some(status), &json!(result)),
            "{found}"
        );
        assert_eq!(found["method"] == "simulation", result != "undecided");
    }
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
    assert!(
        out.contains("FAILED  A stroll")
            && out.contains("1 of 2")
            && err.contains("bare.toml has no"),
        "{out}{err}"
    );
    assert_eq!(
        folder
            .run("verify in/good.toml --set Rabbit.life=99")
            .status,
        Some(3)
    );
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
        Folder::with("s.toml", format!("{SCUBA}[[expect]]\n{lines}"))
            .run("check s.toml")
            .refused(&["s.toml, line 3", words]);
    }
    verify("strategy = 'bomb'").refused(&["line 2", "needs a band"]);
}

#[test]
#[cfg(unix)]
fn a_report_stands_alone_keeps_names_as_text_and_its_commands_give_its_figures() {
    let name = r#""<img src=x onerror=alert(1)>&'\u001B""#;
    let folder = Folder::with("it's.toml", format!(
        "name = {name}\nstory = {name}\narray = [{{ creature = 'ScubaArgentine', name = {name}, cargo = [{name}] }}]\nitems.{name}.life = 1
        expect = [{{ name = {name}, strategy = 'bomb; sword', win_rate = '99%..' }}]"
    ));
    folder.run(r#"report "it's.toml" 01-turnips --seed 5 --runs 2000 --set Rabbit.bombs=2 --html r.html"#).ok();
    let page = folder.read("r.html");
    assert!(
        ![
            "<img", "<script", "<link", "http:", "https:", "url(", "\u{1B}"
        ]
        .iter()
        .any(|raw| page.contains(raw))
    );
    assert!(
        ["&lt;img src=x", "<svg", "FAILED", "0 of 1 met"]
            .iter()
            .all(|part| page.contains(part))
    );

    let shell = |line: &str| {
        let words = shlex::split(&line.replace("&quot;", "\"")).unwrap();
        folder.run(&shlex::try_join(words[1..].iter().map(String::as_str)).unwrap())
    };
    let commands: Vec<&str> = page
        .split(['<', '>'])
        .filter(|text| text.starts_with("dwemthy "))
        .collect();
    let printed: Vec<String> = commands
        .iter()
        .map(|line| shell(line))
        .map(|ran| {
            assert!(matches!(ran.status, Some(0 | 3)), "{}", ran.err);
            ran.out
        })
        .collect();
    assert_eq!(folder.read("report.html"), page);
    let lines = printed.iter().flat_map(|text| text.lines()).map(str::trim);
    let figures: Vec<&str> = lines
        .filter_map(|line| {
            let rate = line
                .strip_prefix("Win rate ")
                .and_then(|rest| rest.split(' ').next());
            rate.or_else(|| line.strip_prefix("+1 life").map(str::trim))
                .or_else(|| line.starts_with("The hero deals").then_some(line))
        })
        .collect();
    assert!(
        figures.len() == 8 && figures.iter().all(|figure| page.contains(figure)),
        "{figures:?}"
    );
}
