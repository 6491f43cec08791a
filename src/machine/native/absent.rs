//! Other processors have only the interpreter.

use crate::machine::{ColumnLayout, ColumnTable, Program, Register};
use crate::rules::lanes::VectorKind;

pub(crate) enum NoRoutine {}
pub(crate) use NoRoutine as Routine;

impl NoRoutine {
    pub fn compile(_: &Program, _: VectorKind, _: &impl ColumnLayout) -> Option<Self> {
        None
    }

    pub fn run(&self, _: &mut [impl ColumnTable], _: usize, _: &mut Vec<Register>) {
        match *self {}
    }
}
