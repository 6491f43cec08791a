//! Fights that never end, or can't be won: each question says so, and doesn't play them out.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, data};

/// So far that no command could play its stalemates out within the deadline.
const FAR_LIMIT: &str = "--max-turns 4000000000 --seed 1";

/// Neither the Knight nor the Crab can hurt the other.
fn armoured() -> Folder {
    Folder::with("s.toml", data("stalemates/armoured.toml"))
}

#[track_caller]
fn assert_says_fights_never_end(ran: &Ran) {
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    assert!(ran.err.contains("these fights never end"), "{}", ran.err);
    assert!(!ran.err.contains("--max-turns"), "{}", ran.err);
}

#[test]
fn sim_stops_where_no_fight_can_end() {
    let ran = armoured().run("sim s.toml --runs 200 --json");
    assert_says_fights_never_end(&ran);
    let result = ran.json();
    assert_eq!(result["unfinished"], 200);
    assert_eq!(result["turns"], 200);
}

#[test]
fn tune_names_the_values_at_which_fights_never_end() {
    let ran = armoured().run(&format!(
        "tune s.toml --vary Crab.armour=0..20 --target 50% --runs 200 {FAR_LIMIT}"
    ));
    assert_says_fights_never_end(&ran);
    let says_where = ran.out.contains("15 values of Crab.armour, from 6 to 20");
    assert!(says_where && ran.out.contains("holds none"), "{}", ran.out);
}

#[test]
fn sweep_and_compare_count_endless_fights_as_not_won() {
    let folder = armoured();
    let swept = folder.run(&format!(
        "sweep s.toml --vary Crab.armour=5..6 --runs 200 --json {FAR_LIMIT}"
    ));
    assert_says_fights_never_end(&swept);
    let points = &swept.json()["points"];
    let results = [0, 1].map(|point| [&points[point]["win_rate"], &points[point]["unfinished"]]);
    assert_eq!(json!(results), json!([[1.0, 0], [0.0, 200]]));

    let compared = folder.run(&format!(
        "compare s.toml --build Crab.armour=0 --runs 200 {FAR_LIMIT}"
    ));
    assert_says_fights_never_end(&compared);
    let verdict = "\"Crab.armour=0\" is the best. With \"as it is\", 200 of the fights never end.";
    assert!(compared.out.contains(verdict), "{}", compared.out);
}

#[test]
fn a_report_gives_no_mean_length_for_endless_fights() {
    let folder = armoured();
    let ran = folder.run(&format!(
        "report s.toml --runs 200 --html r.html {FAR_LIMIT}"
    ));
    assert_says_fights_never_end(&ran);
    let page = folder.read("r.html");
    assert!(page.contains("these fights never end"));
    assert!(page.contains("<dt>Mean turns</dt><dd>no bound</dd>"));
}

#[test]
fn optimize_does_not_search_where_no_strategy_can_win() {
    let behind_a_rat = data("stalemates/armoured.toml").replace("[\"Crab\"]", "['Rat', 'Crab']")
        + "creatures.Rat = { life = 5, moves = ['cut'] }";
    for folder in [armoured(), Folder::with("s.toml", behind_a_rat)] {
        let ran = folder.run(&format!("optimize s.toml --effort 1000 {FAR_LIMIT}"));
        assert_says_fights_never_end(&ran);
        assert!(ran.out.contains("fights never end"), "{}", ran.out);
    }
}

/// The one point of a sweep, and `sim`'s result for the same runs.
fn swept_and_simulated(scenario: &str, strategy: &str) -> (Ran, Value) {
    let folder = Folder::with("s.toml", scenario);
    let flags = format!("s.toml --strategy '{strategy}' --runs 200 --json");
    let swept = folder.run(&format!("sweep {flags} --vary H.life=9 {FAR_LIMIT}"));
    let simulated = folder.run(&format!("sim {flags} --max-turns 3000 --seed 1"));
    (swept, simulated.json())
}

#[test]
fn cutting_a_stalemate_short_changes_no_result() {
    // Half the time the foe turns to stone. With magick, both lives then grow for ever.
    let sometimes = "hero = 'H'\narray = ['F']\ncounters.stone = 1
        moves.hit.damage = 'if(target.stone or stone, 0, d6)'
        moves.harden.set.stone = 'stone or d4 == 1'
        creatures.H = { life = 9, charisma = 20, moves = ['hit'] }
        creatures.F = { life = 9, charisma = 20, moves = ['hit', 'harden'] }";
    // The hero could win, but its strategy heals for ever once the foe is hurt.
    let by_choice = "hero = 'H'\narray = ['F']\nrules = { magick = false, overheal = false }
        moves = { hit.damage = 'd6', nip.damage = 'd2', rest.heal = 3 }
        creatures.H = { life = 9, moves = ['hit', 'rest'] }
        creatures.F = { life = 4, moves = ['nip'] }";
    for (scenario, strategy) in [(sometimes, "hit"), (by_choice, "rest if foe_life < 4; hit")] {
        let (swept, simulated) = swept_and_simulated(scenario, strategy);
        assert_says_fights_never_end(&swept);
        let point = &swept.json()["points"][0];
        assert!(simulated["wins"] != 0 && simulated["unfinished"] != 0);
        assert_eq!(point["win_rate"], simulated["win_rate"]);
        assert_eq!(point["unfinished"], simulated["unfinished"]);
    }
}

#[test]
fn a_hero_who_outheals_a_foe_that_it_cannot_harm_is_not_played_out() {
    let scenario = "hero = 'H'\narray = ['F']\nrules.magick = false
        moves = { nip.damage = 'd2', rest.heal = 3 }
        creatures = { H = { life = 9, moves = ['rest'] }, F = { life = 4, moves = ['nip'] } }";
    let (swept, _) = swept_and_simulated(scenario, "rest");
    assert!(swept.err.contains("can't harm the foe"), "{}", swept.err);
    assert_eq!(swept.json()["points"][0]["unfinished"], 200);
}

#[test]
fn a_long_fight_is_not_taken_for_a_stalemate() {
    let scenario = "hero = 'H'\narray = ['F']\nrules.magick = false
        moves = { chip.damage = 'd600 == 1', sit.guard = 0 }
        creatures = { H = { life = 9, moves = ['chip'] }, F = { life = 1, moves = ['sit'] } }";
    let (swept, _) = swept_and_simulated(scenario, "chip");
    assert!(!swept.err.contains("warning"), "{}", swept.err);
    assert_eq!(swept.json()["points"][0]["win_rate"], 1.0);
}
