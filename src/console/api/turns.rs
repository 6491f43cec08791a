//! Playing a turn: by `play("slash")`, or by an operator, as in `rabbit ^ array`.

use std::sync::Arc;

use rhai::{Dynamic, Engine};

use super::handles::{CreatureHandle, RABBIT, TemplateKey};
use crate::battle::{Battle, BattleInternals};
use crate::console::builtins::ScriptError;
use crate::console::fight::{FightChange, FightListener};
use crate::console::host::ScriptHost;
use crate::input::unknown;
use crate::rules::Move;

pub fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    engine.register_fn("play", with!(host, move |key: &str| host.play(key)));
    engine.register_fn("uses", with!(host, move |key: &str| host.uses_left(key)));

    for choice in Move::ALL {
        let on_handle = with!(host, move |left: CreatureHandle, right: CreatureHandle| {
            match right {
                CreatureHandle::Array => host.play_operator(left, choice, None),
                CreatureHandle::Hero => host.play_operator(left, choice, Some(RABBIT)),
            }
        });
        let on_key = with!(host, move |left: CreatureHandle, key: TemplateKey| {
            host.play_operator(left, choice, Some(&key.0))
        });
        let on_text = with!(host, move |left: CreatureHandle, key: &str| {
            host.play_operator(left, choice, Some(key))
        });

        let operator = operator_of(choice).to_string();
        engine
            .register_fn(&operator, on_handle)
            .register_fn(&operator, on_key)
            .register_fn(&operator, on_text);
    }
}

fn operator_of(choice: Move) -> char {
    choice.symbol().expect("a built-in move has a symbol")
}

impl<L: FightListener> ScriptHost<L> {
    fn play(&self, key: &str) -> Result<(), ScriptError> {
        let choice = self.find_move(key)?;
        Ok(self.fight().play(choice)?)
    }

    /// `()` for a move without a limit.
    fn uses_left(&self, key: &str) -> Result<Dynamic, ScriptError> {
        let choice = self.find_move(key)?;
        let uses = self.fight().world.uses_left(choice);
        Ok(uses.map_or(Dynamic::UNIT, |uses| i64::from(uses).into()))
    }

    fn find_move(&self, key: &str) -> Result<Move, String> {
        let fight = self.fight();
        let scenario = &fight.world.cast().scenario;
        let rulebook = scenario.rulebook();
        rulebook.find(key).ok_or_else(|| {
            let moves = scenario.hero_moves().iter();
            unknown(
                "move",
                key,
                moves.map(|&choice| rulebook.rule(choice).key.as_str()),
            )
        })
    }

    /// With a `new_foe`, the move opens a fight against that template alone.
    fn play_operator(
        &self,
        left: CreatureHandle,
        choice: Move,
        new_foe: Option<&str>,
    ) -> Result<(), ScriptError> {
        let operator = operator_of(choice);
        if left != CreatureHandle::Hero {
            return Err(format!("the hero goes on the left: rabbit {operator} array").into());
        }
        if let Some(key) = new_foe {
            self.start_fight_against(key, operator)?;
        }
        Ok(self.fight().play(choice)?)
    }

    fn start_fight_against(&self, key: &str, operator: char) -> Result<(), String> {
        let mut fight = self.fight();
        let scenario = &fight.world.cast().scenario;
        let scenario = scenario.against(key).map_err(|error| error.to_string())?;

        let status = fight.world.status();
        let is_undecided = status.turns > 0 && status.outcome.is_none();
        if is_undecided && !fight.was_told_of_dropping {
            fight.was_told_of_dropping = true;
            fight.listener.said(&format!(
                "A move against a creature's key starts a new fight, so the undecided one is dropped. \
                 To go on with a fight, write: rabbit {operator} array"
            ));
        }

        let dice = fight.world.ledger().dice.clone();
        fight.change(FightChange::Start(scenario.into(), dice))
    }
}
