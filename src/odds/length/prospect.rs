//! Whether any play at all can still harm the foe, or the hero.

use bevy::platform::collections::{HashMap, HashSet};

use crate::odds::position::{FightPosition, PositionPhase};
use crate::odds::walk::Walker;
use crate::rules::{Effort, Move, Side};
use crate::scenario::Lineup;

/// A search that meets more positions than this proves nothing.
const MAX_POSITIONS: usize = 2_000;

/// What can become of a fight from some position on, whatever the hero chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FightProspect {
    /// Nothing is proved.
    Open,
    /// The foe can't lose life.
    Unwinnable,
    /// Neither creature can.
    Endless,
}

/// The prospects found so far. Lives play no part in them, so they hold where lives grow for ever.
#[derive(Default)]
pub(super) struct FightProspects {
    known: HashMap<FightPosition, FightProspect>,
    /// The positions visited, which the caller pays for.
    pub steps: u64,
}

impl FightProspects {
    pub fn at(
        &mut self,
        position: &FightPosition,
        lineup: &Lineup,
        walker: &mut Walker,
    ) -> FightProspect {
        let key = with_foe_life(position, 0);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let prospect = if is_any_life_read(position.stage, lineup, walker) {
            FightProspect::Open
        } else {
            self.search(position, lineup, walker)
        };
        self.known.insert(key, prospect);
        prospect
    }

    fn search(
        &mut self,
        start: &FightPosition,
        lineup: &Lineup,
        walker: &mut Walker,
    ) -> FightProspect {
        let mut seen = HashSet::from([*start]);
        let mut unvisited = vec![*start];
        let mut effort = Effort::ample();
        let mut prospect = FightProspect::Endless;

        while let Some(position) = unvisited.pop() {
            self.steps += 1;
            for choice in playable_moves(&position, lineup) {
                let Ok(ways) = walker.ways(&position, choice, &mut effort) else {
                    return FightProspect::Open;
                };
                let mut changes = ways.iter().flat_map(|way| way.changes.iter());
                if changes.any(|change| change.loss.most() > 0) {
                    prospect = FightProspect::Unwinnable;
                }
                for (next, _) in ways.iter().flat_map(|way| &way.nexts) {
                    let Some(next) = next else {
                        return FightProspect::Open;
                    };
                    let is_foe_dead = matches!(next.phase, PositionPhase::Loot(_));
                    if is_foe_dead || next.foe.life < start.foe.life {
                        return FightProspect::Open;
                    }
                    let next = with_foe_life(next, start.foe.life);
                    if seen.insert(next) {
                        unvisited.push(next);
                    }
                }
            }
            if seen.len() > MAX_POSITIONS {
                return FightProspect::Open;
            }
        }
        prospect
    }
}

fn with_foe_life(position: &FightPosition, life: i32) -> FightPosition {
    let mut position = *position;
    position.foe.life = life;
    position
}

/// Where the hero doesn't choose, the one move given is passed over.
fn playable_moves(position: &FightPosition, lineup: &Lineup) -> Vec<Move> {
    if position.phase != PositionPhase::HeroActs {
        return vec![Move::Retaliate];
    }
    let moves = &lineup.hero.profile.moves;
    let can_play = |choice: &Move| lineup.rulebook.can_play(*choice, moves, &position.hero);
    moves.iter().copied().filter(can_play).collect()
}

/// Whether what any move does at this stage depends on a life.
fn is_any_life_read(stage: usize, lineup: &Lineup, walker: &Walker) -> bool {
    let encounter = &walker.encounters[stage];
    let reads_life = |side: Side, choice: Move| {
        let attempt = encounter.opening(&lineup.rulebook, side, choice);
        attempt.reads_life_of(Side::Hero) || attempt.reads_life_of(Side::Array)
    };
    let mut hero_moves = encounter.hero.profile.moves.iter();
    let mut foe_moves = encounter.foe_group.foe.profile.moves.iter();
    hero_moves.any(|&choice| reads_life(Side::Hero, choice))
        || foe_moves.any(|&choice| reads_life(Side::Array, choice))
}
