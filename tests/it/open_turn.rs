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

#[derive(Debug, PartialEq)]
struct Lives {
    hero: i32,
    foe: i32,
}

fn scripted_app(rolls: &[i64]) -> App {
    let mut app = App::new();
    app.add_plugins(BattlePlugin).init_resource::<Log>();
    let rolls = rolls.into();
    start(&mut app, Dice::Scripted { rolls });
    app
}

fn start(app: &mut App, dice: Dice) {
    let scenario = Arc::new(Scenario::from_toml(IMPS).unwrap());
    app.world_mut().start_battle(scenario, dice);
}

fn throw_boomerang(app: &mut App) -> Lives {
    app.world_mut().play(Move::Boomerang).unwrap();
    let status = app.world().status();
    Lives {
        hero: status.hero_stats.life,
        foe: status.foe_stats.life,
    }
}

fn head(app: &App) -> Entity {
    app.world().resource::<DwemthysArray>().head().unwrap()
}

fn log(app: &App) -> String {
    app.world().resource::<Log>().0.join(", ")
}

fn log_event<E: EntityEvent>(app: &mut App, word: &'static str) {
    app.add_observer(
        move |event: On<E>, names: Query<&Name>, mut log: ResMut<Log>| {
            let name = names.get(event.event().event_target()).unwrap();
            log.0.push(format!("{word} {name}"));
        },
    );
}

fn kill_the_head(array: Res<DwemthysArray>, mut lives: Query<&mut Life>) {
    let head = array.head().unwrap();
    lives.get_mut(head).unwrap().0 = 0;
}

#[test]
fn phases_and_events_come_in_the_turns_order_and_can_read_the_status() {
    let mut app = scripted_app(&[14, 7, 2, 0, 14, 0]);
    for phase in [TurnPhase::Start, TurnPhase::Hit, TurnPhase::End] {
        app.add_systems(phase, move |world: &mut World| {
            let line = format!("{phase:?} {}", world.status().foe_stats.life);
            world.resource_mut::<Log>().0.push(line);
        });
    }
    log_event::<Struck>(&mut app, "struck");
    log_event::<PoweredUp>(&mut app, "powered");
    log_event::<Died>(&mut app, "died");
    log_event::<Looted>(&mut app, "looted");
    log_event::<Emerged>(&mut app, "emerged");

    assert_eq!(throw_boomerang(&mut app), Lives { hero: 13, foe: 10 });
    assert_eq!(
        log(&app),
        "Start 10, Hit 10, powered Imp, struck Imp, died Imp, looted Rabbit, \
         emerged Imp, Hit 10, struck Rabbit, End 10"
    );

    throw_boomerang(&mut app);
    let events = log(&app);
    assert!(
        events.ends_with("End 10, Start 10, Hit 10, struck Imp, died Imp"),
        "{events}"
    );
}

#[test]
fn a_system_changes_a_blow() {
    let mut app = scripted_app(&[3, 0, 8, 0]);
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

    assert_eq!(throw_boomerang(&mut app), Lives { hero: 10, foe: 4 });
    assert!(!app.world().contains_resource::<Blow>());
}

#[test]
fn a_foe_killed_in_any_phase_drops_its_loot_and_makes_way() {
    for (phase, expected) in [
        (TurnPhase::Start, Lives { hero: 14, foe: 9 }),
        (TurnPhase::End, Lives { hero: 14, foe: 10 }),
    ] {
        let mut app = scripted_app(&[1, 0, 1, 0]);
        app.add_systems(phase, kill_the_head);
        assert_eq!(throw_boomerang(&mut app), expected, "{phase:?}");
        assert_eq!(app.world().status().fallen, 1, "{phase:?}");
    }

    let mut app = scripted_app(&[1, 0, 1, 0, 1, 0, 1, 0]);
    app.add_systems(TurnPhase::End, kill_the_head);
    throw_boomerang(&mut app);
    throw_boomerang(&mut app);
    assert_eq!(app.world().status().outcome, Some(Outcome::Won));
}

#[test]
fn a_hero_killed_at_the_end_loses() {
    let mut app = scripted_app(&[1, 0, 1, 0]);
    app.add_systems(TurnPhase::End, |mut life: Single<&mut Life, With<Hero>>| {
        life.0 = 0
    });
    log_event::<Died>(&mut app, "died");
    throw_boomerang(&mut app);
    assert_eq!(app.world().status().outcome, Some(Outcome::Lost));
    assert_eq!(log(&app), "died Rabbit");
}

#[test]
fn the_fallen_can_be_despawned() {
    let mut app = scripted_app(&[14, 0, 1, 0, 14, 0]);
    app.add_observer(|died: On<Died>, mut commands: Commands| {
        commands.entity(died.entity).despawn()
    });
    throw_boomerang(&mut app);
    throw_boomerang(&mut app);
    assert_eq!(app.world().status().outcome, Some(Outcome::Won));
    start(&mut app, Dice::Seeded { seed: 1, run: 0 });
    assert_eq!(app.world().status().standing, 2);
}

#[test]
fn status_and_lineup_follow_the_components() {
    let mut app = scripted_app(&[]);
    let foe = head(&app);
    let lineup_before = app.world().lineup();

    app.world_mut()
        .entity_mut(foe)
        .insert((Life(3), Strength(2)));
    let stats = app.world().status().foe_stats;
    assert_eq!(stats.life, 3);
    assert_eq!(stats.strength, 2);
    assert_ne!(app.world().lineup(), lineup_before);

    app.world_mut().entity_mut(foe).insert(Life(0));
    app.update();
    let status = app.world().status();
    assert_eq!(status.fallen, 1);
    assert_eq!(status.hero_stats.life, 15);
}

#[test]
fn a_refused_turn_takes_back_what_a_phase_did() {
    let mut app = scripted_app(&[1, 0]);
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

    let mut app = scripted_app(&[]);
    let foe = head(&app);
    app.world_mut()
        .entity_mut(foe)
        .insert((Thorns, Strength(99)));
    start(&mut app, Dice::Seeded { seed: 1, run: 0 });

    let world = app.world_mut();
    assert_eq!(world.query::<&Thorns>().iter(world).count(), 0);
    assert_eq!(world.query::<&Foe>().iter(world).count(), 2);
    assert_eq!(world.status().foe_stats.strength, 9);
}

#[test]
fn an_apps_generator_is_seeded_and_leaves_the_dice_alone() {
    #[derive(Debug, PartialEq)]
    struct Turn {
        lives: Lives,
        drawn: String,
    }

    fn log_a_draw(mut rng: ResMut<AppRng>, mut log: ResMut<Log>) {
        log.0.push(rng.random::<u64>().to_string());
    }

    let play = |mut app: App, run: u64| {
        start(&mut app, Dice::Seeded { seed: 7, run });
        Turn {
            lives: throw_boomerang(&mut app),
            drawn: log(&app),
        }
    };
    let without_draws = |run: u64| play(scripted_app(&[]), run);
    let with_draws = |run: u64| {
        let mut app = scripted_app(&[]);
        app.add_systems(TurnPhase::Start, log_a_draw);
        play(app, run)
    };

    assert_eq!(with_draws(0), with_draws(0));
    assert_ne!(with_draws(0).drawn, with_draws(1).drawn);
    for run in 0..9 {
        assert_eq!(with_draws(run).lives, without_draws(run).lives);
    }
}

#[test]
fn a_reflecting_inspector_can_edit_a_creature() {
    let mut app = scripted_app(&[]);
    let foe = head(&app);
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let registration = registry.get_with_short_type_path("Life").unwrap();
    let life = registration.data::<ReflectComponent>().unwrap();

    life.apply(app.world_mut().entity_mut(foe), &Life(4));
    assert_eq!(app.world().status().foe_stats.life, 4);
}
