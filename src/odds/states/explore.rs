//! Finds the positions that play can get to, breadth first, within a round's reach.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::graph::{
    MoveOption, OPENING, PositionGraph, PositionNode, START, UNKNOWN, WON, WayLink,
};
use super::reach::Reach;
use crate::memory;
use crate::odds::course::is_life_read;
use crate::odds::limits::Shortfall;
use crate::odds::position::{FightPosition, PositionPhase};
use crate::odds::problem::Problem;
use crate::odds::walk::Walker;
use crate::odds::way::{HeroLifeChange, Way};
use crate::rules::{Effort, Move, Side, TooMany, Vitals};
use crate::scenario::State;
use crate::strategy::{Situation, Strategy};

/// What kept a graph from being the whole game, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cutoff {
    Nothing,
    Reach,
    Memory,
    /// A move has too many to count.
    Outcomes,
}

pub(super) fn explore(
    problem: Problem,
    start: &State,
    reach: &Reach,
) -> Result<(PositionGraph, Cutoff), Shortfall> {
    let lineup = problem.lineup;
    let walker = Walker::new(lineup, reach.stages, 1..=reach.top_life);
    let thresholds: Vec<i64> = match problem.strategy {
        Some(strategy) => strategy.life_thresholds(lineup.hero.start_life).collect(),
        None => Vec::new(),
    };
    let mut encounters = walker.course.encounters.iter();
    let reads_life = encounters.any(|each| is_life_read(each, &lineup.rulebook, Side::Hero));
    let is_monotone = thresholds.is_empty() && !reads_life;
    let first_position = walker.course.start(start);

    let mut explorer = Explorer {
        problem,
        reach,
        walker,
        life_stretches: stretches_between(&thresholds, reach.top_life),
        graph: PositionGraph::new(reach.top_life, start.hero.max_life, is_monotone),
        unexplored: VecDeque::new(),
        cutoff: if reach.is_top_open {
            Cutoff::Reach
        } else {
            Cutoff::Nothing
        },
    };
    explorer.explore_from(first_position)?;
    Ok((explorer.graph, explorer.cutoff))
}

/// Splits the lives from 1 to `top_life`, so that a stretch begins at each threshold.
fn stretches_between(thresholds: &[i64], top_life: i32) -> Vec<RangeInclusive<i32>> {
    let end = top_life + 1;
    let mut firsts = vec![1, end];
    firsts.extend(
        thresholds
            .iter()
            .map(|&life| life.clamp(1, end.into()) as i32),
    );
    firsts.sort_unstable();
    firsts.dedup();
    firsts
        .windows(2)
        .map(|pair| pair[0]..=pair[1] - 1)
        .collect()
}

/// A move, and the hero's lives at which it may be played.
type MoveAtLives = (Move, RangeInclusive<i32>);

struct Explorer<'a> {
    problem: Problem<'a>,
    reach: &'a Reach,
    walker: Walker,
    /// Stretches of hero life, in each of which a strategy makes one choice.
    life_stretches: Vec<RangeInclusive<i32>>,
    graph: PositionGraph,
    /// In the order of their nodes.
    unexplored: VecDeque<FightPosition>,
    cutoff: Cutoff,
}

impl Explorer<'_> {
    fn explore_from(&mut self, start: FightPosition) -> Result<(), Shortfall> {
        // The start is explored twice: as `OPENING`, and as `START`.
        self.unexplored.push_back(start);
        self.add_node(start);

        let mut bytes_granted = 0;
        let mut node = OPENING;
        while let Some(position) = self.unexplored.pop_front() {
            let first_option = self.graph.options.len();
            let added = self.add_options_within_budget(node, &position)?;

            // The system is asked only now and then, and then trusted for a quarter more.
            self.graph.shared_bytes = self.walker.bytes();
            let bytes = self.graph.bytes();
            if bytes > bytes_granted && memory::is_available(bytes) {
                bytes_granted = bytes + bytes / 4;
            }
            if bytes > self.reach.memory.min(bytes_granted) {
                self.note_cutoff(Cutoff::Memory);
                self.forget_nodes_from(node);
                break;
            }

            match added {
                Ok(()) => self.graph.nodes[node].options = first_option..self.graph.options.len(),
                Err(TooMany) => self.note_cutoff(Cutoff::Outcomes),
            }
            node += 1;
        }
        Ok(())
    }

    fn note_cutoff(&mut self, cutoff: Cutoff) {
        self.cutoff = self.cutoff.max(cutoff);
    }

    /// Leaves out the nodes from `first` on, so that they need no rows.
    fn forget_nodes_from(&mut self, first: usize) {
        let kept = first.max(START + 1);
        self.graph.nodes.truncate(kept);
        self.graph.node_of.retain(|_, node| (*node as usize) < kept);
        for (next, _) in &mut self.graph.nexts {
            if *next as usize >= kept {
                *next = UNKNOWN as u32;
            }
        }
    }

    /// A shortfall ends the solve. Too many outcomes only leave this node unknown.
    fn add_options_within_budget(
        &mut self,
        node: usize,
        position: &FightPosition,
    ) -> Result<Result<(), TooMany>, Shortfall> {
        /// A way to the next position costs about as much as sweeping so many cells.
        const CELLS_PER_NEXT: u64 = 20;

        let nexts_before = self.graph.nexts.len();
        let mut effort = Effort::ample();
        let added = self.add_options(node, position, &mut effort);

        let nexts = (self.graph.nexts.len() - nexts_before) as u64;
        let outcomes = (Effort::ample().0 - effort.0) as u64;
        self.problem
            .budget
            .spend(nexts * CELLS_PER_NEXT + outcomes)?;
        Ok(added)
    }

    fn add_options(
        &mut self,
        node: usize,
        position: &FightPosition,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        for (choice, lives) in self.choices(node, position) {
            let first_link = self.graph.links.len();
            for mut way in self.walker.ways(position, choice, effort)? {
                if node == OPENING && position.phase != PositionPhase::HeroActs {
                    for next in way.nexts.iter_mut().flat_map(|(next, _)| next) {
                        next.phase = PositionPhase::HeroOpens(choice);
                    }
                }
                self.add_link(way);
            }
            self.graph.options.push(MoveOption {
                choice,
                lives,
                links: first_link..self.graph.links.len(),
            });
        }
        Ok(())
    }

    fn add_link(&mut self, way: Way) {
        let first_next = self.graph.nexts.len();
        if way.changes.iter().any(|change| self.is_survivable(change)) {
            for (next, chance) in way.nexts {
                let node = match next {
                    Some(position) => self.node_for(position),
                    None => WON as u32,
                };
                self.graph.nexts.push((node, chance));
            }
        }
        self.graph.links.push(WayLink {
            changes: way.changes,
            nexts: first_next..self.graph.nexts.len(),
        });
    }

    fn is_survivable(&self, change: &HeroLifeChange) -> bool {
        let best_life = self.graph.top_life.min(*change.lives.end());
        best_life.saturating_add(change.gain.most()) > change.loss.least()
    }

    fn choices(&self, node: usize, position: &FightPosition) -> Vec<MoveAtLives> {
        let all_lives = 1..=self.graph.top_life;
        if position.phase != PositionPhase::HeroActs && node != OPENING {
            // The walker knows what happens here, and pays no heed to the move.
            return vec![(Move::Retaliate, all_lives)];
        }
        if let Some(strategy) = self.problem.strategy
            && node != OPENING
        {
            return self.choices_of_strategy(strategy, position);
        }

        let lineup = self.problem.lineup;
        let moves = &lineup.hero.profile.moves;
        moves
            .iter()
            .filter(|&&choice| lineup.rulebook.can_play(choice, moves, &position.hero))
            .map(|&choice| (choice, all_lives.clone()))
            .collect()
    }

    fn choices_of_strategy(
        &self,
        strategy: &Strategy,
        position: &FightPosition,
    ) -> Vec<MoveAtLives> {
        let mut choices: Vec<MoveAtLives> = Vec::new();
        for lives in &self.life_stretches {
            let hero = Vitals {
                life: *lives.start(),
                ..position.hero
            };
            let choice = strategy.choose(&Situation::during(
                &self.walker.course.encounters[position.stage],
                &self.problem.lineup.rulebook,
                [&hero, &position.foe],
                position.pattern_place,
            ));

            match choices.last_mut() {
                Some((last_choice, last_lives)) if *last_choice == choice => {
                    *last_lives = *last_lives.start()..=*lives.end();
                }
                _ => choices.push((choice, lives.clone())),
            }
        }
        choices
    }

    fn node_for(&mut self, position: FightPosition) -> u32 {
        if let Some(&node) = self.graph.node_of.get(&position) {
            return node;
        }
        let encounter = &self.walker.course.encounters[position.stage];
        if self.reach.includes(&position, encounter) {
            self.add_node(position)
        } else {
            self.note_cutoff(Cutoff::Reach);
            UNKNOWN as u32
        }
    }

    fn add_node(&mut self, position: FightPosition) -> u32 {
        let node = self.graph.nodes.len() as u32;
        self.graph.node_of.insert(position, node);
        self.graph.nodes.push(PositionNode {
            options: 0..0,
            foe_life: position.foe.life,
        });
        self.unexplored.push_back(position);
        node
    }
}
