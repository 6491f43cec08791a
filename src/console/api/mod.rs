//! What scripts can see and do.

/// A closure for Rhai, with its own clone of the host.
macro_rules! with {
    ($host:ident, $closure:expr) => {{
        let $host = Arc::clone($host);
        $closure
    }};
}

mod changes;
mod handles;
mod properties;
mod questions;
mod turns;

use std::sync::Arc;

use rhai::Engine;

use super::fight::FightListener;
use super::host::ScriptHost;

pub(super) fn register<L: FightListener>(engine: &mut Engine, host: &Arc<ScriptHost<L>>) {
    handles::register(engine, host);
    properties::register(engine, host);
    questions::register(engine, host);
    turns::register(engine, host);
    changes::register(engine, host);

    engine.on_print(with!(host, move |text| host.say(text)));
    engine.on_debug(with!(host, move |text, _, _| host.say(text)));
}
