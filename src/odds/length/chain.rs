//! A pilot's fight as a Markov chain, which is built as far as play reaches it.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bevy::platform::collections::HashMap;

use super::lives::{LifeRow, OutOfReach};
use super::prospect::{FightProspect, FightProspects};
use crate::odds::budget::Budget;
use crate::odds::position::{FightPosition, PositionPhase};
use crate::odds::walk::Walker;
use crate::odds::way::HeroLifeChange;
use crate::rules::{Effort, Move, Vitals};
use crate::scenario::Lineup;
use crate::strategy::{Pilot, Situation};

const MAX_FOES: usize = 4_096;
/// A move that reads the hero's life is worked out for each life, up to about this many times its first.
const LIFE_GROWTH: i32 = 4;
const LIVES_WORKED_OUT: std::ops::RangeInclusive<i32> = 1_024..=16_384;
const USUAL_MAX_BYTES: usize = 400 << 20;
const MAX_CELLS_AT_ONCE: usize = 1 << 23;

/// Work is counted in multiplications. The other steps cost about this many of them.
const WORK_TO_FIND_A_ROW: u64 = 64;
const WORK_TO_CHOOSE: u64 = 100;
const WORK_TO_BUILD_A_STEP: u64 = 400;
const WORK_TO_VISIT_A_POSITION: u64 = 4_000;
const WORK_TO_COUNT_AN_OUTCOME: u64 = 8;

pub(super) type ChainNodeId = usize;

/// Many fights at one moment: for each position, the chance of being there with each life.
#[derive(Default)]
pub(super) struct StateChances {
    pub rows: BTreeMap<ChainNodeId, LifeRow>,
    cells: usize,
}

impl StateChances {
    pub fn add(
        &mut self,
        node: ChainNodeId,
        lives: &LifeRow,
        weight: f64,
    ) -> Result<(), OutOfReach> {
        let row = self.rows.entry(node).or_default();
        let cells_before = row.len();
        row.add_row(lives, weight)?;
        self.cells += row.len() - cells_before;
        if self.cells > MAX_CELLS_AT_ONCE {
            return Err(OutOfReach);
        }
        Ok(())
    }

    pub fn total(&self) -> f64 {
        self.rows.values().map(LifeRow::total).sum()
    }
}

/// What a turn makes of these states.
#[derive(Default)]
pub(super) struct TurnOutcome {
    /// The fights that go on, at the start of their next turn.
    pub undecided: StateChances,
    pub may_end: bool,
    /// The chance of the fights that it wins.
    pub won: f64,
}

pub(super) struct Chain<'a> {
    lineup: &'a Lineup,
    pilot: &'a Pilot,
    budget: &'a Budget,
    walker: Walker,
    prospects: FightProspects,
    ids: HashMap<FightPosition, ChainNodeId>,
    nodes: Vec<ChainNode>,
    bytes: usize,
    max_bytes: usize,
}

struct ChainNode {
    position: FightPosition,
    /// Worked out only where a turn starts.
    prospect: FightProspect,
    /// The pilot's move at each life from `first_life` up, as far as it has been asked.
    first_life: i64,
    choices: Vec<Move>,
    edges: BTreeMap<Move, Rc<[Edge]>>,
}

/// A [`crate::odds::way::Way`], to nodes. `None` is the win.
struct Edge {
    changes: Arc<[HeroLifeChange]>,
    nexts: Vec<(Option<ChainNodeId>, f64)>,
}

impl<'a> Chain<'a> {
    pub fn new(lineup: &'a Lineup, pilot: &'a Pilot, budget: &'a Budget) -> Self {
        Self {
            lineup,
            pilot,
            budget,
            walker: walker_for(lineup),
            prospects: FightProspects::default(),
            ids: HashMap::default(),
            nodes: Vec::new(),
            bytes: 0,
            max_bytes: USUAL_MAX_BYTES,
        }
    }

    pub fn with_memory(self, bytes: u64) -> Self {
        let max_bytes = usize::try_from(bytes).unwrap_or(usize::MAX);
        Self { max_bytes, ..self }
    }

    /// Every fight, before its first turn.
    pub fn start(&mut self) -> Result<StateChances, OutOfReach> {
        let mut states = StateChances::default();
        let Some(state) = self.lineup.state() else {
            return Ok(states);
        };
        let start = self.walker.course.start(&state);
        let node = self.find_or_add(start)?;
        states.add(node, &LifeRow::certain(state.hero.life), 1.0)?;
        if start.phase == PositionPhase::HeroActs {
            return Ok(states);
        }
        // The foe's pick is all that is left of the turn before.
        Ok(self.play_turn(&states)?.undecided)
    }

    pub fn prospect(&self, node: ChainNodeId) -> FightProspect {
        self.nodes[node].prospect
    }

    pub fn play_turn(&mut self, states: &StateChances) -> Result<TurnOutcome, OutOfReach> {
        let mut outcome = TurnOutcome::default();
        let mut within_turn = self.play_phase(states, &mut outcome)?;
        while !within_turn.rows.is_empty() {
            within_turn = self.play_phase(&within_turn, &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Returns the fights whose turn goes on. The rest go to `outcome`.
    fn play_phase(
        &mut self,
        states: &StateChances,
        outcome: &mut TurnOutcome,
    ) -> Result<StateChances, OutOfReach> {
        let mut within_turn = StateChances::default();
        for (&node, row) in &states.rows {
            for (choice, lives) in self.split_by_choice(node, row)? {
                let edges = self.edges(node, choice)?;
                if !are_worked_out_for(&edges, &lives) {
                    return Err(OutOfReach);
                }
                for edge in edges.iter() {
                    self.follow(edge, &lives, &mut within_turn, outcome)?;
                }
            }
        }
        Ok(within_turn)
    }

    fn follow(
        &self,
        edge: &Edge,
        lives: &LifeRow,
        within_turn: &mut StateChances,
        outcome: &mut TurnOutcome,
    ) -> Result<(), OutOfReach> {
        let max_life = self.lineup.hero.vitals.max_life;
        let mut survivors = LifeRow::default();
        for change in edge.changes.iter() {
            self.spend_on_rows(change.gain.len() + change.loss.len(), lives)?;
            outcome.may_end |= survivors.add_changed(lives, change, max_life)?;
        }
        if survivors.is_empty() {
            return Ok(());
        }

        self.spend_on_rows(edge.nexts.len(), &survivors)?;
        for &(next, chance) in &edge.nexts {
            match next {
                None => {
                    outcome.may_end = true;
                    outcome.won += chance * survivors.total();
                }
                Some(next) if self.nodes[next].position.phase == PositionPhase::HeroActs => {
                    outcome.undecided.add(next, &survivors, chance)?;
                }
                Some(next) => within_turn.add(next, &survivors, chance)?,
            }
        }
        Ok(())
    }

    /// Where the hero doesn't choose, the one move given is passed over.
    fn split_by_choice(
        &mut self,
        node: ChainNodeId,
        row: &LifeRow,
    ) -> Result<BTreeMap<Move, LifeRow>, OutOfReach> {
        if self.nodes[node].position.phase != PositionPhase::HeroActs {
            return Ok([(Move::Retaliate, row.clone())].into());
        }
        self.ask_pilot(node, row)?;
        self.spend(row.len() as u64 * WORK_TO_COUNT_AN_OUTCOME)?;

        let node = &self.nodes[node];
        let mut split: BTreeMap<Move, LifeRow> = BTreeMap::new();
        for (life, chance) in row.iter() {
            let choice = node.choices[(life - node.first_life) as usize];
            split.entry(choice).or_default().add(life, chance)?;
        }
        Ok(split)
    }

    /// Makes the node's choices cover the row, with a margin for the turns to come.
    fn ask_pilot(&mut self, node: ChainNodeId, row: &LifeRow) -> Result<(), OutOfReach> {
        let wanted = row.lives();
        let known = &self.nodes[node];
        let known_end = known.first_life + known.choices.len() as i64;
        if known.first_life <= wanted.start && wanted.end <= known_end {
            return Ok(());
        }

        let position = known.position;
        let margin = row.len() as i64;
        let first_life = (wanted.start - margin).max(1);
        let last_life = (wanted.end + margin).min(position.hero.max_life.into());
        let encounter = &self.walker.course.encounters[position.stage];
        let choose = |life: i64| {
            let hero = Vitals {
                life: life as i32,
                ..position.hero
            };
            let creatures = [&hero, &position.foe];
            let rulebook = &self.lineup.rulebook;
            let situation =
                Situation::during(encounter, rulebook, creatures, position.pattern_place);
            self.pilot.choose(&situation, position.pattern_place)
        };
        let choices: Vec<Move> = (first_life..=last_life).map(choose).collect();

        self.spend(choices.len() as u64 * WORK_TO_CHOOSE)?;
        self.bytes -= size_of_val(&self.nodes[node].choices[..]);
        self.hold(size_of_val(&choices[..]))?;
        self.nodes[node].first_life = first_life;
        self.nodes[node].choices = choices;
        Ok(())
    }

    fn edges(&mut self, node: ChainNodeId, choice: Move) -> Result<Rc<[Edge]>, OutOfReach> {
        if let Some(known) = self.nodes[node].edges.get(&choice) {
            return Ok(known.clone());
        }
        let mut effort = Effort::ample();
        let position = self.nodes[node].position;
        let ways = self.walker.ways(&position, choice, &mut effort);
        let ways = ways.map_err(|_| OutOfReach)?;
        let steps: usize = ways.iter().map(|way| way.nexts.len()).sum();
        let outcomes_counted = Effort::ample().0 - effort.0;
        self.spend(outcomes_counted as u64 * WORK_TO_COUNT_AN_OUTCOME)?;
        self.spend(steps as u64 * WORK_TO_BUILD_A_STEP)?;
        self.hold(steps * size_of::<(Option<ChainNodeId>, f64)>())?;

        let mut edges = Vec::new();
        for way in ways {
            let mut nexts = Vec::with_capacity(way.nexts.len());
            for (next, chance) in way.nexts {
                let next = next.map(|next| self.find_or_add(next)).transpose()?;
                nexts.push((next, chance));
            }
            edges.push(Edge {
                changes: way.changes,
                nexts,
            });
        }
        let edges: Rc<[Edge]> = edges.into();
        self.nodes[node].edges.insert(choice, edges.clone());
        Ok(edges)
    }

    fn find_or_add(&mut self, position: FightPosition) -> Result<ChainNodeId, OutOfReach> {
        if let Some(&node) = self.ids.get(&position) {
            return Ok(node);
        }
        if position.stage >= MAX_FOES {
            return Err(OutOfReach);
        }
        // A node, its key in `ids`, and the room that their lists keep for growth.
        self.hold(4 * size_of::<ChainNode>())?;

        let mut prospect = FightProspect::Open;
        if position.phase == PositionPhase::HeroActs {
            prospect = self.prospects.at(&position, self.lineup, &mut self.walker);
            let steps = std::mem::take(&mut self.prospects.steps);
            self.spend(steps * WORK_TO_VISIT_A_POSITION)?;
        }

        let node = self.nodes.len();
        self.ids.insert(position, node);
        self.nodes.push(ChainNode {
            position,
            prospect,
            first_life: 0,
            choices: Vec::new(),
            edges: BTreeMap::new(),
        });
        Ok(node)
    }

    fn spend_on_rows(&self, count: usize, row: &LifeRow) -> Result<(), OutOfReach> {
        self.spend(count as u64 * (WORK_TO_FIND_A_ROW + row.len() as u64))
    }

    fn spend(&self, work: u64) -> Result<(), OutOfReach> {
        self.budget.spend(work).map_err(|_| OutOfReach)
    }

    fn hold(&mut self, bytes: usize) -> Result<(), OutOfReach> {
        self.bytes += bytes;
        if self.bytes + self.walker.bytes() > self.max_bytes {
            return Err(OutOfReach);
        }
        Ok(())
    }
}

pub(super) fn walker_for(lineup: &Lineup) -> Walker {
    let hero = &lineup.hero.vitals;
    let wanted = hero.life.saturating_mul(LIFE_GROWTH);
    let top_life = wanted.clamp(*LIVES_WORKED_OUT.start(), *LIVES_WORKED_OUT.end());
    Walker::new(lineup, MAX_FOES, 1..=top_life.min(hero.max_life))
}

/// A life past those that the walker worked out would vanish, as if the hero had died.
fn are_worked_out_for(edges: &[Edge], row: &LifeRow) -> bool {
    let last_life = row.lives().end - 1;
    let mut changes = edges.iter().flat_map(|edge| edge.changes.iter());
    changes.any(|change| i64::from(*change.lives.end()) >= last_life)
}
