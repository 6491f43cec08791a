//! How crowds move, in either melee.

use crate::support::wars::{Fought, Standing};

const MELEES: [&str; 2] = ["melee = 'together'", "melee = 'turns'"];
/// An enemy that takes no part, in the north-east corner of a field so wide.
fn bystander(width: u32) -> String {
    format!(
        "arrays = [{{ array = ['Post'], count = 1, at = [{}, 0, 1, 1], orders = 'hold' }}]",
        width - 1
    )
}

/// The length along one axis of the middle nine tenths.
fn extent(members: &[&Standing], along: impl Fn(&Standing) -> i64) -> i64 {
    let mut places: Vec<i64> = members.iter().map(|member| along(member)).collect();
    places.sort_unstable();
    places[places.len() * 19 / 20] - places[places.len() / 20]
}

#[test]
fn a_block_arrives_as_a_block() {
    for melee in MELEES {
        for (count, orders, enemy_y) in [
            (1_200, "attack", 50),
            (700, "attack", 190),
            (900, "go 280,120; hold", 0),
        ] {
            let table = format!(
                "{melee}\nsize = [300, 200]
                heroes = [{{ count = {count}, at = [0, 20, 20, 60], orders = '{orders}' }}]
                arrays = [{{ array = ['Post'], count = 1, at = [299, {enemy_y}, 1, 1], orders = 'hold' }}]"
            );
            let ticks = if enemy_y == 50 { 260 } else { 290 };
            let war = Fought::until(&table, ticks);
            let members = war.members("Soldier");
            assert!(members.iter().all(|member| member.x > 160));
            assert!(extent(&members, |member| member.y) >= 48, "{table}");
            assert!(extent(&members, |member| member.x) <= 24, "{table}");
        }
    }
}

#[test]
fn a_regiment_gathers_round_its_cell_and_holds_there() {
    let table = format!(
        "size = [200, 120]\n{}
        heroes = [{{ count = 900, at = [0, 0, 15, 120], orders = 'go 120,70; hold' }}]",
        bystander(200)
    );
    let war = Fought::until(&table, 2_000);
    assert_eq!(war.outcome(), ("stalemate", ""));
    let is_near = |member: &&Standing| (member.x - 120).abs().max((member.y - 70).abs()) <= 22;
    assert!(war.members("Soldier").into_iter().filter(is_near).count() >= 800);
}

#[test]
fn a_gate_passes_a_third_of_a_creature_for_each_cell_and_tick() {
    for (melee, tile) in MELEES.into_iter().cycle().zip([1, 2, 5, 8]) {
        let mut rows =
            vec![format!("{}#{}", ".".repeat(80 / tile), ".".repeat(80 / tile - 1)); 80 / tile];
        rows[40 / tile] = ".".repeat(160 / tile);
        let table = format!(
            "{melee}\nsize = [160, 80]\nterrain = '''\n{}'''\n{}
            heroes = [{{ count = 4000, at = [0, 0, 80, 80], orders = 'go 159,40' }}]",
            rows.join("\n"),
            bystander(160)
        );
        let war = Fought::until(&table, 300);
        let passed = war
            .members("Soldier")
            .iter()
            .filter(|member| member.x > 80)
            .count();
        assert!(passed >= 100 * tile, "{passed} through a gate of {tile}");
    }
}

#[test]
fn a_crowd_flows_round_the_end_of_a_wall() {
    // The walk of the farthest is about 450 cells.
    let table = format!(
        "size = [400, 300]\nterrain = '''\n{}{}'''\n{}
        goal = {{ side = 'heroes', at = [220, 0, 180, 300], count = 13500 }}
        heroes = [{{ count = 15000, at = [20, 0, 160, 140], orders = 'go 330,60' }}]",
        "..........#.........\n".repeat(9),
        "....................\n".repeat(6),
        bystander(400)
    );
    let war = Fought::until(&table, 5_000);
    assert_eq!(war.outcome(), ("goal", "heroes"));
    assert!(war.ticks() < 900, "{}", war.ticks());
}

#[test]
fn slow_ground_is_gone_round_if_that_is_quicker() {
    let table = "size = [200, 100]\ntiles.'%' = { slow = 8 }
        terrain = '''\n..........\n...%%%%...\n...%%%%...\n...%%%%...\n...%%%%...'''
        goal = { side = 'heroes', at = [160, 0, 40, 100], count = 90 }
        heroes = [{ count = 100, at = [10, 55, 10, 10] }]
        arrays = [{ array = ['Post'], count = 1, at = [199, 60, 1, 1], orders = 'hold' }]";
    let war = Fought::until(table, 5_000);
    assert!(war.ticks() < 450, "{}, where wading takes 700", war.ticks());
}

#[test]
fn friends_who_hold_or_shoot_are_passed_through() {
    for (front, orders) in [
        ("Soldier", "hold"),
        ("Archer", "attack"),
        ("Post", "attack"),
    ] {
        let table = format!(
            "size = [60, 2]
            heroes = [
              {{ name = 'Front', hero = '{front}', count = 20, at = [30, 0, 10, 2], orders = '{orders}' }},
              {{ name = 'Rear', count = 10, at = [0, 0, 5, 2] }},
            ]
            arrays = [{{ name = 'Enemy', array = ['Post'], count = 2, at = [59, 0, 1, 2], orders = 'hold' }}]"
        );
        let war = Fought::until(&table, 150);
        let at_the_enemy = war
            .members("Rear")
            .into_iter()
            .filter(|member| member.x == 58);
        assert_eq!(at_the_enemy.count(), 2, "behind {front}");
    }
}

#[test]
fn friends_who_meet_in_a_passage_get_past_each_other() {
    let table = "size = [90, 15]\nterrain = '''\n.#.\n.#.\n...\n.#.\n.#.'''
        heroes = [
          { name = 'Eastward', count = 150, at = [0, 0, 20, 15], orders = 'go 75,7; hold' },
          { name = 'Westward', count = 150, at = [70, 0, 19, 15], orders = 'go 12,7; hold' },
        ]
        arrays = [{ array = ['Post'], count = 1, at = [89, 0, 1, 1], orders = 'hold' }]";
    let war = Fought::until(table, 700);
    assert!(war.members("Eastward").iter().all(|member| member.x >= 60));
    assert!(war.members("Westward").iter().all(|member| member.x < 30));
}

#[test]
fn two_enemies_always_meet() {
    for (x, y, speed) in [
        (1, 1, 1),
        (2, 2, 1),
        (3, 1, 2),
        (40, 40, 4),
        (1, 0, 1),
        (37, 59, 3),
    ] {
        let table = format!(
            "size = [60, 60]
            heroes = [{{ count = 1, at = [0, 0, 1, 1], speed = {speed} }}]
            arrays = [{{ count = 1, at = [{x}, {y}, 1, 1], speed = {speed} }}]"
        );
        assert!(
            Fought::until(&table, (x + y) / speed / 2 + 3).report["turns"].as_u64() > Some(0),
            "{table}"
        );
    }
}
