//! Other processors have only the interpreter.

use crate::machine::{ColumnTable, Program, Register, TableLayout};
use crate::rules::lanes::VectorKind;

pub(crate) enum Routine {}

impl Routine {
    pub fn compile(_: &Program, _: VectorKind, _: &impl TableLayout) -> Option<Self> {
        None
    }

    pub fn run(&self, _: &mut [impl ColumnTable], _: usize, _: &mut Vec<Register>) {
        match *self {}
    }
}
