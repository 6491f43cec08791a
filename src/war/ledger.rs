//! Who has harmed whom, and by which move.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::battle::{Cast, Identity};
use crate::plain_turn::Harm;
use crate::rules::{DamageSource, Side, TriggerId};

/// What the creatures of one template have done to those of another, by one move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DamageTotal {
    /// The attacker's.
    pub side: Side,
    pub attacker: String,
    pub victim: String,
    /// A move's or a trigger's key, or `poison`.
    pub by: String,
    pub hits: u64,
    pub damage: u64,
    pub kills: u64,
}

/// The running count, which holds no text.
#[derive(Resource, Default)]
pub(crate) struct DamageLedger(HashMap<HarmKind, HarmSums>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HarmKind {
    pub attacker_cast_id: u32,
    pub victim_cast_id: u32,
    pub by: DamageSource,
}

impl HarmKind {
    /// In a turn between two, by [`Side`]. Poison is put down to the enemy that its victim is fighting.
    pub fn in_turn(cast_ids: [u32; 2], victim: Side, by: DamageSource) -> Self {
        Self {
            attacker_cast_id: cast_ids[victim.other() as usize],
            victim_cast_id: cast_ids[victim as usize],
            by,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct HarmSums {
    pub hits: u64,
    pub damage: u64,
    pub kills: u64,
}

impl HarmSums {
    pub const KILL: Self = Self {
        hits: 0,
        damage: 0,
        kills: 1,
    };

    /// `loss` is -1 where nobody was struck.
    #[inline(always)]
    pub fn add_loss(&mut self, loss: i32) {
        self.hits += u64::from(loss >= 0);
        self.damage += loss.max(0) as u64;
    }
}

impl AddAssign for HarmSums {
    fn add_assign(&mut self, more: Self) {
        self.hits += more.hits;
        self.damage += more.damage;
        self.kills += more.kills;
    }
}

/// One count of a ledger, as a saved war has it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredHarm {
    /// The attacker's cast id, and the victim's.
    between: [u32; 2],
    /// A move's or a trigger's key, or none for poison.
    by: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_trigger: bool,
    sums: HarmSums,
}

impl DamageLedger {
    pub(super) fn to_stored(&self, cast: &Cast) -> Vec<StoredHarm> {
        let store = |(kind, &sums): (&HarmKind, &HarmSums)| StoredHarm {
            between: [kind.attacker_cast_id, kind.victim_cast_id],
            by: kind.by.key(cast.rulebook()).map(String::from),
            is_trigger: matches!(kind.by, DamageSource::Trigger(_)),
            sums,
        };
        let mut stored: Vec<StoredHarm> = self.0.iter().map(store).collect();
        stored.sort_by(|a, b| {
            (a.between, &a.by, a.is_trigger).cmp(&(b.between, &b.by, b.is_trigger))
        });
        stored
    }

    /// `None` if it names a creature or a move that there isn't.
    pub(super) fn from_stored(stored: &[StoredHarm], cast: &Cast) -> Option<Self> {
        let cast_ids: HashSet<u32> = cast.cast_ids().collect();
        let mut ledger = Self::default();
        for StoredHarm {
            between,
            by,
            is_trigger,
            sums,
        } in stored
        {
            let kind = HarmKind {
                attacker_cast_id: *cast_ids.get(&between[0])?,
                victim_cast_id: *cast_ids.get(&between[1])?,
                by: match by {
                    Some(key) if *is_trigger => {
                        let mut triggers = cast.rulebook().triggers.iter();
                        let index = triggers.position(|rule| rule.key == *key)?;
                        DamageSource::Trigger(TriggerId(index as u16))
                    }
                    Some(key) => DamageSource::Move(cast.rulebook().find(key)?),
                    None => DamageSource::Poison,
                },
            };
            ledger.0.insert(kind, *sums);
        }
        Some(ledger)
    }

    /// `cast_ids` are those of the two in a turn, by [`Side`].
    pub fn record(&mut self, cast_ids: [u32; 2], harm: Harm) {
        let sums = HarmSums {
            hits: 1,
            damage: harm.loss as u64,
            kills: harm.is_fatal.into(),
        };
        self.add(HarmKind::in_turn(cast_ids, harm.victim, harm.by), sums);
    }

    pub(super) fn add(&mut self, kind: HarmKind, sums: HarmSums) {
        if sums != HarmSums::default() {
            *self.0.entry(kind).or_default() += sums;
        }
    }

    /// Adds another's counts, and leaves it empty.
    pub fn take_from(&mut self, other: &mut Self) {
        for (kind, sums) in other.0.drain() {
            *self.0.entry(kind).or_default() += sums;
        }
    }

    /// The part that was done by the attackers whose cast ids are chosen.
    pub fn of_attackers(&self, is_chosen: impl Fn(u32) -> bool) -> Self {
        let mut chosen = self.0.clone();
        chosen.retain(|kind, _| is_chosen(kind.attacker_cast_id));
        Self(chosen)
    }

    /// The heroes' first, and then the deadliest.
    pub fn totals(&self, cast: &Cast) -> Vec<DamageTotal> {
        let catalogue = &cast.scenario.catalogue;
        let template_key = |cast_id: u32| {
            catalogue
                .template(cast.creature(cast_id).template)
                .key
                .as_str()
        };
        self.totals_named(cast, template_key)
    }

    /// Likewise, summed over those whose cast ids have one name.
    pub fn totals_named<'a>(
        &self,
        cast: &Cast,
        name_of: impl Fn(u32) -> &'a str,
    ) -> Vec<DamageTotal> {
        let mut by_template = BTreeMap::<_, HarmSums>::new();
        for (kind, &sums) in &self.0 {
            let side = Identity::side_of(kind.attacker_cast_id);
            let attacker = name_of(kind.attacker_cast_id);
            let victim = name_of(kind.victim_cast_id);
            let by = kind.by.key(cast.rulebook()).unwrap_or("poison");
            *by_template.entry((side, attacker, victim, by)).or_default() += sums;
        }

        let mut totals = Vec::new();
        for ((side, attacker, victim, by), sums) in by_template {
            totals.push(DamageTotal {
                side,
                attacker: attacker.to_owned(),
                victim: victim.to_owned(),
                by: by.to_owned(),
                hits: sums.hits,
                damage: sums.damage,
                kills: sums.kills,
            });
        }
        totals.sort_by_key(|total| (total.side, Reverse((total.kills, total.damage))));
        totals
    }
}
