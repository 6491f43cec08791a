//! Property tests that hold saves, timelines, lives and apps to the war that is simply played.

use bevy::prelude::*;
use proptest::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256Plus;

use super::app::{Fell, WarPhase, WarWorld};
use super::census::Census;
use super::edit::{TimedEdit, WarEdit};
use super::field::Battlefield;
use super::lives::{Leaving, Lives};
use super::moment::WarMoment;
use super::plan::Plan;
use super::stored::{SavedWar, seal, unseal};
use super::test_wars::{plan_of_copies, plan_of_random_armies, seeded};
use super::war_tables::WarTables;
use super::world::War;
use super::{DamageTotal, Ending, setup};
use crate::battle::{CreatureId, Identity};
use crate::progress::Progress;
use crate::rules::{Vital, VitalSet};
use crate::scenario::{Direction, Melee, Order, OrderTask};

const TICKS: u64 = 90;

/// Of copies, or of regiments in either melee.
fn random_plan(seed: u64) -> Result<Plan, TestCaseError> {
    let plan = match seed % 5 {
        0 => Some(plan_of_copies((seed / 5 % 3) as usize, seed / 15)).map(|mut plan| {
            plan.heroes = 60;
            plan.arrays = 50;
            plan
        }),
        1 => plan_of_random_armies(Melee::Turns, seed),
        _ => plan_of_random_armies(Melee::Together, seed),
    };
    let mut plan = plan.ok_or(TestCaseError::reject("no war"))?;
    plan.threads = 1;
    plan.lives = true;
    Ok(plan)
}

/// Many of them can't be made.
fn random_edits(plan: &Plan) -> Vec<TimedEdit> {
    const NUMBERS: [&str; 9] = [
        "life", "strength", "charisma", "weapon", "bombs", "max_life", "guard", "poison", "stun",
    ];

    let armies = plan.armies().unwrap();
    let mut dice = Xoshiro256Plus::seed_from_u64(plan.seed);
    let mut edits = Vec::new();
    for _ in 0..12 {
        let regiment = dice.random_range(0..armies.all().count());
        let id = CreatureId(dice.random_range(0..plan.heroes + plan.arrays) as u32);
        let number = NUMBERS[dice.random_range(0..NUMBERS.len())].to_owned();
        let value = [0, 1, 3, 25, 4_000][dice.random_range(0..5)];
        let cell = armies
            .terrain
            .size()
            .map(|length| dice.random_range(0..length));
        let task =
            [OrderTask::Go(cell), OrderTask::Hold, OrderTask::Attack][dice.random_range(0..3)];
        let order = Order { task, until: None };
        let edit = match dice.random_range(0..9) {
            0 | 1 => WarEdit::Creature { id, number, value },
            2..=4 => WarEdit::Members {
                regiment,
                number,
                value: value.max(1),
            },
            5 => WarEdit::Orders {
                regiment,
                orders: vec![order],
            },
            6 => WarEdit::QueueOrder { regiment, order },
            7 => WarEdit::Facing {
                regiment,
                facing: Direction::North,
            },
            _ => WarEdit::Shock {
                regiment,
                shock: value as u64 / 3,
            },
        };
        let tick = dice.random_range(0..TICKS / 2);
        edits.push(TimedEdit { tick, edit });
    }
    edits.sort_by_key(|edit| edit.tick);
    edits
}

fn played(plan: &Plan, ticks: u64) -> War {
    let mut war = War::start_even_if_cut_off(plan).unwrap();
    war.tick_while(ticks, |_| true);
    war
}

#[derive(Debug, PartialEq)]
struct WarSoFar {
    census: Census,
    checksum: u64,
    ending: Option<Ending>,
    damage: Vec<DamageTotal>,
    lives: Lives,
}

impl WarSoFar {
    fn of(war: &War) -> Self {
        Self {
            census: war.census(),
            checksum: war.checksum(),
            ending: war.ending(),
            damage: war.damage_totals().unwrap(),
            lives: war.lives().unwrap().clone(),
        }
    }
}

#[derive(Component)]
struct Marked;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct LightlyMarked;

/// In each tick it gives a marker to some creatures, and takes it from others.
fn shuffle<C: Component>(
    marker: fn() -> C,
) -> impl FnMut(Commands, Res<Census>, Query<(Entity, &Identity)>) {
    move |mut commands, census, creatures| {
        for (entity, who) in &creatures {
            if (u64::from(who.id().0) + census.tick) % 3 == 0 {
                commands.entity(entity).insert(marker());
            } else {
                commands.entity(entity).remove::<C>();
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_saved_war_goes_on_as_if_it_had_never_stopped(seed in any::<u64>(), stop in 0..TICKS) {
        let mut plan = random_plan(seed)?;
        plan.edits = random_edits(&plan);
        let bytes = SavedWar::of(&mut played(&plan, stop)).to_bytes();

        let saved = SavedWar::from_bytes(&bytes).unwrap();
        let replayed = played(&saved.plan, TICKS);
        let mut resumed = saved.resume().unwrap();
        resumed.tick_while(TICKS, |_| true);
        let whole = WarSoFar::of(&played(&plan, TICKS));
        prop_assert_eq!(&WarSoFar::of(&resumed), &whole);
        prop_assert_eq!(&WarSoFar::of(&replayed), &whole);
    }

    #[test]
    fn edited_numbers_play_as_if_none_had_been_compiled_in(seed in any::<u64>()) {
        let mut plan = random_plan(seed)?;
        plan.edits = random_edits(&plan);

        let mut wary = played(&plan, 0);
        let mut war_tables = wary.world.resource_mut::<WarTables>();
        let count = if war_tables.rulebook.rule_set.has_conditions { 9 } else { 5 };
        let everything: VitalSet = Vital::ALL[1..count].iter().copied().collect();
        war_tables.allow_for([everything; 2]);
        setup::choose_engine(&mut wary.world);
        wary.tick_while(TICKS, |_| true);
        prop_assert_eq!(WarSoFar::of(&wary), WarSoFar::of(&played(&plan, TICKS)));
    }

    #[test]
    fn lives_agree_with_the_census_and_the_ledger(seed in any::<u64>()) {
        let war = played(&random_plan(seed)?, TICKS);
        let mut kills = 0;
        let mut killers = 0;
        let mut dead = 0;
        war.each_life(|life| {
            kills += u64::from(life.kills);
            killers += u64::from(life.killer.is_some());
            dead += u64::from(life.died.is_some());
            Ok(())
        }).unwrap();

        let lost: u64 = war.regiments().map(|regiment| regiment.creatures_lost).sum();
        let by_ledger: u64 = war.damage_totals().unwrap().iter().map(|total| total.kills).sum();
        prop_assert_eq!([kills, killers, dead, by_ledger], [lost; 4]);

        // Killer and killed are of the kinds that the ledger names.
        let war_tables = war.world.resource::<WarTables>();
        let lives = war.lives().unwrap();
        let cast = war.plan().cast();
        let key_of = |who: super::CreatureRef| {
            let regiment = war_tables.regiment_of(lives.arrivals[who.id.0 as usize].cast_id);
            let template = cast.creature(war_tables.cast_id_at(regiment, who.place)).template;
            cast.scenario.catalogue.template(template).key.clone()
        };
        let mut by_lives = Vec::new();
        for departure in &lives.departures {
            by_lives.extend(departure.killer().map(|killer| [killer, departure.who].map(key_of)));
        }
        let mut by_ledger = Vec::new();
        for total in war.damage_totals().unwrap() {
            by_ledger.extend(std::iter::repeat_n([total.attacker, total.victim], total.kills as usize));
        }
        by_lives.sort();
        by_ledger.sort();
        prop_assert_eq!(by_lives, by_ledger);
    }

    #[test]
    fn an_app_that_marks_creatures_has_the_same_war(seed in any::<u64>(), way in 0..4) {
        let mut plan = random_plan(seed)?;
        plan.detail = true;
        let mut app = App::new();
        match way {
            0 => &mut app,
            1 => app.add_systems(WarPhase::Start, shuffle(|| Marked)),
            2 => app.add_systems(WarPhase::End, shuffle(|| LightlyMarked)),
            _ => app.add_observer(|added: On<Add, Identity>, mut commands: Commands| {
                commands.entity(added.entity).insert(Marked);
            }),
        };
        let world = app.world_mut();
        prop_assume!(world.start_war(&plan).is_ok());
        let war = played(&plan, TICKS);
        while world.resource::<Census>().tick < war.census().tick && !world.is_war_over() {
            world.tick_war();
        }
        // Without phases it may have passed over ticks, and so gone further.
        prop_assume!(world.resource::<Census>().tick <= TICKS);

        prop_assert_eq!(*world.resource::<Census>(), war.census());
        prop_assert_eq!(world.war_checksum(), Some(war.checksum()));
        prop_assert_eq!(super::checksum::checksum(world), war.checksum());
        if way == 0 || way == 2 {
            prop_assert!(world.contains_resource::<Battlefield>(), "it has left the app's world");
        }
        let heard: Vec<_> = world.resource_mut::<Messages<Fell>>().drain().map(|fell| (fell.tick, fell.who, Leaving::Killed(fell.killer))).collect();
        let departures = war.lives().unwrap().departures.iter();
        let deaths = departures.filter(|departure| departure.cause != Leaving::Fled);
        let deaths: Vec<_> = deaths.map(|death| (death.tick, death.who, death.cause)).collect();
        prop_assert_eq!(heard, deaths);
    }

    #[test]
    fn no_damage_to_a_saved_war_makes_it_panic(seed in any::<u64>()) {
        let bytes = SavedWar::of(&mut played(&random_plan(seed)?, 30)).to_bytes();
        let mut dice = Xoshiro256Plus::seed_from_u64(seed);
        let cut = &bytes[..dice.random_range(0..bytes.len())];
        prop_assert!(SavedWar::from_bytes(cut).is_err());
        let mut changed = bytes.clone();
        changed[dice.random_range(0..bytes.len())] ^= 1 << dice.random_range(0..8);
        prop_assert!(SavedWar::from_bytes(&changed).is_err());

        // With a hash that fits, and a digit of its state or any byte after that changed.
        let body = unseal(&bytes).unwrap();
        let state = body.windows(8).rposition(|bytes| bytes == b"\"state\":").unwrap();
        for _ in 0..20 {
            let mut forged = body.to_vec();
            forged[dice.random_range(state..body.len())] = dice.random_range(b'0'..=b'9');
            if let Ok(mut war) = SavedWar::from_bytes(&seal(&forged)).and_then(|saved| saved.resume()) {
                war.tick_while(war.census().tick + 3, |_| true);
            }
        }
    }
}

#[test]
fn playing_on_starts_from_the_moment_and_varies_the_dice() {
    let mut plan = plan_of_copies(0, 2);
    plan.heroes = 40;
    plan.arrays = 10;
    let mut war = played(&plan, 3);
    let before = war.census();

    let runs = WarMoment::of(&mut war)
        .play_on(6, 12, &Progress::default())
        .unwrap();
    assert_eq!(runs.len(), 6);
    assert!(runs.0.iter().all(|run| run.census.turns > before.turns));
    assert!(runs.0.iter().any(|run| run.census != runs.0[0].census));
    let at_once = WarMoment::of(&mut war)
        .play_on(2, 3, &Progress::default())
        .unwrap();
    assert!(at_once.0.iter().all(|run| run.census == before));
}

#[cfg(feature = "gui")]
mod timelines {
    use super::*;
    use crate::war::timeline::{WarCourse, WarTimeline};

    /// With a keyframe now and then, however fast the machine is.
    fn play_to(timeline: &mut WarTimeline, ticks: u64) {
        while timeline.war().census().tick < ticks && !timeline.war().is_over() {
            timeline.tick_once();
            if timeline.war().census().tick.is_multiple_of(7) {
                timeline.lay_keyframe();
            }
        }
    }

    proptest! {
        #![proptest_config(seeded(40))]

        #[test]
        fn each_course_is_the_war_of_its_plan_at_any_tick(
            seed in any::<u64>(),
            ticks in prop::array::uniform4(0..TICKS),
        ) {
            let plan = random_plan(seed)?;
            let progress = Progress::default();
            let mut timeline = WarTimeline::new(played(&plan, 0));
            play_to(&mut timeline, TICKS);
            // Backwards, so that each edit comes before those that have been made.
            for TimedEdit { tick, edit } in random_edits(&plan).into_iter().rev().take(5) {
                timeline.seek(tick, &progress).unwrap();
                let before = WarSoFar::of(timeline.war());
                if timeline.edit(edit).is_err() {
                    prop_assert_eq!(WarSoFar::of(timeline.war()), before);
                }
                play_to(&mut timeline, TICKS);
            }

            let branch_plan = timeline.war().plan().clone();
            let courses = [(WarCourse::Branch, &branch_plan), (WarCourse::First, &plan)];
            for (tick, (course, plan)) in ticks.into_iter().zip(courses.into_iter().cycle()) {
                timeline.switch_to(course, &progress).unwrap();
                timeline.seek(tick, &progress).unwrap();
                prop_assert_eq!(WarSoFar::of(timeline.war()), WarSoFar::of(&played(plan, tick)));
            }
        }

        #[test]
        fn a_killer_and_its_victim_are_in_each_others_stories(seed in any::<u64>()) {
            let timeline = WarTimeline::new(played(&random_plan(seed)?, TICKS));
            let lives = timeline.war().lives().unwrap();
            let death = lives.departures.iter().rfind(|departure| departure.who.place == 0 && departure.killer().is_some());
            let Some(death) = death else { return Ok(()) };
            let killer = death.killer().unwrap();

            let moment = timeline.moment(WarCourse::First);
            let story_of = |id| moment.story_of(id, &Progress::default()).unwrap();
            let [of_dead, of_killer] = [death.who.id, killer.id].map(story_of);
            let arrival = lives.arrivals[death.who.id.0 as usize];
            prop_assert_eq!(of_dead.trail[0], (arrival.tick, arrival.position));
            prop_assert_eq!(of_dead.trail.last().unwrap().1, death.position);

            let from_killer = of_dead.bouts.iter().filter(|bout| bout.other.id == killer.id);
            let taken: u32 = from_killer.map(|bout| bout.blows_taken).sum();
            let given = of_killer.bouts.iter().find(|bout| bout.other == death.who);
            prop_assert_eq!(given.map(|bout| bout.blows_given), Some(taken));
            prop_assert!(taken > 0);
        }
    }

    #[test]
    fn keyframes_stay_within_their_budget() {
        let mut plan = plan_of_copies(0, 1);
        plan.lives = true;
        let mut roomy = WarTimeline::new(played(&plan, 0));
        play_to(&mut roomy, TICKS);
        let budget = roomy.keyframe_bytes() / 3;

        let mut tight = WarTimeline::with_budget(played(&plan, 0), budget);
        play_to(&mut tight, TICKS);
        assert!((budget / 2..=budget).contains(&tight.keyframe_bytes()));
        tight.seek(40, &Progress::default()).unwrap();
        assert_eq!(tight.war().checksum(), played(&plan, 40).checksum());
    }

    #[test]
    fn a_queued_order_comes_before_a_final_hold_and_a_command_drops_the_future() {
        let mut plan = plan_of_copies(0, 1);
        plan.lives = true;
        let order = |task| Order { task, until: None };
        let [there, back, hold] = [
            OrderTask::Go([60, 3]),
            OrderTask::Go([1, 1]),
            OrderTask::Hold,
        ]
        .map(order);
        let mut timeline = WarTimeline::new(played(&plan, 0));
        let regiment = 0;

        timeline
            .command(WarEdit::Orders {
                regiment,
                orders: vec![there, hold],
            })
            .unwrap();
        play_to(&mut timeline, 2);
        timeline
            .command(WarEdit::QueueOrder {
                regiment,
                order: back,
            })
            .unwrap();
        assert_eq!(
            timeline.war().regiment_plans()[0].orders,
            [there, back, hold]
        );

        timeline.seek(1, &Progress::default()).unwrap();
        let outside = vec![order(OrderTask::Go([9_000, 1]))];
        let refusal = timeline.command(WarEdit::Orders {
            regiment,
            orders: outside,
        });
        assert!(refusal.unwrap_err().cause().contains("outside the field"));
        assert_eq!(timeline.last_tick(), 2);
        timeline
            .command(WarEdit::Orders {
                regiment,
                orders: vec![hold],
            })
            .unwrap();
        assert_eq!(timeline.last_tick(), 1);
        assert_eq!(timeline.war().plan().edits.len(), 2);
        assert_eq!(timeline.branch_tick(), None);
    }
}
