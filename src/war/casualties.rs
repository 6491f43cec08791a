//! Who has died or fled in this tick, and is still to be taken off the field.

use bevy::prelude::*;

use super::components::CreatureRef;
use super::war_tables::WarTables;
use crate::rules::Side;

#[derive(Resource, Default)]
pub(super) struct Casualties {
    /// By [`Side`].
    pub leavers: [Vec<Leaver>; 2],
    pub kills: Vec<Kill>,
    /// Each hero who has died, by its row, with its killer.
    pub dead_heroes: Vec<(u32, Option<CreatureRef>)>,
}

/// A hero or a whole array that leaves the field.
#[derive(Clone, Copy)]
pub(super) struct Leaver {
    /// In its side's table.
    pub row: u32,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// With the highest `flank` of the blows that hit it.
    Fell { flank: u8 },
    /// With the foes that were left in it, if it is an array.
    Fled { foes: u32 },
}

/// A head's death. Its life, conditions and place are already those of its successor.
pub(super) struct Kill {
    pub row: u32,
    pub regiment: u32,
    /// That of the dead, in its array.
    pub place: u32,
    pub killer: Option<CreatureRef>,
    /// The entry of the creature that steps up.
    pub successor: Option<u32>,
}

impl Casualties {
    pub fn clear(&mut self) {
        self.leavers.iter_mut().for_each(Vec::clear);
        self.kills.clear();
        self.dead_heroes.clear();
    }

    /// Adds another's, and leaves it empty.
    pub fn append(&mut self, other: &mut Self) {
        for (own, more) in self.leavers.iter_mut().zip(&mut other.leavers) {
            own.append(more);
        }
        self.kills.append(&mut other.kills);
        self.dead_heroes.append(&mut other.dead_heroes);
    }

    pub fn add_dead_hero(&mut self, row: u32, flank: u8, killer: Option<CreatureRef>) {
        self.dead_heroes.push((row, killer));
        let fate = Fate::Fell { flank };
        self.leavers[Side::Hero as usize].push(Leaver { row, fate });
    }

    /// Returns the entry of the next creature in the array.
    pub fn add_kill(&mut self, war_tables: &WarTables, dead: DeadHead) -> Option<u32> {
        let DeadHead {
            row,
            entry,
            place,
            flank,
            killer,
        } = dead;
        let successor = war_tables.entry_at(entry, place + 1);
        self.kills.push(Kill {
            row,
            regiment: war_tables.foe(entry).regiment as u32,
            place,
            killer,
            successor,
        });
        if successor.is_none() {
            let fate = Fate::Fell { flank };
            self.leavers[Side::Array as usize].push(Leaver { row, fate });
        }
        successor
    }
}

#[derive(Clone, Copy)]
pub(super) struct DeadHead {
    pub row: u32,
    /// Any entry of its array.
    pub entry: u32,
    pub place: u32,
    pub flank: u8,
    /// It is known only if the war keeps detail.
    pub killer: Option<CreatureRef>,
}
