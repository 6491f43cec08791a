//! A trace as code, and where its results go.

use super::table::{RUN, Standing};
use super::trace::Trace;
use crate::rules::program::{Code, Register};

/// Appends some of the lanes that are still unfiled to a table.
#[derive(Debug)]
pub(super) struct Filing {
    pub standing: Standing,
    /// Those in which a register is below a number, or all of them.
    pub test: Option<(Register, i32)>,
    pub columns: Vec<(usize, Register)>,
}

#[derive(Debug)]
pub(super) struct Program {
    pub code: Code,
    pub filings: Vec<Filing>,
    /// Where the foe is in its pattern when the hero chooses.
    pub place: usize,
}

impl Program {
    /// `is_stored` tells which columns a table needs. An exit to one that needs none is left out.
    pub fn new(
        Trace {
            graph,
            exits,
            place,
        }: &Trace,
        is_stored: impl Fn(Standing, usize) -> bool,
    ) -> Self {
        // Until registers are given out, these hold nodes.
        let mut filings: Vec<Filing> = (exits
            .iter()
            .filter(|exit| exit.is_possible && is_stored(exit.standing, RUN)))
        .map(|exit| {
            let columns = exit.columns.into_iter().enumerate();
            let columns = columns
                .filter(|&(column, _)| is_stored(exit.standing, column))
                .collect();
            let test = graph
                .value(exit.mask)
                .is_none()
                .then(|| graph.as_test(exit.mask));
            Filing {
                standing: exit.standing,
                test,
                columns,
            }
        })
        .collect();
        let code = Code::new(graph, filings.iter_mut().flat_map(Filing::registers));
        Self {
            code,
            filings,
            place: *place,
        }
    }
}

impl Filing {
    fn registers(&mut self) -> impl Iterator<Item = &mut Register> {
        self.columns
            .iter_mut()
            .map(|(_, register)| register)
            .chain(self.test.as_mut().map(|(register, _)| register))
    }
}
