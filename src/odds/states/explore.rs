//! Finds the positions that play can reach, within a round's limits.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use super::graph::{Choice, Graph, Link, Node, OPENING, UNKNOWN, WON};
use crate::memory;
use crate::odds::Shortfall;
use crate::odds::budget::Budget;
use crate::odds::walk::{LifeChange, Phase, Position, Walker};
use crate::rules::{Effort, Move, Side, TooMany, Vitals};
use crate::scenario::{Lineup, State};
use crate::strategy::{Situation, Strategy};

/// How far a round looks. What lies past it counts as lost in a lower bound, and as won in an upper one.
pub(super) struct Reach {
    stages: usize,
    top_life: i32,
    /// Whether the hero can have more life than that.
    is_top_open: bool,
    /// How far above its start a foe's life is followed.
    foe_gain: i32,
    /// The most poison or stun, and the most that is spent of any one move.
    depth: i32,
    memory: u64,
}

impl Reach {
    pub const LAST_SCALE: u32 = 1 << 12;

    pub fn new(lineup: &Lineup, scale: u32, memory: u64) -> Self {
        const STAGES: i64 = 8;
        const LIVES: i64 = 256;
        const GAIN: i64 = 32;
        const DEPTH: i64 = 8;
        /// A row is never more than this share of the memory.
        const BYTES_A_LIFE: u64 = 1024;
        let (hero, rulebook, scale) = (&lineup.hero, &lineup.rulebook, i64::from(scale));
        let heals = |id: &Move| *id == Move::Lettuce || rulebook.rule(*id).effects.heal.is_some();
        let loot: i64 = lineup
            .foe_groups
            .iter()
            .map(|foe_group| i64::from(foe_group.loot.0.life) * i64::from(foe_group.count))
            .sum();
        let (max_life, unhealed) = (
            i64::from(hero.vitals.max_life),
            i64::from(hero.vitals.life) + loot,
        );
        let most = if rulebook.magick || hero.profile.moves.iter().any(heals) {
            max_life
        } else {
            unhealed.min(max_life)
        };
        let top = most
            .min(unhealed + GAIN * scale)
            .min(LIVES * scale * scale)
            .min((memory / BYTES_A_LIFE).max(1) as i64);
        Self {
            stages: (STAGES * scale * scale) as usize,
            top_life: top as i32,
            is_top_open: top < most,
            foe_gain: (GAIN * scale) as i32,
            depth: (DEPTH * scale) as i32,
            memory,
        }
    }
}

/// What kept a graph from being the whole game, the gravest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cut {
    Nothing,
    Reach,
    Memory,
    /// A move has too many to count.
    Outcomes,
}

struct Explorer<'a> {
    lineup: &'a Lineup,
    reach: &'a Reach,
    walker: Walker,
    /// Stretches of hero life, in each of which a strategy makes one choice.
    stretches: Vec<RangeInclusive<i32>>,
    graph: Graph,
    unexplored: VecDeque<Position>,
    cut: Cut,
}

/// A way to the next position costs about as much as sweeping so many cells.
const CELLS_A_NEXT: u64 = 20;

pub(super) fn explore(
    (lineup, start): (&Lineup, State),
    strategy: Option<&Strategy>,
    reach: &Reach,
    budget: &Budget,
) -> Result<(Graph, Cut), Shortfall> {
    let (top, start) = (reach.top_life, Position::at_start_of(0, start));
    let walker = Walker::new(lineup, reach.stages, 1..=top);
    let thresholds = strategy
        .into_iter()
        .flat_map(|strategy| strategy.life_thresholds(lineup.hero.start_life));
    let mut firsts: Vec<i32> = thresholds
        .map(|life| life.clamp(1, i64::from(top) + 1) as i32)
        .collect();
    let is_monotone = firsts.is_empty() && !reads_hero_life(lineup, &walker);
    firsts.extend([1, top + 1]);
    firsts.sort_unstable();
    firsts.dedup();
    let graph = Graph {
        ids: Default::default(),
        nodes: [WON, UNKNOWN, OPENING]
            .map(|_| Node {
                options: 0..0,
                foe_life: 0,
            })
            .into(),
        options: Vec::new(),
        links: Vec::new(),
        nexts: Vec::new(),
        top,
        max_life: start.hero.max_life,
        is_monotone,
        shared_bytes: 0,
    };
    let stretches = firsts
        .windows(2)
        .map(|pair| pair[0]..=pair[1] - 1)
        .collect();
    let cut = if reach.is_top_open {
        Cut::Reach
    } else {
        Cut::Nothing
    };
    let mut explorer = Explorer {
        lineup,
        reach,
        walker,
        stretches,
        graph,
        unexplored: [start].into(),
        cut,
    };
    explorer.add(start);
    explorer.run(strategy, budget)?;
    Ok((explorer.graph, explorer.cut))
}

fn reads_hero_life(lineup: &Lineup, walker: &Walker) -> bool {
    let (rulebook, any) = (&lineup.rulebook, &walker.encounters[0]);
    let reads = |side, moves: &[Move]| {
        moves
            .iter()
            .any(|&id| any.opening(rulebook, side, id).reads_life_of(Side::Hero))
    };
    reads(Side::Hero, &lineup.hero.profile.moves)
        || lineup
            .foe_groups
            .iter()
            .any(|foe_group| reads(Side::Array, &foe_group.foe.profile.moves))
}

impl Explorer<'_> {
    fn run(&mut self, strategy: Option<&Strategy>, budget: &Budget) -> Result<(), Shortfall> {
        let mut granted = 0;
        for node in OPENING.. {
            let Some(position) = self.unexplored.pop_front() else {
                break;
            };
            let (first, mut effort) = (self.graph.options.len(), Effort::ample());
            let nexts = self.graph.nexts.len();
            let outcome =
                self.add_options(&position, strategy.filter(|_| node != OPENING), &mut effort);
            budget.spend(
                (self.graph.nexts.len() - nexts) as u64 * CELLS_A_NEXT
                    + (Effort::ample().0 - effort.0) as u64,
            )?;
            self.graph.shared_bytes = self.walker.held;
            let bytes = self.graph.bytes();
            if bytes > granted && memory::is_available(bytes) {
                granted = bytes + bytes / 4;
            }
            if bytes > self.reach.memory.min(granted) {
                self.cut = self.cut.max(Cut::Memory);
                self.forget_unexplored(node);
                break;
            }
            match outcome {
                Ok(()) => self.graph.nodes[node].options = first..self.graph.options.len(),
                Err(TooMany) => self.cut = Cut::Outcomes,
            }
        }
        Ok(())
    }

    /// Leaves out the nodes from `first` on, so that they need no rows.
    fn forget_unexplored(&mut self, first: usize) {
        let kept = first.max(super::graph::START + 1);
        self.graph.nodes.truncate(kept);
        self.graph.ids.retain(|_, node| (*node as usize) < kept);
        for (next, _) in self
            .graph
            .nexts
            .iter_mut()
            .filter(|(next, _)| *next as usize >= kept)
        {
            *next = UNKNOWN as u32;
        }
    }

    fn add_options(
        &mut self,
        at: &Position,
        strategy: Option<&Strategy>,
        effort: &mut Effort,
    ) -> Result<(), TooMany> {
        let top = self.graph.top;
        let is_survivable = |change: &LifeChange| {
            (*change.lives.end())
                .min(top)
                .saturating_add(change.gain.most())
                > change.loss.least()
        };
        for (id, lives) in self.choices(at, strategy) {
            let first = self.graph.links.len();
            for way in self.walker.ways(at, id, effort)? {
                let first = self.graph.nexts.len();
                for (next, chance) in way
                    .nexts
                    .into_iter()
                    .filter(|_| way.changes.iter().any(is_survivable))
                {
                    let node = next.map_or(WON as u32, |next| self.find(next));
                    self.graph.nexts.push((node, chance));
                }
                self.graph.links.push(Link {
                    changes: way.changes,
                    nexts: first..self.graph.nexts.len(),
                });
            }
            self.graph.options.push(Choice {
                id,
                lives,
                links: first..self.graph.links.len(),
            });
        }
        Ok(())
    }

    fn choices(
        &self,
        at: &Position,
        strategy: Option<&Strategy>,
    ) -> Vec<(Move, RangeInclusive<i32>)> {
        let (rulebook, moves, all) = (
            &self.lineup.rulebook,
            &self.lineup.hero.profile.moves,
            1..=self.graph.top,
        );
        if at.phase != Phase::Choose {
            return vec![(Move::Retaliate, all)];
        }
        let Some(strategy) = strategy else {
            return moves
                .iter()
                .filter(|&&id| rulebook.can_play(id, moves, &at.hero))
                .map(|&id| (id, all.clone()))
                .collect();
        };
        let mut choices: Vec<(Move, RangeInclusive<i32>)> = Vec::new();
        for lives in &self.stretches {
            let hero = Vitals {
                life: *lives.start(),
                ..at.hero
            };
            let id = strategy.choose(&Situation::during(
                &self.walker.encounters[at.stage],
                rulebook,
                [&hero, &at.foe],
                at.place,
            ));
            match choices.last_mut() {
                Some((last, known)) if *last == id => *known = *known.start()..=*lives.end(),
                _ => choices.push((id, lives.clone())),
            }
        }
        choices
    }

    fn find(&mut self, position: Position) -> u32 {
        match self.graph.ids.get(&position) {
            Some(&node) => node,
            None if self.is_in_reach(&position) => self.add(position),
            None => {
                self.cut = self.cut.max(Cut::Reach);
                UNKNOWN as u32
            }
        }
    }

    fn add(&mut self, position: Position) -> u32 {
        let node = self.graph.nodes.len() as u32;
        self.graph.ids.insert(position, node);
        self.graph.nodes.push(Node {
            options: 0..0,
            foe_life: position.foe.life,
        });
        self.unexplored.push_back(position);
        node
    }

    fn is_in_reach(
        &self,
        Position {
            stage, hero, foe, ..
        }: &Position,
    ) -> bool {
        let (
            &Reach {
                stages,
                foe_gain,
                depth,
                ..
            },
            encounter,
        ) = (self.reach, &self.walker.encounters[*stage]);
        let (first_hero, first_foe) = (&encounter.hero.vitals, &encounter.foe_group.foe.vitals);
        let spent = first_hero
            .counters
            .uses
            .iter()
            .zip(hero.counters.uses)
            .map(|(first, left)| first - left);
        let risen = [(hero, first_hero), (foe, first_foe)]
            .map(|(now, first)| (now.poison - first.poison).max(now.stun - first.stun));
        *stage < stages
            && foe.life - first_foe.life <= foe_gain
            && spent
                .chain(risen)
                .chain([first_hero.bombs - hero.bombs])
                .all(|count| count <= depth)
    }
}
