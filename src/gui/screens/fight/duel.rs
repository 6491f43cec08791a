//! The fight in the app's world, and what the window remembers of it. Every change comes through here.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy::prelude::{Resource, World};

use crate::battle::{
    Battle, BattleInternals, Command, Dice, Happening, Ledger, Record, Refusal, Status,
};
use crate::console::Change;
use crate::gui::inspector::History;
use crate::rules::Move;
use crate::save::{Marks, Save};
use crate::scenario::{Lineup, Scenario, State};

const LOG_LINES: usize = 120;
/// The turns of which a review can be made.
const TRAIL_TURNS: usize = 1_000_000;

#[derive(Clone, Copy)]
pub enum LogLine {
    Turn(u64, Move),
    Said(Happening),
    Edited,
}

/// A turn, for animating.
pub struct Played {
    pub choice: Move,
    pub before: Status,
    pub state: State,
}

/// What panels show of the world, taken once a frame, since they can't borrow it while they draw.
#[derive(Resource)]
pub struct FightSummary {
    pub status: Status,
    pub dice: Dice,
    /// Turns and edits together.
    pub commands: u64,
    pub is_edited: bool,
}

impl FightSummary {
    pub fn of(world: &World) -> Self {
        let Ledger { dice, record, .. } = world.ledger();
        Self {
            status: world.status(),
            dice: dice.clone(),
            commands: record.len(),
            is_edited: record.edits() > 0,
        }
    }
}

#[derive(Resource)]
pub struct Duel {
    /// Tells this fight from every other that the window has had. A rewind keeps it.
    pub number: u64,
    pub marks: Marks,
    /// Each fight starts without them, so that one's help never marks the next.
    pub shows_hints: bool,
    /// A fight that was opened to be watched is not the player's until they touch it.
    pub is_only_watched: bool,
    pub log: VecDeque<LogLine>,
    pub history: History,
    /// The fight at its start or after its last edit, which is what the solver can know.
    pub basis: Arc<Lineup>,
    /// The turn at which `basis` stood, and each state and move since.
    pub trail: (u64, Vec<(State, Move)>),
    /// After a rewind, the whole record, until play departs from it.
    pub future: Option<Record>,
    /// Rises with every change.
    pub revision: u64,
    /// The last turn, until the animation takes it.
    pub played: Option<Played>,
    /// The turn being stepped through, system by system.
    open: Option<Played>,
    /// The revision and the marks that were last kept.
    saved: (u64, Marks),
}

impl Duel {
    pub fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice) -> Self {
        static FIGHTS: AtomicU64 = AtomicU64::new(0);
        world.start_battle(scenario, dice);
        Self {
            number: FIGHTS.fetch_add(1, Relaxed),
            marks: Marks::default(),
            shows_hints: false,
            is_only_watched: false,
            log: VecDeque::new(),
            history: History::default(),
            basis: world.cast().scenario.lineup().into(),
            trail: (0, Vec::new()),
            future: None,
            revision: 0,
            played: None,
            open: None,
            saved: (0, Marks::default()),
        }
    }

    pub fn go_on(world: &mut World, scenario: Arc<Scenario>, dice: Dice, record: &Record) -> Self {
        let mut duel = Self::start(world, scenario, dice);
        duel.load(world, record);
        duel
    }

    pub fn resume(world: &mut World, save: &Save, marks: Marks) -> Self {
        let duel = Self::go_on(
            world,
            save.scenario.clone(),
            save.dice.clone(),
            &save.record,
        );
        Self {
            marks,
            saved: (duel.revision, marks),
            ..duel
        }
    }

    /// Starts another fight in place of this one.
    pub fn restart(&mut self, world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
        let Self {
            revision,
            is_only_watched,
            saved,
            ..
        } = *self;
        *self = Self {
            revision: revision + 1,
            is_only_watched,
            saved,
            ..Self::start(world, scenario, dice)
        };
    }

    /// Whether the fight or its marks have changed since this was last asked.
    pub fn take_unsaved(&mut self) -> bool {
        std::mem::replace(&mut self.saved, (self.revision, self.marks)) != self.saved
    }

    pub fn change(&mut self, world: &mut World, change: Change) -> Result<(), Refusal> {
        match change {
            Change::Command(command) => return self.apply(world, &command),
            Change::Start(scenario, dice) => self.restart(world, scenario, dice),
            Change::Rewind(record) => {
                self.load(world, &record);
                self.marks.rewound = true;
            }
        }
        Ok(())
    }

    /// Plays a record from the start, on the same dice.
    fn load(&mut self, world: &mut World, record: &Record) {
        let fresh = Self::start(
            world,
            world.cast().scenario.clone(),
            world.ledger().dice.clone(),
        );
        let Self {
            number,
            marks,
            shows_hints,
            is_only_watched,
            revision,
            saved,
            ..
        } = *self;
        *self = Self {
            number,
            marks,
            shows_hints,
            is_only_watched,
            revision: revision + 1,
            saved,
            ..fresh
        };
        // Every record here has been played before.
        let _ = record
            .commands()
            .try_for_each(|command| self.apply(world, command));
        self.played = None;
    }

    /// Goes back, or forward again, to just after so many commands.
    pub fn seek(&mut self, world: &mut World, commands: u64) {
        let whole = self
            .future
            .take()
            .unwrap_or_else(|| world.ledger().record.clone());
        if commands != world.ledger().record.len() {
            self.load(world, &whole.first(commands));
            self.marks.rewound = true;
        }
        self.future = (commands < whole.len()).then_some(whole);
    }

    pub fn apply(&mut self, world: &mut World, command: &Command) -> Result<(), Refusal> {
        while self.open.is_some() {
            self.step_system(world)?;
        }
        let (before, state) = (world.status(), world.state());
        self.history.apply(world, command, before.turns + 1)?;
        match *command {
            Command::Play(choice) => self.note_turn(
                world,
                Played {
                    choice,
                    before,
                    state,
                },
            ),
            Command::Edit(_) => {
                (self.basis, self.trail) = (world.lineup().into(), (before.turns, Vec::new()));
                (self.future, self.played) = (None, None);
                self.revision += 1;
                self.say(LogLine::Edited);
            }
        }
        Ok(())
    }

    pub fn open_turn(&mut self, world: &mut World, choice: Move) -> Result<(), Refusal> {
        let open = Played {
            choice,
            before: world.status(),
            state: world.state(),
        };
        world.open_turn(choice)?;
        self.open = Some(open);
        Ok(())
    }

    pub fn is_mid_turn(&self) -> bool {
        self.open.is_some()
    }

    /// Runs the open turn's next system, and returns its name.
    pub fn step_system(&mut self, world: &mut World) -> Result<Option<&'static str>, Refusal> {
        let name = world.step_system().inspect_err(|_| self.open = None)?;
        self.revision += 1;
        if let Some(played) = self.open.take_if(|_| world.ledger().next_system.is_none()) {
            self.note_turn(world, played);
            self.played = None;
        }
        Ok(name)
    }

    fn note_turn(&mut self, world: &World, played: Played) {
        self.say(LogLine::Turn(played.before.turns + 1, played.choice));
        world
            .happenings()
            .iter()
            .for_each(|&happening| self.say(LogLine::Said(happening)));
        self.history
            .note_turn(world, &played.before, &played.state, played.choice);
        if self.trail.1.len() < TRAIL_TURNS && played.before.outcome.is_none() {
            self.trail.1.push((played.state, played.choice));
        }
        (self.future, self.played) = (None, Some(played));
        self.revision += 1;
    }

    fn say(&mut self, line: LogLine) {
        if self.log.len() == LOG_LINES {
            self.log.pop_front();
        }
        self.log.push_back(line);
    }
}
