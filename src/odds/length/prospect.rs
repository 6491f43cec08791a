//! Whether any play at all can still harm the foe, or the hero.

use bevy::platform::collections::{HashMap, HashSet};

use crate::odds::course::is_life_read;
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
        let prospect = if do_lives_matter(position.stage, lineup, walker) {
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

/// Whether what happens at this stage depends on a life. It may wherever a trigger heals or wounds,
/// since only the sum of an action's gains and losses is seen.
fn do_lives_matter(stage: usize, lineup: &Lineup, walker: &Walker) -> bool {
    let rulebook = &lineup.rulebook;
    let encounter = &walker.course.encounters[stage];
    let profiles = encounter.opponents(rulebook).profiles;
    let triggers = profiles.iter().flat_map(|profile| &*profile.triggers);
    let mut effects = triggers.map(|&id| &rulebook.trigger(id).effects);
    effects.any(|effects| effects.heal.is_some() || effects.damage.is_some())
        || Side::BOTH
            .iter()
            .any(|&side| is_life_read(encounter, rulebook, side))
}
