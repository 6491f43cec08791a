//! A fighter's numbers by slot: which of them a war can change, and the columns that hold those.

use std::ops::BitOr;

use crate::battle::Identity;
use crate::rules::lanes::set_lanes;
use crate::rules::{
    MAX_COUNTERS, MAX_HERO_MOVES, Move, MoveCounters, MoveRule, Profile, Rulebook, Side, Vitals,
};
use crate::scenario::FoeGroup;
use crate::war::shared::Shared;

pub(super) const LIFE: usize = 0;
pub(super) const BOMBS: usize = 1;
const GUARD: usize = 2;
const POISON: usize = 3;
const STUN: usize = 4;
pub(super) const COUNTERS: usize = 5;
pub(super) const USES: usize = COUNTERS + MAX_COUNTERS;
pub(super) const STRENGTH: usize = USES + MAX_HERO_MOVES;
pub(super) const CHARISMA: usize = STRENGTH + 1;
pub(super) const WEAPON: usize = STRENGTH + 2;
pub(super) const SLOTS: usize = STRENGTH + 3;

#[inline(always)]
pub(super) fn number<N>(vitals: &mut Vitals<N>, slot: usize) -> &mut N {
    let Vitals {
        life,
        bombs,
        guard,
        poison,
        stun,
        strength,
        charisma,
        weapon,
        counters: MoveCounters {
            values: counters,
            uses,
        },
        ..
    } = vitals;
    match slot {
        LIFE => life,
        BOMBS => bombs,
        GUARD => guard,
        POISON => poison,
        STUN => stun,
        COUNTERS..USES => &mut counters[slot - COUNTERS],
        USES..STRENGTH => &mut uses[slot - USES],
        STRENGTH => strength,
        CHARISMA => charisma,
        _ => weapon,
    }
}

/// A set of slots. A number outside its role's set stays as it was spawned, and is never read or written.
#[derive(Clone, Copy, Default)]
pub(in crate::war) struct Slots(u32);

impl BitOr for Slots {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<(usize, bool)> for Slots {
    fn from_iter<I: IntoIterator<Item = (usize, bool)>>(slots: I) -> Self {
        Self(
            slots
                .into_iter()
                .fold(0, |set, (slot, is_in)| set | u32::from(is_in) << slot),
        )
    }
}

impl Slots {
    pub fn iter(self) -> impl Iterator<Item = usize> {
        set_lanes(self.0.into())
    }

    /// What these creatures can change in their enemies.
    pub fn afflicted_by<'a>(
        rulebook: &Rulebook,
        enemies: impl Iterator<Item = &'a Profile>,
    ) -> Self {
        let afflicted = |MoveRule { effects, .. }: &MoveRule| {
            let counters = (COUNTERS..).zip(effects.inflict.each_ref().map(Option::is_some));
            counters.chain([
                (LIFE, true),
                (POISON, effects.poison.is_some()),
                (STUN, effects.stun.is_some()),
            ])
        };
        enemies
            .flat_map(|enemy| enemy.moves.iter())
            .flat_map(|&id| afflicted(rulebook.rule(id)))
            .collect()
    }

    pub fn changed_by_own_moves(rulebook: &Rulebook, profile: &Profile, side: Side) -> Self {
        let changed = profile.moves.iter().enumerate().flat_map(|(place, &id)| {
            let (MoveRule { effects, uses, .. }, is_hero) = (rulebook.rule(id), side == Side::Hero);
            let spent = is_hero.then_some([
                (USES + place, uses.is_some()),
                (BOMBS, id == Move::Bomb),
                (WEAPON, rulebook.rule_set.moves_set_weapon),
            ]);
            let counters = (COUNTERS..).zip(effects.set.each_ref().map(Option::is_some));
            counters
                .chain([(GUARD, effects.guard.is_some())])
                .chain(spent.into_iter().flatten())
        });
        changed.collect()
    }

    pub fn looted_from<'a>(foes: impl Iterator<Item = &'a FoeGroup>) -> Self {
        let loot = foes.map(|foe| foe.loot.0);
        loot.flat_map(|loot| {
            [
                (BOMBS, loot.bombs > 0),
                (STRENGTH, loot.strength > 0),
                (CHARISMA, loot.charisma > 0),
            ]
        })
        .collect()
    }
}

/// One slot of every row of a table.
#[derive(Clone, Copy, Default)]
pub(super) struct Column<'a> {
    pub words: Shared<'a>,
    words_a_row: usize,
}

impl Column<'_> {
    #[inline(always)]
    pub fn get(self, row: u32) -> i32 {
        self.words.get(row as usize * self.words_a_row)
    }

    #[inline(always)]
    pub fn set(self, row: u32, value: i32) {
        self.words.set(row as usize * self.words_a_row, value);
    }
}

/// One side's table.
pub(super) struct Columns<'a> {
    pub identity: &'a [Identity],
    pub slots: [Column<'a>; SLOTS],
}

impl<'a> Columns<'a> {
    /// The components come in the order of their slots. One that nothing changes may be empty.
    pub fn new(identity: &'a [Identity], components: [Shared<'a>; 10]) -> Self {
        const WIDTHS: [usize; 10] = [1, 1, 1, 1, 1, MAX_COUNTERS, MAX_HERO_MOVES, 1, 1, 1];
        let mut columns =
            components
                .into_iter()
                .zip(WIDTHS)
                .flat_map(|(Shared(words), words_a_row)| {
                    (0..words_a_row).map(move |first| Column {
                        words: Shared(words.get(first..).unwrap_or_default()),
                        words_a_row,
                    })
                });
        Self {
            identity,
            slots: [(); SLOTS].map(|()| columns.next().unwrap_or_default()),
        }
    }

    /// Where each component that holds one of these slots starts, and the words of its rows.
    pub fn extents(&self, slots: Slots) -> impl Iterator<Item = (*const i32, usize)> {
        let component = |slot| match slot {
            COUNTERS..USES => COUNTERS,
            USES..STRENGTH => USES,
            _ => slot,
        };
        let components: Slots = slots.iter().map(|slot| (component(slot), true)).collect();
        components.iter().map(|slot| {
            (
                self.slots[slot].words.0.as_ptr().cast(),
                self.slots[slot].words_a_row,
            )
        })
    }

    /// A creature, from how it was spawned and the numbers that may have changed since.
    #[inline(always)]
    pub fn read(&self, row: u32, mut spawned: Vitals<i32>, varying: Slots) -> Vitals<i32> {
        varying
            .iter()
            .for_each(|slot| *number(&mut spawned, slot) = self.slots[slot].get(row));
        spawned
    }

    #[inline(always)]
    pub fn write(&self, row: u32, vitals: &mut Vitals<i32>, varying: Slots) {
        varying
            .iter()
            .for_each(|slot| self.slots[slot].set(row, *number(vitals, slot)));
    }
}
