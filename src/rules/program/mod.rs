//! A kind of number that records what the rules do to it.
//!
//! Playing the rules on [`Term`]s builds a [`Graph`] of what they compute. Against one foe most
//! numbers are known, so most of it folds away as it is built. `machine` compiles what is left.

mod graph;
mod operation;
mod simplify;
mod span;
mod term;

pub(crate) use graph::{Graph, Node, NodeId};
pub(crate) use operation::Operation;
pub(crate) use span::Span;
pub(crate) use term::Term;
