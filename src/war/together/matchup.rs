//! What is rolled when one of the cast acts on another. It is written for any kind of number.

use std::sync::OnceLock;

use bevy::prelude::*;

use super::acts::acting_side;
use super::roles::{Role, roles};
use crate::machine::{Inputs, Program, StateColumn};
use crate::rules::action::{Action, magick_gain};
use crate::rules::dice::{Keyed, Purpose, Rolls, Slot};
use crate::rules::formula::Arithmetic;
use crate::rules::rulebook_moves::RulebookMoves;
use crate::rules::{Approach, MAX_TRAIT, Move, MoveCounters, Side, TraitValue, Vitals};
use crate::scenario::Scenario;
use crate::scenario::limits::MAX_BLAST;
use crate::scenario::terrain::Terrain;
use crate::strategy::Situation;
use crate::war::compilable::{check_compilable, pairing_count};
use crate::war::range::Reaches;
use crate::war::war_tables::WarTables;

/// The rank of a blow that wounds has this bit, so that a kill goes to one of those if any landed.
pub(super) const WOUNDING_RANK: i32 = 1 << 30;

/// The two halves of an action.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// It gives the move, and then what that adds to each of [`Role::changed_by_own_moves`].
    Brace,
    /// It gives the blow's rank, damage, magick, poison and stun, and then for each counter 1 more
    /// than it is to be, or 0. The rank is 0 for a miss, and else a roll that says who takes the cargo.
    Strike,
}

/// Every way in which a hero and a foe can meet, once for each as the actor.
#[derive(Resource)]
pub(in crate::war) struct Matchups {
    /// By place in the cast.
    pub(super) roles: Vec<Role>,
    pub(super) count: usize,
    pattern_indices: usize,
    /// By matchup and [`Stage`], each compiled when it is first needed. There are none if the war
    /// is too large for that.
    programs: Vec<[OnceLock<Box<Program>>; 2]>,
    /// By move.
    pub(super) is_attack: Vec<bool>,
    /// How far from its actor a blow can land.
    pub(super) farthest_blow: u32,
}

impl Matchups {
    pub fn new(
        scenario: &Scenario,
        war_tables: &WarTables,
        reaches: &Reaches,
        terrain: &Terrain,
    ) -> Self {
        let count = Side::BOTH.len() * pairing_count(war_tables);
        let mut programs = Vec::new();
        // `Plan::warn_of_slow_engine` tells the user of the error.
        if check_compilable(war_tables).is_ok() {
            programs.resize_with(count, Default::default);
        }
        let moves = 0..war_tables.rulebook.moves.len();
        let widest_blast = war_tables
            .rulebook
            .moves
            .iter()
            .map(|rule| rule.blast)
            .max();
        Self {
            roles: roles(scenario, war_tables, reaches, terrain),
            count,
            pattern_indices: war_tables.pattern_index_count(),
            programs,
            is_attack: moves
                .map(|index| war_tables.rulebook.is_attack(Move(index as u16)))
                .collect(),
            farthest_blow: reaches.longest[0].max(reaches.longest[1]) + widest_blast.unwrap_or(0),
        }
    }

    /// `pattern_index` is that of the move which the foe plays, or would play next.
    #[inline(always)]
    pub(super) fn index(&self, actor: Side, hero_regiment: usize, pattern_index: usize) -> usize {
        2 * (hero_regiment * self.pattern_indices + pattern_index) + actor as usize
    }

    pub(super) fn get<'a>(&'a self, index: usize, war_tables: &'a WarTables) -> Matchup<'a> {
        let pairing = index / 2;
        let (entry, pattern_place) = war_tables.at_pattern_index(pairing % self.pattern_indices);
        let by_side = [
            &self.roles[pairing / self.pattern_indices],
            &self.roles[war_tables.cast_place(entry)],
        ];
        let side = acting_side(index);
        Matchup {
            war_tables,
            actor: by_side[side as usize],
            target: by_side[side.other() as usize],
            pattern_place,
            intent: by_side[Side::Array as usize]
                .creature
                .foe
                .profile
                .intent(pattern_place),
            programs: self.programs.get(index),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Matchup<'a> {
    war_tables: &'a WarTables,
    pub actor: &'a Role,
    pub target: &'a Role,
    /// The foe's, as is the next.
    pub pattern_place: usize,
    pub intent: Move,
    programs: Option<&'a [OnceLock<Box<Program>>; 2]>,
}

/// An action's numbers as the tick began. Arrays of two are the actor's and the target's.
struct Opening<N> {
    vitals: [Vitals<N>; 2],
    traits: [Vec<TraitValue<N>>; 2],
    approach: Approach<N>,
    dice: Keyed<N>,
}

impl<'a> Matchup<'a> {
    pub fn program(&self, stage: Stage) -> Option<&'a Program> {
        let compile = || {
            Box::new(Program::of_calculation(|inputs| {
                self.calculate(stage, inputs)
            }))
        };
        Some(self.programs?[stage as usize].get_or_init(compile))
    }

    /// The moves that the actor may be playing.
    pub fn moves(&self) -> &[Move] {
        match self.actor.side {
            Side::Hero => &self.actor.creature.foe.profile.moves,
            Side::Array => std::slice::from_ref(&self.intent),
        }
    }

    pub fn calculate<N: Arithmetic>(&self, stage: Stage, inputs: &mut impl Inputs<N>) -> Vec<N>
    where
        Keyed<N>: Rolls<N>,
    {
        let opening = self.read_opening(inputs);
        match stage {
            Stage::Brace => self.brace(&opening, inputs),
            Stage::Strike => self.strike(&opening, inputs),
        }
    }

    fn read_opening<N: Arithmetic>(&self, inputs: &mut impl Inputs<N>) -> Opening<N> {
        let zero = inputs.constant(0);
        let roles = [self.actor, self.target];
        let mut vitals = roles.map(|role| {
            let start = &role.creature.foe.vitals;
            let mut vitals = start.in_lanes(zero);
            for vital in role.varying.iter() {
                let range = vital.range(start, &self.war_tables.rulebook);
                *vitals.get_mut(vital) = inputs.read(StateColumn::Vital(role.side, vital), range);
            }
            vitals
        });
        // The stunned have no act, and every guard is about to drop.
        vitals[0].stun = zero;
        vitals[0].guard = zero;

        let traits = roles.map(|role| {
            let mut traits = role.creature.foe.profile.traits_in_lanes(zero);
            for &index in &role.varying_traits {
                traits[index].number =
                    inputs.read(StateColumn::Trait(role.side, index), -MAX_TRAIT..=MAX_TRAIT);
            }
            traits
        });
        let blast = if self.actor.may_aim_again {
            MAX_BLAST
        } else {
            0
        };
        Opening {
            vitals,
            traits,
            approach: Approach {
                distance: inputs.read(StateColumn::Distance, 1..=self.actor.reach as i32 + blast),
                flank: inputs.read(StateColumn::Flank, 0..=2),
            },
            dice: Keyed {
                clock: inputs.read(StateColumn::DiceWord(0), i32::MIN..=i32::MAX),
                key: inputs.read(StateColumn::DiceWord(1), i32::MIN..=i32::MAX),
            },
        }
    }

    fn brace<N: Arithmetic>(&self, opening: &Opening<N>, inputs: &mut impl Inputs<N>) -> Vec<N>
    where
        Keyed<N>: Rolls<N>,
    {
        let [before, target] = &opening.vitals;
        let choices = match self.war_tables.heroes.get(self.actor.regiment) {
            Some(regiment) => regiment.strategy.choices(&Situation {
                rulebook: &self.war_tables.rulebook,
                hero_moves: self.moves(),
                hero: before,
                foe: target,
                start_lives: [self.actor, self.target].map(|role| role.creature.foe.start_life),
                foe_index: inputs.read(StateColumn::ArrayPlace, 1..=i32::MAX),
                distance: inputs.read(StateColumn::NearestDistance, 1..=self.actor.reach as i32),
                kind: self.target.creature.kind,
                intent: self.intent,
            }),
            None => vec![(self.intent, before.life.everywhere(true))],
        };

        let (_, after, _) = self.prepare(opening, &choices);
        let changed = self.actor.changed_by_own_moves.iter();
        let added = changed.map(|vital| after.get(vital).minus(before.get(vital)));
        std::iter::once(Move::of_lanes(&choices, before.life))
            .chain(added)
            .collect()
    }

    fn strike<N: Arithmetic>(&self, opening: &Opening<N>, inputs: &mut impl Inputs<N>) -> Vec<N>
    where
        Keyed<N>: Rolls<N>,
    {
        let rulebook = &self.war_tables.rulebook;
        let zero = inputs.constant(0);
        let played = match self.moves() {
            [only] => only.in_lanes(zero),
            _ => inputs.read(StateColumn::HeroMove, 0..=u16::MAX.into()),
        };
        let choices = self
            .moves()
            .iter()
            .map(|&choice| (choice, played.equals(choice.in_lanes(zero))));
        let choices: Vec<_> = choices.collect();

        // The same dice give the sword the same weapon as when it braced.
        let (mut action, _, mut moves) = self.prepare(opening, &choices);
        action.attack(&mut moves);
        let power = action.power_up(&mut opening.vitals[1].clone(), &mut moves);

        let lands = zero.not(action.misses);
        let lot = moves.rolls.roll(
            Slot::first(action.side, Purpose::Pick),
            zero.splat(WOUNDING_RANK - 1),
            lands,
        );
        let rank = lot
            .plus(zero.splat(1))
            .plus(zero.splat(WOUNDING_RANK).only(action.wounds));
        let mut results = vec![
            rank.only(lands),
            action.damage,
            magick_gain(power),
            action.poison,
            action.stun,
        ];
        for counter in 0..rulebook.counters.len() {
            let inflicting = choices
                .iter()
                .filter(|(choice, _)| rulebook.rule(*choice).effects.inflict[counter].is_some());
            let inflicts = inflicting.fold(zero.everywhere(false), |any, &(_, mask)| any | mask);
            results.push(
                action.counters.values[counter]
                    .plus(zero.splat(1))
                    .only(inflicts & lands),
            );
        }
        results
    }

    /// Does all that the move does to its user, and returns the user as that leaves it.
    #[expect(
        clippy::type_complexity,
        reason = "it hands on all that the next step needs"
    )]
    fn prepare<'s, N: Arithmetic>(
        &'s self,
        opening: &'s Opening<N>,
        choices: &'s [(Move, N::Mask)],
    ) -> (
        Action<N, MoveCounters<N>>,
        Vitals<N>,
        RulebookMoves<'s, N, Keyed<N>>,
    )
    where
        Keyed<N>: Rolls<N>,
    {
        // Both sides play by a hero's rules, and so spend uses. Only `retaliate` has no place there.
        let side = if self.moves() == [Move::Retaliate] {
            Side::Array
        } else {
            Side::Hero
        };
        let mut traits = opening.traits.each_ref().map(Vec::as_slice);
        traits.rotate_left(side as usize);
        let mut moves = RulebookMoves {
            rulebook: &self.war_tables.rulebook,
            hero_moves: &self.actor.moves_by_use_place,
            playing: [choices; 2],
            traits,
            approaches: [opening.approach; 2],
            rolls: opening.dice,
        };
        let [mut user, target] = opening.vitals;
        let mut action = Action::new(side, &user, &target);
        action.prepare(&mut user, &mut moves);
        (action, user, moves)
    }
}
