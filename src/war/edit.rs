//! What a player or an analyst changes between two ticks. Saved wars store these types.

use serde::{Deserialize, Serialize};

use crate::battle::CreatureId;
use crate::scenario::{Direction, Order};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TimedEdit {
    /// It is made once so many ticks have been played.
    pub tick: u64,
    pub edit: WarEdit,
}

/// A regiment goes by its number: the heroes' from 0, and then the arrays'.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WarEdit {
    /// Sets a stat, or a gauge that is no trait, by its name. A life of 0 kills.
    Creature {
        id: CreatureId,
        number: String,
        value: i64,
    },
    /// Likewise for all of a regiment who are on the field.
    Members {
        regiment: usize,
        number: String,
        value: i64,
    },
    /// In place of those that it has.
    Orders {
        regiment: usize,
        orders: Vec<Order>,
    },
    /// After those that it has, but before a last one that would never end.
    QueueOrder {
        regiment: usize,
        order: Order,
    },
    Facing {
        regiment: usize,
        facing: Direction,
    },
    Shock {
        regiment: usize,
        shock: u64,
    },
}
