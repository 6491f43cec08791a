//! What a watcher can read between ticks. A war keeps none of it for the watcher's sake.

use bevy::math::{IRect, IVec2};

use super::casualties::Fate;
use super::command::WarVerdict;
use super::components::{CreatureRef, Position};
use super::deaths::Deaths;
use super::field::{Battlefield, BlockCells, Chunk, Occupants, Whereabouts, cells, rectangle_of};
use super::fight::Contacts;
use super::ledger::{DamageLedger, DamageTotal};
use super::lives::Lives;
use super::regiments::Regiments;
pub(crate) use super::regiments::{Duty, RegimentState};
use super::together::Pending;
use super::war_tables::WarTables;
use super::world::War;
use crate::rules::lanes::set_lanes;
use crate::rules::{Move, Side};
use crate::scenario::Melee;
use crate::scenario::terrain::Area;

/// An attack that the last tick made, whether or not it hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeenBlow {
    /// The attacker's.
    pub side: Side,
    pub from: Position,
    pub to: Position,
    /// `None` in a melee in turns, where it stands for a hero's move and the head's answer.
    pub by: Option<Move>,
}

impl War {
    /// Visits those who stand in an area, each with its row in its side's table. They come in bands
    /// of a few rows, from north to south.
    #[inline(always)]
    pub(crate) fn each_within(&self, area: &Area, mut visit: impl FnMut(Position, Side, usize)) {
        let field = self.world().resource::<Battlefield>();
        let occupants = self.world().resource::<Occupants>();
        if area.cells() == 0 {
            return;
        }
        for inside in field.grid.cut(rectangle_of(area)) {
            let corner = field.grid.corner(inside.block);
            let rows = occupants.in_block(field.grid, inside.block);
            for side in Side::BOTH {
                for bit in set_lanes(field.held(side, inside.block) & inside.cells) {
                    visit(
                        Position::of(corner + cells::offset_of(bit)),
                        side,
                        rows[bit] as usize,
                    );
                }
            }
        }
    }

    /// Visits the last tick's attacks that start or end in an area. A blast counts as one.
    pub(crate) fn each_blow_within(&self, area: &Area, mut visit: impl FnMut(SeenBlow)) {
        let grid = self.world().resource::<Battlefield>().grid;
        let rectangle = rectangle_of(area);
        let mut visit_if_inside = |side, from: IVec2, to: IVec2, by| {
            if rectangle.contains(from) || rectangle.contains(to) {
                visit(SeenBlow {
                    side,
                    from: Position::of(from),
                    to: Position::of(to),
                    by,
                });
            }
        };

        if let Some(pending) = self.world().get_resource::<Pending>() {
            // No range is longer than a chunk.
            let [first, last] =
                [rectangle.min, rectangle.max].map(|cell| grid.block_of(cell).chunk().0);
            let is_near = |chunk: Chunk| {
                IRect::from_corners(first, last)
                    .inflate(1)
                    .contains(chunk.0)
            };
            for act in pending.seen(is_near).filter(|act| act.strikes) {
                visit_if_inside(act.side, act.from.cell(), act.to.cell(), Some(act.by));
            }
        }
        if let Some(contacts) = self.world().get_resource::<Contacts>() {
            for (arrays, facing) in contacts.attacked() {
                for bit in
                    set_lanes(arrays.cells & grid.cells_within(arrays.block, rectangle.inflate(1)))
                {
                    let array = grid.corner(arrays.block) + cells::offset_of(bit);
                    visit_if_inside(Side::Hero, array - cells::unit_step(facing), array, None);
                }
            }
        }
    }

    /// The cell and cast id of each hero or array that fell in the last tick.
    pub(crate) fn last_fallen(&self) -> impl Iterator<Item = (Position, u32)> {
        let removed = self.world().resource::<Deaths>().removed();
        let fallen = removed.filter(|removal| matches!(removal.fate, Fate::Fell { .. }));
        fallen.map(|removal| (removal.position, removal.cast_id))
    }

    /// Each regiment as it is now. The heroes' come first.
    pub(crate) fn regiment_states(&self) -> &[RegimentState] {
        self.world().resource::<Regiments>()
    }

    /// The regiments that have been engaged, less those for which that `is_known`.
    pub(super) fn newly_engaged(&self, is_known: &[bool]) -> Vec<usize> {
        let field = self.world().resource::<Battlefield>();
        let whereabouts = Whereabouts::new(field);
        // A melee in turns notes contact only for those whom an order waits for.
        let is_unnoted = self.world().resource::<WarTables>().melee == Melee::Turns;
        let has_fought = |number: usize, state: &RegimentState| {
            let side = state.census.side;
            let touches = |some: &BlockCells| {
                let beside_enemies = field.next_to(side.other(), some.block);
                beside_enemies.iter().any(|cells| cells & some.cells != 0)
            };
            self.census().turns > 0
                && (state.census.creatures_lost > 0
                    || (state.census.standing() > 0
                        && whereabouts.members(side, number).iter().any(touches)))
        };

        let mut engaged = Vec::new();
        for (number, state) in self.regiment_states().iter().enumerate() {
            if !is_known[number] && (state.has_engaged || (is_unnoted && has_fought(number, state)))
            {
                engaged.push(number);
            }
        }
        engaged
    }

    pub(crate) fn kept_lives(&self) -> &Lives {
        self.lives().expect("a watched war's plan asks for lives")
    }

    /// Of a creature that has come onto the field, whether or not it is still there.
    pub(crate) fn cast_id_of(&self, who: CreatureRef) -> u32 {
        let first = self.kept_lives().arrivals[who.id.0 as usize].cast_id;
        if who.place == 0 {
            return first;
        }
        let entry = self
            .world()
            .resource::<WarTables>()
            .entry_at(first, who.place);
        entry.expect("its array has that place")
    }

    /// How many count towards the war's goal, if it has one.
    pub(crate) fn count_at_goal(&self) -> Option<u64> {
        self.world().resource::<WarVerdict>().at_goal
    }

    /// A copy of who has harmed whom, if the plan asked for detail.
    pub(crate) fn damage_ledger(&self) -> Option<DamageLedger> {
        let ledger = self.world().get_resource::<DamageLedger>()?;
        Some(ledger.of_attackers(|_| true))
    }

    /// The harm done by the attackers whose cast ids are chosen, if the plan asked for detail.
    pub(crate) fn damage_by(&self, is_chosen: impl Fn(u32) -> bool) -> Option<Vec<DamageTotal>> {
        let ledger = self.world().get_resource::<DamageLedger>()?;
        let cast = self.world().resource();
        Some(ledger.of_attackers(is_chosen).totals(cast))
    }
}
