//! What the timeline, the stories and the news call things.

use super::worker::{KnownCreature, RegimentEvent, WarPause};
use crate::battle::CreatureId;
use crate::scenario::{Armies, Order};
use crate::survey::Population;
use crate::text::{grouped, shortened};
use crate::war::WarEdit;
use crate::war::chronicle::Milestone;
use crate::war::timeline::WarCourse;

pub fn course_name(course: WarCourse) -> &'static str {
    match course {
        WarCourse::First => "First course",
        WarCourse::Branch => "Branch",
    }
}

/// A hero, or a whole array.
pub fn creature_name(population: &Population, cast_id: u32, id: CreatureId) -> String {
    let name = shortened(&population.cast.creature(cast_id).name, 24);
    format!("{name} {}", id.0)
}

pub fn known_name(population: &Population, known: KnownCreature) -> String {
    let name = creature_name(population, known.cast_id, known.who.id);
    match known.who.place {
        0 | 1 => name,
        place => format!("{name}, foe {place}"),
    }
}

fn regiment_name(armies: &Armies, regiment: usize) -> String {
    shortened(&armies.name_at(regiment), 20)
}

fn happening(armies: &Armies, event: RegimentEvent) -> String {
    let happened = match event.kind {
        Milestone::Arrived => "arrived",
        Milestone::Engaged => "engaged",
        Milestone::FirstLoss => "took a first loss",
        Milestone::Halved => "halved",
        Milestone::Routed => "routed",
        Milestone::WipedOut => "wiped out",
    };
    format!("{} {happened}", regiment_name(armies, event.regiment))
}

pub fn describe_event(armies: &Armies, event: RegimentEvent) -> String {
    format!(
        "{} at tick {}",
        happening(armies, event),
        grouped(event.tick)
    )
}

pub fn describe_pause(armies: &Armies, population: &Population, pause: &WarPause) -> String {
    const EVENTS_NAMED: usize = 2;

    let events = pause.events.iter().take(EVENTS_NAMED);
    let mut causes: Vec<String> = events.map(|&event| happening(armies, event)).collect();
    if pause.events.len() > EVENTS_NAMED {
        causes.push(format!("{} more", pause.events.len() - EVENTS_NAMED));
    }
    if let Some(matches) = pause.new_matches {
        let first = creature_name(population, matches.first.cast_id, matches.first.id);
        causes.push(match matches.count - 1 {
            0 => format!("{first} came to match the filter"),
            more => format!(
                "{first} and {} more came to match the filter",
                grouped(more)
            ),
        });
    }
    format!(
        "Paused at tick {}: {}",
        grouped(pause.tick),
        causes.join("; ")
    )
}

pub fn describe_edit(armies: &Armies, edit: &WarEdit) -> String {
    let names = |place| armies.name_at(place);
    let (regiment, change) = match *edit {
        WarEdit::Creature {
            id,
            ref number,
            value,
        } => {
            return format!("creature {}: {number} {}", id.0, grouped(value));
        }
        WarEdit::Members {
            regiment,
            ref number,
            value,
        } => (regiment, format!("each has {number} {}", grouped(value))),
        WarEdit::Orders {
            regiment,
            ref orders,
        } if orders.is_empty() => (regiment, "attack".into()),
        WarEdit::Orders {
            regiment,
            ref orders,
        } => (regiment, Order::list_text(orders, &names)),
        WarEdit::QueueOrder { regiment, order } => {
            (regiment, format!("then {}", order.text(&names)))
        }
        WarEdit::Facing { regiment, facing } => (regiment, format!("faces {}", facing.name())),
        WarEdit::Shock { regiment, shock } => (regiment, format!("shock {}", grouped(shock))),
    };
    format!(
        "{}: {}",
        regiment_name(armies, regiment),
        shortened(&change, 80)
    )
}
