//! What an app can add to a turn.

use std::sync::Arc;

use bevy::prelude::*;
use dwemthy::battle::{
    AppRng, Battle, BattlePlugin, Blow, Dice, Died, DwemthysArray, Emerged, Foe, Hero, Life,
    Looted, Outcome, PoweredUp, Strength, Struck, TurnPhase,
};
use dwemthy::{Move, Scenario};
use rand::RngExt;

const IMPS: &str =
    "array = [{ creature = 'Imp', cargo = ['Carrot'] }, 'Imp']\nitems.Carrot.life = 5
    creatures.Imp = { life = 10, strength = 9, charisma = 20 }";

#[derive(Resource, Default)]
struct Log(Vec<String>);

fn app(rolls: &[i64]) -> App {
    let mut app = App::new();
    app.add_plugins(BattlePlugin).init_resource::<Log>();
    start(
        &mut app,
        Dice::Scripted {
            rolls: rolls.into(),
        },
    );
    app
}

fn start(app: &mut App, dice: Dice) {
    app.world_mut()
        .start_battle(Arc::new(Scenario::from_toml(IMPS).unwrap()), dice);
}

/// The hero's life and the foe's after a boomerang.
fn throw(app: &mut App) -> [i32; 2] {
    app.world_mut().play(Move::Boomerang).unwrap();
    let status = app.world().status();
    [status.hero_stats.life, status.foe_stats.life]
}

fn head(app: &App) -> Entity {
    app.world().resource::<DwemthysArray>().head().unwrap()
}

fn log(app: &App) -> String {
    app.world().resource::<Log>().0.join(", ")
}

fn observe<E: EntityEvent>(app: &mut App, word: &'static str) {
    app.add_observer(
        move |event: On<E>, names: Query<&Name>, mut log: ResMut<Log>| {
            log.0.push(format!(
                "{word} {}",
                names.get(event.event().event_target()).unwrap()
            ));
        },
    );
}

fn kill_the_head(array: Res<DwemthysArray>, mut lives: Query<&mut Life>) {
    lives.get_mut(array.head().unwrap()).unwrap().0 = 0;
}

#[test]
fn phases_and_events_come_in_the_turns_order_and_can_read_the_status() {
    let mut app = app(&[14, 7, 2, 0, 14, 0]);
    for phase in [TurnPhase::Start, TurnPhase::Hit, TurnPhase::End] {
        app.add_systems(phase, move |world: &mut World| {
            let line = format!("{phase:?} {}", world.status().foe_stats.life);
            world.resource_mut::<Log>().0.push(line);
        });
    }
    observe::<Struck>(&mut app, "struck");
    observe::<PoweredUp>(&mut app, "powered");
    observe::<Died>(&mut app, "died");
    observe::<Looted>(&mut app, "looted");
    observe::<Emerged>(&mut app, "emerged");
    assert_eq!(throw(&mut app), [13, 10]);
    assert_eq!(
        log(&app),
        "Start 10, Hit 10, powered Imp, struck Imp, died Imp, looted Rabbit, emerged Imp, Hit 10, struck Rabbit, End 10"
    );
    throw(&mut app);
    assert!(
        log(&app).ends_with("End 10, Start 10, Hit 10, struck Imp, died Imp"),
        "{}",
        log(&app)
    );
}

#[test]
fn a_system_changes_a_blow() {
    let mut app = app(&[3, 0, 8, 0]);
    app.add_systems(
        TurnPhase::Hit,
        |mut blow: ResMut<Blow>, foes: Query<(), With<Foe>>| {
            blow.damage = if foes.contains(blow.attacker) {
                -4
            } else {
                blow.damage * 2
            };
        },
    );
    assert_eq!(throw(&mut app), [10, 4]);
    assert!(!app.world().contains_resource::<Blow>());
}

#[test]
fn a_foe_killed_in_any_phase_drops_its_loot_and_makes_way() {
    for (phase, after) in [(TurnPhase::Start, [14, 9]), (TurnPhase::End, [14, 10])] {
        let mut app = app(&[1, 0, 1, 0]);
        app.add_systems(phase, kill_the_head);
        assert_eq!(
            (throw(&mut app), app.world().status().fallen),
            (after, 1),
            "{phase:?}"
        );
    }
    let mut app = app(&[1, 0, 1, 0, 1, 0, 1, 0]);
    app.add_systems(TurnPhase::End, kill_the_head);
    throw(&mut app);
    throw(&mut app);
    assert_eq!(app.world().status().outcome, Some(Outcome::Won));
}

#[test]
fn a_hero_killed_at_the_end_loses() {
    let mut app = app(&[1, 0, 1, 0]);
    app.add_systems(TurnPhase::End, |mut life: Single<&mut Life, With<Hero>>| {
        life.0 = 0
    });
    observe::<Died>(&mut app, "died");
    throw(&mut app);
    assert_eq!(
        (app.world().status().outcome, log(&app)),
        (Some(Outcome::Lost), "died Rabbit".into())
    );
}

#[test]
fn the_fallen_can_be_despawned() {
    let mut app = app(&[14, 0, 1, 0, 14, 0]);
    app.add_observer(|died: On<Died>, mut commands: Commands| {
        commands.entity(died.entity).despawn()
    });
    throw(&mut app);
    throw(&mut app);
    assert_eq!(app.world().status().outcome, Some(Outcome::Won));
    start(&mut app, Dice::Seeded { seed: 1, run: 0 });
    assert_eq!(app.world().status().standing, 2);
}

#[test]
fn status_and_lineup_follow_the_components() {
    let mut app = app(&[]);
    let (foe, before) = (head(&app), app.world().lineup());
    app.world_mut()
        .entity_mut(foe)
        .insert((Life(3), Strength(2)));
    let stats = app.world().status().foe_stats;
    assert!((stats.life, stats.strength) == (3, 2) && app.world().lineup() != before);
    app.world_mut().entity_mut(foe).insert(Life(0));
    app.update();
    assert_eq!(
        (
            app.world().status().fallen,
            app.world().status().hero_stats.life
        ),
        (1, 15)
    );
}

#[test]
fn a_refused_turn_takes_back_what_a_phase_did() {
    let mut app = app(&[1, 0]);
    app.add_systems(
        TurnPhase::Start,
        |mut life: Single<&mut Life, With<Hero>>| life.0 += 5,
    );
    let before = app.world().lineup();
    assert!(app.world_mut().play(Move::Boomerang).is_err());
    assert_eq!(app.world().lineup(), before);
}

#[test]
fn nothing_leaks_into_the_next_fight() {
    #[derive(Component)]
    struct Thorns;
    let mut app = app(&[]);
    let foe = head(&app);
    app.world_mut()
        .entity_mut(foe)
        .insert((Thorns, Strength(99)));
    start(&mut app, Dice::Seeded { seed: 1, run: 0 });
    let world = app.world_mut();
    assert_eq!(
        (
            world.query::<&Thorns>().iter(world).count(),
            world.query::<&Foe>().iter(world).count()
        ),
        (0, 2)
    );
    assert_eq!(world.status().foe_stats.strength, 9);
}

#[test]
fn an_apps_generator_is_seeded_and_leaves_the_dice_alone() {
    let play = |run: u64, draws: bool| {
        let mut app = app(&[]);
        if draws {
            app.add_systems(
                TurnPhase::Start,
                |mut rng: ResMut<AppRng>, mut log: ResMut<Log>| {
                    log.0.push(rng.random::<u64>().to_string());
                },
            );
        }
        start(&mut app, Dice::Seeded { seed: 7, run });
        (throw(&mut app), log(&app))
    };
    assert_eq!(play(0, true), play(0, true));
    assert_ne!(play(0, true).1, play(1, true).1);
    assert!((0..9).all(|run| play(run, true).0 == play(run, false).0));
}

#[test]
fn a_reflecting_inspector_can_edit_a_creature() {
    let mut app = app(&[]);
    let (foe, registry) = (
        head(&app),
        app.world().resource::<AppTypeRegistry>().clone(),
    );
    let registry = registry.read();
    let life = registry
        .get_with_short_type_path("Life")
        .unwrap()
        .data::<ReflectComponent>()
        .unwrap();
    life.apply(app.world_mut().entity_mut(foe), &Life(4));
    assert_eq!(app.world().status().foe_stats.life, 4);
}
