//! The creatures' component columns, by the number of a creature's that each holds.

use super::components::CreatureRef;
use super::shared::SharedColumn;
use crate::battle::{Identity, LootedTriggers, Traits};
use crate::rules::lanes::{Lanes, WORDS_A_LINE};
use crate::rules::{
    LIFE_CAP, MAX_TRIGGERS, Profile, Rulebook, Side, TriggerList, Vital, VitalSet, Vitals,
};

/// Both sides' tables, lent to every task at once.
pub(super) struct Columns<'a> {
    pub heroes: SideColumns<'a>,
    pub heads: SideColumns<'a>,
    /// Each head's place in its array, from 1.
    pub array_places: SharedColumn<'a>,
    /// `None` where every foe only retaliates.
    pub pattern_places: Option<SharedColumn<'a>>,
}

impl<'a> Columns<'a> {
    #[inline(always)]
    pub fn of(&self, side: Side) -> &SideColumns<'a> {
        match side {
            Side::Hero => &self.heroes,
            Side::Array => &self.heads,
        }
    }

    pub fn of_mut(&mut self, side: Side) -> &mut SideColumns<'a> {
        match side {
            Side::Hero => &mut self.heroes,
            Side::Array => &mut self.heads,
        }
    }

    #[inline(always)]
    pub fn array_place(&self, head: u32) -> u32 {
        self.array_places.get(head as usize) as u32
    }

    #[inline(always)]
    pub fn creature(&self, side: Side, row: u32) -> CreatureRef {
        CreatureRef {
            id: self.of(side).identities[row as usize].id,
            place: match side {
                Side::Hero => 0,
                Side::Array => self.array_place(row),
            },
        }
    }

    #[inline(always)]
    pub fn set_array_place(&self, head: u32, place: u32) {
        self.array_places.set(head as usize, place as i32);
    }

    /// The next foe of a head's array takes its row, unhurt. `varying` are the numbers that the dead
    /// may have left other than they should be.
    pub fn step_up(&self, head: u32, successor: &Vitals<i32>, varying: VitalSet) {
        self.heads.write(head, successor, varying);
        self.set_array_place(head, self.array_place(head) + 1);
        self.set_pattern_place(head, 0);
        self.heads
            .set_looted_triggers(head, LootedTriggers::default());
    }

    #[inline(always)]
    pub fn pattern_place(&self, head: u32) -> usize {
        match self.pattern_places {
            Some(places) => places.get(head as usize) as usize,
            None => 0,
        }
    }

    #[inline(always)]
    pub fn set_pattern_place(&self, head: u32, place: usize) {
        match self.pattern_places {
            Some(places) => places.set(head as usize, place as i32),
            None => debug_assert_eq!(place, 0, "a pattern of one move has one place"),
        }
    }
}

/// One side's table.
pub(super) struct SideColumns<'a> {
    pub identities: &'a [Identity],
    /// Empty where creatures have no conditions.
    pub traits: &'a mut [Traits],
    /// Empty where no rule reacts.
    pub looted_triggers: SharedColumn<'a>,
    /// By [`Vital::index`]. That of a number that nothing changes may be empty.
    vitals: [VitalColumn<'a>; Vital::COUNT],
}

/// One number of every row of a table.
#[derive(Clone, Copy, Default)]
pub(super) struct VitalColumn<'a> {
    /// From this number of the first row on.
    words: SharedColumn<'a>,
    /// More than 1 where a component holds several numbers.
    words_a_row: usize,
}

impl<'a> SideColumns<'a> {
    /// A table with no component yet.
    pub fn new(identities: &'a [Identity]) -> Self {
        Self {
            identities,
            traits: &mut [],
            looted_triggers: SharedColumn::default(),
            vitals: [VitalColumn::default(); Vital::COUNT],
        }
    }

    #[inline(always)]
    pub fn cast_id(&self, row: u32) -> u32 {
        self.identities[row as usize].cast_id
    }

    #[inline(always)]
    pub fn max_life(&self, row: u32) -> i32 {
        if self.has(Vital::MaxLife) {
            self.column(Vital::MaxLife).get(row)
        } else {
            LIFE_CAP
        }
    }

    /// A creature's own, and any from loot.
    #[inline(always)]
    pub fn triggers(&self, row: u32, profile: &Profile, rulebook: &Rulebook) -> TriggerList {
        let first = row as usize * MAX_TRIGGERS;
        if self.looted_triggers.0.is_empty() || self.looted_triggers.get(first) == 0 {
            return profile.triggers;
        }
        let words = std::array::from_fn(|place| self.looted_triggers.get(first + place));
        LootedTriggers(words).with_own(profile, rulebook)
    }

    #[inline(always)]
    pub fn set_looted_triggers(&self, row: u32, looted: LootedTriggers) {
        if !self.looted_triggers.0.is_empty() {
            for (index, word) in (row as usize * MAX_TRIGGERS..).zip(looted.0) {
                self.looted_triggers.set(index, word);
            }
        }
    }

    /// Whether its creatures, if there are any, have the component that holds a number.
    #[inline(always)]
    pub fn has(&self, vital: Vital) -> bool {
        self.column(vital).words_a_row > 0
    }

    /// Adds a component that is one number.
    pub fn add(&mut self, vital: Vital, component: SharedColumn<'a>) {
        self.add_array(|_| vital, 1, component);
    }

    /// Adds a component that is an array of `length` numbers.
    pub fn add_array(
        &mut self,
        vital_at: impl Fn(usize) -> Vital,
        length: usize,
        SharedColumn(words): SharedColumn<'a>,
    ) {
        debug_assert_eq!(words.len(), length * self.identities.len());
        for index in 0..length {
            self.vitals[vital_at(index).index()] = VitalColumn {
                words: SharedColumn(&words[index.min(words.len())..]),
                words_a_row: length,
            };
        }
    }

    #[inline(always)]
    pub fn column(&self, vital: Vital) -> VitalColumn<'a> {
        self.vitals[vital.index()]
    }

    /// The words of a component that is one number. They are seen to be as many as the rows, so
    /// the columns that a loop reads share one check of their bounds.
    #[inline(always)]
    pub fn words(&self, vital: Vital) -> SharedColumn<'a> {
        let column = self.column(vital);
        debug_assert_eq!(column.words_a_row, 1);
        column.words.first(self.identities.len())
    }

    /// A creature, from how it was spawned and the numbers that may have changed since.
    #[inline(always)]
    pub fn read(&self, row: u32, mut spawned: Vitals<i32>, varying: VitalSet) -> Vitals<i32> {
        for vital in varying.iter() {
            *spawned.get_mut(vital) = self.column(vital).get(row);
        }
        spawned
    }

    #[inline(always)]
    pub fn write(&self, row: u32, vitals: &Vitals<i32>, varying: VitalSet) {
        for vital in varying.iter() {
            self.column(vital).set(row, vitals.get(vital));
        }
    }

    /// The address of each component that holds one of these numbers.
    pub fn addresses(&self, vitals: VitalSet) -> impl Iterator<Item = ColumnAddress> {
        let first_of_component = |vital| match vital {
            Vital::Counter(_) => Vital::Counter(0),
            Vital::Uses(_) => Vital::Uses(0),
            Vital::Cooldown(_) => Vital::Cooldown(0),
            _ => vital,
        };
        let components: VitalSet = vitals.iter().map(first_of_component).collect();
        components.iter().map(|vital| {
            let column = self.column(vital);
            ColumnAddress {
                first_word: column.words.0.as_ptr().addr(),
                words_a_row: column.words_a_row,
            }
        })
    }
}

impl VitalColumn<'_> {
    #[inline(always)]
    pub fn get(self, row: u32) -> i32 {
        self.words.get(row as usize * self.words_a_row)
    }

    #[inline(always)]
    pub fn set(self, row: u32, value: i32) {
        self.words.set(row as usize * self.words_a_row, value);
    }
}

/// Where a column lies in memory. It serves only to prefetch rows, and is never read through.
#[derive(Clone, Copy)]
pub(super) struct ColumnAddress {
    first_word: usize,
    words_a_row: usize,
}

impl ColumnAddress {
    pub fn of<T>(column: &[T]) -> Self {
        Self {
            first_word: column.as_ptr().addr(),
            words_a_row: size_of::<T>() / size_of::<i32>(),
        }
    }

    #[inline(always)]
    pub fn of_row(self, row: u32) -> *const i32 {
        std::ptr::without_provenance::<i32>(self.first_word)
            .wrapping_add(row as usize * self.words_a_row)
    }

    /// Asks for so many rows from one on.
    #[inline(always)]
    pub fn prefetch<L: Lanes>(self, lanes: L, first_row: u32, rows: u32) {
        let first = self.of_row(first_row);
        for word in (0..rows as usize * self.words_a_row).step_by(WORDS_A_LINE) {
            lanes.prefetch(first.wrapping_add(word + WORDS_A_LINE - 1));
        }
    }
}
