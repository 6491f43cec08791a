//! What a regiment is told to do, and the text that says it.

use serde::{Deserialize, Serialize};

use super::order_words::written_name;

/// In it, a regiment goes by its place in [`Armies::all`](super::Armies::all).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Order {
    pub task: OrderTask,
    /// What ends it before its task is done.
    pub until: Option<Until>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OrderTask {
    /// The nearest enemy.
    Attack,
    AttackRegiment(usize),
    /// To an open cell: its column and its row.
    Go([u32; 2]),
    Hold,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Until {
    Tick(u64),
    /// In cells.
    EnemyWithin(u32),
    LostPercent(u32),
    /// A regiment of either side.
    Engaged(usize),
}

impl Order {
    /// Whether no later order can follow it.
    pub fn is_endless(self) -> bool {
        matches!(self.task, OrderTask::Attack | OrderTask::Hold) && self.until.is_none()
    }

    /// The places of the regiments that it names.
    #[cfg(feature = "gui")]
    pub fn named_regiments(self) -> impl Iterator<Item = usize> {
        let attacked = match self.task {
            OrderTask::AttackRegiment(place) => Some(place),
            _ => None,
        };
        let awaited = match self.until {
            Some(Until::Engaged(place)) => Some(place),
            _ => None,
        };
        attacked.into_iter().chain(awaited)
    }

    /// The canonical text, which reads back as this order. `names` gives a regiment's by its place.
    pub fn text(self, names: &impl Fn(usize) -> String) -> String {
        let name = |place| written_name(&names(place));
        let task = match self.task {
            OrderTask::Attack => "attack".into(),
            OrderTask::AttackRegiment(place) => format!("attack {}", name(place)),
            OrderTask::Go([x, y]) => format!("go {x},{y}"),
            OrderTask::Hold => "hold".into(),
        };
        match self.until {
            None => task,
            Some(Until::Tick(tick)) => format!("{task} until tick {tick}"),
            Some(Until::EnemyWithin(cells)) => format!("{task} until enemy within {cells}"),
            Some(Until::LostPercent(percent)) => format!("{task} until lost {percent}%"),
            Some(Until::Engaged(place)) => format!("{task} until {} engaged", name(place)),
        }
    }

    /// Likewise for a regiment's whole list.
    pub fn list_text(orders: &[Self], names: &impl Fn(usize) -> String) -> String {
        let texts: Vec<String> = orders.iter().map(|order| order.text(names)).collect();
        texts.join("; ")
    }
}
