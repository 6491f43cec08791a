//! Rhai over a live fight, the same in a terminal and in the window.

mod api;
mod builtins;
mod describe;
mod fight;
mod syntax;
mod watchdog;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::prelude::World;
pub(crate) use describe::{moves, status};
pub(crate) use fight::{Change, Listener, LiveFight};
use rhai::{AST, Dynamic, Engine, EvalAltResult, Scope};
pub(crate) use syntax::{complete, is_quit, is_unfinished};
pub(crate) use watchdog::thread;
use watchdog::{MAX_CALL_DEPTH, Watchdog};

use crate::battle::{BattleInternals, Command};
use crate::input::{InputError, Spot, curly_quote_hint, unknown};
use crate::progress::Progress;
use crate::save::Marks;
use crate::text::{grouped, shortened};

/// What the console shares with the functions that it gives to Rhai.
struct Shared<A> {
    fight: Arc<Mutex<LiveFight<A>>>,
    watchdog: Arc<Watchdog>,
}

impl<A> Clone for Shared<A> {
    fn clone(&self) -> Self {
        Self {
            fight: self.fight.clone(),
            watchdog: self.watchdog.clone(),
        }
    }
}

impl<A: Listener> Shared<A> {
    fn lock(&self) -> MutexGuard<'_, LiveFight<A>> {
        self.fight.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: Change) -> Result<(), String> {
        self.lock().change(change)
    }

    fn say_status(&self) {
        let fight = &mut *self.lock();
        fight.listener.said(&status(&fight.world));
    }
}

/// Must run on a [`thread`]. Variables and functions last from line to line.
pub(crate) struct Console<A> {
    shared: Shared<A>,
    engine: Engine,
    scope: Scope<'static>,
    functions: AST,
    last_command: Option<String>,
}

impl<A: Listener> Console<A> {
    /// Cancelling `stop` ends the script that is running.
    pub fn new(world: World, marks: Marks, listener: A, stop: Progress) -> Self {
        let fight = LiveFight {
            world,
            marks,
            listener,
            was_notified: false,
            was_told_of_dropping: false,
            bad_roll: None,
        };
        let shared = Shared {
            fight: Arc::new(Mutex::new(fight)),
            watchdog: Watchdog::new(stop),
        };
        let mut engine = shared.watchdog.engine();
        api::register(&mut engine, &shared);
        let (printer, debugger) = (shared.clone(), shared.clone());
        engine.on_print(move |text| printer.lock().listener.said(text));
        engine.on_debug(move |text, _, _| debugger.lock().listener.said(text));
        Self {
            shared,
            engine,
            scope: Scope::new(),
            functions: AST::empty(),
            last_command: None,
        }
    }

    pub fn fight(&self) -> MutexGuard<'_, LiveFight<A>> {
        self.shared.lock()
    }

    /// Runs a move, `again`, or code.
    pub fn run_line(&mut self, line: &str) -> Result<(), InputError> {
        let line = match line.trim() {
            "" => return Ok(()),
            word if word.eq_ignore_ascii_case("g") || word.eq_ignore_ascii_case("again") => self
                .last_command
                .clone()
                .ok_or_else(|| InputError::new("there is no command to repeat yet"))?,
            line => self.last_command.insert(line.to_owned()).clone(),
        };
        self.fight().was_notified = false;
        let word = line.to_lowercase();
        let choice = self.fight().world.cast().rulebook().find(&line);
        // A variable keeps its name in a fight that has a move of the same key.
        match choice.filter(|id| id.is_built_in_for_hero() || !self.scope.contains(&line)) {
            Some(choice) => self
                .shared
                .change(Change::Command(Command::Play(choice)))
                .map_err(InputError::new),
            None if self.scope.contains(&line) => self.run_code(&line),
            None if word == "life" => self.run_code("status()"),
            None if api::BARE_CALLS.contains(&word.as_str()) => self.run_code(&format!("{word}()")),
            None => self.run_code(&line),
        }
    }

    /// Runs Rhai code, and says its value.
    pub fn run_code(&mut self, code: &str) -> Result<(), InputError> {
        self.shared.watchdog.start();
        let script = self
            .engine
            .compile(code)
            .map_err(|error| self.explain(&error.into(), code))?;
        let script = self.functions.merge(&script);
        self.functions = script.clone_functions_only();
        let turns = self.fight().world.ledger().record.turns();
        let value = self
            .engine
            .eval_ast_with_scope::<Dynamic>(&mut self.scope, &script);
        self.scope = tidied(std::mem::take(&mut self.scope));
        let mut fight = self.fight();
        fight.marks.autoplayed |= fight.world.ledger().record.turns() > turns + 1;
        drop(fight);
        let value = value.map_err(|error| self.explain(&error, code))?;
        if let Some(reason) = self.shared.watchdog.stop_reason() {
            return Err(InputError::new(reason.to_string()));
        }
        if !value.is_unit() {
            // Through the engine, which describes a handle inside a list too.
            let mut scope = Scope::new();
            scope.push("value", value);
            self.shared.watchdog.start();
            let text: String = self
                .engine
                .eval_expression_with_scope(&mut scope, "value.to_string()")
                .map_err(|error| self.explain(&error, code))?;
            self.fight().listener.said(&text);
        }
        Ok(())
    }

    /// The words that completion offers.
    pub fn vocabulary(&self) -> Vec<String> {
        let fight = self.fight();
        let creatures = fight
            .world
            .cast()
            .scenario
            .catalogue
            .templates
            .iter()
            .map(|template| template.key.as_str());
        let scenario = &fight.world.cast().scenario;
        let moves = scenario
            .hero_moves()
            .iter()
            .map(|&id| scenario.rulebook().rule(id).key.as_str());
        let known = moves.chain(api::BARE_CALLS).chain(api::OTHER_WORDS);
        let own = self.scope.iter_raw().map(|(name, ..)| name).chain(
            self.functions
                .iter_functions()
                .map(|function| function.name),
        );
        let mut words: Vec<String> = known
            .chain(own)
            .chain(creatures.filter(|key| !key.contains(' ')).take(1_000))
            .map(String::from)
            .collect();
        words.sort_unstable();
        words.dedup();
        words
    }

    fn explain(&self, error: &EvalAltResult, code: &str) -> InputError {
        let error = error.unwrap_inner();
        let line = error.position().line();
        let known = self.vocabulary();
        let known = || known.iter().map(String::as_str);
        let cause = match error {
            _ if let Some(reason) = self.shared.watchdog.stop_reason() => reason.to_string(),
            EvalAltResult::ErrorStackOverflow(_) => format!(
                "the script was stopped: its recursion is deeper than the limit of {} calls",
                grouped(MAX_CALL_DEPTH)
            ),
            EvalAltResult::ErrorDataTooLarge(what, _) => {
                format!(
                    "the script was stopped: {} is past its limit",
                    what.to_lowercase()
                )
            }
            EvalAltResult::ErrorVariableNotFound(name, _) => unknown("move or name", name, known()),
            EvalAltResult::ErrorFunctionNotFound(call, _) => match call.split(' ').next() {
                Some(name)
                    if name.starts_with(char::is_alphabetic)
                        && !known().any(|word| word == name) =>
                {
                    unknown("function", name, known())
                }
                _ => format!(
                    "there is no {}; help lists what there is",
                    shortened(call, 100)
                ),
            },
            EvalAltResult::ErrorNonPureMethodCallOnConstant(setter, _)
                if setter.starts_with("set$") =>
            {
                format!("{} is read-only", shortened(&setter["set$".len()..], 60))
            }
            EvalAltResult::ErrorRuntime(cause, _) => shortened(&cause.to_string(), 300),
            EvalAltResult::ErrorParsing(cause, _) => {
                let source = code.lines().nth(line.unwrap_or(1) - 1).unwrap_or_default();
                format!(
                    "syntax error: {}",
                    curly_quote_hint(source).unwrap_or_else(|| shortened(&cause.to_string(), 160))
                )
            }
            other => shortened(
                other
                    .to_string()
                    .split(" (line ")
                    .next()
                    .unwrap_or_default(),
                200,
            ),
        };
        InputError::at(
            line.filter(|_| code.contains('\n'))
                .map_or(Spot::Unknown, |line| Spot::Line(line as u32)),
            cause,
        )
    }
}

/// The variables less those that a later `let` shadows, which would count against the limit, and with
/// none left shared by a closure that was refused.
fn tidied(scope: Scope<'static>) -> Scope<'static> {
    let latest: BTreeMap<String, Dynamic> = scope
        .into_iter()
        .map(|(name, value, _)| (name, value))
        .collect();
    let mut tidied = Scope::new();
    for (name, value) in latest {
        tidied.push_dynamic(name, value.flatten());
    }
    tidied
}
