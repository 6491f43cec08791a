//! What the systems need of the plan, in tables by role.

use std::sync::Arc;

use bevy::prelude::*;

use super::Plan;
use super::fight::Slots;
use crate::rules::lanes::VectorKind;
use crate::rules::{Rulebook, Side, TraitGain};
use crate::scenario::{Armies, CreatureState, FoeGroup};
use crate::strategy::Strategy;

#[derive(Resource)]
pub(super) struct Orders {
    pub seed: u64,
    pub vectors: VectorKind,
    pub rulebook: Arc<Rulebook>,
    /// By regiment.
    pub heroes: Vec<HeroRole>,
    /// By role, from 1.
    pub foes: Vec<FoeRole>,
    /// Each regiment's array, creature by creature, and then a post that nobody holds.
    pub posts: Vec<Post>,
    /// The traits that loot adds to.
    pub looted_traits: Vec<usize>,
}

pub(super) struct HeroRole {
    pub hero: CreatureState,
    pub strategy: Strategy,
    pub varying: Slots,
}

pub(super) struct FoeRole {
    pub foe_group: FoeGroup,
    pub regiment: usize,
    /// Where its regiment starts among the posts.
    pub first_post: usize,
    /// A stance is a role at one place in its pattern. They are numbered through all roles.
    pub first_stance: usize,
    pub varying: Slots,
}

/// A place in an array, with all that a classic turn reads of its foe.
#[derive(Clone, Copy, Default)]
pub(super) struct Post {
    /// 0 past the end of the array.
    pub role: u32,
    pub reach: i32,
    pub charisma: i32,
    pub kind: i32,
}

impl Orders {
    pub fn new(plan: &Plan, Armies { regiments, .. }: &Armies) -> Self {
        let (scenario, rulebook) = (&plan.scenario, plan.scenario.catalogue.rulebook.clone());
        let [by_heroes, by_foes] = regiments.each_ref().map(|side| {
            Slots::afflicted_by(
                &rulebook,
                side.iter()
                    .flat_map(|regiment| &regiment.groups)
                    .map(|group| &*group.creature.profile),
            )
        });
        let (mut foes, mut posts, mut stances) = (Vec::new(), Vec::new(), 0);
        for (regiment, groups) in regiments[Side::Array as usize]
            .iter()
            .map(|regiment| &regiment.groups)
            .enumerate()
        {
            let first_post = posts.len();
            for group in groups {
                let (foe_group, stats) = (
                    scenario.foe_group(&group.creature, group.count),
                    group.creature.stats,
                );
                let role = foes.len() as u32 + 1;
                let post = Post {
                    role,
                    reach: stats.reach(),
                    charisma: stats.charisma,
                    kind: foe_group.kind.0 as i32,
                };
                posts.extend(std::iter::repeat_n(post, group.count as usize));
                let varying = by_heroes
                    | Slots::changed_by_own_moves(&rulebook, &foe_group.foe.profile, Side::Array);
                foes.push(FoeRole {
                    foe_group,
                    regiment,
                    first_post,
                    first_stance: stances,
                    varying,
                });
                stances += group.creature.profile.moves.len();
            }
            posts.push(Post::default());
        }
        let by_loot = Slots::looted_from(foes.iter().map(|foe| &foe.foe_group));
        let heroes = regiments[Side::Hero as usize]
            .iter()
            .zip(plan.strategies())
            .map(|(regiment, strategy)| {
                let hero = scenario.creature_state(&regiment.groups[0].creature);
                let varying = by_foes
                    | by_loot
                    | Slots::changed_by_own_moves(&rulebook, &hero.profile, Side::Hero);
                HeroRole {
                    hero,
                    strategy: strategy.clone(),
                    varying,
                }
            });
        let is_looted = |&index: &usize| {
            foes.iter()
                .any(|foe| foe.foe_group.gains[index] != TraitGain::NONE)
        };
        let (heroes, looted_traits) = (
            heroes.collect(),
            (0..rulebook.traits.len()).filter(is_looted).collect(),
        );
        Self {
            seed: plan.seed,
            vectors: plan.vectors,
            rulebook,
            heroes,
            foes,
            posts,
            looted_traits,
        }
    }

    pub fn foe(&self, role: u32) -> &FoeRole {
        &self.foes[role as usize - 1]
    }

    /// The role at a place in the array that `role` belongs to, if it is that long.
    #[inline(always)]
    pub fn role_at(&self, role: u32, place: u32) -> Option<u32> {
        Some(self.posts[self.foe(role).first_post + place as usize - 1].role)
            .filter(|&role| role != 0)
    }

    pub fn stances(&self) -> usize {
        self.foes.last().map_or(0, |last| {
            last.first_stance + last.foe_group.foe.profile.moves.len()
        })
    }
}
