//! The sets of states within which the hero can fight for ever.
//!
//! Each state of such a set holds up the upper bounds of the rest, so sweeps alone never lower them.
//! Fighting for ever is a loss, so none is worth more than the best move that may leave the set.
//!
//! The search starts with one set of all the living states. It then takes two steps by turns, until
//! neither changes anything: it drops what may leave its set, and splits sets that aren't strongly
//! connected.

use bevy::platform::collections::HashMap;

use super::graph::{MoveOption, PositionGraph, WayLink, strong_components};
use crate::odds::bracket::Bracket;
use crate::odds::budget::Budget;
use crate::odds::limits::Shortfall;
use crate::rules::MAX_HERO_MOVES;

/// With more steps than this between their states, the sets aren't looked for, and the upper
/// bounds stay loose.
const MAX_STEPS: usize = 10_000_000;
/// The set of a state that is in none.
const NO_SET: u32 = u32::MAX;

/// A state is a *member* of a loop, which is a node by its place there, and a life. It is numbered
/// `member * row_length + life`.
pub(super) struct EndComponents {
    row_length: usize,
    /// By state.
    sets: Vec<u32>,
    /// By state, an [`option_bit`] for each option that is sure to stay in the set.
    staying_options: Vec<u8>,
    /// By set, the best upper bound of an option that may leave it, as noted in this sweep.
    best_exits: Vec<f64>,
}

/// Best play has a bit for each move. A strategy may have more options, but only one at any life.
fn option_bit(index: usize) -> u8 {
    const { assert!(MAX_HERO_MOVES <= u8::BITS as usize) };
    1 << (index % u8::BITS as usize)
}

impl EndComponents {
    pub fn none() -> Self {
        Self {
            row_length: 0,
            sets: Vec::new(),
            staying_options: Vec::new(),
            best_exits: Vec::new(),
        }
    }

    /// Those within one loop of the graph.
    pub fn find(
        graph: &PositionGraph,
        nodes: &[usize],
        budget: &Budget,
    ) -> Result<Self, Shortfall> {
        let mut search = ComponentSearch::new(graph, nodes, budget);
        search.prune_fully()?;
        while search.split() {
            if !search.prune_fully()? {
                return Ok(search.found);
            }
        }
        Ok(Self::none())
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Notes the `worth` of a member's option, at each life from which it may leave a set.
    pub fn note_exits(
        &mut self,
        member: usize,
        option_index: usize,
        option: &MoveOption,
        worth: &[Bracket],
    ) {
        if self.is_empty() {
            return;
        }
        for life in option.lives.clone() {
            let state = member * self.row_length + life as usize;
            let set = self.sets[state];
            if set != NO_SET && !self.stays(state, option_index) {
                let best_exit = &mut self.best_exits[set as usize];
                *best_exit = best_exit.max(worth[life as usize].upper);
            }
        }
    }

    /// Each state in a set, as a member and a life, with the bound that the sweep has found for it.
    pub fn take_best_exits(&mut self) -> impl Iterator<Item = (usize, usize, f64)> {
        let none_noted = vec![0.0; self.best_exits.len()];
        let best_exits = std::mem::replace(&mut self.best_exits, none_noted);
        let row_length = self.row_length;

        let states = self.sets.iter().enumerate();
        states
            .filter(|&(_, &set)| set != NO_SET)
            .map(move |(state, &set)| {
                let member = state / row_length;
                let life = state % row_length;
                (member, life, best_exits[set as usize])
            })
    }

    fn stays(&self, state: usize, option_index: usize) -> bool {
        self.staying_options[state] & option_bit(option_index) != 0
    }
}

struct ComponentSearch<'a> {
    graph: &'a PositionGraph,
    /// By member.
    nodes: &'a [usize],
    member_of: HashMap<u32, usize>,
    budget: &'a Budget,
    found: EndComponents,
}

impl<'a> ComponentSearch<'a> {
    fn new(graph: &'a PositionGraph, nodes: &'a [usize], budget: &'a Budget) -> Self {
        let row_length = graph.row_length();
        let mut sets_of_row = vec![NO_SET; row_length];
        sets_of_row[1..=graph.top_life as usize].fill(0);

        let members = nodes.iter().enumerate();
        Self {
            graph,
            nodes,
            member_of: members
                .map(|(member, &node)| (node as u32, member))
                .collect(),
            budget,
            found: EndComponents {
                row_length,
                sets: sets_of_row.repeat(nodes.len()),
                staying_options: vec![u8::MAX; nodes.len() * row_length],
                best_exits: Vec::new(),
            },
        }
    }

    /// Prunes until nothing more goes. Returns whether anything did.
    fn prune_fully(&mut self) -> Result<bool, Shortfall> {
        let mut has_changed = false;
        while self.prune()? {
            has_changed = true;
        }
        Ok(has_changed)
    }

    /// Closes the options that may leave their set, and drops the states that have no other.
    /// Returns whether there were any.
    fn prune(&mut self) -> Result<bool, Shortfall> {
        let row_length = self.found.row_length;
        let mut has_changed = false;
        // Low lives first, since those are what death takes out.
        for life in 0..row_length {
            let mut steps = 0;
            for state in (life..self.found.sets.len()).step_by(row_length) {
                if self.found.sets[state] != NO_SET {
                    has_changed |= self.prune_state(state, &mut steps);
                }
            }
            if steps > 0 {
                self.budget.spend(steps)?;
            }
        }
        Ok(has_changed)
    }

    fn prune_state(&mut self, state: usize, steps: &mut u64) -> bool {
        let set = self.found.sets[state];
        let mut open = 0;
        let mut staying = 0;
        for (index, option) in self.open_options(state) {
            open |= option_bit(index);
            let stays = self.all_next_states(state, option, |next| {
                *steps += 1;
                self.found.sets[next] == set
            });
            if stays {
                staying |= option_bit(index);
            }
        }

        self.found.staying_options[state] = staying;
        if staying == 0 {
            self.found.sets[state] = NO_SET;
        }
        staying != open || staying == 0
    }

    /// Makes a set of each group of states that can all reach each other. Returns whether there is
    /// any to go on with.
    fn split(&mut self) -> bool {
        let states: Vec<usize> = (0..self.found.sets.len())
            .filter(|&state| self.found.sets[state] != NO_SET)
            .collect();
        // Meanwhile each state's set is its own number in the graph of steps.
        for (number, &state) in states.iter().enumerate() {
            self.found.sets[state] = number as u32;
        }

        let mut steps = Vec::new();
        for &state in &states {
            for (_, option) in self.open_options(state) {
                self.all_next_states(state, option, |next| {
                    steps.push((self.found.sets[state], self.found.sets[next]));
                    steps.len() <= MAX_STEPS
                });
            }
            if steps.len() > MAX_STEPS {
                return false;
            }
        }

        let groups = strong_components(states.len(), steps);
        for (set, group) in groups.iter().enumerate() {
            for &number in group {
                self.found.sets[states[number]] = set as u32;
            }
        }
        self.found.best_exits = vec![0.0; groups.len()];
        !states.is_empty()
    }

    /// The options of a state that may still stay in its set, with their places.
    fn open_options(&self, state: usize) -> impl Iterator<Item = (usize, &MoveOption)> {
        let node = self.nodes[state / self.found.row_length];
        let life = (state % self.found.row_length) as i32;
        let options = self.graph.options(node).iter().enumerate();
        options.filter(move |&(index, option)| {
            option.lives.contains(&life) && self.found.stays(state, index)
        })
    }

    /// Whether an option leads only to living states of the loop, and `holds` is true of them all.
    fn all_next_states(
        &self,
        state: usize,
        option: &MoveOption,
        mut holds: impl FnMut(usize) -> bool,
    ) -> bool {
        let life = (state % self.found.row_length) as i32;
        let mut links = self.graph.links(option).iter();
        links.all(|link| self.all_states_of_link(link, life, &mut holds))
    }

    fn all_states_of_link(
        &self,
        link: &WayLink,
        life: i32,
        holds: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let mut changes = link.changes.iter();
        let Some(change) = changes.find(|change| change.lives.contains(&life)) else {
            // This way isn't taken from this life.
            return true;
        };
        let nexts = self.graph.nexts(link);
        let is_certain_death = nexts.is_empty();
        let may_leave_loop = nexts
            .iter()
            .any(|(next, _)| !self.member_of.contains_key(next));
        if is_certain_death || may_leave_loop {
            return false;
        }

        for (next, _) in nexts {
            let first_state = self.member_of[next] * self.found.row_length;
            for (gain, _) in change.gain.iter() {
                let healed = life.saturating_add(gain).min(self.graph.max_life);
                // The worst loss first, as the likeliest to end the search.
                for (loss, _) in change.loss.iter().rev() {
                    let life_after = healed - loss;
                    let is_in_row = (1..=self.graph.top_life).contains(&life_after);
                    if !is_in_row || !holds(first_state + life_after as usize) {
                        return false;
                    }
                }
            }
        }
        true
    }
}
