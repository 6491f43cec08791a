//! The groups that creatures fall into: by side, by regiment and by kind.

use std::collections::HashMap;

use super::idle::idle_columns;
use super::measure::CreatureColumn;
use super::summary::ValueSummary;
use crate::battle::{Cast, Identity};
use crate::rules::Side;
use crate::scenario::Armies;

/// Which groups each creature of a cast belongs to.
///
/// A *subgroup* is the creatures of one template in one regiment. Every group is made of whole
/// subgroups, so one walk over the creatures serves every [`Grouping`].
pub struct Population {
    pub cast: Cast,
    /// In a duel each side counts as one regiment.
    pub is_war: bool,
    /// Those that play no part in a war. A duel's edits can bring any into play.
    pub idle_columns: Vec<CreatureColumn>,
    /// By place in the cast.
    subgroup_by_cast_place: Vec<u32>,
    /// For each subgroup, the index of its group in each [`Grouping`].
    groups_of_subgroup: Vec<[usize; 3]>,
    /// By [`Grouping`].
    groups: [Vec<Group>; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Side,
    Regiment,
    /// By template.
    Kind,
}

impl Grouping {
    pub const ALL: [Self; 3] = [Self::Side, Self::Regiment, Self::Kind];

    pub fn name(self) -> &'static str {
        match self {
            Self::Side => "side",
            Self::Regiment => "regiment",
            Self::Kind => "kind",
        }
    }
}

#[derive(Clone)]
pub struct Group {
    /// A kind goes by its template's key.
    pub name: String,
    pub side: Side,
    /// Its place among its side's groups, which gives it its colour.
    pub index_in_side: usize,
    /// The first of its cast ids, which gives it its portrait.
    pub cast_id: u32,
}

/// The side of one creature, as a table shows it and a filter takes it.
pub fn side_name(side: Side) -> &'static str {
    match side {
        Side::Hero => "hero",
        Side::Array => "array",
    }
}

#[derive(Clone, Copy)]
struct NamedRegiment<'a> {
    /// Counted through both sides.
    index: usize,
    name: &'a str,
}

impl Population {
    pub fn of_duel(cast: &Cast) -> Self {
        let sides = cast.cast_ids().map(Identity::side_of);
        let regiments = sides.map(|side| NamedRegiment {
            index: side as usize,
            name: side.army(),
        });
        Self::new(cast, false, regiments.collect())
    }

    pub fn of_war(cast: &Cast, armies: &Armies) -> Self {
        let mut regiments = Vec::new();
        for (index, (_, regiment)) in armies.all().enumerate() {
            let name = &regiment.name.text;
            let cast_ids = regiment.groups.len();
            regiments.extend(std::iter::repeat_n(NamedRegiment { index, name }, cast_ids));
        }
        Self {
            idle_columns: idle_columns(cast, armies),
            ..Self::new(cast, true, regiments)
        }
    }

    fn new(cast: &Cast, is_war: bool, regiments: Vec<NamedRegiment>) -> Self {
        let mut sides = GroupList::default();
        let mut regiment_groups = GroupList::default();
        let mut kinds = GroupList::default();
        let mut subgroups = HashMap::new();
        let mut subgroup_by_cast_place = Vec::new();
        let mut groups_of_subgroup = Vec::new();

        for (cast_id, regiment) in cast.cast_ids().zip(regiments) {
            let template = cast.creature(cast_id).template;
            let subgroup = subgroups.entry((regiment.index, template));
            let subgroup = subgroup.or_insert_with(|| {
                let template_key = &cast.scenario.catalogue.template(template).key;
                groups_of_subgroup.push([
                    sides.find_or_add(0, Identity::side_of(cast_id).army(), cast_id),
                    regiment_groups.find_or_add(regiment.index, regiment.name, cast_id),
                    kinds.find_or_add(template.0 as usize, template_key, cast_id),
                ]);
                groups_of_subgroup.len() as u32 - 1
            });
            subgroup_by_cast_place.push(*subgroup);
        }

        Self {
            cast: cast.clone(),
            is_war,
            idle_columns: Vec::new(),
            subgroup_by_cast_place,
            groups_of_subgroup,
            groups: [sides.groups, regiment_groups.groups, kinds.groups],
        }
    }

    /// The heroes' first.
    pub fn groups(&self, grouping: Grouping) -> &[Group] {
        &self.groups[grouping as usize]
    }

    pub fn cast_size(&self) -> usize {
        self.subgroup_by_cast_place.len()
    }

    /// Its place in the cast. An outside inspector may have typed in an id that isn't there.
    #[inline(always)]
    pub fn place_of(&self, cast_id: u32) -> usize {
        self.cast.place_of(cast_id).min(self.cast_size() - 1)
    }

    #[inline(always)]
    pub fn subgroup_of(&self, cast_id: u32) -> usize {
        self.subgroup_by_cast_place[self.place_of(cast_id)] as usize
    }

    pub fn subgroup_count(&self) -> usize {
        self.groups_of_subgroup.len()
    }

    /// A cast id's place among the [`Self::groups`].
    #[inline(always)]
    pub fn index_in(&self, grouping: Grouping, cast_id: u32) -> usize {
        self.groups_of_subgroup[self.subgroup_of(cast_id)][grouping as usize]
    }

    pub fn regiment(&self, cast_id: u32) -> &Group {
        &self.groups(Grouping::Regiment)[self.index_in(Grouping::Regiment, cast_id)]
    }

    /// Joins the summaries of subgroups into those of groups.
    pub fn regroup(&self, grouping: Grouping, by_subgroup: &[ValueSummary]) -> Vec<ValueSummary> {
        let mut summaries = vec![ValueSummary::default(); self.groups(grouping).len()];
        for (groups, summary) in self.groups_of_subgroup.iter().zip(by_subgroup) {
            summaries[groups[grouping as usize]].join(summary);
        }
        summaries
    }
}

/// The groups of one [`Grouping`], as they are met. All of the heroes' come first.
#[derive(Default)]
struct GroupList {
    groups: Vec<Group>,
    /// By side, and by a key that tells a side's groups apart.
    indices: HashMap<(usize, usize), usize>,
}

impl GroupList {
    fn find_or_add(&mut self, key: usize, name: &str, cast_id: u32) -> usize {
        let side = Identity::side_of(cast_id);
        *self.indices.entry((side as usize, key)).or_insert_with(|| {
            let index_in_side = match self.groups.last() {
                Some(last) if last.side == side => last.index_in_side + 1,
                _ => 0,
            };
            self.groups.push(Group {
                name: name.into(),
                side,
                index_in_side,
                cast_id,
            });
            self.groups.len() - 1
        })
    }
}
