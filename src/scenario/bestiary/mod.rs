//! Reads creatures from a table, as its author left it.
//!
//! A [`Mapping`] says which columns hold what. `layout` fits it to a header, `rows` makes a creature of each row,
//! and `admit` lets the sound ones into the scenario.

mod admit;
mod cell;
mod layout;
mod mapping;
mod row_checks;
mod rows;
mod source;

pub(super) use admit::admit;
pub(crate) use cell::{CellFault, CellValue, DecimalMark, is_placeholder, narrowed};
pub(crate) use mapping::{CellReading, ColumnName, CreatureField, comparable};
pub(super) use mapping::{ColumnChoice, Mapping};
#[cfg(fuzzing)]
pub(crate) use rows::parse;
pub(super) use rows::{ListedCreature, read};
pub(crate) use source::{CellSource, TableFormat};
