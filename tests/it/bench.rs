//! What `dwemthy bench` times in a war, its gate and its trace.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{Folder, run};

const QUICK: &str = "bench marsh --quick --threads 1";

#[test]
fn only_ticks_in_which_somebody_fights_are_timed() {
    // The regiments march for over a hundred ticks before they meet.
    let far_apart = "array = ['ScubaArgentine']
        [war]
        size = [400, 10]
        heroes = [{ name = 'West', hero = 'Rabbit', count = 500, at = [0, 0, 60, 10] }]
        arrays = [{ name = 'East', array = ['ScubaArgentine'], count = 500, at = [340, 0, 60, 10] }]";
    let speeds = Folder::with("s.toml", far_apart)
        .run("bench s.toml --quick --json")
        .json();
    for war in [&speeds["wars"][0], &speeds["scaling"][0]] {
        let count = |key: &str| war[key].as_u64().unwrap();
        assert!(count("idle_ticks") > 100, "{war}");
        assert!(count("ticks") == 50 && count("turns") >= 50, "{war}");
    }
}

/// Every engine and war of some figures.
fn cases(speeds: &mut Value) -> impl Iterator<Item = &mut Value> {
    let lists = speeds.as_object_mut().unwrap().iter_mut();
    lists
        .filter(|(key, _)| ["engines", "wars", "scaling"].contains(&key.as_str()))
        .flat_map(|(_, list)| list.as_array_mut().unwrap())
}

#[test]
fn the_gate_fails_only_what_is_slower_than_its_limit_and_the_noise() {
    let folder = Folder::new();
    let mut saved = folder.run(&format!("{QUICK} --json")).json();
    let gate = |baseline: &Value, flags: &str| {
        folder.write("base.json", baseline.to_string());
        folder.run(&format!("{QUICK} --baseline base.json {flags}"))
    };

    // The first engine was far faster and the rest far slower, whatever the load on the machine.
    for case in cases(&mut saved) {
        let is_engine = case["engine"].is_string();
        case["samples"] = json!(vec![if is_engine { 1e-3 } else { 1e9 }; 7]);
    }
    saved["engines"][0]["samples"] = json!(vec![1e15; 7]);
    let failed = gate(&saved, "--fail-above 10% --save new.json");
    assert_eq!(failed.status, Some(3), "{}", failed.err);
    assert!(failed.out.contains("10% and than the noise: 1 of"));
    assert!(failed.out.ends_with("  ecs on 1 thread\n"));
    assert!(folder.read("new.json").contains("\"engines\""));

    let lenient = gate(&saved, "--fail-above 1e20% --json").json();
    assert_eq!(lenient["baseline"]["changes"][0]["verdict"], "slower");
    assert_eq!(lenient["gate"]["failed"], json!([]));

    saved["engines"][0]["samples"][0] = json!(1e-3);
    saved["wars"][0]["checksum"] = json!("0");
    let noisy = gate(&saved, "--fail-above 10%");
    assert!(noisy.err.contains("passed over 1 case"), "{}", noisy.err);
    noisy.ok();

    for case in cases(&mut saved) {
        case["checksum"] = json!("0");
    }
    gate(&saved, "--fail-above 10%").refused(&["nothing to judge"]);
}

#[test]
fn a_gate_needs_a_baseline_and_a_clear_limit() {
    run("bench --fail-above 10%").refused(&["--baseline"]);
    for limit in ["10", "-5%", "NaN%", "inf%", "%"] {
        run(&format!("bench --baseline b.json --fail-above={limit}")).refused(&["such as 10%"]);
    }
    run("bench --save x --trace x").refused(&["same file"]);
}

#[test]
fn figures_name_their_build_keep_to_the_threads_and_spread_the_ticks() {
    let mut speeds = run("bench marsh --quick --threads 3 --json").json();
    assert_eq!(speeds["version"], env!("CARGO_PKG_VERSION"));
    let features = speeds["features"].as_array().unwrap();
    assert_eq!(features.contains(&json!("gui")), cfg!(feature = "gui"));

    let ticks = &speeds["wars"][0]["tick_ms"];
    let times = ["median", "p99", "worst"].map(|key| ticks[key].as_f64().unwrap());
    assert!(times[0] > 0.0 && times.is_sorted(), "{ticks}");
    assert!(times[2] >= speeds["wars"][0]["ms_per_tick"].as_f64().unwrap());

    let threads = cases(&mut speeds).map(|case| case["threads"].as_u64().unwrap());
    assert_eq!(BTreeSet::from_iter(threads), [1, 2, 3].into());
}

#[test]
fn a_trace_has_nested_spans_for_cases_ticks_and_systems() {
    let folder = Folder::new();
    folder.run(&format!("{QUICK} --trace trace.json")).ok();
    let events: Vec<Value> = serde_json::from_str(&folder.read("trace.json")).unwrap();

    let mut open_by_thread: BTreeMap<u64, Vec<&str>> = BTreeMap::new();
    let mut paths = BTreeSet::new();
    for event in &events {
        let thread = event["tid"].as_u64().unwrap();
        let open = open_by_thread.entry(thread).or_default();
        let name = event["name"].as_str().unwrap();
        match event["ph"].as_str().unwrap() {
            "B" => open.push(name),
            "E" => assert_eq!(open.pop(), Some(name)),
            _ => {}
        }
        paths.insert(open.join("/"));
    }
    assert!(open_by_thread.values().all(Vec::is_empty));
    for path in [
        "ecs on 1 thread",
        "melee of 1,000 on 1 thread/muster",
        "tick/advance",
        "tick/bury",
    ] {
        assert!(paths.contains(path), "{path} isn't among {paths:?}");
    }
}
