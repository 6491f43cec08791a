//! The sets of states within which the hero can fight for ever.
//!
//! Each state of such a set holds up the upper bounds of the rest, so sweeps alone never lower them.
//! Fighting for ever is a loss, so none is worth more than the best move that may leave the set.

use bevy::platform::collections::HashMap;

use super::graph::{Choice, Graph, strong_components};
use crate::odds::budget::Budget;
use crate::odds::walk::LifeChange;
use crate::odds::{Bracket, Shortfall};

/// With more steps than this between their states, the sets aren't looked for, and the upper bounds stay loose.
const MAX_STEPS: usize = 10_000_000;
const OUTSIDE: u32 = u32::MAX;

/// A state is a member of a loop and a life. Both lists are by state.
#[derive(Default)]
pub(super) struct EndComponents {
    row_length: usize,
    sets: Vec<u32>,
    /// A bit for each option that is sure to stay in the set. Only a choice of at most 8 has more than one for a life.
    staying: Vec<u8>,
    /// By set, as noted in this sweep.
    best_exits: Vec<f64>,
}

fn bit(option: usize) -> u8 {
    1 << (option % 8)
}

struct Search<'a> {
    graph: &'a Graph,
    nodes: &'a [usize],
    members: HashMap<u32, usize>,
    budget: &'a Budget,
    found: EndComponents,
}

impl EndComponents {
    pub fn find(graph: &Graph, nodes: &[usize], budget: &Budget) -> Result<Self, Shortfall> {
        let (row_length, states) = (graph.row_length(), nodes.len() * graph.row_length());
        let is_alive = |state: usize| (1..=graph.top as usize).contains(&(state % row_length));
        let sets = (0..states)
            .map(|state| if is_alive(state) { 0 } else { OUTSIDE })
            .collect();
        let found = Self {
            row_length,
            sets,
            staying: vec![u8::MAX; states],
            best_exits: Vec::new(),
        };
        let members = nodes
            .iter()
            .enumerate()
            .map(|(member, &node)| (node as u32, member))
            .collect();
        let mut search = Search {
            graph,
            nodes,
            members,
            budget,
            found,
        };
        while search.prune()? {}
        loop {
            if !search.split() {
                return Ok(Self::default());
            } else if !search.prune()? {
                return Ok(search.found);
            }
            while search.prune()? {}
        }
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    pub fn note_exits(&mut self, member: usize, option: usize, choice: &Choice, worth: &[Bracket]) {
        if self.is_empty() {
            return;
        }
        for life in choice.lives.clone().map(|life| life as usize) {
            let state = member * self.row_length + life;
            if self.sets[state] != OUTSIDE && self.staying[state] & bit(option) == 0 {
                let best = &mut self.best_exits[self.sets[state] as usize];
                *best = best.max(worth[life].upper);
            }
        }
    }

    /// Each state in a set, as a member and a life, with the bound that the sweep has found for it.
    pub fn take_best_exits(&mut self) -> impl Iterator<Item = (usize, usize, f64)> {
        let fresh = vec![0.0; self.best_exits.len()];
        let (best_exits, row_length) = (
            std::mem::replace(&mut self.best_exits, fresh),
            self.row_length,
        );
        let inside = self
            .sets
            .iter()
            .enumerate()
            .filter(|&(_, &set)| set != OUTSIDE);
        inside.map(move |(state, &set)| {
            (
                state / row_length,
                state % row_length,
                best_exits[set as usize],
            )
        })
    }
}

impl Search<'_> {
    /// The options of a state that may still stay in its set.
    fn open_options(&self, state: usize) -> impl Iterator<Item = (usize, &Choice)> {
        let (node, life) = (
            self.nodes[state / self.found.row_length],
            (state % self.found.row_length) as i32,
        );
        let options = self.graph.options(node).iter().enumerate();
        options.filter(move |(index, option)| {
            option.lives.contains(&life) && self.found.staying[state] & bit(*index) != 0
        })
    }

    /// Whether all that an option leads to are states of the loop, of which `holds` is true.
    fn all_after(
        &self,
        state: usize,
        option: &Choice,
        mut holds: impl FnMut(usize) -> bool,
    ) -> bool {
        let (&Graph { top, max_life, .. }, row_length) = (self.graph, self.found.row_length);
        let life = (state % row_length) as i32;
        self.graph.links(option).all(|(changes, nexts)| {
            let Some(LifeChange { gain, loss, .. }) =
                changes.iter().find(|change| change.lives.contains(&life))
            else {
                return true;
            };
            let gained = gain
                .iter()
                .map(|(gain, _)| life.saturating_add(gain).min(max_life));
            let lives = gained.flat_map(|life| loss.iter().rev().map(move |(loss, _)| life - loss));
            let member = |(next, _): &(u32, f64)| self.members.get(next);
            // A way without a next is certain death.
            !nexts.is_empty()
                && nexts.iter().all(|next| member(next).is_some())
                && (nexts.iter().filter_map(member)).all(|member| {
                    lives.clone().all(|life| {
                        (1..=top).contains(&life) && holds(member * row_length + life as usize)
                    })
                })
        })
    }

    /// Closes the options that may leave their set, and drops the states that have no other. Returns whether any was.
    fn prune(&mut self) -> Result<bool, Shortfall> {
        let (row_length, mut is_changed) = (self.found.row_length, false);
        // Low lives first, since those are what death takes out.
        for life in 0..row_length {
            let mut steps = 0;
            for state in (life..self.found.sets.len()).step_by(row_length) {
                let set = self.found.sets[state];
                if set == OUTSIDE {
                    continue;
                }
                let (mut open, mut staying) = (0, 0);
                for (index, option) in self.open_options(state) {
                    let stays = self.all_after(state, option, |next| {
                        steps += 1;
                        self.found.sets[next] == set
                    });
                    (open, staying) = (
                        open | bit(index),
                        staying | if stays { bit(index) } else { 0 },
                    );
                }
                is_changed |= staying != open || staying == 0;
                (self.found.staying[state], self.found.sets[state]) =
                    (staying, if staying == 0 { OUTSIDE } else { set });
            }
            if steps > 0 {
                self.budget.spend(steps)?;
            }
        }
        Ok(is_changed)
    }

    /// Makes a set of each group of states that can all reach each other. Returns whether there is any to go on with.
    fn split(&mut self) -> bool {
        let inside: Vec<usize> = (0..self.found.sets.len())
            .filter(|&state| self.found.sets[state] != OUTSIDE)
            .collect();
        for (number, &state) in inside.iter().enumerate() {
            self.found.sets[state] = number as u32;
        }
        let mut steps = Vec::new();
        for &state in &inside {
            for (_, option) in self.open_options(state) {
                self.all_after(state, option, |next| {
                    steps.push((self.found.sets[state], self.found.sets[next]));
                    steps.len() <= MAX_STEPS
                });
            }
            if steps.len() > MAX_STEPS {
                return false;
            }
        }
        let groups = strong_components(inside.len(), steps);
        for (set, group) in groups.iter().enumerate() {
            group
                .iter()
                .for_each(|&number| self.found.sets[inside[number]] = set as u32);
        }
        self.found.best_exits = vec![0.0; groups.len()];
        !inside.is_empty()
    }
}
