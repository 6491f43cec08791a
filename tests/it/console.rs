//! Rhai over a live fight, and the limits that no script gets round.

use crate::support::{Folder, as_saved, json_lines, pipe, project, run};

/// What the lines say, which under `--json` goes to standard error after the seed.
fn said(lines: &str) -> Vec<String> {
    let ran = pipe("play fighters --seed 1 --json", lines);
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.err.lines().skip(1).map(String::from).collect()
}

#[test]
fn operators_play_the_same_turns_as_moves() {
    let code = "\
fn volley(n) {
  if n > 0 { Rabbit / array; volley(n - 1) }
}
let times = 2;
volley(times)
hero % array
rabbit * array; rabbit ^ array
g
";
    let turns = |input| pipe("play fighters --seed 3 --json", input).turns();
    assert_eq!(turns(code), turns("/\n/\n%\n*\n^\n*\n^\n"));
}

#[test]
fn handles_are_live_and_describe_themselves() {
    assert_eq!(
        said(
            "let r = rabbit;\n[r.bombs, array.len, array.life, array.name, array.cargo]\n*\nr.bombs"
        ),
        ["[3, 3, 12, \"Fighter\", []]", "2"]
    );
    for bare in ["life", "rabbit", "[rabbit]", "print(hero)"] {
        assert!(
            said(bare)[0].contains("Rabbit: life 10, strength 2, charisma 44, bombs 3"),
            "{bare}"
        );
    }
    pipe("play", "rabbit.life = 99").refused(&["life is read-only"]);
    pipe("play", "let r = rabbit; r.life = 99").refused(&["life is read-only"]);
}

#[test]
fn a_creatures_key_starts_a_fight_against_it() {
    assert_eq!(
        pipe("play classic --seed 4 --json", "Rabbit / ScubaArgentine\n^").turns(),
        pipe("play scuba --seed 4 --json", "/\n^").turns()
    );
}

#[test]
fn undo_keeps_the_dice_and_restart_takes_new_ones() {
    let commands = "^\n/\nundo\n/\nrestart(\"scuba\", 7)\n*";
    let turns = pipe("play fighters --seed 1 --json", commands).turns();
    assert_eq!(turns[1], turns[2]);
    assert_eq!(turns[3], pipe("play scuba --seed 7 --json", "*").turns()[0]);
}

#[test]
fn summon_adds_a_foe_that_undo_takes_away() {
    let commands = "\
summon(Dragon, #{life: 5, place: 1, cargo: [\"Carrot\"]})
[array.len, array.life, array.cargo]
undo
array.len";
    assert_eq!(said(commands), ["[4, 5, [\"Carrot\"]]", "3"]);
    pipe("play", "summon(\"Dragon\", #{life: 0})").refused(&["life must be from 1"]);
}

#[test]
fn odds_gives_a_strategys_chance() {
    let commands = "restart(\"scuba\")\n(odds(\"bomb\").lower * 1000).to_int()";
    assert_eq!(said(commands)[1], "579");
}

#[test]
fn help_names_the_functions() {
    let help = said("help").join("\n");
    for name in ["restart", "undo", "summon", "odds"] {
        assert!(help.contains(name), "{name}");
    }
}

#[test]
fn runaway_scripts_are_stopped_and_the_fight_survives() {
    let cases = [
        ("loop {}", "time limit"),
        ("fn f(n) { f(n + 1) + 1 } f(0)", "recursion"),
        ("let s = \"x\"; loop { s += s }", "past its limit"),
        ("let a = [0]; loop { a += a }", "past its limit"),
        (
            "let s = \"\"; s.pad(90000, 'x'); let m = #{}; for i in 0..99999 { m[s + i] = i }",
            "memory limit",
        ),
        ("sleep(60)", "can't sleep"),
        ("import \"secret\" as s;", "syntax error"),
        ("restart(\"s.toml\")", "unknown built-in"),
    ];
    for (code, cause) in cases {
        let ran = Folder::with("s.toml", "array = ['Dragon']")
            .pipe("play fighters --seed 1 --json", format!("^\n{code}\n^\n"));
        assert_eq!(json_lines(&ran.out)[1]["turn"], 2, "{code}");
        ran.refused(&["line 2", cause]);
    }
}

#[test]
fn no_callback_or_catch_hides_that_a_script_was_stopped() {
    // It reaches the memory limit, which is quicker to reach than the time limit.
    let grow = "fn grow() { let s = ``; s.pad(90000, 'x'); let m = #{}; for i in 0..99999 { m[s + i] = i } }";
    for code in [
        "[2, 1].sort(|a, b| grow())",
        "[2, 1].sort(|a, b| grow()); rabbit ^ array",
        "fn by(a, b) { grow() } [2, 1].sort(\"by\")",
        "try { [1].map(|a| grow()) } catch {}",
        "loop { try { [1].filter(|a| grow()) } catch { rabbit ^ array } }",
    ] {
        let ran = pipe("play fighters --seed 1 --json", format!("{grow}\n{code}\n"));
        assert_eq!(ran.out, "", "{code}");
        ran.refused(&["line 2", "the script was stopped"]);
    }
    pipe("play", "[3, 2, 1].sort(|a, b| { loop {} })").refused(&["time limit"]);
    pipe("play", "eval(\"loop {}\")").refused(&["eval"]);
    pipe("play", "Fn(\"eval\").call(\"loop {}\")").refused(&["eval"]);
}

#[test]
fn a_comparison_sorts_stably_or_gives_its_error() {
    for (code, expected) in [
        ("let a = [3, 1, 2]; a.sort(|x, y| y - x); a", "[3, 2, 1]"),
        (
            "[21, 12, 11, 22].order(|x, y| x / 10 < y / 10)",
            "[12, 11, 21, 22]",
        ),
        ("[1.5, 0.5].order_by(|x, y| x - y)", "[0.5, 1.5]"),
        (
            "let a = [1, 2, 2, 1, 3]; a.dedup(|x, y| x >= y); a",
            "[1, 2, 3]",
        ),
    ] {
        assert_eq!(said(code), [expected]);
    }
    for function in ["sort", "sort_by", "order", "order_by", "dedup"] {
        let failing = format!("[2, 1].{function}(|a, b| {{ throw `no order` }})");
        pipe("play", failing).refused(&["no order"]);
        let endless = format!("fn f() {{ f() }} [2, 1].{function}(|a, b| f())");
        pipe("play", endless).refused(&["recursion"]);
    }
}

#[test]
fn script_files_read_alike_however_they_are_saved() {
    for bytes in as_saved("// déjà vu\nfor i in 0..3 {\n  rabbit % array;\n}\n") {
        let folder = Folder::with("s.rhai", bytes);
        let ran = folder.run("play fighters --seed 1 --script s.rhai --json");
        assert_eq!(ran.turns().len(), 3);
    }
    Folder::with("s.rhai", "\nprint(“hi”);")
        .run("play --script s.rhai")
        .refused(&["s.rhai, line 2", "curly quote"]);
}

#[test]
fn the_example_scripts_run() {
    let run_example = |scenario: &str, name: &str| {
        let script = project("assets/scripts").join(name);
        let script = script.display();
        let ran = run(&format!(
            "play {scenario} --seed 1 --json --script '{script}'"
        ));
        assert!(ran.err.lines().count() > 1, "{name}: {}", ran.err);
        ran.turns()
    };
    run_example("scuba", "basics.rhai");
    run_example("scuba", "odds.rhai");
    let turns = run_example("classic", "dragon.rhai");
    assert_eq!(turns.last().unwrap()["foe"], "Dragon");
}

#[test]
fn no_built_in_or_closure_gets_round_the_limits() {
    let cases = [
        ("let s = \"a\"; s.pad(50, \"\")", "empty"),
        ("let s = \"a\"; s.pad(1 << 60, \"ab\")", "past its limit"),
        (
            "let s = \"a\"; s.pad(90000, \"a\"); s.replace(\"a\", s)",
            "past its limit",
        ),
        (
            "let s = \"a\"; s.pad(90000, \"a\"); s.replace('a', s)",
            "past its limit",
        ),
        (
            "let s = \"a\"; s.pad(90000, \"a\"); s.replace(\"\", s)",
            "past its limit",
        ),
        (
            "let a = []; a.pad(19000, 0); let b = []; b.pad(19000, a)",
            "past its limit",
        ),
        ("blob(1 << 60)", "past its limit"),
        ("let a = []; let f = || a; a.push(f); a", "can't capture"),
        (
            "let f = || 0; loop { let g = f; f = || g }",
            "can't capture",
        ),
        ("timestamp()", "clock"),
    ];
    for (code, cause) in cases {
        let ran = pipe("play fighters --seed 1 --json", format!("{code}\n^\n"));
        assert_eq!(json_lines(&ran.out).len(), 1, "{code}");
        ran.refused(&["line 1", cause]);
    }
}

#[test]
fn a_closure_sees_the_fight_and_spoils_no_variable() {
    assert_eq!(said("[1, 2].map(|n| n + rabbit.bombs)"), ["[4, 5]"]);
    let ran = pipe("play --json", "let k = 41\n|| k\nk + 1");
    assert!(ran.err.ends_with("\n42\n"), "{}", ran.err);
}

#[test]
fn a_name_declared_again_is_replaced() {
    let lines: String = (0..1_500)
        .map(|value| format!("let x = {value};\n"))
        .collect();
    assert_eq!(said(&format!("{lines}x")), ["1499"]);
    let ran = Folder::with("s.rhai", format!("{lines}print(x)")).run("play --script s.rhai");
    assert!(ran.ok().ends_with("1499\n"));
    pipe("play", "const C = 1;\n1\nC = 2").refused(&["line 3", "constant"]);
}
