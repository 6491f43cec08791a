//! Wars that position decides: the examples, and each rule of a tick.

use std::collections::HashSet;

use dwemthy::Scenario;
use dwemthy::sim::VectorKind;
use dwemthy::war::{Plan, War};
use serde_json::Value;

use crate::support::wars::{Fought, POST_LIFE, war_of};
use crate::support::{Folder, data, project, watch_this_test};

fn example(name: &str) -> String {
    data(&format!("wars/{name}.toml"))
}

fn built_in(name: &str) -> String {
    std::fs::read_to_string(project(&format!("assets/scenarios/{name}.toml"))).unwrap()
}

fn many(scenario: &str, runs: u64) -> Value {
    let line = format!("war w.toml --seed 1 --runs {runs} --json");
    Folder::with("w.toml", scenario).run(&line).json()
}

fn win_rate(scenario: &str, runs: u64) -> f64 {
    many(scenario, runs)["win_rate"].as_f64().unwrap()
}

/// The same scenario with plain ground for some of its tiles.
fn without_tiles(scenario: &str, tiles: &[char]) -> String {
    let mut parts: Vec<String> = scenario.split("\"\"\"").map(String::from).collect();
    parts[1] = parts[1].replace(tiles, ".");
    parts.join("\"\"\"")
}

fn without_heroes_orders(scenario: &str) -> String {
    let (heroes, arrays) = scenario.split_at(scenario.find("[[war.arrays]]").unwrap());
    let lines: Vec<&str> = heroes
        .lines()
        .filter(|line| !line.starts_with("orders"))
        .collect();
    format!("{}\n{arrays}", lines.join("\n"))
}

#[test]
fn a_bridge_is_held_against_twice_the_number_but_not_without_its_river() {
    let bridge = example("bridge");
    assert!(win_rate(&bridge, 20) >= 0.9);
    assert!(win_rate(&without_tiles(&bridge, &['~']), 20) <= 0.1);
}

#[test]
fn equal_armies_win_half_each_however_the_field_is_mirrored_or_turned() {
    const WEST: &str = "[2, 5, 15, 20]";
    const EAST: &str = "[43, 5, 15, 20]";

    for (size, heroes, arrays) in [
        ("[60, 30]", WEST, EAST),
        ("[60, 30]", EAST, WEST),
        ("[30, 60]", "[5, 2, 20, 15]", "[5, 43, 20, 15]"),
        ("[30, 60]", "[5, 43, 20, 15]", "[5, 2, 20, 15]"),
        ("[60, 60]", "[2, 2, 17, 17]", "[41, 41, 17, 17]"),
        ("[60, 60]", "[41, 2, 17, 17]", "[2, 41, 17, 17]"),
    ] {
        let text = example("mirror")
            .replace("[60, 30]", size)
            .replace(WEST, "HEROES");
        let report = many(&text.replace(EAST, arrays).replace("HEROES", heroes), 400);
        let [wins, losses] = ["wins", "losses"].map(|key| report[key].as_f64().unwrap());
        // Three standard deviations.
        assert!(
            (wins - losses).abs() <= 60.0,
            "{wins} to {losses} from {heroes}"
        );
    }
}

#[test]
fn the_surrounded_rout() {
    let ring = example("ring");
    assert!(win_rate(&ring, 20) >= 0.85);
    for seed in 1..4 {
        let war = Fought::new(&ring, seed, "");
        assert_eq!(war.outcome(), ("routed", "heroes"));
        assert_eq!(war.regiment("Surrounded")["routed"], true);
    }
}

#[test]
fn those_who_can_all_shoot_keep_the_square_law() {
    let report = many(&example("square-law"), 20);
    assert_eq!(report["wins"], 20);
    let left = report["survivors"]["heroes"]["mean"].as_f64().unwrap();
    assert!((780.0..820.0).contains(&left), "{left}");
}

#[test]
fn a_far_bridge_saves_a_quarter_of_the_time() {
    let both = example("two-bridges");
    let near_only = both.replacen("....................=", "....................~", 1);
    for seed in 1..4 {
        let [both, near_only] = [&both, &near_only].map(|text| Fought::new(text, seed, ""));
        assert_eq!(both.outcome(), ("goal", "heroes"));
        assert!(near_only.ticks() <= 2_400);
        assert!(
            4 * both.ticks() <= 3 * near_only.ticks(),
            "{} against {}",
            both.ticks(),
            near_only.ticks()
        );
    }
}

#[test]
fn the_ground_and_the_orders_decide_the_built_in_wars() {
    for (name, tiles) in [("siege", &['#', '~'][..]), ("ford", &['~']), ("horde", &[])] {
        let text = built_in(name);
        assert!(win_rate(&text, 4) >= 0.75, "{name}");
        assert!(
            win_rate(&without_heroes_orders(&text), 4) <= 0.25,
            "{name} with no orders"
        );
        if !tiles.is_empty() {
            assert!(
                win_rate(&without_tiles(&text, tiles), 4) <= 0.25,
                "{name} in the open"
            );
        }
    }
    let no_causeways = built_in("horde").replace("--", "%%").replace("%-", "%%");
    assert!(win_rate(&no_causeways, 4) <= 0.25);

    let brawl = built_in("brawl");
    assert!(win_rate(&brawl, 4) <= 0.25);
    assert!(win_rate(&without_tiles(&brawl, &['^', '%']), 4) >= 0.75);
}

#[test]
fn threads_and_vectors_dont_matter() {
    watch_this_test();
    for (name, ticks) in [("siege", 260), ("brawl", 60)] {
        let mut plan = Plan::of_regiments(Scenario::open(name).unwrap(), 7).unwrap();
        plan.heroes *= 3;
        plan.arrays *= 3;
        let mut ends = HashSet::new();
        for (vectors, threads) in VectorKind::available().into_iter().zip([3, 1, 2, 4]) {
            plan.vectors = vectors;
            plan.threads = threads;
            let mut war = War::muster(&plan).unwrap();
            (0..ticks).for_each(|_| war.tick());
            assert!(war.census().turns > 0);
            ends.insert((war.census().turns, war.checksum()));
        }
        assert_eq!(ends.len(), 1, "{name}");
    }
}

#[test]
fn two_can_kill_each_other_but_not_in_turns() {
    let table = "size = [9, 1]
        heroes = [{ hero = 'Slayer', count = 1, at = [0, 0, 1, 1] }]
        arrays = [{ array = ['Slayer'], count = 1, at = [8, 0, 1, 1] }]";
    let war = Fought::until(table, 99);
    assert_eq!(war.outcome(), ("draw", ""));
    assert_eq!(war.report["turns"], 2);
    assert_eq!(many(&war_of(table), 5)["draws"], 5);
    assert_eq!(
        Fought::until(&format!("melee = 'turns'\n{table}"), 99).outcome(),
        ("won", "heroes")
    );
}

/// The life that a Post has lost after a tick, beside or near one who holds.
fn harm_to_post(more: &str, hero: &str, from: [i32; 2], post: &str) -> i64 {
    let [x, y] = from;
    let table = format!(
        "size = [21, 21]\n{more}
        heroes = [{{ hero = '{hero}', count = 1, at = [{x}, {y}, 1, 1], orders = 'hold' }}]
        arrays = [{{ array = ['Post'], count = 1, at = [10, 10, 1, 1], orders = 'hold'{post} }}]"
    );
    POST_LIFE - Fought::until(&table, 1).members("Post")[0].life
}

#[test]
fn a_formula_reads_the_flank_and_the_ground_in_either_melee() {
    for melee in ["melee = 'together'", "melee = 'turns'"] {
        for (from, harm) in [([9, 10], 1), ([10, 9], 11), ([10, 11], 11), ([11, 10], 21)] {
            assert_eq!(
                harm_to_post(melee, "Prober", from, ", facing = 'west'"),
                harm
            );
            assert_eq!(
                harm_to_post(melee, "Prober", from, ""),
                1,
                "it faces the nearest enemy"
            );
        }
        let hill = format!("{melee}\nterrain = '^'\ntiles.'^' = {{ traits = {{ ac = 2 }} }}");
        assert_eq!(harm_to_post(&hill, "Prober", [9, 10], ""), 201);
    }
}

#[test]
fn a_shot_goes_as_the_crow_flies_over_water_and_not_through_a_wall() {
    assert_eq!(harm_to_post("", "Surveyor", [7, 6], ""), 5);
    assert_eq!(harm_to_post("", "Surveyor", [9, 9], ""), 2);
    assert_eq!(harm_to_post("", "Archer", [1, 3], ""), 1);
    assert_eq!(harm_to_post("", "Archer", [1, 2], ""), 0);
    assert_eq!(
        harm_to_post("terrain = '.~.....'", "Archer", [1, 10], ""),
        1
    );
    assert_eq!(
        harm_to_post("terrain = '.#.....'", "Archer", [1, 10], ""),
        0
    );
}

#[test]
fn a_volley_spreads_evenly_over_those_in_range() {
    let table = "size = [31, 31]
        mingle = true
        heroes = [{ hero = 'Archer', count = 1, at = [15, 15, 1, 1], orders = 'hold' }]
        terrain = '''\nMOAT'''
        arrays = [{ array = ['Post'], count = 950, at = [0, 0, 31, 31], orders = 'hold' }]";
    let mut rows = vec![vec!['.'; 31]; 31];
    for (x, y) in [(14, 15), (16, 15), (15, 14), (15, 16)] {
        rows[y][x] = '~';
    }
    let moat: String = rows
        .iter()
        .flat_map(|row| row.iter().chain(&['\n']))
        .collect();
    let war = Fought::until(&table.replace("MOAT", &moat).replace("950", "956"), 20_000);

    let mut hits = Vec::new();
    for post in war.members("Post") {
        let is_in_range = (post.x - 15).pow(2) + (post.y - 15).pow(2) <= 144;
        assert_eq!(post.life < POST_LIFE, is_in_range, "{post:?}");
        hits.extend(is_in_range.then_some((POST_LIFE - post.life) as f64));
    }
    let mean = 20_000.0 / hits.len() as f64;
    let chi_squared: f64 = hits.iter().map(|hits| (hits - mean).powi(2) / mean).sum();
    assert!(
        chi_squared < 1.3 * hits.len() as f64,
        "{chi_squared} over {}",
        hits.len()
    );
}

#[test]
fn a_blast_strikes_each_enemy_round_its_target_and_both_sides_run_out_of_it() {
    for (heroes, arrays) in [("Mage", "Post"), ("Post", "Mage")] {
        let place = |key| {
            if key == "Mage" {
                "count = 1, at = [0, 0, 1, 1]"
            } else {
                "count = 4, at = [8, 0, 2, 2]"
            }
        };
        let table = format!(
            "size = [10, 2]
            heroes = [{{ hero = '{heroes}', {}, orders = 'hold' }}]
            arrays = [{{ array = ['{arrays}'], {}, orders = 'hold' }}]",
            place(heroes),
            place(arrays)
        );
        let war = Fought::until(&table, 50);
        assert!(
            war.members("Post")
                .iter()
                .all(|post| post.life == POST_LIFE - 1)
        );
        assert_eq!(war.outcome(), ("stalemate", ""));
    }
}

#[test]
fn speed_and_slow_ground_set_the_pace() {
    for (speed, slow, cells) in [
        (1.0, 1, 40),
        (4.0, 1, 160),
        (0.1, 1, 4),
        (2.5, 1, 100),
        (1.0, 8, 5),
        (3.0, 2, 60),
    ] {
        let table = format!(
            "size = [300, 3]\nterrain = '%'\ntiles.'%' = {{ slow = {slow} }}
            heroes = [{{ count = 1, at = [0, 1, 1, 1], speed = {speed:?} }}]
            arrays = [{{ array = ['Post'], count = 1, at = [299, 1, 1, 1], orders = 'hold' }}]"
        );
        assert_eq!(Fought::until(&table, 40).members("Soldier")[0].x, cells);
    }
}

#[test]
fn each_order_ends_when_it_should() {
    let table = |until: &str| {
        format!(
            "size = [200, 5]
            heroes = [
              {{ name = 'Reserve', count = 1, at = [50, 0, 1, 1], orders = 'hold until {until}; go 0,0; hold' }},
              {{ name = 'The Picket', hero = 'Archer', count = 1, at = [120, 4, 1, 1], orders = 'hold' }},
            ]
            arrays = [{{ array = ['Post'], count = 1, at = [199, 0, 1, 1], orders = 'go 60,0; hold' }}]"
        )
    };
    for (until, last_tick_held) in [
        ("tick 30", 30),
        ("enemy within 49", 100),
        ("The Picket engaged", 68),
    ] {
        let column_at = |ticks| Fought::until(&table(until), ticks).members("Reserve")[0].x;
        assert_eq!(column_at(last_tick_held), 50, "{until}");
        assert_eq!(column_at(last_tick_held + 1), 49, "{until}");
    }
}

#[test]
fn a_regiment_makes_for_the_one_that_it_is_told_to_and_then_for_the_rest() {
    let table = "size = [100, 40]
        heroes = [{ count = 50, at = [20, 15, 10, 10], orders = 'attack Far' }]
        arrays = [
          { name = 'Near', array = ['Straw'], count = 9, at = [2, 18, 3, 3], orders = 'hold' },
          { name = 'Far', array = ['Straw'], count = 9, at = [95, 2, 3, 3], orders = 'hold', vital = VITAL },
        ]";
    let war = Fought::until(&table.replace("VITAL", "true"), 999);
    assert_eq!(war.outcome(), ("won", "heroes"));
    assert_eq!(war.members("Near").len(), 9);
    assert!(
        Fought::until(&table.replace("VITAL", "false"), 999)
            .members("Near")
            .is_empty()
    );
}

#[test]
fn reinforcements_come_on_as_their_ground_allows() {
    let table = "size = [100, 10]
        heroes = [{ count = 50, at = [0, 0, 1, 10], arrives = 20 }]
        arrays = [{ array = ['Post'], count = 1, at = [99, 5, 1, 1], orders = 'hold' }]";
    for (ticks, standing) in [(0, 0), (19, 0), (20, 10), (21, 20), (40, 50)] {
        let war = Fought::until(table, ticks);
        assert_eq!(war.regiment("Soldier")["standing"], standing);
        assert_eq!(war.regiment("Soldier")["waiting"], 50 - standing);
        assert_eq!(war.members("Soldier").len(), standing);
    }
}

#[test]
fn the_routed_run_from_the_enemy_and_are_counted_as_fled() {
    let table = "size = [120, 60]
        heroes = [{ hero = 'Archer', count = 20, at = [45, 20, 1, 20], orders = 'hold' }]
        arrays = [
          { array = ['Straw'], count = 200, at = [50, 20, 10, 20], orders = 'hold', morale = 20 },
          { array = ['Post'], count = 1, at = [0, 0, 1, 1], orders = 'hold' },
        ]";
    let running = Fought::until(table, 30);
    assert_eq!(running.regiment("Straw")["routed"], true);
    assert!(
        running
            .members("Straw")
            .iter()
            .all(|straw| straw.x > 55 || !(15..45).contains(&straw.y))
    );

    let war = Fought::until(table, 999);
    let [lost, fled] = ["lost", "fled"].map(|key| war.regiment("Straw")[key].as_u64().unwrap());
    assert!(
        lost >= 40 && fled > 50 && lost + fled == 200,
        "{lost} lost and {fled} fled"
    );
    assert_eq!(war.outcome(), ("stalemate", ""));
}

#[test]
fn a_war_in_which_nothing_can_change_ends_at_once_or_as_its_limit_says() {
    let table = "size = [60, 9]
        heroes = [{ count = 9, at = [0, 0, 3, 3], orders = 'hold' }]
        arrays = [{ count = 9, at = [57, 0, 3, 3], orders = 'hold' }]";
    let war = Fought::until(table, 999);
    assert_eq!(war.outcome(), ("stalemate", ""));
    assert!(war.ticks() < 5);

    let limited = war_of(&format!(
        "{table}\nlimit = {{ ticks = 900000000, winner = 'arrays' }}"
    ));
    let war = Fought::new(&limited, 1, "");
    assert_eq!(war.outcome(), ("limit", "arrays"));
    assert_eq!(war.ticks(), 900_000_000);
    assert_eq!(Fought::new(&limited, 1, "--ticks 70").ticks(), 70);
}

#[test]
fn a_fight_in_which_nobody_can_be_harmed_is_a_stalemate() {
    let text = war_of(
        "size = [9, 9]
        heroes = [{ count = 5, at = [0, 0, 3, 3] }]
        arrays = [{ count = 5, at = [6, 6, 3, 3] }]",
    );
    let blunt = text.replace("damage = \"d6\"", "damage = \"d6 - 6 - target.ac\"");
    let war = Fought::new(&blunt, 1, "");
    assert_eq!(war.outcome(), ("stalemate", ""));
    assert!(war.ticks() < 200, "{}", war.ticks());
}

#[test]
fn archers_walk_to_the_bank_of_a_river_that_has_no_bridge() {
    let table = "size = [100, 30]\nterrain = '..........~.........'
        heroes = [{ hero = 'Archer', count = 30, at = [0, 0, 5, 10] }]
        arrays = [{ array = ['Straw'], count = 10, at = [56, 20, 2, 10], orders = 'hold' }]";
    assert_eq!(Fought::until(table, 999).outcome(), ("won", "heroes"));
}

#[test]
fn a_snapshot_lists_each_creature_once_and_keeps_names_as_text() {
    let table = "size = [30, 10]
        heroes = [{ name = '=SUM(1,2)', count = 40, at = [0, 0, 5, 10] }]
        arrays = [{ count = 30, at = [25, 0, 5, 10] }]";
    let war = Fought::until(table, 0);
    let ids: Vec<u32> = war.standing.iter().map(|creature| creature.id).collect();
    assert_eq!(ids, Vec::from_iter(0..70));
    assert_eq!(war.members("'=SUM(1,2)").len(), 40);
    assert!(
        war.standing
            .iter()
            .all(|creature| (creature.side == "heroes") == (creature.x < 5))
    );

    let folder = Folder::with("w.toml", war_of(table));
    folder
        .run("war w.toml --snapshot a.csv --csv a.csv")
        .refused(&["the same file"]);
    folder
        .run("war w.toml --snapshot w.toml")
        .refused(&["w.toml"]);
}
