//! Keeps the systems of a turn, and runs them in order until an app's own code is due.

use bevy::ecs::event::EventKey;
use bevy::ecs::system::BoxedSystem;
use bevy::prelude::*;

use super::checkpoint::Checkpoint;
use super::deaths::{self, Readiness};
use super::events::Announcement;
use super::phase::Phases;
use super::turn::Turn;
use super::{TurnPhase, start, systems};
use crate::rules::Side::{self, Array, Hero};
use crate::rules::turn::{self as order, Cause, Step};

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

#[derive(Clone, Copy)]
enum Stop {
    Phase(TurnPhase),
    /// With its name in the inspector.
    Step(Step, &'static str),
}

/// The rules' steps, with the phases among them.
struct Order {
    stops: Vec<Stop>,
    has_conditions: bool,
}

impl Order {
    fn stops(has_conditions: bool) -> Vec<Stop> {
        let mut order = Self {
            stops: vec![Stop::Phase(TurnPhase::Start)],
            has_conditions,
        };
        order::whole(&mut order);
        order.stops.push(Stop::Phase(TurnPhase::End));
        order.stops
    }
}

impl order::Engine for Order {
    fn take(&mut self, step: Step) {
        let name = match step {
            Step::Afflict(_) | Step::Bite(_) | Step::Loot(Cause::Poison) | Step::Prepare(Array)
                if !self.has_conditions =>
            {
                return;
            }
            Step::Prepare(Hero) => "make_move",
            Step::Attack(Hero) => "hit",
            Step::PowerUp(Hero) => "power_up (foe)",
            Step::Wound(Hero) => "wound_or_kill (foe)",
            Step::Afflict(Hero) => "afflict (foe)",
            Step::Loot(Cause::Hit) => "loot",
            Step::Prepare(Array) => "make_move (foe)",
            Step::Attack(Array) => "retaliate",
            Step::PowerUp(Array) => "power_up (hero)",
            Step::Wound(Array) => "wound_or_kill (hero)",
            Step::Afflict(Array) => "afflict (hero)",
            Step::Bite(Array) => "bite (foe)",
            Step::Loot(Cause::Poison) => "loot (poison)",
            Step::Bite(Hero) => "bite (hero)",
        };
        self.stops.push(Stop::Step(step, name));
        if let Step::Attack(_) = step {
            self.stops.push(Stop::Phase(TurnPhase::Hit));
        }
    }
}

/// Who is there to add to a turn, or to hear of it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Audience {
    /// By [`TurnPhase`].
    phases: [bool; 3],
    observes: bool,
}

impl Audience {
    pub fn is_absent(self) -> bool {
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
pub(super) struct Stride {
    pub systems_left: usize,
    pub last_name: Option<&'static str>,
}

pub(super) struct TurnSchedule {
    pub turn: Turn,
    /// Counts the fights started, so that a turn can tell when an app has replaced its fight.
    pub fight: u64,
    /// Whether an app's code is running inside a turn.
    pub is_lent: bool,
    /// Set while a turn may yet be refused.
    pub holds_announcements: bool,
    pub checkpoint: Option<Checkpoint>,
    pub phases: Phases,
    audience: Audience,
    event_keys: Vec<EventKey>,
    /// For a fight with rules of its own, and for a classic one.
    orders: [Vec<Stop>; 2],
    systems: Systems,
}

struct Systems {
    look_over: TurnSystem<Readiness>,
    make_move: TurnSystem,
    hit: TurnSystem,
    retaliate: TurnSystem,
    power_up: TurnSystem,
    wound_or_kill: TurnSystem,
    afflict: TurnSystem,
    bite: TurnSystem,
    find_dead: TurnSystem,
    loot: TurnSystem,
    restore: BoxedSystem<(InMut<'static, Turn>, In<start::Trust>), bool>,
}

/// Empty only while its systems run, which call no code of an app's.
#[derive(Resource)]
pub(super) struct Stored(Option<Box<TurnSchedule>>);

const AT_REST: &str = "no system of a turn starts another";

pub(super) fn stored(world: &World) -> &TurnSchedule {
    world.resource::<Stored>().0.as_ref().expect(AT_REST)
}

pub(super) fn stored_mut(world: &mut World) -> &mut TurnSchedule {
    world
        .resource_mut::<Stored>()
        .into_inner()
        .0
        .as_mut()
        .expect(AT_REST)
}

pub(super) fn turn(world: &World) -> &Turn {
    &stored(world).turn
}

impl TurnSchedule {
    pub fn install(world: &mut World, turn: Turn) {
        let systems = Systems {
            look_over: ready(world, deaths::look_over),
            make_move: ready(world, systems::make_move),
            hit: ready(world, systems::hit),
            retaliate: ready(world, systems::retaliate),
            power_up: ready(world, systems::power_up),
            wound_or_kill: ready(world, systems::wound_or_kill),
            afflict: ready(world, systems::afflict),
            bite: ready(world, systems::bite),
            find_dead: ready(world, deaths::find_dead),
            loot: ready(world, deaths::loot),
            restore: ready(world, start::restore),
        };
        let schedule = Self {
            turn,
            fight: 0,
            is_lent: false,
            holds_announcements: false,
            checkpoint: None,
            phases: Phases::new(),
            audience: Audience::default(),
            event_keys: Announcement::keys(world),
            orders: [false, true].map(Order::stops),
            systems,
        };
        world.insert_resource(Stored(Some(Box::new(schedule))));
    }

    /// Lends the schedule beside its world.
    pub fn scope<T>(world: &mut World, work: impl FnOnce(&mut Self, &mut World) -> T) -> T {
        let mut schedule = world.resource_mut::<Stored>().0.take().expect(AT_REST);
        let result = work(&mut schedule, world);
        world.resource_mut::<Stored>().0 = Some(schedule);
        result
    }

    pub fn audience_in(&self, world: &World) -> Audience {
        let observes = self
            .event_keys
            .iter()
            .any(|&key| world.observers().try_get_observers(key).is_some());
        Audience {
            phases: self.phases.in_use(world),
            observes,
        }
    }

    /// Goes to the top of a turn, or past its end, where only the dead are seen to.
    pub fn begin(&mut self, audience: Audience, is_turn: bool) {
        // A phase may add the first observer.
        (self.audience, self.turn.is_observed) = (audience, !audience.is_absent());
        self.turn.clear();
        self.turn.ledger.next_system = Some(if is_turn { 0 } else { usize::MAX });
    }

    pub fn look_over(&mut self, world: &mut World) -> Readiness {
        self.systems
            .look_over
            .run_without_applying_deferred(&mut self.turn, world)
            .unwrap_or(Readiness::PartMissing)
    }

    /// Whether the last fight's creatures could be put back as they began.
    pub fn restore(&mut self, world: &mut World, trust: start::Trust) -> bool {
        self.systems
            .restore
            .run_without_applying_deferred((&mut self.turn, trust), world)
            .unwrap_or(false)
    }

    pub fn advance(&mut self, world: &mut World, stride: &mut Stride) -> Pause {
        let Self {
            turn,
            systems,
            audience,
            holds_announcements,
            ..
        } = self;
        let stops = &self.orders[usize::from(turn.rulebook.rule_set.has_conditions)];
        while let Some(next) = turn.ledger.next_system {
            // A dead foe is looted first, so that whoever hears of it finds the fight as it then stands.
            if !turn.foe_died {
                if std::mem::take(&mut turn.is_disturbed) {
                    run(&mut systems.find_dead, turn, world);
                    run(&mut systems.loot, turn, world);
                }
                if !turn.announcements.is_empty() && !*holds_announcements {
                    return Pause::Announcements;
                }
            }
            match stops.get(next) {
                None if std::mem::take(holds_announcements) => {}
                None => turn.ledger.next_system = None,
                Some(Stop::Step(..)) if stride.systems_left == 0 => break,
                Some(&Stop::Step(step, name)) => {
                    turn.ledger.next_system = Some(next + 1);
                    (stride.systems_left, stride.last_name) = (stride.systems_left - 1, Some(name));
                    if let Some((system, side)) = systems.due(step, turn) {
                        turn.side = side;
                        run(system, turn, world);
                    }
                    if let Some(fault) = turn.roller.take_fault() {
                        return Pause::BadRoll(fault);
                    }
                }
                Some(&Stop::Phase(phase)) => {
                    turn.ledger.next_system = Some(next + 1);
                    let is_due = match phase {
                        TurnPhase::Start => !turn.is_over,
                        TurnPhase::Hit => !turn.is_over && turn.action.wounds,
                        TurnPhase::End => turn.ledger.outcome.is_none(),
                    };
                    if is_due && audience.phases[phase as usize] {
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

impl Systems {
    fn due(&mut self, step: Step, turn: &Turn) -> Option<(&mut TurnSystem, Side)> {
        match step {
            Step::Loot(_) => turn.foe_died.then_some((&mut self.loot, Array)),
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
        }
    }
}
