//! What it costs to have a war in an app's world.

use bevy::prelude::*;
use dwemthy::battle::Identity;
use dwemthy::war::{Formation, Plan, War, WarPhase, WarPlugin, WarWorld};
use dwemthy::{Scenario, Strategy};

use crate::ratios::{Bench, timed};

const A_SIDE: u64 = 500_000;
const TICKS: u32 = 100;

type PutToUse = fn(&mut App);

#[derive(Component)]
struct Marked;

pub fn measure(bench: &mut Bench) {
    let uses: [(&str, PutToUse); 3] = [
        ("unused", |_| {}),
        ("phase", add_idle_phase),
        ("split", mark_one_creature),
    ];
    for scenario in ["skirmish", "brawl"] {
        for (name, put_to_use) in uses {
            bench.slow_ratio(
                &format!("plugin/{name}/{scenario}: time in an app, in that alone; ms a tick"),
                || in_an_app(&plan_of(scenario), put_to_use),
                || alone(&plan_of(scenario)),
            );
        }
    }
}

fn add_idle_phase(app: &mut App) {
    app.add_systems(WarPhase::End, || {});
}

fn mark_one_creature(app: &mut App) {
    let world = app.world_mut();
    let mut creatures = world.query_filtered::<Entity, With<Identity>>();
    let creature = creatures.iter(world).next().unwrap();
    world.entity_mut(creature).insert(Marked);
}

/// A million creatures in a melee with deaths, on one thread.
fn plan_of(name: &str) -> Plan {
    let scenario = Scenario::open(name).unwrap();
    let strategy = Strategy::parse("default", &scenario).unwrap();
    let mut plan = Plan::new(scenario, strategy, A_SIDE, A_SIDE, 1);
    plan.formation = Formation::Melee;
    plan.threads = 1;
    plan
}

fn alone(plan: &Plan) -> f64 {
    let mut war = War::muster(plan).unwrap();
    ms_a_tick(|| war.tick())
}

fn in_an_app(plan: &Plan, put_to_use: PutToUse) -> f64 {
    let mut app = App::new();
    app.add_plugins(WarPlugin);
    app.world_mut().start_war(plan).unwrap();
    put_to_use(&mut app);
    ms_a_tick(|| app.world_mut().tick_war())
}

fn ms_a_tick(mut tick: impl FnMut()) -> f64 {
    let (time, ()) = timed(|| (0..TICKS).for_each(|_| tick()));
    time.as_secs_f64() * 1e3 / f64::from(TICKS)
}
