//! Each that is engaged picks a target and a move, and all of it is rolled.

use std::cell::RefCell;

use bevy::prelude::*;
use rayon::prelude::*;

use super::act::Act;
use super::listing::ActLister;
use super::matchup::ActPart;
use super::pending::{ChunkPending, Pending};
use super::player::{ActReader, play};
use super::recorder::{ActRecorder, seen};
use super::scene::{ActContext, ActScene, BLAST_SIDE};
use crate::machine::Register;
use crate::rules::Side;
use crate::rules::lanes::{Kernel, Lanes, set_lanes};
use crate::scenario::limits::MAX_BLAST;
use crate::war::census::Census;
use crate::war::facing::Bearing;
use crate::war::field::{Chunk, cells};
use crate::war::queries::CreatureQueries;
use crate::war::range::Volley;
use crate::war::regiments::{Activity, Regiments};
use crate::war::sorter::{Sorted, Sorter};

/// One thread's memory.
#[derive(Default)]
struct ActBuffers {
    sorter: Sorter<Act>,
    sorted: Sorted<Act>,
    registers: Vec<Register>,
    volley: Volley,
}

thread_local! {
    static BUFFERS: RefCell<ActBuffers> = RefCell::default();
}

pub(in crate::war) fn choose(
    context: ActContext,
    mut census: ResMut<Census>,
    mut regiments: ResMut<Regiments>,
    mut activity: ResMut<Activity>,
    mut pending: ResMut<Pending>,
    mut creatures: CreatureQueries,
) {
    let columns = creatures.columns();
    let scene = &context.scene(census.tick, &columns, &regiments, pending.is_watched);
    let chunks = scene.chunks_in_reach();
    pending
        .chunks
        .resize_with(chunks.len(), ChunkPending::default);
    pending
        .chunks
        .par_iter_mut()
        .zip(chunks)
        .for_each(|(pending, chunk)| {
            pending.reset(chunk);
            BUFFERS.with_borrow_mut(|buffers| {
                scene.war_tables.vectors.run(ChooseTask {
                    scene,
                    buffers,
                    pending,
                })
            });
        });

    for chunk in &pending.chunks {
        census.turns += chunk.turns;
        activity.has_changed |= chunk.turns > 0;
        for &regiment in &chunk.first_engaged {
            regiments[regiment].has_engaged = true;
        }
        for (regiment, by_bearing) in &chunk.blows_taken {
            let regiment = &mut regiments[*regiment];
            for (bearing, &blows) in by_bearing
                .iter()
                .enumerate()
                .filter(|&(_, &blows)| blows > 0)
            {
                let side = Bearing::from_index(bearing).side_struck(regiment.facing);
                regiment.blows_taken[side as usize] += u64::from(blows);
            }
        }
    }
}

struct ChooseTask<'a> {
    scene: &'a ActScene<'a>,
    buffers: &'a mut ActBuffers,
    pending: &'a mut ChunkPending,
}

impl Kernel for ChooseTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self {
            scene,
            buffers,
            pending,
        } = self;
        let ActBuffers {
            sorter,
            sorted,
            registers,
            volley,
        } = buffers;
        let origin = scene.field.grid.corner(pending.chunk.block(0));
        for side in Side::BOTH {
            let first = sorter.count();
            ActLister {
                scene,
                side,
                origin,
                sorter,
                pending,
            }
            .list(lanes, volley);
            assign_matchups(scene, side, first, sorter);
        }
        pending.turns = sorter.count() as u64;

        let in_reach = IRect::from_corners(origin, origin + Chunk::SIDE - 1)
            .inflate(scene.matchups.farthest_blow as i32);
        let may_have_bonuses = scene.field.has_trait_bonuses_within(in_reach);
        // The blows of those who may aim again go back to the sorter, since their victims may be anyone.
        for are_blows_only in [false, true] {
            sorter.sort_into(scene.matchups.count, sorted);
            for (index, places) in &sorted.groups {
                let matchup = &scene.matchups.get(*index, scene.war_tables);
                let part = match (are_blows_only, matchup.actor.may_aim_again) {
                    (true, _) => ActPart::Strike,
                    (false, true) => ActPart::Brace,
                    (false, false) => ActPart::Whole,
                };
                let reader = ActReader {
                    scene,
                    matchup,
                    origin,
                    may_have_bonuses,
                };
                let acts = &mut sorted.items[places.clone()];
                let mut recorder = ActRecorder::new(reader, *index, part, pending);
                play(
                    lanes,
                    reader,
                    part,
                    acts,
                    registers,
                    #[inline(always)]
                    |acts, results| recorder.record(acts, results),
                );
                recorder.finish(acts);
                if part == ActPart::Brace {
                    aim_blows(reader, acts, sorter, volley, pending);
                }
            }
        }
    }
}

/// For the acts from `first` on. A foe's move is settled here, since it decides the matchup.
#[inline(always)]
fn assign_matchups(scene: &ActScene, side: Side, first: usize, sorter: &mut Sorter<Act>) {
    let columns = scene.columns;
    match side {
        Side::Hero => sorter.assign(
            first,
            #[inline(always)]
            |act| {
                scene.matchup_of(
                    Side::Hero,
                    act.actor,
                    act.target,
                    scene.place_intended(act.target),
                )
            },
        ),
        Side::Array if scene.matchups.can_foes_always_play => sorter.assign(
            first,
            #[inline(always)]
            |act| {
                scene.matchup_of(
                    Side::Array,
                    act.target,
                    act.actor,
                    columns.pattern_place(act.actor),
                )
            },
        ),
        Side::Array => sorter.assign(first, |act| {
            let role = scene.role_of(side, act.actor);
            let mut place = scene.place_intended(act.actor);
            if place < role.creature.foe.profile.moves.len() {
                let can_play = |played| scene.can_head_play(role, act, played);
                place = role.place_played(&scene.war_tables.rulebook, place, can_play);
            }
            scene.matchup_of(Side::Array, act.target, act.actor, place)
        }),
    }
}

/// Gives the sorter the blows of acts whose moves are chosen. One that falls short of its target
/// gets a nearer one, and a blast has a blow for each that it catches.
#[inline(always)]
fn aim_blows(
    reader: ActReader,
    acts: &[Act],
    sorter: &mut Sorter<Act>,
    volley: &mut Volley,
    pending: &mut ChunkPending,
) {
    let ActReader {
        scene,
        matchup,
        origin,
        ..
    } = reader;
    let side = matchup.actor.side;
    let mut add_blow = |blow: Act| {
        let index = match side {
            // Only a strategy reads its target's pattern.
            Side::Hero => scene.matchup_of(side, blow.actor, blow.target, 0),
            Side::Array => scene.matchup_of(side, blow.target, blow.actor, matchup.pattern_place),
        };
        sorter.push(index, blow);
    };

    let strikes = matchup.attacks();
    for &(mut act) in acts.iter().filter(|act| strikes[act.choice()]) {
        let rule = scene
            .war_tables
            .rulebook
            .rule(matchup.moves()[act.choice()]);
        let cell = origin + act.cell_in_chunk();
        if act.offset().length_squared() > rule.range.pow(2) as i32 {
            let offset =
                scene
                    .engagement
                    .pick_alone(side, cell, rule.range, volley, scene.nearer_dice);
            act = scene.aim(act, cell, offset);
            if scene.is_watched {
                pending.seen.push(seen(reader, &act));
            }
        }
        add_blow(act);
        if rule.blast > 0 {
            each_splash(scene, side, act, cell, rule.blast as i32, &mut add_blow);
        }
    }
}

/// Visits a blow on each other enemy within `radius` of an act's target. `cell` is its actor's.
#[inline(always)]
fn each_splash(
    scene: &ActScene,
    side: Side,
    act: Act,
    cell: IVec2,
    radius: i32,
    mut visit: impl FnMut(Act),
) {
    let grid = scene.field.grid;
    let centre = cell + act.offset();
    for part in grid.cut(IRect::from_center_half_size(centre, IVec2::splat(radius))) {
        let corner = grid.corner(part.block) - centre;
        for bit in set_lanes(part.cells & scene.field.held(side.other(), part.block)) {
            let offset = corner + cells::offset_of(bit);
            if (1..=radius * radius).contains(&offset.length_squared()) {
                let in_square = offset + MAX_BLAST;
                let splash = (1 + in_square.y * BLAST_SIDE + in_square.x) as u8;
                visit(
                    scene
                        .aim(act, cell, act.offset() + offset)
                        .with_splash(splash),
                );
            }
        }
    }
}
