//! The functions that ask about the fight, and change nothing in it.

use std::sync::Arc;
use std::time::Duration;

use rhai::{Engine, Map};

use crate::battle::{Battle, BattleInternals, Outcome};
use crate::console::builtins::ScriptError;
use crate::console::describe;
use crate::console::fight::FightListener;
use crate::console::host::ScriptHost;
use crate::console::words::HELP;
use crate::odds::{Limits, solve};
use crate::strategy::Strategy;

const ODDS_TIME: Duration = Duration::from_secs(6);
const ODDS_TOLERANCE: f64 = 1e-5;

pub fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    engine
        .register_fn("help", with!(host, move || host.say(HELP)))
        .register_fn("status", with!(host, move || host.say_status()))
        .register_fn("turn", with!(host, move || host.turns()))
        .register_fn("won", with!(host, move || host.ended_in(Outcome::Won)))
        .register_fn("lost", with!(host, move || host.ended_in(Outcome::Lost)))
        .register_fn("odds", with!(host, move || host.odds(None)))
        .register_fn(
            "odds",
            with!(host, move |rules: &str| host.odds(Some(rules))),
        );
}

impl<L: FightListener> ScriptHost<L> {
    fn say_status(&self) {
        let status = describe::status(&self.fight().world);
        self.say(&status);
    }

    fn turns(&self) -> i64 {
        self.fight().world.ledger().record.turns() as i64
    }

    fn ended_in(&self, outcome: Outcome) -> bool {
        self.fight().world.ledger().outcome == Some(outcome)
    }

    /// The chance to win from here, by a strategy or else by best play.
    fn odds(&self, rules: Option<&str>) -> Result<Map, ScriptError> {
        let mut fight = self.fight();
        fight.marks.hinted = true;
        let lineup = fight.world.lineup();
        let scenario = &fight.world.cast().scenario;
        let stop = &self.watchdog.stop;

        let strategy = match rules {
            Some(rules) => {
                Some(Strategy::parse(rules, scenario).map_err(|error| error.to_string())?)
            }
            None => None,
        };
        if let Some(strategy) = &strategy {
            stop.warnings()
                .extend(strategy.dead_rules(scenario, &lineup));
        }
        let limits = Limits {
            time: ODDS_TIME.min(self.watchdog.time_left()),
            tolerance: ODDS_TOLERANCE,
            ..Limits::default()
        };
        let solution = solve(&lineup, strategy.as_ref(), &limits, stop);

        let mut odds = Map::new();
        odds.insert("lower".into(), solution.chance().lower.into());
        odds.insert("upper".into(), solution.chance().upper.into());
        if strategy.is_none()
            && let Some(choice) = solution.best_move()
        {
            odds.insert("best_move".into(), scenario.rulebook().token(choice).into());
        }
        Ok(odds)
    }
}
