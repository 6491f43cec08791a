//! Machine code in memory that may be run, and the checks that make it safe to call.

use memmap2::{Mmap, MmapMut};
use smallvec::SmallVec;

use super::assemble::assemble;
use super::emit::{BYTES_A_PLACE, VectorSet};
use super::lower::lower;
use crate::machine::{ColumnLayout, ColumnTable, Program, Register};
use crate::rules::lanes::VectorKind;

type EntryPoint = unsafe extern "sysv64" fn(
    source: *const i32,
    rows: usize,
    cursors: *mut *mut i32,
    constants: *const Constant,
    spills: *mut Register,
);

#[repr(C, align(64))]
struct Constant([i32; BYTES_A_PLACE / size_of::<i32>()]);

pub(crate) struct Routine {
    code: Mmap,
    constants: Vec<Constant>,
    spill_bytes: usize,
    /// The numbers of the tables that it writes to.
    destinations: Vec<usize>,
    /// It touches no word of a table that is this far past the last row that it reads or adds.
    reach: usize,
}

impl Routine {
    /// `None` where only the interpreter can play it: on other vectors, where the host chooses the
    /// moves, or on a system that lets no program make code.
    pub fn compile(
        program: &Program,
        vectors: VectorKind,
        layout: &impl ColumnLayout,
    ) -> Option<Self> {
        let set = match vectors {
            VectorKind::Avx2 if vectors.is_available() => VectorSet::Avx2,
            VectorKind::Avx512 if vectors.is_available() => VectorSet::Avx512,
            _ => return None,
        };
        let steps = lower(program, layout)?;
        let assembled = assemble(&steps, set).expect("every instruction has operands of its kind");
        let mut code = MmapMut::map_anon(assembled.bytes.len()).ok()?;
        code.copy_from_slice(&assembled.bytes);

        let constants = assembled.constants.iter();
        Some(Self {
            code: code.make_exec().ok()?,
            constants: constants.map(|&value| Constant([value; _])).collect(),
            spill_bytes: assembled.spill_count * BYTES_A_PLACE,
            reach: steps.last_column() + set.width(),
            destinations: steps.destinations,
        })
    }

    /// Empties one table into the others, or back into itself. `scratch` grows to fit.
    #[expect(unsafe_code, reason = "it calls code that was made at run time")]
    pub fn run(&self, tables: &mut [impl ColumnTable], source: usize, scratch: &mut Vec<Register>) {
        let rows = std::mem::take(tables[source].row_count_mut());
        if rows == 0 {
            return;
        }
        let registers = self.spill_bytes.div_ceil(size_of::<Register>());
        scratch.resize(scratch.len().max(registers), Register::ZERO);

        // Each table is borrowed once, since the source may be a destination too.
        let mut first_free_row = |number: usize| {
            let row_count = *tables[number].row_count_mut();
            let words = &mut tables[number].words_mut()[row_count..];
            assert!(
                rows + self.reach <= words.len(),
                "a table has room for every row"
            );
            words.as_mut_ptr()
        };
        let source_start = first_free_row(source);
        let start_of = |&number: &usize| match number == source {
            true => source_start,
            false => first_free_row(number),
        };
        let starts: SmallVec<[*mut i32; 8]> = self.destinations.iter().map(start_of).collect();
        let mut cursors = starts.clone();

        // SAFETY: the code is a whole function of this type, for vectors that this CPU has. It reads
        // `rows` rows, and adds each to one destination, so it stays within what was checked above.
        // Beside those it touches only the cursors, the constants, the packing orders and `spill_bytes`
        // of the scratch space.
        unsafe {
            let entry: EntryPoint = std::mem::transmute(self.code.as_ptr());
            let constants = self.constants.as_ptr();
            entry(
                source_start,
                rows,
                cursors.as_mut_ptr(),
                constants,
                scratch.as_mut_ptr(),
            );
        }
        for ((&number, start), cursor) in self.destinations.iter().zip(starts).zip(cursors) {
            *tables[number].row_count_mut() += (cursor.addr() - start.addr()) / size_of::<i32>();
        }
    }
}
