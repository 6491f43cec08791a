//! Notices a fight that goes on although nobody in it can be harmed.

use bevy::prelude::*;

use super::matchup::Matchups;
use crate::battle::Poison;
use crate::rules::TriggerRule;
use crate::war::census::Census;
use crate::war::components::OnField;
use crate::war::field::Battlefield;
use crate::war::regiments::{Activity, Duty, Regiments};
use crate::war::war_tables::WarTables;

/// A crowd that fights never comes to rest, so it is given the time to walk round the field.
#[expect(clippy::too_many_arguments, reason = "a system")]
pub(in crate::war) fn notice_harmless_fight(
    In(()): In<()>,
    field: Res<Battlefield>,
    war_tables: Res<WarTables>,
    matchups: Res<Matchups>,
    census: Res<Census>,
    regiments: Res<Regiments>,
    mut activity: ResMut<Activity>,
    poisons: Query<&Poison, OnField>,
) {
    let patience = 2 * field.grid.size.element_sum() as u64 * war_tables.slowest_step;
    let is_time_to_look = (census.tick + 1 - activity.last_event).is_multiple_of(patience);
    let is_under_way = |duty| matches!(duty, Duty::Go(_) | Duty::Flee);
    let may_harm =
        |rule: &TriggerRule| rule.effects.damage.is_some() || rule.effects.poison.is_some();
    let mut on_field = regiments
        .iter()
        .filter(|regiment| regiment.census.standing() > 0);

    activity.is_harmless = is_time_to_look
        && war_tables.goal.is_none()
        && !on_field.any(|regiment| is_under_way(regiment.duty))
        && !war_tables.rulebook.triggers.iter().any(may_harm)
        && poisons.iter().all(|poison| poison.0 == 0)
        && !(0..matchups.count).any(|index| {
            let matchup = matchups.get(index, &war_tables);
            let is_left = |regiment: usize| !regiments[regiment].census.is_beaten();
            is_left(matchup.actor.regiment)
                && is_left(matchup.target.regiment)
                && matchup.may_harm()
        });
}
