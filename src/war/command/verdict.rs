//! Whether a war is over, and who has won it.

use bevy::ecs::system::RunSystemOnce;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::morale::rout;
use super::orders::awaits_time;
use crate::rules::Side;
use crate::scenario::Goal;
use crate::war::census::Census;
use crate::war::field::{Battlefield, rectangle_of};
use crate::war::range::Reaches;
use crate::war::regiments::{Activity, Regiments};
use crate::war::war_tables::WarTables;

/// In so many steps everyone has had its turn, with the old maps and again with new ones.
const QUIET_STEPS: u64 = 2;
/// Those who press on try their other ways only now and then.
const QUIET_STEPS_IF_PRESSING: u64 = 64;

/// The side that has won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Winner {
    /// The regiments of heroes.
    Heroes,
    /// The regiments of arrays.
    Arrays,
}

impl Winner {
    fn of(side: Side) -> Self {
        match side {
            Side::Hero => Self::Heroes,
            Side::Array => Self::Arrays,
        }
    }
}

/// How a war stands when its play stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Ending {
    /// The loser is wiped out, or a vital regiment of it is.
    Won,
    /// The loser has only routed regiments left, or a vital one has routed.
    Routed,
    Goal,
    /// The scenario's own `limit` has decided it.
    Limit,
    /// Both sides have won, or lost, in one tick.
    Draw,
    /// Nothing can change any more.
    Stalemate,
    /// Terrain keeps all who are left from each other.
    CutOff,
    /// It is undecided after the ticks that it was given. This and the next end only its play.
    TickLimit,
    Interrupted,
}

#[derive(Resource, Clone, Copy, Default, Serialize, Deserialize)]
pub(in crate::war) struct WarVerdict {
    pub ending: Option<Ending>,
    pub winner: Option<Winner>,
    /// How many count towards the war's goal, if it has one.
    pub at_goal: Option<u64>,
    /// Whether nothing can change before the war's `limit`, or its next edit.
    pub is_still: bool,
}

impl WarVerdict {
    /// Whether it is over for good. An edit can bring a stalemate back to life.
    pub fn is_final(self) -> bool {
        self.ending
            .is_some_and(|ending| ending != Ending::Stalemate)
    }
}

pub(in crate::war) fn end_tick(mut census: ResMut<Census>, mut activity: ResMut<Activity>) {
    census.tick += 1;
    let has_changed = std::mem::take(&mut activity.has_changed);
    activity.quiet_ticks = if has_changed {
        0
    } else {
        activity.quiet_ticks + 1
    };
}

#[expect(clippy::too_many_arguments, reason = "a system")]
pub(in crate::war) fn judge(
    In(()): In<()>,
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    reaches: Res<Reaches>,
    census: Res<Census>,
    regiments: Res<Regiments>,
    activity: Res<Activity>,
    mut verdict: ResMut<WarVerdict>,
) {
    let referee = Referee {
        field: &field,
        war_tables: &war_tables,
        regiments: &regiments,
        tick: census.tick,
    };
    let at_goal = war_tables.goal.as_ref().map(|goal| referee.count_at(goal));
    let mut duties = regiments.iter().zip(&reaches.regiments);
    let is_anyone_pressing = duties.any(|(regiment, reach)| {
        regiment.census.standing() > 0 && regiment.duty.presses_on(reach.longest)
    });
    let quiet_steps = if is_anyone_pressing {
        QUIET_STEPS_IF_PRESSING
    } else {
        QUIET_STEPS
    };
    let is_quiet = activity.quiet_ticks > quiet_steps * war_tables.slowest_step;
    let is_still = (is_quiet || activity.is_harmless) && !referee.awaits_time();
    let can_only_walk =
        reaches.longest.iter().all(|&reach| reach <= 1) && war_tables.goal.is_none();

    let (ending, winner) = match (
        Side::BOTH.map(|side| referee.victory_of(side, at_goal)),
        war_tables.limit,
    ) {
        ([Some(_), Some(_)], _) => (Some(Ending::Draw), None),
        ([Some(ending), None], _) => (Some(ending), Some(Side::Hero)),
        ([None, Some(ending)], _) => (Some(ending), Some(Side::Array)),
        (_, Some(limit)) if census.tick >= limit.ticks => (Some(Ending::Limit), Some(limit.winner)),
        (_, None) if can_only_walk && (is_still || census.tick == 0) && referee.are_cut_off() => {
            (Some(Ending::CutOff), None)
        }
        (_, None) if is_still => (Some(Ending::Stalemate), None),
        _ => (None, None),
    };
    *verdict = WarVerdict {
        ending,
        winner: winner.map(Winner::of),
        at_goal,
        is_still,
    };
}

/// Routs and judges anew, after something other than a tick has changed the war.
pub(in crate::war) fn judge_after_change(world: &mut World) {
    if world.resource::<WarVerdict>().is_final() {
        return;
    }
    let tick = world.resource::<Census>().tick;
    world.resource_mut::<Activity>().note_outside_change(tick);
    let result = world.run_system_once_with(rout.pipe(judge), ());
    result.expect("the world has every resource of a war");
}

struct Referee<'a> {
    field: &'a Battlefield,
    war_tables: &'a WarTables,
    regiments: &'a Regiments,
    tick: u64,
}

impl Referee<'_> {
    /// How a side has won, if it has.
    fn victory_of(&self, side: Side, at_goal: Option<u64>) -> Option<Ending> {
        let goal = self
            .war_tables
            .goal
            .as_ref()
            .filter(|goal| goal.side == side);
        if goal.is_some_and(|goal| at_goal >= Some(goal.count)) {
            return Some(Ending::Goal);
        }

        let enemies = self.regiments.of_side(side.other());
        let enemies = enemies.filter(|(_, enemy)| enemy.census.mustered > 0);
        let ending = |has_routed| {
            Some(if has_routed {
                Ending::Routed
            } else {
                Ending::Won
            })
        };
        if enemies.clone().all(|(_, enemy)| enemy.census.is_beaten()) {
            return ending(enemies.clone().any(|(_, enemy)| enemy.census.is_routed()));
        }
        let mut vital = enemies.filter(|&(number, _)| self.war_tables.regiments[number].is_vital);
        let (_, beaten) = vital.find(|(_, enemy)| enemy.census.is_beaten())?;
        ending(beaten.census.is_routed())
    }

    /// Those of its side who stand in a goal and aren't routed.
    fn count_at(&self, goal: &Goal) -> u64 {
        let field = self.field;
        let mut count = 0;
        for creatures in field.creatures_within(goal.side, rectangle_of(&goal.area)) {
            for (regiment, members) in field.by_regiment(goal.side, creatures) {
                if !self.regiments[regiment].census.is_routed() {
                    count += u64::from(members.cells.count_ones());
                }
            }
        }
        count
    }

    /// Whether a regiment is still to come, or to be given its next order, at a set time.
    fn awaits_time(&self) -> bool {
        let mut regiments = self.regiments.iter().zip(&self.war_tables.regiments);
        regiments.any(|(regiment, plan)| {
            let is_expected = regiment.census.waiting > 0 && plan.arrives > self.tick;
            let is_on_field = regiment.census.standing() > 0;
            is_expected
                || (is_on_field
                    && awaits_time(
                        regiment,
                        &plan.orders,
                        self.tick,
                        self.war_tables.slowest_step,
                    ))
        })
    }

    /// Whether no hero can walk to any array, with nobody still to arrive.
    fn are_cut_off(&self) -> bool {
        let field = self.field;
        if field.terrain.is_bare()
            || self
                .regiments
                .iter()
                .any(|regiment| regiment.census.waiting > 0)
        {
            return false;
        }
        let island_of_tile = field.terrain.islands();
        let islands_of = |side| {
            let parts = field
                .creatures(side)
                .flat_map(|some| field.tiles.split(field.grid, some));
            parts.map(|(tile, _)| island_of_tile[field.tiles.index(tile)])
        };
        let of_heroes: HashSet<usize> = islands_of(Side::Hero).collect();
        !islands_of(Side::Array).any(|island| of_heroes.contains(&island))
    }
}
