//! What every task sees of a war while its creatures act.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::acts::Act;
use super::impacts::SharedImpacts;
use super::matchup::Matchups;
use super::roles::Role;
use crate::battle::Identity;
use crate::rules::Side;
use crate::scenario::limits::MAX_BLAST;
use crate::war::columns::Columns;
use crate::war::dice::{NumberedDice, TickUse};
use crate::war::field::{Battlefield, Occupants};
use crate::war::range::{Engagement, Reaches, SightLines};
use crate::war::regiments::Regiments;
use crate::war::war_tables::WarTables;

/// The side of the square of cells that a blast can cover.
pub(super) const BLAST_SIDE: i32 = 2 * MAX_BLAST + 1;

/// What no act changes.
#[derive(SystemParam)]
pub(in crate::war) struct ActContext<'w> {
    pub(super) field: Res<'w, Battlefield>,
    occupants: Res<'w, Occupants>,
    pub(super) war_tables: Res<'w, WarTables>,
    pub(super) matchups: Res<'w, Matchups>,
    pub(super) reaches: Res<'w, Reaches>,
    sight_lines: Res<'w, SightLines>,
}

impl ActContext<'_> {
    pub(super) fn scene<'a>(
        &'a self,
        tick: u64,
        columns: &'a Columns<'a>,
        regiments: &'a Regiments,
        impacts: [SharedImpacts<'a>; 2],
    ) -> ActScene<'a> {
        let war_tables = &*self.war_tables;
        let has_blasts = war_tables.rulebook.moves.iter().any(|rule| rule.blast > 0);
        let last_splash = if has_blasts {
            BLAST_SIDE.pow(2) as u8
        } else {
            0
        };
        let dice_of = |splash| NumberedDice::new(war_tables.seed, tick, TickUse::Blow(splash));
        ActScene {
            field: &self.field,
            war_tables,
            matchups: &self.matchups,
            columns,
            regiments,
            impacts,
            engagement: Engagement {
                field: &self.field,
                occupants: &self.occupants,
                columns,
                war_tables,
                reaches: &self.reaches,
                sight_lines: &self.sight_lines,
            },
            blow_dice: (0..=last_splash).map(dice_of).collect(),
        }
    }
}

pub(super) struct ActScene<'a> {
    pub field: &'a Battlefield,
    pub war_tables: &'a WarTables,
    pub matchups: &'a Matchups,
    pub columns: &'a Columns<'a>,
    pub regiments: &'a Regiments,
    /// By [`Side`].
    pub impacts: [SharedImpacts<'a>; 2],
    pub engagement: Engagement<'a>,
    /// By [`Act::splash`]. They are numbered by creature id.
    pub blow_dice: Vec<NumberedDice>,
}

impl ActScene<'_> {
    #[inline(always)]
    pub fn role_of(&self, side: Side, row: u32) -> &Role {
        let cast_id = self.columns.of(side).cast_id(row);
        &self.matchups.roles[self.war_tables.cast_place(cast_id)]
    }

    /// The same act, on the creature that stands at an offset from its actor.
    #[inline(always)]
    pub fn aim(&self, act: Act, offset: IVec2) -> Act {
        let target = self
            .engagement
            .occupants
            .at(self.field.grid, act.from.cell() + offset);
        act.aimed_at(target, offset)
    }

    /// The index of the matchup between a hero and a head, by their rows.
    #[inline(always)]
    pub fn matchup_of(&self, actor: Side, hero: u32, head: u32, pattern_place: usize) -> usize {
        let regiment = Identity::hero_regiment(self.columns.heroes.cast_id(hero));
        let foe = self.war_tables.foe(self.columns.heads.cast_id(head));
        self.matchups
            .index(actor, regiment, foe.first_pattern_index + pattern_place)
    }
}
