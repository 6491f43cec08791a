//! Runs a line or a script against a fight.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, MutexGuard};

use bevy::prelude::World;
use rhai::{AST, Dynamic, Engine, Scope};

use super::api;
use super::builtins::ScriptError;
use super::errors::explain;
use super::fight::{FightListener, LiveFight};
use super::host::ScriptHost;
use super::nesting::is_too_deep;
use super::watchdog::Watchdog;
use super::words::{BARE_CALLS, OTHER_WORDS};
use crate::battle::BattleInternals;
use crate::input::InputError;
use crate::progress::Progress;
use crate::rules::Move;
use crate::save::Marks;

/// A bestiary may hold far more than completion should list.
const MAX_TEMPLATES_OFFERED: usize = 1_000;

/// Must run on a [`thread`](super::thread). Variables and functions last from line to line.
pub(crate) struct Console<L> {
    host: Arc<ScriptHost<L>>,
    engine: Engine,
    variables: Scope<'static>,
    functions: AST,
    last_command: Option<String>,
}

impl<L: FightListener> Console<L> {
    /// Cancelling `stop` ends the script that is running.
    pub fn new(world: World, marks: Marks, listener: L, stop: Progress) -> Self {
        let host = ScriptHost::new(LiveFight::new(world, marks, listener), Watchdog::new(stop));
        let mut engine = host.watchdog.engine();
        api::register(&mut engine, &host);
        Self {
            host,
            engine,
            variables: Scope::new(),
            functions: AST::empty(),
            last_command: None,
        }
    }

    pub fn fight(&self) -> MutexGuard<'_, LiveFight<L>> {
        self.host.fight()
    }

    /// Runs a move, `again`, or code.
    pub fn run_line(&mut self, line: &str) -> Result<(), InputError> {
        let line = line.trim();
        if line.is_empty() {
            return Ok(());
        }
        let is_again = line.eq_ignore_ascii_case("g") || line.eq_ignore_ascii_case("again");
        if !is_again {
            self.last_command = Some(line.into());
        }
        let Some(command) = self.last_command.clone() else {
            return Err(InputError::new("there is no command to repeat yet"));
        };

        self.fight().was_told_of_win = false;
        if let Some(choice) = self.move_named(&command) {
            return self.fight().play(choice).map_err(InputError::new);
        }
        match command.to_lowercase().as_str() {
            _ if self.variables.contains(&command) => self.run_code(&command),
            "life" => self.run_code("status()"),
            word if BARE_CALLS.contains(&word) => self.run_code(&format!("{word}()")),
            _ => self.run_code(&command),
        }
    }

    /// Runs Rhai code, and says its value.
    pub fn run_code(&mut self, code: &str) -> Result<(), InputError> {
        self.evaluate_and_say(code).map_err(|error| {
            let stop_reason = self.host.watchdog.stop_reason();
            explain(&error, stop_reason, code, &self.vocabulary())
        })
    }

    /// The words that completion offers, in order.
    pub fn vocabulary(&self) -> Vec<String> {
        let fight = self.fight();
        let scenario = &fight.world.cast().scenario;
        let moves = scenario.hero_moves().iter();
        let templates = scenario.catalogue.templates.iter();
        let template_keys = templates
            .map(|template| template.key.as_str())
            .filter(|key| !key.contains(' '));

        let mut words = BTreeSet::from(BARE_CALLS);
        words.extend(OTHER_WORDS);
        words.extend(moves.map(|&choice| scenario.rulebook().rule(choice).key.as_str()));
        words.extend(template_keys.take(MAX_TEMPLATES_OFFERED));
        words.extend(self.variables.iter_raw().map(|(name, ..)| name));
        words.extend(
            self.functions
                .iter_functions()
                .map(|function| function.name),
        );
        words.into_iter().map(String::from).collect()
    }

    fn move_named(&self, word: &str) -> Option<Move> {
        let choice = self.fight().world.cast().rulebook().find(word)?;
        // A variable keeps its name in a fight that has a move of the same key.
        let is_variable = !choice.is_built_in_for_hero() && self.variables.contains(word);
        if is_variable { None } else { Some(choice) }
    }

    fn evaluate_and_say(&mut self, code: &str) -> Result<(), ScriptError> {
        let value = self.evaluate(code)?;
        if value.is_unit() {
            return Ok(());
        }
        // Through the engine, which describes a handle inside a list too.
        let mut scope = Scope::new();
        scope.push("value", value);
        self.host.watchdog.start();
        let text: String = self
            .engine
            .eval_expression_with_scope(&mut scope, "value.to_string()")?;
        self.host.say(&text);
        Ok(())
    }

    fn evaluate(&mut self, code: &str) -> Result<Dynamic, ScriptError> {
        self.host.watchdog.start();
        let script = self.functions.merge(&self.engine.compile(code)?);
        self.functions = script.clone_functions_only();

        let turns_before = self.turns();
        let value = self
            .engine
            .eval_ast_with_scope(&mut self.variables, &script);
        self.host.watchdog.check_nesting(&self.variables);
        self.variables = tidied(std::mem::take(&mut self.variables));
        if self.turns() > turns_before + 1 {
            self.fight().marks.autoplayed = true;
        }

        match self.host.watchdog.stop_reason() {
            Some(reason) if value.is_ok() => Err(reason.to_string().into()),
            _ => value,
        }
    }

    fn turns(&self) -> u64 {
        self.fight().world.ledger().record.turns()
    }
}

/// The variables less those that a later `let` shadows, which would count against the limit, and those
/// that are nested too deep. None is left shared by a closure that was refused.
fn tidied(variables: Scope<'static>) -> Scope<'static> {
    let mut latest = BTreeMap::new();
    for (name, value, _) in variables {
        latest.insert(name, value);
    }

    let mut tidied = Scope::new();
    for (name, value) in latest {
        if !is_too_deep(&value) {
            tidied.push_dynamic(name, value.flatten());
        }
    }
    tidied
}
