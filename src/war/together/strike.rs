//! Every blow is rolled, and added to its victim's impact.

use bevy::prelude::*;
use rayon::prelude::*;

use super::acts::{Act, Acts, ChunkActs};
use super::choose::{ActBuffers, BUFFERS};
use super::impacts::Impacts;
use super::matchup::{Matchup, Stage, WOUNDING_RANK};
use super::player::{ActReader, Results, play};
use super::scene::{ActContext, ActScene, BLAST_SIDE};
use crate::machine::Register;
use crate::rules::lanes::{Kernel, Lanes, set_lanes};
use crate::rules::together::RolledBlow;
use crate::rules::{Side, Vital};
use crate::scenario::limits::MAX_BLAST;
use crate::war::census::Census;
use crate::war::columns::Columns;
use crate::war::dice::{NumberedDice, TickUse};
use crate::war::facing::Bearing;
use crate::war::field::{Chunk, cells};
use crate::war::ledger::{DamageLedger, HarmKind, HarmSums};
use crate::war::queries::CreatureQueries;
use crate::war::regiments::Regiments;
use crate::war::sorter::Sorted;

pub(in crate::war) fn strike(
    context: ActContext,
    census: Res<Census>,
    mut regiments: ResMut<Regiments>,
    mut acts: ResMut<Acts>,
    mut impacts: ResMut<Impacts>,
    mut ledger: Option<ResMut<DamageLedger>>,
    mut creatures: CreatureQueries,
) {
    let columns = creatures.columns();
    let scene = &context.scene(census.tick, &columns, &regiments, impacts.lend());
    let nearer_dice =
        NumberedDice::new(context.war_tables.seed, census.tick, TickUse::NearerTargets);
    let has_detail = ledger.is_some();

    // Chunks so far apart share no victim. They take turns in such sets, so no impact needs a lock.
    let spacing = 1 + (2 * context.matchups.farthest_blow).div_ceil(Chunk::SIDE as u32) as i32;
    let set_of = |acts: &ChunkActs| (acts.chunk.0 % spacing).to_array();
    let mut chunks: Vec<&mut ChunkActs> = acts.0.iter_mut().collect();
    chunks.sort_by_key(|acts| set_of(acts));
    for set in chunks.chunk_by_mut(|a, b| set_of(a) == set_of(b)) {
        set.par_iter_mut().for_each(|acts| {
            BUFFERS.with_borrow_mut(|buffers| {
                scene.war_tables.vectors.run(StrikeTask {
                    scene,
                    nearer_dice,
                    has_detail,
                    buffers,
                    acts,
                });
            });
        });
    }
    acts.0
        .par_iter_mut()
        .for_each(|acts| apply_changes(scene, acts));

    for chunk in &mut acts.0 {
        for (regiment, by_bearing) in chunk.blows_taken.drain(..) {
            let regiment = &mut regiments[regiment];
            for (bearing, &blows) in by_bearing
                .iter()
                .enumerate()
                .filter(|&(_, &blows)| blows > 0)
            {
                let side = Bearing::from_index(bearing).side_struck(regiment.facing);
                regiment.blows_taken[side as usize] += u64::from(blows);
            }
        }
        if let Some(ledger) = &mut ledger {
            ledger.take_from(&mut chunk.ledger);
        }
    }
}

/// Now that no formula is left to read them, the actors' own numbers change, and foes' patterns move on.
fn apply_changes(scene: &ActScene, acts: &mut ChunkActs) {
    let columns: &Columns = scene.columns;
    for change in acts.changes.drain(..) {
        let column = columns.of(change.side).column(change.vital);
        column.set(change.row, column.get(change.row) + change.added);
    }

    for (index, group) in acts.acts.iter() {
        let matchup = scene.matchups.get(index, scene.war_tables);
        let profile = &matchup.actor.creature.foe.profile;
        if matchup.actor.side == Side::Array && profile.moves.len() > 1 {
            let next_place = profile.next_place(matchup.pattern_place);
            group
                .iter()
                .for_each(|act| columns.set_pattern_place(act.actor, next_place));
        }
    }
    for row in acts.stunned_heads.drain(..) {
        let profile = &scene.role_of(Side::Array, row).creature.foe.profile;
        columns.set_pattern_place(row, profile.next_place(columns.pattern_place(row)));
    }
}

struct StrikeTask<'a> {
    scene: &'a ActScene<'a>,
    nearer_dice: NumberedDice,
    has_detail: bool,
    buffers: &'a mut ActBuffers,
    acts: &'a mut ChunkActs,
}

impl Kernel for StrikeTask<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let scene = self.scene;
        self.aim_again();
        let mut more_blows = Sorted { items: std::mem::take(&mut self.buffers.listed), groups: Vec::new() };
        self.buffers
            .sorter
            .sort_into(scene.matchups.count, &mut more_blows);

        let ChunkActs {
            acts,
            blows_taken,
            ledger,
            ..
        } = self.acts;
        let mut lander = Lander {
            scene,
            by_bearing: [0; _],
            harm_by_move: if self.has_detail {
                vec![HarmSums::default(); scene.matchups.is_attack.len()]
            } else {
                Vec::new()
            },
        };
        for blows in [acts, &mut more_blows] {
            for (index, places) in &blows.groups {
                let matchup = &scene.matchups.get(*index, scene.war_tables);
                if matchup
                    .moves()
                    .iter()
                    .any(|played| scene.matchups.is_attack[played.index()])
                {
                    lander.land_all(
                        lanes,
                        matchup,
                        &mut blows.items[places.clone()],
                        &mut self.buffers.registers,
                    );
                    lander.hand_over(matchup, blows_taken, ledger);
                }
            }
        }
        self.buffers.listed = more_blows.items;
    }
}

impl StrikeTask<'_> {
    /// Gives the sorter the blows that fall on others than the first targets: where a move is too
    /// short for that one, and in a blast.
    #[inline(always)]
    fn aim_again(&mut self) {
        let scene = self.scene;
        let ChunkActs {
            acts, aimed_anew, ..
        } = self.acts;
        let ActBuffers { sorter, volley, .. } = self.buffers;
        aimed_anew.clear();
        for (index, places) in &acts.groups {
            let matchup = scene.matchups.get(*index, scene.war_tables);
            if !matchup.actor.may_aim_again {
                continue;
            }
            let side = matchup.actor.side;
            let mut add_blow = |blow: Act| {
                let index = match side {
                    // Only a strategy reads its target's pattern.
                    Side::Hero => scene.matchup_of(side, blow.actor, blow.target, 0),
                    Side::Array => {
                        scene.matchup_of(side, blow.target, blow.actor, matchup.pattern_place)
                    }
                };
                sorter.push(index, blow);
            };

            for act in acts.items[places.clone()]
                .iter_mut()
                .filter(|act| act.strikes)
            {
                let rule = scene.war_tables.rulebook.rule(act.choice());
                let mut blow = *act;
                if act.offset().length_squared() > rule.range.pow(2) as i32 {
                    let cell = act.from.cell();
                    let offset = scene.engagement.pick_alone(
                        side,
                        cell,
                        rule.range,
                        volley,
                        self.nearer_dice.words_at(cell),
                    );
                    blow = scene.aim(blow, offset);
                    act.strikes = false;
                    aimed_anew.push((side, blow));
                    add_blow(blow);
                }
                if rule.blast > 0 {
                    each_splash(scene, side, blow, rule.blast as i32, &mut add_blow);
                }
            }
        }
    }
}

/// Visits a blow on each other enemy within `radius` of an act's target.
#[inline(always)]
fn each_splash(scene: &ActScene, side: Side, act: Act, radius: i32, mut visit: impl FnMut(Act)) {
    let grid = scene.field.grid;
    let centre = act.target_cell();
    for part in grid.cut(IRect::from_center_half_size(centre, IVec2::splat(radius))) {
        let corner = grid.corner(part.block) - centre;
        for bit in set_lanes(part.cells & scene.field.held(side.other(), part.block)) {
            let offset = corner + cells::offset_of(bit);
            if (1..=radius * radius).contains(&offset.length_squared()) {
                let in_square = offset + MAX_BLAST;
                let mut blow = scene.aim(act, act.offset() + offset);
                blow.splash = (1 + in_square.y * BLAST_SIDE + in_square.x) as u8;
                visit(blow);
            }
        }
    }
}

/// Lands the blows of one matchup at a time, and keeps count of them.
struct Lander<'a> {
    scene: &'a ActScene<'a>,
    by_bearing: [u32; Bearing::COUNT],
    /// Empty unless there is a ledger.
    harm_by_move: Vec<HarmSums>,
}

impl Lander<'_> {
    #[inline(always)]
    fn land_all<L: Lanes>(
        &mut self,
        lanes: L,
        matchup: &Matchup,
        acts: &mut [Act],
        registers: &mut Vec<Register>,
    ) {
        let reader = ActReader {
            scene: self.scene,
            matchup,
        };
        play(
            lanes,
            reader,
            Stage::Strike,
            acts,
            registers,
            #[inline(always)]
            |acts, results| self.land(matchup, acts, results),
        );
    }

    #[inline(always)]
    fn land(&mut self, matchup: &Matchup, acts: &[Act], results: &Results) {
        let scene = self.scene;
        let victims = scene.columns.of(matchup.target.side);
        let lives = victims.column(Vital::Life);
        let max_life = matchup.target.creature.foe.vitals.max_life;
        let impacts = scene.impacts[matchup.target.side as usize];
        let facing = scene.regiments[matchup.target.regiment].facing;
        let (rolled, inflicted) = results
            .split_first_chunk()
            .expect("a blow has five results");
        let [ranks, damages, magicks, poisons, stuns] = rolled.map(|values| &values[..acts.len()]);

        for (lane, act) in acts.iter().enumerate() {
            if !act.strikes {
                continue;
            }
            self.by_bearing[act.bearing.index()] += 1;

            // A miss is all zeros, and adding it is quicker than a branch that nothing predicts.
            let rank = ranks[lane];
            let (before, mut striker) = impacts.get(act.target);
            let mut impact = before;
            impact.add(RolledBlow {
                damage: damages[lane],
                magick: magicks[lane],
                poison: poisons[lane],
                stun: stuns[lane],
            });
            let outranks = rank > striker.rank;
            striker.rank = striker.rank.max(rank);
            striker.row = std::hint::select_unpredictable(outranks, act.actor, striker.row);
            striker.by = std::hint::select_unpredictable(outranks, act.choice(), striker.by);
            let flank = act.bearing.flank(facing) as u8 * u8::from(rank > 0);
            striker.highest_flank = striker.highest_flank.max(flank);
            impacts.set(act.target, impact, striker);
            for (counter, values) in inflicted[..impacts.counters].iter().enumerate() {
                impacts.inflict(act.target, counter, values[lane]);
            }

            if let Some(harm) = self.harm_by_move.get_mut(act.choice().index()) {
                let life = lives.get(act.target);
                harm.hits += u64::from(rank >= WOUNDING_RANK);
                harm.damage +=
                    (impact.life_taken(life, max_life) - before.life_taken(life, max_life)) as u64;
                if poisons[lane] > 0 {
                    let id = victims.identities[act.target as usize].id.0;
                    impacts
                        .poisoners
                        .set(id as usize, matchup.actor.cast_id as i32);
                }
            }
        }
    }

    fn hand_over(
        &mut self,
        matchup: &Matchup,
        blows_taken: &mut Vec<(usize, [u32; Bearing::COUNT])>,
        ledger: &mut DamageLedger,
    ) {
        let regiment = matchup.target.regiment;
        let by_bearing = std::mem::take(&mut self.by_bearing);
        match blows_taken.iter_mut().find(|(known, _)| *known == regiment) {
            Some((_, sums)) => sums
                .iter_mut()
                .zip(by_bearing)
                .for_each(|(sum, more)| *sum += more),
            None => blows_taken.push((regiment, by_bearing)),
        }

        for &played in matchup.moves() {
            if let Some(harm) = self.harm_by_move.get_mut(played.index()) {
                let kind = HarmKind {
                    attacker_cast_id: matchup.actor.cast_id,
                    victim_cast_id: matchup.target.cast_id,
                    by: Some(played),
                };
                ledger.add(kind, std::mem::take(harm));
            }
        }
    }
}
