//! Notes what comes of acts as they are rolled.

use super::act::Act;
use super::matchup::{ActPart, CastMatchup};
use super::pending::{BlowCue, Change, ChangeKind, ChunkPending, LandedBlow, SeenAct};
use super::player::{ActReader, Results};
use crate::rules::{MAX_HERO_MOVES, Side, TriggerEvent};
use crate::war::components::Position;
use crate::war::facing::Bearing;

/// Turns the results of one matchup's acts into what is pending.
pub(super) struct ActRecorder<'a> {
    reader: ActReader<'a>,
    index: usize,
    part: ActPart,
    pending: &'a mut ChunkPending,
    attacks: [bool; MAX_HERO_MOVES],
    /// By [`Bearing::index`], as is the next.
    flanks: [u8; Bearing::COUNT],
    blows_made: [u32; Bearing::COUNT],
}

impl<'a> ActRecorder<'a> {
    #[inline(always)]
    pub fn new(
        reader: ActReader<'a>,
        index: usize,
        part: ActPart,
        pending: &'a mut ChunkPending,
    ) -> Self {
        let facing = reader.scene.regiments[reader.matchup.target.regiment].facing;
        Self {
            reader,
            index,
            part,
            pending,
            attacks: reader.matchup.attacks(),
            flanks: std::array::from_fn(|bearing| Bearing::from_index(bearing).flank(facing) as u8),
            blows_made: [0; _],
        }
    }

    #[inline(always)]
    pub fn record(&mut self, acts: &mut [Act], mut results: &Results) {
        let actor = self.reader.matchup.actor;
        if self.part != ActPart::Strike {
            let choices = results.split_off_first().expect("the move comes first");
            for (act, &choice) in acts.iter_mut().zip(*choices) {
                *act = act.with_choice(choice as u8);
            }
            for vital in actor.changed_by_own_moves.iter() {
                let added = results.split_off_first().expect("each has a result");
                self.change(actor.side, ChangeKind::Brace(vital), acts, added);
            }
        }
        if self.part != ActPart::Brace && self.attacks != [false; _] {
            let results_a_blow = results.len() / self.reader.matchup.most_blows();
            for (blow, results) in results.chunks(results_a_blow).enumerate() {
                self.record_blows(acts, blow, results);
            }
        }
    }

    #[inline(always)]
    fn record_blows(&mut self, acts: &[Act], blow: usize, results: &Results) {
        let target = self.reader.matchup.target;
        let rulebook = &self.reader.scene.war_tables.rulebook;
        let mut strikes = self.attacks;
        for (strikes, &played) in strikes.iter_mut().zip(self.reader.matchup.moves()) {
            *strikes &= blow < rulebook.rule(played).times;
        }
        let (&[ranks, damages, magicks, poisons, stuns], inflicted) = results
            .split_first_chunk()
            .expect("a blow has five results");
        let blows = acts.iter().zip(ranks).zip(damages).map(
            #[inline(always)]
            |((act, &rank), &damage)| {
                let bearing = act.bearing().index();
                self.blows_made[bearing] += u32::from(strikes[act.choice() % MAX_HERO_MOVES]);
                let blow = LandedBlow::between(act.actor, act.target, damage);
                (
                    blow.with_details(rank, act.choice(), self.flanks[bearing]),
                    rank != 0,
                )
            },
        );
        self.pending.blows.extend(self.index, blows);
        if !rulebook.triggers.is_empty() {
            let side = target.side.other();
            for ((&act, &rank), &damage) in acts.iter().zip(ranks).zip(damages) {
                if rank >= LandedBlow::WOUNDING_RANK {
                    self.pending.cues.push(BlowCue {
                        side,
                        act,
                        blow,
                        damage,
                    });
                }
            }
        }

        self.change(target.side, ChangeKind::Magick, acts, magicks);
        self.change(target.side, ChangeKind::Poison, acts, poisons);
        if self.reader.scene.matchups.counts_poisoners {
            let poisoners = acts.iter().zip(poisons).map(|(act, &poison)| {
                let row = act.target;
                let value = act.actor as i32 + 1;
                (Change { row, value }, poison != 0)
            });
            let kind = (target.side, ChangeKind::Poisoner);
            self.pending.changes.extend(kind, poisoners);
        }
        self.change(target.side, ChangeKind::Stun, acts, stuns);
        for (counter, values) in inflicted.iter().enumerate() {
            self.change(target.side, ChangeKind::Inflict(counter), acts, values);
        }
    }

    /// For the creature of one side in each act whose value isn't 0.
    #[inline(always)]
    fn change(&mut self, side: Side, kind: ChangeKind, acts: &[Act], values: &[i32]) {
        if values.iter().fold(0, |any, value| any | value) == 0 {
            return;
        }
        let is_actor = side == self.reader.matchup.actor.side;
        let changes = acts.iter().zip(values).map(|(act, &value)| {
            let row = if is_actor { act.actor } else { act.target };
            (Change { row, value }, value != 0)
        });
        self.pending.changes.extend((side, kind), changes);
    }

    /// `acts` are all of the matchup's.
    #[inline(always)]
    pub fn finish(self, acts: &[Act]) {
        let Self {
            reader, pending, ..
        } = self;
        let CastMatchup {
            actor,
            target,
            pattern_place,
            ..
        } = *reader.matchup;
        match pending
            .blows_taken
            .iter_mut()
            .find(|(regiment, _)| *regiment == target.regiment)
        {
            Some((_, sums)) => sums
                .iter_mut()
                .zip(self.blows_made)
                .for_each(|(sum, more)| *sum += more),
            None => pending.blows_taken.push((target.regiment, self.blows_made)),
        }
        if self.part == ActPart::Strike {
            return;
        }

        let profile = &actor.creature.foe.profile;
        if reader
            .scene
            .war_tables
            .rulebook
            .has_trigger_on(TriggerEvent::Turn)
        {
            pending
                .acts
                .extend(acts.iter().map(|&act| (actor.side, act)));
        }
        let is_of_pattern = pattern_place < profile.moves.len();
        if actor.side == Side::Array && profile.moves.len() > 1 && is_of_pattern {
            let value = profile.next_place(pattern_place) as i32 + 1;
            let changes = acts.iter().map(|act| {
                (
                    Change {
                        row: act.actor,
                        value,
                    },
                    true,
                )
            });
            pending
                .changes
                .extend((Side::Array, ChangeKind::Pattern), changes);
        }
        if reader.scene.is_watched {
            pending
                .seen
                .extend(acts.iter().map(|act| seen(reader, act)));
        }
    }
}

pub(super) fn seen(reader: ActReader, act: &Act) -> SeenAct {
    let rulebook = &reader.scene.war_tables.rulebook;
    let by = reader.matchup.moves()[act.choice()];
    let from = reader.origin + act.cell_in_chunk();
    let reaches = act.offset().length_squared() <= rulebook.rule(by).range.pow(2) as i32;
    SeenAct {
        side: reader.matchup.actor.side,
        from: Position::of(from),
        to: Position::of(from + act.offset()),
        by,
        strikes: reaches && reader.scene.matchups.is_attack[by.index()],
    }
}
