//! Formulas as people write them: with a typographer's minus, with a range, or past the limits through a trait.

use crate::support::Folder;

/// A hero with one move and the trait `t`, against a dummy that has `t` too.
fn scenario(damage: &str, heros_t: &str, dummys_t: &str) -> Folder {
    let text = format!(
        "hero = 'Hero'
array = ['Dummy']
rules.magick = false
traits.t = 0
moves.wait = {{}}
moves.strike.damage = '{damage}'
creatures.Hero = {{ life = 10, moves = ['strike'], t = '{heros_t}' }}
creatures.Dummy = {{ life = 99, moves = ['wait'], t = '{dummys_t}' }}
"
    );
    Folder::with("a.toml", text)
}

fn mean_damage(damage: &str, heros_t: &str) -> f64 {
    let report = scenario(damage, heros_t, "0")
        .run("check a.toml --json")
        .json();
    report["attacks"][0]["mean"].as_f64().unwrap()
}

#[test]
fn a_typographers_minus_is_a_minus() {
    assert!((mean_damage("1d8−1", "0") - 3.5).abs() < 1e-12);
    assert!((mean_damage("10 + t", "−3") - 7.0).abs() < 1e-12);
}

#[test]
fn a_range_is_refused_with_the_roll_that_was_meant() {
    for (damage, roll) in [
        ("10-20", "d11 + 9"),
        ("10 - 20", "d11 + 9"),
        ("10−20", "d11 + 9"),
        ("0-3", "d4 - 1"),
        ("t + 1-6", "write d6"),
        ("2 * (3-8)", "d6 + 2"),
        ("max(1, 2-5)", "d4 + 1"),
    ] {
        let ran = scenario(damage, "0", "0").run("check a.toml");
        ran.refused(&["a.toml", "line 6", "damage", roll]);
    }
    let in_trait = scenario("t", "2-5", "0").run("check a.toml");
    in_trait.refused(&["line 7", "d4 + 1"]);
    let in_setting = scenario("t", "0", "0").run("odds a.toml --set Hero.t=2-5");
    in_setting.refused(&["--set", "d4 + 1"]);
}

#[test]
fn a_subtraction_is_no_range() {
    for (damage, mean) in [
        ("20-10", 10.0),
        ("d6+4-5", 2.5),
        ("t - 1 - 2", 6.0),
        ("3d4-3", 4.5),
    ] {
        assert!((mean_damage(damage, "9") - mean).abs() < 1e-12, "{damage}");
    }
}

#[test]
fn limits_count_a_formula_with_its_traits_filled_in() {
    let many_mentions = vec!["t"; 400].join("+");
    let users = scenario(&many_mentions, "100d1000", "0").run("check a.toml");
    users.refused(&["strike", "Hero", "40,000 dice", "at most 100"]);
    let targets = scenario("target.t + d6", "0", "100d6").run("check a.toml");
    targets.refused(&["101 dice"]);
    let set = scenario("t + t", "d6", "0").run("odds a.toml --set Hero.t=60d6");
    set.refused(&["120 dice"]);

    let long_trait = format!("d2{}", "+1".repeat(400));
    let long = scenario("t + t + t", &long_trait, "0").run("check a.toml");
    long.refused(&["1,000 characters"]);
}

#[test]
fn a_large_trait_counts_only_for_those_who_roll_it() {
    scenario("t + t", "50d6", "100d6").run("check a.toml").ok();
}
