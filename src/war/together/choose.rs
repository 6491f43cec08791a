//! Each that is engaged picks a target and a move, and braces.

use std::cell::RefCell;

use bevy::prelude::*;
use rayon::prelude::*;

use super::acts::{Act, Acts, Change, ChunkActs};
use super::impacts::Impacts;
use super::matchup::{Matchup, Stage};
use super::player::{ActReader, Results, play};
use super::scene::{ActContext, ActScene};
use crate::machine::Register;
use crate::rules::lanes::{Kernel, Lanes, set_lanes};
use crate::rules::{Move, Side, Vital};
use crate::scenario::Direction;
use crate::war::census::Census;
use crate::war::dice::{NumberedDice, TickUse};
use crate::war::field::{BlockCells, Chunk, cells};
use crate::war::queries::CreatureQueries;
use crate::war::range::Volley;
use crate::war::regiments::{Activity, Regiments};
use crate::war::sorter::Sorter;

/// Any number of neighbours, from 1 to 4, divides it.
const CONTACT_LOTS: usize = 12;

/// By the set of directions in which enemies stand, and by a lot: the step to one of them.
const CONTACT_TARGETS: [[IVec2; CONTACT_LOTS]; 16] = {
    let mut table = [[IVec2::ZERO; CONTACT_LOTS]; 16];
    let mut directions = 1;
    while directions < table.len() {
        let mut lot = 0;
        let mut next = 0;
        while lot < CONTACT_LOTS {
            if directions >> (next % 4) & 1 == 1 {
                table[directions][lot] = cells::unit_step(Direction::ALL[next % 4]);
                lot += 1;
            }
            next += 1;
        }
        directions += 1;
    }
    table
};

/// One thread's memory.
#[derive(Default)]
pub(super) struct ActBuffers {
    pub listed: Vec<Act>,
    pub sorter: Sorter<Act>,
    pub registers: Vec<Register>,
    pub volley: Volley,
}

thread_local! {
    pub(super) static BUFFERS: RefCell<ActBuffers> = RefCell::default();
}

pub(in crate::war) fn choose(
    context: ActContext,
    mut census: ResMut<Census>,
    mut regiments: ResMut<Regiments>,
    mut activity: ResMut<Activity>,
    mut acts: ResMut<Acts>,
    mut impacts: ResMut<Impacts>,
    mut creatures: CreatureQueries,
) {
    let columns = creatures.columns();
    let scene = context.scene(census.tick, &columns, &regiments, impacts.lend());
    let target_dice = NumberedDice::new(context.war_tables.seed, census.tick, TickUse::Targets);

    let mut chunks = context.field.chunks_held_by_either();
    chunks.retain(|&chunk| {
        Side::BOTH
            .iter()
            .any(|&side| blocks_in_reach(&scene, side, chunk) != 0)
    });
    acts.0.resize_with(chunks.len(), ChunkActs::default);
    acts.0.par_iter_mut().zip(chunks).for_each(|(acts, chunk)| {
        acts.chunk = chunk;
        BUFFERS.with_borrow_mut(|buffers| {
            let scene = &scene;
            scene.war_tables.vectors.run(ChooseTask {
                scene,
                target_dice,
                buffers,
                acts,
            });
        });
    });

    for chunk in &mut acts.0 {
        census.turns += chunk.acts.items.len() as u64;
        activity.has_changed |= !chunk.acts.items.is_empty();
        for regiment in chunk.first_engaged.drain(..) {
            regiments[regiment].has_engaged = true;
        }
    }
}

/// The blocks of a chunk in which some of a side may be engaged.
#[inline(always)]
fn blocks_in_reach(scene: &ActScene, side: Side, chunk: Chunk) -> u64 {
    let held = scene.field.blocks_held(side, chunk);
    let reach = scene.engagement.reaches.longest[side as usize];
    if held == 0 || reach == 0 {
        return 0;
    }
    held & scene.field.blocks_near(side.other(), chunk, reach)
}

struct ChooseTask<'a> {
    scene: &'a ActScene<'a>,
    target_dice: NumberedDice,
    buffers: &'a mut ActBuffers,
    acts: &'a mut ChunkActs,
}

impl Kernel for ChooseTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let scene = self.scene;
        for side in Side::BOTH {
            self.list_acts(side);
            self.hand_to_sorter(side);
        }
        let ChunkActs { acts, changes, .. } = self.acts;
        self.buffers.sorter.sort_into(scene.matchups.count, acts);

        for (index, places) in &acts.groups {
            let matchup = &scene.matchups.get(*index, scene.war_tables);
            let acts = &mut acts.items[places.clone()];
            let registers = &mut self.buffers.registers;
            play(
                lanes,
                ActReader { scene, matchup },
                Stage::Brace,
                acts,
                registers,
                #[inline(always)]
                |acts, results| brace(scene, matchup, acts, results, changes),
            );
        }
    }
}

impl ChooseTask<'_> {
    /// Each gets a target: one in contact if there is any, and else one within its regiment's reach.
    #[inline(always)]
    fn list_acts(&mut self, side: Side) {
        let scene = self.scene;
        let field = scene.field;
        let can_shoot = scene.engagement.reaches.longest[side as usize] > 1;
        let mut lister = ActLister {
            scene,
            side,
            target_dice: self.target_dice,
            listed: &mut self.buffers.listed,
            acts: self.acts,
        };
        lister.listed.clear();

        for bit in set_lanes(blocks_in_reach(scene, side, lister.acts.chunk)) {
            let block = lister.acts.chunk.block(bit);
            let next_to_enemy = field.next_to(side.other(), block);
            let contact = next_to_enemy.iter().fold(0, |any, cells| any | cells);
            let cells = field.held(side, block) & if can_shoot { u64::MAX } else { contact };

            let mut fighting = 0;
            for (regiment, members) in field.by_regiment(side, BlockCells { block, cells }) {
                if scene.regiments[regiment].census.is_routed() {
                    continue;
                }
                let touching = BlockCells {
                    block,
                    cells: members.cells & contact,
                };
                let engaged = scene.engagement.reaching(regiment, touching, 1);
                lister.note_engaged(regiment, engaged);
                fighting |= engaged;

                let apart = BlockCells {
                    block,
                    cells: members.cells & !contact,
                };
                scene.engagement.each_shooting(
                    regiment,
                    apart,
                    &mut self.buffers.volley,
                    #[inline(always)]
                    |cells, nearest, volley| {
                        lister.list_shots(regiment, BlockCells { block, cells }, nearest, volley)
                    },
                );
            }
            lister.list_contacts(
                BlockCells {
                    block,
                    cells: fighting,
                },
                next_to_enemy,
            );
        }
    }

    /// A foe's move is settled here, since it decides the matchup.
    #[inline(always)]
    fn hand_to_sorter(&mut self, side: Side) {
        let scene = self.scene;
        let columns = scene.columns;
        let ActBuffers { listed, sorter, .. } = self.buffers;
        for &act in &*listed {
            let matchup = match side {
                Side::Hero => scene.matchup_of(
                    side,
                    act.actor,
                    act.target,
                    columns.pattern_place(act.target),
                ),
                Side::Array => {
                    let role = scene.role_of(side, act.actor);
                    let mut place = columns.pattern_place(act.actor);
                    if !role.can_always_play {
                        let left = |cost| columns.heads.column(cost).get(act.actor);
                        place = role.place_played(
                            &scene.war_tables.rulebook,
                            place,
                            act.nearest.into(),
                            left,
                        );
                    }
                    scene.matchup_of(side, act.target, act.actor, place)
                }
            };
            sorter.push(matchup, act);
        }
    }
}

struct ActLister<'a> {
    scene: &'a ActScene<'a>,
    side: Side,
    target_dice: NumberedDice,
    listed: &'a mut Vec<Act>,
    acts: &'a mut ChunkActs,
}

impl ActLister<'_> {
    #[inline(always)]
    fn note_engaged(&mut self, regiment: usize, cells: u64) {
        if !self.scene.regiments[regiment].has_engaged && cells != 0 {
            self.acts.first_engaged.push(regiment);
        }
    }

    /// Those of some engaged creatures who get to act.
    #[inline(always)]
    fn without_stunned(&mut self, engaged: BlockCells) -> u64 {
        let field = self.scene.field;
        let stunned = engaged.cells & field.stunned[field.grid.word(engaged.block)];
        if self.side == Side::Array {
            let rows = self
                .scene
                .engagement
                .occupants
                .in_block(field.grid, engaged.block);
            for bit in set_lanes(stunned) {
                self.acts.stunned_heads.push(rows[bit] as u32);
            }
        }
        engaged.cells ^ stunned
    }

    #[inline(always)]
    fn list_contacts(&mut self, engaged: BlockCells, next_to_enemy: [u64; 4]) {
        let scene = self.scene;
        let corner = scene.field.grid.corner(engaged.block);
        let rows = scene
            .engagement
            .occupants
            .in_block(scene.field.grid, engaged.block);
        for bit in set_lanes(self.without_stunned(engaged)) {
            let cell = corner + cells::offset_of(bit);
            let [east, west, south, north] = next_to_enemy.map(|cells| (cells >> bit & 1) as usize);
            let targets = &CONTACT_TARGETS[east | west << 1 | south << 2 | north << 3];
            let lot = self.target_dice.words_at(cell).roll(CONTACT_LOTS as u32);
            self.listed
                .push(scene.aim(Act::new(rows[bit] as u32, cell, 1), targets[lot as usize]));
        }
    }

    #[inline(always)]
    fn list_shots(&mut self, regiment: usize, engaged: BlockCells, nearest: u32, volley: &Volley) {
        self.note_engaged(regiment, engaged.cells);
        let scene = self.scene;
        let reach = scene.engagement.reaches.regiments[regiment].longest;
        let corner = scene.field.grid.corner(engaged.block);
        let rows = scene
            .engagement
            .occupants
            .in_block(scene.field.grid, engaged.block);
        for bit in set_lanes(self.without_stunned(engaged)) {
            let cell = corner + cells::offset_of(bit);
            let offset = volley.pick(bit, reach, self.target_dice.words_at(cell));
            self.listed
                .push(scene.aim(Act::new(rows[bit] as u32, cell, nearest), offset));
        }
    }
}

/// Notes each act's move, and what that does to its user.
#[inline(always)]
fn brace(
    scene: &ActScene,
    matchup: &Matchup,
    acts: &mut [Act],
    results: &Results,
    changes: &mut Vec<Change>,
) {
    for (act, &choice) in acts.iter_mut().zip(results[0]) {
        let choice = Move(choice as u16);
        act.choose(choice, scene.matchups.is_attack[choice.index()]);
    }

    let side = matchup.actor.side;
    let impacts = scene.impacts[side as usize];
    for (vital, added) in matchup.actor.changed_by_own_moves.iter().zip(&results[1..]) {
        for (act, &added) in acts.iter().zip(*added) {
            if added == 0 {
                continue;
            }
            let row = act.actor;
            if !matches!(vital, Vital::Life | Vital::Guard) {
                changes.push(Change {
                    side,
                    vital,
                    row,
                    added,
                });
                continue;
            }
            let (mut impact, striker) = impacts.get(row);
            *if vital == Vital::Life {
                &mut impact.gain
            } else {
                &mut impact.guard
            } = added;
            impacts.set(row, impact, striker);
        }
    }
}
