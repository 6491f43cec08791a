//! What is rolled when one of the cast acts on another. It is written for any kind of number.

use std::sync::{Mutex, OnceLock};

use bevy::prelude::*;

use super::pending::LandedBlow;
use super::poisoners::Poisoners;
use super::roles::{Role, roles};
use crate::battle::Identity;
use crate::machine::{Inputs, Program, StateColumn};
use crate::rules::action::{Action, magick_gain};
use crate::rules::dice::{Keyed, Purpose, Rolls, Slot};
use crate::rules::formula::Arithmetic;
use crate::rules::rulebook_moves::{RulebookMoves, lanes_playing};
use crate::rules::{
    Approach, DamageSource, MAX_HERO_MOVES, MAX_TRAIT, Move, MoveCounters, Side, TraitValue, Vital,
    VitalSet, Vitals,
};
use crate::scenario::Scenario;
use crate::scenario::limits::MAX_BLAST;
use crate::scenario::terrain::Terrain;
use crate::strategy::Situation;
use crate::war::compilable::{check_compilable, pairing_count};
use crate::war::ledger::HarmKind;
use crate::war::range::Reaches;
use crate::war::war_tables::WarTables;

/// How much of an action is rolled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActPart {
    /// It gives the move's place among [`CastMatchup::moves`], and then what that adds to each of
    /// [`Role::changed_by_own_moves`]. For a counter it gives 1 more than that is to be, or 0.
    Brace,
    /// For each blow it gives the rank, which is 0 unless it hits, and its damage, magick, poison and stun.
    /// Then for each counter it gives 1 more than that is to be, or 0.
    Strike,
    /// Both, one after the other.
    Whole,
}

type PartPrograms = [OnceLock<Box<Program>>; 3];

#[derive(Clone, Copy, Default)]
pub(super) struct ColumnsRead {
    pub vitals: VitalSet,
    pub traits: bool,
}

/// Every way in which a hero and a foe can meet, once for each as the actor.
#[derive(Resource)]
pub(in crate::war) struct Matchups {
    /// By place in the cast.
    roles: Vec<Role>,
    pub(super) count: usize,
    pattern_indices: usize,
    /// By entry, from 0.
    first_pattern_indices: Vec<usize>,
    pub(super) can_foes_always_play: bool,
    /// By matchup and [`ActPart`], each compiled when it is first needed. There are none if the war
    /// is too large for that.
    programs: Vec<PartPrograms>,
    /// By [`Side`], the columns that the programs compiled so far read. They are worth prefetching.
    pub(super) columns_read: Mutex<[ColumnsRead; 2]>,
    pub(super) counts_poisoners: bool,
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
        has_detail: bool,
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
        let roles = roles(scenario, war_tables, reaches, terrain, has_detail);
        Self {
            can_foes_always_play: roles
                .iter()
                .all(|role| role.side == Side::Hero || role.can_always_play),
            first_pattern_indices: war_tables
                .foes
                .iter()
                .map(|foe| foe.first_pattern_index)
                .collect(),
            roles,
            count,
            pattern_indices: war_tables.pattern_index_count(),
            programs,
            columns_read: Mutex::default(),
            counts_poisoners: Poisoners::are_needed(&war_tables.rulebook, has_detail),
            is_attack: moves
                .map(|index| war_tables.rulebook.is_attack(Move(index as u16)))
                .collect(),
            farthest_blow: reaches.longest[0].max(reaches.longest[1]) + widest_blast.unwrap_or(0),
        }
    }

    #[inline(always)]
    pub(super) fn role(&self, war_tables: &WarTables, cast_id: u32) -> &Role {
        &self.roles[war_tables.cast_place(cast_id)]
    }

    /// By place in the cast: how each starts, and which of its numbers are read from their columns.
    pub fn starts(&self) -> impl Iterator<Item = (Vitals<i32>, VitalSet)> {
        let roles = self.roles.iter();
        roles.map(|role| (role.creature.foe.vitals, role.varying))
    }

    /// `cast_ids` are by [`Side`]. `pattern_place` is that of the move which the foe plays, or would play next.
    #[inline(always)]
    pub(super) fn index(&self, actor: Side, cast_ids: [u32; 2], pattern_place: usize) -> usize {
        let [hero, entry] = cast_ids;
        let pattern_index = self.first_pattern_indices[entry as usize - 1] + pattern_place;
        2 * (Identity::hero_regiment(hero) * self.pattern_indices + pattern_index) + actor as usize
    }

    pub(super) fn get<'a>(&'a self, index: usize, war_tables: &'a WarTables) -> CastMatchup<'a> {
        let pairing = index / 2;
        let (entry, pattern_place) = war_tables.at_pattern_index(pairing % self.pattern_indices);
        let by_side = [
            &self.roles[pairing / self.pattern_indices],
            self.role(war_tables, entry),
        ];
        let side = Side::BOTH[index % 2];
        let mut foe_moves = by_side[Side::Array as usize]
            .creature
            .foe
            .profile
            .all_moves();
        CastMatchup {
            war_tables,
            all: self,
            actor: by_side[side as usize],
            target: by_side[side.other() as usize],
            pattern_place,
            intent: (foe_moves.nth(pattern_place)).expect("the index is of one of its moves"),
            programs: self.programs.get(index),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct CastMatchup<'a> {
    war_tables: &'a WarTables,
    all: &'a Matchups,
    pub actor: &'a Role,
    pub target: &'a Role,
    /// The foe's, as is the next. Past its pattern are the rules of its strategy.
    pub pattern_place: usize,
    pub intent: Move,
    programs: Option<&'a PartPrograms>,
}

/// An action's numbers as the tick began. Arrays of two are the actor's and the target's.
struct Opening<N> {
    vitals: [Vitals<N>; 2],
    traits: [Vec<TraitValue<N>>; 2],
    approach: Approach<N>,
    dice: Keyed<N>,
}

impl<'a> CastMatchup<'a> {
    pub fn program(&self, part: ActPart) -> Option<&'a Program> {
        let compile = || {
            let program = Program::of_calculation(|inputs| self.calculate(part, inputs));
            let mut read = self
                .all
                .columns_read
                .lock()
                .expect("no thread panics with it");
            for column in program.columns_read() {
                match column {
                    StateColumn::Vital(side, vital) => {
                        read[side as usize].vitals |= VitalSet::from_iter([vital])
                    }
                    StateColumn::Trait(side, _) => read[side as usize].traits = true,
                    _ => {}
                }
            }
            Box::new(program)
        };
        Some(self.programs?[part as usize].get_or_init(compile))
    }

    /// False only if its damage and its poison come to 0, whatever is rolled.
    pub fn may_harm(&self) -> bool {
        let mut may_harm = true;
        Program::of_calculation(|inputs| {
            if let [_, damage, _, poison, ..] = self.calculate(ActPart::Strike, inputs)[..] {
                may_harm = damage.value() != Some(0) || poison.value() != Some(0);
            }
            Vec::new()
        });
        may_harm
    }

    /// The moves that the actor may be playing.
    pub fn moves(&self) -> &[Move] {
        match self.actor.side {
            Side::Hero => &self.actor.creature.foe.profile.moves,
            Side::Array => std::slice::from_ref(&self.intent),
        }
    }

    /// Of any of those.
    pub fn most_blows(&self) -> usize {
        let rulebook = &self.war_tables.rulebook;
        let blows = self
            .moves()
            .iter()
            .map(|&played| rulebook.rule(played).times);
        blows.fold(1, usize::max)
    }

    pub fn harm_kind(&self, played: Move) -> HarmKind {
        HarmKind {
            attacker_cast_id: self.actor.cast_id,
            victim_cast_id: self.target.cast_id,
            by: DamageSource::Move(played),
        }
    }

    /// For each of [`Self::moves`], whether it is an attack.
    pub fn attacks(&self) -> [bool; MAX_HERO_MOVES] {
        let mut attacks = [false; MAX_HERO_MOVES];
        for (is_attack, played) in attacks.iter_mut().zip(self.moves()) {
            *is_attack = self.all.is_attack[played.index()];
        }
        attacks
    }

    pub fn calculate<N: Arithmetic>(&self, part: ActPart, inputs: &mut impl Inputs<N>) -> Vec<N>
    where
        Keyed<N>: Rolls<N>,
    {
        let opening = self.read_opening(inputs);
        let choices = match part {
            ActPart::Brace | ActPart::Whole => self.choose(&opening, inputs),
            ActPart::Strike => self.read_choices(inputs),
        };
        // Bracing again with the same dice gives the sword the same weapon.
        let (mut action, braced, mut moves) = self.prepare(&opening, &choices);

        let mut results = Vec::new();
        if part != ActPart::Strike {
            let before = &opening.vitals[0];
            let mut place = inputs.constant(0);
            for (index, &(_, is_played)) in choices.iter().enumerate().skip(1) {
                place = N::select(is_played, place.splat(index as i32), place);
            }
            results.push(place);
            let changed = self.actor.changed_by_own_moves.iter();
            results.extend(changed.map(|vital| match vital {
                Vital::Counter(counter) => {
                    let rulebook = &self.war_tables.rulebook;
                    let sets = |played| rulebook.rule(played).effects.set[counter].is_some();
                    let value = braced.get(vital).plus(place.splat(1));
                    value.only(lanes_playing(place, &choices, sets))
                }
                _ => braced.get(vital).minus(before.get(vital)),
            }));
        }
        if part != ActPart::Brace {
            self.strike(&mut action, &mut moves, &mut results);
            let [actor, target] = &opening.vitals;
            for _ in 1..self.most_blows() {
                action.next_blow(actor, target, &moves);
                self.strike(&mut action, &mut moves, &mut results);
            }
        }
        results
    }

    fn read_opening<N: Arithmetic>(&self, inputs: &mut impl Inputs<N>) -> Opening<N> {
        let zero = inputs.constant(0);
        let roles = [self.actor, self.target];
        let mut vitals = roles.map(|role| {
            let start = &role.creature.foe.vitals;
            let mut vitals = start.in_lanes(zero);
            for vital in role.varying.iter() {
                let written = self.war_tables.written[role.side as usize];
                let range = vital.range(start, &self.war_tables.rulebook, written);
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

    /// Each of [`Self::moves`], with the lanes in which it is played.
    fn choose<N: Arithmetic>(
        &self,
        opening: &Opening<N>,
        inputs: &mut impl Inputs<N>,
    ) -> Vec<(Move, N::Mask)> {
        let [actor, target] = &opening.vitals;
        let Some(regiment) = self.war_tables.heroes.get(self.actor.regiment) else {
            return vec![(self.intent, actor.life.everywhere(true))];
        };
        regiment.strategy.choices(&Situation {
            rulebook: &self.war_tables.rulebook,
            hero_moves: self.moves(),
            hero: actor,
            foe: target,
            start_lives: [self.actor, self.target].map(|role| role.creature.foe.start_life),
            foe_index: inputs.read(StateColumn::ArrayPlace, 1..=i32::MAX),
            distance: inputs.read(StateColumn::NearestDistance, 1..=self.actor.reach as i32),
            kind: self.target.creature.kind,
            intent: self.intent.in_lanes(actor.life),
        })
    }

    /// Likewise, as they have been chosen.
    fn read_choices<N: Arithmetic>(&self, inputs: &mut impl Inputs<N>) -> Vec<(Move, N::Mask)> {
        let place = inputs.read(StateColumn::Choice, 0..=self.moves().len() as i32 - 1);
        let moves = self.moves().iter().zip(0..);
        moves
            .map(|(&played, index)| (played, place.equals(place.splat(index))))
            .collect()
    }

    fn strike<N: Arithmetic>(
        &self,
        action: &mut Action<N, MoveCounters<N>>,
        moves: &mut RulebookMoves<N, Keyed<N>>,
        results: &mut Vec<N>,
    ) where
        Keyed<N>: Rolls<N>,
    {
        let rulebook = &self.war_tables.rulebook;
        let zero = action.heal.splat(0);
        let choices = moves.playing[0];
        let playing = |is_wanted: &dyn Fn(Move) -> bool| lanes_playing(zero, choices, is_wanted);

        action.attack(moves);
        let power = action.power_up(&mut action.target.clone(), moves);
        let lands = playing(&|played| self.all.is_attack[played.index()])
            & action.strikes
            & zero.not(action.misses);
        let wounding = zero.splat(LandedBlow::WOUNDING_RANK);
        let lot = moves.rolls.roll(
            Slot::first(action.side, Purpose::Pick).on(action.occasion),
            wounding.minus(zero.splat(1)),
            lands,
        );
        let rank = lot.plus(zero.splat(1)).plus(wounding.only(action.wounds));
        results.extend([
            rank.only(lands),
            action.damage,
            magick_gain(power),
            action.poison,
            action.stun,
        ]);

        for counter in 0..rulebook.counters.len() {
            let inflicts =
                playing(&|played| rulebook.rule(played).effects.inflict[counter].is_some());
            results.push(
                action.counters.values[counter]
                    .plus(zero.splat(1))
                    .only(inflicts & lands),
            );
        }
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
