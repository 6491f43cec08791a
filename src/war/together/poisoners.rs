//! Who poisoned each creature last, and so is credited with the bites.

use crate::battle::CreatureId;
use crate::rules::Rulebook;
use crate::war::components::CreatureRef;
use crate::war::shared::SharedColumn;
use crate::war::war_tables::WarTables;

/// 1 more than the poisoner's id, or 0 for none; its place; and its cast id.
const WORDS_A_VICTIM: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Poisoner {
    pub who: CreatureRef,
    pub cast_id: u32,
}

/// By the victim's id. It is empty where it isn't needed.
pub(in crate::war) struct Poisoners(Vec<i32>);

impl Poisoners {
    pub fn new(war_tables: &WarTables, has_detail: bool) -> Self {
        if !Self::are_needed(&war_tables.rulebook, has_detail) {
            return Self(Vec::new());
        }
        let ids: u64 = war_tables
            .regiments
            .iter()
            .map(|regiment| regiment.count)
            .sum();
        Self(vec![0; WORDS_A_VICTIM * ids as usize])
    }

    pub(super) fn are_needed(rulebook: &Rulebook, has_detail: bool) -> bool {
        has_detail
            && rulebook
                .all_effects()
                .any(|effects| effects.poison.is_some())
    }

    #[inline(always)]
    pub(super) fn of(&self, victim: CreatureId) -> Option<Poisoner> {
        let all = self.0.as_chunks::<WORDS_A_VICTIM>().0;
        Self::read(*all.get(victim.0 as usize)?)
    }

    #[inline(always)]
    fn read(words: [i32; WORDS_A_VICTIM]) -> Option<Poisoner> {
        let [id, place, cast_id] = words.map(i32::cast_unsigned);
        let id = CreatureId(id.checked_sub(1)?);
        let who = CreatureRef { id, place };
        Some(Poisoner { who, cast_id })
    }

    pub(super) fn shared(&mut self) -> SharedPoisoners<'_> {
        SharedPoisoners(self.0.as_mut_slice().into())
    }

    pub fn to_stored(&self) -> Vec<i32> {
        self.0.clone()
    }

    /// `is_known` says whether a creature, with a cast id, has been in the war. A war that keeps
    /// no count of poisoners passes over them.
    pub fn restore(
        &mut self,
        stored: &[i32],
        is_known: impl Fn(CreatureRef, u32) -> bool,
    ) -> Option<()> {
        if self.0.is_empty() {
            return Some(());
        }
        let all = stored.as_chunks().0.iter();
        let mut poisoners = all.filter_map(|&words| Self::read(words));
        let is_sound = stored.len() == self.0.len()
            && poisoners.all(|poisoner| is_known(poisoner.who, poisoner.cast_id));
        is_sound.then(|| self.0.copy_from_slice(stored))
    }
}

/// Lent to every task at once. Each victim is one task's.
pub(super) struct SharedPoisoners<'a>(SharedColumn<'a>);

impl SharedPoisoners<'_> {
    pub fn set(&self, victim: CreatureId, Poisoner { who, cast_id }: Poisoner) {
        let words: [u32; WORDS_A_VICTIM] = [who.id.0 + 1, who.place, cast_id];
        for (index, word) in (WORDS_A_VICTIM * victim.0 as usize..).zip(words) {
            self.0.set(index, word.cast_signed());
        }
    }
}
