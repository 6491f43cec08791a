//! The fight in the app's world, and what the window remembers of it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bevy::prelude::{Resource, World};

use crate::battle::{Battle, BattleInternals, Command, Dice, Happening, Record, Refusal, Status};
use crate::console::FightChange;
use crate::gui::inspector::DuelHistory;
use crate::rules::Move;
use crate::save::{Marks, Save};
use crate::scenario::{Lineup, Scenario, State};

const LOG_LINES_KEPT: usize = 120;
const MAXIMUM_REVIEWED_TURNS: usize = 1_000_000;

/// Every change that the window makes to the fight comes through here.
#[derive(Resource)]
pub struct CurrentDuel {
    /// Tells this fight from every other that the window has had. A rewind keeps it.
    pub id: u64,
    /// Rises with every change.
    pub revision: u64,
    pub marks: Marks,
    /// Each fight starts without them, so that one's help never marks the next.
    pub shows_hints: bool,
    /// A fight that was opened to be watched is not the player's until they touch it.
    pub is_only_watched: bool,
    pub log: VecDeque<LogLine>,
    pub history: DuelHistory,
    /// The fight at its start or after its last edit, which is what the solver can know.
    pub basis: Arc<Lineup>,
    /// How many turns had been played when `basis` was taken.
    pub turns_before_basis: u64,
    /// Each state since `basis`, and the move that was played in it.
    pub turns_since_basis: Vec<(State, Move)>,
    /// After a rewind, the whole record, until play departs from it.
    pub record_before_rewind: Option<Record>,
    /// The last turn, until the animation takes it.
    pub turn_to_animate: Option<PlayedTurn>,
    /// The turn that is being stepped through, system by system.
    open_turn: Option<PlayedTurn>,
    /// The revision and the marks that were last saved.
    saved: (u64, Marks),
}

#[derive(Clone, Copy)]
pub enum LogLine {
    /// A turn's number, and the hero's move.
    Turn(u64, Move),
    Happened(Happening),
    Edited,
}

pub struct PlayedTurn {
    pub choice: Move,
    pub status_before: Status,
    pub state_before: State,
}

impl PlayedTurn {
    fn about_to_play(world: &World, choice: Move) -> Self {
        Self {
            choice,
            status_before: world.status(),
            state_before: world.state(),
        }
    }

    fn number(&self) -> u64 {
        self.status_before.turns + 1
    }
}

impl CurrentDuel {
    pub fn start(world: &mut World, scenario: Arc<Scenario>, dice: Dice) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);

        world.start_battle(scenario, dice);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            revision: 0,
            marks: Marks::default(),
            shows_hints: false,
            is_only_watched: false,
            log: VecDeque::new(),
            history: DuelHistory::default(),
            basis: world.cast().scenario.lineup().into(),
            turns_before_basis: 0,
            turns_since_basis: Vec::new(),
            record_before_rewind: None,
            turn_to_animate: None,
            open_turn: None,
            saved: (0, Marks::default()),
        }
    }

    pub fn from_record(
        world: &mut World,
        scenario: Arc<Scenario>,
        dice: Dice,
        record: &Record,
    ) -> Self {
        let mut duel = Self::start(world, scenario, dice);
        duel.replay(world, record);
        duel
    }

    pub fn from_save(world: &mut World, save: &Save, marks: Marks) -> Self {
        let mut duel = Self::from_record(
            world,
            save.scenario.clone(),
            save.dice.clone(),
            &save.record,
        );
        duel.marks = marks;
        duel.saved = (duel.revision, marks);
        duel
    }

    /// Starts another fight in place of this one.
    pub fn restart(&mut self, world: &mut World, scenario: Arc<Scenario>, dice: Dice) {
        *self = Self {
            revision: self.revision + 1,
            is_only_watched: self.is_only_watched,
            saved: self.saved,
            ..Self::start(world, scenario, dice)
        };
    }

    /// Plays a record from the start, on the same dice.
    pub fn replay(&mut self, world: &mut World, record: &Record) {
        let scenario = world.cast().scenario.clone();
        let dice = world.ledger().dice.clone();
        *self = Self {
            id: self.id,
            revision: self.revision + 1,
            marks: self.marks,
            shows_hints: self.shows_hints,
            is_only_watched: self.is_only_watched,
            saved: self.saved,
            ..Self::start(world, scenario, dice)
        };

        let replayed = record
            .commands()
            .try_for_each(|command| self.apply(world, command));
        debug_assert!(replayed.is_ok(), "every record here has been played before");
        self.turn_to_animate = None;
    }

    /// Goes back, or forward again, to just after so many commands.
    pub fn seek(&mut self, world: &mut World, commands: u64) {
        let whole_record = self
            .record_before_rewind
            .take()
            .unwrap_or_else(|| world.ledger().record.clone());
        if commands != world.ledger().record.len() {
            self.replay(world, &whole_record.first(commands));
            self.marks.rewound = true;
        }
        if commands < whole_record.len() {
            self.record_before_rewind = Some(whole_record);
        }
    }

    /// Plays a turn, or makes an edit.
    pub fn apply(&mut self, world: &mut World, command: &Command) -> Result<(), Refusal> {
        while self.is_mid_turn() {
            self.step_system(world)?;
        }

        match *command {
            Command::Play(choice) => {
                let turn = PlayedTurn::about_to_play(world, choice);
                self.history.apply(world, command, turn.number())?;
                self.note_turn(world, &turn);
                self.turn_to_animate = Some(turn);
            }
            Command::Edit(_) => {
                let turns = world.status().turns;
                self.history.apply(world, command, turns + 1)?;
                self.note_edit(world, turns);
            }
        }
        Ok(())
    }

    /// Does what a script has done to its twin of the fight.
    pub fn apply_script_change(
        &mut self,
        world: &mut World,
        change: FightChange,
    ) -> Result<(), Refusal> {
        match change {
            FightChange::Command(command) => self.apply(world, &command)?,
            FightChange::Start(scenario, dice) => self.restart(world, scenario, dice),
            FightChange::Rewind(record) => {
                self.replay(world, &record);
                self.marks.rewound = true;
            }
        }
        Ok(())
    }

    /// Begins a turn, and runs none of its systems.
    pub fn open_turn(&mut self, world: &mut World, choice: Move) -> Result<(), Refusal> {
        let turn = PlayedTurn::about_to_play(world, choice);
        world.open_turn(choice)?;
        self.open_turn = Some(turn);
        Ok(())
    }

    pub fn is_mid_turn(&self) -> bool {
        self.open_turn.is_some()
    }

    /// Runs the open turn's next system, and returns its name.
    pub fn step_system(&mut self, world: &mut World) -> Result<Option<&'static str>, Refusal> {
        let name = world.step_system().inspect_err(|_| self.open_turn = None)?;
        self.revision += 1;

        let was_last = world.ledger().next_system.is_none();
        if was_last && let Some(turn) = self.open_turn.take() {
            self.note_turn(world, &turn);
            // The player has just watched it, system by system.
            self.turn_to_animate = None;
        }
        Ok(name)
    }

    /// Whether the fight or its marks have changed since this was last asked.
    pub fn take_unsaved(&mut self) -> bool {
        let current = (self.revision, self.marks);
        let has_changed = self.saved != current;
        self.saved = current;
        has_changed
    }

    fn note_turn(&mut self, world: &World, turn: &PlayedTurn) {
        self.add_to_log(LogLine::Turn(turn.number(), turn.choice));
        for &happening in world.happenings() {
            self.add_to_log(LogLine::Happened(happening));
        }
        self.history
            .note_turn(world, &turn.status_before, &turn.state_before, turn.choice);

        let was_undecided = turn.status_before.outcome.is_none();
        if was_undecided && self.turns_since_basis.len() < MAXIMUM_REVIEWED_TURNS {
            self.turns_since_basis
                .push((turn.state_before, turn.choice));
        }
        self.record_before_rewind = None;
        self.revision += 1;
    }

    fn note_edit(&mut self, world: &World, turns: u64) {
        self.add_to_log(LogLine::Edited);
        self.basis = world.lineup().into();
        self.turns_before_basis = turns;
        self.turns_since_basis = Vec::new();
        self.record_before_rewind = None;
        self.turn_to_animate = None;
        self.revision += 1;
    }

    fn add_to_log(&mut self, line: LogLine) {
        if self.log.len() == LOG_LINES_KEPT {
            self.log.pop_front();
        }
        self.log.push_back(line);
    }
}
