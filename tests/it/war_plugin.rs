//! A war in an app's world, and what the app may do to it.

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use dwemthy::battle::{Battle, Dice, Foe, Identity, MaxLife, Poison, Strength, Stun};
use dwemthy::war::*;
use dwemthy::{Scenario, Strategy};

/// Blows are `strength`, with no dice. Nobody moves unless a test says so.
const STANDOFF: &str = r#"
    rules = { magick = false }
    moves.cut = { damage = "strength" }
    creatures.Soldier = { life = 50, max_life = 50, strength = 1, moves = ["cut"] }
    hero = "Soldier"
    array = ["Soldier", "Soldier"]

    [war]
    size = [20, 4]
    heroes = [{ name = "Ours", count = 4, at = [0, 0, 1, 4], orders = "hold", morale = 75 }]
    arrays = [{ count = 4, at = [19, 0, 1, 4], orders = "hold" }]
"#;

#[derive(Component)]
struct Marked;

fn plan_of(text: &str) -> Plan {
    Plan::of_regiments(Scenario::from_toml(text).unwrap(), 1).unwrap()
}

/// Each test runs with all in their tables, and with one hero moved out by a marker.
fn each_app(text: &str, test: impl Fn(&mut App)) {
    for is_split in [false, true] {
        let mut app = App::new();
        app.add_plugins(WarPlugin);
        let world = app.world_mut();
        world.start_war(&plan_of(text)).unwrap();
        if is_split {
            let hero = all::<Hero>(world)[1];
            world.entity_mut(hero).insert(Marked);
        }
        test(&mut app);
    }
}

/// With the sides in contact.
fn in_contact() -> String {
    STANDOFF.replace("[19, 0", "[1, 0")
}

/// By id.
fn all<C: Component>(world: &mut World) -> Vec<Entity> {
    let mut query = world.query_filtered::<(Entity, &Identity), With<C>>();
    let mut found: Vec<_> = query
        .iter(world)
        .map(|(entity, who)| (who.id(), entity))
        .collect();
    found.sort();
    found.into_iter().map(|(_, entity)| entity).collect()
}

fn lives<C: Component>(world: &mut World) -> Vec<i32> {
    let entities = all::<C>(world).into_iter();
    entities
        .map(|entity| world.get::<Life>(entity).unwrap().0)
        .collect()
}

fn heard<M: Message>(world: &mut World) -> Vec<M> {
    world.resource_mut::<Messages<M>>().drain().collect()
}

#[test]
fn a_bare_world_has_the_war_of_the_command_line_and_hears_of_every_death() {
    let scuba = Scenario::open("scuba").unwrap();
    let bomb = Strategy::parse("bomb", &scuba).unwrap();
    let plan = Plan::new(scuba, bomb, 30, 10, 1);
    let mut war = War::muster(&plan).unwrap();
    let start = war.census();
    while !war.is_over() {
        war.tick();
    }

    let mut world = World::new();
    world.tick_war();
    // The second takes the place of the first.
    world.start_war(&plan_of(STANDOFF)).unwrap();
    world.start_war(&plan).unwrap();
    while !world.is_war_over() {
        world.tick_war();
    }
    let end = *world.resource::<Census>();
    assert_eq!(end, war.census());
    assert_eq!(world.war_checksum(), Some(war.checksum()));
    assert_eq!(world.resource::<WarOutcome>().winner, war.winner());
    assert_eq!(heard::<WarEnded>(&mut world).len(), 1);
    let dead = start.heroes - end.heroes + start.foes - end.foes;
    assert_eq!(heard::<Fell>(&mut world).len() as u64, dead);

    world.end_war();
    assert_eq!(all::<Life>(&mut world), []);
}

#[test]
fn a_life_of_zero_is_buried_as_the_phase_ends_and_the_next_foe_steps_up() {
    fn kill_arrays(mut foes: Query<&mut Life, With<Foe>>) {
        foes.iter_mut().for_each(|mut life| life.0 = 0);
    }
    each_app(STANDOFF, |app| {
        let world = app.add_systems(WarPhase::End, kill_arrays).world_mut();
        world.tick_war();
        assert_eq!(lives::<Foe>(world), [50; 4]);
        assert_eq!(world.resource::<Census>().foes, 4);
        let places: Vec<u32> = heard::<Fell>(world)
            .iter()
            .map(|fell| fell.who.place)
            .collect();
        assert_eq!(places, [1; 4]);

        world.tick_war();
        assert_eq!(all::<Foe>(world), []);
        assert_eq!(world.resource::<WarOutcome>().winner, Some(Winner::Heroes));
    });
}

#[test]
fn deaths_written_outside_any_system_count_and_can_rout_a_regiment() {
    each_app(STANDOFF, |app| {
        let world = app.world_mut();
        let heroes = all::<Hero>(world);
        for &hero in &heroes[..3] {
            world.get_mut::<Life>(hero).unwrap().0 = -5;
        }
        world.tick_war();
        let fallen: Vec<Entity> = heard::<Fell>(world)
            .iter()
            .map(|fell| fell.entity)
            .collect();
        assert_eq!(fallen, heroes[..3]);
        assert_eq!(heard::<Routed>(world)[0].regiment, "Ours");
        assert_eq!(world.resource::<WarOutcome>().winner, Some(Winner::Arrays));
    });
}

#[test]
fn numbers_that_no_rule_changes_count_when_they_are_written() {
    type Written = (
        &'static mut Strength,
        &'static mut Life,
        &'static mut MaxLife,
    );
    fn bless(mut heroes: Query<Written, With<Hero>>) {
        for (mut strength, mut life, mut max_life) in &mut heroes {
            strength.0 = 7;
            max_life.0 = 80;
            life.0 = i32::MAX;
        }
    }
    fn curse(mut foes: Query<(&mut Stun, &mut Poison), With<Foe>>) {
        for (mut stun, mut poison) in &mut foes {
            stun.0 = 1;
            poison.0 = 2;
        }
    }
    for melee in ["together", "turns"] {
        let text = in_contact().replace("[war]", &format!("[war]\nmelee = '{melee}'"));
        each_app(&text.replace(", morale = 75", ""), |app| {
            let world = app.world_mut();
            world.run_system_once(bless).unwrap();
            world.run_system_once(curse).unwrap();
            world.tick_war();
            assert_eq!(lives::<Hero>(world), [80; 4], "{melee}");
            assert_eq!(lives::<Foe>(world), [50 - 7 - 2; 4], "{melee}");
            world.tick_war();
            assert_eq!(lives::<Hero>(world), [79; 4], "{melee}");
        });
    }
}

#[test]
fn a_creature_goes_where_it_is_put_or_to_the_nearest_free_cell() {
    fn throw(mut heroes: Query<&mut Position, With<Hero>>) {
        heroes
            .iter_mut()
            .for_each(|mut cell| *cell = Position { x: 500, y: 0 });
    }
    each_app(STANDOFF, |app| {
        let world = app.add_systems(WarPhase::End, throw).world_mut();
        world.tick_war();
        let heroes = all::<Hero>(world).into_iter();
        let mut cells: Vec<_> = heroes
            .map(|hero| *world.get::<Position>(hero).unwrap())
            .map(|cell| [cell.x, cell.y])
            .collect();
        cells.sort();
        cells.dedup();
        assert_eq!(cells.len(), 4);
        assert!(
            cells.iter().all(|&[x, y]| (16..19).contains(&x) && y < 3),
            "{cells:?}"
        );

        world.tick_war();
        assert!(world.resource::<Census>().turns > 0);
    });
}

#[test]
fn the_war_goes_on_without_the_despawned_and_takes_no_notice_of_other_entities() {
    each_app(&in_contact(), |app| {
        let world = app.world_mut();
        let heroes = all::<Hero>(world);
        let bystander = world.spawn((Position { x: 1, y: 1 }, Life(0))).id();
        world.despawn(heroes[0]);
        world.tick_war();

        assert_eq!(world.resource::<Census>().heroes, 3);
        assert_eq!(lives::<Hero>(world), [49; 3]);
        assert_eq!(lives::<Foe>(world), [50, 49, 49, 49]);
        assert_eq!(world.get::<Life>(bystander), Some(&Life(0)));
    });
}

#[test]
fn a_plague_ends_a_war_that_would_be_a_stalemate() {
    fn waste(mut foes: Query<&mut Life, With<Foe>>) {
        foes.iter_mut().for_each(|mut life| life.0 -= 1);
    }
    each_app(STANDOFF, |app| {
        let world = app.add_systems(WarPhase::Start, waste).world_mut();
        while !world.is_war_over() {
            world.tick_war();
        }
        assert_eq!(world.resource::<WarOutcome>().winner, Some(Winner::Heroes));
        assert_eq!(world.resource::<Census>().tick, 99);
    });
}

#[test]
fn a_world_holds_a_war_or_a_duel() {
    let mut world = World::new();
    world.start_war(&plan_of(STANDOFF)).unwrap();
    let dice = Dice::Seeded { seed: 1, run: 0 };
    world.start_battle(Scenario::open("scuba").unwrap(), dice);
    assert!(world.is_war_over());
    world.tick_war();

    let refusal = world.start_war(&plan_of(STANDOFF)).unwrap_err();
    assert!(refusal.to_string().contains("duel"), "{refusal}");
}
