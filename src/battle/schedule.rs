//! Keeps the systems of a turn, and runs them in order until an app's own code is due.

use bevy::ecs::event::EventKey;
use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::checkpoint::Checkpoint;
use super::deaths::{self, Readiness};
use super::events::Announcement;
use super::phase::{Phases, TurnPhase};
use super::reactions;
use super::restore::{self, PriorChanges};
use super::stops::{TurnDepth, TurnStop, stops_of_turn};
use super::systems;
use super::turn::Turn;
use crate::rules::Side::{self, Array, Hero};
use crate::rules::turn::Step;

/// A system that can be run on this world without a `Schedule`.
pub(crate) fn ready<I: SystemInput + 'static, O: 'static, M>(
    world: &mut World,
    system: impl IntoSystem<I, O, M>,
) -> BoxedSystem<I, O> {
    let mut system = IntoSystem::into_system(system);
    system.initialize(world);
    Box::new(system)
}

/// Systems take the [`Turn`] as their input, which spares each a lookup that costs more than its work.
type TurnSystem<O = ()> = BoxedSystem<InMut<'static, Turn>, O>;

/// The phases and observers that an app has added.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct AppHooks {
    /// By [`TurnPhase`].
    phases: [bool; 3],
    observes: bool,
}

impl AppHooks {
    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

/// Why the systems stopped.
pub(super) enum Pause {
    /// The turn is over, or as many systems have run as were asked for.
    Done,
    BadRoll(String),
    Phase(TurnPhase),
    Announcements,
}

/// How far a call may run, and how far it has.
pub(super) struct StepBudget {
    pub systems_left: usize,
    pub last_name: Option<&'static str>,
}

impl StepBudget {
    pub fn of(systems: usize) -> Self {
        Self {
            systems_left: systems,
            last_name: None,
        }
    }
}

pub(super) struct TurnSchedule {
    pub turn: Turn,
    /// Counts the fights started, so that a turn can tell when an app has replaced its fight.
    pub fight: u64,
    /// Whether an app's code is running inside a turn.
    pub is_running_app_code: bool,
    /// Set while a turn may yet be refused.
    pub holds_announcements: bool,
    pub checkpoint: Option<Checkpoint>,
    pub phases: Phases,
    hooks: AppHooks,
    event_keys: Vec<EventKey>,
    /// By [`TurnDepth`].
    stops: [Vec<TurnStop>; 3],
    systems: TurnSystems,
}

struct TurnSystems {
    check_readiness: TurnSystem<Readiness>,
    make_move: TurnSystem,
    hit: TurnSystem,
    retaliate: TurnSystem,
    power_up: TurnSystem,
    wound_or_kill: TurnSystem,
    afflict: TurnSystem,
    bite: TurnSystem,
    pick_intent: TurnSystem,
    react: TurnSystem,
    cool: TurnSystem,
    close_turn: TurnSystem,
    confirm_deaths: TurnSystem,
    find_dead: TurnSystem,
    loot: TurnSystem,
    restore: BoxedSystem<(InMut<'static, Turn>, In<PriorChanges>), bool>,
}

/// Empty only while its systems run, which call no code of an app's.
#[derive(Resource)]
pub(super) struct StoredSchedule(Option<Box<TurnSchedule>>);

const NOT_NESTED: &str = "no system of a turn starts another";

pub(super) fn stored(world: &World) -> &TurnSchedule {
    world
        .resource::<StoredSchedule>()
        .0
        .as_ref()
        .expect(NOT_NESTED)
}

pub(super) fn stored_mut(world: &mut World) -> &mut TurnSchedule {
    world
        .resource_mut::<StoredSchedule>()
        .into_inner()
        .0
        .as_mut()
        .expect(NOT_NESTED)
}

pub(super) fn turn(world: &World) -> &Turn {
    &stored(world).turn
}

impl TurnSchedule {
    pub fn install(world: &mut World, turn: Turn) {
        let systems = TurnSystems {
            check_readiness: ready(world, deaths::check_readiness),
            make_move: ready(world, systems::make_move),
            hit: ready(world, systems::hit),
            retaliate: ready(world, systems::retaliate),
            power_up: ready(world, systems::power_up),
            wound_or_kill: ready(world, systems::wound_or_kill),
            afflict: ready(world, systems::afflict),
            bite: ready(world, systems::bite),
            pick_intent: ready(world, reactions::pick_intent),
            react: ready(world, reactions::react),
            cool: ready(world, reactions::cool),
            close_turn: ready(world, reactions::close_turn),
            confirm_deaths: ready(world, reactions::confirm_deaths),
            find_dead: ready(world, deaths::find_dead),
            loot: ready(world, deaths::loot),
            restore: ready(world, restore::restore),
        };
        let schedule = Self {
            turn,
            fight: 0,
            is_running_app_code: false,
            holds_announcements: false,
            checkpoint: None,
            phases: Phases::new(),
            hooks: AppHooks::default(),
            event_keys: Announcement::keys(world),
            stops: TurnDepth::ALL.map(stops_of_turn),
            systems,
        };
        world.insert_resource(StoredSchedule(Some(Box::new(schedule))));
    }

    /// Lends the schedule beside its world.
    pub fn scope<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        let mut schedule = world
            .resource_mut::<StoredSchedule>()
            .0
            .take()
            .expect(NOT_NESTED);
        let result = work(&mut schedule, world);
        world.resource_mut::<StoredSchedule>().0 = Some(schedule);
        result
    }

    pub fn hooks_in(&self, world: &World) -> AppHooks {
        let observes = self
            .event_keys
            .iter()
            .any(|&key| world.observers().try_get_observers(key).is_some());
        AppHooks {
            phases: self.phases.in_use(world),
            observes,
        }
    }

    pub fn begin_turn(&mut self, hooks: AppHooks) {
        self.begin_at(0, hooks);
    }

    /// Goes past the end of a turn, where only the dead are seen to.
    pub fn begin_after_turn(&mut self, hooks: AppHooks) {
        self.begin_at(usize::MAX, hooks);
    }

    fn begin_at(&mut self, stop: usize, hooks: AppHooks) {
        self.hooks = hooks;
        // Phases count too, since one may add the first observer.
        self.turn.is_observed = !hooks.is_empty();
        self.turn.clear();
        self.turn.ledger.next_system = Some(stop);
    }

    pub fn check_readiness(&mut self, world: &mut World) -> Readiness {
        self.systems
            .check_readiness
            .run_without_applying_deferred(&mut self.turn, world)
            .expect("it needs only queries")
    }

    /// To be called whenever the hero is next to choose.
    pub fn pick_intent(&mut self, world: &mut World) {
        self.systems.pick_intent(&mut self.turn, world);
    }

    /// Whether the last fight's creatures could be put back as they began.
    pub fn restore(&mut self, world: &mut World, prior_changes: PriorChanges) -> bool {
        self.systems
            .restore
            .run_without_applying_deferred((&mut self.turn, prior_changes), world)
            // An app may have removed a resource, which spawning afresh puts back.
            .unwrap_or(false)
    }

    pub fn advance(&mut self, world: &mut World, budget: &mut StepBudget) -> Pause {
        let Self {
            turn,
            systems,
            hooks,
            holds_announcements,
            ..
        } = self;
        let stops = &self.stops[TurnDepth::of(turn) as usize];
        while let Some(next) = turn.ledger.next_system {
            // A dead foe is looted first, so that whoever hears of it finds the fight as it then stands.
            if !turn.foe_died && !turn.is_unsettled {
                if std::mem::take(&mut turn.must_look_for_dead) {
                    run(&mut systems.find_dead, turn, world);
                    run(&mut systems.loot, turn, world);
                }
                if !turn.announcements.is_empty() && !*holds_announcements {
                    return Pause::Announcements;
                }
            }
            match stops.get(next) {
                None if std::mem::take(holds_announcements) => {}
                None => {
                    turn.ledger.next_system = None;
                    systems.pick_intent(turn, world);
                }
                Some(&TurnStop::NextBlow(attack)) => {
                    let strikes_again = std::mem::take(&mut turn.strikes_again);
                    turn.ledger.next_system = Some(if strikes_again { attack } else { next + 1 });
                }
                Some(TurnStop::EndIfQuick) => {
                    let last = stops.len() - 1;
                    turn.ledger.next_system = Some(if turn.was_quick { last } else { next + 1 });
                }
                Some(TurnStop::Step(..)) if budget.systems_left == 0 => break,
                Some(&TurnStop::Step(step, name)) => {
                    turn.ledger.next_system = Some(next + 1);
                    budget.systems_left -= 1;
                    budget.last_name = Some(name);
                    if turn.is_unsettled && matches!(step, Step::Settle(_)) {
                        run(&mut systems.confirm_deaths, turn, world);
                    }
                    if let Some((system, side)) = systems.due(step, turn) {
                        turn.side = side;
                        run(system, turn, world);
                    }
                    if let Some(fault) = turn.roller.take_fault() {
                        return Pause::BadRoll(fault);
                    }
                }
                Some(&TurnStop::Phase(phase)) => {
                    turn.ledger.next_system = Some(next + 1);
                    let is_due = match phase {
                        TurnPhase::Start => !turn.is_over,
                        TurnPhase::Hit => !turn.is_over && turn.action.wounds,
                        TurnPhase::End => turn.ledger.outcome.is_none(),
                    };
                    if is_due && hooks.phases[phase as usize] {
                        return Pause::Phase(phase);
                    }
                }
            }
        }
        Pause::Done
    }
}

fn run(system: &mut TurnSystem, turn: &mut Turn, world: &mut World) {
    system
        .run_without_applying_deferred(turn, world)
        .expect("a fight's resources stay in its world");
}

impl TurnSystems {
    fn pick_intent(&mut self, turn: &mut Turn, world: &mut World) {
        if turn.foe().profile.strategy.is_some() {
            run(&mut self.pick_intent, turn, world);
        }
    }

    fn due(&mut self, step: Step, turn: &Turn) -> Option<(&mut TurnSystem, Side)> {
        match step {
            Step::Settle(_) => turn.foe_died.then_some((&mut self.loot, Array)),
            _ if turn.is_over => None,
            Step::Prepare(side) => Some((&mut self.make_move, side)),
            Step::Attack(Array) if !turn.rulebook.rule_set.has_conditions => {
                Some((&mut self.retaliate, Array))
            }
            Step::Attack(side) => Some((&mut self.hit, side)),
            Step::PowerUp(side) => Some((&mut self.power_up, side)),
            Step::Wound(side) => Some((&mut self.wound_or_kill, side)),
            Step::Afflict(side) => Some((&mut self.afflict, side)),
            Step::Bite(side) => Some((&mut self.bite, side)),
            Step::React(side) => Some((&mut self.react, side)),
            Step::Cool => Some((&mut self.cool, Hero)),
            Step::Close => Some((&mut self.close_turn, Hero)),
            Step::Intend | Step::MoveOn => None,
        }
    }
}
