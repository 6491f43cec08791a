//! The side, regiment and kind of every role.

use std::collections::HashMap;

use super::summary::Summary;
use crate::battle::{Cast, Identity};
use crate::rules::Side;
use crate::scenario::Armies;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    Side,
    Regiment,
    Kind,
}

impl Grouping {
    pub const ALL: [Self; 3] = [Self::Side, Self::Regiment, Self::Kind];

    pub fn name(self) -> &'static str {
        ["side", "regiment", "kind"][self as usize]
    }
}

#[derive(Clone)]
pub struct Group {
    /// A kind goes by its key.
    pub name: String,
    pub side: Side,
    /// Its place among its side's groups.
    pub rank: usize,
    /// The first of its roles.
    pub role: u32,
}

/// A unit is the creatures of one kind in one regiment. Every group is made of whole units.
pub struct Population {
    pub cast: Cast,
    /// In a duel each side counts as one regiment.
    pub is_war: bool,
    /// By a role's place in the cast.
    unit_of: Vec<u32>,
    /// Each unit's group, by [`Grouping`].
    units: Vec<[usize; 3]>,
    groups: [Vec<Group>; 3],
}

impl Population {
    pub fn of_duel(cast: &Cast) -> Self {
        let sides = cast.roles().map(Identity::side_of);
        Self::new(
            cast,
            false,
            sides.map(|side| (side, side as usize, side.army())),
        )
    }

    pub fn of_war(cast: &Cast, armies: &Armies) -> Self {
        let roles = armies
            .all()
            .enumerate()
            .flat_map(|(index, (side, regiment))| {
                std::iter::repeat_n(
                    (side, index, regiment.name.text.as_str()),
                    regiment.groups.len(),
                )
            });
        Self::new(cast, true, roles)
    }

    /// `regiments` has the side, number and name of each role's.
    fn new<'a>(
        cast: &Cast,
        is_war: bool,
        regiments: impl Iterator<Item = (Side, usize, &'a str)>,
    ) -> Self {
        let (mut groups, mut units, mut unit_of) =
            (<[Vec<Group>; 3]>::default(), Vec::new(), Vec::new());
        let (mut known_units, mut known_groups) = (HashMap::new(), HashMap::new());
        for (role, (side, regiment, name)) in cast.roles().zip(regiments) {
            let kind = cast.role(role).template;
            unit_of.push(*known_units.entry((regiment, kind)).or_insert_with(|| {
                let kind_name = cast.scenario.catalogue.template(kind).key.as_str();
                let memberships = [
                    (0, 0, side.army()),
                    (1, regiment, name),
                    (2, kind.0 as usize, kind_name),
                ];
                units.push(memberships.map(|(grouping, key, name): (usize, _, _)| {
                    *known_groups
                        .entry((grouping, side as usize, key))
                        .or_insert_with(|| {
                            let groups = &mut groups[grouping];
                            let rank = groups
                                .last()
                                .filter(|last| last.side == side)
                                .map_or(0, |last| last.rank + 1);
                            groups.push(Group {
                                name: name.into(),
                                side,
                                rank,
                                role,
                            });
                            groups.len() - 1
                        })
                }));
                units.len() as u32 - 1
            }));
        }
        Self {
            cast: cast.clone(),
            is_war,
            unit_of,
            units,
            groups,
        }
    }

    /// The heroes' first.
    pub fn groups(&self, grouping: Grouping) -> &[Group] {
        &self.groups[grouping as usize]
    }

    pub fn roles(&self) -> usize {
        self.unit_of.len()
    }

    /// A role's place in the cast. An outside inspector may have typed in a role that isn't there.
    #[inline(always)]
    pub fn place_of(&self, role: u32) -> usize {
        self.cast.place_of(role).min(self.unit_of.len() - 1)
    }

    #[inline(always)]
    pub fn unit_of(&self, role: u32) -> usize {
        self.unit_of[self.place_of(role)] as usize
    }

    pub fn units(&self) -> usize {
        self.units.len()
    }

    /// A role's place among the [`Self::groups`].
    #[inline(always)]
    pub fn index_in(&self, grouping: Grouping, role: u32) -> usize {
        self.units[self.unit_of(role)][grouping as usize]
    }

    pub fn regiment(&self, role: u32) -> &Group {
        &self.groups(Grouping::Regiment)[self.index_in(Grouping::Regiment, role)]
    }

    /// Joins the summaries of units into those of groups.
    pub fn regroup(&self, grouping: Grouping, by_unit: &[Summary]) -> Vec<Summary> {
        let mut summaries = vec![Summary::default(); self.groups(grouping).len()];
        for (groups, summary) in self.units.iter().zip(by_unit) {
            summaries[groups[grouping as usize]].join(summary);
        }
        summaries
    }
}
