//! What every task sees of a war while its creatures choose.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::act::Act;
use super::matchup::Matchups;
use super::roles::Role;
use crate::rules::lanes::Lanes;
use crate::rules::{Move, Side, Vital, Vitals};
use crate::scenario::Direction;
use crate::scenario::limits::MAX_BLAST;
use crate::war::columns::{ColumnAddress, Columns};
use crate::war::dice::{CellDice, TickUse};
use crate::war::facing::Bearing;
use crate::war::field::{Battlefield, Chunk, Occupants, cells};
use crate::war::range::{Engagement, Reaches, SightLines};
use crate::war::regiments::{RegimentState, Regiments};
use crate::war::war_tables::WarTables;

/// The side of the square of cells that a blast can cover.
pub(super) const BLAST_SIDE: i32 = 2 * MAX_BLAST + 1;

/// What no act changes.
#[derive(SystemParam)]
pub(in crate::war) struct ActContext<'w> {
    field: Res<'w, Battlefield>,
    occupants: Res<'w, Occupants>,
    war_tables: Res<'w, WarTables>,
    matchups: Res<'w, Matchups>,
    reaches: Res<'w, Reaches>,
    sight_lines: Res<'w, SightLines>,
}

impl ActContext<'_> {
    pub(super) fn scene<'a>(
        &'a self,
        tick: u64,
        columns: &'a Columns<'a>,
        regiments: &'a Regiments,
        is_watched: bool,
    ) -> ActScene<'a> {
        let war_tables = &*self.war_tables;
        let has_blasts = war_tables.rulebook.moves.iter().any(|rule| rule.blast > 0);
        let last_splash = if has_blasts {
            BLAST_SIDE.pow(2) as u8
        } else {
            0
        };
        let dice = |purpose| CellDice::new(war_tables.seed, tick, purpose);
        let is_contact_enough = |(number, regiment): (usize, &RegimentState)| {
            let reach = &self.reaches.regiments[number];
            let is_plain = reach.is_fixed && reach.longest == 1 && !regiment.census.is_routed();
            regiment.census.standing() == 0 || (is_plain && regiment.has_engaged)
        };
        let columns_read = *self
            .matchups
            .columns_read
            .lock()
            .expect("no thread panics with it");
        let addresses = |side: Side| {
            let table = columns.of(side);
            let read = columns_read[side as usize];
            let mut addresses = vec![ColumnAddress::of(table.identities)];
            addresses.extend(table.addresses(read.vitals));
            addresses.extend(read.traits.then(|| ColumnAddress::of(table.traits)));
            if side == Side::Array {
                addresses.extend(
                    columns
                        .pattern_places
                        .map(|places| ColumnAddress::of(places.0)),
                );
            }
            addresses
        };

        ActScene {
            columns_read: Side::BOTH.map(addresses),
            field: &self.field,
            war_tables,
            matchups: &self.matchups,
            columns,
            regiments,
            engagement: Engagement {
                field: &self.field,
                occupants: &self.occupants,
                columns,
                war_tables,
                reaches: &self.reaches,
                sight_lines: &self.sight_lines,
            },
            is_watched,
            is_contact_enough: Side::BOTH
                .map(|side| regiments.of_side(side).all(is_contact_enough)),
            neighbours: Direction::ALL.map(|direction| self.field.grid.neighbours(direction)),
            contact_dice: dice(TickUse::Contacts),
            target_dice: dice(TickUse::Targets),
            nearer_dice: dice(TickUse::NearerTargets),
            blow_dice: (0..=last_splash).map(TickUse::Blow).map(dice).collect(),
        }
    }
}

pub(super) struct ActScene<'a> {
    pub field: &'a Battlefield,
    pub war_tables: &'a WarTables,
    pub matchups: &'a Matchups,
    pub columns: &'a Columns<'a>,
    pub regiments: &'a Regiments,
    pub engagement: Engagement<'a>,
    /// By [`Side`].
    columns_read: [Vec<ColumnAddress>; 2],
    pub is_watched: bool,
    /// By [`Side`]: whether its engaged are just those in contact, which spares sorting them by regiment.
    pub is_contact_enough: [bool; 2],
    /// By [`Direction`].
    pub neighbours: [[i32; cells::COUNT]; 4],
    pub contact_dice: CellDice,
    pub target_dice: CellDice,
    pub nearer_dice: CellDice,
    /// By [`Act::splash`]. An act has those of its actor's cell.
    pub blow_dice: Vec<CellDice>,
}

impl ActScene<'_> {
    /// The blocks of a chunk in which some of a side may be engaged.
    #[inline(always)]
    pub fn blocks_in_reach(&self, side: Side, chunk: Chunk) -> u64 {
        let held = self.field.blocks_held(side, chunk);
        let reach = self.engagement.reaches.longest[side as usize];
        if held == 0 || reach == 0 {
            return 0;
        }
        held & self.field.blocks_near(side.other(), chunk, reach)
    }

    /// Asks for the rows of a block's actors, to arrive while the rest of its chunk is being listed.
    #[inline(always)]
    pub fn prefetch_actors<L: Lanes>(&self, lanes: L, side: Side, acts: &[Act]) {
        let mut first = u32::MAX;
        let mut last = 0;
        for act in acts {
            first = first.min(act.actor);
            last = last.max(act.actor);
        }
        // They were spawned one after another, but may have strayed or been moved into the rows of the dead.
        let are_together = last.wrapping_sub(first) < 2 * acts.len() as u32;
        for column in &self.columns_read[side as usize] {
            if are_together {
                column.prefetch(lanes, first, last + 1 - first);
            } else {
                for act in acts {
                    lanes.prefetch(column.of_row(act.actor));
                }
            }
        }
    }

    #[inline(always)]
    pub fn role_of(&self, side: Side, row: u32) -> &Role {
        self.matchups
            .role(self.war_tables, self.columns.of(side).cast_id(row))
    }

    /// Among all of a head's moves, the place of the one that it means to play.
    #[inline(always)]
    pub fn place_intended(&self, head: u32) -> usize {
        let place = self.columns.pattern_place(head);
        if !self.war_tables.has_reactions {
            return place;
        }
        let intent = self.columns.heads.column(Vital::Intent).get(head);
        self.role_of(Side::Array, head)
            .place_intended(place, intent)
    }

    /// Whether the head that makes an act could play this move in it.
    #[inline(always)]
    pub fn can_head_play(&self, role: &Role, act: &Act, played: Move) -> bool {
        let left = |cost| self.columns.heads.column(cost).get(act.actor);
        role.can_play(&self.war_tables.rulebook, played, act.nearest(), left)
    }

    /// Those in which anyone may be engaged.
    pub fn chunks_in_reach(&self) -> Vec<Chunk> {
        let mut chunks = self.field.chunks_held_by_either();
        chunks.retain(|&chunk| {
            Side::BOTH
                .iter()
                .any(|&side| self.blocks_in_reach(side, chunk) != 0)
        });
        chunks
    }

    /// A creature's numbers, read from its row.
    pub fn vitals_of(&self, side: Side, row: u32) -> Vitals<i32> {
        let role = self.role_of(side, row);
        self.columns
            .of(side)
            .read(row, role.creature.foe.vitals, role.varying)
    }

    /// The same act, on the creature that stands at an offset from its actor's cell.
    #[inline(always)]
    pub fn aim(&self, act: Act, cell: IVec2, offset: IVec2) -> Act {
        let target = self.engagement.occupants.at(self.field.grid, cell + offset);
        act.aimed_at(target, offset, Bearing::of(-offset))
    }

    /// The index of the matchup between a hero and a head, by their rows.
    #[inline(always)]
    pub fn matchup_of(&self, actor: Side, hero: u32, head: u32, pattern_place: usize) -> usize {
        let cast_ids = [
            self.columns.heroes.cast_id(hero),
            self.columns.heads.cast_id(head),
        ];
        self.matchups.index(actor, cast_ids, pattern_place)
    }
}
